"""Whatever the input, reading ends, and gives a sound document."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clausecheck.errors import InputError
from clausecheck.extractors.document.reader import read_document
from clausecheck.extractors.document.sentences import split_sentences
from tests.document.typesetting import drawn

WORDS = [
    *"1 2 1.1 1.2 2.1. 3/4 (a) (b) (i) (ii) a. 1. 2. • - § * ² ½ A B1 900 mm of and shall".split(),
    *"Table Figure Section Part Exceptions: Note: Contents Index Stairs Width.".split(),
    *"be: wide. x; (".split(),
]
MARKUP = [
    "\n",
    "\n",
    "\n\n",
    "\t",
    "   ",
    "|",
    "|-|-|",
    "**",
    "# ",
    "<sup>",
    "</sup>",
    "<br>",
    "\xad",
]
TAGS = [
    "<table>",
    "<tr>",
    "<td>",
    "<td colspan=2>",
    "<td rowspan=3>",
    "<ol>",
    "<li>",
    "<p>",
    "<h2>",
]
texts = st.lists(st.sampled_from(WORDS + MARKUP + TAGS), max_size=50).map(" ".join)
spots = st.tuples(st.integers(0, 10), st.integers(0, 14))
phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(" ".join)
marks = st.tuples(spots, phrases, st.sampled_from([6, 10, 10, 10, 14]), st.booleans())
quick = settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])


def assert_sound(read):
    try:
        document = read()
    except InputError as error:
        assert "no text" in error.cause or "empty" in error.cause
        return
    for index, provision in enumerate(document.provisions):
        assert provision.index == index
        assert provision.text == provision.text.strip() != ""
        assert not re.search("[\x00-\x1f]", provision.text)
        assert provision.lead_in is None or provision.lead_in < index
        assert provision.section in ("", *document.sections) or provision.standing == "figure"
    assert all(table.position <= len(document.provisions) for table in document.tables)


@quick
@given(texts)
@pytest.mark.parametrize("suffix", [".txt", ".md", ".html"])
def test_any_text(suffix, tmp_path, text):
    path = tmp_path / f"code{suffix}"
    path.write_bytes(text.encode())
    assert_sound(lambda: read_document(path))


@quick
@given(
    st.lists(
        st.tuples(st.lists(marks, max_size=14), st.lists(st.tuples(spots, spots), max_size=6)),
        min_size=1,
        max_size=2,
    )
)
def test_any_page(tmp_path, pages):
    def page(words, boxes):
        def draw(canvas):
            for (x, y), text, size, bold in words:
                canvas.setFont("Times-Bold" if bold else "Times-Roman", size)
                canvas.drawString(50 + 40 * x, 700 - 6 * y, text)
            for (x, y), (across, down) in boxes:
                canvas.rect(48 + 40 * x, 710 - 6 * y, 40 * across, -6 * down)

        return draw

    assert_sound(lambda: drawn(tmp_path / "a.pdf", *(page(*parts) for parts in pages)))


@given(st.text() | texts)
def test_splitting_sentences_loses_nothing(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())
