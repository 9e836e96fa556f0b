"""What a batch found, as an index page, JSON, CSV and a few lines for the terminal."""

import io
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from clausecheck.pipeline.batch.history import History
from clausecheck.pipeline.batch.tasks import Result
from clausecheck.pipeline.files import write_atomically
from clausecheck.pipeline.listings import Row, write_rows
from clausecheck.pipeline.reports.templating import render_page
from clausecheck.pipeline.statuses import BAD_INPUT, status_of
from clausecheck.reasoning.findings import Outcome

FORMAT = 1
OVERVIEW_FILES = ("index.html", "summary.json", "summary.csv")
_PAIR_COUNTS = (*(outcome.value for outcome in Outcome), "not_applicable", "not_checked")
_CODE_COUNTS = ("rules", "requirements", "manual")


@dataclass(frozen=True)
class CodeRow:
    code: str
    files: Sequence[Path]
    result: Result


@dataclass(frozen=True)
class PairRow:
    building: str
    code: str
    files: Sequence[Path]
    result: Result


@dataclass(frozen=True)
class Overview:
    folder: Path
    codes: Sequence[CodeRow]
    pairs: Sequence[PairRow]
    histories: Sequence[History] = ()

    @property
    def errors(self) -> list[str]:
        return list(dict.fromkeys(result.error for result in self._results if result.error))

    @property
    def unread(self) -> list[str]:
        return list(dict.fromkeys(part for result in self._results for part in result.unread))

    @property
    def _results(self) -> list[Result]:
        return [*(row.result for row in self.codes), *(row.result for row in self.pairs)]

    def exit_status(self, fail_on: str) -> int:
        if self.errors:
            return BAD_INPUT
        outstanding = [outcome for row in self.pairs for outcome in row.result.outstanding]
        outstanding += [Outcome.REVIEW] if self.unread else []
        checked = not self.pairs or any(not row.result.remark for row in self.pairs)
        return status_of(outstanding, fail_on, checked=checked)

    def __str__(self) -> str:
        read = sum(not row.result.error for row in self.codes)
        done = [row.result for row in self.pairs if not row.result.error]
        failing = sum(Outcome.FAIL in result.outstanding for result in done)
        return (
            f"{read} of {len(self.codes)} codes read, {len(done)} of {len(self.pairs)} checks "
            f"done, {failing} with a fail: see {self.folder / 'index.html'}"
        )


def write_overview(overview: Overview) -> None:
    folder = overview.folder
    page_file, json_file, csv_file = (folder / name for name in OVERVIEW_FILES)
    codes = [_row(row, _CODE_COUNTS, folder) for row in overview.codes]
    pairs = [{"building": r.building} | _row(r, _PAIR_COUNTS, folder) for r in overview.pairs]
    summary = {
        "kind": "clausecheck batch",
        "format": FORMAT,
        "unread": overview.unread,
        "codes": codes,
        "checks": pairs,
        "histories": list(map(asdict, overview.histories)),
    }
    write_atomically(json_file, json.dumps(summary, indent=1).encode() + b"\n")
    table = io.StringIO()
    write_rows(pairs or codes, "csv", (), table)
    write_atomically(csv_file, table.getvalue().encode("utf-8-sig"))
    page = render_page(
        "batch.html",
        codes=codes,
        unread=overview.unread,
        errors=overview.errors,
        histories=overview.histories,
        buildings=list(dict.fromkeys(row.building for row in overview.pairs)),
        columns=list(dict.fromkeys(row.code for row in overview.pairs)),
        cells={(row["building"], row["code"]): row for row in pairs},
    )
    write_atomically(page_file, page)


def _row(row: CodeRow | PairRow, counts: Sequence[str], folder: Path) -> Row:
    result = row.result
    file = min(row.files, key=lambda path: path.suffix != ".html", default=None)
    return {
        "code": row.code,
        **{name: result.counts.get(name) for name in counts},
        "file": file.relative_to(folder).as_posix() if file and not result.error else None,
        "remark": result.remark,
        "error": result.error,
        "unread": "; ".join(result.unread) or None,
    }
