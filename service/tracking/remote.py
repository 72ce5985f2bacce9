"""Reaching a remote MLflow server with the credentials and trust that MLflow's own client has.

MLflow is not asked for them, since importing it would double the API's memory.
"""

import os
import ssl
from configparser import ConfigParser
from pathlib import Path

import httpx

from rolltune.roll.errors import RolltuneError
from rolltune.service.network import is_loopback

_AUTHORITIES = "MLFLOW_TRACKING_SERVER_CERT_PATH", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"


def remote_client(address: str, timeout_s: float) -> httpx.AsyncClient:
    url = httpx.URL(os.environ.get("MLFLOW_TRACKING_URI") or address)
    login, token = None if url.userinfo else _login(), _setting("TOKEN")
    return httpx.AsyncClient(
        base_url=url,
        auth=login,
        headers={"Authorization": f"Bearer {token}"} if token else {},
        verify=_trust() if url.scheme == "https" else True,
        timeout=timeout_s,
        trust_env=not is_loopback(url.host),
    )


def _login() -> tuple[str, str] | None:
    file = ConfigParser()
    file.read(Path("~/.mlflow/credentials").expanduser())
    name, password = (
        _setting(key) or file.get("mlflow", f"mlflow_tracking_{key}", fallback="")
        for key in ("USERNAME", "PASSWORD")
    )
    return (name, password) if name and password else None


def _trust() -> ssl.SSLContext:
    authority = next(filter(None, map(os.environ.get, _AUTHORITIES)), None)
    try:
        if _setting("INSECURE_TLS").lower() in ("true", "1"):
            context = httpx.create_ssl_context(verify=False)
        elif authority is None:
            context = httpx.create_ssl_context()
        elif Path(authority).is_dir():
            context = ssl.create_default_context(capath=authority)
        else:
            context = ssl.create_default_context(cafile=authority)
        if certificate := _setting("CLIENT_CERT_PATH"):
            context.load_cert_chain(certificate)
    except OSError as error:
        raise RolltuneError(f"Cannot load the certificates for MLflow: {error}") from error
    return context


def _setting(name: str) -> str:
    return os.environ.get(f"MLFLOW_TRACKING_{name}", "")
