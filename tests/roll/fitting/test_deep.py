"""`roll-deep` and `bce-deep`: the scorer against an oracle, learning, and a device's rules."""

from unittest.mock import patch

import numpy as np
import pytest
import torch

from rolltune.roll.fused import library
from rolltune.roll.losses.pointwise import balanced_cross_entropy
from rolltune.roll.roc.metrics import auc
from rolltune.roll.scorers.deep import MEMBERS, DeepPack, Ramps, blank_deep
from rolltune.roll.training import deep_on_device, deep_start
from rolltune.roll.training.batches import draw_batches
from rolltune.roll.training.deep_on_device import DeepOnDevice, TrainedDeepPack
from support.folds import caught, fitted, fold_of
from support.launches import Launches
from support.training import training_briefly

SMALL = {"width": 24, "steps": 5}


def mixed_rows(count, seed=0):
    """A skewed number, a tied one, a flag and a constant. Only the flag with the first tells."""
    rng = np.random.default_rng(seed)
    normal, flag = rng.normal(size=count), rng.random(count) < 0.5
    columns = np.exp(3 * normal), rng.integers(0, 4, count), 5 * flag - 2, np.ones(count)
    return np.column_stack(columns).astype(np.float32), np.where(flag, normal, -normal) > 1


def random_pack(features):
    rng, ramps = np.random.default_rng(0), Ramps.fit(features)
    shapes = {name: w.shape[1:] for name, w in blank_deep(ramps, 6, 0).items()}
    return DeepPack.of(
        ramps, {n: rng.normal(0, 0.4, (2, *s)).astype("f") for n, s in shapes.items()}
    )


def by_one_member(pack, model, member, row):
    ramps, trained = pack.parts
    w, inputs = {name: weight[model].astype(float) for name, weight in trained.items()}, []
    for n, column in enumerate(ramps.number_column):
        used = ramps.ramp_slope[n] > 0
        lows = ramps.ramp_low[n, used].astype(float)
        knots = [*lows, lows[-1] + 1 / ramps.ramp_slope[n, used][-1]]
        rises = (w["bends"][n] + np.outer(ramps.ramp_rise[n], w["direction"][n]))[used]
        at_knots = np.vstack([0 * rises[0], rises.cumsum(0)]) - ramps.ramp_centre[n, used] @ rises
        inputs += [np.interp(row[column], knots, heights) for heights in at_knots.T]
    flags = np.array([row[2] > 0, 0])
    first = inputs @ (w["numbers_scale"][member, :, None] * w["numbers"])
    first += flags @ (w["flags_scale"][member, :, None] * w["flags"]) + w["first_bias"][member]
    second = np.maximum(first, 0) @ (w["second_scale"][member, :, None] * w["second"])
    units = np.maximum(second + w["second_bias"][member], 0)
    return units @ w["output"][member] + w["output_bias"][member]


def test_the_scores_are_those_of_separate_networks():
    pack, rows = random_pack(mixed_rows(500)[0]), mixed_rows(21, seed=1)[0]
    rows[:2, :2] = [[1e6, 1.5], [-1e6, 9]]
    expected = np.array(
        [[[by_one_member(pack, m, k, row) for k in range(MEMBERS)] for row in rows] for m in (0, 1)]
    )
    np.testing.assert_allclose(pack.scores(rows), expected.mean(axis=2), atol=1e-5)
    quick = TrainedDeepPack(pack.kind, pack.weights).quick_scores(np.vstack([rows, rows[::-1]]))
    np.testing.assert_allclose(quick[:, :21], expected.mean(axis=2), atol=1e-5)
    np.testing.assert_array_equal(quick, quick[:, ::-1])

    ramps, trained = pack.parts
    weights = {name: torch.tensor(weight) for name, weight in trained.items()}
    dealt = DeepOnDevice(ramps, "cpu").dealt_scores(weights, torch.tensor(rows))
    turns = np.arange(len(rows))
    np.testing.assert_allclose(dealt, expected[:, turns, turns % MEMBERS], atol=1e-4)


