"""Load the sentences that a recipe names."""

import random
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from clausecheck.errors import InputError
from clausecheck.extractors.language.conll import Example, read_conll
from clausecheck.extractors.language.learning.recipes import Corpus, Recipe
from clausecheck.extractors.language.tagger import SHIPPED
from clausecheck.reading import read_text

Corpora = dict[str, list[Example]]
# Fixed, so that recipes with different seeds still split a corpus alike.
SPLIT_SEED = 0


def load_corpora(recipe: Recipe, path: Path) -> Corpora:
    corpora = {name: _load(corpus, path.parent) for name, corpus in recipe.corpora.items()}
    for name, examples in corpora.items():
        if not examples:
            raise InputError(path, f"corpus {name!r} has no labelled sentence")
        if name in recipe.tests and not any(
            recipe.network.heads.keys() & e.labels for e in examples
        ):
            raise InputError(path, f"test corpus {name!r} has labels for no head")
    return corpora


def tagger_beside(recipe: Path, name: str) -> str:
    """A recipe's paths start from its own folder."""
    return name if name in SHIPPED else str(recipe.parent / name)


def _load(corpus: Corpus, folder: Path) -> list[Example]:
    read = _read_lines if corpus.teacher else read_conll
    examples = [
        replace(each, labels={k: v for k, v in each.labels.items() if k in corpus.layers})
        for name in corpus.files
        for each in read(folder / name)
        if any(fnmatchcase(each.document, pattern) for pattern in corpus.sources)
        and (corpus.longest is None or len(each.words) <= corpus.longest)
    ]
    examples = [each for each in examples if each.labels or corpus.teacher]
    random.Random(SPLIT_SEED).shuffle(examples)
    examples = examples[: corpus.sentences]
    start, end = (round(share * len(examples)) for share in corpus.part)
    return examples[start:end]


def _read_lines(path: Path) -> list[Example]:
    lines = (tuple(line.split()) for line in read_text(path).splitlines())
    return [Example(words, notes={"source": path.stem}) for words in lines if words]
