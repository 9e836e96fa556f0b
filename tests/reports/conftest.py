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
def tab():
    """One for all of a module's tests, since each new one starts a process."""
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    found = os.environ.get("CLAUSECHECK_BROWSER") or next(
        filter(None, map(shutil.which, BROWSERS)), None
    )
    if not found:
        pytest.skip("no browser: install Chromium, or name one in CLAUSECHECK_BROWSER")
    with playwright.sync_playwright() as driver:
        context = driver.chromium.launch(executable_path=found).new_context(offline=True)
        context.set_default_timeout(20_000)
        yield context.new_page()


@pytest.fixture
def visit(tab):
    """Opens a page. The test fails if it logs anything, shows a dialog or makes a request."""
    trouble, opened = [], set()

    def complain(message):
        trouble.append(str(message))

    def watch(request):
        if request.url.partition("#")[0] not in opened:
            trouble.append(request.url)

    def open_page(path, width=1400):
        opened.add(path.as_uri())
        tab.set_viewport_size({"width": width, "height": 1000})
        tab.goto(path.as_uri())
        return tab

    listeners = dict.fromkeys(("console", "pageerror", "dialog"), complain) | {"request": watch}
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    if opened:
        tab.evaluate("localStorage.clear()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not trouble
