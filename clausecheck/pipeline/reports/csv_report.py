"""The findings as CSV, a row for each."""

import csv
import io

from clausecheck.pipeline.listings import inert
from clausecheck.pipeline.reports.content import Report
from clausecheck.pipeline.reports.rows import FINDING_COLUMNS, finding_rows


def render(report: Report) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(FINDING_COLUMNS)
    writer.writerows(map(inert, row) for row in finding_rows(report))
    # Without the byte order mark, Excel reads the file in the system's legacy encoding.
    return out.getvalue().encode("utf-8-sig")
