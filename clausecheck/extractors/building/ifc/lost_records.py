"""Records that the parser drops without a word, as it does after a quote that is never closed."""

import re

import ifcopenshell

_RECORD = re.compile(rb"\n#(\d+) ?= ?IFC")
_COMMENT = re.compile(rb"\n\s*/\*.*?\*/|;[ \t]*/\*.*?\*/", re.DOTALL)
_TAIL_BYTES = 1 << 17


def lost_records(step: bytes, ifc: ifcopenshell.file, reported: set[int]) -> list[str]:
    """A sentence for each record that is cut short or was not parsed, unless it is `reported`."""
    parsed = set(ifc.entity_names()) | reported
    if lost := _numbers(step) - parsed:
        lost &= _numbers(_COMMENT.sub(b"", step))
    errors = [f"record #{number} is incomplete" for number in sorted(lost)]
    return errors if _ends_whole(step) else [*errors, "the last record is cut short"]


def _ends_whole(step: bytes) -> bool:
    """A file that was cut short may have been given its last two lines again."""
    data = step[-_TAIL_BYTES:].rpartition(b"END-ISO-10303-21")[0].rsplit(b"ENDSEC", 1)[0]
    return data.rstrip().endswith((b";", b"*/"))


def _numbers(step: bytes) -> set[int]:
    return set(map(int, _RECORD.findall(step)))
