"""A review in a real browser: the first page, the checklist, the egress sheet, and answering."""

import io
import shlex
import tomllib
from dataclasses import replace
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from clausecheck.pipeline.files import content_hash
from clausecheck.pipeline.reports.templating import render_page
from clausecheck.reasoning.rules import Box, LedgerEntry, ScopeLink, Source
from tests.reports.flat import code, door, egress_case, flat, guid, reviewed
from tests.reports.test_page import click_on, selected, shape, titles

NARROW = "require door.clear_width >= 800 mm"
OWN = """\
# Checked with the fire officer.
format = 2

[building]  # from the brief
is = [
    "new",  # or so we were told
    "no sprinklers",
]

[answers]
# Ask about the cupboard.
"for guests" = { answer = false, only = { names = ["Hall"] } }  # so far
"door.fire_rating" = "30 min"
"""


@pytest.fixture
def review(written, visit, tmp_path):
    """`review(book, text)` opens the report of a check with that project file."""

    def opened(book, text=None, building=None):
        project = tmp_path / "flat.toml" if text is not None else None
        if project:
            project.write_text(text, encoding="utf-8")
        return visit(written(reviewed(book, project, building), ".html"))

    return opened


def downloaded(page):
    with page.expect_download() as waiting:
        page.click("#project .download")
    return Path(waiting.value.path()).read_text(encoding="utf-8")


def with_rule(book, **fields):
    return replace(book, rules=(replace(book.rules[0], **fields), *book.rules[1:]))


def test_reviews_for_other_kinds_of_building_come_last_and_keep_their_not(review):
    page = review(
        code(
            'for every door if "hospital wards" require door.clear_width >= 1200 mm',
            'for every door if "accessible route" require door.clear_width >= 810 mm',
            'for every stair if not "spiral" and not "historic" require stair.riser_height < 0.2 m',
        )
    )
    assert page.locator("#review summary .section-number").all_inner_texts() == ["3", "2", "1"]
    assert page.locator("#review .tag").all_inner_texts() == ["likely", "special case"]
    assert "not “spiral” and not “historic”" in page.inner_text("#review .grounds")


def test_the_summary_line_tells_a_case_from_its_opposite(review):
    book = code(
        f'for every door if "external" {NARROW}',
        'for every door if not "external" require door.clear_width >= 750 mm',
    )
    rules = [replace(rule, source=replace(rule.source, section="4")) for rule in book.rules]
    page = review(replace(book, rules=tuple(rules)))
    gists = page.locator("#review .gist").all_inner_texts()
    assert sorted(text.rpartition(" · ")[2] for text in gists) == [
        "if not “external”",
        "if “external”",
    ]


def test_an_exception_is_not_shown_as_the_scope(review):
    link = ScopeLink("exception", "1", "in historic buildings")
    page = review(with_rule(code(f'for every door unless "historic" {NARROW}'), scope=(link,)))
    terms = page.locator("#review .grounds > *").all_inner_texts()
    assert terms[:4] == ["UNLESS", "“historic”", "PROVISOS", "Exception 1: in historic buildings"]


def test_our_own_figure_is_never_shown_as_the_codes(review):
    book = code("for every stair require stair.riser_height <= 2 mm")
    source = Source("1", "Risers shall be uniform.")
    book = replace(book, ledger=(LedgerEntry(source, ("1#1",)),))
    page = review(with_rule(book, code_says="uniform", source=source))
    page.click("#checklist .expand")
    assert titles(page) == ["Stair: riser height not “uniform”"]
    text = page.inner_text("main")
    assert text.count("at most 2 mm") == text.count("which clausecheck takes as at most 2 mm") > 1
    assert "208 mm over clausecheck’s figure" in text
    assert "the figures in this clause are clausecheck’s own" in text


def test_one_defect_under_two_sections_is_one_entry_and_one_decision_names_its_element(review):
    clauses = [f"for every door require door.clear_width >= {n} mm" for n in (800, 790)]
    page = review(code(*clauses))
    assert page.locator("#fail .tag").all_inner_texts() == ["also 2", "also 2"]
    assert page.inner_text("#fail .tally") == "6 findings · 2 causes"
    assert "at least 790 mm" in page.inner_text("#fail .twins")
    page.click("#fail .members >> text=D2")
    page.fill("#fail .accept input", 'It is a "cupboard" \\ $& store')
    page.click("text=Accept this one")
    text = downloaded(page)
    assert "# 2, Door: clear width under 790 mm. D2 · Ground · 1 Hall · mark D2\n" in text
    page = review(code(*clauses), text)
    assert page.locator("#accepted .gist").all_inner_texts()[0].startswith("D2 · Ground")
    assert page.inner_text("#accepted .tally") == "2 findings · 1 group"


