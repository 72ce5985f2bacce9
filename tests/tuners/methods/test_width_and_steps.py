import numpy as np
import pytest
import torch

from rolltune.roll import InputError, load_model
from rolltune.roll.scorers import network_scores
from rolltune.roll.training import trainer
from rolltune.roll.training.network_start import network_start
from rolltune.service.store.request_hash import known_hashes
from rolltune.tuners.jobs.own_code import with_own_code
from rolltune.tuners.methods import METHODS
from rolltune.tuners.preparation.earlier_job import digest
from rolltune.tuners.scheduling import sizing
from rolltune.tuners.scheduling.sizing import PackSizer
from rolltune.tuners.spec import Spec
from rolltune.tuners.worker.evaluate import Evaluator
from rolltune.tuners.worker.tasks import Pack
from support.folds import configured, fitted, fold_of
from support.jobs import finish
from support.tables import payments, prepared

RNG = np.random.default_rng(0)
Y = np.arange(200) % 5 == 0
X = RNG.normal(Y[:, None], 1, (200, 3)).astype(np.float32)
FRAME = payments(500, 100)


@pytest.fixture(autouse=True)
def short_warm_starts(monkeypatch):
    for module in ("network_start", "taught_starts"):
        monkeypatch.setattr(f"rolltune.roll.training.{module}.STEPS", 15)


def test_every_method_with_the_network_has_a_width_and_steps():
    for name, method in METHODS.items():
        assert ("width" in method.tuned) == method.scorer.startswith(("network", "deep")), name
        assert "steps" in method.tuned or not ("pull" in method.tuned or "width" in method.tuned)


@pytest.mark.parametrize(
    ("method", "teacher"),
    [("roll", "none"), ("roll", "stack"), ("roll-linear", "stack"), ("dividemix", "none")],
)
def test_they_give_the_units_and_the_steps_that_were_asked_for(method, teacher, monkeypatch):
    taken, update = [], trainer.Adam.update
    monkeypatch.setattr(trainer.Adam, "update", lambda *a: taken.append(a[-2]) or update(*a))
    pack = fitted(method, fold_of(X, Y), {"width": 5, "steps": 7, "teacher": teacher})
    assert taken[-7:] == list(range(7))
    assert method == "roll-linear" or pack.weights["hidden"].shape[1] == 5


@pytest.mark.parametrize("width", [1, 40])
def test_the_fused_layer_trains_any_width_as_torch_does(width, monkeypatch):
    fold, given = fold_of(X, Y), {"width": width, "steps": 5, "lr": 0.01}
    pack = fitted("bce", fold, given, given | {"lr": 0.02})
    np.testing.assert_allclose(pack.quick_scores(X), pack.scores(X), atol=1e-5)
    monkeypatch.setattr(trainer, "_fused_network_scores", network_scores)
    plain = fitted("bce", fold, given, given | {"lr": 0.02})
    np.testing.assert_allclose(pack.scores(X), plain.scores(X), atol=1e-4)


def test_a_mixed_pack_gives_each_configuration_what_it_gets_alone():
    problem = prepared(FRAME).problem
    sizes = [(8, 6), (32, 6), (8, 9), (8, 6)]
    every = {
        n: configured("bce", width=width, steps=steps, lr=0.01 * (1 + n // 3))
        for n, (width, steps) in enumerate(sizes)
    }
    together = Evaluator(problem).run(Pack("bce", every, range(1))).held_out
    for n, params in every.items():
        alone = Evaluator(problem).run(Pack("bce", {n: params}, range(1))).held_out
        np.testing.assert_allclose(together[n], alone[n], atol=1e-5)
    assert len({round(float(scores[0].sum()), 3) for scores in together.values()}) == 4


def test_a_search_over_widths_keeps_only_a_few_warm_starts():
    fold = fold_of(X, Y)
    usual, first = network_start(*fold), network_start(*fold, 1)
    assert network_start(*fold, 1) is first
    for units in range(2, 6):
        network_start(*fold, units)
    assert network_start(*fold) is usual and network_start(*fold, 1) is not first


def test_they_are_searched_and_the_model_predicts_as_saved(tmp_path):
    sizes = {"width": {"choices": [3, 70]}, "steps": {"low": 4, "high": 9, "step": 1}}
    options = {"methods": ["roll"], "trials": 4, "split": {"folds": 2}}
    output = finish(prepared(FRAME, space={"roll": sizes}, **options))
    assert {t.params["width"] for t in output.trials} == {3, 70}
    output.save(tmp_path)
    test = FRAME.iloc[output.test_scores.numbers - 1]
    scores = load_model(tmp_path / "models" / "roll").decision_function(test)
    np.testing.assert_array_equal(scores, output.test_scores.scores["roll"])


def test_packs_shrink_as_their_configurations_grow():
    def size(**space):
        return PackSizer(prepared(space={"roll": space}).problem, "roll").size(256, 3)

    assert size(width=512) == size(steps=2400) < size(width=128) < size()
    assert size(width={"low": 8, "high": 32, "step": 1}) < size()


@pytest.mark.parametrize(
    ("method", "space", "cause"),
    [
        ("roll", {"width": 513}, "limit is 512"),
        ("roll-linear", {"steps": {"choices": [10, 5001]}}, "limit is 5,000"),
        ("roll", {"width": 0}, "above 0"),
        ("roll", {"width": "wide"}, "numbers"),
        ("roll", {"steps": 2.5}, "whole numbers, not 2.5"),
        ("roll", {"width": {"low": 8, "high": 64, "log": True}}, "step: 1"),
        ("roll-linear", {"width": 8}, "Unknown parameter 'width'"),
    ],
)
def test_other_values_are_refused(method, space, cause):
    with pytest.raises(InputError, match=cause):
        Spec.parse({"label": "y", "space": {method: space}})


def test_a_scorer_of_the_users_takes_no_width():
    job = prepared(FRAME, space={"roll": {"width": 8}})
    with pytest.raises(InputError, match="has its own width"):
        with_own_code(job, scorer=lambda width: torch.nn.Linear(width, 1))


def test_a_gpus_packs_hold_fewer_wide_networks(monkeypatch):
    monkeypatch.setitem(sizing._PACK_BYTES, "gpu", 4 << 30)

    def size(width):
        job = prepared(space={"roll": {"width": width}}, resources={"gpus": 0.05})
        return PackSizer(job.problem, "roll").size(1024, 3)

    assert size(512) < size(32) / 4


def test_only_an_unusual_size_makes_another_request_or_configuration():
    def hashes(**sizes):
        spec = Spec.parse({"label": "y", "space": {"mae": {"lr": 0.1} | sizes}})
        return {*known_hashes(spec), digest({"lr": 0.1} | sizes)}

    assert hashes(width=32, steps=150) == hashes() and not hashes(width=64) & hashes()
