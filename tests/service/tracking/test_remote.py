"""A remote MLflow server with a password and a private CA: the shared server's, behind a proxy."""

import asyncio
import shutil

import httpx
import pytest

from rolltune.service.settings import Settings
from rolltune.service.tracking.links import known_ui, mlflow_link
from rolltune.service.tracking.redaction import without_secrets
from rolltune.service.tracking.remote import remote_client
from support.front_server import in_front_of
from support.mirroring import assert_whole, catch_up
from support.product import answers, wait_for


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

    async def ask_as_the_proxy_does():
        async with remote_client(known_ui(settings), 10) as client:
            return (await client.get("health")).status_code

    succeed()
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    untrusted = catch_up(logged_in_with("right")).mirror_error
    assert "MLFLOW_TRACKING_SERVER_CERT_PATH" in untrusted and "right" not in untrusted
    with pytest.raises(httpx.ConnectError, match="CERTIFICATE_VERIFY_FAILED"):
        asyncio.run(ask_as_the_proxy_does())

    monkeypatch.setenv("MLFLOW_TRACKING_SERVER_CERT_PATH", str(tmp_path / "ca.pem"))
    refused = catch_up(logged_in_with("wrong")).mirror_error
    assert "MLflow refuses the login" in refused and "wrong" not in refused

    job = catch_up(right := logged_in_with("right"))
    assert_whole(right, job)
    assert mlflow_link(job, known_ui(right)).url.startswith(f"https://{address}/#/experiments/")
    assert asyncio.run(ask_as_the_proxy_does()) == 200

    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"https://{address}")
    monkeypatch.setenv("MLFLOW_TRACKING_USERNAME", "me")
    monkeypatch.setenv("MLFLOW_TRACKING_PASSWORD", "right")
    assert asyncio.run(ask_as_the_proxy_does()) == 200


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