def test_a_numbers_ramps_sum_to_its_normal_score():
    features = mixed_rows(5000)[0]
    ramps = Ramps.fit(features)
    found, normal = ramps.heights(features)[0] @ ramps.ramp_rise[0], np.log(features[:, 0]) / 3
    np.testing.assert_allclose(found[abs(normal) < 2], normal[abs(normal) < 2], atol=0.12)


@pytest.fixture(scope="module")
def fold():
    fold = fold_of(*mixed_rows(1000))
    with patch.object(deep_start, "MOST_CHECKS", 8):
        deep_start.deep_start(*fold, SMALL["width"])
    return fold


@pytest.mark.parametrize("method", ["roll-deep", "bce-deep"])
def test_it_learns_what_no_additive_model_can_and_a_pack_trains_as_its_models_alone(method, fold):
    some = [SMALL | {"lr": 1e-4}, SMALL | {"lr": 3e-3}]
    pack, (features, positive) = fitted(method, fold, *some), mixed_rows(2000, seed=1)
    assert caught(pack, features, positive).min() > 0.95
    gentle, bold = pack.scores(features)
    assert np.abs(gentle - bold).max() > 0.01
    np.testing.assert_allclose(fitted(method, fold, some[1]).scores(features)[0], bold, atol=1e-3)


def test_on_random_labels_it_stops_early_and_keeps_weights_that_have_learnt_little(monkeypatch):
    rng, steps = np.random.default_rng(0), []
    features, positive = rng.normal(size=(400, 20)).astype("f"), rng.random(400) < 0.3
    monkeypatch.setattr(deep_start, "check_deadline", lambda: steps.append(1))
    (scores,) = deep_start.deep_start(*fold_of(features, positive), 24).scores(features)
    assert len(steps) <= 150 and auc(scores[~positive], scores[positive]) < 0.95


@pytest.mark.parametrize(("columns", "positives"), [([0], 30), ([2], 30), ([3], 30), ([0, 2], 2)])
def test_it_trains_on_only_numbers_only_flags_or_too_few_positives_to_watch(columns, positives):
    features = mixed_rows(100)[0][:, columns].copy()
    with training_briefly():
        pack = fitted("roll-deep", fold_of(features, np.arange(100) < positives), SMALL)
    assert np.isfinite(pack.scores(features)).all()


def test_the_warm_start_never_waits_between_checks():
    """Meta tensors hold no values, so any copy to the host, or a stray CPU tensor, raises."""
    features, positive = mixed_rows(100)
    deep = DeepOnDevice(ramps := Ramps.fit(features), "meta")
    batches = iter([draw_batches(positive, (30, 10), 2, 0)])
    start = blank_deep(ramps, 8, 0)
    (found,) = deep_start._averages(
        deep, start, balanced_cross_entropy, deep.sent(features), batches
    )
    assert all(weight.is_meta for weight in found.values())


def test_every_roll_step_is_the_same_185_operations_or_fewer_and_none_waits(fold, monkeypatch):
    monkeypatch.setattr(library, "_best", lambda: None)
    with Launches() as launches:
        begun = []
        monkeypatch.setattr(
            "rolltune.roll.training.trainer.check_deadline",
            lambda: begun.append(len(launches.seen)),
        )
        fitted("roll-deep", fold, SMALL, SMALL)
    second, third = (launches.seen[begun[n] : begun[n + 1]] for n in (1, 2))
    assert second == third and len(second) <= 185
    # Indexing is listed because a mask would wait. These indices are integers.
    assert set(launches.waits) == {torch.ops.aten.index.Tensor}


def test_with_bfloat16_products_it_trains_nearly_the_same_float32_weights(monkeypatch):
    features, positive = mixed_rows(400)
    with training_briefly():
        full = fitted("roll-deep", fold_of(features, positive), SMALL).scores(features)
        halved = torch.autocast("cpu", torch.bfloat16, cache_enabled=False)
        monkeypatch.setattr(deep_on_device, "mixed_precision", lambda _device: halved)
        pack = fitted("roll-deep", fold_of(features, positive), SMALL)
    assert pack.weights["second"].dtype == np.float32
    assert 0 < np.abs(pack.scores(features) - full).mean() < 0.05 * full.std()
