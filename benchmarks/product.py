"""rolltune as its users run it: the command and the server, each with a home of its own."""

import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
import psutil

from benchmarks.tables import ONE_SPLIT

ROLLTUNE = str(Path(sys.executable).with_name("rolltune"))

_POLL_S = 0.1
_PATIENCE_S = 1800


def environment(home: Path) -> dict[str, str]:
    """Nothing in it leads to the user's own servers, or to any other host."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("ROLLTUNE", "RAY", "MLFLOW"))}
    quiet = {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_MODEL_CATALOG_URI": ""}
    return kept | quiet | {"ROLLTUNE_HOME": str(home)}


def timed_command(*arguments: str | Path, status: int = 0) -> tuple[float, str]:
    """The seconds that the command takes with a new home, and what it writes to standard error."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        done = subprocess.run(
            [ROLLTUNE, *arguments],
            env=environment(Path(folder, "home")),
            cwd=folder,
            capture_output=True,
            text=True,
        )
        seconds = time.perf_counter() - started
    if done.returncode != status:
        raise RuntimeError(f"rolltune ended with the status {done.returncode}: {done.stderr}")
    return seconds, done.stderr


@dataclass(frozen=True)
class FinishedJob:
    """Seconds are from submission: to the first trial seen, and to the result in hand."""

    first_trial_s: float
    seconds: float
    best_value: float


class Server:
    def __init__(self, process: psutil.Process, home: Path, api: httpx.Client) -> None:
        self.url = str(api.base_url)
        self._home = home
        self._process = process
        self._api = api

    def upload(self, table: Path) -> str:
        with table.open("rb") as file:
            return (
                self._api.post("/v1/datasets", files={"file": file}).raise_for_status().json()["id"]
            )

    def submit(self, spec: dict[str, Any]) -> str:
        answer = self._api.post("/v1/jobs", json={"label": "label", "split": ONE_SPLIT} | spec)
        return answer.raise_for_status().json()["id"]

    def run(
        self, spec: dict[str, Any], meanwhile: Callable[[], None] = lambda: None
    ) -> FinishedJob:
        started, first_trial = time.perf_counter(), None
        route = f"/v1/jobs/{self.submit(spec)}"
        while True:
            time.sleep(_POLL_S)
            job = self._api.get(route).json()
            if first_trial is None and job["trials_done"]:
                first_trial = time.perf_counter() - started
            meanwhile()
            if job["state"] not in ("queued", "running"):
                break
            if time.perf_counter() - started > _PATIENCE_S:
                raise TimeoutError(f"The job is not done: {job}")
        if first_trial is None or job["state"] != "succeeded":
            raise RuntimeError(f"The job did not succeed: {job}")
        self._api.get(f"{route}/result").raise_for_status()
        return FinishedJob(first_trial, time.perf_counter() - started, self._best_value(route))

    def _best_value(self, route: str) -> float:
        values, query = [], {}
        while True:
            page = self._api.get(f"{route}/trials", params=query).raise_for_status().json()
            values += [trial["value"] or 0 for trial in page["items"]]
            if page["next"] is None:
                return max(values)
            query = {"cursor": page["next"]}

    def settle(self) -> None:
        """Wait until it is idle: ready for a job, and with MLflow up to date."""
        deadline = time.monotonic() + _PATIENCE_S
        while time.monotonic() < deadline:
            before = cpu_seconds(self.processes(""))
            time.sleep(1)
            used = sum(s - before.get(p, 0) for p, s in cpu_seconds(self.processes("")).items())
            if used < 0.25 and self._api.get("/readyz").is_success:
                return
        raise TimeoutError("The server never came to rest.")

    def job_database(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self._home / "jobs.db", timeout=30))

    def family(self) -> list[psutil.Process]:
        """The API's process, and then all that it has started."""
        return [self._process, *self.processes("")]

    def workers(self) -> list[psutil.Process]:
        return self.processes("ray::rolltune")

    def processes(self, word: str) -> list[psutil.Process]:
        found = []
        for process in self._process.children(recursive=True):
            with suppress(psutil.Error):
                if word in " ".join(process.cmdline()):
                    found.append(process)
        return found


def cpu_seconds(processes: list[psutil.Process]) -> dict[int, float]:
    used = {}
    for process in processes:
        with suppress(psutil.Error):
            used[process.pid] = sum(process.cpu_times()[:2])
    return used


@contextmanager
def warm_server(cores: int | None = None) -> Iterator[Server]:
    """With `cores`, the server and all that it starts are confined to that many."""
    command = [ROLLTUNE, "serve", "--port", "0", "--mlflow-port", "0"]
    if cores:
        allowed = sorted(os.sched_getaffinity(0))[:cores]
        command = ["taskset", "--cpu-list", ",".join(map(str, allowed)), *command]
    with tempfile.TemporaryDirectory() as folder:
        home, log = Path(folder, "home"), Path(folder, "server.log")
        with log.open("w") as output:
            process = psutil.Popen(command, env=environment(home), stdout=output, stderr=output)
        try:
            while not (found := re.search(r"API: +(\S+)\n", log.read_text())):
                if process.poll() is not None:
                    raise RuntimeError(f"The server did not start: {log.read_text()}")
                time.sleep(_POLL_S)
            with httpx.Client(base_url=found[1], timeout=_PATIENCE_S, trust_env=False) as api:
                server = Server(process, home, api)
                server.settle()
                yield server
        finally:
            process.terminate()
            process.wait()
