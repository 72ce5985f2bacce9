"""The commands store a job's share of a GPU, and keep to it when they resume."""

import json
from contextlib import nullcontext

import pytest

from rolltune.service.cli import display, sweep_run, tune_run
from rolltune.service.cli.sweep import sweep
from rolltune.service.cli.tune import tune
from rolltune.service.work import execution, sweeps
from rolltune.tuners import cards
from rolltune.tuners.preparation import shapes

JOB = {"label": "fraud", "trials": 2, "outer_folds": 1, "executor": "local"}


@pytest.fixture(autouse=True)
def machine_with_a_gpu(monkeypatch, home):
    """Even a small CSLR gains from it. There is no MLflow."""
    monkeypatch.setenv("ROLLTUNE_HOME", str(home))
    monkeypatch.setattr(cards, "all_work", lambda: True)
    monkeypatch.setattr(shapes, "_WORTH_A_GPU_SECONDS", 0)
    for module in (tune_run, sweep_run):
        monkeypatch.setattr(module, "start_mirror", lambda *_: nullcontext())
    for module in (execution, sweeps):
        monkeypatch.setattr(module, "wait_for_link", lambda *_: None)
    for name in ("await_mlflow", "await_sweep_in_mlflow"):
        monkeypatch.setattr(display, name, lambda *_: None)


def share_in(folder):
    return json.loads((folder / "result.json").read_text())["spec"]["resources"]["gpus_by_need"]


def test_a_resumed_job_keeps_its_share_and_gpus_0_is_another_job(
    payments_csv, tmp_path, monkeypatch, capsys
):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(execution, "conclude", interrupt)
        tune(payments_csv, **JOB, methods="cslr", out=tmp_path / "a")
    monkeypatch.setattr(cards, "all_work", lambda: False)
    tune(payments_csv, **JOB, methods="cslr", gpus=0, out=tmp_path / "b")
    assert share_in(tmp_path / "b") == 0 and "Resuming" not in capsys.readouterr().err
    tune(payments_csv, **JOB, methods="cslr", out=tmp_path / "a")
    assert share_in(tmp_path / "a") == 0.25 and "Resuming" in capsys.readouterr().err


def test_of_a_sweeps_jobs_only_those_that_gain_get_a_share(payments_csv, tmp_path):
    (spec := tmp_path / "sweep.json").write_text('{"grid": {"methods": [["cslr"], ["trees"]]}}')
    sweep(tmp_path / "out", [payments_csv], spec=spec, **JOB | {"trials": 1})
    assert [*map(share_in, sorted((tmp_path / "out" / "jobs").iterdir()))] == [0.25, 0]
