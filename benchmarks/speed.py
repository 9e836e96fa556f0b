"""Time every command and the Python API beside their peers: python -m benchmarks.speed

Each figure is the median of whole processes, with the peak memory of the process and its
children. Real codes and models come from CLAUSECHECK_DATA.
"""

import argparse
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

import clausecheck
from training.held_out import data_folder

SAMPLES = Path(__file__).parents[1] / "samples"
PEERS = Path(__file__).with_name("peers.py")
STORED_RULES = Path(__file__).with_name("stored-values.md")
FINISHED = (0, 1, 3)
"""Exit statuses: done, breaches found, and nothing settled."""

Line = Sequence[str | Path]


@dataclass(frozen=True)
class Job:
    """A `cached` job runs once before it is timed."""

    name: str
    line: Line
    peer: Line = ()
    cached: bool = False


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} | {self.megabytes:.0f}"


def ours(*arguments: str | Path) -> Line:
    return (sys.executable, "-m", "clausecheck", *arguments)


def peer(*arguments: str | Path) -> Line:
    return (sys.executable, PEERS, *arguments)


def api(call: str) -> Line:
    return (sys.executable, "-c", f"import clausecheck; clausecheck.{call}")


def sample_jobs(scratch: Path) -> Iterator[Job]:
    code, office = SAMPLES / "code-2025.pdf", SAMPLES / "office.ifc"
    check = ours("check", office, "--code", code, "-o", scratch / "r.html")
    yield Job("`--help`", ours("--help"))
    yield Job("`cache`", ours("cache"))
    yield Job("`explain`", ours("explain", "Stairs shall be at least 900 mm wide."))
    yield Job("`tag`, sample text", ours("tag", SAMPLES / "code.txt"))
    yield Job("`rules`, sample", ours("rules", code))
    yield Job("`ask`, sample", ours("ask", code, "stair.riser_height", "--is", "public stair"))
    yield Job("`measure`, sample", ours("measure", office), peer("tessellate", office))
    yield Job("`check`, sample PDF", check)
    yield Job("`check`, sample PDF, cached", check, cached=True)
    yield Job("`init`, sample", ours("init", office, "--code", code, "-o", scratch / "once/p.toml"))
    yield Job("`diff`, samples", ours("diff", code, SAMPLES / "code-2028.pdf"))
    yield Job("`batch`, samples", ours("batch", SAMPLES / "jobs.toml", "-o", scratch / "once"))
    yield Job("API `check`, sample", api(f"check({str(office)!r}, {str(code)!r})"))


def real_jobs(data: Path, scratch: Path) -> Iterator[Job]:
    codes = {
        "Victoria, 547 pages": "au-victoria-building-regulations-2018.pdf",
        "Approved Document M2": "uk-approved-document-m-vol2-2015.pdf",
        "Approved Document B1": "uk-approved-document-b-vol1-2019-body.pdf",
    }
    for name, file in codes.items():
        code = data / "codes" / file
        extract = ours("extract", code, "-o", scratch / "r.json")
        yield Job(f"`extract`, {name}", extract, peer("text", code))
    yield Job(f"API `extract`, {name}", api(f"extract({str(code)!r})"))
    editions = [data / f"codes/us-ada-{year}-standards.md" for year in (1991, 2010)]
    yield Job("`diff`, ADA editions", ours("diff", *editions, "-o", scratch / "r.html"))
    ada, stored = scratch / "ada.json", scratch / "stored.json"
    run(ours("extract", editions[1], "-o", ada), scratch / "cache")
    run(ours("extract", STORED_RULES, "-o", stored), scratch / "cache")
    yield Job("`ask`, ADA rulebook", ours("ask", ada, "ramp.slope", "--is", "accessible route"))
    models = {
        "DigitalHub": "digitalhub-revit-ifc4.ifc",
        "KIT institute": "kit-institute-archicad-ifc4.ifc",
        "NIBS office": "nibs-office-revit-ifc2x3.ifc",
    }
    for name, file in models.items():
        model = data / "models" / file
        check = ours("check", model, "--code", ada, "-o", scratch / "r.html")
        yield Job(f"`check` to HTML, ADA rulebook, {name}", check, peer("tessellate", model))
        yield Job(f"the same, cached, {name}", check, cached=True)
        check = ours("check", model, "--code", stored, "-o", scratch / "r.json")
        tester = peer("ids", model, data / "cases/ada.ids", scratch / "r.json")
        yield Job(f"`check` of stored values, {name}", check, tester)
        yield Job(f"`measure`, {name}", ours("measure", model))
    yield Job(f"API `measure`, {name}", api(f"measure({str(model)!r})"))


def run(line: Line, cache: Path) -> Timing:
    environment = os.environ | {"CLAUSECHECK_CACHE": str(cache)}
    with tempfile.TemporaryFile() as errors:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=errors, env=environment)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = (process, *process.children(recursive=True))
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.05)
        seconds = time.perf_counter() - start
        errors.seek(0)
        message = errors.read().decode(errors="replace")
    if process.returncode not in FINISHED or "Traceback" in message:
        sys.exit(f"{' '.join(map(str, line))} failed:\n{message}")
    return Timing(seconds, peak / 1e6)


def timed(line: Line, scratch: Path, repeats: int, cached: bool = False) -> Timing:
    timings = []
    for repeat in range(repeats + cached):
        shutil.rmtree(scratch / "once", ignore_errors=True)
        if not (cached and repeat):
            shutil.rmtree(scratch / "cache", ignore_errors=True)
        timings.append(run(line, scratch / "cache"))
    timings = timings[cached:]
    return Timing(statistics.median(t.seconds for t in timings), max(t.megabytes for t in timings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", default="", help="time the jobs whose name holds this")
    options = parser.parse_args()
    # Installing compiles the peers' source, but not that of an editable package.
    compileall.compile_dir(Path(clausecheck.__file__).parent, quiet=2)
    print("| job | s | MB | peer, s | peer, MB | times faster |\n|" + " --- |" * 6)
    with tempfile.TemporaryDirectory() as folder:
        scratch, data = Path(folder), data_folder()
        if not data.is_dir():
            print("No reference data, so only the samples are timed.", file=sys.stderr)
        for job in (*sample_jobs(scratch), *(real_jobs(data, scratch) if data.is_dir() else ())):
            if options.only not in job.name:
                continue
            own = timed(job.line, scratch, options.repeats, job.cached)
            beside = " | | "
            if job.peer:
                other = timed(job.peer, scratch, options.repeats)
                ratio = other.seconds / own.seconds
                beside = f"{other} | {ratio:.1f}"
            print(f"| {job.name} | {own} | {beside} |", flush=True)


if __name__ == "__main__":
    main()
