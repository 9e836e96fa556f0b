"""Read a code in a second process, which leaves this one free for other work."""

import gc
import sys
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clausecheck.errors import InputError
from clausecheck.processes import ChildProcess, ProcessEndedError, to_parent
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
    with suppress(OSError, ProcessEndedError), closing(ChildProcess(__name__, str(path))) as reader:
        while True:
            yield reader.receive()


def _serve(path: Path) -> None:
    from clausecheck.extractors.document.reader import read_document

    send = to_parent().send
    try:
        send(read_document(path, lambda *step: send(step)))
    except InputError as error:
        send(error)


if __name__ == "__main__":
    gc.disable()  # Reading makes many objects and few cycles.
    _serve(Path(sys.argv[1]))
