"""Progress bars, and text that is safe to print."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from clausecheck.progress import Progress, silent
from clausecheck.reading import legible

_CONTROL_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """Without the codes that a terminal would obey; a name in a model may hold any."""
    return _CONTROL_CODES.sub(" ", legible(text))


def one_line(text: str) -> str:
    return " ".join(harmless(text).splitlines()).replace("\t", " ")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return

    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True, markup=False)
    with rich.progress.Progress(console=console, transient=True, redirect_stdout=False) as bars:
        tasks: dict[str, rich.progress.TaskID] = {}

        def advance(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield advance
