"""The catalogue of measures that limits bound and readings fill."""

import csv
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class Measure:
    id: str
    unit: str
    label: str

    @property
    def kind(self) -> str:
        return kind_of(self.id)


def kind_of(measure: str) -> str:
    """The kind of element that carries the measure."""
    return measure.partition(".")[0]


_TABLE = files(__package__).joinpath("data/measures.tsv").read_text(encoding="utf-8")
MEASURES = {
    row["id"]: Measure(**row) for row in csv.DictReader(_TABLE.splitlines(), delimiter="\t")
}
KINDS = tuple(dict.fromkeys(measure.kind for measure in MEASURES.values()))


def relation_name(kind: str, related_kind: str) -> str:
    """How a relation is asked of the building, and named where it is missing."""
    return f"{kind}>{related_kind}"


RELATIONS = {relation_name(kind, other): (kind, other) for kind in KINDS for other in KINDS}
