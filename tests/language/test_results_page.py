import json

from training.record_results import PAGE, RESULTS, with_tables


def test_the_docs_tables_show_the_recorded_results():
    page = PAGE.read_text(encoding="utf-8")
    results = json.loads(RESULTS.read_text(encoding="utf-8"))
    assert with_tables(page, results) == page != with_tables(page, {})
