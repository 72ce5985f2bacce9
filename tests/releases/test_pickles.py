"""What users pickled with a release. A pickle names each class by its module at that time."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch

from releases.write_fixtures import bowl
from rolltune.tuners import DFOTRSearch


@pytest.fixture
def unpickle(release):
    return lambda name: pickle.loads((release / "pickles" / f"{name}.pickle").read_bytes())


@pytest.fixture
def new_rows(release):
    return pd.read_csv(release / "dense-new.csv")


@pytest.mark.parametrize("name", ["roll-network", "roll-linear", "cslr"])
def test_an_estimator_gives_the_same_scores(unpickle, expected, new_rows, name):
    scores = unpickle(name).decision_function(new_rows[["amount", "distance"]])
    np.testing.assert_allclose(scores, expected["pickles"][name], atol=1e-6)


@pytest.mark.parametrize("name", ["loss", "learnt-loss"])
def test_a_loss_gives_the_same_value(unpickle, expected, release, name):
    rows = pd.read_csv(release / "dense.csv")
    loss = unpickle(name)(torch.tensor(rows["amount"]), torch.tensor(rows["fraud"] == "yes"))
    assert loss.item() == pytest.approx(expected["pickles"][name], rel=1e-6)


def test_a_result_keeps_its_models_and_can_be_saved(unpickle, expected, new_rows, tmp_path):
    result = unpickle("result")
    for method, scores in expected["pickles"]["result"].items():
        found = result.models[method].decision_function(new_rows)
        np.testing.assert_allclose(found, scores, atol=1e-6)
    result.save(tmp_path)
    assert len(pd.read_csv(tmp_path / "trials.csv")) == len(result.trials) == 8


def test_an_optuna_study_goes_on_with_what_its_sampler_has_learnt(unpickle, expected):
    study, before = unpickle("study"), expected["pickles"]["study"]
    study.optimize(bowl, n_trials=6)
    assert [trial.value for trial in study.trials[: len(before)]] == before
    assert study.best_value < 1e-6 < min(before)


def test_a_ray_tune_searcher_goes_on(release, expected):
    (search := DFOTRSearch()).restore(release / "pickles" / "search.pickle")
    assert search.suggest("next") == pytest.approx(expected["pickles"]["search"], abs=1e-3)


def test_a_pickle_opens_in_a_process_that_has_not_imported_rolltune(release):
    script = "import pickle, sys; print(*(pickle.load(open(f, 'rb')) for f in sys.argv[1:]))"
    files = [release / "pickles" / f"{name}.pickle" for name in ("loss", "roll-network")]
    printed = subprocess.check_output([sys.executable, "-c", script, *files], text=True)
    assert printed == "ROLLLoss() ROLLClassifier(fpr=0.05)\n"