def test_links_and_reloads_keep_the_finding_and_the_filters(review):
    page = review(code())
    page.click("#fail .members >> text=D2")
    link = page.get_attribute("#fail .permalink", "href")
    page.select_option("#storey", label="Upper")
    page.fill("#search", "floor area")
    page.reload()
    assert (page.input_value("#search"), page.inner_text("#status")) == (
        "floor area",
        "1 of 11 findings",
    )
    page.goto(page.url.partition("#")[0] + link)
    page.reload()
    assert (page.inner_text("#fail .sheet h3"), selected(page)) == ("D2", ["D2"])


def test_each_count_is_that_of_the_list_that_it_leads_to(review):
    book = code(*(rule.source.text for rule in code().rules), f'for every door if "hotel" {NARROW}')
    page = review(book, '[building]\nis = ["house"]')
    tiles = {"fail": 4, "review": 1, "unknown": 3, "pass": 2, "open-pass": 1, "not_applicable": 5}
    for name, number in tiles.items():
        assert page.inner_text(f'[data-count="{name}"] strong') == str(number)
        target = page.get_attribute(f'[data-count="{name}"]', "href").replace("at=", "")
        assert page.inner_text(f"{target} .tally").split()[0] == str(number)
    assert "5 doors. Reason: not “hotel” (you said “house”)" in page.inner_text("#exempt")


def test_a_storey_filter_leaves_the_other_storeys_their_colours(review):
    page = review(code())
    page.select_option("#storey", label="Upper")
    assert page.locator("#storey-tabs .badge.fail").count() == 2
    page.click("#storey-tabs >> text=Ground")
    assert shape(page, "Stair").get_attribute("class") == "stair fail"


def test_a_section_is_found_by_its_number_and_shown_open(review):
    page = review(code())
    for typed in ("§7", "§ 7", "section 7", "easy to grip"):
        page.fill("#search", typed)
        assert page.inner_text("#status") == "1 section of the checklist"
        assert page.is_visible("#checklist .requirement >> text=easy to grip")
    page.fill("#search", "§2")
    assert titles(page) == ["Stair: riser height over 190 mm"]


def test_a_highlight_hides_no_part_of_a_digit(review):
    source = Source("1", "Make it 1100mm wide.", elements=((8, 12, "QV"), (12, 14, "QU")))
    page = review(with_rule(code(), source=source))

    def ink():
        picture = Image.open(io.BytesIO(page.locator(".quote blockquote").first.screenshot()))
        return sum(picture.convert("RGB").getchannel("R").histogram()[:128])

    marked = ink()
    page.add_style_tag(content="mark { background: none !important; box-shadow: none !important }")
    assert marked == pytest.approx(ink(), abs=2)


def test_paper_stays_short_and_the_page_is_as_it_was_afterwards(review):
    doors = [door(f"N{n}x", n % 8, 0.5 + n / 1000) for n in range(150)]
    clauses = [
        f'for every door if "wing {n}" require door.clear_width >= {510 + 2 * n} mm'
        for n in range(60)
    ]
    manual = (LedgerEntry(Source(f"99.{n}", "Be tidy."), reason="no limit") for n in range(600))
    book = code(*clauses)
    page = review(replace(book, ledger=(*book.ledger, *manual)), building=flat(*doors))
    page.click("#review .cause > summary >> nth=7")
    entries = page.locator("details")
    states = "entries => entries.map(entry => [entry.id, entry.open])"
    before = entries.evaluate_all(states)
    sheets = pypdfium2.PdfDocument(page.pdf())
    text = " ".join(sheet.get_textpage().get_text_range() for sheet in sheets)
    assert len(sheets) < 30
    assert all(f"under {510 + 2 * n} mm" in text for n in range(60))
    assert "99.599" in text
    assert entries.evaluate_all(states) == before


def test_the_checklist_gives_each_section_its_verdict_and_reason_in_order(review):
    book = code(
        "for every stair require stair.riser_height <= 250 mm",
        f'for every door if "historic" {NARROW}',
        f'for every door if "sprinklered" {NARROW}',
        "for every space require space.floor_area >= 5 m2",
        f'for every door unless "cold store" {NARROW}',
    )
    text = 'assume = "ordinary"\n[building]\nis = ["unsprinklered", "zebra crossing"]'
    page = review(with_rule(book, doubt="the limit stands in a drawing"), text)
    page.click("#checklist .expand")
    verdicts = page.locator(".item > summary .badge").all_inner_texts()
    assert verdicts == ["Check by eye", *["Does not apply"] * 2, "Pass", "Fail", "Check by eye"]
    assert page.locator(".item > summary .gist").all_inner_texts()[1:3] == [
        "not “historic” (assumed)",
        "not “sprinklered” (you said “unsprinklered”)",
    ]
    page.click(".item > summary")
    assert "Stair · Ground · 210 mm" in page.inner_text(".item[open] .result")
    assert page.locator("#stated tr >> nth=0 >> td").all_inner_texts()[1:] == [
        "not “sprinklered”",
        "Switches off rules in 3",
    ]
    assert "zebra crossing" in page.inner_text(".masthead .notice")
    assert [
        " ".join(t.split()) for t in page.locator("#assumptions .headline").all_inner_texts()
    ] == [
        "Assumed not “cold store” Bears on 5 findings: 3 fail, 1 unknown, 1 pass",
        "Assumed not “historic” Switches off rules in 2",
    ]


