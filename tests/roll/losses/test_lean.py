"""ROLL without the C++ kernels, as a GPU would run it: its cost in operations, and its accuracy."""

import math

import numpy as np
import pytest
import torch
from scipy.optimize import brentq
from scipy.special import expit, log_expit, logsumexp, softmax

from rolltune.roll import InputError, ROLLLoss
from rolltune.roll.fitting.roll import roll
from rolltune.roll.fused import library
from rolltune.roll.losses.roll import PackROLL
from rolltune.roll.roc.target import Target
from rolltune.roll.scorers import network_scores
from rolltune.roll.training.batches import draw_batches
from rolltune.roll.training.network_start import blank_network
from rolltune.roll.training.trainer import train_weights
from support.folds import configured, fold_of
from support.launches import Launches

pytestmark = pytest.mark.filterwarnings("ignore:.*without its compiled kernels")

LABELS = torch.arange(40) % 4 == 0
SHAPES = {
    "normal": lambda s: s,
    "ties": np.round,
    "outliers": lambda s: np.sinh(3 * s),
    "lumps": lambda s: 3 * np.floor(s.clip(min=1.9)),
    "bounded": np.tanh,
    "shifted": lambda s: s + 1000,
    "constant": lambda s: 0 * s,
}


@pytest.fixture(autouse=True)
def no_kernels(monkeypatch):
    monkeypatch.setattr(library, "_best", lambda: None)


@pytest.mark.parametrize(
    ("target", "metric", "rule"),
    [
        (Target("fpr", 0.05), "tpr_at_fpr", "silverman"),
        (Target("tpr", 0.9), "fpr_at_tpr", "silverman"),
        (Target("fpr", 0.05), "pauc", "silverman"),
        (Target("fpr", 0.05), "tpr_at_fpr", "fixed"),
    ],
    ids=str,
)
def test_every_step_is_the_same_150_operations_or_fewer_and_none_waits(
    target, metric, rule, monkeypatch
):
    features = torch.randn(40, 3, generator=torch.Generator().manual_seed(0))
    fold = fold_of(features.numpy(), LABELS.numpy(), target, metric=metric)
    start = blank_network(3, 32, 0).repeated(3)
    some = [configured("roll", train_tpr=0.8, bandwidth_rule=rule, lr=lr) for lr in (0.01, 0.1, 1)]
    recipe, batches = roll.recipe(*fold, start, some), draw_batches(LABELS.numpy(), (30, 10), 5, 0)
    with Launches() as launches:
        begun = []
        monkeypatch.setattr(
            "rolltune.roll.training.trainer.check_deadline",
            lambda: begun.append(len(launches.seen)),
        )
        train_weights(start.weights, network_scores, recipe, features, batches)
    # The first step also sets up the loss and the optimiser.
    second, *later = (launches.seen[begun[n] : begun[n + 1]] for n in (1, 2, 3))
    assert later == [second, second] and len(second) <= 150
    assert launches.waits == []


@pytest.mark.parametrize("bandwidth", [0.3, "silverman"])
@pytest.mark.parametrize(
    ("device", "kernel"), [("cpu", "logistic"), ("meta", "logistic"), ("meta", "epanechnikov")]
)
def test_the_module_never_waits(bandwidth, device, kernel):
    """Meta tensors hold no values, so any copy to the host, or a stray CPU tensor, raises."""
    scores = torch.linspace(0, 1, 40, device=device, requires_grad=True)
    with Launches() as launches:
        ROLLLoss(fpr=0.1, bandwidth=bandwidth, kernel=kernel)(scores, LABELS.to(device)).backward()
    assert launches.waits == [] and scores.grad.device.type == device


def exact(scores, negatives, tail, bandwidth):
    """The miss rate and its gradient, by scipy's root finder, in logarithms to span any gap."""
    centre = np.sort(scores[:negatives])[::-1][int(tail * negatives)]
    low, high = np.split((scores - centre) / bandwidth, [negatives])

    def excess(tau):
        over = low > tau
        rest = over.sum() - tail * negatives
        sides = (log_expit(low[~over] - tau), rest), (log_expit(tau - low[over]), -rest)
        surplus, deficit = (
            logsumexp([*logs, math.log(more) if more > 0 else -1e30]) for logs, more in sides
        )
        return np.tanh((surplus - deficit) / 50)

    tau = brentq(excess, -50, low.max() + 50, xtol=1e-13, maxiter=500)
    densities = expit(tau - high) * expit(high - tau) / len(high)
    shares = softmax(log_expit(tau - low) + log_expit(low - tau))
    return expit(tau - high).mean(), np.append(shares * densities.sum(), -densities) / bandwidth


