import runpy
import shutil
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(params=sorted(path.name for path in FIXTURES.glob("[0-9]*")))
def stored(request, tmp_path):
    """A copy of what one release stored."""
    return shutil.copytree(FIXTURES / request.param, tmp_path / "stored")


@pytest.fixture(scope="session")
def tills():
    return runpy.run_path(str(FIXTURES / "tills.py"))["pipeline"]
