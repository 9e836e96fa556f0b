from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from clausecheck.errors import InputError
from clausecheck.extractors.language.learning.experiments import FOLD, train
from clausecheck.extractors.language.learning.recipes import read_recipe
from clausecheck.extractors.language.tagger import load_tagger

WORDS = "Gates shall be at least 750 mm high".split()
POS = ("NNS", "MD", "VB", "IN", "JJS", "CD", "NN", "JJ")
ELEMENTS = ("B-S", "B-D", "B-Rel", "B-CR", "I-CR", "B-QV", "B-QU", "B-A")
RECIPES = sorted((Path(__file__).parents[2] / "training" / "recipes").glob("*.toml"))


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


@pytest.mark.parametrize(
    "parts",
    [
        {"encoder": '{ kind = "none", window = 1 }'},
        {"encoder": '{ kind = "lstm", size = 16, recurrent_dropout = 0.1 }'},
        {"encoder": '{ kind = "bigru", size = 8, layers = 2, dropout = 0.1 }'},
        {"embedders": '{ kind = "characters" }'},
        {"embedders": '{ kind = "tags" }'},
        {"heads": '{ pos = "perceptron", elements = "perceptron" }'},
        {"top": "bfloat16 = true"},
    ],
    ids=str,
)
def test_each_part_learns(trained, parts):
    (tagged,) = trained(**parts)[0].tag([WORDS])
    assert (tagged.pos, tagged.elements, tagged.phrases) == (POS, ELEMENTS, ("_",) * 8)


@pytest.mark.parametrize("trainable", [True, False])
def test_glove_vectors_move_only_if_trainable(trained, tmp_path, trainable):
    (tmp_path / "glove.txt").write_text("shall 1 2\nmm -0.5 4\n", encoding="utf-8")
    flag = str(trainable).lower()
    trained(embedders=f'{{ kind = "words", glove = "glove.txt", size = 2, trainable = {flag} }}')
    table = load_file(tmp_path / "tagger/weights.safetensors")["embedder0.table"]
    assert (table[1:].tolist() != [[1, 2], [-0.5, 4]]) == trainable


