"""Exit statuses."""

from collections.abc import Iterable

FOUND_BREACHES = 1
BAD_INPUT = 2
NOTHING_CHECKED = 3
INTERNAL_ERROR = 70
INTERRUPTED = 130
PIPE_CLOSED = 141

THRESHOLDS = {
    "fail": ("fail",),
    "review": ("fail", "review"),
    "unknown": ("fail", "review", "unknown"),
    "never": (),
}


def status_of(outcomes: Iterable[str], fail_on: str, *, checked: bool) -> int:
    if any(outcome in THRESHOLDS[fail_on] for outcome in outcomes):
        return FOUND_BREACHES
    return 0 if checked else NOTHING_CHECKED
