"""How much the rules owe to the networks: python -m benchmarks.scrambled

Scores the limits of the real codes in CLAUSECHECK_DATA with that folder's own scorer, first as
shipped and then with each network's answers dealt out at random among the questions.
"""

import argparse
import io
import random
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from clausecheck.extractors.document.reader import read_document
from clausecheck.extractors.language.analyses import LimitGuess, Networks, Passage, Tagged
from clausecheck.extractors.language.networks import load_networks
from clausecheck.extractors.rules.builder import build_rulebook
from training.held_out import data_folder

SEED = 0
FIGURES = ("recall", "precision", "any_limit_recall")


@dataclass(frozen=True)
class Scrambled:
    networks: Networks
    tags: bool = False
    heads: bool = False

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[Tagged]:
        """Each word gets the tags of another word of its sentence."""
        tagged, dice = self.networks.tag(sentences), random.Random(SEED)
        if not self.tags:
            return tagged
        return [
            replace(t, pos=_shuffled(t.pos, dice), elements=_shuffled(t.elements, dice))
            for t in tagged
        ]

    def guess_limits(self, passages: Sequence[Passage]) -> list[tuple[LimitGuess, ...]]:
        """Each quantity gets the role, comparator and measure of another of the same code."""
        answers, dice = self.networks.guess_limits(passages), random.Random(SEED)
        if not self.heads:
            return answers
        deck = iter(_shuffled([guess for guesses in answers for guess in guesses], dice))
        return [
            tuple(
                replace(
                    next(deck),
                    qualifying=_shuffled(own.qualifying, dice),
                    exempting=_shuffled(own.exempting, dice),
                )
                for own in guesses
            )
            for guesses in answers
        ]


def _shuffled(items: Sequence, dice: random.Random) -> tuple:
    return tuple(dice.sample(items, len(items)))


_read = cache(read_document)


def _rows(path: Path, networks: Networks) -> list[dict[str, object]]:
    return [
        {
            "section": limit.source.section,
            "page": limit.source.page,
            "role": limit.role,
            "measure": limit.measure,
            "op": limit.comparator,
            "value": limit.value,
            "conditional": limit.conditional,
        }
        for limit in build_rulebook(_read(path), networks).limits
    ]


def score(networks: Networks) -> dict[str, float]:
    scorer = ModuleType("score")
    scorer.__file__ = str(data_folder() / "score")
    SourceFileLoader("score", scorer.__file__).exec_module(scorer)
    # The scorer would run the installed command, whose networks cannot be swapped.
    vars(scorer)["listing"] = lambda command, path: _rows(path, networks)
    with redirect_stdout(io.StringIO()):
        return scorer.limits(argparse.Namespace(path=data_folder() / "codes"), lambda *miss: None)


def main() -> None:
    networks = load_networks()
    variants = {
        "as shipped": Scrambled(networks),
        "tags scrambled": Scrambled(networks, tags=True),
        "limit heads scrambled": Scrambled(networks, heads=True),
        "both scrambled": Scrambled(networks, tags=True, heads=True),
    }
    print(f"| networks | {' | '.join(FIGURES)} |\n|{' --- |' * (len(FIGURES) + 1)}")
    for name, variant in variants.items():
        figures = score(variant)
        print(f"| {name} | {' | '.join(f'{figures[figure]:.3f}' for figure in FIGURES)} |")


if __name__ == "__main__":
    main()
