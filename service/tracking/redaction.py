"""Keeping MLflow's credentials out of messages. Its errors quote whole URLs."""

import os
import re
from urllib.parse import unquote

# A URL's login, and its query, which may hold a password or a signature.
_IN_A_URL = re.compile(r"(?<=://)[^/\s]*@|(?<=\w)\?[\w-]+=[^\s'\")]*")
_PASSWORD = re.compile(r"://[^:/]*:(.+)@")


def without_secrets(text: str) -> str:
    secrets = [os.environ.get(f"MLFLOW_TRACKING_{name}") for name in ("PASSWORD", "TOKEN")]
    if found := _PASSWORD.search(os.environ.get("MLFLOW_TRACKING_URI", "")):
        secrets += [found[1], unquote(found[1])]
    text = _IN_A_URL.sub("", text)
    for secret in filter(None, secrets):
        text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", text)
    return text
