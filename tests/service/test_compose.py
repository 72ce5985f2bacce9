import json
import os
import re
import subprocess
import sys

import pytest

from support.containers import SECRETS, Containers, compose_config, services
from support.product import ROLLTUNE, read_output, run
from support.tables import CHECKOUT

# It runs on the containers' network, and says what a user there finds.
VISIT = """
import json, sys, httpx
from rolltune.service import Client
api = Client(sys.argv[1], token=sys.argv[2])
job = next(api.jobs())["id"]
link, token = api.result(job)["mlflow"], {"Authorization": f"Bearer {sys.argv[2]}"}
route = f"{sys.argv[1]}/mlflow/api/2.0/mlflow/runs/get?run_id={link['run_id']}"
print(json.dumps({
    "nodes": sorted({trial["node"].split("/")[0] for trial in api.trials(job)}),
    "mlflow": [httpx.get(route, headers=h, trust_env=False).status_code for h in ({}, token)],
}))
"""


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(secret):
    refused = compose_config(**SECRETS | {secret: ""})
    assert refused.returncode and secret in refused.stderr


def test_only_the_api_is_published_and_every_service_is_checked_and_not_root():
    config = services("--profile", "gpu")
    ports = [(name, p["host_ip"]) for name, s in config.items() for p in s.get("ports", ())]
    assert ports == [("api", "127.0.0.1")]
    assert all(s["healthcheck"]["test"] and s["restart"] for s in config.values())
    stages = re.split(r"^FROM ", (CHECKOUT / "Dockerfile").read_text(), flags=re.M)
    (base,) = (stage for stage in stages if " AS base\n" in stage)
    assert "\nUSER rolltune\n" in base
    for service in config.values():
        target = service.get("build", {}).get("target")
        assert service.get("user") or any(s.startswith(f"base AS {target}\n") for s in stages)
    assert set(config) - set(services()) == {"gpu-worker"}
    assert not config["api"]["environment"]["ROLLTUNE_DEFAULT_GPUS"]
    gpu_worker = config["gpu-worker"]
    assert [*gpu_worker["command"], "--num-gpus=0"] == config["worker"]["command"]
    (build,) = (stage for stage in stages if " AS build-gpu\n" in stage)
    assert gpu_worker["build"]["args"] == dict(re.findall(r"^ARG (\w+)=(.*)", build, re.M))


@pytest.mark.system
@pytest.mark.parametrize(
    ("version", "root", "index", "fault"),
    [
        ("13.0", "", "", ""),
        ("12.6", "file:///wheels/", "--index-url file:///wheels/cu126 ", ""),
        ("12.6", "", "", "This torch is for CUDA 13.0, not 12.6. Set TORCH_INDEX_ROOT.\n"),
    ],
)
def test_the_gpu_image_gets_the_cuda_version_that_it_is_asked_for(version, root, index, fault):
    dockerfile = (CHECKOUT / "Dockerfile").read_text().replace("\\\n", "")
    step = re.search(r" AS build-gpu\n.*?^RUN ([^\n]*)", dockerfile, re.S | re.M).group(1)
    stand_ins = f'pip() {{ echo "$@"; }}; python() {{ echo {version if root else "13.0"}; }}; '
    variables = {"PATH": os.defpath, "CUDA_VERSION": version, "TORCH_INDEX_ROOT": root}
    done = subprocess.run(
        ["sh", "-c", stand_ins + step], cwd=CHECKOUT, env=variables, capture_output=True, text=True
    )
    assert done.stdout.startswith(f"install {index}torch==2.")
    assert (done.stderr, done.returncode) == (fault, bool(fault))


def test_its_services_run_a_job_from_hosts_that_share_no_files(home, local_run, payments_csv):
    trials, result = read_output(local_run)
    (spec := home.with_name("spec.json")).write_text(json.dumps(result["spec"]))
    with Containers(services(ROLLTUNE_WORKERS="2", ROLLTUNE_SHM_SIZE="200mb")) as containers:
        containers.up()
        for node in ("head", "worker", "api"):
            folder, size = containers.object_store(node)
            assert folder == "/dev/shm" and 180 << 20 < size < 200 << 20
        url, token = f"http://{containers.address('api')}:8000", SECRETS["ROLLTUNE_API_TOKEN"]
        direct = {"NO_PROXY": "*", "no_proxy": "*"}
        done = run(
            home,
            *("tune", payments_csv, "--spec", spec, "--server", url, "--out", "out"),
            program=[*containers.on_the_network, ROLLTUNE],
            ROLLTUNE_API_TOKEN=token,
            **direct,
        )
        assert done.returncode == 0, done.stderr
        python = [*containers.on_the_network, sys.executable]
        visit = run(home, "-c", VISIT, url, token, program=python, **direct)
    assert read_output(home.with_name("out")) == (trials, result)
    assert visit.returncode == 0, visit.stderr
    found = json.loads(visit.stdout)
    assert found["mlflow"] == [401, 200] and set(found["nodes"]) <= {"worker", "worker2"}
