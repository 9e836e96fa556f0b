"""The networks that a code is read with: a tagger and the frame reader."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from clausecheck.extractors.language.analyses import Networks, Tagged
from clausecheck.extractors.language.frames.frame import Frame, Passage
from clausecheck.extractors.language.frames.reader import NetworkReader
from clausecheck.extractors.language.network.batches import one_thread
from clausecheck.extractors.language.tagger import Tagger, choose_device, load_tagger
from clausecheck.progress import Progress


@dataclass(frozen=True)
class _Trained:
    tagger: Tagger
    reader: NetworkReader

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[Tagged]:
        return self.tagger.tag(sentences)

    def read(self, passages: Sequence[Passage], progress: Progress) -> list[Frame]:
        return self.reader.read(passages, progress)


def load_networks(tagger: str = "compact", device: str = "auto") -> Networks:
    """Every tagger works with the same frame reader."""
    with one_thread():  # the other core may be reading the document
        return _Trained(load_tagger(tagger, device), _shipped_reader(device))


@cache
def _shipped_reader(device: str) -> NetworkReader:
    return NetworkReader.load(choose_device(device))
