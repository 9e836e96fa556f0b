"""Coverage-guided fuzzing of our parsers, outside CI.

    pip install atheris
    python tests/fuzz.py quantities -max_total_time=60 -timeout=2

Any exception, or an input that takes longer than the timeout, is a fault.
"""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["clausecheck"]):
    from clausecheck.extractors.building.ifc.fire_ratings import parse_fire_rating
    from clausecheck.extractors.document import numbering
    from clausecheck.extractors.document.reader import read_plain_text
    from clausecheck.extractors.rules.quantities.amounts import find_amounts
    from clausecheck.reasoning.concepts.knowledge import Knowledge, Statement
    from clausecheck.reasoning.concepts.senses import sense_of, term_key
    from clausecheck.reasoning.language.parsing import NotationError, parse_clause
    from clausecheck.reasoning.language.printing import format_clause


def quantities(text):
    for amount in find_amounts(text):
        assert amount.quantity.value == amount.quantity.value  # never NaN


def section_numbers(text):
    numbering.opens_item(text)
    numbering.section_number(text)
    read_plain_text(text, "fuzzed")


def notation(text):
    with contextlib.suppress(NotationError):
        clause = parse_clause(text)
        assert parse_clause(format_clause(clause)) == clause


def phrases(text):
    term_key(text)
    knowledge = Knowledge([Statement(text)])
    for atom in sense_of(text).atoms:
        knowledge.atom(atom)


def fire_ratings(text):
    if period := parse_fire_rating(text):
        assert 0 <= period[0] <= period[1]


SEEDS = {
    quantities: [
        "6 feet 8 1/2 inches (2045 mm)",
        "1 in 12, 5%, 0,9 m², REI 60",
        "two to 3½ W/(m2·K)",
    ],
    section_numbers: [
        "R311.7.5 Steps. One:\n(a) two;\n(i) three.\nException: 1. Four.\n\n§28-301.1"
    ],
    notation: [
        'for every door if "a" unless not some(wall) require door.width >= 32 in (815 mm)',
        'for every stair unless case(usually "a" then "b") require stair.width >= '
        'max(1 m, table("c" then 5 mm; "d" then not permitted) * '
        "sum(space.occupant_load over served))",
    ],
    phrases: ["non-sprinklered Groups R-2 and 3(b), other than exit stairs under Section 4.1"],
    fire_ratings: ["1 1/2 HR", "EI2 30-C5", "90/60/-", "0,5 h"],
}

if __name__ == "__main__":
    target = next(function for function in SEEDS if function.__name__ == sys.argv[1])
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS[target]):
            Path(corpus, str(number)).write_text(seed, encoding="utf-8")
        arguments = [sys.argv[0], corpus, *sys.argv[2:]]
        atheris.Setup(arguments, lambda data: target(data.decode(errors="ignore")))
        atheris.Fuzz()
