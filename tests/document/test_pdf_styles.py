"""Publishers' layouts, each in several faces and measures."""

import pytest

from clausecheck.extractors.document.provisions import Heading, Standing
from tests.document.typesetting import PRESSES, bare, cells, find, lead_ins, said

pytestmark = pytest.mark.parametrize("press", PRESSES, ids=str)
RULINGS = ["grid", "rows", "head", "shaded", "none"]

SENTENCES = [
    "Each <i>flight</i> that serves more than {n} persons shall be not less than {n}4 inches wide "
    "between the finished faces of its walls.",
    "Landings that open from a lobby shall comply with Section 1011.{n} and with Table 1011.{n}.",
    "The clear height above any nosing shall be at least 2.{n} m, measured as in Section 1003.{n}.",
    "Gates in Group R-{n} occupancies shall open outward.",
]


def filler(press, count, chapter=1011):
    expected, story = [], []
    for n in range(1, count + 1):
        sentences = [s.format(n=n) for s in (SENTENCES * 2)[n % 4 : n % 4 + 1 + n % 3]]
        story.append(press.text(f"<b>{chapter}.{n} Width and headroom.</b> {' '.join(sentences)}"))
        expected += [(f"{chapter}.{n}", bare(sentence)) for sentence in sentences]
    return story, expected


def test_every_sentence_survives_columns_and_pages(press, tmp_path):
    story, expected = filler(press, 90)
    title = press.heading("SECTION 1011<br/>STAIRWAYS", centred=True)
    document = press.read(tmp_path / "code.pdf", [title, *story])
    assert [(p.section, p.text) for p in document.provisions] == expected
    last = document.provisions[-1]
    assert last.headings == (Heading("1011", "STAIRWAYS"), Heading("1011.90", "Width and headroom"))
    assert last.place.printed_page == f"10-{last.place.page + 6}"


def test_numbered_exceptions_and_their_own_lists(press, tmp_path):
    story = [
        *filler(press, 8, 1010)[0],
        press.text("<b>1011.2 Width.</b> Stairways shall meet all of the following:"),
        press.text("The width shall be not less than 44 inches between the walls.", "1.", 1),
        press.text("<b>Exception:</b> A loft stair shall be 30 inches wide.", depth=3),
        press.text("Risers shall be 7<super>3</super>/<sub>4</sub> inches or less.", "2.", 1),
        press.text("<b>Exceptions:</b>", depth=1),
        press.text("Spiral stairways that serve fewer than five persons.", "1.", 2),
        press.text("Stairways with a lift, where both of these are met:", "2.", 2),
        press.text("The seat folds.", "2.1.", 3),
        press.text("A passage of 20 inches remains.", "2.2.", 3),
        press.text("Ladders.", "3.", 2),
        press.text("<b>[F] 1011.3 Signs.</b> Signs shall be lit."),
        *filler(press, 30, 1012)[0],
    ]
    document = press.read(tmp_path / "code.pdf", story)
    assert [text for _, text in said(document, Standing.EXCEPTION)] == [
        "A loft stair shall be 30 inches wide.",
        "Spiral stairways that serve fewer than five persons.",
        "Stairways with a lift, where both of these are met:",
        "The seat folds.",
        "A passage of 20 inches remains.",
        "Ladders.",
    ]
    assert find(document, "Ladders").modifies == "1011.2"
    assert lead_ins(document, "7 3/4 inches") == ["Stairways shall meet all of the following:"]
    assert lead_ins(document, "20 inches") == [
        "Stairways with a lift, where both of these are met:"
    ]
    assert find(document, "Signs").section == "1011.3"


def test_subsections_lists_and_the_sentence_that_goes_on_after_them(press, tmp_path):
    story = [
        press.heading("Part 9 Housing", 1.4),
        press.heading("9.8.2.1. Stair Width"),
        press.text("Where a stair in a house of more than one storey—", "(1)"),
        press.text("serves a bedroom; or", "(a)", 2),
        press.text("is the only way out of a storey that has—", "(b)", 2),
        press.text("a kitchen; or", "(i)", 4),
        press.text("a garage,", "(ii)", 4),
        press.text("its width shall be at least 860 mm.", leftIndent=2.6 * press.size),
        press.text("Other stairs shall be at least 600 mm wide.", "(2)"),
        press.heading("9.8.2.2. Height over Stairs"),
        press.text(
            "The clear height over every stair and landing shall be 1 950 mm or more.", "(1)"
        ),
    ]
    document = press.read(tmp_path / "code.pdf", story)
    opening = "Where a stair in a house of more than one storey—"
    assert lead_ins(document, "garage") == ["is the only way out of a storey that has—", opening]
    assert lead_ins(document, "860") == [opening]
    assert find(document, "860").closes_list
    assert lead_ins(document, "600") == lead_ins(document, "1 950") == []
    assert [h.number for h in find(document, "1 950").headings] == ["Part 9", "9.8.2.2"]


