"""The demo takes the whole path, which makes it the place to watch what the product contacts."""

import re
import shutil
import subprocess
import sys

import pytest
from mlflow import MlflowClient

from support.product import ONE_SPLIT, ROLLTUNE, processes_of, run, wait_for

# A network of its own, with nothing but loopback, so that a regression reaches no one.
ISOLATED = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "-",
]
TRACED = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=bind,connect", "-e", "signal=none"]
# The command, with a shorter job. The whole one takes two minutes of CPU.
SHORTER = f"""
import sys
from rolltune.service.cli import demo, main
sys.argv[0] = {str(ROLLTUNE)!r}
demo._SPEC |= {ONE_SPLIT | {"trials": 2}}
main.main()
"""


def can_trace():
    if not shutil.which("unshare"):
        return False
    return subprocess.run([*ISOLATED, *TRACED, "true"], capture_output=True).returncode == 0


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    home = tmp_path_factory.mktemp("demo") / "home"
    watch = [*ISOLATED, *TRACED, "-o", "calls.txt"] if can_trace() else []
    done = run(home, "demo", program=[*watch, sys.executable, "-c", SHORTER])
    assert done.returncode == 0, done.stderr
    return home, done.stdout


def test_the_demo_prints_the_verdict_and_logs_every_run(demo):
    home, printed = demo
    assert re.search(
        r"roll (and|is \w+ than) cslr: .* \(95% interval [-+.\d]+ to [-+.\d]+\)", printed
    )
    assert "rolltune dashboard" in printed
    runs = MlflowClient(f"sqlite:///{home}/mlflow.db").search_runs(["1"])
    assert [run.info.status for run in runs] == ["FINISHED"] * (1 + 3 + 3 * 2)
    assert wait_for(lambda: not processes_of(home), 5)


def test_nothing_listens_on_or_connects_to_an_address_beyond_loopback(demo):
    calls = demo[0].with_name("calls.txt")
    if not calls.exists():
        pytest.skip("Watching the network needs strace, and the right to make a network namespace.")
    lines = [line for line in calls.read_text().splitlines() if "AF_INET" in line]
    assert any("connect(" in line for line in lines)
    assert [line for line in lines if not re.search(r'"((::ffff:)?127\.0\.0\.1|::1)"', line)] == []