@pytest.mark.parametrize("negatives", [1, 8, 512])
@pytest.mark.parametrize("shape", SHAPES)
def test_values_and_gradients_match_a_root_finder_in_hard_cases(shape, negatives):
    rng, models = np.random.default_rng(negatives), 24
    tails = 10 ** rng.uniform(-7, -0.001, models)
    # Whole numbers of rows, those just beside them, and halves.
    counts = rng.integers(0, min(negatives, 12), 12) + np.repeat([0, 2**-10, 1 - 2**-10, 0.5], 3)
    tails[:12] = np.where(counts, counts, 0.75) / negatives
    tails, widths = (a.astype("f").astype(float) for a in (tails, 10 ** rng.uniform(-4, 2, models)))
    labels = np.arange(negatives + 20) >= negatives
    scores = SHAPES[shape](rng.normal(labels, 1, (models, len(labels)))).astype("f").astype(float)
    # With a tiny bandwidth, only a positive beside the threshold gives a gradient.
    ranked = -np.sort(-scores[:, :negatives])
    scores[:, -1] = ranked[np.arange(models), (tails * negatives).astype(int)]
    found = [exact(s, negatives, t, h) for s, t, h in zip(scores, tails, widths, strict=True)]
    losses, gradients = map(np.array, zip(*found, strict=True))

    for dtype, tolerance in ((torch.float32, 2e-6), (torch.float64, 1e-9)):
        leaf = torch.tensor(scores, dtype=dtype, requires_grad=True)
        ours = PackROLL("fpr", len(labels), tails, widths, is_relative=False)(leaf, negatives)
        ours.sum().backward()
        np.testing.assert_allclose(ours.detach(), losses, atol=tolerance, rtol=0)
        size = np.abs(gradients).max(axis=1, keepdims=True) + 1e-6 / widths[:, None]
        np.testing.assert_allclose(leaf.grad.numpy() / size, gradients / size, atol=10 * tolerance)


@pytest.mark.parametrize("bandwidth", [0.3, "silverman"])
@pytest.mark.parametrize("wild", [math.nan, math.inf, -math.inf])
@pytest.mark.parametrize("row", [0, 1])
def test_a_score_that_is_not_finite_shows_in_its_own_loss_alone(row, wild, bandwidth):
    scores, loss = torch.arange(40.0).sin().repeat(2, 1), ROLLLoss(fpr=0.1, bandwidth=bandwidth)
    scores[0, row] = wild
    spoilt, other = loss(scores, LABELS)
    assert spoilt.isnan() and other == pytest.approx(loss(scores[1], LABELS).item())


@pytest.mark.parametrize(
    "form",
    [{"fpr": 0.2}, {"tpr": [0.7, 0.9], "bandwidth": 0.5}, {"fpr": 0.3, "metric": "pauc"}],
    ids=str,
)
def test_it_compiles_as_one_graph(form):
    torch.compiler.reset()
    loss = ROLLLoss(**form)
    compiled = torch.compile(loss, fullgraph=True, backend="aot_eager")

    def outcome(function, labels):
        scores = torch.arange(80.0).sin().view(2, 40).requires_grad_()
        losses = function(scores, labels)
        return losses, torch.autograd.grad(losses, scores, torch.tensor([1.0, 2.0]))[0]

    def by_autograd(scores, labels):
        return torch.vmap(lambda pack: loss(pack, labels))(scores[None])[0]

    first = LABELS.long()
    torch.testing.assert_close(outcome(compiled, first), outcome(by_autograd, first))
    with torch.compiler.set_stance("fail_on_recompile"):
        other = (torch.arange(40) % 3 == 0) * 2 - 1
        torch.testing.assert_close(outcome(compiled, other), outcome(by_autograd, other))
        for bad in (0 * first, 0 * first + 1, first + (torch.arange(40) == 0)):
            losses, gradient = outcome(compiled, bad)
            assert losses.isnan().all() and not gradient.any()
            with pytest.raises(InputError):
                outcome(loss, bad)


@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov"])
@pytest.mark.parametrize("target", [{"fpr": [0.2, 0.07, 1e-4]}, {"tpr": 0.7, "bandwidth": 0.6}])
def test_the_other_kernels_give_on_a_device_what_they_give_on_the_host(kernel, target, monkeypatch):
    def outcome():
        scores = (2 * torch.arange(120.0).sin().view(3, 40) + LABELS).double()
        scores[0] = scores[0].round()
        losses = ROLLLoss(kernel=kernel, **target)(scores.requires_grad_(), LABELS)
        return losses, torch.autograd.grad(losses.sum(), scores)[0]

    on_the_host = outcome()
    for module in ("roll_module", "kde"):
        monkeypatch.setattr(f"rolltune.roll.losses.{module}.can_read", lambda _tensor: False)
    torch.testing.assert_close(outcome(), on_the_host)


@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov"])
def test_the_other_kernels_trace_as_one_graph(kernel, monkeypatch):
    # Tracing is slow, and each of the solver's steps is the same code.
    monkeypatch.setattr("rolltune.roll.losses.kde._BLIND_SOLVER_STEPS", 1)
    torch.compiler.reset()
    compiled = torch.compile(ROLLLoss(fpr=0.2, kernel=kernel), fullgraph=True, backend="eager")
    scores = torch.arange(40.0).sin().requires_grad_()
    compiled(scores, LABELS).backward()
    assert scores.grad[LABELS].sum() < 0 < scores.grad[~LABELS].sum()


def test_an_evaluation_in_inference_mode_does_not_spoil_training():
    loss, scores = ROLLLoss(fpr=0.1, metric="pauc"), torch.arange(40.0).sin().requires_grad_()
    with torch.inference_mode():
        expected = loss(scores, LABELS).item()
    (found := loss(scores, LABELS)).backward()
    assert found.item() == expected and scores.grad.any()
