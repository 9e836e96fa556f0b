"""What the user knows and the model does not, with every selection resolved to guids."""

from dataclasses import dataclass, field
from typing import Literal

from clausecheck.reasoning.elements import Reading


@dataclass(frozen=True, slots=True)
class Answer:
    """A term's truth for single elements, and `otherwise` for the rest.

    `where_open` is its truth only for those that nothing but an assumption would settle.
    """

    otherwise: bool | None = None
    by_element: dict[str, bool] = field(default_factory=dict)
    where_open: bool | None = None


@dataclass(frozen=True, slots=True)
class Facts:
    """`answers` go by the user's phrase, and `values` by (guid, measure).

    The `description` is of the whole building. `assume` is "ordinary" where no special case holds
    unless it is shown, and "described" where, as in `ask`, nothing at all holds unless it is.

    `choices` maps a section to the key of the one alternative that applies. The alternatives of
    `exhaustive` sections cover every case. Stored dimensions of `vouched` elements may decide.
    """

    answers: dict[str, Answer] = field(default_factory=dict)
    values: dict[tuple[str, str], Reading] = field(default_factory=dict)
    choices: dict[str, str] = field(default_factory=dict)
    exhaustive: frozenset[str] = frozenset()
    vouched: frozenset[str] = frozenset()
    second_units: bool = False
    description: tuple[str, ...] = ()
    assume: Literal["nothing", "ordinary", "described"] = "nothing"
