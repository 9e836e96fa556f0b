"""Ways in which a page shows one thing and its text layer says another."""

import pytest
from reportlab.lib.pagesizes import A4
from reportlab.pdfbase.pdfmetrics import stringWidth

from clausecheck.extractors.document.provisions import Standing
from clausecheck.extractors.document.reader import read_document
from tests.document.typesetting import Press, cells, drawn, find, lines, said

FONTS = ["Helvetica", "Times-Roman", "Vera", "Courier"]
PROSE = "Plans shall be kept on the site and be shown to anyone who asks for them."


def runs(*parts, font="Helvetica", size=11, y=700):
    """A line of (text, share of the size, rise in ems) or plain strings."""

    def draw(canvas):
        x = 60
        for part in parts:
            text, share, rise = (part, 1, 0) if isinstance(part, str) else part
            canvas.setFont(font, size * share)
            canvas.drawString(x, y + rise * size, text)
            x += stringWidth(text, font, size * share)

    return draw


def together(*drawings):
    return lambda canvas: [draw(canvas) for draw in drawings]


@pytest.mark.parametrize("font", FONTS)
@pytest.mark.parametrize(("times", "shift"), [(2, 0.25), (4, 0.3), (2, 0.8), (2, 0)])
@pytest.mark.parametrize("by_letter", [False, True])
def test_overprinted_bold_is_read_once(font, times, shift, by_letter, tmp_path):
    def draw(canvas):
        canvas.setFont(font, 11)
        x = 60
        for part in ["1.1 Guards shall be ", *("1100" if by_letter else ["1100"]), " mm tall."]:
            for n in range(times if part.isdigit() else 1):
                canvas.drawString(x + shift * (n % 2), 700 + shift * (n // 2), part)
            x += stringWidth(part, font, 11)

    assert said(drawn(tmp_path / "a.pdf", draw)) == [("1.1", "Guards shall be 1100 mm tall.")]


@pytest.mark.parametrize("font", FONTS)
@pytest.mark.parametrize(("share", "rise"), [(0.58, 0.33), (0.8, 0.5), (0.7, 0.25)])
def test_a_raised_digit_is_a_power_or_a_footnote_mark(font, share, rise, tmp_path):
    def up(text):
        return text, share, rise

    page = together(
        runs("1.1 A room shall have an area of 9 m", up("2"), ".", font=font),
        runs("1.2 A door shall be at least 850", up("1"), " mm wide.", font=font, y=680),
        runs("1.3 A ceiling shall be no lower than 2.3 m", up("2"), ".", font=font, y=660),
        runs(up("1"), " Stops are ignored.", font=font, size=8, y=90),
        runs(up("2"), "Beams are ignored.", font=font, size=8, y=79),
    )
    document = drawn(tmp_path / "a.pdf", page)
    assert [text for _, text in said(document)] == [
        "A room shall have an area of 9 m².",
        "A door shall be at least 850 mm wide.",
        "A ceiling shall be no lower than 2.3 m.",
    ]
    assert said(document, Standing.NOTE) == [
        ("1.2", "Stops are ignored."),
        ("1.3", "Beams are ignored."),
    ]


@pytest.mark.parametrize("font", FONTS)
@pytest.mark.parametrize("drop", [0, -0.15, -0.3])
def test_a_slanted_fraction_parts_from_its_whole_number(font, drop, tmp_path):
    line = runs(
        "1.1 Rails shall be 1", ("5", 0.6, 0.35), "/", ("16", 0.6, drop), " in. thick.", font=font
    )
    assert said(drawn(tmp_path / "a.pdf", line)) == [("1.1", "Rails shall be 1 5/16 in. thick.")]


@pytest.mark.parametrize("font", FONTS)
@pytest.mark.parametrize("drop", [0, 2, 3.5])
@pytest.mark.parametrize(("top", "bottom"), [("3", "8"), ("3", "16"), ("11", "16")])
def test_a_stacked_fraction_is_read_downwards(font, drop, top, bottom, tmp_path):
    def draw(canvas):
        opening = "1.1 Nosings shall project 1"
        left, width = 60.5 + stringWidth(opening, font, 11), stringWidth(bottom, font, 6.5)
        canvas.setFont(font, 11)
        canvas.drawString(60, 700, opening)
        canvas.drawString(left + width + 0.5, 700, " inches.")
        canvas.setFont(font, 6.5)
        canvas.drawCentredString(left + width / 2, 706.5 - drop, top)
        canvas.drawCentredString(left + width / 2, 700 - drop, bottom)
        canvas.setLineWidth(0.4)
        canvas.line(left, 705.5 - drop, left + width, 705.5 - drop)

    expected = f"Nosings shall project 1 {top}/{bottom} inches."
    assert said(drawn(tmp_path / "a.pdf", draw)) == [("1.1", expected)]


def test_line_end_hyphens_close_up_unless_they_belong(tmp_path):
    page = lines(
        "1.1 Each bal-",
        "cony shall have a slip-",
        "resistant floor and a hand-",
        "rail at 900-",
        "1000 mm, in one- and two-",
        "storey houses.",
    )
    assert said(drawn(tmp_path / "a.pdf", page))[0][1] == (
        "Each balcony shall have a slip-resistant floor and a handrail at 900-1000 mm, "
        "in one- and two-storey houses."
    )


@pytest.mark.parametrize("lost", [b"FB01", b"0000", b"FFFD", b"E001", b"F001"])
def test_a_ligature_is_restored_whatever_it_is_mapped_to(lost, tmp_path):
    path = tmp_path / "a.pdf"
    drawn(path, runs("1.1 A ﬁre door shall have ﬁve ﬁxings.", font="Vera"), pageCompression=0)
    assert b"<FB01>" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"<FB01>", b"<" + lost + b">"))
    assert said(read_document(path)) == [("1.1", "A fire door shall have five fixings.")]


