import math
import pickle

import numpy as np
import pytest
import torch
from scipy.optimize import brentq
from scipy.special import expit

from rolltune.roll import InputError, ROLLLoss

pytestmark = [
    pytest.mark.usefixtures("either_path"),
    pytest.mark.filterwarnings("ignore:.*without its compiled kernels"),
]

RATES = [0.9, 0.3, 0.05, 0.01, 1e-3, 1e-4]


def sample(negatives=600, positives=40, seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(negatives + positives) < positives
    return rng.normal(2.5 * labels), labels


def oracle(scores, labels, bandwidth, fpr=None, tpr=None):
    """The definition, with scipy's root finder."""
    if bandwidth == "silverman":
        bandwidth = 1.06 * scores.std(ddof=1) * len(scores) ** -0.2 / (math.pi / math.sqrt(3))

    def above(threshold, members):
        return expit((members - threshold) / bandwidth).mean()

    negatives, positives = scores[~labels], scores[labels]
    members, rate = (negatives, fpr) if fpr else (positives, tpr)
    reach = scores.min() - 50 * bandwidth, scores.max() + 50 * bandwidth
    tau = brentq(lambda t: above(t, members) - rate, *reach, xtol=1e-14, rtol=1e-15)
    return 1 - above(tau, positives) if fpr else above(tau, negatives)


def loss_and_gradient(scores, labels, dtype=torch.float64, **options):
    tensor = torch.tensor(scores, dtype=dtype, requires_grad=True)
    loss = ROLLLoss(**options)(tensor, torch.tensor(labels))
    loss.sum().backward()
    return loss.detach().double().numpy(), tensor.grad.double().numpy()


@pytest.mark.parametrize("bandwidth", [0.05, 0.3, 4.0, "silverman"])
@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize(
    "target", [{"fpr": r} for r in RATES] + [{"tpr": 1 - r} for r in RATES], ids=str
)
def test_the_loss_matches_a_root_finder(target, tied, bandwidth):
    scores, labels = sample()
    scores = scores.round() if tied else scores
    loss, _ = loss_and_gradient(scores, labels, bandwidth=bandwidth, **target)
    assert loss == pytest.approx(oracle(scores, labels, bandwidth, **target), rel=1e-7, abs=1e-12)


@pytest.mark.parametrize("bandwidth", [0.3, "silverman"])
@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize(
    "target", [{"fpr": 0.1}, {"fpr": 1e-4}, {"tpr": 0.9}, {"tpr": 0.9999}], ids=str
)
def test_the_gradient_matches_finite_differences_of_the_root_finder(target, tied, bandwidth):
    scores, labels = sample(negatives=60, positives=15)
    scores = scores.round() if tied else scores
    _, gradient = loss_and_gradient(scores, labels, bandwidth=bandwidth, **target)
    differences = [
        oracle(scores + nudge, labels, bandwidth, **target)
        - oracle(scores - nudge, labels, bandwidth, **target)
        for nudge in 1e-5 * np.eye(len(scores))
    ]
    assert np.abs(gradient).max() > 1e-4
    np.testing.assert_allclose(gradient, np.array(differences) / 2e-5, rtol=1e-5, atol=1e-8)


@pytest.mark.parametrize("shift", [0, -300, 10_000])
@pytest.mark.parametrize("fpr", [0.05, 1e-4])
@pytest.mark.parametrize("bandwidth", [0.2, "silverman"])
def test_float32_is_accurate_wherever_the_scores_lie(shift, fpr, bandwidth):
    scores, labels = sample(negatives=50_000, positives=300)
    scores = (scores + shift).astype(np.float32).astype(float)
    loss, gradient = loss_and_gradient(scores, labels, torch.float32, fpr=fpr, bandwidth=bandwidth)
    _, exact = loss_and_gradient(scores, labels, fpr=fpr, bandwidth=bandwidth)
    assert loss == pytest.approx(oracle(scores, labels, bandwidth, fpr=fpr), rel=1e-4)
    np.testing.assert_allclose(gradient, exact, atol=1e-3 * np.abs(exact).max())


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("bandwidth", [0.1, 0.03, 0.001])
@pytest.mark.parametrize(("sign", "target"), [(1, {"fpr": 0.3}), (-1, {"tpr": 0.7})])
def test_a_whole_number_of_rows_puts_tau_in_the_gap_below_them(sign, target, bandwidth, dtype):
    # Three rows at 4 and seven at 0 balance where 7 exp(-tau / h) = 3 exp((tau - 4) / h).
    tau = 2 + bandwidth * math.log(7 / 3) / 2
    scores = sign * np.array([4] * 3 + [0] * 7 + [0.8, tau, 3.2, 3.2])
    labels = (np.arange(14) >= 10) == (sign > 0)
    loss, gradient = loss_and_gradient(scores, labels, dtype, bandwidth=bandwidth, **target)
    assert loss == pytest.approx(1.5 / 4, abs=1e-3)
    # Each side of the gap has half of the pull on tau.
    shares = [1 / 6] * 3 + [1 / 14] * 7 + [0, -1, 0, 0]
    np.testing.assert_allclose(sign * gradient * 16 * bandwidth, shares, atol=1e-3)


def test_each_model_of_a_pack_gets_its_own_loss_whatever_the_others_hold():
    scores, labels = sample()
    pack = np.stack([scores, np.full_like(scores, np.nan), scores**3])
    rates, scales = [0.01, 0.1, 0.2], [0.5, 1, 3]
    losses, gradients = loss_and_gradient(pack, labels, fpr=rates, bandwidth_scale=scales)
    assert np.isnan(losses[1])
    for model in (0, 2):
        alone = loss_and_gradient(
            pack[model], labels, fpr=rates[model], bandwidth_scale=scales[model]
        )
        assert losses[model] == pytest.approx(alone[0], rel=1e-12)
        np.testing.assert_allclose(gradients[model], alone[1], atol=1e-14)


@pytest.mark.parametrize("dtype", [torch.float16, torch.float32, torch.float64])
@pytest.mark.parametrize("bandwidth", [1e-3, 1.0, "silverman"])
@pytest.mark.parametrize("gap", [20, -20, 1e4])
@pytest.mark.parametrize("target", [{"fpr": 0.01}, {"fpr": 1e-4}, {"tpr": 0.9}], ids=str)
def test_separated_classes_of_equal_scores_give_finite_values(target, gap, bandwidth, dtype):
    _, labels = sample()
    scores = np.where(labels, gap, -gap)
    loss, gradient = loss_and_gradient(scores, labels, dtype, bandwidth=bandwidth, **target)
    assert loss == pytest.approx(0 if gap > 0 else 1, abs=1e-3)
    assert np.isfinite(gradient).all()


@pytest.mark.parametrize("bandwidth", [0.2, "silverman"])
def test_constant_scores_are_at_chance_and_are_pushed_apart(bandwidth):
    _, labels = sample()
    loss, gradient = loss_and_gradient(
        np.full(len(labels), 7), labels, fpr=0.05, bandwidth=bandwidth
    )
    assert loss == pytest.approx(0.95)
    assert (gradient[labels] < 0).all() and (gradient[~labels] > 0).all()


def test_labels_and_scores_may_come_in_the_usual_forms():
    scores, labels = map(torch.tensor, sample())
    loss = ROLLLoss(fpr=0.05)
    expected = loss(scores, labels)
    assert expected.shape == ()
    assert loss(scores, labels.long() * 2 - 1) == expected
    assert loss(scores[:, None], labels.float()[:, None]) == expected


@pytest.mark.parametrize(
    ("options", "labels", "message"),
    [
        ({}, [0, 1], "exactly one of fpr and tpr"),
        ({"fpr": 0.1, "tpr": 0.9}, [0, 1], "exactly one of fpr and tpr"),
        ({"fpr": 1}, [0, 1], "fpr must be between 0 and 1"),
        ({"fpr": 0.1, "bandwidth": 0}, [0, 1], "bandwidth must be a finite number above 0"),
        ({"fpr": 0.1, "bandwidth": "scott"}, [0, 1], "a number or one of"),
        ({"fpr": 0.1, "kernel": "gauss"}, [0, 1], "Did you mean 'gaussian'"),
        ({"tpr": 0.9, "metric": "pauc"}, [0, 1], "metric cannot be 'pauc'"),
        ({"fpr": 0.1}, [0, 0], "no positives"),
        ({"fpr": 0.1}, [1, 2], "Labels must be"),
        ({"fpr": 0.1}, [0, 1, 1], "With 3 labels"),
        ({"fpr": [0.1, 0.2]}, [0, 1], "fpr has 2 values"),
    ],
)
def test_misuse_is_named(options, labels, message):
    with pytest.raises(InputError, match=message):
        ROLLLoss(**options)(torch.tensor([0.0, 1.0]), torch.tensor(labels))


def test_it_can_be_pickled_after_use():
    loss, batch = ROLLLoss(fpr=0.1), (torch.arange(50.0).sin(), torch.arange(50) % 2)
    value = loss(*batch)
    assert pickle.loads(pickle.dumps(loss))(*batch) == value
