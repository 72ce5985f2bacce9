"""Newton steps for CSLR on many features, by conjugate gradients. No Hessian is formed."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from rolltune.roll.data.features import Matrix

# Up to this width, forming the Hessian is the faster way.
WIDEST_HESSIAN = 400
TOLERANCE = 1e-7

_MOST_ITERATIONS, _RESIDUAL_LEFT = 60, 0.2
# The Hessian's diagonal misleads where columns are nearly alike, so it is mixed with a constant.
_DIAGONAL_SHARE = 0.01


class HessianFree:
    """A `Newton`, on the CPU. Within it, models are the last dimension, as sparse products like."""

    def __init__(self, features: Matrix, positive: np.ndarray) -> None:
        ones = np.ones((len(positive), 1))
        if sparse.issparse(features):
            self._rows = sparse.hstack([features, ones], format="csr", dtype=np.float64)
            self._squares = self._rows.power(2).astype(np.float32)
        else:
            self._rows = np.hstack([features, ones])
            self._squares = np.square(self._rows, dtype=np.float32)
        # A step need not be exact, so its many products are in single precision.
        self._rough = self._rows.astype(np.float32)
        self._positive = positive[:, None]

    def __call__(
        self, theta: np.ndarray, costs: np.ndarray, penalties: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        signs, weights = (
            np.where(self._positive, 1, -1),
            np.where(self._positive, costs[:, 1], costs[:, 0]),
        )
        margins = signs * (self._rows @ theta.T)
        value = (weights * np.logaddexp(0, -margins)).sum(axis=0) + (penalties * theta**2).sum(
            axis=1
        ) / 2
        pull = weights * expit(-margins)
        gradient = (penalties * theta).T - self._rows.T @ (signs * pull)
        # In units of the objective, nothing underflows as that nears zero.
        parts = (part / value for part in (gradient, pull * expit(margins), penalties.T))
        step = self._solve(*(np.ascontiguousarray(part, np.float32) for part in parts))
        return value, step.T.astype(np.float64), (gradient * step).sum(axis=0)

    def _solve(
        self, gradient: np.ndarray, curvature: np.ndarray, penalties: np.ndarray
    ) -> np.ndarray:
        diagonal = self._squares.T @ curvature
        inverse = 1 / (_DIAGONAL_SHARE * diagonal + penalties + 1e-9 * diagonal.max(axis=0))
        inverse[-1] = 1 / (diagonal[-1] + 1e-30)
        step, residual, direction = np.zeros_like(gradient), gradient, inverse * gradient
        size = _dots(residual, direction)
        goal = _RESIDUAL_LEFT**2 * size
        for _ in range(_MOST_ITERATIONS):
            if not (is_active := size > goal).any():
                break
            product = (
                self._rough.T @ (curvature * (self._rough @ direction)) + penalties * direction
            )
            bend = _dots(direction, product)
            length = np.where(is_active & (bend > 0), size / bend, 0)
            step += length * direction
            residual = residual - length * product
            scaled, before = inverse * residual, size
            size = np.where(length > 0, _dots(residual, scaled), 0)
            direction *= np.where(length > 0, size / before, 0)
            direction += scaled
        return step


def _dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("wm,wm->m", first, second)
