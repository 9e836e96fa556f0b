import os
import shutil

import pytest
from click.testing import CliRunner

from clausecheck.cli import main
from clausecheck.pipeline.reports.formats import write_reports
from clausecheck.pipeline.rulebook_file import dump_rulebooks

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.fixture
def written(tmp_path):
    """`written(assessment, ".csv")` gives the path of that report."""

    def write(assessment, suffix, codes=()):
        path = tmp_path / f"report{suffix}"
        write_reports(assessment, [path], codes)
        return path

    return write


@pytest.fixture
def check(tmp_path):
    """Runs `clausecheck check` on a model with a rulebook."""

    def run(model, rulebook, *arguments):
        code = tmp_path / "rules.json"
        code.write_bytes(dump_rulebooks([rulebook]))
        arguments = ["check", model, "--code", code, *arguments]
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    return run


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    found = os.environ.get("CLAUSECHECK_BROWSER") or next(
        filter(None, map(shutil.which, BROWSERS)), None
    )
    if not found:
        pytest.skip("no browser: install Chromium, or name one in CLAUSECHECK_BROWSER")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=found)


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if it logs anything, shows a dialog or makes a request."""
    trouble = []
    context = browser.new_context(offline=True)
    context.set_default_timeout(20_000)

    def open_page(path, width=1400):
        page, address = context.new_page(), path.as_uri()
        page.set_viewport_size({"width": width, "height": 1000})
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda message: trouble.append(str(message)))
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert not trouble
