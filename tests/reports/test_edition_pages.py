"""The diff page and the batch's index, in a browser."""

import json
import shutil
from pathlib import Path

import pdfplumber
import pytest

from clausecheck.pipeline.batch.run import run_batch
from clausecheck.pipeline.diff.run import compare_editions
from clausecheck.pipeline.extract import NetworkChoice
from clausecheck.progress import silent

OFFICE = Path(__file__).parents[2] / "samples" / "office.ifc"

CODE = """\
# Town code

**1.1 Ceilings.** Every space shall have a ceiling height of not less than {ceiling} mm.

{inserted}

**{doors} Doors.** Doors shall have a clear width of at least {door} mm.

{exception}

**2.1 Signs.** Signs shall be <b>legible</b> and shall bear the words "&lt;script&gt;{sign}".

**2.2 Guards.** Guards shall be at least 900 mm high.
"""
PLAIN = {"ceiling": 2400, "inserted": "", "doors": "1.2", "door": 500, "exception": "", "sign": "a"}
RAMPS = {"inserted": "**1.2 Ramps.** A ramp shall not be steeper than 1:12.", "doors": "1.3"}
HISTORIC = "Exception: Doors in historic buildings need not comply."
EDITIONS = {
    "2020": PLAIN,
    "2023": PLAIN | RAMPS | {"ceiling": 2500},
    "2026": PLAIN | RAMPS | {"ceiling": 2500, "door": 2500},
    "draft": PLAIN | {"ceiling": 9000, "exception": HISTORIC, "sign": "b"},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("editions")
    for name, values in EDITIONS.items():
        (folder / f"{name}.md").write_text(CODE.format(**values), encoding="utf-8")
    shutil.copy(OFFICE, folder)
    return folder


@pytest.fixture(scope="module")
def diff_page(folder):
    codes, page = (folder / "2020.md", folder / "draft.md"), folder / "diff.html"
    compare_editions(*codes, [OFFICE], None, [page], NetworkChoice(), silent)
    return page


@pytest.fixture(scope="module")
def batch(folder):
    (folder / "jobs.toml").write_text('codes = "20*.md"\nmodels = "office.ifc"', encoding="utf-8")
    assert not run_batch(folder / "jobs.toml", workers=1).errors
    return folder / "reports"


def shown(page):
    return page.locator(".entry:visible h2").all_inner_texts()


def test_entries_stand_in_the_codes_order_and_say_their_change(visit, diff_page):
    page = visit(diff_page)
    assert shown(page) == ["1.1 Ceilings", "1.2 Doors", "2.1 Signs"]
    ceilings, doors, signs = page.locator(".changes").all_inner_texts()
    assert "minimum ceiling height 2400 to 9000 mm" in ceilings
    assert "new exception: “Doors in historic buildings need not comply”" in doors
    assert "<script>" in page.locator("#entry-3 blockquote").first.inner_text()
    assert "“a” becomes “b”" in signs
    assert page.locator("#entry-1 ins").all_inner_texts() == ["9000"]


def test_filters_survive_a_reload_and_a_section_sign(visit, diff_page):
    page = visit(diff_page)
    page.get_by_label("rescoped").check()
    assert shown(page) == ["1.2 Doors"]
    page.reload()
    assert shown(page) == ["1.2 Doors"]
    assert "1 shown of 3" in page.locator("#shown").inner_text()
    page.get_by_label("rescoped").uncheck()
    page.get_by_label("Search").fill("§ 2.1")
    assert shown(page) == ["2.1 Signs"]


def test_an_element_has_its_storey_mark_value_and_margin(visit, diff_page):
    row = visit(diff_page).locator("#entry-1 tbody tr", has_text="105 Meeting room")
    _, mark, storey, value, limit, margin, old, new = (
        text.strip() for text in row.locator("td").all_text_contents()
    )
    assert (mark, storey) == ("105", "First floor")
    assert (value, limit, old, new) == ("2450 mm", "at least 9000 mm", "pass", "fail")
    assert "6550 mm" in margin


def test_it_prints_whole_and_closes_again(visit, diff_page, tmp_path):
    page = visit(diff_page)
    elements = page.locator("#entry-1 details")
    if elements.evaluate("details => details.open"):
        elements.locator("summary").click()
    page.pdf(path=tmp_path / "diff.pdf")
    with pdfplumber.open(tmp_path / "diff.pdf") as printed:
        text = " ".join(sheet.extract_text() for sheet in printed.pages)
    assert "Meeting room" in text and "2450 mm" in text and "historic buildings" in text
    assert not elements.evaluate("details => details.open")


def test_three_editions_give_each_limits_history(batch):
    (history,) = json.loads((batch / "summary.json").read_bytes())["histories"]
    assert history["editions"] == ["2020", "2023", "2026"]
    assert [
        [each and (each["section"], each["limit"], each["change"]) for each in row["editions"]]
        for row in history["limits"][:3]
    ] == [
        [
            ("1.1", "at least 2400 mm", None),
            ("1.1", "at least 2500 mm", "tightened"),
            ("1.1", "at least 2500 mm", "unchanged"),
        ],
        [None, ("1.2", "at most 1:12", "added"), ("1.2", "at most 1:12", "unchanged")],
        [
            ("1.2", "at least 500 mm", None),
            ("1.3", "at least 500 mm", "unchanged"),
            ("1.3", "at least 2500 mm", "tightened"),
        ],
    ]
    firsts = {(b["section"], b["first"]) for b in history["breaches"]}
    assert ("1.3", "2026") in firsts and ("1.3", "2023") not in firsts


def test_the_index_shows_where_a_breach_first_appears_and_links_its_reports(visit, batch):
    page = visit(batch / "index.html")
    row = page.locator(".breaches tbody tr", has_text="105 Meeting room").first
    cells = [text.strip() for text in row.locator("th, td").all_inner_texts()]
    assert cells[0] == "2023" and cells[-3:] == ["no breach found", "fail", "fail"]
    link = page.get_by_role("link", name="Open the report").nth(1)
    assert link.get_attribute("href") == "buildings/office/2023.html"
    assert link.evaluate("link => getComputedStyle(link).textDecorationLine") == "underline"


def test_declared_editions_go_in_their_order_and_other_codes_have_no_history(folder):
    jobs = folder / "declared.toml"
    jobs.write_text('editions = ["2023.md", "2020.md"]\ncodes = "draft.md"', encoding="utf-8")
    (history,) = run_batch(jobs, folder / "declared", workers=1).histories
    assert history.editions == ["2023", "2020"]
    assert history.limits[0].editions[1].change == "relaxed"
