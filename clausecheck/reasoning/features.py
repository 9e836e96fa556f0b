"""What a code can demand or ban with no number: a guard at a drop, a door's swing."""

import csv
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class Feature:
    """`id` opens with the kind that has the feature. `node` says so in the clause notation."""

    id: str
    node: str
    meaning: str


_TABLE = files(__package__).joinpath("data/features.tsv").read_text(encoding="utf-8")
FEATURES = {
    row["id"]: Feature(**row)
    for row in csv.DictReader(_TABLE.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
}
