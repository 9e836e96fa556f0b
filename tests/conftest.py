import os
from pathlib import Path

import pytest
from hypothesis import settings

# The tests' small batches gain nothing from threads, which crawl on a busy machine.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real codes, models and keys, which is not part of the project."""
    folder = Path(os.environ.get("CLAUSECHECK_DATA", Path(__file__).parents[2] / "shared"))
    if not folder.is_dir():
        pytest.skip("no reference data: set CLAUSECHECK_DATA")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAUSECHECK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
