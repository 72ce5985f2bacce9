import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from rolltune.service.launch import object_store
from rolltune.tuners import cards

CAP = "RAY_DEFAULT_OBJECT_STORE_MAX_MEMORY_BYTES"
# It stands in for `ray`, and prints what that would be given.
RAY = """
import json, os, sys
print(json.dumps({"arguments": sys.argv[1:], "cards": os.environ.get("CUDA_VISIBLE_DEVICES")}))
"""
# A torch whose cards fail as their names say.
TORCH = """
import os, time, types
__version__, version = "2.0", types.SimpleNamespace(cuda="13.0")
card = os.environ["CUDA_VISIBLE_DEVICES"]

class Ones:
    def __matmul__(self, other):
        if card == "old":
            raise RuntimeError("CUDA error: no kernel image is available\\nfor this device")
        if card == "crashing":
            os.kill(os.getpid(), 9)
        time.sleep(60 * (card == "hanging"))
        return self
    def sum(self): return self
    def item(self): return 0.0 if card == "wrong" else self.rows**3

def ones(rows, columns, device):
    assert device == "cuda"
    Ones.rows = rows
    return Ones()
"""


@pytest.fixture
def faulty_torch(tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text(TORCH)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


@pytest.fixture
def launch(tmp_path):
    (tmp_path / "ray").write_text(f"#!{sys.executable}{RAY}")
    (tmp_path / "ray").chmod(0o755)

    def run(line, **variables):
        command = [sys.executable, "-m", "rolltune.service.launch", *line.split()]
        variables = os.environ | {"PATH": str(tmp_path), "HOME": str(tmp_path)} | variables
        done = subprocess.run(command, env=variables, capture_output=True, text=True)
        given = json.loads(done.stdout) if done.returncode == 0 else {}
        return SimpleNamespace(said=done.stderr, status=done.returncode, **given)

    return run


def test_only_the_cards_that_run_a_kernel_are_offered(launch, faulty_torch):
    ray = launch("ray start --num-gpus=5", CUDA_VISIBLE_DEVICES="old,3,wrong,crashing,7,unasked")
    assert (ray.arguments, ray.cards) == (["start", "--num-gpus=5", "--num-gpus=2"], "3,7")
    old, wrong, crashing, summary = ray.said.splitlines()[-4:]
    assert old.startswith("GPU old is not offered")
    assert old.endswith("(CUDA 13.0): CUDA error: no kernel image is available for this device")
    assert "computed 0.0" in wrong and "signal 9" in crashing
    assert summary == "This node offers 2 of its 5 GPUs."


def test_a_node_whose_real_torch_cannot_use_its_card_still_starts(launch):
    ray = launch("ray start --num-gpus 1", CUDA_VISIBLE_DEVICES="99")
    assert (ray.arguments[-1], ray.cards) == ("--num-gpus=0", "")
    assert "GPU 99 is not offered" in ray.said and "With torch 2." in ray.said


def test_a_card_that_hangs_is_given_up(faulty_torch, monkeypatch):
    monkeypatch.setattr(cards, "_TIMEOUT_S", 0.2)
    assert cards.faults_of(["hanging"]) == {"hanging": "It gave no answer in 0.2 s."}


def test_with_no_count_the_cards_are_those_that_the_driver_lists(monkeypatch):
    def count(pointer):
        pointer.contents.value = 3

    driver = SimpleNamespace(nvmlInit_v2=int, nvmlDeviceGetCount_v2=count, nvmlShutdown=int)
    monkeypatch.setattr(cards.ctypes, "CDLL", {"libnvidia-ml.so.1": driver}.get)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    assert cards.cards_of_this_node(None) == ["0", "1", "2"]
    for visible, expected in {"": [], "-1": [], "0,2,-1,1": ["0", "2"]}.items():
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
        assert cards.cards_of_this_node(None) == expected


@pytest.mark.parametrize(("visible", "do_all"), [("", False), ("0,1", True), ("0,old", False)])
def test_a_machine_has_gpus_by_need_only_if_all_work(faulty_torch, monkeypatch, visible, do_all):
    monkeypatch.setattr(cards, "_listed_cards", lambda: 2)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert cards.all_work.__wrapped__() is do_all


def test_only_a_head_gets_the_file_that_keeps_it_private(launch, tmp_path):
    file = tmp_path / "ray_bootstrap_config.yaml"
    assert launch("ray start --num-gpus=0").arguments == ["start", "--num-gpus=0"]
    assert not file.exists()
    launch(head := "ray start --head --num-gpus=0")
    assert file.read_text() == "{}\n"
    file.write_text("max_workers: 2")
    assert launch(head).status == 0 and file.read_text() == "max_workers: 2"
    refused = launch(head, HOME=str(tmp_path / "missing"))
    assert refused.status and "HOME of its own" in refused.said


@pytest.mark.parametrize(("line", "words"), [("", "Name the command"), ("rya", "Cannot run rya")])
def test_a_missing_command_is_named(launch, line, words):
    refused = launch(line)
    assert refused.status and words in refused.said and "Traceback" not in refused.said


@pytest.mark.parametrize(
    ("free", "given", "cap"),
    [(4_000_000_000, {}, "3800000000"), (4_000_000_000, {CAP: "5"}, "5"), (64 << 20, {}, None)],
)
def test_the_object_store_is_capped_by_shared_memory(monkeypatch, tmp_path, free, given, cap):
    monkeypatch.setattr(object_store, "_SHARED_MEMORY", tmp_path)
    monkeypatch.setattr(object_store.shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    monkeypatch.setattr(object_store, "os", SimpleNamespace(environ=(variables := dict(given))))
    warning = object_store.fit_object_store()
    assert variables.get(CAP) == cap
    assert warning is None if cap else "only 64 MiB" in warning