def test_a_strike_out_annotation_deletes_its_words(tmp_path):
    path = tmp_path / "a.pdf"

    def draw(canvas):
        lines("1.1 Ramps shall be 900 1200 mm wide.")(canvas)
        left, right = (
            72 + stringWidth(f"1.1 Ramps shall be {n}", "Helvetica", 11) for n in ("", 900)
        )
        canvas.highlightAnnotation("", (left, 697.5, right, 710))

    drawn(path, draw)
    path.write_bytes(path.read_bytes().replace(b"/Highlight", b"/StrikeOut"))
    assert said(read_document(path)) == [("1.1", "Ramps shall be 1200 mm wide.")]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("angle", [0, 90, 270])
def test_a_table_is_read_whichever_way_it_is_turned(rotation, angle, tmp_path):
    def draw(canvas):
        canvas.drawString(60, 560, "Harbour County Code, the edition of 2040")
        canvas.translate(300, 300)
        canvas.rotate(angle)
        press = Press(margin=130)
        table = press.table([["Use", "Width (mm)"], ["Shops", "1400"], ["Homes", "850"]], "grid")
        height = table.wrapOn(canvas, 0, 0)[1]
        table.drawOn(canvas, -170, -height)
        canvas.setFont("Helvetica-Bold", 10)
        canvas.drawString(-170, 8, "Table 7 Stairs")

    def turned(canvas):
        canvas.setPageRotation(rotation)
        draw(canvas)

    (table,) = drawn(tmp_path / "a.pdf", turned, size=(600, 600)).tables
    assert table.number == "Table 7"
    assert cells(table) == {
        ("Shops", "|", "Width (mm)"): "1400",
        ("Homes", "|", "Width (mm)"): "850",
    }


def test_column_headings_may_be_set_on_end(tmp_path):
    def draw(canvas):
        canvas.drawString(72, 710, "Table 3 Doors")
        canvas.grid([72, 200, 260, 320], [700, 620, 600, 580])
        for y, row in (
            (626, ["Use"]),
            (606, ["Shops", "900", "2100"]),
            (586, ["Homes", "750", "2000"]),
        ):
            for x, text in zip((76, 215, 275), row, strict=False):
                canvas.drawString(x, y, text)
        canvas.rotate(90)
        canvas.drawString(625, -234, "Width (mm)")
        canvas.drawString(625, -294, "Height (mm)")

    (table,) = drawn(tmp_path / "a.pdf", draw).tables
    assert cells(table)["Homes", "|", "Height (mm)"] == "2000"
    assert len(table.cells) == 4


@pytest.mark.parametrize(("x", "size"), [(20, 7), (25, 9), (500, 8), (500, 11), (492, 9)])
def test_margin_notes_stay_out_of_sentences(x, size, tmp_path):
    text = [
        "1.1 The clear width of a door, taken with the leaf open, shall be not less than",
        "815 mm, and the height of its opening above the floor shall be not less than",
        "2010 mm.",
        f"1.2 {PROSE}",
    ]

    def draw(canvas):
        lines(*text, x=96)(canvas)
        canvas.setFont("Helvetica", size)
        lines("Amended by", "Order 12", "of 2039", x=x)(canvas)

    document = drawn(tmp_path / "a.pdf", draw)
    assert said(document) == [("1.1", " ".join(text[:3])[4:]), ("1.2", PROSE)]
    assert (
        " ".join(text for _, text in said(document, Standing.FIGURE))
        == "Amended by Order 12 of 2039"
    )


