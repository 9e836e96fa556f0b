"""One thing that an edition changes."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal[
    "tightened",
    "relaxed",
    "rescoped",
    "added",
    "removed",
    "redefined",
    "citation",
    "amended",
    "reworded",
    "rewritten",
]

OF_DEMANDS = ("tightened", "relaxed", "rescoped")
"""The kinds that are always told of a limit or rule too."""


@dataclass(frozen=True, slots=True)
class Change:
    """`words` say it: "private stair: maximum rise 220 to 200 mm".

    `scope_words` are those that only one of the two scopes has.
    """

    kind: Kind
    words: str
    scope_words: tuple[str, ...] = ()


REWRITTEN = Change("rewritten", "the same matter, in words too unlike to compare; read both texts")
