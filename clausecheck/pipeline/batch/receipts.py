"""Proof that a task is done, so that a rerun does only what is left."""

import hashlib
from contextlib import suppress
from functools import cache as remembered
from pathlib import Path

from pydantic import BaseModel, ValidationError

from clausecheck.errors import InputError
from clausecheck.pipeline import cache
from clausecheck.pipeline.batch.tasks import Result, Task
from clausecheck.pipeline.extract import NetworkChoice, reader_identity
from clausecheck.pipeline.files import content_hash, edition_of, write_atomically
from clausecheck.pipeline.measure import measuring_identity


class _Receipt(BaseModel):
    key: str
    outputs: list[str]
    result: Result


class Receipts:
    """A receipt holds while the task, its inputs, its outputs and the program are unchanged."""

    def __init__(self, folder: Path, choice: NetworkChoice) -> None:
        self._folder = folder
        jobs = cache.program_hash(("pipeline",), ())
        self._program = (reader_identity(choice), measuring_identity(), jobs)
        self._first_seen = remembered(lambda path: (edition_of(path), content_hash(path)))

    def find(self, task: Task) -> Result | None:
        with suppress(OSError, InputError, ValidationError):
            key = self._key(task)  # first, so that inputs are hashed before the task reads them
            receipt = _Receipt.model_validate_json(self._path(task).read_bytes())
            if receipt.key == key and receipt.outputs == list(map(content_hash, task.outputs)):
                return receipt.result
        return None

    def keep(self, task: Task, result: Result) -> None:
        """Unless an input was edited since it was hashed: the task may have read either text."""
        with suppress(InputError):
            if any(edition_of(path) != self._first_seen(path)[0] for path in task.inputs):
                return
            outputs = list(map(content_hash, task.outputs))
            receipt = _Receipt(key=self._key(task), outputs=outputs, result=result)
            write_atomically(self._path(task), receipt.model_dump_json().encode())

    def _key(self, task: Task) -> str:
        hashes = [self._first_seen(path)[1] for path in task.inputs]
        return cache.key("task", task, hashes, self._program)

    def _path(self, task: Task) -> Path:
        return self._folder / f"{hashlib.sha256(repr(task.outputs).encode()).hexdigest()[:20]}.json"
