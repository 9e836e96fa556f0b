"""The networks that the clause builder reads with: a tagger and the limit heads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from clausecheck.extractors.language.analyses import LimitGuess, Networks, Passage, Tagged
from clausecheck.extractors.language.limits.heads import LimitHeads
from clausecheck.extractors.language.network.batches import one_thread
from clausecheck.extractors.language.tagger import Tagger, choose_device, load_tagger


@dataclass(frozen=True)
class _Trained:
    tagger: Tagger
    heads: LimitHeads

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[Tagged]:
        return self.tagger.tag(sentences)

    def guess_limits(self, passages: Sequence[Passage]) -> list[tuple[LimitGuess, ...]]:
        return self.heads.guess(passages)


def load_networks(tagger: str = "compact", device: str = "auto") -> Networks:
    """Every tagger works with the same limit heads."""
    with one_thread():  # the other core may be reading the document
        return _Trained(load_tagger(tagger, device), _shipped_heads(device))


@cache
def _shipped_heads(device: str) -> LimitHeads:
    return LimitHeads.load(device=choose_device(device))
