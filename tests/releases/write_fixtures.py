"""Write what a release stores and promises into tests/releases/VERSION, from generated rows.

Run it from the checkout's root, with the Python of an environment that has the release installed:

    PYTHONPATH=.:tests /path/to/python -m releases.write_fixtures

It needs PostgreSQL's programs. A released version's folder is never written again.
"""

import json
import pickle
import re
import signal
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from shutil import copytree

import numpy as np
import optuna
import pandas as pd
import torch
from ray import tune as ray_tune
from sqlalchemy import create_engine, text

from benchmarks.postgresql import postgresql_programs, running_postgresql
from releases.own_scorer import small_network
from releases.surface import surface
from rolltune.roll import CostSensitiveLR, ROLLClassifier, ROLLLoss, load_model
from rolltune.service import Client
from rolltune.tuners import DFOTRSampler, DFOTRSearch, tune
from support.product import (
    Command,
    Server,
    bearer,
    isolate_environment,
    processes_of,
    run,
    wait_for,
)

# Stands for the home's own path, which MLflow stores.
HOME = "/@HOME@"
# Stands for the name of the machine that ran a trial.
NODE = "released"

_JOB = {"label": "fraud", "objective": {"fpr": 0.05}}
_FINISHED = _JOB | {
    "name": "Finished",
    "methods": ["roll-linear", "cslr"],
    "trials": 3,
    "ignore": ["merchant", "note"],
    "split": {"folds": 2},
    "threshold": {"confidence": 0.9},
    "space": {"cslr": {"l2": {"low": 1e-7, "high": 1, "log": True}, "c_pos": {"choices": [1, 9]}}},
    "register_as": "fraud",
}
_UNFINISHED = _JOB | {"name": "Unfinished", "methods": ["roll", "cslr"], "trials": 12}
_COMMAND = ["--label=fraud", "--methods=roll-linear", "--trials=24", "--searcher=random"]
_STUDY = {"space": {"x": {"low": -5, "high": 5}, "kind": {"choices": ["a", "b"]}}, "trials": 12}
_SWEEP = {
    "name": "Swept",
    "base": _JOB | {"methods": ["roll-linear", "cslr"], "trials": 1, "split": {"outer_folds": 1}},
    "grid": {"seed": [0, 1]},
}
_WORDS = "paid by card at the usual shop online late abroad twice urgent".split()  # noqa: SIM905
_SMALL_DEEP = {"width": 4, "steps": 2}
_FEW_TREES = {"rounds": 6, "leaves": 4}


def main():
    folder = Path(__file__).with_name(version("rolltune"))
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        _write_rows(folder)
        expected = {"scores": _write_outputs(folder, Path(scratch))}
        expected["pickles"] = _write_pickles(folder)
        expected["command"] = _COMMAND
        expected["sqlite"] = _write_sqlite_home(folder, Path(scratch, "sqlite"))
        expected["postgresql"] = _write_postgresql_dump(folder, Path(scratch, "postgresql"))
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


def _write_rows(folder):
    for name, rows, seed in (("dense.csv", 700, 0), ("dense-new.csv", 20, 1)):
        _dense_rows(rows, np.random.default_rng(seed)).to_csv(folder / name, index=False)
    for name, rows, seed in (("sparse.svm", 500, 2), ("sparse-new.svm", 20, 3)):
        (folder / name).write_text("".join(_sparse_lines(rows, np.random.default_rng(seed))))


def _dense_rows(rows, rng):
    """Every kind of column: numbers, gaps, few categories, many categories, dates and text."""
    fraud = rng.random(rows) < 0.15
    hours = pd.to_timedelta(rng.integers(0, 24 * 500, rows), "h")
    return pd.DataFrame(
        {
            "amount": np.exp(rng.normal(3 + fraud, 0.7)).round(2),
            "distance": rng.normal(0, 1 + 2 * fraud).round(2),
            "age": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(45 - 8 * fraud, 12).round()),
            "country": rng.choice(["DE", "FR", "ES"], rows),
            "merchant": [f"shop {n}" for n in rng.integers(0, np.where(fraud, 60, 130))],
            "at": pd.Timestamp("2024-01-01") + hours,
            "note": [" ".join(rng.choice(_WORDS[flag : flag + 10], 6)) for flag in fraud * 2],
            "fraud": np.where(fraud, "yes", "no"),
        }
    )


