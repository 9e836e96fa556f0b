"""The breaches as BCF 2.1: a topic for each cause, with its elements selected in a view."""

import io
import math
import uuid
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from lxml import etree

from clausecheck.pipeline.reports.causes import Cause
from clausecheck.pipeline.reports.content import Report, page_text, quotation, today
from clausecheck.pipeline.reports.places import global_id, name_of, storey_of
from clausecheck.pipeline.reports.plans import storey_plans
from clausecheck.pipeline.reports.snapshots import PlanPicture
from clausecheck.pipeline.reports.xml_nodes import add, serialised
from clausecheck.pipeline.unread import HEADING
from clausecheck.reasoning.elements import Building, Element
from clausecheck.reasoning.findings import Outcome

_AUTHOR = "clausecheck"
_VIEWPOINT, _SNAPSHOT = "viewpoint.bcfv", "snapshot.png"
_COLOURS = {Outcome.FAIL: "#b8231a", Outcome.REVIEW: "#c77700"}
_ELEMENTS_LISTED = 20

# The camera looks down from the south-west, steeply enough to see over the walls of a room.
_DIRECTION = (1 / 3, 2 / 3, -2 / 3)
_UP = (2 / 45**0.5, 4 / 45**0.5, 5 / 45**0.5)
_FIELD_OF_VIEW = 60
_LEAST_RADIUS = 2.5
_CUT_ABOVE = 0.05


def render(report: Report) -> bytes:
    building = report.assessment.building
    plans = storey_plans(building)
    picture_of = cache(lambda storey: PlanPicture(plans.get(storey, ())))
    version = etree.Element("Version", VersionId="2.1")
    add(version, "DetailedVersion", "2.1")
    files = {"bcf.version": serialised(version)}
    if report.unread:
        topic = _guid("unread", "topic")
        files[f"{topic}/markup.bcf"] = _unread_markup(topic, report.unread)
    for index, cause in enumerate(report.breaches, bool(report.unread)):
        storey, shown = _busiest_storey(cause)
        topic, colour = _guid(cause.id, "topic"), _COLOURS[cause.first.outcome]
        drawn = [element for element in shown if element.outline]
        files[f"{topic}/markup.bcf"] = _markup(cause, index, building)
        files[f"{topic}/{_VIEWPOINT}"] = _viewpoint(cause, shown, building)
        files[f"{topic}/{_SNAPSHOT}"] = picture_of(storey).marked(drawn, colour)
    return _zipped(files)


