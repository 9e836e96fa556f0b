import pytest

from clausecheck.extractors.document.reader import read_document
from clausecheck.extractors.language.networks import load_networks
from clausecheck.extractors.rules.builder import build_rulebook
from clausecheck.reasoning.language.printing import format_clause


@pytest.fixture(scope="session")
def networks():
    return load_networks()


@pytest.fixture
def document(tmp_path):
    """A Markdown code; each argument is a paragraph."""

    def read(*paragraphs):
        path = tmp_path / "code.md"
        path.write_text("\n\n".join(paragraphs), encoding="utf-8")
        return read_document(path)

    return read


@pytest.fixture
def rulebook(document, networks):
    return lambda *paragraphs: build_rulebook(document(*paragraphs), networks)


@pytest.fixture
def clauses(rulebook):
    """The code's clauses in the notation, in lower case and without "for every"."""

    def printed(*paragraphs):
        texts = (format_clause(rule.clause) for rule in rulebook(*paragraphs).rules)
        return [" ".join(text.lower().split()[2:]) for text in texts]

    return printed
