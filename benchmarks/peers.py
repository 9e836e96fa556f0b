"""What other tools do with the same files, each as a process that imports only its own library."""

import sys


def text(code: str) -> None:
    import pdfplumber

    with pdfplumber.open(code) as pdf:
        for page in pdf.pages:
            page.extract_text()
            page.close()


def tessellate(model: str) -> None:
    import ifcopenshell
    import ifcopenshell.geom

    file = ifcopenshell.open(model)
    for _ in ifcopenshell.geom.iterator(ifcopenshell.geom.settings(), file, 2):
        pass


def ids(model: str, specification: str, report: str) -> None:
    import ifcopenshell
    import ifctester.ids
    import ifctester.reporter

    file = ifcopenshell.open(model)
    checks = ifctester.ids.open(specification)
    checks.validate(file)
    reporter = ifctester.reporter.Json(checks)
    reporter.report()
    reporter.to_file(report)


if __name__ == "__main__":
    {"text": text, "tessellate": tessellate, "ids": ids}[sys.argv[1]](*sys.argv[2:])
