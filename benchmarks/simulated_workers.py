"""A server that forks Ray's workers, which are real but for training: they sleep instead.

Forks share their imports, so hundreds fit where dozens of ordinary workers would.
"""

import argparse
import gc
import json
import os
import random
import runpy
import signal
import socket
import sys
import time
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from rolltune.tuners.worker import evaluate
from rolltune.tuners.worker.tasks import Fitted, Outcome, Pack, Scores, Task

# Next to the server's socket: the mean seconds of a task, and a line for each task that has run.
TASK_SECONDS, LEDGER = "task-seconds", "ledger"


class _Sleeper:
    """Stands in for `Evaluator`. A task takes from half to one and a half times the mean."""

    def __init__(self, *_: object, **__: object) -> None:
        self._folder = Path(os.environ["FORKED_WORKERS"]).parent

    def run(self, task: Task, _seconds: float, _gpu: object) -> Outcome:
        seconds = float((self._folder / TASK_SECONDS).read_text()) * random.uniform(0.5, 1.5)
        started = time.monotonic()
        time.sleep(seconds)
        # A worker that oversleeps is waiting for a core, which does not count as busy.
        with (self._folder / LEDGER).open("a") as ledger:
            ledger.write(f"{os.getpid()} {started} {started + seconds}\n")
        if not isinstance(task, Pack):
            no_model: Any = None
            return Fitted(no_model)
        values = {number: random.random() for number in task.configurations}
        return Scores({n: [(value, value, value)] * len(task.folds) for n, value in values.items()})


def main(address: str) -> None:
    evaluate.Evaluator = _Sleeper  # type: ignore[misc, assignment]
    for module in ("ray._private.workers.default_worker", "rolltune.tuners.executors.ray.feed"):
        import_module(module)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    (server := socket.socket(socket.AF_UNIX)).bind(address)
    server.listen(256)
    gc.freeze()
    while True:
        with server.accept()[0] as connection:
            if os.fork() == 0:
                _be_a_worker(*json.loads(connection.makefile().readline()))


def _be_a_worker(arguments: list[str], environment: dict[str, str]) -> NoReturn:
    """Do what Ray's `setup_worker.py` does, but in this process."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--serialized-runtime-env-context", dest="context", default="{}")
    parser.add_argument("--language")
    options, sys.argv = parser.parse_known_args(arguments)
    os.environ.update(environment | json.loads(options.context).get("env_vars", {}))
    runpy.run_path(sys.argv[0], run_name="__main__")
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])
