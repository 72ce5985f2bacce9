"""Every build of the kernels that this processor runs, against their twins in torch."""

import copy
import shutil

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from rolltune.roll import ROLLLoss, fused
from rolltune.roll.fused import library
from rolltune.roll.losses.bandwidth import deviation
from rolltune.roll.losses.logistic import logistic_terms
from rolltune.roll.losses.roll import PackROLL
from rolltune.roll.scorers import HIDDEN_LAYER, ScorerPack, linear_scores, network_scores

pytestmark = pytest.mark.skipif(
    not (fused.available() or shutil.which("c++")), reason="There is no C++ compiler."
)


@pytest.fixture(scope="module", params=library.builds().items(), ids=lambda build: build[0])
def build(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(library, "_best", lambda: request.param[1])
        yield


def network(models, units, width, rng):
    shapes = [(models, width), (models,), (models, units, width), (models, units), (models, units)]
    names = ["linear", "bias", *HIDDEN_LAYER]
    return {n: rng.normal(size=s).astype(np.float32) for n, s in zip(names, shapes, strict=True)}


def test_a_compiler_gives_kernels():
    assert fused.available()


@given(
    classes=st.tuples(st.integers(1, 300), st.integers(1, 40)),
    kind=st.sampled_from(["fpr", "tpr"]),
    shape=st.sampled_from([np.positive, np.round, np.sinh, lambda s: s + 1000]),
    dtype=st.sampled_from([torch.float32, torch.float64]),
    seed=st.integers(0, 1000),
)
def test_the_loss_and_its_gradient(build, classes, kind, shape, dtype, seed):
    rng = np.random.default_rng(seed)
    labels = np.repeat([0, 1], classes)
    whole = min(1 / classes[kind == "tpr"], 0.5)
    tails = np.append(10 ** rng.uniform(-5, -0.01, 4), [whole, whole])
    widths = 10 ** rng.uniform(-1.3, 1, 6) / (4 if seed % 2 else 1)
    loss = PackROLL(kind, len(labels), tails, widths, is_relative=seed % 2 == 1)
    scores = torch.tensor(shape(rng.normal(2 * labels, 1, (6, len(labels))))).to(dtype)
    exact, shuffle = scores.double().requires_grad_(), rng.permutation(len(labels))
    scores = scores.detach().clone().requires_grad_()
    found, expected = loss.fused(scores[:, shuffle], labels[shuffle]), loss.plain(exact, classes[0])
    for losses in (found, expected):
        (losses * torch.arange(1, 7)).sum().backward()
    tolerance = 2e-4 if dtype == torch.float32 else 1e-9
    torch.testing.assert_close(found.double(), expected, rtol=tolerance, atol=tolerance / 10)
    # Where the terms cancel, as with two rows, rounding is all that is left of the gradient.
    size = exact.grad.abs().amax(dim=1, keepdim=True) + 0.1 / deviation(exact)[:, None]
    torch.testing.assert_close(scores.grad / size, exact.grad / size, rtol=0, atol=20 * tolerance)


@pytest.mark.parametrize("silverman", [0, 1])
@pytest.mark.parametrize("wild", [np.nan, np.inf, -np.inf, 3e38, -3e38, 1e-44])
@pytest.mark.parametrize("bandwidth", [1e-300, 1, 1e300])
def test_wild_values_end_the_solver_and_stay_in_their_model(build, wild, bandwidth, silverman):
    scores = np.random.default_rng(0).normal(size=(2, 37)).astype(np.float32)
    labels, settings = np.arange(37) % 5 == 0, np.array([[0.1, bandwidth, silverman], [0.1, 1, 1]])
    alone = fused.roll_losses(scores[1:], labels, settings[1:], mirrored=False, threads=1)
    scores[0, 3:20:2] = wild
    losses, gradients = fused.roll_losses(scores, labels, settings, mirrored=False, threads=1)
    assert np.isnan(losses[0]) or (np.isfinite(wild) and 0 <= losses[0] <= 1)
    assert losses[1] == alone[0][0] and (gradients[1] == alone[1][0]).all()


@pytest.mark.parametrize(("rows", "width", "units"), [(1, 1, 32), (67, 3, 64), (256, 8, 32)])
def test_the_hidden_layer_and_its_gradients(build, rows, width, units):
    rng = np.random.default_rng(0)
    weights, features = network(3, units, width, rng), rng.normal(size=(rows, width)).astype("f")
    pull = rng.normal(size=(3, rows))
    exact = {name: torch.tensor(w).double().requires_grad_() for name, w in weights.items()}
    x = torch.tensor(features).double()
    expected = network_scores(exact, x) - linear_scores(exact, x)
    (expected * torch.tensor(pull)).sum().backward()

    layer = [features, *(weights[name] for name in HIDDEN_LAYER)]
    np.testing.assert_allclose(fused.hidden_scores(*layer, threads=1), expected.detach(), atol=1e-4)
    gradients = fused.hidden_gradients(*layer, pull, threads=1)
    for name, gradient in zip(HIDDEN_LAYER, gradients, strict=True):
        np.testing.assert_allclose(gradient, exact[name].grad, rtol=1e-4, atol=1e-3)


def test_equal_rows_tie_wherever_they_stand(build):
    rng = np.random.default_rng(0)
    pack = ScorerPack("network", network(3, 32, 7, rng))
    features = np.tile(rng.normal(size=(3, 7)).astype(np.float32), (47, 1))
    scores = pack.quick_scores(features)
    assert [len(set(row)) for row in scores] == [3, 3, 3]
    np.testing.assert_allclose(scores, pack.scores(features), atol=1e-4)


@pytest.mark.parametrize(("rows", "width"), [(1, 1), (513, 3), (1100, 10)])
@pytest.mark.parametrize("steepness", [0.1, 300])
def test_the_logistic_terms(build, rows, width, steepness):
    rng = np.random.default_rng(0)
    features, positive = rng.normal(size=(rows, width)).astype("f"), rng.random(rows) < 0.2
    theta, costs = steepness * rng.normal(size=(4, width + 1)), rng.uniform(0.1, 9, (4, 2))
    found = fused.logistic_terms(features, positive, theta, costs, threads=1)
    expected = logistic_terms(torch.tensor(features), torch.tensor(positive), theta, costs)
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-10, atol=1e-12)


