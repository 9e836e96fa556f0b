"""The project file for the page: what it says, what that did, and what it could say."""

import hashlib
import shlex
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from clausecheck.pipeline.project.template import EMPTY_PROJECT
from clausecheck.pipeline.reports.content import Report, Run
from clausecheck.pipeline.reports.grounds import Effect, effects_of, match_texts
from clausecheck.pipeline.reports.page.project_text import pieces_of
from clausecheck.pipeline.reports.phrases import counted, kind_name
from clausecheck.pipeline.reports.questions import Asked
from clausecheck.reading import legible
from clausecheck.reasoning.concepts.senses import kind_term, term_key
from clausecheck.reasoning.evaluation.occupancy import LOAD
from clausecheck.reasoning.findings import Assessment, Outcome
from clausecheck.reasoning.language.clauses import Limit, MeasureDefinition, Term, walk
from clausecheck.reasoning.measures import MEASURES
from clausecheck.reasoning.rules import Rule

NEW_PROJECT = Path("project.toml")


def project_data(report: Report) -> dict[str, object]:
    assessment, run = report.assessment, report.run
    text = assessment.project_text or EMPTY_PROJECT
    pieces = pieces_of(text)
    said = {term_key(piece.key): piece.key for piece in pieces if piece.role == "fact"}
    stated, assumed = effects_of(assessment)
    places = {guid: place for place, guid in enumerate(assessment.building.elements)}
    return {
        "project": {
            "identity": _identity(report, text),
            "name": legible((run.project or NEW_PROJECT).name),
            "pieces": pieces,
            "assumes": tomllib.loads(text).get("assume") == "ordinary",
            "command": _command(run, report),
        },
        "topics": [
            {
                "title": topic.title,
                "choices": [said.get(term_key(choice), choice) for choice in topic.choices],
                "proposed": topic.proposed,
                "evidence": topic.evidence,
                "exclusive": topic.exclusive,
            }
            for topic in assessment.topics
        ],
        "questions": [_question(asked, places) for asked in report.questions],
        "loadRows": list(_load_rows(assessment)),
        "facts": list(_facts(assessment, stated)),
        "assumptions": [
            {
                "phrase": ground.subject,
                "key": term_key(ground.subject),
                "holds": ground.holds,
                "kinds": list(map(kind_name, effect.kinds)),
                "off": list(effect.switched_off),
                "bearing": _outcomes(effect.relying),
            }
            for ground, effect in assumed.items()
        ],
    }


def _identity(report: Report, text: str) -> str:
    """Answers that are not yet downloaded are kept in the browser, for these very inputs only."""
    assessment = report.assessment
    files = (file.sha256 for file in assessment.building.files)
    findings = (finding.id + finding.fingerprint for finding in assessment.findings)
    return hashlib.sha256("".join((text, *files, *findings)).encode()).hexdigest()


def _command(run: Run, report: Report) -> str:
    models = run.models or [Path(file.name) for file in report.assessment.building.files]
    words = ["clausecheck", "check", *(model.as_posix() for model in models)]
    for option, paths in {
        "--code": report.code_files,
        "--project": [run.project or NEW_PROJECT],
        "-o": run.reports or [Path("report.html")],
    }.items():
        words += [word for path in paths for word in (option, path.as_posix())]
    return legible(shlex.join((*words, *run.options)))


def _question(asked: Asked, places: dict[str, int]) -> dict[str, object]:
    question = asked.question
    measure = MEASURES.get(question.phrase)
    return {
        "phrase": question.phrase,
        "key": term_key(question.phrase),
        "sentence": asked.sentence,
        "overrides": not question.partly_shown,
        "unit": measure and measure.unit,
        "elements": [places[element.guid] for element in asked.elements],
        "kinds": list(map(kind_name, question.kinds)),
        "sections": question.sections,
        "cited": (asked.code, asked.section),
        "provision": asked.provision,
    }


def _facts(assessment: Assessment, stated: dict[str, Effect]) -> Iterator[dict[str, object]]:
    if not assessment.facts:
        return
    found: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for finding in assessment.findings:
        found[finding.code, finding.rule.id][finding.outcome.value] += 1
    rules = [(book.name, r, _subjects(r)) for book in assessment.rulebooks for r in book.rules]
    for subject, answer, why in assessment.facts:
        matches = assessment.matches.get(subject)
        keys = {term_key(subject), *(term_key(ground.subject) for ground in matches or ())}
        users = (found[code, rule.id] for code, rule, subjects in rules if keys & subjects)
        yield {
            "subject": subject,
            "answer": answer,
            "why": why,
            "matches": None if matches is None else match_texts(matches),
            "off": list(stated.get(subject, Effect()).switched_off),
            "bearing": _outcomes(sum(users, Counter())),
        }


def _load_rows(assessment: Assessment) -> Iterator[dict[str, object]]:
    """The phrases by which a room is given another row of the table of occupant loads."""
    definitions = (each.definition for book in assessment.rulebooks for each in book.definitions)
    loads = (d.value for d in definitions if isinstance(d, MeasureDefinition) and d.measure == LOAD)
    terms = (node for load in loads for node in walk(load) if isinstance(node, Term))
    for key, phrase in {term_key(term.phrase): term.phrase for term in terms}.items():
        yield {"phrase": phrase, "key": key, "kinds": [kind_name("space")], "elements": []}


def _outcomes(found: Counter[str]) -> str:
    parts = ", ".join(f"{found[o.value]:,} {o.value}" for o in Outcome if found[o.value])
    return parts and f"{counted(found.total(), 'finding')}: {parts}"


def _subjects(rule: Rule) -> set[str]:
    """The keys of whatever a project file could say that bears on the rule."""
    nodes = list(walk(rule.clause))
    names = [rule.source.section, f"rule {rule.id}", kind_term(rule.clause.kind)]
    names += [node.phrase for node in nodes if isinstance(node, Term)]
    names += [node.measure for node in nodes if isinstance(node, Limit)]
    return set(map(term_key, names))
