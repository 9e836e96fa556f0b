import pytest

from clausecheck.extractors.language.analyses import Passage
from clausecheck.extractors.language.limits.heads import LimitHeads
from clausecheck.extractors.language.markup import read_markup
from clausecheck.extractors.language.tokens import words_of
from training.limits.composed import Composer
from training.limits.examples import passage_of


@pytest.fixture(scope="module")
def heads():
    return LimitHeads.load()


def passage(text, value, **context):
    words = tuple(words_of(text))
    return Passage(words, (words.index(value),), **context)


def best(chances):
    return max(chances, key=chances.get)


@pytest.mark.parametrize(
    ("text", "context", "expected"),
    [
        ("No corridor may be narrower than 915 mm.", {}, ("require", ">=", "corridor.width")),
        ("Door handles must not be more than 915 mm high.", {}, ("require", "<=", None)),
        (
            "it is at least 915 mm wide;",
            {"lead_in": "A ramp complies if:"},
            ("require", ">=", "ramp.width"),
        ),
        ("Stairs wider than 915 mm need two handrails.", {}, ("condition", ">", "stair.width")),
    ],
)
def test_the_heads_read_a_quantity_in_its_context(heads, text, context, expected):
    ((guess,),) = heads.guess([passage(text, "915", **context)])
    assert (best(guess.roles), best(guess.comparators), best(guess.measures)) == expected


def test_the_heads_mark_what_narrows_a_limit(heads):
    asked = passage("In hospitals, ramps shall be at least 1500 mm wide.", "1500")
    ((guess,),) = heads.guess([asked])
    assert [w for w, p in zip(asked.words, guess.qualifying, strict=True) if p > 0.5] == [
        "In",
        "hospitals",
    ]


def test_batch_mates_do_not_change_a_guess_and_no_sentence_is_cut(heads):
    composer = Composer(["in schools"], seed=1)
    passages = [passage_of(composer.sentence()) for _ in range(40)]
    passages.append(passage("very " * 900 + "wide at 915 mm", "915"))
    together = heads.guess(passages)
    assert len(together[-1][0].qualifying) == 904
    for asked, guesses in zip(passages, together, strict=True):
        assert heads.guess([asked])[0][0].measures == pytest.approx(guesses[0].measures, abs=2e-4)


def test_markup_gives_tags_context_and_limits(tmp_path):
    (tmp_path / "style.txt").write_text(
        "@ Stairs > Width\n"
        "[Spiral/JJ stairs/NNS]S shall [be]Rel [at least]CR 800 mm [wide/JJ]A .\n"
        "= 800|r|>=|stair.width|Spiral stairs\n",
        encoding="utf-8",
    )
    (sentence,) = read_markup(tmp_path / "style.txt")
    assert " ".join(sentence.pos) == "JJ NNS MD VB IN JJS CD NN JJ ."
    assert " ".join(sentence.elements) == "B-S I-S B-D B-Rel B-CR I-CR B-QV B-QU B-A B-SU"
    assert sentence.headings == ("Stairs", "Width")
    assert (sentence.limits[0].anchor, sentence.limits[0].qualifiers) == (6, ((0, 2),))
