import pytest

from clausecheck.errors import InputError
from clausecheck.extractors.language.conll import Example, conll_text, read_conll, spans
from clausecheck.extractors.language.learning.scores import Score, computability, score


def test_scores_match_a_count_on_paper():
    examples = [
        Example(tuple("abcd"), {"elements": ("B-S", "I-S", "B-A", "O")}, {"source": "one p. 3"}),
        Example(tuple("ef"), {"elements": ("B-S", "I-S")}, {"source": "two"}),
    ]
    guesses = [{"elements": ("B-S", "B-A", "I-A", "O")}, {"elements": ("B-S", "I-S")}]
    scores = score(examples, guesses)["elements"]
    assert (scores.accuracy, scores.exact) == pytest.approx((5 / 6, 4 / 6))
    assert scores.by_label["S"] == Score(1, 3 / 4, 6 / 7, 4)
    assert scores.by_label["A"] == Score(1 / 2, 1, 2 / 3, 1)
    assert scores.weighted.precision == pytest.approx(5.5 / 6)
    assert scores.span_micro == Score(1 / 3, 1 / 3, 1 / 3, 3)
    assert scores.span_macro_f1 == 0.25
    assert {name: each.recall for name, each in scores.by_document.items()} == {
        "one": 0.75,
        "two": 1,
    }
    assert scores.confusion == {"A": {"A": 1}, "O": {"O": 1}, "S": {"A": 1, "S": 3}}


def test_a_span_may_open_with_i():
    labels = ["I-S", "I-S", "B-S", "I-A", "O", "I-A"]
    assert list(spans(labels)) == [("S", 0, 2), ("S", 2, 3), ("A", 3, 4), ("A", 5, 6)]


@pytest.mark.parametrize(
    ("words", "tags", "level"),
    [
        ("Doors shall close", "NNS MD VB", "moderately high"),
        ("Doors that slide", "NNS WDT VBP", "moderately low"),
        ("Unless doors which", "IN NNS WDT", "low"),
    ],
)
def test_computability_counts_restricting_clauses(words, tags, level):
    assert computability(Example(tuple(words.split()), {"pos": tuple(tags.split())})) == level


def test_conll_reads_back_as_a_windows_editor_saves_it(tmp_path):
    example = Example(("#", "4"), {"pos": ("NN", "CD"), "phrases": ("O", "O")}, {"source": "x"})
    path = tmp_path / "saved.conll"
    path.write_text(conll_text(example) * 2, encoding="utf-8-sig", newline="\r\n")
    assert read_conll(path) == [example, example]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no sentence"),
        (b"a\tDT\nDoors NNS\n", "line 2: expected TOKEN"),
        (b"a\tDT\tB-SU\ndoor\tNN\n", "line 2: every word"),
        ("é\tNN".encode("utf-16"), "not UTF-8"),
    ],
)
def test_faulty_conll_is_refused(tmp_path, content, cause):
    (tmp_path / "bad.conll").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_conll(tmp_path / "bad.conll")