def test_the_line_numbers_of_a_draft_are_dropped(tmp_path):
    text = [
        "1.1 The width of every stair in a house shall be not less than",
        "900 mm, taken between the",
        "faces of its walls.",
        f"1.2 {PROSE}",
    ]
    page = together(lines(*text), lines("1", "2", "3", "4", x=45))
    assert said(drawn(tmp_path / "a.pdf", page)) == [
        ("1.1", " ".join(text[:3])[4:]),
        ("1.2", PROSE),
    ]


@pytest.mark.parametrize(
    ("title", "leader"),
    [
        ("Contents", " " + "." * 40),
        ("", " ." * 25),
        ("TABLE OF CONTENTS", ""),
        ("In this part", ""),
    ],
)
def test_a_contents_page_gives_no_provision(title, leader, tmp_path):
    def contents(canvas):
        canvas.drawString(72, 730, title)
        entries = [
            "1 Least width of a stair",
            "2 Most risers in a flight",
            "3 Longest route in metres",
        ]
        for n, entry in enumerate(entries):
            canvas.drawString(72, 700 - 18 * n, entry + leader)
            canvas.drawRightString(520, 700 - 18 * n, str(2 + n))

    body = [
        lines(f"{n} {t}", f"{n}.1 {PROSE}", y=700 - 9 * n)
        for n, t in enumerate(
            ["Least width of a stair", "Most risers in a flight", "Longest route in metres"], 1
        )
    ]
    document = drawn(tmp_path / "a.pdf", contents, *body)
    assert [p for p in said(document) if p[1] != title] == [(f"{n}.1", PROSE) for n in (1, 2, 3)]
    assert not document.tables


def test_an_index_gives_no_provision(tmp_path):
    index = lines("Index", "Doors, least width 12", "Ramps, steepest 1.4, 2.2", "Risers, most 16")
    assert said(drawn(tmp_path / "a.pdf", lines(f"1.1 {PROSE}"), index)) == [("1.1", PROSE)]


def test_the_labels_of_a_diagram_stay_out_of_the_sentence_around_it(tmp_path):
    def draw(canvas):
        lines("1.1 The headroom over each of the flights and landings shall be not less than")(
            canvas
        )
        canvas.lines([(120, 560, 300, 670), (120, 520, 300, 630), (200, 570, 200, 608)])
        canvas.drawString(150, 490, "Figure 2 Headroom")
        canvas.drawString(72, 460, "2 m at every point.")
        canvas.setFont("Helvetica", 8)
        canvas.drawString(205, 590, "1900 min.")
        canvas.drawString(305, 630, "Pitch line")

    document = drawn(tmp_path / "a.pdf", draw)
    assert find(document, "The headroom").text.endswith("not less than 2 m at every point.")
    labels = {text for _, text in said(document, Standing.FIGURE)}
    assert labels == {"Figure 2 Headroom", "1900 min.", "Pitch line"}


def test_a_sentence_knows_its_boxes_and_where_it_turns_the_page(tmp_path):
    opening = "A ramp that serves a public entrance shall be"
    first = lines(f"1.1 {opening}", y=100)
    document = drawn(tmp_path / "a.pdf", first, lines("at least 1.2 m wide."))
    place = document.provisions[0].place
    assert (place.page, place.breaks) == (1, ((len(opening) + 1, 2),))
    box = place.boxes[1]
    assert (box.page, box.left) == (2, 72)
    assert box.top < A4[1] - 700 < box.bottom
    assert box.right == pytest.approx(
        72 + stringWidth("at least 1.2 m wide.", "Helvetica", 11), abs=1
    )


def test_a_table_that_is_only_a_picture_is_still_listed(tmp_path):
    def draw(canvas):
        lines(f"1.1 {PROSE}", "", "Table 5 Widths")(canvas)
        canvas.ellipse(72, 500, 400, 660)

    (table,) = drawn(tmp_path / "a.pdf", draw).tables
    assert (table.number, table.cells) == ("Table 5", ())


def test_white_text_on_white_paper_is_not_read(tmp_path):
    def draw(canvas):
        lines(f"1.1 {PROSE}")(canvas)
        canvas.rect(60, 630, 400, 20, fill=1)
        canvas.setFillGray(1)
        canvas.drawString(72, 670, "1.2 Doors shall be 600 mm wide.")
        canvas.drawString(72, 636, "1.3 Doors shall be 800 mm wide.")

    assert [section for section, _ in said(drawn(tmp_path / "a.pdf", draw))] == ["1.1", "1.3"]
