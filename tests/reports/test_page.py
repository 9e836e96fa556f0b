"""The HTML report in a real browser."""

import hashlib
import tomllib
from dataclasses import replace

import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

from clausecheck.pipeline.project.edits import decided
from clausecheck.pipeline.project.file import Decision
from clausecheck.pipeline.reports.baseline import compared, read_baseline
from clausecheck.reasoning.evaluation.assessment import assess
from clausecheck.reasoning.facts import Facts
from clausecheck.reasoning.rules import Box, ScopeLink, Source
from tests.reasoning import tiny
from tests.reports.flat import assessed, code, door, flat, guid

SENTENCE = "🚪 Doors shall be 32 in wide."


@pytest.fixture
def page(written, visit):
    return visit(written(assessed(), ".html"))


def titles(page, where="main"):
    return page.locator(f"{where} .cause > summary b").all_inner_texts()


def shape(page, name):
    return page.locator(f'#plan [data-guid="{guid(name)}"]')


def selected(page):
    marks = page.locator("#plan [data-selected]").all()
    return [mark.get_attribute("data-selected").rstrip("0") for mark in marks]


def click_on(page, name):
    box = shape(page, name).bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_the_top_has_the_files_their_hashes_and_the_counts(page):
    top = page.inner_text(".masthead")
    assert all(text in top for text in ("Test flat", "flat.ifc", "ab" * 32, "house.md", "cd" * 32))
    assert page.locator(".counts strong").all_inner_texts() == ["4", "1", "3", "2", "1", "0", "1"]
    assert "%" not in top


def test_the_first_breach_is_open_with_all_that_a_reviewer_needs(page):
    text = page.inner_text("#fail .cause[open]")
    expected = (
        "30 in",
        "762 mm",
        "2 in short",
        "measured",
        "Ground · 1 Hall · mark D1",
        guid("D2"),
    )
    assert [piece for piece in expected if piece not in text] == []
    assert "Increase the clear width by 2 in (50.8 mm)" in text


@pytest.mark.parametrize(
    ("control", "label", "shown"),
    [("outcome", "Fail", 4), ("storey", "Upper", 3), ("section", "2", 1), ("kind", "Door", 5)],
)
def test_filters(page, control, label, shown):
    page.select_option(f"#{control}", label=label)
    assert page.inner_text("#status").startswith(f"{shown} of 11 findings")
    page.click("#clear")
    assert page.inner_text("#status") == "11 findings"


def test_search_needs_every_word_and_ignores_case(page):
    page.fill("#search", "BEDROOM area")
    assert titles(page) == ["Room: floor area under 9 m²"]
    page.fill("#search", guid("Party"))
    assert titles(page) == ["Wall: fire rating at least 1 h"]
    page.fill("#search", "zebra")
    assert page.is_visible("#nothing")


def test_a_click_on_the_plan_shows_that_elements_findings(page):
    assert shape(page, "Stair").get_attribute("class") == "stair fail"
    click_on(page, "Stair")
    assert titles(page) == ["Stair: riser height over 190 mm"]
    assert page.locator(".stair-section .riser").all_text_contents() == ["180", "180", "210"]
    assert page.locator(".stair-section .broken").all_text_contents() == ["210"]


def test_opening_a_finding_shows_its_element_on_its_storey(page):
    assert selected(page) == ["D1", "D2"]
    page.click("#review .cause > summary")
    assert page.inner_text('#storey-tabs [aria-pressed="true"]') == "Upper"
    assert selected(page) == ["Bedroom"]


