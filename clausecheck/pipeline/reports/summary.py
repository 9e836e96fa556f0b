"""The few lines that the terminal gets."""

from clausecheck.reasoning.findings import Assessment


def summary(assessment: Assessment) -> str:
    return ", ".join(f"{n} {name.replace('_', ' ')}" for name, n in assessment.counts.items())
