"""The HTML report: data for the page, which `templates/report/` shows."""