def test_the_seed_decides_the_weights(trained, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        trained(name, top=f"seed = {seed}", epochs=2)
    assert weights(tmp_path / "a") == weights(tmp_path / "b") != weights(tmp_path / "c")


@pytest.mark.parametrize("stop", [("Stage 1 of 2", 60), ("Stage 2 of 2", 1), ("Stage 2 of 2", 60)])
def test_an_interrupted_run_resumes_to_the_same_weights(recipe, tmp_path, stop):
    path = recipe(epochs=2, end="[[stages]]\ncorpora = { train = 1 }\nepochs = 2")
    whole, resumed = [], []

    def interrupt(stage, done, total):
        if (stage, done) >= stop:
            raise KeyboardInterrupt

    train(path, tmp_path / "whole", "cpu", lambda *step: whole.append(step))
    with pytest.raises(KeyboardInterrupt):
        train(path, tmp_path / "broken", "cpu", interrupt)
    train(path, tmp_path / "broken", "cpu", lambda *step: resumed.append(step))
    assert weights(tmp_path / "broken") == weights(tmp_path / "whole")
    assert 0 < len(resumed) < len(whole)


def test_a_finished_run_is_redone_only_when_its_data_changes(recipe, tmp_path):
    path, steps = recipe(epochs=1), []
    train(path, tmp_path / "t", "cpu")
    train(path, tmp_path / "t", "cpu", lambda *step: steps.append(step))
    assert not steps
    corpus = tmp_path / "toy.conll"
    corpus.write_text(corpus.read_text("utf-8").replace("B-A", "B-S", 1), encoding="utf-8")
    train(path, tmp_path / "t", "cpu", lambda *step: steps.append(step))
    assert steps


def test_a_second_stage_on_heads_leaves_the_encoder_alone(trained):
    first, _ = trained("one", epochs=1)
    stage = '[[stages]]\ncorpora = { train = 1 }\nepochs = 2\ntrain = "heads"'
    second, _ = trained("two", epochs=1, end=stage)
    before, after = first.network.own_weights(), second.network.own_weights()
    changed = {name.split(".")[0] for name in before if not torch.equal(before[name], after[name])}
    assert changed == {"pos", "elements"}


def test_alternating_draws_corpora_by_weight(trained):
    general = 'general = { files = ["toy.conll"], layers = ["pos"], part = [0, 0.8] }'
    _, outcome = trained(corpora=general, mix="{ train = 0.1, general = 0.9 }", epochs=4)
    own_words = 4 * outcome.sizes["train"][1]
    assert own_words / outcome.history.words == pytest.approx(0.1, abs=0.04)


def test_training_stops_when_the_loss_settles(trained):
    (losses,) = trained(epochs=50, end="stop_below = 0.5\ndecay = false")[1].history.losses
    assert len(losses) < 50
    assert abs(losses[-1] - losses[-2]) < 0.5 <= abs(losses[-2] - losses[-3])


def test_a_student_learns_from_a_teacher_without_labels(trained, tmp_path):
    trained("teacher")
    (tmp_path / "text.txt").write_text(f"{' '.join(WORDS)}\n" * 40, encoding="utf-8")
    text = 'text = { files = ["text.txt"], teacher = "teacher" }'
    student, _ = trained("student", corpora=text, mix="{ text = 1 }")
    assert student.tag([WORDS])[0].pos == POS


def test_training_can_start_from_a_shipped_tagger(trained):
    tagger, _ = trained(top='start = "compact"', embedders="", heads='{ pos = "crf" }', rate=1e-6)
    assert tagger.tag([["Every", "window", "opens"]])[0].pos == ("DT", "NN", "VBZ")


def test_folds_hold_out_each_sentence_once(recipe, tmp_path):
    path = recipe(epochs=1, top='folds = { corpus = "train", count = 3 }')
    sizes = [each.sizes for each in train(path, tmp_path / "t", "cpu").values()]
    assert [(size["train"][0], size[FOLD][0]) for size in sizes] == [(24, 12)] * 3


def test_the_search_takes_three_steps_and_lists_its_winner_last(recipe, tmp_path, tiny_encoder):
    search = '[search]\njudge = "test"\ncells = ["bilstm", "bigru"]\nepochs = [1]\n'
    path = recipe(rate=0.01, end=f'{search}encoders = ["{tiny_encoder}"]')
    outcomes = train(path, tmp_path / "t", "cpu")
    merits = [sum(s.weighted.f1 for s in o.scores["test"].values()) for o in outcomes.values()]
    designs = [load_tagger(str(folder)).network.blueprint.design for folder in outcomes]
    assert merits[-1] == max(merits) > min(merits)
    assert {design.encoder.kind for design in designs} == {"bilstm", "bigru"}
    assert {design.embedders[0].kind for design in designs} == {"words", "hub"}
    assert {design.encoder.layers for design in designs} >= {1, 2}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"top": "sead = 1"}, "sead"),
        ({"top": "= 1"}, "not TOML"),
        ({"mix": "{ other = 1 }"}, "no corpus is called 'other'"),
        ({"mix": "{ test = 1 }"}, "'test' is trained on"),
        ({"top": 'corrections = { corpus = "train" }'}, "'train' is trained on"),
        ({"heads": '{ pos = "crf", phrases = "crf" }'}, "labels for the phrases head"),
        ({"corpora": 'more = { files = ["gone.conll"] }'}, "gone.conll"),
        ({"embedders": '{ kind = "words", glove = "toy.conll" }'}, "not GloVe vectors"),
        ({"rate": 1e30}, "diverged"),
    ],
)
def test_a_faulty_recipe_is_refused_with_its_cause(trained, fault, cause):
    with pytest.raises(InputError, match=cause):
        trained(**fault)


@pytest.mark.parametrize("path", RECIPES, ids=lambda path: path.stem)
def test_our_recipes_never_learn_from_the_scored_sentences(path):
    recipe = read_recipe(path)
    used = [*recipe.trained_on, *([recipe.corrections.corpus] if recipe.corrections else [])]
    files = [file for name in used for file in recipe.corpora[name].files]
    assert not [file for file in files if "tokens" in file or "-test" in file]
