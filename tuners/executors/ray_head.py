"""The process that holds an embedded Ray. `RayCluster` starts it, with a private home."""

import os
import shutil
import sys
import time
from pathlib import Path
from typing import Any

from ray._private.node import Node
from ray._private.parameter import RayParams
from ray._private.utils import get_num_cpus

from rolltune.tuners.child_process import end_with_parent
from rolltune.tuners.executors.ray_cluster import ADDRESS_FILE


class _LeanHead(Node):
    """It has no dashboard, autoscaler or log forwarder, which take half of Ray's start."""

    def __init__(self, folder: Path) -> None:
        settings: dict[str, Any] = {
            "num_cpus": _allowed_cpus(),
            "temp_dir": str(folder),
            "include_dashboard": False,
            "include_log_monitor": False,
            "no_monitor": True,
            # Tune's workers need an environment of their own, so these would never be used.
            "_system_config": {
                "enable_worker_prestart": False,
                "prestart_worker_first_driver": False,
            },
        }
        super().__init__(
            RayParams(**settings), head=True, shutdown_at_exit=False, ray_init_cluster=True
        )

    def start_api_server(self, **_: Any) -> None:
        """Even with no dashboard, Ray would start its process, to gather usage statistics."""


def main(folder: Path) -> None:
    if Path.home() != folder:
        sys.exit("Refusing to start Ray without its private home.")
    end_with_parent()
    head = None
    try:
        head = _LeanHead(folder)
        partial = folder / f"{ADDRESS_FILE}.partial"
        partial.write_text(head.gcs_address)
        partial.rename(folder / ADDRESS_FILE)
        while not (dead := head.dead_processes()):
            time.sleep(1)
        raise RuntimeError(f"Ray's {dead[0][0]} has died.")
    except SystemExit:
        if head is not None:
            head.kill_all_processes(check_alive=False, allow_graceful=True)
        # The parent would do this, unless it was killed.
        shutil.rmtree(folder, ignore_errors=True)


def _allowed_cpus() -> int:
    """Ray heeds a container's limit, but not that of taskset or of a batch scheduler."""
    cpus = int(get_num_cpus())
    return min(cpus, len(os.sched_getaffinity(0))) if hasattr(os, "sched_getaffinity") else cpus


if __name__ == "__main__":
    main(Path(sys.argv[1]))
