import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from rolltune.roll.training.probabilities import fit_curve

GRID = np.linspace(-2, 4, 7)


def sample(rows, seed=0, rate=0.1):
    """Scores whose true log odds are 2 (score - 1) + logit(rate)."""
    rng = np.random.default_rng(seed)
    positive = rng.random(rows) < rate
    return rng.normal(2 * positive, 1), positive


def test_it_finds_the_true_probabilities_of_scores_on_any_scale():
    scores, positive = sample(100_000)
    found = fit_curve(np.exp(scores), positive).probabilities(np.exp(GRID))
    np.testing.assert_allclose(found, expit(2 * (GRID - 1) + logit(0.1)), atol=0.02)


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
@pytest.mark.parametrize("scale", [np.array, np.exp, np.tanh])
def test_the_log_loss_is_within_2_percent_of_scikit_learns(method, scale):
    (scores, positive), (new, truth) = sample(1500), sample(20_000, seed=1)
    scores, new = scale(scores), scale(new)
    rising = FrozenEstimator(LogisticRegression().fit(scores[:, None], positive))
    theirs = CalibratedClassifierCV(rising, method=method).fit(scores[:, None], positive)
    ours = log_loss(truth, fit_curve(scores, positive).probabilities(new))
    assert ours <= 1.02 * log_loss(truth, theirs.predict_proba(new[:, None]))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda scores, positive: scores + 100 * positive,
        lambda scores, positive: -scores,
        lambda scores, positive: np.zeros_like(scores),
        lambda scores, positive: 1.0 * positive,
    ],
    ids=["separable", "backwards", "constant", "two values"],
)
def test_they_rise_strictly_and_reach_neither_0_nor_1(spoil):
    scores, positive = sample(3000)
    curve = fit_curve(spoil(scores, positive), positive)
    far = np.geomspace(1e-3, 1e9, 500)
    found = curve.probabilities(np.concatenate([[-1e38], -far[::-1], far, [1e38]]))
    assert (np.diff([0, *found, 1]) > 0).all()


def test_sampled_negatives_with_weights_give_the_whole_tables_probabilities():
    scores, positive = sample(100_000)
    kept = positive | (np.arange(len(scores)) % 10 == 0)
    weights = np.where(positive, 1e-3, 1e-2)[kept]
    found = fit_curve(scores[kept], positive[kept], weights).probabilities(GRID)
    np.testing.assert_allclose(found, fit_curve(scores, positive).probabilities(GRID), atol=0.04)


def test_weights_within_a_class_count_like_repeated_rows():
    scores, positive = sample(20_000)
    weights = np.where(scores > 1, 1, 3) ** positive
    repeated = fit_curve(scores.repeat(weights), positive.repeat(weights)).probabilities(GRID)
    found = fit_curve(scores, positive, weights).probabilities(GRID)
    np.testing.assert_allclose(found, repeated, atol=0.005)
