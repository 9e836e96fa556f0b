"""Logic clauses: trees of limits, terms and relations over one kind of element."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from clausecheck.reasoning.quantities import Quantity

Comparator: TypeAlias = Literal[">=", "<=", ">", "<", "="]


@dataclass(frozen=True, slots=True)
class Scaled:
    """A bound that follows another measure: `factor` × measure + `offset`, in the measures' units.

    A measure of another kind is read from the related elements: a handrail's flight, say.
    """

    measure: str
    factor: float = 1
    offset: Quantity | None = None


@dataclass(frozen=True, slots=True)
class Limit:
    measure: str
    comparator: Comparator
    bound: Quantity | Scaled


@dataclass(frozen=True, slots=True)
class Term:
    """A phrase of the code. The vocabulary or the user settles it; until then it is open."""

    phrase: str


@dataclass(frozen=True, slots=True)
class All:
    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Any:
    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Not:
    part: "Node"


@dataclass(frozen=True, slots=True)
class Count:
    """How many related elements of a kind meet `part`. "Some" is a count of at least one."""

    kind: str
    comparator: Comparator
    number: int
    part: "Node | None" = None


@dataclass(frozen=True, slots=True)
class Every:
    kind: str
    part: "Node"


Node: TypeAlias = Limit | Term | All | Any | Not | Count | Every


@dataclass(frozen=True, slots=True)
class Clause:
    """For every element of `kind`, if `condition` and not `exception`, then `requirement`."""

    kind: str
    requirement: Node
    condition: Node | None = None
    exception: Node | None = None


def all_of(parts: Iterable[Node | None]) -> Node | None:
    """The conjunction, flat and without repeats; None where there are no parts."""
    return _joined(All, parts)


def any_of(parts: Iterable[Node | None]) -> Node | None:
    return _joined(Any, parts)


def conjuncts(node: Node | None) -> tuple[Node, ...]:
    return node.parts if isinstance(node, All) else (node,) if node else ()


def _joined(junction: type[All] | type[Any], parts: Iterable[Node | None]) -> Node | None:
    flat: dict[Node, None] = {}
    for part in parts:
        if isinstance(part, All | Any) and isinstance(part, junction):
            flat.update(dict.fromkeys(part.parts))
        elif part is not None:
            flat[part] = None
    return junction(tuple(flat)) if len(flat) > 1 else next(iter(flat), None)


def walk(tree: Clause | Node | None) -> Iterator[Node]:
    """Every node of the tree, parents first."""
    children: tuple[Node | None, ...] = ()
    match tree:
        case None:
            return
        case Clause():
            children = (tree.condition, tree.exception, tree.requirement)
        case All() | Any():
            children = tree.parts
        case Not() | Count() | Every():
            children = (tree.part,)
    if not isinstance(tree, Clause):
        yield tree
    for child in children:
        yield from walk(child)
