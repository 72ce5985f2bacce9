"""Only Python can give a loss, so the other doors neither offer nor take `own-loss`."""

import pytest
from fastapi.testclient import TestClient

from rolltune.roll import InputError
from rolltune.service.cli.spec_file import build_spec
from rolltune.service.settings import Settings
from support.apps import app_without_queue

SPEC = {"label": "y", "methods": ["own-loss"]}


def test_rest_refuses_it_and_does_not_list_it(home):
    api = TestClient(app_without_queue(Settings(home=home)), base_url="http://localhost")
    answer = api.post("/v1/jobs", json=SPEC | {"dataset": "any"})
    assert answer.status_code == 422 and "tune(X, y, loss=...)" in answer.text
    listed = api.get("/v1/methods").text
    assert '"ensemble"' in listed and "own-loss" not in listed


def test_the_command_line_refuses_it():
    with pytest.raises(InputError, match="only Python can give"):
        build_spec(None, SPEC, {})
