"""A phrase of a code as a tree of concepts, for a rule on one kind of element."""

from dataclasses import replace

from clausecheck.reasoning.concepts import classes
from clausecheck.reasoning.concepts.senses import Atoms, concept_name, is_word, sense_of
from clausecheck.reasoning.concepts.vocabulary import CONCEPTS
from clausecheck.reasoning.language.clauses import Node, Not, Term, all_of, any_of

_SHORT = 3
"""A wording of up to this many words is kept as the code prints it."""


def resolve(term: Term, kind: str, family: str = "") -> Node | None:
    """None where the phrase holds for every element of the kind, as "Doors" does for doors.

    A phrase with words that we do not know stays whole, so that a person can answer it. A class
    that is printed with no family takes the `family` given.
    """
    sense = sense_of(term.phrase)
    if term.about == "name" or sense.denies or any(map(is_word, sense.atoms)):
        return term
    options = [frozenset(a for a in option if not is_own(a, kind)) for option in sense.options]
    if not all(options):
        return None
    atoms = frozenset().union(*options)
    if len(atoms) == 1 and min(atoms)[0] == "@" and len(term.phrase.split()) <= _SHORT:
        return _named(term, min(atoms)[1:], term.phrase)
    shared = frozenset.intersection(*options)
    choices = any_of(_all(option - shared, term, family) for option in options)
    return all_of((_all(shared, term, family), None if shared in options else choices))


def is_own(atom: str, kind: str) -> bool:
    """Whether the atom is the plain noun of the kind, or of a part of it."""
    return atom.startswith("@") and CONCEPTS[atom[1:]].kind == kind


def _all(atoms: Atoms, term: Term, family: str) -> Node | None:
    return all_of(_node(atom, term, family) for atom in sorted(atoms))


def _node(atom: str, term: Term, family: str) -> Node:
    if not (name := concept_name(atom)):
        return Term(classes.class_name(classes.with_family(atom, family)), term.likelihood)
    positive = _named(term, name, CONCEPTS[name].wording)
    return Not(replace(positive, likelihood="special")) if atom[0] == "!" else positive


def _named(term: Term, name: str, wording: str) -> Term:
    """Only a concept that could also be a room's use needs to say that it is the building's."""
    about = term.about if CONCEPTS[name].is_room else "element"
    return replace(term, phrase=wording, about=about)
