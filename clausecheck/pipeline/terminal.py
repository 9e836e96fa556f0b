"""Progress bars, on a terminal only."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from clausecheck.progress import Progress, silent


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
