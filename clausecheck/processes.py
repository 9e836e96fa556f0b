"""Run one of our modules in a process of its own, and exchange objects with it over pipes.

It is a plain subprocess: `multiprocessing` would run the caller's script again, and the workers of
a pool may not use it.
"""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import IO, Any


class ProcessEndedError(Exception):
    """The other process crashed, was killed or has finished."""


class Channel:
    """One end of the pipes between two processes."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing

    def send(self, message: object) -> None:
        try:
            self._outgoing.write(pickle.dumps(message))
            self._outgoing.flush()
        except OSError as error:
            raise ProcessEndedError from error

    def receive(self) -> Any:
        try:
            return pickle.load(self._incoming)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise ProcessEndedError from error


class ChildProcess(Channel):
    """The module runs as a script, with this process's import path, and calls `to_parent`."""

    def __init__(self, module: str, *arguments: str) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        assert self._process.stdout and self._process.stdin
        super().__init__(self._process.stdout, self._process.stdin)

    def kill(self) -> None:
        """Another thread may call it, to end a wait in `receive`."""
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError), self._process:
            self.kill()


def to_parent() -> Channel:
    """The child's end. What its libraries print is kept out of it."""
    outgoing = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return Channel(sys.stdin.buffer, outgoing)
