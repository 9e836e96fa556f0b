"""Check files of labelled sentences and count what they hold."""

import sys
from collections import Counter
from pathlib import Path

from clausecheck.errors import InputError
from clausecheck.extractors.language.markup import read_markup
from clausecheck.reasoning.measures import MEASURES


def main(paths: list[Path]) -> None:
    try:
        sentences = [sentence for path in paths for sentence in read_markup(path)]
    except InputError as error:
        sys.exit(str(error))
    limits = [limit for sentence in sentences for limit in sentence.limits]
    measures = Counter(limit.measure for limit in limits)
    tagged = sum(bool(sentence.pos) for sentence in sentences)
    print(f"{tagged} tagged sentences, {len(sentences) - tagged} with limits only")
    print("roles:", dict(Counter(limit.role for limit in limits)), "no measure:", measures[None])
    print(
        "rarest:", *(f"{m}={measures[m]}" for m in sorted(MEASURES, key=measures.__getitem__)[:25])
    )


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