def _zipped(files: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def _guid(subject: str, part: str) -> str:
    """The same in every run, so that importing a later file updates a topic, not copies it."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"clausecheck:{subject}:{part}"))


def _busiest_storey(cause: Cause) -> tuple[str | None, list[Element]]:
    elements = [entry.finding.element for entry in cause.entries]
    [(storey, _)] = Counter(map(storey_of, elements)).most_common(1)
    return storey, [element for element in elements if storey_of(element) == storey]


def _unread_markup(guid: str, unread: Sequence[str]) -> bytes:
    root = etree.Element("Markup")
    topic = add(root, "Topic", Guid=guid, TopicType="Error", TopicStatus="Open")
    add(topic, "Title", f"{HEADING}: this check is incomplete")
    add(topic, "Priority", "High")
    add(topic, "Index", 0)
    _add_description(topic, unread)
    return serialised(root)


def _add_description(topic: etree._Element, lines: Iterable[str]) -> None:
    add(topic, "CreationDate", f"{today().isoformat()}Z")
    add(topic, "CreationAuthor", _AUTHOR)
    add(topic, "Description", "\n".join(lines))


def _markup(cause: Cause, index: int, building: Building) -> bytes:
    first = cause.first
    failed = first.outcome is Outcome.FAIL
    root = etree.Element("Markup")
    header = add(root, "Header")
    for file in building.files:
        add(add(header, "File"), "Filename", file.name)
    topic = add(
        root,
        "Topic",
        Guid=_guid(cause.id, "topic"),
        TopicType="Error" if failed else "Warning",
        TopicStatus="Closed" if first.accepted else "Open",
    )
    add(topic, "Title", f"{first.rule.source.section} {cause.title} ({cause.extent})")
    add(topic, "Priority", "High" if failed else "Normal")
    add(topic, "Index", index)
    add(topic, "Labels", first.outcome)
    add(topic, "Labels", first.rule.clause.kind)
    _add_description(topic, _description(cause))
    views = add(root, "Viewpoints", Guid=_guid(cause.id, "view"))
    add(views, "Viewpoint", _VIEWPOINT)
    add(views, "Snapshot", _SNAPSHOT)
    return serialised(root)


def _description(cause: Cause) -> Iterator[str]:
    source = cause.first.rule.source
    yield ", ".join(filter(None, (cause.first.code, source.section, page_text(source))))
    yield f"“{quotation(source)}”"
    for finding, account, place in cause.entries[:_ELEMENTS_LISTED]:
        element = finding.element
        yield ""
        yield ", ".join(filter(None, (name_of(element), str(place), element.guid)))
        yield from account.sentences()
        if finding.accepted:
            yield f"Accepted: {finding.accepted}"
    if len(cause.entries) > _ELEMENTS_LISTED:
        yield f"\nThe view selects these and {len(cause.entries) - _ELEMENTS_LISTED} more."


def _viewpoint(cause: Cause, shown: Sequence[Element], building: Building) -> bytes:
    elements = [entry.finding.element for entry in cause.entries]
    guids = dict.fromkeys(filter(None, (global_id(element.guid) for element in elements)))
    root = etree.Element("VisualizationInfo", Guid=_guid(cause.id, "view"))
    components = add(root, "Components")
    rooms = any(element.ifc_class == "IfcSpace" for element in elements)
    add(components, "ViewSetupHints", SpacesVisible=str(rooms).lower())
    if guids:
        selection = add(components, "Selection")
        for guid in guids:
            add(selection, "Component", IfcGuid=guid)
    add(components, "Visibility", DefaultVisibility="true")
    located = any(element.bounds for element in shown)
    _add_camera(root, shown if located else list(building.elements.values()), cut=located)
    return serialised(root)


def _add_camera(root: etree._Element, elements: Sequence[Element], *, cut: bool) -> None:
    """Frames the elements, and with `cut` hides the storeys above them."""
    boxes = [element.bounds for element in elements if element.bounds] or [(0.0,) * 6]
    low = [min(box[axis] for box in boxes) for axis in range(3)]
    high = [max(box[axis + 3] for box in boxes) for axis in range(3)]
    centre = [(least + greatest) / 2 for least, greatest in zip(low, high, strict=True)]
    radius = max(math.dist(low, high) / 2, _LEAST_RADIUS)
    distance = radius / math.sin(math.radians(_FIELD_OF_VIEW / 2))
    camera = add(root, "PerspectiveCamera")
    eye = [at - distance * towards for at, towards in zip(centre, _DIRECTION, strict=True)]
    _add_vector(camera, "CameraViewPoint", eye)
    _add_vector(camera, "CameraDirection", _DIRECTION)
    _add_vector(camera, "CameraUpVector", _UP)
    add(camera, "FieldOfView", _FIELD_OF_VIEW)
    if cut:
        plane = add(add(root, "ClippingPlanes"), "ClippingPlane")
        _add_vector(plane, "Location", (*centre[:2], high[2] + _CUT_ABOVE))
        _add_vector(plane, "Direction", (0, 0, 1))


def _add_vector(parent: etree._Element, tag: str, vector: Sequence[float]) -> None:
    node = add(parent, tag)
    for axis, value in zip("XYZ", vector, strict=True):
        add(node, axis, f"{value:.6f}")
