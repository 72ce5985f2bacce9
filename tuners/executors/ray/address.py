"""Which ways of reaching Ray can be used. Ray itself is not imported here."""

import os
import sys

from rolltune.roll.errors import InputError

_NO_CLIENT = (
    "Ray Client (ray://) cannot be used, since rolltune has to join the cluster as a node. "
    "Set RAY_ADDRESS to the head's HOST:PORT, usually port 6379, on a machine in the cluster's "
    "network. Or run `rolltune serve` there, and send it jobs with --server or a Client."
)


def ray_address() -> str:
    """RAY_ADDRESS, or "" if it is not set. Raises `InputError` for a URL."""
    address = os.environ.get("RAY_ADDRESS", "").strip()
    scheme, is_url, _ = address.partition("://")
    if is_url and scheme.lower() == "ray":
        raise InputError(f"RAY_ADDRESS: {_NO_CLIENT}")
    if is_url:
        raise InputError(
            f"RAY_ADDRESS: Give the head as HOST:PORT, usually port 6379, without {scheme}://."
        )
    return address


def is_driver() -> bool:
    """Whether this process has started Ray. Raises `InputError` if it did so through Ray Client."""
    if (ray := sys.modules.get("ray")) is None or not ray.is_initialized():
        return False
    if ray.util.client.ray.is_connected():
        raise InputError(f"executor: This process is connected to Ray as a client. {_NO_CLIENT}")
    return True
