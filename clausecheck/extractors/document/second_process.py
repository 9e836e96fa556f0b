"""Read a code in a second process, which leaves this one free for other work."""

import gc
import pickle
import sys
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clausecheck.errors import InputError
from clausecheck.processes import start_module
from clausecheck.progress import Progress

if TYPE_CHECKING:
    from clausecheck.extractors.document.provisions import Document


def read_apart(
    path: Path, progress: Progress, meanwhile: Callable[[], object]
) -> "Document | None":
    """As `read_document`, or None if the process did not start or finish.

    `meanwhile` is called after the first page, so that a refusal need not wait for it.
    """
    with closing(_messages(path)) as messages:
        for count, message in enumerate(messages):
            if isinstance(message, InputError):
                raise message
            if not isinstance(message, tuple):
                return message
            progress(*message)
            if not count:
                meanwhile()
    return None


def _messages(path: Path) -> Generator[Any, None, None]:
    ended = suppress(OSError, EOFError, pickle.UnpicklingError)
    with ended, start_module(__name__, str(path)) as process:
        try:
            while process.stdout:
                yield pickle.load(process.stdout)
        finally:
            process.kill()


def _send(message: object) -> None:
    sys.stdout.buffer.write(pickle.dumps(message))
    sys.stdout.buffer.flush()


def _serve(path: Path) -> None:
    from clausecheck.extractors.document.reader import read_document

    try:
        _send(read_document(path, lambda *step: _send(step)))
    except InputError as error:
        _send(error)


if __name__ == "__main__":
    gc.disable()  # Reading makes many objects and few cycles.
    _serve(Path(sys.argv[1]))
