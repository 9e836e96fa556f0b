"""Time a generated code and building, and ones ten times their size: python -m benchmarks.scale"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

from benchmarks.speed import SAMPLES, Line, ours, run
from tests.building.stair_builder import Works, treads

PAGES, STOREYS, ROOMS = 200, 5, 100
STOREY_HEIGHT, ROOM_WIDTH, RISERS, GOING = 3.2, 4, 18, 0.28
CONTENTS = 3 * [
    ("IfcFurnishingElement", 0, 0.8),
    ("IfcFlowSegment", 2.7, 2.9),
    ("IfcBeam", 2.7, 2.9),
    ("IfcColumn", 0, 2.7),
]
PROVISIONS = (
    "Doors shall have a clear width of at least {size} mm.",
    "Doors in shops shall comply with Section {part}.1.",
    "The owner shall keep a record of each inspection for {part} days.",
    "Stairs that serve offices shall be at least {size} mm wide.",
    "This Part does not apply to sheds.",
    "Signs shall be lit whenever the building is in use.",
    "The authority may accept other evidence of suitability.",
    "An application shall name the owner and the designer.",
)


def write_code(path: Path, pages: int) -> None:
    canvas = Canvas(str(path))
    for part in range(1, pages + 1):
        canvas.setFont("Times-Bold", 14)
        canvas.drawString(72, 740, f"Part {part} Building class {part}")
        canvas.setFont("Times-Roman", 11)
        for number, provision in enumerate(PROVISIONS, 1):
            text = provision.format(part=part, size=700 + part % 300)
            canvas.drawString(72, 730 - 30 * number, f"{part}.{number} {text}")
        canvas.showPage()
    canvas.save()


def write_tower(path: Path, storeys: int) -> None:
    """Offices along a corridor, with 20 elements to each, openings included."""
    works, length, rise = Works(), ROOMS * ROOM_WIDTH, STOREY_HEIGHT / RISERS
    for storey in range(storeys):
        if storey:
            works.storey(f"storey {storey}", storey * STOREY_HEIGHT)
        works.floor((-8, -3, length + 1, 6))
        works.space("Corridor", 0, -2, length, -0.2)
        works.wall(0, -2.2, length, -2)
        steps = treads(RISERS - 1, rise, GOING, 1.2, thickness=0.2, x=-6, y=-2)
        works.add("IfcStair", "stair", steps)
        top = (-6 + (RISERS - 1) * GOING, -1.95, STOREY_HEIGHT)
        works.balustrade("railing", (-6, -1.95, rise), top, 0.95)
        for x in range(0, length, ROOM_WIDTH):
            add_office(works, x)
    works.write(path)


def add_office(works: Works, x: float) -> None:
    floor = (x, 0, x + ROOM_WIDTH - 0.2, 5)
    works.space("Office", *floor)
    works.door("door", works.wall(x, -0.2, x + ROOM_WIDTH, 0), x + 1, -0.1)
    works.window("window", works.wall(x, 5, x + ROOM_WIDTH, 5.2), x + 2, 5.1)
    works.wall(x + ROOM_WIDTH - 0.2, 0, x + ROOM_WIDTH, 5)
    works.block("IfcCovering", "ceiling", floor, 2.6, 2.65, PredefinedType="CEILING")
    for place, (ifc_class, bottom, top) in enumerate(CONTENTS):
        left = x + 0.3 * place
        works.block(ifc_class, "thing", (left, 4, left + 0.2, 4.5), bottom, top)


def code_jobs(folder: Path, times: int) -> Iterator[tuple[str, Line]]:
    code, rulebook = folder / "code.pdf", folder / "code.json"
    write_code(code, times * PAGES)
    yield f"`extract`, {PAGES} pages", ours("extract", code, "-o", rulebook)
    check = ours("check", SAMPLES / "office.ifc", "--code", code, *reports(folder))
    yield "`check` of the sample office against them, rules cached", check


def model_jobs(folder: Path, times: int) -> Iterator[tuple[str, Line]]:
    tower = folder / "tower.ifc"
    write_tower(tower, times * STOREYS)
    check = ours("check", tower, "--code", SAMPLES / "code-2025.pdf", *reports(folder))
    yield f"`check`, {STOREYS * ROOMS} offices", check
    yield "the same, cached: evaluation and reports", check


def reports(folder: Path) -> Line:
    return [word for suffix in ("html", "json", "csv") for word in ("-o", folder / f"r.{suffix}")]


def main() -> None:
    kinds = {"code": code_jobs, "model": model_jobs}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(kinds))
    only = parser.parse_args().only
    print("| job | s | MB | tenfold, s | tenfold, MB |\n|" + " --- |" * 5)
    for jobs in [kinds[only]] if only else kinds.values():
        rows: dict[str, str] = {}
        for times in (1, 10):
            with tempfile.TemporaryDirectory() as folder:
                for name, line in jobs(Path(folder), times):
                    rows[name] = f"{rows.get(name, name)} | {run(line, Path(folder, 'cache'))}"
        print("\n".join(f"| {row} |" for row in rows.values()), flush=True)


if __name__ == "__main__":
    main()
