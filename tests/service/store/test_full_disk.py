import os
import shutil
import subprocess
from contextlib import suppress

import pytest

from support.product import SMALL_JOB, Server, detail, wait_for
from support.tables import payments


@pytest.fixture
def small_disk(home):
    home.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=40m", "small", home]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("Mounting a small disk needs root.")
    yield home
    subprocess.run(["umount", "--lazy", home], check=True)


def fill(file):
    with suppress(OSError), file.open("ab", buffering=0) as opened:
        while True:
            opened.write(os.urandom(1 << 16))


def test_a_full_disk_fails_the_job_clearly_and_harms_nothing(small_disk, payments_csv):
    with Server(small_disk) as server:
        spec = SMALL_JOB | {"dataset": server.upload(payments_csv), "methods": ["cslr"]}
        earlier = server.finish(server.submit(spec))["id"]

        def stored():
            parts = ("/result", "/trials", "/models/cslr")
            return [server.api.get(f"/v1/jobs/{earlier}{part}").content for part in parts]

        before, victim = stored(), server.submit(spec | {"trials": 50_000})
        done = wait_for(lambda: server.get(victim)["trials_done"])
        fill(ballast := small_disk / "ballast")
        assert "The disk is full" in server.finish(victim)["error"]
        fill(ballast)
        upload = {"file": ("new.csv", payments(seed=1).to_csv(index=False))}
        assert "The disk is full" in detail(server.api.post("/v1/datasets", files=upload), 507)
        assert stored() == before and server.get(victim)["trials_done"] >= done

        ballast.unlink()
        again = server.finish(server.submit(spec))["id"]
        assert server.get(again, "/result")["methods"] == server.get(earlier, "/result")["methods"]