def test_a_scope_sentence_does_not_fail_and_a_superseded_section_is_listed(written, visit):
    book = code(f"for every door {NARROW}")
    scope = LedgerEntry(Source("0", "This part applies to homes."), ("1#1",))
    assessment = reviewed(replace(book, ledger=(scope, book.ledger[0])))
    page = visit(written(replace(assessment, superseded={(book.name, "2"): "local.md"}), ".html"))
    page.click("#checklist .expand")
    verdicts = page.locator(".item > summary .badge").all_inner_texts()
    assert verdicts == ["Checked elsewhere", "Fail", "Does not apply"]
    assert page.inner_text(".item .gist >> nth=-1") == "superseded by local.md"


def test_a_diagrams_label_is_shown_with_its_drawing_beside_the_reading(written, visit, tmp_path):
    pdf = tmp_path / "house.pdf"
    canvas = Canvas(str(pdf), pagesize=(400, 400))
    canvas.rect(50, 150, 300, 200)
    canvas.drawString(100, 250, "250 mm")
    canvas.save()
    source = Source("1", "250 mm", 1, boxes=(Box(1, 50, 50, 350, 250), Box(1, 100, 140, 150, 153)))
    book = with_rule(code("for every stair require stair.riser_height <= 250 mm"), source=source)
    book = with_rule(book, doubt="the limit stands in a drawing")
    book = replace(book, name=pdf.name, sha256=content_hash(pdf))
    page = visit(written(reviewed(book), ".html", [pdf]))
    page.fill("#search", "§1")
    clip, result = page.locator("#checklist .clip"), page.locator("#checklist .result")
    assert clip.evaluate("clip => clip.naturalHeight") > 300
    assert clip.bounding_box()["x"] < result.bounding_box()["x"]
    assert all(text in result.inner_text() for text in ("Check by eye", "210 mm", "in a drawing"))


def test_a_table_is_quoted_by_the_row_that_was_used(review):
    rows = '"loft stair" then 220 mm; "main stair" then 190 mm; "garden stair" then 150 mm'
    book = code(f"for every stair require stair.riser_height <= table({rows})")
    source = Source("1", "Loft stair: 220\nMain stair: 190\nGarden stair: 150")
    text = 'assume = "ordinary"\n[answers]\n"main stair" = true'
    page = review(with_rule(book, source=source), text)
    assert page.inner_text("#fail blockquote") == "Main stair: 190"
    assert page.inner_text("#fail .gist").endswith("as “main stair”")


def test_the_egress_sheet_has_loads_exits_widths_and_routes(review):
    book, building = egress_case()
    page = review(book, building=building)
    rows = [" ".join(row.split()) for row in page.locator("#egress tbody tr").all_inner_texts()]
    assert rows[0] == "Ground 20 (1) 1 Fail at least 2 · 1"
    assert "1 Hall Ground 20 (1) 40 m² 7 m Pass at most 18 m · 3" in rows
    assert "20 (1) 762 mm Fail at least 1000 mm" in rows[-1]
    assert page.locator("#egress .plan path.sketch:not(.ends)").count() == 1
    page.click("#egress a >> nth=-1")
    page.wait_for_selector("#fail .sheet h3 >> text=D1")


def test_a_room_is_counted_by_another_row_of_the_table(review):
    book, building = egress_case(
        'table(space.floor_area > 1 m2 then 2 m2; "waiting area" then 1 m2)'
    )
    page = review(book, 'assume = "ordinary"', building)
    assert "(1) By the row space.floor_area > 1 m2" in page.inner_text("#egress")
    page.select_option(".load-rows select", label="waiting area")
    page.click(".load-rows >> text=Only some")
    page.check(".load-rows >> text=1 Hall")
    page = review(book, downloaded(page), building)
    loads = page.locator(".schedule >> nth=1 >> tbody td:nth-child(2) b").all_inner_texts()
    assert loads == ["40", "4"]


