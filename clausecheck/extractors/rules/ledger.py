"""Account for every requirement: it is a rule, or it is for manual review with a reason."""

from collections import defaultdict
from collections.abc import Iterable

from clausecheck.extractors.document.provisions import Provision, Standing
from clausecheck.extractors.rules.conditions.qualifiers import Qualifiers
from clausecheck.extractors.rules.context.cells import TableText
from clausecheck.extractors.rules.context.code import Code
from clausecheck.extractors.rules.context.passages import MAX_WORDS
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.lexicon import FORCE
from clausecheck.extractors.rules.syntax.amounts import BARE
from clausecheck.extractors.rules.syntax.moods import words_oblige
from clausecheck.extractors.rules.syntax.sentences import Sentence
from clausecheck.reasoning.language.clauses import Any, Count
from clausecheck.reasoning.rules import LedgerEntry, Rule

_QUOTED_LENGTH = 80
_MOST_DOUBTS = 3
_NOT_UNDERSTOOD = "It may limit these rules in a way that was not understood."
_UNUSED = "it relaxes no rule that was read"


class Ledger:
    def __init__(self, code: Code, rules: dict[Draft, Rule]) -> None:
        self._code = code
        self._rules = rules
        self._drafts: dict[Sentence, list[Draft]] = defaultdict(list)
        owners = {id(b): s for s in code.sentences.values() for b in code.bind(s)}
        for draft in rules:
            for sentence in dict.fromkeys(
                (draft.sentence, *(owners.get(id(b), draft.sentence) for b in draft.bindings))
            ):
                self._drafts[sentence].append(draft)

    def provision(self, provision: Provision) -> LedgerEntry | None:
        """None for a provision that asks nothing."""
        code, index = self._code, provision.index
        sentence = code.sentences.get(index)
        if held := self._ids(code.cautioned.get(index, ())):
            return LedgerEntry(code.survey.excerpts[index].source, held, _NOT_UNDERSTOOD)
        if cases := self._ids(code.cases.get(index, ())):
            return LedgerEntry(code.survey.excerpts[index].source, cases, None)
        demands = sentence is not None and (self._asks(sentence) or _permits_by_size(sentence))
        narrows = [] if sentence is None else code.used.get(sentence, [])
        if not (
            index in code.survey.obliging
            or demands
            or narrows
            or provision.standing is Standing.EXCEPTION
        ):
            return None
        if sentence is None:
            return LedgerEntry(code.survey.excerpts[index].source, (), self._why_no_rule(provision))
        items = [code.sentences[i] for i in code.survey.items.get(index, ()) if i in code.sentences]
        rules = self._ids(
            [*self._drafts[sentence], *narrows, *(d for item in items for d in self._drafts[item])]
        )
        reason = self._left_over(sentence)
        return LedgerEntry(
            sentence.source, rules, reason or (None if rules else self._why_no_rule(provision))
        )

    def table(self, text: TableText, sentences: dict[int, Sentence]) -> LedgerEntry:
        notes = [sentences[key] for key in text.notes]
        parts = (*(sentences[key] for key in text.cells), *notes)
        rules = self._ids(draft for sentence in parts for draft in self._drafts[sentence])
        if not rules:
            return LedgerEntry(text.source, (), "No cell is a limit on a listed measure.")
        read = {
            (c.row, c.column) for key, c in text.cells.items() if self._is_covered(sentences[key])
        }
        first = min((column for _, column in read), default=0)
        filled = [c for c in text.table.cells if c.column >= first and c.text.strip(" -–—")]
        unread = {
            "cells": sum((cell.row, cell.column) not in read for cell in filled),
            "notes": sum(self._asks(note) and not self._is_covered(note) for note in notes),
        }
        missed = " and ".join(f"{count} of its {noun}" for noun, count in unread.items() if count)
        return LedgerEntry(text.source, rules, f"No rule covers {missed}." if missed else None)

    def _asks(self, sentence: Sentence) -> bool:
        return words_oblige(sentence.words) or any(
            b.demanded or b.contested for b in self._code.bind(sentence)
        )

    def _is_covered(self, sentence: Sentence) -> bool:
        return bool(self._drafts[sentence]) and not self._left_over(sentence)

    def _ids(self, drafts: Iterable[Draft]) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(self._rules[draft].id for draft in drafts if draft in self._rules)
        )

    def _left_over(self, sentence: Sentence) -> str | None:
        """What the sentence asks that no rule covers."""
        drafts = self._drafts[sentence]
        if doubts := self._doubts(sentence, drafts):
            return " ".join(doubts[:_MOST_DOUBTS])
        if not drafts:
            return None
        if limb := self._unread_limb(sentence, drafts):
            return f'No rule covers "{limb[:_QUOTED_LENGTH]}".'
        words = sentence.words
        cited = (
            words.printed(words.whole[verb.stop :][:2]) for verb in words.find(FORCE["complying"])
        )
        if not sentence.is_cell and any(
            character.isdigit() for text in cited for character in text
        ):
            return "It also refers to other provisions."
        return None

    def _doubts(self, sentence: Sentence, drafts: list[Draft]) -> list[str]:
        covered = {binding.anchor for draft in drafts for binding in draft.bindings}
        doubts = []
        for binding in self._code.bind(sentence):
            # The "one" of "at least one door" is part of the rule that counts the doors.
            counts = (
                drafts
                and binding.amount.quantity.unit == BARE
                and not binding.limit
                and any(isinstance(d.requirement, Count | Any) or not d.bindings for d in drafts)
            )
            if (
                (binding.demanded or binding.contested)
                and binding.anchor not in covered
                and not counts
            ):
                doubt = binding.doubt or (
                    _UNUSED if binding.demanded else "it may be no requirement"
                )
                doubts.append(f"{binding.amount.printed}: {doubt}.")
        return list(dict.fromkeys(doubts))

    def _unread_limb(self, sentence: Sentence, drafts: list[Draft]) -> str | None:
        places = [binding.anchor for draft in drafts for binding in draft.bindings]
        places += [
            place for draft in drafts if draft.sentence is sentence for place in draft.places
        ]
        read = {sentence.outline.limb_at(place) for place in places}
        qualifiers = Qualifiers(
            sentence, self._code.bind, drafts[0].subject_kind, drafts[0].measure
        )
        limbs = (limb for statement in sentence.outline.statements for limb in statement.limbs)
        unread = next(
            (limb for limb in limbs if limb not in read and qualifiers.says_more(limb)), None
        )
        return sentence.words.printed(sentence.words.trimmed(unread.span)) if unread else None

    def _why_no_rule(self, provision: Provision) -> str:
        words = self._code.survey.excerpts[provision.index].words
        if len(words.stems) > MAX_WORDS:
            return f"It is longer than {MAX_WORDS} words."
        if provision.standing is Standing.EXCEPTION:
            return "It is an exception to no rule that was read."
        if provision.references:
            return f"It depends on {', '.join(provision.references[:_MOST_DOUBTS])}."
        if words.has(FORCE["complying"]):
            return "It asks for compliance with something that is not in the sentence."
        return "It sets no limit that a model can answer."


def _permits_by_size(sentence: Sentence) -> bool:
    """ "One exit is permitted where the way is under 18 m" forbids it elsewhere."""
    return bool(sentence.words.amounts) and sentence.words.has(FORCE["permitting"])
