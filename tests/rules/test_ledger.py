"""No requirement vanishes, whatever the frames say."""

import random
import re
from typing import get_args

import pytest

from clausecheck.extractors.language.frames.descriptions import LINKED
from clausecheck.extractors.language.frames.frame import (
    UNLISTED,
    Act,
    Condition,
    Constraint,
    Flag,
    Frame,
    Items,
    Mention,
    Role,
)
from clausecheck.extractors.rules.builder import build_rulebook
from clausecheck.extractors.rules.quantities.amounts import find_amounts
from clausecheck.reasoning.language.parsing import parse_clause, parse_definition
from clausecheck.reasoning.language.printing import format_clause, format_definition
from tests.rules.written import tagger


def test_each_requirement_is_a_rule_or_has_a_reason(compose):
    book = compose("""
        **1.1** Corridors shall be 1200 mm wide. {require; e Corridors;
        = 1200 mm | r >= corridor.width}

        **1.2** Ramps shall be 1300 mm wide and shall have a rough finish. {require; e Ramps;
        = 1300 mm | r >= ramp.width}

        **1.3** Provide a lamp over each porch.

        **1.4** Handles shall need a force of at most 20 N. {require; e Handles; = 20 N | r <= o}

        **1.5** Many people find long ramps tiring.

        **1.6** Stairs shall be 1100 mm wide. {none}

        **Table 1** Fees

        | Work | Fee |
        | --- | --- |
        | Shed | free |
        | House | on request |""")
    assert [(entry.source.section, entry.status) for entry in book.ledger] == [
        ("1.1", "rule"),
        ("1.2", "partial"),
        ("1.3", "manual"),
        ("1.4", "manual"),
        ("1.6", "manual"),
        ("Table 1", "manual"),
    ]
    force = book.limits[-1]
    assert (force.measure, force.comparator, force.value, force.unit) == (None, "<=", 20, "N")


WORDS = (
    'doors|spiral stairs|rooms|ramps|in hotels|Group B|other|shall|may|need not|at least|not|or|"'
    "|per person|both sides|uniform|where|exceeds Table 1|this section|1.2|(a)|Sentence (2)|,|means"
).split("|")
VALUES = "900 mm|1.2 m|2 m|2 m2|two|0|50%|1:12|5 degrees|1200|700 to 950 mm|Not permitted".split(
    "|"
)
OPENINGS = "|||(a) |(b) |(i) |(2) |Exception: |Note: |**1.{}** |**2.{}** |## {} ".split("|")
FAMILIES = (
    ("door.width", "door.height"),
    ("stair.width", "stair.occupants", "stair.riser_variation", "stair.open_risers"),
    ("ramp.slope", "stair.pitch"),
    ("space.ceiling_height", "space.occupant_load", "space.floor_area"),
    ("edge.guard", "guard.height", "fitting.top"),
    LINKED,
)


def jumble(chance):
    def words():
        found = [*chance.choices(WORDS, k=chance.randint(0, 5)), *chance.choices(VALUES, k=2)]
        return " ".join(chance.sample(found, chance.randint(1, len(found))))

    def paragraph(number):
        sentences = (
            words().capitalize() + chance.choice("..:") for _ in range(chance.randint(1, 2))
        )
        return chance.choice(OPENINGS).format(number) + " ".join(sentences)

    marks = ("", "<sup>a</sup>")
    rows = (f"| {words()} | {chance.choice(VALUES)}{chance.choice(marks)} |" for _ in range(4))
    table = "\n".join(("**Table 1** Sizes\n", "| Use | Size |", "| --- | --- |", *rows))
    return "\n\n".join((*map(paragraph, range(1, 12)), table, f"a. {words()}."))


class RandomNetworks:
    """Its frames keep to a few measures, so that the rules meet one another."""

    def __init__(self, chance):
        self._chance, self._measures = chance, chance.choice(FAMILIES)

    def tag(self, sentences):
        return tagger().tag(sentences)

    def read(self, passages, progress):
        return [self._frame(passage.text) for passage in passages]

    def _frame(self, text):
        chance, pick = self._chance, self._chance.choice
        words = [match.span() for match in re.finditer(r"\w+|\S", text)]

        def spans(most):
            edges = sorted(chance.sample(range(len(words)), min(len(words), pick(range(most + 1)))))
            ends = [*edges[1:], len(words)]
            return [
                (words[a][0], words[pick(range(a, b))][1])
                for a, b in zip(edges, ends, strict=False)
            ]

        values = sorted({(a.start, a.stop) for a in find_amounts(text)} | set(spans(1)))
        conditions = [
            Condition(
                span,
                pick(("element", "place", "building")),
                pick(("and", "or", "case")),
                excepts=chance.random() < 0.2,
                ordinary=chance.random() < 0.2,
                narrows=pick((None, None, frozenset({0}))),
                confidence=pick((1, 1, 1, 0.2)),
            )
            for span in spans(3)
        ]
        return Frame(
            pick((*Act, Act.REQUIRE, Act.REQUIRE)),
            pick(list(Items)),
            frozenset(flag for flag in get_args(Flag) if chance.random() < 0.15),
            tuple(conditions),
            tuple(map(self._constraint, values)),
            tuple(Mention(s, pick(("yields", "lifts", "applies", "term"))) for s in spans(2)),
        )

    def _constraint(self, span):
        pick, measures = self._chance.choice, self._measures
        return Constraint(
            span,
            pick((*Role, *[Role.LIMIT] * 6)),
            pick((">=", ">=", "<=", "<=", ">", "<", "=", None)),
            tuple(self._chance.sample(measures, pick((0, 1, 1, 1, 2)))),
            pick((None, None, None, None, UNLISTED, pick(measures))),
            pick(("and", "and", "or", "plus", "lesser", "greater")),
            pick((1, 1, 1, 0.2)),
            pick(((), (), ((pick(measures), 0.7),))),
            pick(measures),
        )


@pytest.mark.parametrize("first_seed", range(0, 200, 25))
def test_any_frames_on_any_jumble_give_a_sound_rulebook(document, first_seed):
    made = 0
    for seed in range(first_seed, first_seed + 25):
        chance = random.Random(seed)
        code = document(jumble(chance))
        book = build_rulebook(code, RandomNetworks(chance))
        made += len(book.rules)
        listed = {rule for entry in book.ledger for rule in entry.rules}
        assert sorted(rule.id for rule in book.rules) == sorted(listed), seed
        assert all(entry.rules or entry.reason for entry in book.ledger), seed
        demands = {p.text for p in code.provisions if re.search(r"(?i)\bshall\b", p.text)}
        assert demands <= {entry.source.text for entry in book.ledger}, seed
        for rule in book.rules:
            assert parse_clause(format_clause(rule.clause)) == rule.clause, seed
        for definition in (each.definition for each in book.definitions):
            assert parse_definition(format_definition(definition)) == definition, seed
    assert made > 10
