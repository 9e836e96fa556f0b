"""Start a project file: a proposed description, what will be assumed, and a few questions."""

from collections.abc import Sequence
from pathlib import Path

from clausecheck.errors import InputError
from clausecheck.pipeline.check import check_models
from clausecheck.pipeline.extract import NetworkChoice
from clausecheck.pipeline.files import write_atomically
from clausecheck.pipeline.project.template import project_template
from clausecheck.pipeline.reports.grounds import effects_of
from clausecheck.pipeline.reports.questions import word_questions
from clausecheck.progress import Progress
from clausecheck.reasoning.concepts.knowledge import content
from clausecheck.reasoning.concepts.senses import sense_of, term_key
from clausecheck.reasoning.evaluation.assessment import assess
from clausecheck.reasoning.facts import Facts
from clausecheck.reasoning.findings import Assessment

MOST_QUESTIONS = 25


def start_project(
    models: Sequence[Path],
    codes: Sequence[Path],
    output: Path,
    choice: NetworkChoice,
    progress: Progress,
) -> int:
    """Write the file, and count its questions."""
    if output.exists():
        raise InputError(output, "exists, and may hold your answers; choose another name")
    text, questions = proposed_project(
        check_models(models, codes, choice=choice, progress=progress)
    )
    write_atomically(output, text.encode())
    return questions


def proposed_project(bare: Assessment) -> tuple[str, int]:
    """From a check with no project file. It asks only what its own proposals leave open."""
    proposed = tuple(topic.proposed for topic in bare.topics if topic.proposed)
    ordinary = assess(bare.rulebooks, bare.building, Facts(description=proposed, assume="ordinary"))
    offered = {term_key(choice) for topic in bare.topics for choice in topic.choices}

    def is_offered(phrase: str) -> bool:
        atoms = sense_of(phrase).atoms
        return term_key(phrase) in offered or {atom[0] for atom in atoms} == {"#"}

    absent = {term_key(ground.subject) for ground in effects_of(ordinary)[1] if not ground.holds}
    unassumed = (q.phrase for q in bare.questions if content(sense_of(q.phrase).atoms))
    features = [p for p in unassumed if term_key(p) in absent and not is_offered(p)]
    asked = [each for each in word_questions(ordinary) if not is_offered(each.question.phrase)]
    asked = asked[:MOST_QUESTIONS]
    return project_template(bare.topics, features, asked), len(asked)
