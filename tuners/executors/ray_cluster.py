"""The Ray cluster to use: the one at RAY_ADDRESS, or an embedded one that stays on this machine."""

import os
import secrets
import shutil
import site
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Self

from rolltune.roll.errors import RolltuneError
from rolltune.tuners.child_process import ChildProcess

ADDRESS_FILE = "address"
LOOPBACK_SWITCH = "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"
DRIVER_ENVIRONMENT = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0"}

_START_TIMEOUT_S = 180
# Ray's sockets lie some 70 characters below its folder, and a socket's path holds about 104.
_LONGEST_TEMP_PATH = 16


class RayCluster:
    """An embedded head starts in the background. Drivers need `credentials` as environment."""

    def __init__(self) -> None:
        self.credentials: dict[str, str] = {}
        self._head: ChildProcess | None = None
        self._external = os.environ.get("RAY_ADDRESS", "")
        if self._external not in ("", "local"):
            return
        temp = tempfile.gettempdir()
        parent = temp if len(temp) <= _LONGEST_TEMP_PATH else "/tmp"
        self._folder = Path(tempfile.mkdtemp(prefix="rolltune", dir=parent))
        # Even with usage statistics off, a head asks the cloud providers' metadata addresses
        # where it runs, unless its home has this file.
        (self._folder / "ray_bootstrap_config.yaml").write_text("{}\n")
        self.credentials = {
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": _token(),
            LOOPBACK_SWITCH: "0",
        }
        private_home = {"HOME": str(self._folder), "PYTHONUSERBASE": site.getuserbase()}
        self._head = ChildProcess(
            "rolltune.tuners.executors.ray_head",
            str(self._folder),
            log=self._folder / "head.log",
            environment=DRIVER_ENVIRONMENT | self.credentials | private_home,
            grace_s=15,
        )

    @property
    def is_embedded(self) -> bool:
        return self._head is not None

    def address(self) -> str | None:
        """None while the head is starting."""
        if self._head is None:
            return self._external
        if self._head.exit_status is not None:
            raise RolltuneError(f"The embedded Ray has stopped. {self._head.last_words()}")
        file = self._folder / ADDRESS_FILE
        return file.read_text() if file.exists() else None

    def wait_for_address(self) -> str:
        deadline = time.monotonic() + _START_TIMEOUT_S
        while (address := self.address()) is None:
            if time.monotonic() > deadline:
                raise RolltuneError(f"The embedded Ray did not start in {_START_TIMEOUT_S} s.")
            time.sleep(0.05)
        return address

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._head is not None:
            self._head.stop()
            shutil.rmtree(self._folder, ignore_errors=True)


@cache
def _token() -> str:
    """One token for this process's life, since Ray reads it only once."""
    return secrets.token_hex(32)


@contextmanager
def environment(variables: Mapping[str, str]) -> Iterator[None]:
    """Set environment variables for a while. Ray takes many of its options in no other way."""
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
