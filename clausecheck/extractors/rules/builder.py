"""From a document to its rulebook."""

from collections import defaultdict

from clausecheck.extractors.document.provisions import Document, Place, Standing
from clausecheck.extractors.language.analyses import Networks
from clausecheck.extractors.rules.amending import deleted_sections, extended_sections
from clausecheck.extractors.rules.assembly import assemble
from clausecheck.extractors.rules.context.caveats import apply_caveats
from clausecheck.extractors.rules.context.cells import TableText, table_excerpts
from clausecheck.extractors.rules.context.code import Code
from clausecheck.extractors.rules.context.exceptions import apply_exceptions
from clausecheck.extractors.rules.context.lists import join_lists
from clausecheck.extractors.rules.context.passages import NORMATIVE, survey
from clausecheck.extractors.rules.context.replacements import (
    complete_replacements,
    inherit_measures,
)
from clausecheck.extractors.rules.context.scope import apply_scope
from clausecheck.extractors.rules.context.tables import apply_notes, table_drafts
from clausecheck.extractors.rules.drafting.demands import limit_drafts
from clausecheck.extractors.rules.drafting.drafts import Draft
from clausecheck.extractors.rules.drafting.options import join_options
from clausecheck.extractors.rules.drafting.presence import presence_drafts
from clausecheck.extractors.rules.ledger import Ledger
from clausecheck.extractors.rules.meaning.siblings import VARIATIONS
from clausecheck.extractors.rules.stated import stated_limits
from clausecheck.extractors.rules.syntax.sentences import Sentence, analyse
from clausecheck.progress import Progress, silent
from clausecheck.reasoning.rules import LedgerEntry, Rule, Rulebook, StatedLimit

_STAGE = "Building rules"


def build_rulebook(document: Document, networks: Networks, progress: Progress = silent) -> Rulebook:
    """The code's rules, every limit that it states, and the ledger of its requirements."""
    progress(_STAGE, 0, 3)
    surveyed = survey(document)
    excerpts = {index: surveyed.excerpts[index] for index in sorted(surveyed.chosen)}
    excepted = _excepted_tables(document)
    tables = [
        table_excerpts(table, table.number in excepted, excerpts, len(document.provisions))
        for table in document.tables
        if table.standing in NORMATIVE
    ]
    progress(_STAGE, 1, 3)
    sentences = analyse(excerpts, networks)
    progress(_STAGE, 2, 3)
    code = Code(document, surveyed, {index: sentences[index] for index in sorted(surveyed.chosen)})
    inherit_measures(code)
    _draft_provisions(code)
    for text in tables:
        for draft in table_drafts(code, text, sentences):
            code.file(draft, text.table.section)
    complete_replacements(code)
    apply_scope(code)
    apply_exceptions(code)
    apply_caveats(code)
    for text in tables:
        apply_notes(code, text, sentences)
    rules = assemble(
        [d for d in code.drafts if not d.relaxing or d in code.used.get(d.sentence, ())]
    )
    limits, ledger = _accounts(code, tables, sentences, rules)
    progress(_STAGE, 3, 3)
    return Rulebook(
        name=document.name,
        title=document.title,
        rules=tuple({rule.id: rule for rule in rules.values()}.values()),
        limits=tuple(limits),
        ledger=tuple(ledger),
        sections=tuple(document.sections),
        unreadable_pages=document.unreadable_pages,
        deletes=deleted_sections(document),
        adds_to=extended_sections(document),
    )


def _excepted_tables(document: Document) -> set[str]:
    """A table that only exceptions cite is part of them."""
    cited = defaultdict(set)
    for provision in document.provisions:
        for number in provision.references:
            cited[number].add(provision.standing)
    return {number for number, standings in cited.items() if standings == {Standing.EXCEPTION}}


def _draft_provisions(code: Code) -> None:
    by_index = {
        index: join_options(
            sentence, limit_drafts(sentence, code.bind) + presence_drafts(sentence, code.bind)
        )
        for index, sentence in code.sentences.items()
    }
    drafts = join_lists(code, by_index)
    # A section that gives "uniform" a number needs no guess at it.
    numbered = {
        (d.sentence.source.section, d.measure)
        for d in drafts
        if d.bindings and d.measure in VARIATIONS
    }
    for draft in drafts:
        section = draft.sentence.source.section
        if draft.bindings or (section, draft.measure) not in numbered:
            code.file(draft, section)


def _accounts(
    code: Code, tables: list[TableText], sentences: dict[int, Sentence], rules: dict[Draft, Rule]
) -> tuple[list[StatedLimit], list[LedgerEntry]]:
    """The limits and the ledger, in the order printed."""
    made = {
        id(binding): (draft, rule) for draft, rule in rules.items() for binding in draft.bindings
    }
    ledger = Ledger(code, rules)
    limits: list[StatedLimit] = []
    entries: list[LedgerEntry | None] = []
    places = [(t.table.position, 0, n) for n, t in enumerate(tables)] + [
        (i, 1, i) for i in code.survey.excerpts
    ]
    for _, is_provision, number in sorted(places):
        if is_provision:
            provision = code.document.provisions[number]
            entries.append(ledger.provision(provision))
            read = [(number, provision.place)] if number in sentences else []
        else:
            entries.append(ledger.table(tables[number], sentences))
            read = [(key, Place()) for key in (*tables[number].cells, *tables[number].notes)]
        for key, place in read:
            limits += stated_limits(sentences[key], place, code.bind, made)
    return limits, [entry for entry in entries if entry]