def test_a_subheading_lasts_until_one_as_prominent(press, tmp_path):
    story = [
        press.heading("Section 1: Stairs", 1.7),
        press.heading("Width", 1.25),
        press.heading("For houses"),
        press.text("Make each flight at least 800mm wide between its walls or its guards.", "1.1"),
        press.text("For winders, use the same width.", "1.2"),
        press.heading("For other buildings"),
        press.text("Make each flight at least 1200mm wide between its walls or its guards.", "1.3"),
        press.heading("Headroom", 1.25),
        press.text("Keep 2m clear.", "1.4"),
    ]
    document = press.read(tmp_path / "code.pdf", story)
    assert [(p.section, [h.text for h in p.headings if h.text]) for p in document.provisions] == [
        ("1.1", ["Stairs", "Width", "For houses"]),
        ("1.2", ["Stairs", "Width", "For houses"]),
        ("1.3", ["Stairs", "Width", "For other buildings"]),
        ("1.4", ["Stairs", "Headroom"]),
    ]


@pytest.mark.parametrize("rules", RULINGS)
@pytest.mark.parametrize("centred", [False, True])
def test_a_table_with_two_header_rows_and_letter_footnotes(press, rules, centred, tmp_path):
    rows = [
        ["Occupancy", "Width (inches)<super>a</super>", ""],
        ["", "Least", "Most"],
        ["Shops", "44", "96"],
        ["Schools, colleges and other places where pupils are taught", "72<super>b</super>", "120"],
        ["Group I-2", "96", "144"],
    ]
    before, first = filler(press, 5)
    after, second = filler(press, 30, 1021)
    story = [
        *before,
        press.heading("TABLE 1020.2<br/>CORRIDOR WIDTH", 0.9, centred),
        press.table(rows, rules, 2, [((0, 0), (0, 1)), ((1, 0), (2, 0))], centred),
        press.text("For SI: 1 inch = 25.4 mm.", scale=0.8),
        press.text(
            "Measured between the finished faces of the walls at shoulder height.", "a.", scale=0.8
        ),
        press.text("Or 60 inches for infants.", "b.", scale=0.8),
        *after,
    ]
    document = press.read(tmp_path / "code.pdf", story)
    (table,) = document.tables
    assert (table.number, table.caption) == ("Table 1020.2", "CORRIDOR WIDTH")
    assert cells(table) == {
        (row[0], "|", "Width (inches)", bound): text.partition("<")[0]
        for row in rows[2:]
        for bound, text in zip(("Least", "Most"), row[1:], strict=True)
    }
    assert [(note.mark, note.rows) for note in table.footnotes] == [
        ("", ()),
        ("a", (0, 1, 2)),
        ("b", (1,)),
    ]
    assert said(document) == first + second


@pytest.mark.parametrize("rules", RULINGS)
@pytest.mark.parametrize("repeat", [0, 1])
def test_a_table_that_runs_over_columns_and_pages(press, rules, repeat, tmp_path):
    rows = [[f"Use class {n}", f"{900 + n}", f"{n}.5"] for n in range(1, 51)]
    before, first = filler(press, 7)
    after, second = filler(press, 9, 1021)
    story = [
        *before,
        press.heading("Table 4 Escape routes"),
        press.table([["Use", "Width (mm)", "Length (m)"], *rows], rules, repeatRows=repeat),
        *after,
    ]
    document = press.read(tmp_path / "code.pdf", story)
    (table,) = document.tables
    assert cells(table) == {
        (row[0], "|", heading): text
        for row in rows
        for heading, text in zip(("Width (mm)", "Length (m)"), row[1:], strict=True)
    }
    assert table.cells[-1].place.page > table.cells[0].place.page
    assert said(document) == first + second


def test_merged_cells_count_in_every_row_that_they_cover(press, tmp_path):
    rows = [
        ["Use", "Place", "Least", "Most"],
        ["Homes", "Inside", "140", "200"],
        ["", "Outside", "", "180"],
        ["", "Loft", "", "220"],
        ["Shops", "All", "150", ""],
    ]
    spans = [((0, 1), (0, 3)), ((2, 1), (2, 3)), ((2, 4), (3, 4))]
    story = [
        *filler(press, 3)[0],
        press.heading("Table 2 Risers"),
        press.table(rows, "grid", 1, spans, True),
    ]
    (table,) = press.read(tmp_path / "code.pdf", story).tables
    assert [(*c.row_headings, *c.column_headings, c.text) for c in table.cells] == [
        ("Homes", "Inside", "Least", "140"),
        ("Homes", "Inside", "Most", "200"),
        ("Homes", "Outside", "Least", "140"),
        ("Homes", "Outside", "Most", "180"),
        ("Homes", "Loft", "Least", "140"),
        ("Homes", "Loft", "Most", "220"),
        ("Shops", "All", "Least", "150"),
        ("Shops", "All", "Most", "150"),
    ]


