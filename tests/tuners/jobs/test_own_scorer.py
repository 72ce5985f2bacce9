import os
import subprocess
import sys
from functools import partial
from importlib import import_module
from unittest.mock import patch

import numpy as np
import pytest
import torch
from torch import nn

from rolltune.roll import InputError, load_model
from rolltune.roll.scorers.local_code import dumps_with_local_code
from rolltune.tuners import tune
from support.product import ONE_WORKER
from support.training import FULL_TRAINING


class Products(nn.Module):
    """Defined in a file that no worker can import."""

    def __init__(self, width):
        super().__init__()
        self.layers = nn.Sequential(
            nn.BatchNorm1d(width**2), nn.Dropout(0.1), nn.Linear(width**2, 1)
        )
        self.frozen = nn.Parameter(torch.ones(1), requires_grad=False)
        self.unused = nn.Linear(1, 1)

    def forward(self, rows):
        return self.frozen * self.layers((rows[:, :, None] * rows[:, None]).flatten(1))


def crossed(rows=1500, seed=0):
    x = np.random.default_rng(seed).normal(size=(rows, 2))
    return x, x[:, 0] * x[:, 1] > 1


def tuned(**options):
    split = {"folds": 2, "outer_folds": 1}
    usual = {"fpr": 0.05, "trials": 2, "split": split, "executor": "local"}
    return tune(*crossed(), **usual | options)


@pytest.mark.system
@patch.dict(os.environ, ONE_WORKER | FULL_TRAINING)
def test_it_is_trained_on_ray_as_it_is_locally_and_is_saved_without_its_code(tmp_path):
    state = torch.get_rng_state()
    job = {"scorer": Products, "methods": ["roll", "cslr"], "trials": 1}
    output = tuned(**job, executor="ray")
    assert output.trials == tuned(**job).trials
    assert torch.equal(state, torch.get_rng_state())
    assert output.methods["roll"].test["auc"] > 0.99 > 0.8 > output.methods["cslr"].test["auc"]

    output.save(tmp_path)
    model, new = load_model(tmp_path / "models" / "roll", scorer=Products), crossed(seed=1)[0]
    assert model.predictor.scorer.weights["frozen"] == 1
    np.testing.assert_array_equal(
        model.decision_function(new), output.models["roll"].decision_function(new)
    )
    with pytest.raises(InputError, match="your own scorer"):
        load_model(tmp_path / "models" / "roll")


def test_a_module_itself_can_be_given_and_is_left_as_it_was():
    module = nn.Linear(2, 1)
    before = module.weight.clone()
    output = tuned(scorer=module, methods=["pairwise"], trials=1)
    assert output.methods["pairwise"].test["auc"] < 0.8 and torch.equal(module.weight, before)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scorer": nn.Linear(3, 1)}, "rows of 2 encoded features"),
        ({"scorer": nn.Linear(2, 2)}, r"3 rows gave \(3, 2\)"),
        ({"scorer": "mlp"}, "must be a torch module"),
        ({"scorer": Products, "methods": ["cslr"]}, "None of the methods has a network"),
        ({"scorer": Products, "methods": ["roll", "coteaching"]}, "coteaching cannot use"),
    ],
)
def test_one_that_cannot_work_is_refused_before_any_training(options, message):
    with pytest.raises(InputError, match=message):
        tuned(**options)


class RandomFeatures(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.turn, self.last = torch.randn(width, 16), nn.Linear(16, 1)

    def forward(self, rows):
        return self.last((rows @ self.turn).cos())


def test_random_state_outside_the_weights_is_restored_and_other_code_is_noticed(tmp_path):
    output, new = tuned(scorer=RandomFeatures, seed=3, methods=["roll"]), crossed(seed=1)[0]
    output.save(tmp_path)
    model = load_model(folder := tmp_path / "models" / "roll", scorer=RandomFeatures)
    np.testing.assert_array_equal(
        model.decision_function(new), output.models["roll"].decision_function(new)
    )
    for other in (RandomFeatures(2), Products):
        with pytest.raises(InputError, match="not the one"):
            load_model(folder, scorer=other)


def test_local_code_that_is_only_reached_through_a_factory_travels_too(tmp_path, monkeypatch):
    (tmp_path / "own_helper.py").write_text("def twice(x):\n    return 2 * x")
    (tmp_path / "own_net.py").write_text(
        "import own_helper\ndef net(a, b):\n    return own_helper.twice(a + b)"
    )
    monkeypatch.syspath_prepend(tmp_path)
    pickled = dumps_with_local_code(partial(import_module("own_net").net, b=1))
    load = "import pickle, sys; sys.exit(pickle.load(sys.stdin.buffer)(2))"
    assert subprocess.run([sys.executable, "-c", load], input=pickled, check=False).returncode == 6
