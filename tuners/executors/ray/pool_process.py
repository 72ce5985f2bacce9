"""A pool: the Ray driver whose workers serve jobs in fair shares.

Workers take longer to start than a small job takes to run, so jobs share them.
"""

import gc
import sys
import threading
from multiprocessing.connection import Listener
from pathlib import Path

from rolltune.tuners.child_process import end_with_parent
from rolltune.tuners.executors.ray.cluster import BACKLOG, ENDPOINT
from rolltune.tuners.executors.ray.driver import connected, run_queue
from rolltune.tuners.executors.ray.lanes import Lanes
from rolltune.tuners.executors.ray.remote_job import RemoteJob, Tables
from rolltune.tuners.spec import Resources


def main(socket: Path, resources: Resources, warm: int) -> None:
    """Serve the jobs that connect to `socket`.

    The endpoint arrives later, on standard input, so that the imports overlap with Ray's start.
    Each line after it is the server's backlog.
    """
    endpoint = ENDPOINT.validate_json((lines := end_with_parent()).get())
    lanes, tables = Lanes(resources, run_queue), Tables()

    def accept(listener: Listener) -> None:
        while True:
            RemoteJob(listener.accept(), lanes, tables)

    def follow_backlog() -> None:
        while True:
            lanes.set_backlog(BACKLOG.validate_json(lines.get()))

    threading.Thread(target=follow_backlog, daemon=True).start()
    with connected(endpoint):
        # Garbage is collected after each job, and that then skips what the imports created.
        gc.freeze()
        socket.unlink(missing_ok=True)
        listener = Listener(str(socket), backlog=256)
        threading.Thread(target=accept, args=(listener,), daemon=True).start()
        lanes.run(warm)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Resources.model_validate_json(sys.argv[2]), int(sys.argv[3]))
