"""Narrow the rules by their headings and by the sentences that say what a section covers."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from clausecheck.extractors.language.frames.frame import Act
from clausecheck.extractors.rules.cases import NEVER, Cases, both, either
from clausecheck.extractors.rules.citations import Target, targets_of, within
from clausecheck.extractors.rules.code import Code, Excerpt
from clausecheck.extractors.rules.drafts import Draft
from clausecheck.reasoning.concepts.knowledge import content
from clausecheck.reasoning.concepts.senses import Atoms, is_word, sense_of
from clausecheck.reasoning.language.clauses import Node, Term, any_of, walk, with_likelihood

_MANY_RULES = 8
_WHOLE_CODE = 0.8
_MOST_OF_A_CHAPTER = 0.5
_MOST_CITING = 6


def apply_scope(code: Code, drafts: Sequence[Draft]) -> None:
    for draft in drafts:
        draft.context += heading_context(code, draft.origin, draft.kind, draft.case.tree)
    _apply_sentences(code, drafts)
    _spare_wide_conditions(code, drafts)
    for draft in drafts:
        for source, _ in draft.context:
            draft.shape(source, "heading" if source.passage.form == "heading" else "scope")


def heading_context(
    code: Code, excerpt: Excerpt, kind: str, own: Node | None
) -> list[tuple[Excerpt, Node]]:
    """A title in words that the rule's own conditions repeat is only their summary."""
    found = []
    for heading in excerpt.headings:
        if heading.frame.act is not Act.CASE or heading.text == code.document.title:
            continue
        case = Cases(code, kind).own(heading)
        node = case.tree
        if node is None or (any(map(is_word, _atoms(node))) and _atoms(node) & _atoms(own)):
            continue
        found.append((heading, with_likelihood(node, "possible") if case.doubt else node))
    return found


def _atoms(tree: Node | None) -> Atoms:
    senses = (sense_of(node.phrase) for node in walk(tree) if isinstance(node, Term))
    return content(frozenset().union(*(sense.atoms for sense in senses)))


def _apply_sentences(code: Code, drafts: Sequence[Draft]) -> None:
    """A sentence narrows its own section, and those round or below it that it names."""
    near: dict[Target, list[Excerpt]] = defaultdict(list)
    far: dict[Target, list[Excerpt]] = defaultdict(list)
    for excerpt in code.provisions:
        for mention in excerpt.frame.mentions:
            if mention.role != "applies" or excerpt.passage.form in ("note", "figure"):
                continue
            for target in targets_of(code, excerpt, mention, drafts):
                close = target.section in ("", *code.lineage(excerpt.section))
                close |= excerpt.section in code.lineage(target.section)
                if close and excerpt.frame.act is Act.SCOPE and not excerpt.relaxes:
                    near[target].append(excerpt)
                elif not close:
                    far[target].append(excerpt)
    for target, sentences in near.items():
        invoked = any(target.section in e.text for e in sentences if target.section)
        for draft in within(code, [target], drafts, sentences[0]):
            _narrow(code, draft, sentences)
            if invoked and far[target]:
                _narrow_by_citations(code, draft, target, far[target])


def _narrow(code: Code, draft: Draft, sentences: list[Excerpt]) -> None:
    cases = Cases(code, draft.kind, strict=True)
    found = [cases.whole(sentence) for sentence in sentences]
    tree = either(case.tree for case in found)
    if tree == NEVER:  # "Ramps shall comply with this section" covers their handrails too
        tree = either(Cases(code, draft.kind).whole(sentence).tree for sentence in sentences)
    if tree is not None:
        unsure = any(case.doubt for case in found)
        draft.context.append((sentences[0], with_likelihood(tree, "possible") if unsure else tree))


def _narrow_by_citations(code: Code, draft: Draft, target: Target, citing: list[Excerpt]) -> None:
    """A section that only says "X shall comply with 5" binds where other sections call on it.

    A call may have been missed, so the rule is never switched off by those that were found.
    """
    cases = Cases(code, draft.kind, strict=True)
    trees = []
    for sentence in citing:
        case = cases.whole(sentence)
        context = heading_context(code, sentence, draft.kind, case.tree)
        trees.append(both((*(node for _, node in context), case.tree)))
    if None not in trees:
        short = sorted((t for t in trees if t != NEVER), key=lambda t: len(list(walk(t))))
        otherwise = Term(f"subject to Section {target.section}", "possible")
        draft.context.append((citing[0], any_of((*short[:_MOST_CITING], otherwise)) or otherwise))


def _spare_wide_conditions(code: Code, drafts: Sequence[Draft]) -> None:
    """What the whole code is about is no condition, and a chapter's is never assumed away."""
    chapters = {draft: code.lineage(draft.origin.section)[-1] for draft in drafts}
    sizes = Counter(chapters.values())
    overall = Counter(source for draft in drafts for source in {s for s, _ in draft.context})
    local = Counter((chapters[d], source) for d in drafts for source in {s for s, _ in d.context})
    for draft, chapter in chapters.items():
        kept = []
        for source, node in draft.context:
            if overall[source] >= max(_MANY_RULES, _WHOLE_CODE * len(drafts)):
                continue
            wide = local[chapter, source] >= max(_MANY_RULES, _MOST_OF_A_CHAPTER * sizes[chapter])
            kept.append((source, with_likelihood(node, "possible") if wide else node))
        draft.context = kept
