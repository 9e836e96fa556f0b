"""Account for every requirement: it is a rule, or it is for manual review with a reason."""

from collections import defaultdict
from collections.abc import Iterable

from clausecheck.extractors.document.provisions import Provision, Standing
from clausecheck.extractors.rules.code import Code
from clausecheck.extractors.rules.drafts import Draft
from clausecheck.extractors.rules.lexicon import FORCE
from clausecheck.extractors.rules.moods import words_oblige
from clausecheck.extractors.rules.passages import MAX_WORDS
from clausecheck.extractors.rules.qualifiers import Qualifiers
from clausecheck.extractors.rules.sentences import Sentence
from clausecheck.extractors.rules.tables import TableText
from clausecheck.reasoning.rules import LedgerEntry, Rule

_QUOTED_LENGTH = 80
_MOST_DOUBTS = 3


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
        demands = sentence is not None and any(b.demanded for b in code.bind(sentence))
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
        cells, notes = ([sentences[key] for key in keys] for keys in (text.cells, text.notes))
        rules = self._ids(
            draft for sentence in (*cells, *notes) for draft in self._drafts[sentence]
        )
        if not rules:
            return LedgerEntry(text.source, (), "No cell is a limit on a listed measure.")
        read = {
            (cell.row, cell.column)
            for key, cell in text.cells.items()
            if self._drafts[sentences[key]] and not self._left_over(sentences[key])
        }
        columns = {column for _, column in read}
        unread = sum(
            1
            for c in text.table.cells
            if c.column >= min(columns, default=0)
            and c.text.strip(" -–—")
            and (c.row, c.column) not in read
        )
        asking = sum(
            1
            for note in notes
            if self._left_over(note) or (words_oblige(note.words) and not self._drafts[note])
        )
        parts = [
            f"{count} of its {noun}"
            for count, noun in ((unread, "cells"), (asking, "notes"))
            if count
        ]
        return LedgerEntry(
            text.source, rules, f"No rule covers {' and '.join(parts)}." if parts else None
        )

    def _ids(self, drafts: Iterable[Draft]) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(self._rules[draft].id for draft in drafts if draft in self._rules)
        )

    def _left_over(self, sentence: Sentence) -> str | None:
        """The limits, and the other demands, of the sentence that no rule covers."""
        drafts, words = self._drafts[sentence], sentence.words
        covered = {binding.anchor for draft in drafts for binding in draft.bindings}
        doubts = [
            f"{b.amount.printed}: {b.doubt or 'it relaxes no rule that was read'}."
            for b in self._code.bind(sentence)
            if (b.demanded or b.contested)
            and b.anchor not in covered
            and not (b.amount.quantity.unit == "count" and not b.limit and drafts)
        ]
        if doubts or not drafts:
            return " ".join(list(dict.fromkeys(doubts))[:_MOST_DOUBTS]) or None
        places = covered | {
            place for draft in drafts if draft.sentence is sentence for place in draft.places
        }
        qualifiers = Qualifiers(
            sentence, self._code.bind, drafts[0].subject_kind, drafts[0].measure
        )
        for statement in sentence.outline.statements:
            for limb in statement.limbs:
                in_subject = limb is statement.limbs[0] and any(
                    p in statement.subject for p in places
                )
                if (
                    not in_subject
                    and not any(p in limb.span for p in places)
                    and qualifiers.says_more(limb)
                ):
                    return f'No rule covers "{words.printed(words.trimmed(limb.span))[:_QUOTED_LENGTH]}".'
        if (
            words.has(FORCE["complying"])
            and not sentence.is_cell
            and any(
                c.isdigit()
                for span in words.find(FORCE["complying"])
                for c in words.printed(range(span.start, min(span.stop + 2, len(words.stems))))
            )
        ):
            return "It also refers to other provisions."
        return None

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
