"""`ROLLLoss` as a torch module: its state, and its higher derivatives."""

import copy
import pickle

import pytest
import torch
from torch.autograd import forward_ad
from torch.func import grad, jacfwd, jacrev, vmap

from rolltune.roll import ROLLLoss

pytestmark = pytest.mark.filterwarnings("ignore:.*without its compiled kernels")

LABELS = torch.arange(12) % 3 == 0
FORMS = [
    {"fpr": 0.2},
    {"tpr": 0.7, "bandwidth": 0.5},
    {"fpr": 0.3, "metric": "pauc"},
    {"fpr": 0.2, "kernel": "gaussian", "bandwidth": "cv"},
    {"fpr": 0.2, "kernel": "epanechnikov", "bandwidth": "learnt"},
]


def scores_of(*shape):
    generator = torch.Generator().manual_seed(0)
    return torch.randn(*shape, len(LABELS), generator=generator, dtype=torch.float64) + LABELS


def learnt(scores=None):
    loss = ROLLLoss(fpr=0.2, bandwidth="learnt")
    for _ in range(0 if scores is None else 5):
        loss(scores, LABELS)
    return loss


def gradient(loss, scores, **options):
    return torch.autograd.grad(loss(scores, LABELS), scores, **options)[0]


def hessian_by_differences(loss, scores):
    def at(moved):
        return gradient(loss, moved.requires_grad_())

    nudges = 1e-6 * torch.eye(len(scores), dtype=torch.float64)
    return torch.stack([at(scores + nudge) - at(scores - nudge) for nudge in nudges]) / 2e-6


@pytest.mark.parametrize("shape", [(), (3,)])
def test_training_goes_on_from_a_checkpoint_as_if_never_stopped(shape):
    scores = scores_of(*shape)
    trained, resumed = (torch.nn.ModuleDict({"loss": m}) for m in (learnt(scores), learnt()))
    resumed.load_state_dict(trained.state_dict())
    copies = copy.deepcopy(trained), pickle.loads(pickle.dumps(trained))
    expected = trained.loss(scores, LABELS)
    assert all(torch.equal(other.loss(scores, LABELS), expected) for other in (resumed, *copies))
    assert not torch.equal(learnt()(scores, LABELS), expected)


def test_a_checkpoint_with_no_bandwidth_loads_strictly():
    scores, checkpoint = scores_of(), {}
    (loss := learnt(scores)).load_state_dict(checkpoint, strict=True)
    assert loss(scores, LABELS) == learnt(scores)(scores, LABELS)
    assert not checkpoint and not ROLLLoss(fpr=0.2).state_dict()


def test_the_bandwidth_moves_with_the_module_and_outlasts_any_evaluation():
    loss = learnt(scores := scores_of(2)).eval()
    before = loss(scores, LABELS)
    loss(scores_of(5), LABELS)
    torch.testing.assert_close(loss.float()(scores.float(), LABELS), before.float())
    assert [t.device.type for t in loss.to("meta").state_dict().values()] == ["meta"]


def test_a_bandwidth_that_was_learnt_under_torch_func_can_be_saved():
    scores, plain, transformed = scores_of(), learnt(), learnt()
    plain(scores, LABELS)
    grad(transformed)(scores, LABELS)
    assert pickle.loads(pickle.dumps(transformed))(scores, LABELS) == plain(scores, LABELS)
    vmap(lambda one: transformed(one, LABELS))(scores_of(2))
    assert copy.deepcopy(transformed).log_bandwidth_factor.shape == (1,)


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize("form", FORMS, ids=str)
def test_second_and_third_derivatives_match_finite_differences(form):
    loss, scores = ROLLLoss(**form).eval(), scores_of().requires_grad_()
    for function in (
        lambda s: loss(s, LABELS) ** 2,
        lambda s: gradient(loss, s, create_graph=True),
    ):
        assert torch.autograd.gradgradcheck(function, scores, atol=1e-7, fast_mode=True)


@pytest.mark.parametrize("form", [FORMS[0], FORMS[-1]], ids=str)
def test_every_way_to_a_hessian_gives_the_same(form):
    loss, scores = ROLLLoss(**form).eval(), scores_of()
    expected = hessian_by_differences(loss, scores)

    def value(scores):
        return loss(scores, LABELS)

    found = [
        outer(inner(value))(scores) for outer in (jacfwd, jacrev) for inner in (jacfwd, jacrev)
    ]
    found.append(torch.autograd.functional.hessian(value, scores, vectorize=True))
    for hessian in found:
        torch.testing.assert_close(hessian, expected, atol=1e-6, rtol=0)
    with forward_ad.dual_level():
        dual = forward_ad.make_dual(scores.clone().requires_grad_(), scores.cos())
        product = forward_ad.unpack_dual(gradient(loss, dual)).tangent
    torch.testing.assert_close(product, expected @ scores.cos(), atol=1e-6, rtol=0)
    torch.testing.assert_close(jacfwd(value)(scores), gradient(loss, scores.requires_grad_()))
