"""Cost-sensitive logistic regression, by Newton's method over a pack."""

from collections.abc import Callable

import numpy as np

from rolltune.roll.scorers import ScorerPack

# From (w, b), (models, width + 1), and the costs of a negative and a positive, (models, 2), to the
# sums over the rows of the weighted logistic loss, of its gradient and of its Hessian.
LogisticTerms = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]
# From those, and each weight's penalty, to each model's objective, its step H^-1 g, and the Newton
# decrement g' H^-1 g.
Newton = Callable[[np.ndarray, np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]

_MAX_PASSES = 300


@np.errstate(all="ignore")
def fit_cslr(
    newton: Newton,
    positive: np.ndarray,
    width: int,
    *,
    c_pos: np.ndarray,
    c_neg: np.ndarray,
    l2: np.ndarray,
    tolerance: float = 1e-12,
) -> ScorerPack:
    """Minimise mean(C(y) log(1 + exp(-y (w.x + b)))) + l2 |w|^2 / 2 for each model.

    `newton` makes the passes over the rows, wherever they lie. positive: (rows,), boolean.
    c_pos, c_neg and l2: (models,). A model that fails to converge is NaN.
    """
    costs = np.column_stack([c_neg, c_pos]) / len(positive)
    penalties = np.outer(l2, [*[1] * width, 0])
    theta = np.zeros_like(penalties, dtype=np.float64)
    theta[:, -1] = np.log(c_pos * positive.sum() / (c_neg * np.sum(~positive)))

    value, step, decrement = newton(theta, costs, penalties)
    length, active = np.ones(len(theta)), np.arange(len(theta))
    for _ in range(_MAX_PASSES):
        active = active[decrement[active] > tolerance * value[active]]
        if len(active) == 0:
            break
        # A whole step is nearly always good, so the pass that checks it also finds the next.
        tried = theta[active] - length[active, None] * step[active]
        found = newton(tried, costs[active], penalties[active])
        good = found[0] <= (value - 1e-4 * length * decrement)[active]
        moved = active[good]
        theta[moved] = tried[good]
        value[moved], step[moved], decrement[moved] = (part[good] for part in found)
        length[active] = np.where(good, 1, length[active] / 2)
    theta[active] = np.nan
    # The last step is too small for a line search to see, and is safe to take whole.
    theta -= step
    return ScorerPack("linear", {"linear": theta[:, :-1].copy(), "bias": theta[:, -1].copy()})


def exact_newton(
    terms: LogisticTerms, theta: np.ndarray, costs: np.ndarray, penalties: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """With `terms` given, a `Newton` that forms each Hessian."""
    value, gradient, hessian = terms(theta, costs)
    value += (penalties * theta**2).sum(axis=1) / 2
    gradient += penalties * theta
    diagonal = np.einsum("mii->mi", hessian)
    diagonal += penalties
    # One-hot columns are collinear with the bias, which a tiny l2 alone leaves singular.
    diagonal += 1e-12 * diagonal.max(axis=1, keepdims=True) + 1e-300
    # The solver would refuse the whole pack for one model's overflow.
    overflowed = ~np.isfinite(diagonal.sum(axis=1) + value)
    hessian[overflowed], gradient[overflowed] = np.eye(theta.shape[1]), np.nan
    step = np.linalg.solve(hessian, gradient[:, :, None])[:, :, 0]
    return value, step, (gradient * step).sum(axis=1)
