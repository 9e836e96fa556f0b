"""Invented passages with their frames, as text. Usage: python -m training.frames.written FILE...

Blocks are parted by empty lines. `@` sets the headings until the next `@`; `^` gives one block's
lead-in and `<` its sentence before. The passage follows its form, and then comes its frame:

    @ Stairs > Width
    ^ A stair may be narrower where:
    exception: it serves only a loft.
    case
    p serves only a loft
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from clausecheck.extractors.language.frames.descriptions import LINKED
from clausecheck.extractors.language.frames.frame import Frame, Passage
from clausecheck.extractors.language.frames.inputs import FORMS
from clausecheck.extractors.language.frames.notation import parse_frame


def read_written(path: Path) -> Iterator[tuple[Passage, Frame]]:
    """All faulty blocks are named in one error."""
    headings: tuple[str, ...] = ()
    faults = []
    for block in path.read_text(encoding="utf-8").split("\n\n"):
        lines = [line.strip() for line in block.splitlines() if line.strip()]
        context = {}
        while lines and lines[0][0] in "@^<":
            line = lines.pop(0)
            context[line[0]] = line[1:].strip()
        if "@" in context:
            headings = tuple(filter(None, context["@"].split(" > ")))[-2:]
        if not lines:
            continue
        form, _, text = lines[0].partition(": ")
        try:
            if form not in FORMS:
                raise ValueError(f"expected one of {', '.join(FORMS)} and a colon")
            above = headings[-1:] if form == "heading" else headings
            passage = Passage(text, form, above, context.get("^", ""), context.get("<", ""))
            yield passage, parse_frame(lines[1:], text, LINKED)
        except (ValueError, IndexError) as fault:
            faults.append(f"{lines[0][:70]}: {fault}")
    if faults:
        raise ValueError("\n".join(faults))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        try:
            print(name, len(list(read_written(Path(name)))), "passages")
        except ValueError as error:
            sys.exit(str(error))
