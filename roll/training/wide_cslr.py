"""Newton steps for CSLR on many features, by conjugate gradients. No Hessian is formed."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from rolltune.roll.data.columns.features import Matrix

# Up to this width, forming the Hessian is the faster way.
WIDEST_HESSIAN = 400
TOLERANCE = 1e-7

_CELLS_AT_ONCE = 1 << 20
_MOST_ITERATIONS, _RESIDUAL_LEFT = 60, 0.2
# The Hessian's diagonal preconditions correlated columns badly, so it is mixed with a constant.
_DIAGONAL_SHARE = 0.01


class HessianFree:
    """A `Newton` that solves for its step by preconditioned conjugate gradients, on the CPU.

    Internally, models are the last dimension, which suits sparse products.
    """

    def __init__(
        self, features: Matrix, positive: np.ndarray, weights: np.ndarray | None = None
    ) -> None:
        self._features = features
        self._positive = positive[:, None]
        self._weights = weights

    def __call__(
        self, theta: np.ndarray, costs: np.ndarray, penalties: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        signs = np.where(self._positive, 1, -1)
        weights = np.where(self._positive, costs[:, 1], costs[:, 0])
        if self._weights is not None:
            weights *= self._weights[:, None]
        margins = signs * self._forward(theta.T)
        loss = (weights * np.logaddexp(0, -margins)).sum(axis=0)
        value = loss + (penalties * theta**2).sum(axis=1) / 2
        pull = weights * expit(-margins)
        gradient = (penalties * theta).T - self._backward(signs * pull)
        # The step need not be exact, so float32 will do. Dividing by `value` prevents underflow.
        parts = (part / value for part in (gradient, pull * expit(margins), penalties.T))
        step = self._solve(*(np.ascontiguousarray(part, np.float32) for part in parts))
        return value, step.T.astype(np.float64), (gradient * step).sum(axis=0)

    def _solve(
        self, gradient: np.ndarray, curvature: np.ndarray, penalties: np.ndarray
    ) -> np.ndarray:
        diagonal = self._backward(curvature, squared=True)
        inverse = 1 / (_DIAGONAL_SHARE * diagonal + penalties + 1e-9 * diagonal.max(axis=0))
        inverse[-1] = 1 / (diagonal[-1] + 1e-30)
        step, residual, direction = np.zeros_like(gradient), gradient, inverse * gradient
        size = _dots(residual, direction)
        goal = _RESIDUAL_LEFT**2 * size
        for _ in range(_MOST_ITERATIONS):
            if not (is_active := size > goal).any():
                break
            product = self._backward(curvature * self._forward(direction)) + penalties * direction
            bend = _dots(direction, product)
            length = np.where(is_active & (bend > 0), size / bend, 0)
            step += length * direction
            residual = residual - length * product
            scaled, before = inverse * residual, size
            size = np.where(length > 0, _dots(residual, scaled), 0)
            direction *= np.where(length > 0, size / before, 0)
            direction += scaled
        return step

    def _forward(self, weights: np.ndarray) -> np.ndarray:
        """Linear scores, (rows, models), from weights, (width + 1, models), with the bias last."""
        return np.concatenate([part @ weights[:-1] for _, part in self._parts()]) + weights[-1]

    def _backward(self, by_row: np.ndarray, *, squared: bool = False) -> np.ndarray:
        total = np.zeros((self._features.shape[1] + 1, by_row.shape[1]), by_row.dtype)
        for rows, part in self._parts():
            if squared:
                part = part.power(2) if sparse.issparse(part) else np.square(part)
            total[:-1] += part.T @ by_row[rows]
        total[-1] = by_row.sum(axis=0)
        return total

    def _parts(self) -> list[tuple[slice, Matrix]]:
        """The features in chunks of rows, so that a dense matrix is never copied whole."""
        if sparse.issparse(self._features):
            return [(slice(None), self._features)]
        rows, width = self._features.shape
        step = max(_CELLS_AT_ONCE // width, 64)
        return [(slice(n, n + step), self._features[n : n + step]) for n in range(0, rows, step)]


def _dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("wm,wm->m", first, second)
