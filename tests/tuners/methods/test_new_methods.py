"""A new method needs its training function and an entry in the table, and nothing else."""

import gc
import json
import weakref

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from rolltune.roll import load_model
from rolltune.roll.fitting.trees import trees
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.training.inputs import Context
from rolltune.tuners import tune
from rolltune.tuners.methods import METHODS, Method, costs, parameters
from rolltune.tuners.preparation.problem import DELIVERED
from rolltune.tuners.worker.evaluate import Evaluator
from rolltune.tuners.worker.gpu import Gpu
from rolltune.tuners.worker.tasks import Pack
from support.card import Card
from support.folds import TARGET, configured
from support.jobs import finish
from support.tables import prepared

GIVEN = []


def class_means(rows, context, configurations):
    GIVEN.append((rows, context))
    low, high = (np.ravel(rows.features[c].mean(axis=0)) for c in (~rows.positive, rows.positive))
    weights = {"linear": (high - low)[None], "bias": np.zeros(1)}
    return ScorerPack("linear", weights).repeated(len(configurations))


def noted_trees(rows, context, configurations):
    GIVEN.append((rows, context))
    return trees(rows, context, configurations)


@pytest.fixture
def add(monkeypatch):
    def add_method(function, tuned=None, **declared):
        method = Method(f"{__name__}:{function.__name__}", tuned or {}, costs.LINEAR, **declared)
        monkeypatch.setitem(METHODS, "new", method)

    GIVEN.clear()
    return add_method


def shops(rows, seed):
    """Only the shop says anything."""
    rng = np.random.default_rng(seed)
    shop = rng.integers(0, 30, rows)
    fraud = rng.random(rows) < np.where(shop % 5 == 0, 0.6, 0.01)
    return pd.DataFrame(
        {"x": rng.normal(size=rows), "shop": [f"s{n}" for n in shop], "fraud": fraud}
    )


def test_one_that_takes_raw_categories_is_tuned_blended_saved_and_loaded(add, tmp_path):
    add(noted_trees, parameters.TREES, scorer="trees", inputs="categories", generated=True)
    space = {"new": {"rounds": 5, "leaves": 8, "feature_share": 1, "lr": 0.2}}
    frame, methods = shops(8000, 0), ["new", "cslr", "roll-blend"]
    output = finish(prepared(frame, methods=methods, space=space, trials=1))
    assert {(rows.features.shape[1], rows.categorical) for rows, _ in GIVEN} == {(2, (1,))}
    assert output.methods["new"].test["auc"] > 0.88
    output.save(tmp_path)
    for method in methods:
        folder, test = tmp_path / "models" / method, output.test_scores
        assert json.loads((folder / "model.json").read_text())["format_version"] == 2
        scores = load_model(folder).decision_function(frame.iloc[test.numbers - 1])
        np.testing.assert_array_equal(scores, test.scores[method])
    with pytest.warns(UserWarning, match="never saw"):
        assert output.models["new"].predict(frame[:5].assign(shop="new")).sum() == 0


@pytest.mark.parametrize(("inputs", "width"), [("sparse", 500), ("dense", 64)])
def test_it_gets_a_wide_table_sparse_only_if_it_says_so(add, inputs, width):
    add(class_means, inputs=inputs)
    x = sparse.random(2000, 500, 0.02, "csr", random_state=0)
    y = np.ravel(x[:, :10].sum(axis=1)) > 0
    output = tune(x, y, methods=["new"], executor="local")
    seen = {(sparse.issparse(rows.features), rows.features.shape[1]) for rows, _ in GIVEN}
    assert seen == {(inputs == "sparse", width)} and output.methods["new"].test["auc"] > 0.8


@pytest.mark.parametrize(("devices", "used"), [(("cpu",), "cpu"), (("cpu", "cuda"), "cuda")])
def test_it_gets_a_jobs_gpu_only_if_it_says_so(add, monkeypatch, devices, used):
    add(class_means, devices=devices)
    Card(monkeypatch)
    problem = prepared(methods=["new"], resources={"gpus": 1}, seed=7).problem
    outcome = Evaluator(problem).run(Pack("new", {0: {}}, range(3)), gpu=Gpu())
    assert {context for _, context in GIVEN} == {Context(TARGET, seed=7, device=used)}
    assert outcome.device.partition(":")[0] == used


def test_a_jobs_rows_are_freed_without_the_garbage_collector():
    evaluator = Evaluator(prepared().problem)
    evaluator.run(Pack("coteaching", {0: configured("coteaching")}, range(1)))
    features = weakref.ref(evaluator._folds[DELIVERED][None].validation(0).training.features)
    gc.disable()
    try:
        del evaluator
        assert features() is None
    finally:
        gc.enable()