def test_dragging_pans_without_picking_and_the_wheel_zooms(page):
    before = shape(page, "Hall").bounding_box()
    x, y = before["x"] + before["width"] / 2, before["y"] + before["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y, steps=2)
    page.mouse.up()
    assert shape(page, "Hall").bounding_box()["x"] == pytest.approx(before["x"] + 40, abs=2)
    assert page.inner_text("#status") == "11 findings"
    page.dispatch_event("#plan", "wheel", {"deltaY": -100})
    assert shape(page, "Hall").bounding_box()["width"] > 1.2 * before["width"]


def test_routes_and_turning_circles_are_drawn_on_request(page):
    assert page.locator("#plan .sketch").count() == 0
    page.check("#routes")
    page.check("#circles")
    assert page.locator("#plan path.sketch:not(.ends)").count() == 1
    assert page.locator("#plan circle.sketch").get_attribute("r") == "2000"


def test_the_keyboard_reaches_findings_from_the_plan(page):
    page.focus("#plan")
    page.keyboard.press("n")
    assert page.inner_text("#status") == "1 of 11 findings · Stair"
    page.keyboard.press("Escape")
    page.focus("#review .cause > summary")
    page.keyboard.press("Enter")
    assert selected(page) == ["Bedroom"]


def test_a_rule_that_matched_nothing_is_not_green(page):
    page.fill("#search", "ramp")
    badges = page.locator("#checklist .badge").all_inner_texts()
    assert badges == ["Not in the model", "No ramp in the model"]
    assert page.locator("main .pass").count() == 0


def test_each_row_of_a_table_shows_the_one_finding_that_breaks_them_all(written, visit):
    rows = [f'for every stair if "{n}" require stair.riser_height <= {n} mm' for n in (170, 200)]
    book = tiny.rulebook(*rows, section="Table 1", alternatives="rows")
    page = visit(written(assess([book], flat(), Facts()), ".html"))
    page.click("#checklist .expand")
    assert page.locator(".result .badge").all_inner_texts() == ["Review", "Review"]


def test_what_was_not_checked_is_listed_with_the_reason(page):
    page.select_option("#outcome", label="Not checked")
    text = " ".join(page.inner_text("#checklist .requirement").split())
    assert text == "Handles shall be easy to grip. Not checked it sets no limit"


def test_findings_accepted_in_the_page_stay_so_until_they_change(page, written, visit):
    page.fill("#fail .accept input", "cupboard doors")
    page.click("text=Accept all 2")
    drafted = tomllib.loads(page.text_content("#project-text"))
    decisions = [Decision(**table) for table in drafted["decisions"]]
    later = assessed(door("D2", 2.5, 0.75))
    page = visit(written(replace(later, findings=decided(later.findings, decisions)), ".html"))
    page.click("#accepted .expand")
    assert "cupboard doors" in page.inner_text("#accepted .terms >> nth=0")
    assert "1 more accepted" in page.inner_text(".counts")
    assert shape(page, "D1").get_attribute("class") == "opening accepted"
    assert page.locator("#fail .tag").all_inner_texts() == ["decision lapsed"]


def test_a_fact_shows_the_findings_that_it_bears_on(written, visit):
    assessment = assessed(facts=tiny.answers({"for guests": False}))
    page = visit(written(replace(assessment, facts=(("For guests", "false", "a home"),)), ".html"))
    said, _, effect = page.locator("#stated td").all_inner_texts()
    assert (said, effect) == ("For guests\nfalse\na home", "Bears on 2 findings: 1 fail, 1 pass")


def test_changes_since_a_baseline(written, visit):
    baseline = read_baseline(written(assessed(), ".json"))
    later = assessed(door("D1", 0, 0.9), door("D2", 0, None), door("D4", 0, 0.7))
    page = visit(written(compared(later, baseline), ".html"))
    fixed, unsettled = page.locator("#changes tbody").all_inner_texts()
    assert (guid("D1") in fixed, guid("D2") in fixed, guid("D2") in unsettled) == (
        True,
        False,
        True,
    )
    page.select_option("#outcome", label="New since the baseline")
    assert page.inner_text("#fail .gist").startswith("D4")


@pytest.mark.parametrize("same_file", [True, False])
def test_the_sentence_is_marked_and_clipped_from_the_very_pdf(written, visit, tmp_path, same_file):
    pdf = tmp_path / "house.pdf"
    canvas = Canvas(str(pdf), pagesize=(400, 400))
    canvas.drawString(50, 340, SENTENCE[2:])
    canvas.save()
    sha256 = hashlib.sha256(pdf.read_bytes() if same_file else b"another edition").hexdigest()
    marks = ((2, 7, "S"), (17, 19, "QV"))
    source = Source("1", SENTENCE, 1, "iv", boxes=(Box(1, 50, 48, 220, 64),), elements=marks)
    scope = (ScopeLink("heading", "1", "In new homes"),)
    rule = replace(code().rules[0], source=source, scope=scope)
    book = replace(code(), name=pdf.name, sha256=sha256, rules=(rule,))
    page = visit(written(assess([book], flat(), Facts()), ".html", [tmp_path / "rulebook.json"]))
    assert page.locator("blockquote mark").all_inner_texts() == ["Doors", "32"]
    assert "page iv (PDF page 1)" in page.inner_text(".quote")
    assert "In new homes" in page.inner_text(".grounds")
    clips = page.locator(".clip").evaluate_all(
        "clips => clips.map(clip => clip.naturalWidth > 300)"
    )
    assert clips == [True] * same_file


def test_on_a_phone_nothing_overflows(written, visit):
    page = visit(written(assessed(), ".html"), width=360)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.is_visible("#fail .key-plan >> nth=0")


def test_paper_has_every_breach_in_full_the_plans_and_a_place_to_sign(page):
    document = pypdfium2.PdfDocument(page.pdf())
    text = " ".join(" ".join(sheet.get_textpage().get_text_range() for sheet in document).split())
    expected = (
        guid("D3"),
        guid("Bedroom"),
        "Reduce the riser height",
        "easy to grip",
        "Plans",
        "Signature",
    )
    assert [piece for piece in expected if piece not in text] == []
    assert "Show on plan" not in text


def test_a_filtered_printout_says_that_it_is_an_extract(page):
    page.select_option("#kind", label="Stair")
    text = pypdfium2.PdfDocument(page.pdf())[0].get_textpage().get_text_range()
    assert "An extract only: 1 of 11 findings · Stair" in text


def test_a_report_with_no_findings_and_no_drawings_says_why(written, visit):
    page = visit(written(assess([code()], tiny.building(), Facts()), ".html"))
    assert "Nothing could be checked" in page.inner_text(".masthead")
    assert not page.is_visible("#plans")
    assert page.locator(".badge.pass:visible").count() == 0


def test_fifty_thousand_findings_open_and_filter(written, visit):
    doors = [door(f"N{n}x", n % 100, 0.7 + n / 5000, type_name=f"T{n % 9}") for n in range(1000)]
    clauses = [f"for every door require door.clear_width >= {700 + 2 * n} mm" for n in range(50)]
    path = written(assessed(*doors, clauses=clauses), ".html")
    page = visit(path)
    page.fill("#search", "n77x")
    assert page.inner_text("#status") == "50 of 50,250 findings"
    assert page.evaluate("document.querySelectorAll('main *').length") < 3000