def _sparse_lines(rows, rng):
    for positive in rng.random(rows) < 0.2:
        indices = {*rng.integers(1, 421, 6), *rng.integers(1, 8, 2 * positive)}
        yield " ".join([str(int(positive)), *(f"{i}:1" for i in sorted(indices))]) + "\n"


def _write_outputs(folder, scratch):
    """Output folders with every kind of model. Returns each model's scores of the new rows."""
    jobs = {
        "dense": ("dense.csv", {"label": "fraud", "methods": "best"}),
        "valued": ("dense.csv", {"label": "fraud", "methods": "bce-deep", "value": "amount"}),
        "sparse": ("sparse.svm", {"methods": ["roll", "trees", "cslr", "roll-blend"]}),
    }
    scores = {}
    for name, (table, spec) in jobs.items():
        space = {"trees": _FEW_TREES, "roll-trees": _FEW_TREES, "bce-deep": _SMALL_DEEP}
        spec |= {"trials": 2, "space": space, "split": {"outer_folds": 1, "folds": 2}}
        (file := scratch / "spec.json").write_text(json.dumps(spec))
        flags = "--spec", file, "--fpr=0.05", "--executor=local", "--out", folder / "outputs" / name
        done = run(scratch / "home", "tune", folder / table, *flags)
        assert done.returncode == 0, done.stderr
    _tuned(folder, ["roll"], scorer=small_network).save(folder / "outputs" / "own-scorer")
    for model in sorted(folder.glob("outputs/*/models/*")):
        job = model.parents[1].name
        rows = folder / ("sparse-new.svm" if job == "sparse" else "dense-new.csv")
        loaded = load_model(model, scorer=small_network if job == "own-scorer" else None)
        scores[f"{job}/models/{model.name}"] = {
            "rows": rows.name,
            "scores": loaded.decision_function(rows).tolist(),
            "predictions": loaded.predict(rows).tolist(),
        }
    return scores


def _tuned(folder, methods, **options):
    rows = pd.read_csv(folder / "dense.csv").drop(columns=["merchant", "note"])
    options |= {"fpr": 0.05, "methods": methods, "trials": 2, "executor": "local"}
    return tune(rows.drop(columns="fraud"), rows["fraud"], **options)


def _write_pickles(folder):
    """Returns what each gives on the new rows, or what it would try next."""
    (pickles := folder / "pickles").mkdir()
    rows, new = (pd.read_csv(folder / name) for name in ("dense.csv", "dense-new.csv"))
    numbers, expected = ["amount", "distance"], {}

    def keep(name, value):
        (pickles / f"{name}.pickle").write_bytes(pickle.dumps(value))
        return value

    for name, estimator in {
        "roll-network": ROLLClassifier(0.05),
        "roll-linear": ROLLClassifier(0.05, scorer="linear"),
        "cslr": CostSensitiveLR(),
    }.items():
        keep(name, estimator.fit(rows[numbers], rows["fraud"]))
        expected[name] = estimator.decision_function(new[numbers]).tolist()

    batch = torch.tensor(rows["amount"]), torch.tensor(rows["fraud"] == "yes")
    (learnt := ROLLLoss(fpr=0.05, bandwidth="learnt"))(*batch)
    for name, loss in {"loss": ROLLLoss(tpr=0.8), "learnt-loss": learnt}.items():
        expected[name] = keep(name, loss)(*batch).item()

    methods = ["roll", "trees", "cslr", "roll-blend"]
    result = keep("result", _tuned(folder, methods, space={"trees": _FEW_TREES}))
    expected["result"] = {m: result.models[m].decision_function(new).tolist() for m in methods}

    study = optuna.create_study(study_name="bowl", sampler=DFOTRSampler(seed=0))
    study.optimize(bowl, n_trials=5)
    expected["study"] = [trial.value for trial in keep("study", study).trials]

    search = DFOTRSearch({"x": ray_tune.uniform(-5, 5)}, "loss", "min", seed=0)
    for number in map(str, range(4)):
        search.on_trial_complete(number, {"loss": (search.suggest(number)["x"] - 1) ** 2})
    search.save(pickles / "search.pickle")
    expected["search"] = search.suggest("next")
    return expected


def bowl(trial):
    return (trial.suggest_float("x", -5, 5) - 1) ** 2 + (trial.suggest_int("n", 0, 9) - 3) ** 2