def test_the_number_of_threads_changes_no_bit():
    rng = np.random.default_rng(0)
    features, positive = rng.normal(size=(60_000, 5)).astype("f"), rng.random(60_000) < 0.1
    weights = network(7, 32, 5, rng)
    layer = [features, *(weights[name] for name in HIDDEN_LAYER)]

    def everything(threads):
        scores = fused.hidden_scores(*layer, threads=threads)
        settings, theta = np.tile([0.01, 0.1, 1], (7, 1)), scores[:, :6] / 9
        return [
            *fused.roll_losses(scores, positive, settings, mirrored=False, threads=threads),
            *fused.hidden_gradients(*layer, scores, threads=threads),
            *fused.logistic_terms(features, positive, theta, settings[:, :2], threads=threads),
        ]

    for alone, shared in zip(everything(1), everything(3), strict=True):
        np.testing.assert_array_equal(alone, shared)


def test_an_array_of_the_wrong_shape_never_reaches_a_kernel():
    with pytest.raises(ValueError, match=r"shape \(9,\), not \(8,\)"):
        fused.roll_losses(np.ones((1, 9)), np.ones(8), np.ones((1, 3)), mirrored=False, threads=1)


def test_the_module_works_on_views_as_a_copy_and_under_torch_func():
    labels = torch.arange(50) % 5 == 0
    scores = torch.randn(50, 3, generator=torch.Generator().manual_seed(0)).double().T
    loss = ROLLLoss(fpr=0.1)
    leaf = scores.clone().requires_grad_()
    loss(leaf, labels).sum().backward()
    torch.testing.assert_close(torch.func.grad(lambda s: loss(s, labels).sum())(scores), leaf.grad)
    torch.testing.assert_close(torch.vmap(lambda s: loss(s, labels))(scores), loss(scores, labels))
    each = torch.stack([copy.deepcopy(loss)(row, labels) for row in scores])
    torch.testing.assert_close(loss(scores, labels), each)
