"""The report as one self-contained page. Its scripts draw the long lists from embedded data."""

from collections import Counter
from dataclasses import asdict

from markupsafe import Markup
from pydantic_core import to_json

from clausecheck.pipeline.reports.changes import changes_of, how_it_ended
from clausecheck.pipeline.reports.content import Report, today
from clausecheck.pipeline.reports.egress import egress_sheet
from clausecheck.pipeline.reports.page.drawing_data import drawing_data
from clausecheck.pipeline.reports.page.finding_data import finding_data, listing_of
from clausecheck.pipeline.reports.page.project_data import NEW_PROJECT, project_data
from clausecheck.pipeline.reports.page.rule_data import rule_data
from clausecheck.pipeline.reports.templating import render_page
from clausecheck.reading import legible


def render(report: Report) -> bytes:
    assessment = report.assessment
    elements = assessment.building.elements.values()
    data = {
        **rule_data(report),
        **drawing_data(report),
        **finding_data(report),
        **project_data(report),
        "egress": _egress(report),
    }
    # Each count is that of the list that it leads to.
    listed = Counter(map(listing_of, assessment.findings))
    listed.update({name: n for name, n in assessment.counts.items() if name.startswith("not_")})
    return render_page(
        "report/report.html",
        assessment=assessment,
        unread=report.unread,
        counts=listed,
        building_name=next((e.name for e in elements if "building" in e.kinds), ""),
        date=today(),
        project=legible((report.run.project or NEW_PROJECT).as_posix()),
        has_project=bool(assessment.project_text),
        accepted=Counter(f.outcome.value for f in assessment.findings if f.accepted),
        lapsed=sum(bool(finding.lapsed) for finding in assessment.findings),
        changes=changes_of(assessment),
        how_it_ended=how_it_ended,
        # Inside a script only "<" is special, and JSON can spell it otherwise.
        data=Markup(to_json(data).decode().replace("<", "\\u003c")),
    )


def _egress(report: Report) -> list[object]:
    places = {guid: place for place, guid in enumerate(report.assessment.building.elements)}
    return [
        {
            "title": schedule.title,
            "columns": schedule.columns,
            "lines": [
                (places[line.element.guid], line.occupants, line.basis, [*map(asdict, line.cells)])
                for line in schedule.lines
            ],
        }
        for schedule in egress_sheet(report)
    ]
