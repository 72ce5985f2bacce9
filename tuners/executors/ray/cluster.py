"""The Ray cluster to use: the one at RAY_ADDRESS, or an embedded one that stays on this machine."""

import os
import secrets
import shutil
import site
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from rolltune.roll.errors import RolltuneError
from rolltune.tuners.child_process import ChildProcess
from rolltune.tuners.executors.ray.address import ray_address
from rolltune.tuners.executors.ray.shares import Backlog, Claim, Node

VIEW_FILE = "view.json"
DRIVER_ENVIRONMENT = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0"}

_START_TIMEOUT_S = 180
# Ray adds about 70 characters to its folder for a socket's path, which is limited to about 104.
_LONGEST_TEMP_PATH = 16


@dataclass(frozen=True)
class Endpoint:
    """Where a driver connects: the head's address, and the folder of the node on this machine."""

    address: str
    folder: str
    is_on_loopback: bool


@dataclass(frozen=True)
class ClusterView:
    """A snapshot of the cluster's nodes and of the drivers' claims.

    `can_grow` says whether it has an autoscaler.
    """

    endpoint: Endpoint
    nodes: tuple[Node, ...]
    claims: tuple[Claim, ...]
    can_grow: bool = False

    @property
    def refusals(self) -> dict[str, str]:
        """The reason that each unusable node is not used, by node name."""
        return dict(refusal for claim in self.claims for refusal in claim.refusals)

    def total(self, kind: str) -> float:
        """The cluster's total of a resource. `kind` is "cpus" or "gpus"."""
        return sum(getattr(node, kind) for node in self.nodes)

    def busy(self, kind: str) -> float:
        return sum(getattr(claim, kind) * claim.busy for claim in self.claims)


ENDPOINT, VIEW = TypeAdapter(Endpoint), TypeAdapter(ClusterView)
BACKLOG = TypeAdapter[Backlog](Backlog)


class RayCluster:
    """A Ray node in a child process, since a driver needs a node on its own machine.

    The node is the head or, with RAY_ADDRESS, a node with no CPUs that joins that cluster. Drivers
    need `credentials` in their environment.
    """

    def __init__(self) -> None:
        self.external = ray_address()
        self.is_embedded = self.external in ("", "local")
        self.folder, self._fault = private_folder(), ""
        self.credentials = {"RAY_AUTH_MODE": "token"} if os.environ.get("RAY_AUTH_TOKEN") else {}
        private_home = {}
        if self.is_embedded:
            # Even with usage statistics off, a head asks the cloud providers' metadata addresses
            # where it runs, unless its home has this file.
            (self.folder / "ray_bootstrap_config.yaml").write_text("{}\n")
            private_home = {"HOME": str(self.folder), "PYTHONUSERBASE": site.getuserbase()}
            self.credentials = {
                "RAY_AUTH_MODE": "token",
                "RAY_AUTH_TOKEN": _token(),
                "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            }
        self._node = ChildProcess(
            "rolltune.tuners.executors.ray.node",
            str(self.folder),
            *[self.external] * (not self.is_embedded),
            log=self.folder / "node.log",
            environment=DRIVER_ENVIRONMENT | self.credentials | private_home,
            grace_s=15,
        )

    @property
    def pid(self) -> int:
        return self._node.pid

    @property
    def has_stopped(self) -> bool:
        return self._node.exit_status is not None

    def view(self) -> ClusterView | None:
        """The latest snapshot, or None while the node starts. Raises once the node has stopped."""
        if self.has_stopped:
            what = "The embedded Ray has stopped" if self.is_embedded else "Ray cannot be used"
            # The message is kept, since `close` deletes the log that it comes from.
            self._fault = self._fault or f"{what}. {self._node.last_words()}"
            raise RolltuneError(self._fault)
        try:
            return VIEW.validate_json((self.folder / VIEW_FILE).read_bytes())
        except FileNotFoundError:
            return None

    def wait_for_endpoint(self) -> Endpoint:
        return self.wait_for_view().endpoint

    def wait_for_view(self) -> ClusterView:
        deadline = time.monotonic() + _START_TIMEOUT_S
        while (view := self.view()) is None:
            if time.monotonic() > deadline:
                raise RolltuneError(f"Ray did not start in {_START_TIMEOUT_S} s.")
            time.sleep(0.05)
        return view

    def close(self) -> None:
        self._node.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def private_folder() -> Path:
    """Make a folder that only this user can enter, with a path short enough for sockets."""
    temp = tempfile.gettempdir()
    parent = temp if len(temp) <= _LONGEST_TEMP_PATH else "/tmp"
    return Path(tempfile.mkdtemp(prefix="rolltune", dir=parent))


@cache
def _token() -> str:
    """The embedded Ray's auth token. It is the same all process long, since Ray reads it once."""
    return secrets.token_hex(32)
