"""Check one building against its codes."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from clausecheck.errors import InputError
from clausecheck.pipeline.extract import DEFAULT_NETWORKS, NetworkChoice, extract_codes
from clausecheck.pipeline.files import require_file
from clausecheck.pipeline.measure import measure_models, read_building
from clausecheck.pipeline.project.amendments import amended
from clausecheck.pipeline.project.answers import declared_exits, describe_facts, gather_facts
from clausecheck.pipeline.project.edits import corrected, decided, limited_to
from clausecheck.pipeline.project.file import Project, ProjectError, read_project
from clausecheck.pipeline.project.selection import Selector
from clausecheck.pipeline.project.warnings import disagreeing, sweeping, unmatched, unused
from clausecheck.pipeline.statuses import status_of
from clausecheck.pipeline.unread import unread_parts, without_unproven_passes
from clausecheck.progress import Progress, silent
from clausecheck.reading import read_text
from clausecheck.reasoning.elements import Building
from clausecheck.reasoning.evaluation.assessment import assess
from clausecheck.reasoning.evaluation.needs import needs_of
from clausecheck.reasoning.evaluation.occupancy import occupancy_needs, occupants_of
from clausecheck.reasoning.evaluation.proposal import proposal_needs, topics_of
from clausecheck.reasoning.evaluation.prospects import with_prospects
from clausecheck.reasoning.findings import Assessment, Outcome
from clausecheck.reasoning.measures import relation_name
from clausecheck.reasoning.rules import Rulebook

_log = logging.getLogger(__name__)


def check_models(
    models: Sequence[Path],
    codes: Sequence[Path],
    project_file: Path | None = None,
    *,
    choice: NetworkChoice = DEFAULT_NETWORKS,
    drawings: bool = True,
    progress: Progress = silent,
) -> Assessment:
    """The models are one building. Without `drawings`, only what the rules need is measured."""
    project = read_project(project_file)
    for model in models:
        require_file(model)  # a mistyped name should not wait for the code to be read
    rulebooks = extract_codes(codes, choice, progress)
    wanted = _wanted(rulebooks, project, drawings)
    remeasure = partial(measure_models, models, wanted, drawings=drawings, progress=progress)
    building = remeasure()
    return assess_project(rulebooks, building, models, project, project_file, remeasure)


def assess_project(
    rulebooks: Sequence[Rulebook],
    building: Building,
    models: Sequence[Path],
    project: Project,
    project_file: Path | None,
    remeasure: Callable[..., Building] | None = None,
) -> Assessment:
    """Where the project names exits, the routes are measured again, by default with all else."""
    try:
        if exits := declared_exits(project, Selector(building, models)):
            building = (remeasure or partial(read_building, models))(exits=exits)
        rulebooks, superseded = amended(rulebooks, project.amends)
        rulebooks = corrected(rulebooks, project.corrections)
        rules = [rule for book in rulebooks for rule in book.rules]
        facts = gather_facts(project, rules, building, Selector(building, models))
        rulebooks = limited_to(rulebooks, project.sections)
    except ProjectError as error:
        raise InputError(project_file or "project file", str(error)) from None
    assessment = replace(
        assess(rulebooks, building, facts),
        topics=topics_of(rulebooks, building),
        occupants=occupants_of(rulebooks, building, facts),
        project_text=read_text(project_file) if project_file else "",
    )
    assessment = replace(assessment, findings=with_prospects(assessment, facts))
    codes = [book.name for book in rulebooks]
    warnings = (
        *unused(project.corrections, codes),
        *unmatched(assessment.matches, rules),
        *disagreeing(facts.answers),
        *sweeping(assessment),
    )
    for warning in warnings:
        _log.warning("%s: %s", project_file, warning)
    findings = decided(without_unproven_passes(assessment), project.decisions)
    described = describe_facts(project, codes)
    return replace(
        assessment, findings=findings, facts=described, superseded=superseded, warnings=warnings
    )


def open_outcomes(assessment: Assessment) -> tuple[str, ...]:
    """The outcomes of the findings that no decision accepts. What was not read is to review."""
    outcomes = {finding.outcome for finding in assessment.findings if not finding.accepted}
    if unread_parts(assessment):
        outcomes.add(Outcome.REVIEW)
    return tuple(sorted(outcome.value for outcome in outcomes))


def exit_status(assessment: Assessment, fail_on: str) -> int:
    checked = not assessment.why_nothing_checked
    return status_of(open_outcomes(assessment), fail_on, checked=checked)


def _wanted(rulebooks: Sequence[Rulebook], project: Project, drawings: bool) -> set[str]:
    """Independent of the answers, so that the measured building stays cached as they change."""
    clauses = [rule.clause for book in rulebooks for rule in book.rules]
    clauses += [correction.clause for correction in project.corrections if correction.clause]
    wanted = needs_of(clauses, (d.definition for book in rulebooks for d in book.definitions))
    wanted |= occupancy_needs(rulebooks) | proposal_needs(rulebooks)
    if drawings or project.names_rooms:
        kinds = {clause.kind for clause in clauses} - {"space", "corridor", "storey", "building"}
        wanted |= {relation_name(kind, "space") for kind in kinds}
    return wanted
