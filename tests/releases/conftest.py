import json
from pathlib import Path

import pytest

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/expected.json"))


@pytest.fixture(scope="session", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder that write_fixtures.py wrote with a released version."""
    return request.param


@pytest.fixture(scope="session")
def expected(release):
    """What that version answered."""
    return json.loads((release / "expected.json").read_text())
