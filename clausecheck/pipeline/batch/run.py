"""Run a jobs file: read each code once, measure each building once, then check the pairs."""

import os
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from clausecheck.pipeline.batch.executors import cluster_executor, local_executor
from clausecheck.pipeline.batch.index import CodeRow, Overview, PairRow, write_overview
from clausecheck.pipeline.batch.jobs import Jobs, read_jobs
from clausecheck.pipeline.batch.receipts import Receipts
from clausecheck.pipeline.batch.tasks import (
    Comparison,
    Extraction,
    Measurement,
    Result,
    Task,
    perform,
)
from clausecheck.pipeline.files import refuse_overwriting
from clausecheck.progress import Progress, silent

_WORK_FOLDER = ".work"
_MOST_WORKERS_BY_DEFAULT = 4
"""A worker may need a gigabyte."""


def run_batch(
    jobs_file: Path,
    output: Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Overview:
    jobs = read_jobs(jobs_file, output)
    extractions, pairs = _plan(jobs)
    measurements = dict.fromkeys(pair.measurement for pair in pairs.values())
    tasks: list[Task] = [*extractions.values(), *measurements, *pairs.values()]
    refuse_overwriting((path for task in tasks for path in task.outputs), jobs.codes)
    workers = workers or min(os.cpu_count() or 1, _MOST_WORKERS_BY_DEFAULT)
    receipts = Receipts(jobs.output / _WORK_FOLDER, jobs.choice)
    with cluster_executor(scheduler) if scheduler else local_executor(workers) as executor:
        results = _complete(tasks, executor, receipts, progress)
    overview = Overview(
        jobs.output,
        [CodeRow(jobs.codes[code], t.outputs, results[t]) for code, t in extractions.items()],
        [PairRow(*names, task.outputs, results[task]) for names, task in pairs.items()],
    )
    write_overview(overview)
    return overview


def _plan(jobs: Jobs) -> tuple[dict[Path, Extraction], dict[tuple[str, str], Comparison]]:
    extractions = {
        code: Extraction(code, jobs.choice, (jobs.output / "rulebooks" / f"{name}.json",))
        for code, name in jobs.codes.items()
    }
    measurements: dict[tuple[Path, ...], Measurement] = {}
    pairs = {}
    for site in jobs.sites:
        measured = Measurement(site.models, (jobs.output / _WORK_FOLDER / f"{site.name}.building",))
        measurement = measurements.setdefault(site.models, measured)
        for codes in site.code_sets:
            name = "+".join(jobs.codes[code] for code in codes)
            folder = jobs.output / "buildings" / site.name
            reports = tuple(folder / f"{name}{suffix}" for suffix in jobs.suffixes)
            read = tuple(extractions[code] for code in codes)
            pairs[site.name, name] = Comparison(read, measurement, site.project, reports)
    return extractions, pairs


def _complete(
    tasks: Sequence[Task], executor: Executor, receipts: Receipts, progress: Progress
) -> dict[Task, Result]:
    results = {task: result for task in tasks if (result := receipts.find(task))}
    waiting = [task for task in tasks if task not in results]
    running: dict[Future[Result], Task] = {}

    def finish(task: Task, result: Result) -> None:
        results[task] = result
        if any(results[need].provisional for need in _needs(task) if need in results):
            results[task] = result = replace(result, provisional=True)
        if not result.error:
            return None if result.provisional else receipts.keep(task, result)
        for stale in task.outputs:  # an earlier run's report would pass for this one's
            with suppress(OSError):
                stale.unlink()
        return None

    while waiting or running:
        blocked = []
        for task in waiting:
            needs = [results.get(need) for need in _needs(task)]
            if failed := next((need for need in needs if need and need.error), None):
                finish(task, failed)
            elif all(needs):
                running[executor.submit(perform, task)] = task
            else:
                blocked.append(task)
        waiting = blocked
        progress("Running jobs", len(results), len(tasks))
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            task = running.pop(future)
            finish(task, _result_of(future, task))
    return results


def _needs(task: Task) -> Sequence[Task]:
    return task.needs if isinstance(task, Comparison) else ()


def _result_of(future: Future[Result], task: Task) -> Result:
    try:
        return future.result()
    except Exception as error:  # whatever went wrong, the other jobs go on
        names = ", ".join(path.name for path in task.inputs)
        return Result(error=f"{names}: {error or type(error).__name__}")
