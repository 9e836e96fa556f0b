"""How a stage tells its caller how far it is."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]
"""Called with the stage's name, the work done and the total."""


def silent(stage: str, done: int, total: int) -> None:
    """The default: report nothing."""
