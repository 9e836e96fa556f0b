import pytest

from clausecheck.pipeline.measure import measure_models
from clausecheck.reasoning.evaluation.assessment import assess
from clausecheck.reasoning.evaluation.needs import needs_of
from clausecheck.reasoning.facts import Facts
from tests.reasoning.tiny import rulebook


@pytest.mark.parametrize(
    "clause",
    [
        "for every door require door.clear_width >= 50 mm * door.occupants",
        "for every stair require stair.width >= 5 mm * stair.occupants",
        "for every storey require storey.occupant_load <= 10",
        'for every door if "east" require door.width >= 3 m',
        'for every door if "required" require door.width >= 3 m',
        'for every wall if "on an escape route" require wall.thickness >= 3 m',
        'for every handrail if "spiral" require handrail.height >= 3 m',
        'for every space if "basement" or "dwelling" require space.floor_area >= 900 m2',
    ],
)
def test_measuring_only_what_a_rule_needs_changes_no_finding(office, clause):
    book = rulebook(clause, "define space.occupant_load as space.floor_area / 10 m2")
    needs = needs_of([book.rules[0].clause], [book.definitions[0].definition])
    partly, wholly = (
        [(f.id, f.outcome, f.fingerprint) for f in assess([book], model, Facts()).findings]
        for model in (measure_models([office], needs, drawings=False), measure_models([office]))
    )
    assert partly == wholly
