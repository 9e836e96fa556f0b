"""What a building's description says beyond concepts: its values, and any contradiction."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from clausecheck.extractors.rules.quantities.amounts import find_amounts
from clausecheck.pipeline.project.file import ProjectError
from clausecheck.reasoning.concepts.senses import concept_name, sense_of
from clausecheck.reasoning.concepts.vocabulary import CONCEPTS, lookup_key, opposite
from clausecheck.reasoning.elements import Reading
from clausecheck.reasoning.measures import MEASURES, Measure

_SAME_WORDS = {"high": "height", "tall": "height", "people": "person", "level": "floor"}


def described_values(phrases: Sequence[str]) -> dict[str, Reading]:
    """The building's measures that phrases such as "two storeys" give. Each notes its phrase."""
    readings: dict[str, Reading] = {}
    for phrase in phrases:
        for measure, value in _values(phrase):
            reading = readings.setdefault(measure, Reading(value, value, "supplied", phrase))
            if reading.low != value:
                raise _contradiction(reading.note, phrase)
    return readings


def refuse_contradictions(phrases: Sequence[str]) -> None:
    """ "Sprinklered" with "no sprinklers" would be settled by their order."""
    for one, other in permutations(phrases, 2):
        atoms = [sense_of(phrase).atoms for phrase in (one, other)]
        if len(atoms[0]) == 1 and {opposite(atom) for atom in atoms[0]} == atoms[1]:
            concept = CONCEPTS.get(concept_name(min(atoms[0])) or "")
            if concept and concept.building:
                raise _contradiction(one, other)


def _contradiction(one: str, other: str) -> ProjectError:
    return ProjectError(f'"{one}" and "{other}" contradict each other; keep one')


def _values(phrase: str) -> Iterator[tuple[str, float]]:
    """One amount, with words that all belong to one measure. "Over" and "below" belong to none."""
    phrase = re.sub(r"\bsingle(?=[- ]stor)", "one", phrase.casefold())
    amounts = find_amounts(phrase)
    if len(amounts) != 1:
        return
    quantity, start, stop, _ = amounts[0]
    told = (word for word in lookup_key(f"{phrase[:start]} {phrase[stop:]}") if not _is_use(word))
    words = {_SAME_WORDS.get(word, word) for word in told}
    if quantity.unit == "count" and "floor" in words:
        words = words - {"floor"} | {"storey"}
    if quantity.unit == "count" and phrase[:start].strip() and not words & {"number", "load"}:
        return  # "storey 3" counts nothing
    fitting = [
        measure
        for measure in MEASURES.values()
        if (measure.kind, measure.unit) == ("building", quantity.dimension)
        and words - {"building"}
        and words <= _words_for(measure)
    ]
    if "floor" in words and quantity.dimension == "m" and not words & {"top", "highest"}:
        return  # any floor has a height
    named = [measure for measure in fitting if set(lookup_key(measure.label)) <= words]
    if len(chosen := named if len(fitting) > 1 else fitting) == 1:
        yield chosen[0].id, quantity.value


def _words_for(measure: Measure) -> set[str]:
    words = set(lookup_key(" ".join((measure.label, measure.meaning, *measure.words))))
    return {_SAME_WORDS.get(word, word) for word in words}


def _is_use(word: str) -> bool:
    """The "house" of "two-storey house"; a flat's storeys are not the building's."""
    names = (concept_name(atom) for atom in sense_of(word).atoms)
    return any(name and CONCEPTS[name].family == "use" for name in names)
