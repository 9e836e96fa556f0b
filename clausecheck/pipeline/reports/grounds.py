"""Why rules do or do not apply: by the model, by the user's phrases, or by assumption."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from clausecheck.pipeline.reports.phrases import requirement_text
from clausecheck.reasoning.concepts.senses import term_key
from clausecheck.reasoning.findings import Assessment, Ground
from clausecheck.reasoning.language.clauses import Limit, walk
from clausecheck.reasoning.language.printing import format_node
from clausecheck.reasoning.rules import Rule


@dataclass(slots=True)
class Effect:
    """What one phrase or assumption did.

    `switched_off` counts, by section, the elements that it took out of a rule's scope, and
    `relying` the outcomes of the findings whose rule applies only by it.
    """

    switched_off: Counter[str] = field(default_factory=Counter)
    relying: Counter[str] = field(default_factory=Counter)
    kinds: dict[str, None] = field(default_factory=dict)


def ground_text(ground: Ground, rule: Rule) -> str:
    """Such as "not “sprinklered”, as you said “no sprinklers”"."""
    limits = (node for node in walk(rule.clause) if isinstance(node, Limit))
    limit = next((each for each in limits if format_node(each) == ground.subject), None)
    subject = requirement_text(limit, rule.clause.kind) if limit else f"“{ground.subject}”"
    why = {"model": "by the model", "assumed": "assumed", "stated": f"you said “{ground.said}”"}
    return f"{'' if ground.holds else 'not '}{subject} ({why[ground.source]})"


def match_text(ground: Ground) -> str:
    return f"{'' if ground.holds else 'not '}“{ground.subject}”"


def match_texts(matches: Sequence[Ground]) -> list[str]:
    """What a phrase was taken for comes before all that it rules out."""
    denied = {ground.subject for ground in matches if not ground.holds}
    texts: dict[str, str] = {}
    for ground in sorted(matches, key=lambda each: (not each.holds, len(each.subject))):
        partly = ", for some elements only" * (ground.holds and ground.subject in denied)
        texts.setdefault(ground.subject, match_text(ground) + partly)
    return list(texts.values())


def effects_of(assessment: Assessment) -> tuple[dict[str, Effect], dict[Ground, Effect]]:
    """By the user's phrase, and by assumption. Those that make a `fail` come first."""
    stated: dict[str, Effect] = defaultdict(Effect)
    assumed: dict[Ground, Effect] = defaultdict(Effect)
    wordings: dict[tuple[str, bool], Ground] = {}

    def of_assumption(ground: Ground, rule: Rule) -> Effect:
        effect = assumed[wordings.setdefault((term_key(ground.subject), ground.holds), ground)]
        effect.kinds[rule.clause.kind] = None
        return effect

    for book in assessment.rulebooks:
        for rule in book.rules:
            for ground, number in assessment.switched_off.get((book.name, rule.id), {}).items():
                if ground.source == "stated":
                    stated[ground.said].switched_off[rule.source.section] += number
                elif ground.source == "assumed":
                    of_assumption(ground, rule).switched_off[rule.source.section] += number
    for finding in assessment.findings:
        for ground in finding.assumed:
            of_assumption(ground, finding.rule).relying[finding.outcome.value] += 1
    return dict(stated), dict(sorted(assumed.items(), key=lambda pair: _weight(pair[1])))


def _weight(effect: Effect) -> tuple[int, int, int]:
    return -effect.relying["fail"], -len(effect.switched_off), -effect.relying["review"]
