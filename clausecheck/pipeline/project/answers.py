"""Turn a project file's answers into facts about one building."""

from collections.abc import Sequence

from clausecheck.pipeline.project.description import described_values, refuse_contradictions
from clausecheck.pipeline.project.file import Project, ProjectError, Selection, Statement
from clausecheck.pipeline.project.selection import Selector
from clausecheck.reasoning.concepts.knowledge import content
from clausecheck.reasoning.concepts.senses import sense_of, term_key
from clausecheck.reasoning.concepts.vocabulary import consequences, lookup_key
from clausecheck.reasoning.elements import Building, Reading
from clausecheck.reasoning.facts import Answer, Facts
from clausecheck.reasoning.language.clauses import Lookup, Term, walk
from clausecheck.reasoning.language.parsing import NotationError, parse_quantity
from clausecheck.reasoning.measures import MEASURES
from clausecheck.reasoning.rules import Rule


def gather_facts(
    project: Project, rules: Sequence[Rule], building: Building, selector: Selector
) -> Facts:
    facts = Facts(
        exhaustive=frozenset(project.exhaustive),
        vouched=frozenset(selector.select(project.vouch) if project.vouch else ()),
        second_units=project.units == "second",
        description=project.building.is_,
        assume=project.assume,
    )
    refuse_contradictions(facts.description)
    wholes = [e.guid for e in building.elements.values() if "building" in e.kinds]
    for measure, reading in described_values(facts.description).items():
        facts.values.update({(guid, measure): reading for guid in wholes})
    for subject, statements in project.answers.items():
        try:
            for statement in statements:
                if subject in MEASURES:
                    facts.values.update(_values(subject, statement, building, selector))
                elif isinstance(statement.answer, str):
                    _choose(subject, statement, rules, facts)
                else:
                    _answer(subject, _truths(statement, selector), facts)
        except (NotationError, ProjectError) as error:
            raise ProjectError(f'answer "{subject}": {error}') from None
    return facts


def declared_exits(project: Project, selector: Selector) -> frozenset[str]:
    """The elements that an answer calls exits, which changes where the routes end."""
    guids: set[str] = set()
    for subject, statements in project.answers.items():
        if _names_exits(subject):
            selections = (s.only for s in statements if s.answer is True and s.only)
            guids.update(*map(selector.select, selections))
    return frozenset(guids)


def _names_exits(phrase: str) -> bool:
    """ "Main exit doors" does. "Doors leading to an exit" and "exit signs" do not."""
    sense = sense_of(phrase)
    told = content(frozenset(sense.head))
    last = next((atom for atom in reversed(sense.head) if atom in told), "")
    return len(sense.options) == 1 and last[:1] == "@" and "@exit" in consequences(last[1:])


def describe_facts(project: Project, codes: Sequence[str]) -> tuple[tuple[str, str, str], ...]:
    """Everything that the project file supplies for the `codes`, as (subject, answer, reason)."""
    rows = [
        (subject, _described(statement), statement.why)
        for subject, statements in project.answers.items()
        for statement in statements
    ]
    rows[:0] = [(phrase, "true of the building", "") for phrase in project.building.is_]
    if project.assume == "ordinary":
        rows.append(("special cases", "assumed absent unless shown", ""))
    if project.units == "second":
        rows.append(("governing units", "those printed second", ""))
    if project.sections:
        rows.append(("sections checked", ", ".join(project.sections), ""))
    if project.vouch:
        rows.append(("stored dimensions trusted", _listed(project.vouch), ""))
    rows += [(section, "its alternatives cover every case", "") for section in project.exhaustive]
    for fix in project.corrections:
        if fix.is_for(codes):
            of_code = f" of {fix.code}" if fix.code and len(codes) > 1 else ""
            why = f"{fix.why} ({fix.library})" if fix.library else fix.why
            done = "dropped" if fix.drop else "corrected"
            rows.append((f"rule {fix.rule or fix.section}{of_code}", done, why))
    return tuple(rows)


def _truths(statement: Statement, selector: Selector) -> Answer:
    """The answer holds for the selection, and its opposite for all else."""
    holds = bool(statement.answer)
    by_element = dict.fromkeys(selector.with_parts(statement.only), holds) if statement.only else {}
    if statement.except_:
        by_element |= dict.fromkeys(selector.with_parts(statement.except_), not holds)
    # "False for these" says nothing of the rest; guessing true could waive a requirement.
    otherwise = (False if holds else None) if statement.only else holds
    if not statement.overrides:
        return Answer(None, by_element, where_open=otherwise)
    return Answer(otherwise, by_element)


def _answer(phrase: str, answer: Answer, facts: Facts) -> None:
    """Two wordings of one question may differ, as release 0.1 asked both; that draws a warning."""
    same = (other for other in facts.answers if lookup_key(other) == lookup_key(phrase))
    if facts.answers.setdefault(next(same, phrase), answer) != answer:
        raise ProjectError("this question has another answer too; keep one")


def _values(
    measure: str, statement: Statement, building: Building, selector: Selector
) -> dict[tuple[str, str], Reading]:
    if isinstance(statement.answer, bool):
        raise ProjectError(f'give a value, such as "2 {MEASURES[measure].unit}"')
    value = parse_quantity(statement.answer, measure).value_in(MEASURES[measure].unit)
    guids = selector.select(statement.only) if statement.only else set(building.elements)
    guids -= selector.select(statement.except_) if statement.except_ else set()
    reading = Reading(value, value, "supplied", statement.why)
    return {(guid, measure): reading for guid in guids}


def _choose(section: str, statement: Statement, rules: Sequence[Rule], facts: Facts) -> None:
    """Pick one row of a table."""
    if statement.only or statement.except_:
        raise ProjectError("a row is chosen for the whole building; answer its term instead")
    rows = _terms([rule for rule in rules if rule.source.section == section and _has_rows(rule)])
    key = term_key(str(statement.answer))
    if not rows:
        raise ProjectError("expected true or false, as this is no measure and no table")
    if key not in rows:
        raise ProjectError(f"expected one of: {'; '.join(rows.values())}")
    facts.choices[section] = key
    _answer(rows[key], Answer(True), facts)


def _has_rows(rule: Rule) -> bool:
    return bool(rule.alternatives) or any(isinstance(part, Lookup) for part in walk(rule.clause))


def _terms(rules: Sequence[Rule]) -> dict[str, str]:
    nodes = (node for rule in rules for node in walk(rule.clause))
    return {term_key(node.phrase): node.phrase for node in nodes if isinstance(node, Term)}


def _described(statement: Statement) -> str:
    text = statement.answer if isinstance(statement.answer, str) else str(statement.answer).lower()
    text += "" if statement.overrides or statement.only else " where it was open"
    text += f" only for {_listed(statement.only)}" if statement.only else ""
    return text + (f" except for {_listed(statement.except_)}" if statement.except_ else "")


def _listed(selection: Selection) -> str:
    return "; ".join(f"{field} {', '.join(names)}" for field, names in selection if names)
