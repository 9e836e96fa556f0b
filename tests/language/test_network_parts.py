import itertools

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from clausecheck.extractors.language.network.batches import like_lengths
from clausecheck.extractors.language.network.encoders import Recurrent
from clausecheck.extractors.language.network.heads import make_head

LENGTHS = torch.tensor([4, 1, 3])
MASK = torch.arange(4) < LENGTHS[:, None]


def path_scores(crf, scores):
    """Every labelling of one sentence with its score, by brute force."""
    return {
        path: crf.opening[path[0]]
        + sum(scores[place, label] for place, label in enumerate(path))
        + sum(crf.transitions[a, b] for a, b in itertools.pairwise(path))
        for path in itertools.product(range(3), repeat=len(scores))
    }


@pytest.mark.parametrize("seed", range(5))
@torch.no_grad()
def test_crf_agrees_with_trying_every_path(seed):
    torch.manual_seed(seed)
    crf = make_head("crf", 2, 3)
    crf.opening.normal_()
    crf.transitions.normal_(std=2)
    scores, labels = torch.randn(3, 4, 3), torch.randint(3, (3, 4))
    decoded = crf.decode(scores, MASK)
    expected = 0
    for row, length in enumerate(LENGTHS.tolist()):
        paths = path_scores(crf, scores[row, :length])
        assert tuple(decoded[row][:length]) == max(paths, key=paths.get)
        gold = paths[tuple(labels[row, :length].tolist())]
        expected += torch.stack(list(paths.values())).logsumexp(0) - gold
    assert float(crf.loss(scores, labels, MASK)) == pytest.approx(float(expected), rel=1e-4)


def test_crf_loss_stays_finite_on_a_long_confident_sentence():
    scores = 200 * torch.randn(1, 3000, 3)
    mask = torch.ones(1, 3000, dtype=torch.bool)
    assert make_head("crf", 2, 3).loss(scores, scores.argmin(-1), mask).isfinite()


@pytest.mark.parametrize(("kind", "cell"), [("bilstm", torch.nn.LSTM), ("bigru", torch.nn.GRU)])
@torch.no_grad()
def test_padded_layer_equals_torchs_packed_one(kind, cell):
    ours, theirs = Recurrent(kind, 5, 6), cell(5, 6, batch_first=True, bidirectional=True)
    backward = {f"{name}_reverse": value for name, value in ours.backward.state_dict().items()}
    theirs.load_state_dict(ours.onward.state_dict() | backward)
    vectors = torch.randn(3, 4, 5)
    packed = pack_padded_sequence(vectors, LENGTHS, batch_first=True, enforce_sorted=False)
    expected, _ = pad_packed_sequence(theirs(packed)[0], batch_first=True)
    assert torch.allclose(ours(vectors, LENGTHS)[MASK], expected[MASK], atol=1e-5)


def test_recurrent_dropout_touches_the_state_and_not_the_input():
    torch.manual_seed(0)
    layer, vectors = Recurrent("lstm", 5, 32, recurrent_dropout=0.5), torch.randn(3, 4, 5)
    dropped, whole = layer.train()(vectors, LENGTHS), layer.eval()(vectors, LENGTHS)
    assert torch.allclose(dropped[:, 0], whole[:, 0], atol=1e-6)
    assert not torch.allclose(dropped[:, 1], whole[:, 1], atol=1e-3)


@given(st.lists(st.integers(1, 60)), st.integers(1, 100))
def test_batches_hold_every_sentence_once_within_the_room(lengths, room):
    groups = list(like_lengths(lengths, range(len(lengths)), room))
    assert sorted(itertools.chain(*groups)) == list(range(len(lengths)))
    assert all(len(g) == 1 or len(g) * max(lengths[i] for i in g) <= room for g in groups)
