"""Reports: one list of findings, put into words once and written in each format."""
