"""Copy the scores of finished runs into results.json, and remake the tables of docs/taggers.md.

Usage: python training/record_results.py
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
TAGGERS, RESULTS = HERE / "build" / "taggers", HERE / "results.json"
TABLES, PAGE = HERE / "tables.json", HERE.parent / "docs" / "taggers.md"
TABLE = re.compile(r"(?m)^(<!-- table: (\S+) -->\n)(?:\|.*\n)*")
NOT_KEPT = ("by_label", "confusion")

Record = dict[str, Any]


def record_of(outcome: Record) -> Record:
    history = outcome["history"]
    record = {
        "sentences and words": outcome["sizes"],
        "epochs": "+".join(str(len(losses)) for losses in history["losses"]),
        "cpu_seconds": round(history["cpu_seconds"]),
        "rules": outcome["rule_count"],
    }
    for key in ("scores", "without_rules"):
        for test, layers in outcome[key].items():
            for layer, scores in layers.items():
                kept = {name: value for name, value in scores.items() if name not in NOT_KEPT}
                if key == "scores":
                    record |= _percentages(kept, f"{test}.{layer}")
                elif outcome["rule_count"]:
                    bare = {"accuracy": kept["accuracy"], "weighted": kept["weighted"]}
                    record |= _percentages(bare, f"bare.{test}.{layer}")
    return record


def _percentages(value: Any, name: str) -> Record:
    """Nested scores under dotted names. Of a group of sentences only the F1 is kept."""
    if isinstance(value, float):
        return {name: round(100 * value, 2)}
    if not isinstance(value, dict):
        return {}
    if ".by_" in name and "f1" in value:
        return _percentages(value["f1"], name)
    return {k: v for key in value for k, v in _percentages(value[key], f"{name}.{key}").items()}


def table_lines(table: Record, results: dict[str, Record]) -> Iterator[str]:
    """A column names a field of the results or, as `paper.N`, the Nth entry of the row."""
    yield f"| recipe | {' | '.join(table['columns'])} |\n"
    yield "| --- " * (len(table["columns"]) + 1) + "|\n"
    for pattern, published in table["rows"].items():
        for run in (name for name in results if re.fullmatch(pattern, name)):
            fields = results[run] | {f"paper.{n}": each for n, each in enumerate(published, 1)}
            cells = (_cell(fields, field) for field in table["columns"].values())
            yield f"| `{run}` | {' | '.join(cells)} |\n"


def _cell(fields: Record, field: str) -> str:
    """A run without rules has one score, with them and without."""
    value = fields.get(field, fields.get(field.removeprefix("bare."), ""))
    return f"{value:.2f}" if isinstance(value, float) else str(value)


def with_tables(page: str, results: dict[str, Record]) -> str:
    tables = _read(TABLES)
    return TABLE.sub(lambda mark: mark[1] + "".join(table_lines(tables[mark[2]], results)), page)


def _read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def main() -> None:
    results = _read(RESULTS) if RESULTS.exists() else {}
    for path in TAGGERS.rglob("outcome.json"):
        results[path.parent.relative_to(TAGGERS).as_posix()] = record_of(_read(path))
    results = dict(sorted(results.items()))
    RESULTS.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    PAGE.write_text(with_tables(PAGE.read_text(encoding="utf-8"), results), encoding="utf-8")


if __name__ == "__main__":
    main()
