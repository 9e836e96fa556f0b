"""Errors that users can act on."""

from pathlib import Path


class InputError(Exception):
    """A file or an argument cannot be used. The message names it and the cause."""

    def __init__(self, where: Path | str, cause: str) -> None:
        super().__init__(where, cause)
        self.where = where
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}"
