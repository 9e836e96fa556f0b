import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausecheck.errors import InputError
from clausecheck.extractors.language.conll import Example
from clausecheck.extractors.language.corrections import (
    Condition,
    Correction,
    corrections_text,
    read_corrections,
)
from clausecheck.extractors.language.learning.recipes import Corrections
from clausecheck.extractors.language.learning.rule_learning import learn_corrections
from clausecheck.extractors.language.tagger import load_tagger

SETTINGS = Corrections(corpus="rules", least_gain=3, least_accuracy=0.9)
SYMBOLS = st.text("ab#&=->[]:é", min_size=1, max_size=4)
CONDITIONS = st.builds(Condition, st.sampled_from(["word", "label"]), st.integers(-2, 2), SYMBOLS)


def learned(*cases, trained_on=()):
    """Each case is words, their true tags and the network's."""
    examples = [Example(tuple(words.split()), {"pos": tuple(t.split())}) for words, t, _ in cases]
    guesses = [{"pos": tuple(guess.split())} for _, _, guess in cases]
    return learn_corrections(examples, guesses, trained_on, SETTINGS)


def test_a_repeated_error_gives_a_rule_that_spares_the_right_uses():
    wrong = [(f"Level {noun}", "JJ NN", "NN NN") for noun in ("floor", "landing", "route")]
    (rule,) = learned(*wrong, ("level of", "NN IN", "NN IN"), ("door leaf", "NN NN", "NN NN"))
    assert str(rule) == "pos: NN -> JJ if word[0] = level & label[1] = NN  # mends 3"
    assert rule.applied(["LEVEL", "path", "level"], ("NN",) * 3) == ("JJ", "NN", "NN")


def test_risky_and_rare_rules_are_dropped():
    wrong, right = ("level floor", "JJ NN", "NN NN"), ("level floor", "NN NN", "NN NN")
    assert learned(*[wrong] * 8, *[right] * 2) == ()
    assert learned(wrong, wrong) == ()
    contrary = Example(("level", "floor"), {"pos": ("NN", "NN")})
    assert learned(*[wrong] * 4) != learned(*[wrong] * 4, trained_on=[contrary]) == ()


def test_a_rule_does_not_set_itself_off_or_wrap_around():
    rule = Correction("pos", "NN", "JJ", (Condition("label", -1, "JJ"),))
    assert rule.applied("abcde", ("NN", "JJ", "NN", "NN", "JJ")) == ("NN", "JJ", "JJ", "NN", "JJ")


@given(SYMBOLS, SYMBOLS, st.lists(CONDITIONS, min_size=1, max_size=3), st.integers(0, 99))
def test_the_notation_reads_back(tmp_path_factory, old, new, conditions, mends):
    rules = (Correction("elements", old, new, tuple(conditions), mends),)
    path = tmp_path_factory.getbasetemp() / "corrections.txt"
    path.write_text(corrections_text(rules), encoding="utf-8")
    assert read_corrections(path) == rules


def test_a_taggers_rules_are_applied_and_can_be_edited(trained, tmp_path):
    trained()
    path = tmp_path / "tagger/corrections.txt"
    path.write_text("# ours\r\npos: MD -> XX if word[-1] = doors\r\n", encoding="utf-8-sig")
    assert load_tagger(str(path.parent)).tag([["Doors", "shall", "be"]])[0].pos[1] == "XX"
    path.write_text("pos: MD becomes XX", encoding="utf-8")
    with pytest.raises(InputError, match="line 1"):
        load_tagger(str(path.parent))
