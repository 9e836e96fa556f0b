"""A hard-wrapped line stays in its sentence, whatever it resembles."""

import textwrap

import pytest

from clausecheck.extractors.document.reader import read_document
from tests.document.typesetting import find, said

TABLE = "TABLE 4.2\nRAMP LENGTHS\nUse\tLength\nShop\t9 m\nBarn\t12 m\n"


@pytest.fixture(params=[".txt", ".md"])
def suffix(request):
    return request.param


def read(tmp_path, text, suffix=".txt"):
    path = tmp_path / f"code{suffix}"
    path.write_text(text, encoding="utf-8")
    return read_document(path)


@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
def test_a_recurring_sentence_keeps_its_lines_at_any_width(line_end, tmp_path):
    sentence = (
        "The keeper of a gate shall send a drawing of it to the Fen District Office of Drains and "
        "Sluices within thirty days after the first frost of the year and shall keep a copy."
    )
    for width in range(36, 90, 2):
        lines = [line for n in "123" for line in textwrap.wrap(f"2.{n} {sentence}", width)]
        words = " ".join(text for _, text in said(read(tmp_path, line_end.join(lines))))
        assert words == " ".join([sentence] * 3), width


@pytest.mark.parametrize(
    "head",
    [
        "Fen District Code",
        "Fen District Code".rjust(55),
        "Fen District Code" + "Gates".rjust(38),
        "Fen District Code of Gates, Doors and Sluices, Page {n}",
        "Fen District Code of Gates, Doors, Drains and Sluices\n{n} of 4",
    ],
)
def test_a_running_head_inside_a_sentence_is_still_left_out(head, tmp_path):
    page = f"1.{{n}} A door of this kind shall be at least as wide as\n{head}\nthe corridor.\n"
    document = read(tmp_path, "".join(page.format(n=n) for n in range(1, 5)))
    sentence = "A door of this kind shall be at least as wide as the corridor."
    assert [text for _, text in said(document)] == [sentence] * 4


@pytest.mark.parametrize("verb", ["be no longer than is given in", "in all cases satisfy"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_citation_that_ends_a_sentence_is_no_caption(verb, gap, suffix, tmp_path):
    document = read(tmp_path, f"4.1 A ramp shall {verb}\nTable 4.9.{gap}{TABLE}", suffix)
    assert said(document) == [("4.1", f"A ramp shall {verb} Table 4.9.")]
    assert [(t.number, t.caption) for t in document.tables] == [("Table 4.2", "RAMP LENGTHS")]


def test_exceptions_after_a_wrapped_citation_are_no_table(tmp_path):
    document = read(
        tmp_path,
        "4.1 A ramp shall be no longer than is given in\nTable 4.2.\nExceptions:\n"
        "1. Ramps that serve no more than 2 barns or\n3 sheds, where these stand within 20 m of\n"
        "1 farmhouse and are used on no more than\n30 days a year.\n",
    )
    assert not document.tables
    assert find(document, "barns").standing == "exception"


@pytest.mark.parametrize("before", ["A ramp shall be as shown below", "Ramps shall be short."])
def test_a_caption_with_a_stop_is_still_a_caption(before, tmp_path):
    document = read(tmp_path, f"4.1 {before}\n{TABLE.replace('TABLE 4.2', 'Table 4.2.')}")
    assert [table.number for table in document.tables] == ["Table 4.2"]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(("start", "end"), [("not exceed 12", "m."), ("be of Class", "B.")])
def test_a_last_word_that_looks_like_a_label_is_kept(start, end, gap, suffix, tmp_path):
    text = f"4.1 Ramps\n\n(1) A ramp shall {start}\n{end}{gap}(2) It shall be dry.\n"
    assert [(p.label, p.text) for p in read(tmp_path, text, suffix).provisions] == [
        ("(1)", f"A ramp shall {start} {end}"),
        ("(2)", "It shall be dry."),
    ]


def test_a_label_above_its_words_still_opens_an_item(suffix, tmp_path):
    document = read(tmp_path, "4.1 A gate shall have:\na.\ntwo hinges\nb.\none latch\n", suffix)
    assert find(document, "latch").label == "b."