def _write_sqlite_home(folder, home):
    expected = _fill(home, folder, f"sqlite:///{home / 'jobs.db'}", {}, writes_surface=True)
    for name in ("datasets", "jobs", "sweeps", "mlflow-artifacts"):
        copytree(home / name, folder / "home" / name)
    for name in ("jobs", "mlflow"):
        with closing(sqlite3.connect(home / f"{name}.db")) as database:
            (folder / "home" / f"{name}.sql").write_text("\n".join(database.iterdump()) + "\n")
    for file in [*folder.glob("home/*.sql"), *folder.glob("home/**/MLmodel")]:
        file.write_text(_portable(file.read_text(), home))
    return expected


def _write_postgresql_dump(folder, home):
    with running_postgresql() as url:
        engine_url = url.replace("postgresql:", "postgresql+psycopg:")
        expected = _fill(home, folder, engine_url, {"ROLLTUNE_DATABASE_URL": url})
        dump = subprocess.check_output([postgresql_programs() / "pg_dump", "--no-owner", url])
    # Only recent versions of psql know these lines.
    dump = re.sub(r"(?m)^\\(un)?restrict .*\n", "", dump.decode())
    (folder / "postgresql.sql").write_text(_portable(dump, home))
    return expected


def _portable(stored, home):
    # MLflow's default experiment names the working folder, which is the home's parent.
    stored = stored.replace(str(home), HOME).replace(str(home.parent), HOME)
    return re.sub(r'("node": ?")[^"]+', rf"\1{NODE}", stored)


def _fill(home, folder, engine_url, settings, *, writes_surface=False):
    """Use a server and the command as a user would, and kill each in the middle of a job."""
    engine = create_engine(engine_url)

    def trials_done(origin):
        query = "SELECT sum(trials_done) FROM jobs WHERE state = 'running' AND origin = :origin"
        with engine.connect() as connection:
            return connection.scalar(text(query), {"origin": origin})

    # It opens nothing but these fixtures.
    token = run(home, "tokens", "add", "member", "--role=member", **settings).stdout.strip()
    with Server(home, **settings) as server, Client(server.url, token=token) as api:
        server.api.headers.update(bearer(token))
        dataset = {"dataset": api.upload(folder / "dense.csv")["id"]}
        finished = api.wait(api.submit(_FINISHED | dataset, idempotency_key="job")["id"])
        assert finished["state"] == "succeeded"
        base = _SWEEP["base"] | dataset | {"ignore": _FINISHED["ignore"]}
        sweep = api.wait_for_sweep(api.submit_sweep(_SWEEP, base=base)["id"])
        wait_for(lambda: "rolltune_mlflow_backlog 0" in server.api.get("/metrics").text)
        expected = {
            "token": token,
            "log": api.logs(finished["id"]),
            "sweep": sweep,
            "sweep_result": api.sweep_result(sweep["id"]) | {"mlflow": None},
            "request": _FINISHED | dataset,
            "dataset": api.dataset(dataset["dataset"]),
            "finished": finished,
            "result": api.result(finished["id"]) | {"mlflow": None},
            "trials": [trial | {"node": NODE} for trial in api.trials(finished["id"])],
            "predicted": api.predict(finished["id"], pd.read_csv(folder / "dense-new.csv")),
            **_half_done_study(server.api, api),
        }
        if writes_surface:
            facts = surface(server.api, _tuned(folder, ["cslr"]))
            (folder / "surface.txt").write_text("\n".join(sorted(facts)) + "\n")
        expected["unfinished"] = api.submit(_UNFINISHED | dataset)["id"]
        wait_for(lambda: trials_done("server"), pause=0.005)
        server.process.kill()
    wait_for(lambda: not processes_of(home))

    flags = *_COMMAND, "--executor=local", "--out=out"
    with Command(home, "tune", folder / "dense.csv", *flags, **settings) as command:
        wait_for(lambda: trials_done("command"), pause=0.005)
        command.process.send_signal(signal.SIGINT)
        assert command.process.wait() == 130
    assert trials_done("server"), "The job ended before its server was killed. Run this again."
    engine.dispose()
    return expected


def _half_done_study(http, api):
    created = http.post("/v1/studies", json=_STUDY, headers={"Idempotency-Key": "study"})
    study_id = created.json()["id"]
    for trial in api.ask(study_id, 5):
        api.tell(study_id, trial["number"], (trial["params"]["x"] - 1) ** 2)
    return {
        "study_request": _STUDY,
        "study": api.study(study_id),
        "study_trials": list(api.study_trials(study_id)),
    }


if __name__ == "__main__":
    isolate_environment()
    main()