def test_struck_words_are_gone_and_underlined_ones_stay(press, tmp_path):
    story = [
        press.text("A flight shall have at most <strike>19</strike><u>15</u> risers.", "1.1"),
        press.text(
            "Doors shall be <strike>at least 700 mm wide where they open from any room that is "
            "used for sleeping or for cooking, and otherwise</strike> "
            "<u>not less than 810 mm</u> wide.",
            "1.2",
        ),
        press.text(f"1.3 <strike>{'Ramps shall be no longer than 9 m. ' * 6}</strike>"),
        press.text(f"1.4 <u>{'Guards shall be 1.1 m high. ' * 6}</u>"),
    ]
    assert said(press.read(tmp_path / "code.pdf", story)) == [
        ("1.1", "A flight shall have at most 15 risers."),
        ("1.2", "Doors shall be not less than 810 mm wide."),
        *[("1.4", "Guards shall be 1.1 m high.")] * 6,
    ]


@pytest.mark.parametrize(("angle", "shade"), [(40, 0.8), (0, 0.85), (-30, 0.4)])
def test_a_watermark_stays_out_of_sentences(press, angle, shade, tmp_path):
    def watermark(canvas):
        canvas.saveState()
        canvas.translate(press.page[0] / 2, press.page[1] * 0.7)
        canvas.rotate(angle)
        canvas.setFillGray(shade)
        canvas.setFont(press.bold, 40)
        canvas.drawCentredString(0, 0, "DRAFT 2 ONLY")
        canvas.restoreState()

    story, expected = filler(press, 25)
    assert said(press.read(tmp_path / "code.pdf", story, watermark)) == expected


def test_subsections_with_an_indented_first_line_and_no_space_between(press, tmp_path):
    first = "Except as in Article 9.8.{n}.7. and Sentence (2), stairs shall be {n}0 mm wide."
    story, expected = [], []
    for n in range(1, 25):
        texts = [
            first.format(n=n),
            "Its landings shall be not less than",
            "900 mm, or",
            "its width.",
        ]
        story.append(press.heading(f"9.8.{n}.1. Stair Width"))
        for label, text in zip(("<b>1)</b>", "<b>2)</b>", "a)", "b)"), texts, strict=True):
            indent = press.size * (2 if "<" in label else 4)
            story.append(press.text(f"{label} {text}", firstLineIndent=indent, spaceAfter=0))
        expected += [(f"9.8.{n}.1", text) for text in texts]
    document = press.read(tmp_path / "code.pdf", story)
    assert said(document) == expected
    assert [p.lead_in for p in document.provisions[-4:]] == [None, None, *[len(expected) - 3] * 2]


def test_a_statute_numbered_only_by_whole_numbers(press, tmp_path):
    story, expected = [press.heading("PART II<br/>BUILDINGS", centred=True)], []
    for n in range(1, 30):
        texts = [
            f"Every stair of class {n} shall be as wide as rule 4 says that it is to be.",
            "Ladders are exempt.",
        ]
        opening = (f"<b>{n}.</b>—", f"<b>{n}. Stairs.</b>— ", f"{n}. ")[n % 3]
        story += [press.text(f"{opening}(1) {texts[0]}"), press.text(f"(2) {texts[1]}")]
        expected += [(str(n), text) for text in texts]
    assert said(press.read(tmp_path / "code.pdf", story)) == expected


def test_boxed_comments_and_change_marks_leave_the_text_alone(press, tmp_path):
    def marks(canvas):
        canvas.setFont(press.font, press.size)
        for y in range(100, int(press.page[1]) - 100, 37):
            canvas.drawString(press.margin - 18, y, "|")
        canvas.line(press.margin - 8, 200, press.margin - 8, 400)

    (before, first), (after, second) = filler(press, 9), filler(press, 20, 1012)
    advice = "A stair of 1200 mm lets two people pass, and should be chosen where there is room."
    box = press.table([[f"<b>COMMENT:</b><br/>{advice}"]], "grid", headers=0)
    document = press.read(tmp_path / "code.pdf", [*before, box, *after], marks)
    assert said(document) == first + second
    assert said(document, Standing.ADVISORY) == [("1011.9", advice)]


def test_numbered_paragraphs_laid_out_as_a_table_are_text(press, tmp_path):
    expected = [(f"4.{n}", bare(SENTENCES[n % 4].format(n=n))) for n in range(1, 9)]
    for rules in ("grid", "rows", "none"):
        story = [press.table([list(row) for row in expected], rules, headers=0)]
        assert said(press.read(tmp_path / "code.pdf", story)) == expected
