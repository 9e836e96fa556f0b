"""Check IFC building models against building codes: `extract`, `measure`, `check`, `ask`."""

from typing import TYPE_CHECKING

from clausecheck.errors import InputError

if TYPE_CHECKING:
    from clausecheck.pipeline.api import ask, check, extract, measure

__all__ = ["InputError", "ask", "check", "extract", "measure"]
__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    """Load the pipeline on first use, so that `--help` does not wait for it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    from clausecheck.pipeline import api

    return getattr(api, name)
