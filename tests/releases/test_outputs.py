"""A release's output folders."""

import json

import numpy as np
import pandas as pd
from safetensors.numpy import load_file

from releases.own_scorer import small_network
from rolltune.roll import load_model
from rolltune.roll.model.model_io import save_model
from rolltune.service.cli.spec_file import build_spec
from rolltune.tuners import tune
from rolltune.tuners.report.page import render_report
from rolltune.tuners.results.record import JobRecord


def description(folder):
    return json.loads((folder / "model.json").read_text())


def loaded(folder):
    return load_model(folder, scorer=small_network if "own-scorer" in folder.parts else None)


def test_there_is_a_model_of_every_kind(release):
    kinds = {description(folder)["scorer"] for folder in release.glob("outputs/*/models/*")}
    # The members of a bag or a blend have their kinds in their weights' names.
    for file in release.glob("outputs/*/models/*/weights.safetensors"):
        kinds |= {part for name in load_file(file) for part in name.split(".")}
    assert kinds >= {"linear", "embedded-network", "narrowed-embedded-network"}
    assert kinds >= {"trees", "blend", "own"}


def test_every_model_gives_the_same_scores_and_decisions(release, expected):
    for name, theirs in expected["scores"].items():
        model, rows = loaded(release / "outputs" / name), release / theirs["rows"]
        # A user's module computes in float32, whose last bits depend on the processor.
        tolerance = 1e-5 if name.startswith("own-scorer") else 2e-7
        scores = model.decision_function(rows)
        np.testing.assert_allclose(scores, theirs["scores"], tolerance, tolerance, err_msg=name)
        assert model.predict(rows).tolist() == theirs["predictions"], name


def test_a_model_that_is_saved_again_loses_nothing(release, expected, tmp_path):
    for name, theirs in expected["scores"].items():
        folder, rows = release / "outputs" / name, release / theirs["rows"]
        save_model(model := loaded(folder), tmp_path / name)
        again = loaded(tmp_path / name).decision_function(rows)
        assert again.tolist() == model.decision_function(rows).tolist()
        before, after = description(folder), description(tmp_path / name)
        del before["probe_scores"], before["format_version"]
        columns = before["inputs"].pop("columns"), after["inputs"].pop("columns")
        encodings = before.pop("preprocessor"), after.pop("preprocessor")
        for old, new in [(before, after), encodings, *zip(*columns, strict=True)]:
            assert old.items() <= new.items(), name


def test_a_report_can_be_drawn_again_from_the_folder(release):
    record = JobRecord.read(folder := release / "outputs" / "dense", "dense.csv")
    assert len(record.trials) == len(pd.read_csv(folder / "trials.csv"))
    assert f"Deploy {record.best_method}" in render_report(record)


def test_a_result_serves_as_a_spec_and_as_a_start(release):
    folder = release / "outputs" / "dense"
    stored = json.loads((folder / "result.json").read_text())
    spec = build_spec(folder / "result.json", {}, {})
    assert (spec.methods, spec.trials) == (stored["spec"]["methods"], stored["spec"]["trials"])
    rows = pd.read_csv(release / "dense.csv")
    options = {"methods": ["cslr"], "trials": 1, "executor": "local"}
    output = tune(rows.drop(columns="fraud"), rows["fraud"], start_from=folder, **options)
    assert output.trials[0].params == stored["methods"]["cslr"]["best_params"]
