"""The description that a building needs under its codes, and what the model suggests for it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from clausecheck.reasoning.concepts.classes import class_name, family_of
from clausecheck.reasoning.concepts.senses import concept_name, sense_of
from clausecheck.reasoning.concepts.vocabulary import CONCEPTS, consequences
from clausecheck.reasoning.elements import Building, Element
from clausecheck.reasoning.findings import Topic
from clausecheck.reasoning.language.clauses import MeasureDefinition, Term, walk
from clausecheck.reasoning.measures import relation_name
from clausecheck.reasoning.rules import Rulebook

STOREYS = "building.storey_count"

_MOST = 0.6
"""The share of the rooms that makes their use the building's."""
_MAIN_ROOMS = {"office": {"office", "meeting"}, "school": {"classroom"}, "shop": {"retail"}}
_ANCILLARY = {"corridor", "lobby", "stair", "lift", "shaft", "toilet", "storage", "plant"}


def topics_of(rulebooks: Sequence[Rulebook], building: Building) -> tuple[Topic, ...]:
    """The use and the storeys, then whatever else these codes tell apart."""
    atoms = _atoms(rulebooks)
    named = {name for atom in atoms if (name := concept_name(atom))}
    topics = [_use(named, building), *_storeys(building), *_class_families(atoms)]
    if "sprinklered" in named:
        shown = any(whole.traits.get("sprinklered") for whole in _of_kind(building, "building"))
        choices = ("sprinklered", "no sprinklers")
        evidence = "The model shows sprinklers." if shown else ""
        topics.append(Topic("Sprinklers", choices, choices[0] * shown, evidence, exclusive=True))
    if "existing" in named:
        topics.append(Topic("Work", ("new", "existing"), exclusive=True))
    return tuple(topic for topic in topics if topic.choices)


def proposal_needs(rulebooks: Sequence[Rulebook]) -> set[str]:
    """Dwellings take long to find, so they are sought only for a code that speaks of them."""
    names = filter(None, map(concept_name, _atoms(rulebooks)))
    housing = any("@residential" in consequences(name) for name in names)
    return {STOREYS, relation_name("dwelling", "space")} if housing else {STOREYS}


def _atoms(rulebooks: Sequence[Rulebook]) -> set[str]:
    definitions = (defined.definition for book in rulebooks for defined in book.definitions)
    trees = (
        *(rule.clause for book in rulebooks for rule in book.rules),
        *(each.value for each in definitions if isinstance(each, MeasureDefinition)),
    )
    senses = (sense_of(n.phrase) for tree in trees for n in walk(tree) if isinstance(n, Term))
    return {atom for sense in senses for atom in sense.atoms | sense.denies}


def _use(named: set[str], building: Building) -> Topic:
    """No choice is one that has narrower ones: "residential" would say "not a house" too."""
    uses = {name for name, concept in CONCEPTS.items() if concept.family == "use"}
    told = {atom[1:] for name in named for atom in consequences(name)} & uses
    told |= {"house", "flats"} if "residential" in told else set()
    told |= {"office", "shop"} if "commercial" in told else set()
    likely, evidence = _housing(building) or _main_rooms(building) or ("", "")
    offered = (told - {"residential", "commercial", "business"}) | {likely}
    choices = tuple(concept.wording for name, concept in CONCEPTS.items() if name in offered)
    return Topic("Use", choices, likely and CONCEPTS[likely].wording, evidence)


def _housing(building: Building) -> tuple[str, str] | None:
    dwellings = _of_kind(building, "dwelling")
    homes = [[building.elements[g] for g in each.related.get("space", ())] for each in dwellings]
    rooms = _lived_in(building)
    housed = {room.guid for home in homes for room in home}
    if not rooms or sum(room.guid in housed for room in rooms) < _MOST * len(rooms):
        return None
    if len(homes) == 1:
        alone = all(room.guid in housed for room in rooms)
        return ("house", "The model shows one dwelling.") if alone else None
    storeys = [{room.storey for room in home} for home in homes]
    if not set.intersection(*storeys):
        return "flats", f"The model shows {len(homes)} dwellings, some above others."
    # Dwellings on one storey may as well be one floor of a block of flats.
    if all(len(own) > 1 for own in storeys):
        return "house", f"The model shows {len(homes)} dwellings, side by side."
    return None


def _main_rooms(building: Building) -> tuple[str, str] | None:
    rooms = _lived_in(building)
    found = Counter(
        name for room in rooms for name, uses in _MAIN_ROOMS.items() if uses & set(room.uses)
    )
    for name, number in found.most_common(1):
        if number >= _MOST * len(rooms):
            uses = " or ".join(sorted(_MAIN_ROOMS[name], reverse=True))
            return name, f"Of the model's {len(rooms)} main rooms, {number} are {uses} rooms."
    return None


def _storeys(building: Building) -> Iterator[Topic]:
    """Never proposed as a fact: that would outlive the export that it was counted in."""
    for whole in _of_kind(building, "building"):
        for reading in whole.readings.get(STOREYS, ()):
            if reading.low is not None and reading.high is not None:
                counts = range(max(round(reading.low), 1), round(reading.high) + 1)
                choices = tuple(f"{n} storey{'s' * (n != 1)}" for n in counts)
                evidence = f"The model shows {' or '.join(choices)}, unless you say otherwise."
                yield Topic("Storeys", choices, evidence=evidence, exclusive=True)


def _class_families(atoms: set[str]) -> Iterator[Topic]:
    """A class that is printed with no family, as in a table, joins the family that has it."""
    families = defaultdict(set)
    for atom in atoms:
        if atom.startswith("#"):
            families[family_of(atom)].add(class_name(atom))
    bare = families.pop("", set())
    bare -= {name.partition(" ")[2] for names in families.values() for name in names}
    titled = {family.capitalize(): names for family, names in families.items()}
    for title, names in sorted(titled.items(), key=lambda pair: (-len(pair[1]), pair[0])):
        yield Topic(title, tuple(sorted(names, key=_natural_order)))
    yield Topic("Other classes", tuple(sorted(bare, key=_natural_order)))


def _natural_order(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(4), name)


def _lived_in(building: Building) -> list[Element]:
    rooms = _of_kind(building, "space")
    return [room for room in rooms if not (room.uses and _ANCILLARY.issuperset(room.uses))]


def _of_kind(building: Building, kind: str) -> list[Element]:
    return [element for element in building.elements.values() if kind in element.kinds]
