"""A remote MLflow server with a password and a private CA: the shared server's, behind a proxy."""

import asyncio
import shutil

import httpx
import pytest

from rolltune.service.api.routes import mlflow_ui
from rolltune.service.settings import Settings
from rolltune.service.tracking.links import known_ui, mlflow_link
from rolltune.service.tracking.redaction import without_secrets
from support.apps import app_without_queue
from support.front_server import in_front_of
from support.mirroring import assert_whole, catch_up
from support.product import answers, detail, wait_for


@pytest.fixture
def address(server, tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed.")
    wait_for(lambda: answers(f"{server.mlflow}/health"))
    with in_front_of(server.mlflow, "me:right", tmp_path) as address:
        yield address


@pytest.fixture
def settings(home, address):
    return Settings(home=home, MLFLOW_TRACKING_URI=f"https://{address}")


def test_it_takes_the_right_password_and_ca_and_says_which_is_wrong(
    settings, address, succeed, tmp_path, monkeypatch
):
    def logged_in_with(password):
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"https://me:{password}@{address}")
        return Settings(home=settings.home)

    def through_the_proxy():
        mlflow_ui._client.cache_clear()
        guarded = Settings(home=settings.home, api_token="secret")
        app = app_without_queue(guarded, mlflow_ui=known_ui(settings))
        client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")
        return asyncio.run(client.get("/mlflow/health", headers={"Authorization": "Bearer secret"}))

    succeed()
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    untrusted = catch_up(logged_in_with("right")).mirror_error
    assert "MLFLOW_TRACKING_SERVER_CERT_PATH" in untrusted and "right" not in untrusted
    assert "CERTIFICATE_VERIFY_FAILED" in detail(through_the_proxy(), 503)

    monkeypatch.setenv("MLFLOW_TRACKING_SERVER_CERT_PATH", str(tmp_path / "ca.pem"))
    refused = catch_up(logged_in_with("wrong")).mirror_error
    assert "MLflow refuses the login" in refused and "wrong" not in refused
    assert "MLflow refuses" in detail(through_the_proxy(), 502)

    job = catch_up(right := logged_in_with("right"))
    assert_whole(right, job)
    assert mlflow_link(job, known_ui(right)).url.startswith(f"https://{address}/#/experiments/")
    assert through_the_proxy().status_code == 200

    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"https://{address}")
    monkeypatch.setenv("MLFLOW_TRACKING_USERNAME", "me")
    monkeypatch.setenv("MLFLOW_TRACKING_PASSWORD", "right")
    assert through_the_proxy().status_code == 200


@pytest.mark.parametrize(
    "text",
    [
        "API request to https://me:se@cret@host/api failed",
        "No driver for 'postgresql://db/mlflow?password=secret'",
        "403 for url: https://bucket/model?X-Amz-Signature=secret&part=1",
        "Invalid url: https://me:se/cret@host",
    ],
)
def test_no_secret_is_left_in_an_error(text, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "https://me:se/cret@host")
    assert "cret" not in without_secrets(text) and text[:12] in without_secrets(text)
