"""Work that several modules need, done once."""

from collections.abc import Callable
from typing import Any, Self, TypeVar

T = TypeVar("T")


class Sharing:
    def __init__(self) -> None:
        self._shared: dict[Callable[[Any], Any], Any] = {}

    def shared(self, work_out: Callable[[Self], T]) -> T:
        """The result of a function of this whole object, worked out once for all modules."""
        if work_out not in self._shared:
            self._shared[work_out] = work_out(self)
        result: T = self._shared[work_out]
        return result
