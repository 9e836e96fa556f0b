"""How sure the frame reader must be. `python -m training.frames.calibrate` shows what each buys."""

SURE_LIMIT = 0.65
"""Below this chance of its role, direction and measure, a limit is in doubt."""

POSSIBLE_MEASURE = 0.35
"""A measure that was not chosen, but has this chance, gives a rule in doubt."""

SURE_CONDITION = 0.6
"""Below this chance that a phrase is a condition, or that none was missed, a rule is in doubt."""
