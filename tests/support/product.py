import csv
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil

ROLLTUNE = Path(sys.executable).with_name("rolltune")
# Outer folds take three times as long, so the tests that are not about them go without.
ONE_SPLIT = {"split": {"outer_folds": 1}}
SMALL_JOB = {"label": "fraud", "objective": {"fpr": 0.05}, "trials": 6, "seed": 3} | ONE_SPLIT
SMALL_JOB_FLAGS = ["--label", "fraud", "--fpr", "0.05", "--trials", "6", "--seed", "3"]
SMALL_JOB_FLAGS += ["--outer-folds", "1"]
# For a command's environment. Each worker of an embedded Ray takes seconds to do its imports.
ONE_WORKER = {"RAY_OVERRIDE_RESOURCES": '{"CPU": 1}'}

# Making a client takes far longer than a request, so all polling shares one.
HTTP = httpx.Client(trust_env=False, headers={"Connection": "close"})


def isolate_environment():
    """The tests must reach neither the developer's own servers nor any other host."""
    for name in list(os.environ):
        if name.startswith(("ROLLTUNE_", "RAY_", "MLFLOW_")):
            del os.environ[name]
    os.environ.update(MLFLOW_DISABLE_TELEMETRY="true", MLFLOW_MODEL_CATALOG_URI="")
    os.environ.update(ORT_DISABLE_TELEMETRY="1")


def environment(home, **extra):
    return os.environ | {"ROLLTUNE_HOME": str(home)} | extra


def run(home, *arguments, program=(ROLLTUNE,), **extra):
    """Run the command from the folder that holds the home, outside the checkout."""
    return subprocess.run(
        [*program, *map(str, arguments)],
        env=environment(home, **extra),
        cwd=home.parent,
        capture_output=True,
        text=True,
    )


def wait_for(condition, seconds=120, pause=0.2):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s."
        time.sleep(pause)
    return found


def read_output(folder):
    """The trials, and the result less what names this particular run."""
    with (folder / "trials.csv").open() as file:
        trials = list(csv.DictReader(file))
    return trials, comparable(json.loads((folder / "result.json").read_text()))


def comparable(result):
    return result | {"mlflow": None}


def processes_of(home):
    """Every live process that the product started for this home, orphans included."""
    found = []
    for process in psutil.process_iter():
        try:
            if process.environ().get("ROLLTUNE_HOME") == str(home):
                found.append(process)
        except psutil.Error:
            continue
    return found


def anywhere(trials):
    """Trials as JSON, less where they ran."""
    return [dict(trial) | {"node": None, "device": None} for trial in trials]


def detail(answer, status):
    assert answer.status_code == status, answer.text
    assert answer.headers["content-type"] == "application/problem+json"
    return answer.json()["detail"]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def answers(url):
    try:
        return HTTP.get(url).status_code == 200
    except httpx.TransportError:
        return False


class Command:
    """The command, running in the background."""

    def __init__(self, home, *arguments, **extra):
        self.home = home
        self._log = home.parent / f"command-{time.monotonic_ns()}.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [ROLLTUNE, *map(str, arguments)],
                env=environment(home, **extra),
                cwd=home.parent,
                stdout=log,
                stderr=log,
            )

    @property
    def printed(self):
        return self._log.read_text()

    def wait_to_print(self, pattern):
        def found():
            assert self.process.poll() is None, self.printed
            return re.search(pattern, self.printed)

        return wait_for(found).group(1)

    def descendants(self, word):
        children = psutil.Process(self.process.pid).children(recursive=True)
        return [child for child in children if word in " ".join(_command_line(child))]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(60)


def _command_line(process):
    try:
        return [process.name(), *process.cmdline()]
    except psutil.Error:
        return []


class Server(Command):
    def __init__(self, home, **extra):
        super().__init__(home, "serve", "--port", 0, "--mlflow-port", 0, **extra)
        self.mlflow = self.wait_to_print(r"MLflow: +(\S+)\n")
        self.url = self.wait_to_print(r"API: +(\S+)\n")
        self.api = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def upload(self, path):
        answer = self.api.post("/v1/datasets", files={"file": (path.name, path.read_bytes())})
        assert answer.status_code == 201, answer.text
        return answer.json()["id"]

    def submit(self, spec):
        answer = self.api.post("/v1/jobs", json=spec)
        assert answer.status_code == 202, answer.text
        return answer.json()["id"]

    def get(self, job_id, part=""):
        return self.api.get(f"/v1/jobs/{job_id}{part}").raise_for_status().json()

    def finish(self, job_id):
        wait_for(lambda: self.get(job_id)["state"] not in ("queued", "running"), 240)
        return self.get(job_id)
