import json
import shutil

import pandas as pd
import pytest

from rolltune.roll.errors import InputError
from rolltune.service.cli.sweep_file import build_sweep
from support.jobs import finish
from support.product import ONE_WORKER, Command, processes_of, run, wait_for
from support.tables import CHECKOUT, payments, prepared

QUICK = ["--label", "fraud", "--methods", "roll-linear,cslr", "--trials", 3, "--outer-folds", 1]


@pytest.fixture
def tables(tmp_path):
    for seed, name in enumerate("ab"):
        payments(800, 80, seed).to_csv(tmp_path / f"{name}.csv", index=False)
    return "a.csv", "b.csv"


@pytest.mark.system
def test_a_killed_sweep_goes_on_and_gives_what_single_jobs_do(used_home, tables, brief_training):
    out = used_home.parent / "out"
    arguments = "sweep", *tables, *QUICK, "--fpr", "0.05,0.1", "--seeds", 2, "--out", "out"
    with Command(used_home, *arguments, **ONE_WORKER) as command:
        wait_for(lambda: len(list(out.glob("jobs/*/result.json"))) >= 2, pause=0.05)
        command.process.kill()
    wait_for(lambda: not processes_of(used_home))
    assert not (out / "sweep.json").exists()
    lost = min(out.glob("jobs/*/result.json"))
    shutil.rmtree(lost.parent)
    done = run(used_home, *arguments, "--executor", "local")
    assert done.returncode == 0, done.stderr
    assert "Resuming" in done.stderr and "across these 2 tables" in done.stdout

    rows = pd.read_csv(out / "summary.csv").set_index(["table", "fpr", "seed", "method"])
    assert len(rows) == 16 and len(list(out.glob("jobs/*/result.json"))) == 8
    for table, fpr, seed in [(0, 0.05, 1), (1, 0.1, 0)]:
        spec = {"methods": ["roll-linear", "cslr"], "trials": 3, "objective": {"fpr": fpr}}
        alone = finish(prepared(payments(800, 80, table), seed=seed, **spec))
        for method, found in alone.methods.items():
            row = rows.loc[tables[table], fpr, seed, method]
            assert (row["auc"], row["validation"]) == pytest.approx(
                (found.test["auc"], found.validation), abs=1e-12
            )
    assert "with --overwrite" in run(used_home, *arguments).stderr


@pytest.mark.system
def test_a_failed_job_spoils_no_other_and_the_same_command_runs_it_again(used_home, tables):
    out = used_home.parent / "out"
    (out / "jobs").mkdir(parents=True)
    (obstacle := out / "jobs" / "0002-b.csv").touch()
    arguments = "sweep", *tables, *QUICK, "--methods", "cslr", "--executor", "local", "--out", "out"
    failed = run(used_home, *arguments, "--json")
    assert failed.returncode == 1 and "1 job(s) did not succeed" in failed.stderr
    before = json.loads(failed.stdout)["jobs"]
    assert [job["state"] for job in before] == ["succeeded", "failed"]
    obstacle.unlink()
    after = json.loads(run(used_home, *arguments, "--json").stdout)["jobs"]
    assert after[0] == before[0] and after[1]["state"] == "succeeded"


def test_a_job_that_cannot_run_stops_the_sweep_before_it_starts(home, tables):
    payments(800, 80).drop(columns="age").to_csv(home.parent / "c.csv", index=False)
    done = run(home, "sweep", *tables, "c.csv", *QUICK, "--ignore", "age", "--out", "out")
    assert done.returncode == 2 and "Job 3 (c.csv) cannot run. ignore: " in done.stderr
    assert not (home.parent / "out").exists()


def built(folder, spec=None, files=(), flags=None, seeds=None, **axes):
    if isinstance(spec, str):
        (folder / "sweep.yaml").write_text(spec)
        spec = folder / "sweep.yaml"
    axes = {key.replace("_", "."): values for key, values in axes.items()}
    files = [folder / name for name in files]
    request, paths = build_sweep(spec, files, None, flags or {}, {}, axes, seeds)
    return request.points(lambda dataset: paths[dataset].name)


def test_flags_override_a_spec_whose_paths_start_from_its_folder(tmp_path, tables):
    spec = """
    base: {label: fraud, seed: 5, objective: {tpr: 0.9}}
    grid: {dataset: [{dataset: b.csv, label: country}], trials: [2, 3], objective.tpr: [0.8, 0.9]}
    """
    found = built(tmp_path, spec, ["a.csv"], {"trials": 9}, 2, objective_fpr=[0.2])
    assert [(p.table, p.spec.label, p.spec.seed) for p in found] == [
        ("a.csv", "fraud", 5),
        ("a.csv", "fraud", 6),
        ("b.csv", "country", 5),
        ("b.csv", "country", 6),
    ]
    assert {(p.spec.trials, p.spec.objective.fpr) for p in found} == {(9, 0.2)}


def test_a_flag_replaces_a_section_of_the_grid_only_if_that_holds_its_key(tmp_path, tables):
    spec = "grid: {threshold: [average, guaranteed], split: [{folds: 2}, {folds: 4}]}"
    flags = {"label": "fraud", "threshold.kind": "average", "split.group": "country"}
    found = [point.spec for point in built(tmp_path, spec, ["a.csv"], flags)]
    assert [(s.threshold.kind, s.split.group, s.split.folds) for s in found] == [
        ("average", "country", 2),
        ("average", "country", 4),
    ]


def test_the_manuals_spec_is_valid(tmp_path):
    for name in ("payments.csv", "scans.xlsx"):
        (tmp_path / name).write_text(name)
    manual = (CHECKOUT / "docs" / "sweeps.md").read_text()
    *_, last = found = built(tmp_path, manual.partition("```yaml")[2].partition("```")[0])
    assert (len(found), last.table, last.spec.label_noise.rate) == (36, "Scans", 0.3)


def test_a_results_spec_serves_as_the_base(tmp_path, tables, small_output):
    spec = small_output / "result.json"
    strict, loose = built(tmp_path, spec, ["a.csv"], objective_fpr=[0.001, 0.2])
    assert strict.spec.trials == 6
    assert (
        strict.spec.domains("roll")["train_fpr"].high < loose.spec.domains("roll")["train_fpr"].low
    )


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({}, "FILE: Name the tables"),
        ({"files": ["none.csv"]}, "Cannot read .*none.csv"),
        ({"files": ["a.csv"]}, "label: Name the column of a.csv"),
        ({"files": ["a.csv", "a.csv"], "flags": {"label": "fraud"}}, "are the same"),
        ({"files": ["a.csv"], "searcher": []}, "--searcher: Give at least one"),
        ({"spec": "grid: {}\nlabel: y"}, "Unknown key 'label'"),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_bad_flags_are_refused_by_name(tmp_path, tables, given, words):
    with pytest.raises(InputError, match=words):
        built(tmp_path, **given)
