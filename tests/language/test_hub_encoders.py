import pytest
import torch
from safetensors.torch import load_file

from clausecheck.errors import InputError
from clausecheck.extractors.language.network.batches import Batch
from clausecheck.extractors.language.network.design import Hub
from clausecheck.extractors.language.network.hub import HubEmbedder
from clausecheck.extractors.language.tagger import load_tagger

WORDS = "Gates shall be at least 750 mm high".split()


def vectors(name, view, sentences):
    embedder = HubEmbedder(Hub(kind="hub", name=name, view=view)).eval()
    return embedder(Batch(sentences, torch.device("cpu")))


@pytest.mark.parametrize(
    ("tuning", "saved"),
    [("frozen", set()), ("adapters", {"up", "down"}), ("full", {"query", "word_embeddings"})],
)
def test_only_trained_layers_are_saved(trained, tiny_encoder, tmp_path, tuning, saved):
    hub = f'{{ kind = "hub", name = "{tiny_encoder}", tuning = "{tuning}" }}'
    tagger, _ = trained(embedders=hub, rate=0.02, epochs=10)
    layers = {name.split(".")[-2] for name in load_file(tmp_path / "tagger/weights.safetensors")}
    assert layers & {"up", "down", "base", "query", "word_embeddings"} == saved
    assert tagger.tag([WORDS])[0].pos == ("NNS", "MD", "VB", "IN", "JJS", "CD", "NN", "JJ")


@pytest.mark.parametrize(("view", "unmoved"), [("sentence", []), ("prefix", [0]), ("word", [0, 2])])
def test_a_view_reads_only_its_words(tiny_encoder, view, unmoved):
    a, b = vectors(tiny_encoder, view, [["doors", "shall", "be"], ["doors", "1200", "be"]])
    assert [i for i in range(3) if torch.allclose(a[i], b[i], atol=1e-5)] == unmoved


@pytest.mark.parametrize("view", ["sentence", "prefix"])
def test_a_sentence_longer_than_the_encoder_is_not_cut(tiny_encoder, view):
    words = [*WORDS * 12, "1" + "0" * 50, "\u200b"]
    for place in (0, 35, 36, 70, 97):
        changed = [*words[:place], "ramps", *words[place + 1 :]]
        before, after = vectors(tiny_encoder, view, [words, changed])
        assert len(before) == len(words)
        assert (before - after).norm(dim=1).argmax() == place


def test_rbn_streams_the_tags_that_it_gives_the_whole_sentence(trained, tiny_encoder):
    hub = f'{{ kind = "hub", name = "{tiny_encoder}", view = "prefix" }}'
    tagger, _ = trained(embedders=hub, encoder='{ kind = "lstm" }', heads='{ pos = "softmax" }')
    words = WORDS[::-1] * 6
    assert tuple(row[1] for row in tagger.stream(words)) == tagger.tag([words])[0].pos


def test_bert_takes_its_encoder_from_a_folder_and_refuses_another(tiny_encoder, monkeypatch):
    monkeypatch.setenv("CLAUSECHECK_ENCODER", tiny_encoder)
    with pytest.raises(InputError, match="does not fit"):
        load_tagger("bert")


def test_a_folder_without_an_encoder_is_named(tmp_path):
    with pytest.raises(InputError, match="cannot load this encoder"):
        HubEmbedder(Hub(kind="hub", name=str(tmp_path)))
