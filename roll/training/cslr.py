"""Cost-sensitive logistic regression, by Newton's method on a whole pack at once."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import issparse

from rolltune.roll import fused
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.training import wide_cslr
from rolltune.roll.training.deadline import check_deadline
from rolltune.roll.training.inputs import Context, TrainingRows, device_features
from rolltune.roll.training.subspace import has_small_span, row_span

# Maps parameters (w, b), (models, width + 1), and class costs, (models, 2), to the weighted
# logistic loss, its gradient and its Hessian, each summed over the rows.
LogisticTerms = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]
# Maps the parameters, the costs and each parameter's L2 penalty to the objective, the Newton step
# H^-1 g, and the Newton decrement g' H^-1 g.
Newton = Callable[[np.ndarray, np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]

_MAX_PASSES, _TOLERANCE = 300, 1e-12


@np.errstate(all="ignore")
def fit_cslr(
    rows: TrainingRows, context: Context, *, c_pos: np.ndarray, c_neg: np.ndarray, l2: np.ndarray
) -> ScorerPack:
    """Minimise mean(C(y) log(1 + exp(-y (w.x + b)))) + l2 |w|^2 / 2 for each model.

    The mean is by the rows' weights. c_pos, c_neg and l2: (models,). A model that fails to converge
    gets NaN weights.
    """
    if has_small_span(rows):
        span, spanned = row_span(rows, context)
        return span.restored(fit_cslr(spanned, context, c_pos=c_pos, c_neg=c_neg, l2=l2))
    width = rows.features.shape[1]
    newton, tolerance = _solver(rows, context)
    negatives, positives = rows.class_totals
    # Each class's mean weight goes into its cost, so the solver needs only what varies within it.
    means = [negatives / rows.negatives, positives / rows.positives]
    costs = np.column_stack([c_neg, c_pos]) * means / (negatives + positives)
    penalties = np.outer(l2, [*[1] * width, 0])
    theta = np.zeros_like(penalties, dtype=np.float64)
    theta[:, -1] = np.log(c_pos * positives / (c_neg * negatives))

    value, step, decrement = newton(theta, costs, penalties)
    length, active = np.ones(len(theta)), np.arange(len(theta))
    for _ in range(_MAX_PASSES):
        check_deadline()
        active = active[decrement[active] > tolerance * value[active]]
        if len(active) == 0:
            break
        # A full step is nearly always accepted, so the pass that checks it also computes the next.
        tried = theta[active] - length[active, None] * step[active]
        found = newton(tried, costs[active], penalties[active])
        good = found[0] <= (value - 1e-4 * length * decrement)[active]
        moved = active[good]
        theta[moved] = tried[good]
        value[moved], step[moved], decrement[moved] = (part[good] for part in found)
        length[active] = np.where(good, 1, length[active] / 2)
    theta[active] = np.nan
    # The last step is too small for the line search to measure, and is safe to take in full.
    theta -= step
    return ScorerPack("linear", {"linear": theta[:, :-1].copy(), "bias": theta[:, -1].copy()})


def balanced_cslr(rows: TrainingRows, context: Context, l2: np.ndarray) -> ScorerPack:
    """CSLR with half the weight on each class."""
    negatives, positives = rows.class_totals
    half = np.full(len(l2), (negatives + positives) / 2)
    return fit_cslr(rows, context, c_pos=half / positives, c_neg=half / negatives, l2=l2)


def _solver(rows: TrainingRows, context: Context) -> tuple[Newton, float]:
    """The fastest way to take Newton steps on these rows, and its stopping tolerance."""
    features, weights = rows.features, rows.within_class
    if issparse(features) or features.shape[1] > wide_cslr.WIDEST_HESSIAN:
        return wide_cslr.HessianFree(features, rows.positive, weights), wide_cslr.TOLERANCE
    suits_kernel = context.device == "cpu" and features.dtype == np.float32 and weights is None
    if suits_kernel and fused.available():
        terms = partial(fused.logistic_terms, features, rows.positive, threads=context.threads)
    else:
        from rolltune.roll.losses.logistic import logistic_terms

        on_device = device_features(rows, context)
        positive = on_device.new_tensor(rows.positive).bool()
        terms = partial(logistic_terms, on_device, positive, weights=weights)
    return partial(exact_newton, terms), _TOLERANCE


def exact_newton(
    terms: LogisticTerms, theta: np.ndarray, costs: np.ndarray, penalties: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A `Newton`, once `terms` is bound, that forms each model's full Hessian."""
    value, gradient, hessian = terms(theta, costs)
    value += (penalties * theta**2).sum(axis=1) / 2
    gradient += penalties * theta
    diagonal = np.einsum("mii->mi", hessian)
    diagonal += penalties
    # One-hot columns are collinear with the bias, so with a tiny l2 the Hessian needs this jitter.
    diagonal += 1e-12 * diagonal.max(axis=1, keepdims=True) + 1e-300
    # One model's overflow would otherwise make `solve` raise for the whole pack.
    overflowed = ~np.isfinite(diagonal.sum(axis=1) + value)
    hessian[overflowed], gradient[overflowed] = np.eye(theta.shape[1]), np.nan
    step = np.linalg.solve(hessian, gradient[:, :, None])[:, :, 0]
    return value, step, (gradient * step).sum(axis=1)
