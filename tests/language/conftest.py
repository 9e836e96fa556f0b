import itertools

import pytest

from clausecheck.extractors.language.learning.experiments import train
from clausecheck.extractors.language.tagger import load_tagger

SUBJECTS = ("Doors", "Ramps", "Stairs", "Landings", "Gates")
ADJECTIVES = ("wide", "high", "long")
RECIPE = """
tests = ["test"]
{top}
[network]
embedders = [{embedders}]
encoder = {encoder}
heads = {heads}

[corpora]
train = {{ files = ["toy.conll"], part = [0, 0.8] }}
test = {{ files = ["toy.conll"], part = [0.8, 1] }}
{corpora}

[[stages]]
corpora = {mix}
epochs = {epochs}
rate = {rate}
batch_words = 48
{end}
"""
DEFAULTS = {
    "top": "",
    "embedders": '{ kind = "words", size = 8 }',
    "encoder": '{ kind = "bilstm", size = 8 }',
    "heads": '{ pos = "softmax", elements = "crf" }',
    "corpora": "",
    "mix": "{ train = 1 }",
    "epochs": 6,
    "rate": 0.05,
    "end": "",
}


@pytest.fixture(scope="session")
def compact():
    return load_tagger("compact", "cpu")


@pytest.fixture
def recipe(tmp_path):
    """Writes a recipe over 45 sentences of one pattern; keywords replace its defaults."""
    sentences = [
        f"{subject}\tNNS\tB-S\nshall\tMD\tB-D\nbe\tVB\tB-Rel\nat\tIN\tB-CR\nleast\tJJS\tI-CR\n"
        f"{number}\tCD\tB-QV\nmm\tNN\tB-QU\n{adjective}\tJJ\tB-A\n"
        for subject, number, adjective in itertools.product(SUBJECTS, (90, 750, 1200), ADJECTIVES)
    ]
    (tmp_path / "toy.conll").write_text("\n".join(sentences), encoding="utf-8")

    def write(**changes):
        path = tmp_path / "recipe.toml"
        path.write_text(RECIPE.format(**DEFAULTS | changes), encoding="utf-8")
        return path

    return write


@pytest.fixture
def trained(recipe, tmp_path):
    """Trains by such a recipe; gives the tagger as read back from its folder, and the outcome."""

    def run(name="tagger", **changes):
        folder = tmp_path / name
        outcome = train(recipe(**changes), folder, "cpu")[folder]
        return load_tagger(str(folder), "cpu"), outcome

    return run


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A real BERT with random weights that reads 36 pieces at most, as a folder."""
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("encoder")
    words = [*map(str.lower, SUBJECTS), *ADJECTIVES, *"shall be at least mm 9 7 1".split()]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, "##0", "##2", "##5"]
    transformers.set_seed(0)
    transformers.BertTokenizer({piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=40,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return folder.as_posix()
