import subprocess

import psutil

from rolltune.tuners.executors.ray import stopped_processes
from support.product import wait_for


def test_a_stopped_descendant_is_continued_and_named_and_no_other_process_is(monkeypatch, caplog):
    monkeypatch.setattr(stopped_processes, "_LOOK_EVERY_S", 0.02)
    with (
        subprocess.Popen(["sh", "-c", "sh -c 'kill -STOP $$'; exit 7"]) as ours,
        subprocess.Popen(["sh", "-c", "kill -STOP $$"]) as other,
    ):
        try:
            wait_for(lambda: psutil.Process(other.pid).status() == "stopped", pause=0.01)
            with stopped_processes.continuing_stopped(lambda: [ours.pid]):
                assert ours.wait(60) == 7
            assert psutil.Process(other.pid).status() == "stopped"
        finally:
            ours.kill()
            other.kill()
    assert "(sh) was stopped by a signal" in caplog.text
