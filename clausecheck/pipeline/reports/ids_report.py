"""An IDS 1.0 file that asks the model's author for the properties that `unknown` findings lack."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib.resources import files
from typing import NamedTuple

from lxml import etree

from clausecheck.pipeline.reports.content import Report
from clausecheck.pipeline.reports.places import global_id
from clausecheck.pipeline.reports.xml_nodes import add, serialised
from clausecheck.pipeline.unread import HEADING
from clausecheck.reasoning.concepts.senses import concept_name, sense_of
from clausecheck.reasoning.concepts.vocabulary import CONCEPTS
from clausecheck.reasoning.elements import Building, Element
from clausecheck.reasoning.evaluation.questions import describe_missing
from clausecheck.reasoning.findings import Finding, Outcome
from clausecheck.reasoning.measures import MEASURES

_IDS = "http://standards.buildingsmart.org/IDS"
_XS = "http://www.w3.org/2001/XMLSchema"
_SCHEMAS = "IFC2X3 IFC4 IFC4X3_ADD2"
_PERIOD = "(15|20|30|45|60|90|120|180|240|360)"
FIRE_RATINGS = (
    f"((REI|EI|EW|RE|R|E|FD|F|T) ?{_PERIOD}(-?[CS])?|{_PERIOD}( ?(min|MIN|minutes))?"
    f"|(1|1\\.5|2|3|4) ?(h|hr|HR|hours?)|(-|{_PERIOD})/{_PERIOD}/{_PERIOD})"
)


class _Demand(NamedTuple):
    """The values that would settle a finding. "TBC 60", 0 and a default of false do not."""

    instructions: str
    base: str
    facets: tuple[tuple[str, str], ...]


_DEMANDS = {
    "rating": _Demand(
        "Give the period as REI 60, FD30, 90 min, 2 hr or -/60/60.",
        "xs:string",
        (("pattern", FIRE_RATINGS),),
    ),
    "positive": _Demand("Give a value above 0.", "xs:double", (("minExclusive", "0"),)),
    "share": _Demand(
        "Give a value between 0 and 1.", "xs:double", (("minExclusive", "0"), ("maxExclusive", "1"))
    ),
    "u_value": _Demand(
        "Give the U-value in W/m2K.",
        "xs:double",
        (("minInclusive", "0.02"), ("maxInclusive", "7.2")),
    ),
    "words": _Demand(
        "Name the room's use in words.", "xs:string", (("pattern", r"(.*[^0-9 ._\-]{2}.*)"),)
    ),
    "true": _Demand(
        "Set it to true where that is so. Exporters write false by default, so it settles nothing.",
        "xs:boolean",
        (),
    ),
}


@dataclass(frozen=True)
class _Request:
    """A property, or without a `set` an attribute. "{}" stands for the class, as in "Wall".

    `wanted` is a measure, the part of one after its kind, a trait, or "use".
    """

    wanted: str
    set: str
    name: str
    type: str
    demand: str


@dataclass
class _Lack:
    guids: set[str] = field(default_factory=set)
    sections: dict[str, None] = field(default_factory=dict)


_TABLE = files(__package__).joinpath("data/requests.tsv").read_text(encoding="utf-8")
_REQUESTS = {
    row["wanted"]: _Request(**row) for row in csv.DictReader(_TABLE.splitlines(), delimiter="\t")
}


def render(report: Report) -> bytes:
    building = report.assessment.building
    lacks: dict[tuple[str, _Request], _Lack] = defaultdict(_Lack)
    unaskable: dict[str, None] = {}
    unknown = (f for f in report.assessment.findings if f.outcome is Outcome.UNKNOWN)
    for finding in unknown:
        for name in (*finding.missing, *finding.open_terms):
            requests = list(_requests(name, finding, building))
            if not requests and name in MEASURES:
                unaskable[name] = None
            for element, request in requests:
                if guid := global_id(element.guid):
                    lack = lacks[element.ifc_class, request]
                    lack.guids.add(guid)
                    lack.sections[finding.rule.source.section] = None
    root = etree.Element(f"{{{_IDS}}}ids", nsmap={None: _IDS, "xs": _XS})
    _add_info(root, report, unaskable)
    specifications = add(root, "specifications")
    for (ifc_class, request), lack in lacks.items():
        _add_specification(specifications, ifc_class, request, lack)
    if not lacks:
        # The schema wants a specification, so this one holds for every model.
        empty = add(specifications, "specification", name="Nothing is lacking", ifcVersion=_SCHEMAS)
        _add_applicability(empty, "IfcProject")
    return serialised(root)


def _requests(
    name: str, finding: Finding, building: Building
) -> Iterator[tuple[Element, _Request]]:
    """The elements that could store what the finding waits on, and the property for it."""
    if name in MEASURES:
        wanted = name if name in _REQUESTS else name.partition(".")[2]
        unread = (c for c in finding.comparisons if c.limit.measure == name and c.met is None)
        # A condition's limit leaves no comparison, and is then the element's own.
        guids = [comparison.guid for comparison in unread] or [finding.element.guid]
        holders = [building.elements[guid] for guid in guids]
        kind = MEASURES[name].kind
        holders = [each for each in holders if kind in each.kinds + each.possible_kinds]
    else:
        wanted, holders = _term_holders(name, finding, building)
    if wanted in _REQUESTS:
        yield from ((holder, _REQUESTS[wanted]) for holder in holders)


def _term_holders(phrase: str, finding: Finding, building: Building) -> tuple[str, list[Element]]:
    element = finding.element
    names = filter(None, map(concept_name, sorted(sense_of(phrase).atoms)))
    for concept in (CONCEPTS[name] for name in names if not CONCEPTS[name].kind):
        if concept.trait and concept.building:
            whole = [e for e in building.elements.values() if e.ifc_class == "IfcBuilding"]
            return concept.trait, whole
        if concept.trait:
            return concept.trait, [element]
        if (
            concept.is_room
            and element.ifc_class == "IfcSpace"
            and element.name in ("", element.mark)
        ):
            return "use", [element]
    return "", []


def _add_info(root: etree._Element, report: Report, unaskable: Iterable[str]) -> None:
    building = report.assessment.building
    info = add(root, "info")
    add(info, "title", f"Properties lacking in {', '.join(file.name for file in building.files)}")
    description = "".join(f"{HEADING}: {part}. " for part in report.unread)
    description += "Each of these properties would help to settle a finding that is unknown."
    if shapes := "; ".join(map(describe_missing, unaskable)):
        description += f" No property can give the following, which must be modelled: {shapes}."
    add(info, "description", description)


def _add_specification(
    parent: etree._Element, ifc_class: str, request: _Request, lack: _Lack
) -> None:
    title, reason = f"{request.name} of {ifc_class}", f"Needed for {', '.join(lack.sections)}."
    specification = add(
        parent, "specification", name=title, ifcVersion=_SCHEMAS, description=reason
    )
    attribute = add(_add_applicability(specification, ifc_class), "attribute")
    _add_simple(attribute, "name", "GlobalId")
    _add_restriction(attribute, "xs:string", [("enumeration", g) for g in sorted(lack.guids)])
    requirements = add(specification, "requirements")
    facet = add(requirements, "property" if request.set else "attribute", cardinality="required")
    if request.type:
        facet.set("dataType", request.type)
    if request.set:
        family = re.sub(r"^Ifc|(Standard|Elemented)Case$", "", ifc_class)
        _add_simple(facet, "propertySet", request.set.format(family))
    _add_simple(facet, "baseName" if request.set else "name", request.name)
    if demand := _DEMANDS.get(request.demand):
        facet.set("instructions", demand.instructions)
        if demand.facets:
            _add_restriction(facet, demand.base, demand.facets)
        else:
            _add_simple(facet, "value", request.demand)


def _add_applicability(specification: etree._Element, ifc_class: str) -> etree._Element:
    """Optional, since an element may rightly be gone from the next export."""
    applicability = add(specification, "applicability", minOccurs=0, maxOccurs="unbounded")
    _add_simple(add(applicability, "entity"), "name", ifc_class.upper())
    return applicability


def _add_simple(parent: etree._Element, tag: str, value: str) -> None:
    add(add(parent, tag), "simpleValue", value)


def _add_restriction(parent: etree._Element, base: str, facets: Iterable[tuple[str, str]]) -> None:
    restriction = add(add(parent, "value"), f"{{{_XS}}}restriction", base=base)
    for facet, value in facets:
        add(restriction, f"{{{_XS}}}{facet}", value=value)