@pytest.mark.parametrize(("button", "narrow"), [("Yes, all", "D1 D3"), ("No, none", "D1")])
def test_an_answer_for_the_doors_that_are_named_leaves_the_others_to_the_model(
    review, button, narrow
):
    outer, inner = door("D1", 0.5, 0.762), door("D2", 2.5, 0.762)
    outer.traits["external"], inner.traits["external"] = True, False
    book, building = code(f'for every door if "external" {NARROW}'), flat(outer, inner)
    page = review(book, building=building)
    assert "the 3 doors (D3, D4 and D5)" in page.inner_text(".question b")
    page.click(f".question >> text={button}")
    page = review(book, downloaded(page), building)
    assert [gist[:2] for gist in page.locator("#fail .gist").all_inner_texts()] == narrow.split()
    assert page.is_hidden("#review")


def test_answers_in_the_page_join_the_users_own_entries_and_comments(review):
    book = code(
        'for every space unless "for guests" require space.floor_area >= 9 m2',
        f'for every door if "on the visitors’ way" and not "sprinklered" {NARROW}',
        "for every stair if building.height > 5 m require stair.riser_height <= 190 mm",
    )
    page = review(book, OWN)
    assert (downloaded(page), page.is_visible("#draft")) == (OWN, False)
    question = page.locator(".question").filter
    guests, way, height = (question(has_text=t) for t in ("for guests", "visitors", "height of"))
    assert guests.locator("b").inner_text() == "Does “for guests” describe the room 2 Bedroom?"
    guests.get_by_text("No, none").click()
    height.get_by_text("Give a value").click()
    height.locator("input").first.fill("6 m")
    way.get_by_text("Only some").click()
    for name in ("D1", "D2", "Stair", "D1"):
        click_on(page, name)
    page.click("#done-picking")
    way.get_by_label("Reason").fill("See the access plan")
    page.uncheck("#description >> text=new")
    page.fill("#description form input", "two storeys")
    page.keyboard.press("Enter")
    page.check("#description >> text=The ordinary")
    page.reload()
    assert page.inner_text("#draft-status").startswith("6 changes")
    text = downloaded(page)
    assert tomllib.loads(text) == {
        "format": 2,
        "assume": "ordinary",
        "building": {"is": ["two storeys", "no sprinklers"]},
        "answers": {
            "for guests": False,
            "building.height": "6 m",
            "on the visitors’ way": {"only": {"guids": [guid("D2")]}, "why": "See the access plan"},
            "door.fire_rating": "30 min",
        },
    }
    comments = [line[line.index("#") :] for line in OWN.splitlines() if "#" in line]
    assert [comment for comment in comments if comment not in text] == []
    page = review(book, text)
    assert "“on the visitors’ way”, for some elements only" in page.inner_text("#stated")
    findings = page.locator("#fail .gist, #review .gist").all_inner_texts()
    assert [gist.split(" · ")[0] for gist in findings] == ["2 Bedroom", "D2", "Stair"]


def test_the_page_says_what_a_project_file_is_and_its_command_runs(check, visit, tmp_path):
    model = Path(__file__).parents[2] / "samples/office.ifc"
    book = code('for every ramp if "sprinklered" require ramp.slope <= 1:12')
    report, project = tmp_path / "my report.html", tmp_path / "office.toml"
    project.write_text("# Mine.\n", encoding="utf-8")
    assert "1 review" in check(model, book, "--project", project, "-o", report).output
    page = visit(report)
    assert "what the model cannot say" in page.inner_text("#project")
    page.check("#description >> text=no sprinklers")
    page.check("#description >> text=sprinklered")
    project.write_text(downloaded(page), encoding="utf-8")
    program, command, given, _, _, *rest = shlex.split(page.inner_text("#command pre"))
    assert (program, command, rest[-1]) == ("clausecheck", "check", report.as_posix())
    assert "1 fail, 0 review" in check(given, book, *rest).output


def test_the_batch_index_shows_its_reports_as_links(visit, tmp_path):
    counts = dict.fromkeys(("fail", "review", "unknown", "pass", "not_checked"), 1)
    cell = counts | {"file": "a/code.html", "error": "", "unread": "", "remark": ""}
    row = dict.fromkeys(("requirements", "rules", "manual"), 1)
    row |= {"code": "code", "file": "code.json", "error": "", "remark": ""}
    values = {"buildings": ["a"], "columns": ["code"], "cells": {("a", "code"): cell}}
    values |= {"unread": [], "errors": [], "histories": [], "codes": [row]}
    index = tmp_path / "index.html"
    index.write_bytes(render_page("batch.html", **values))
    look = "a => [a.text, getComputedStyle(a).color, getComputedStyle(a).textDecorationLine]"
    assert [link.evaluate(look) for link in visit(index).locator("a").all()] == [
        ["Open the report", "rgb(29, 86, 196)", "underline"],
        ["rulebook as JSON", "rgb(89, 99, 111)", "underline"],
    ]
