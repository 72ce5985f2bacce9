import numpy as np
import pytest
import safetensors.numpy

from rolltune.roll.model.restore import restore_pack
from rolltune.roll.scorers.embedding import Embedding
from rolltune.roll.training.linear_start import linear_start
from rolltune.roll.training.network_start import network_start
from support.folds import caught, fitted, fold_of


def rows(count, seed, shift):
    rng = np.random.default_rng(seed)
    positive = np.arange(count) % 12 == 0
    features = rng.normal(size=(count, len(shift))) + positive[:, None] * shift
    return features.astype(np.float32), positive


def start_of(fold):
    return network_start(*fold).as_scorer(network_start(*fold).start)


def test_on_small_linear_tables_the_network_keeps_up_with_logistic_regression():
    shift = np.r_[np.ones(5), np.zeros(10)]
    test, gaps = rows(24_000, 9, shift), []
    for fold in (fold_of(*rows(720, seed, shift)) for seed in range(4)):
        gaps.append(caught(fitted("roll", fold), *test) - caught(fitted("cslr-ratio", fold), *test))
    assert np.mean(gaps) > -0.015


def test_it_finds_a_narrow_band_of_a_skewed_feature():
    features = np.random.default_rng(0).normal(size=(6000, 3))
    positive = np.abs(features[:, 0] + 0.8) < 0.15
    features = np.exp(2 * features).astype(np.float32) / 50
    fold = fold_of(features[:3000], positive[:3000])
    test = features[3000:], positive[3000:]
    assert caught(linear_start(*fold), *test) < 0.3 and caught(start_of(fold), *test) > 0.95


def test_copies_within_a_group_do_not_pass_for_evidence():
    shift = np.r_[np.ones(3), np.zeros(7)]
    features, positive = (array.repeat(4, axis=0) for array in rows(480, 0, shift))
    folds = (fold_of(features, positive, groups=g) for g in (None, np.arange(480).repeat(4)))
    fooled, told = (caught(start_of(fold), *rows(24_000, 9, shift)) for fold in folds)
    assert told > fooled + 0.05


def test_ramps_add_up_to_the_feature_between_its_outer_knots():
    features = np.column_stack([np.arange(200) % 2, np.arange(200.0) ** 2, np.ones(200)])
    ramps = Embedding.of_all_ramps(features, np.full(200, 1 / 200))
    assert ramps.ramp_column.tolist() == [1] * 8
    heights = ramps.widen(features)[:, 3:] + ramps.ramp_centre
    rebuilt = ramps.ramp_low[0] + heights @ (ramps.ramp_high - ramps.ramp_low)
    np.testing.assert_allclose(rebuilt[1:-2], features[1:-2, 1], atol=0.01)


@pytest.mark.parametrize("shape", [np.positive, np.sign], ids=["numbers", "indicators"])
def test_it_scores_the_same_once_stored_and_in_any_order(shape):
    features, positive = rows(300, 0, np.ones(3))
    pack = start_of(fold_of(features := shape(features), positive))
    restored = restore_pack(pack.kind, safetensors.numpy.load(safetensors.numpy.save(pack.weights)))
    np.testing.assert_array_equal(restored.scores(features[:6:-1]), pack.scores(features)[:, :6:-1])


def test_the_pull_holds_training_near_its_start():
    fold = fold_of(*rows(600, 0, np.ones(3)))
    trained = fitted("roll-linear", fold, *({"lr": 0.05, "pull": p} for p in (0, 1000)))
    free, held = np.abs(trained.weights["linear"] - linear_start(*fold).weights["linear"]).max(
        axis=1
    )
    assert held < free / 10
