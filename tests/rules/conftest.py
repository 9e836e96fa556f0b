import pytest

from clausecheck.extractors.document.reader import read_document
from clausecheck.extractors.rules.builder import build_rulebook
from tests.rules.written import WrittenNetworks


@pytest.fixture(scope="session")
def document(tmp_path_factory):
    path = tmp_path_factory.mktemp("written") / "code.md"

    def read(markdown):
        path.write_text(markdown, encoding="utf-8")
        return read_document(path)

    return read


@pytest.fixture
def compose(document):
    """The rulebook of a Markdown code with written frames, all of which must be asked for."""

    def build(marked, change=None):
        networks = WrittenNetworks(marked, change)
        book = build_rulebook(document(networks.text), networks)
        assert not networks.unread
        return book

    return build
