"""Quadratic models of sampled values (Conn, Scheinberg and Vicente, 2009)."""

from dataclasses import dataclass

import numpy as np

_RANK_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Quadratic:
    """m(s) = constant + gradient.s + s'(hessian)s / 2."""

    constant: float
    gradient: np.ndarray
    hessian: np.ndarray

    def __call__(self, step: np.ndarray) -> float:
        return float(self.constant + step @ (self.gradient + self.hessian @ step / 2))

    def slope(self, step: np.ndarray) -> np.ndarray:
        return self.gradient + self.hessian @ step


def coefficient_count(axes: int) -> int:
    return (axes + 1) * (axes + 2) // 2


def monomials(steps: np.ndarray) -> np.ndarray:
    """The constant, linear and quadratic terms of steps (points, axes).

    The quadratic terms are scaled so that their coefficients' norm is the Hessian's Frobenius norm.
    """
    rows, columns, scales = _quadratic_terms(steps.shape[1])
    quadratic = steps[:, rows] * steps[:, columns] * scales
    return np.hstack([np.ones((len(steps), 1)), steps, quadratic])


def fit_quadratic(steps: np.ndarray, values: np.ndarray, weights: np.ndarray) -> Quadratic:
    """Among the best weighted least-squares fits, the one whose Hessian has the least norm.

    With too few points to fix a quadratic, that is the least-Frobenius-norm interpolant.
    steps: (points, axes). values and weights: (points,).
    """
    axes = steps.shape[1]
    design, wanted = monomials(steps) * weights[:, None], values * weights
    linear, quadratic = design[:, : axes + 1], design[:, axes + 1 :]
    # The linear part is free, so the Hessian need only explain what no linear function can.
    to_linear = np.linalg.pinv(linear, rcond=_RANK_TOLERANCE)
    unexplained = quadratic - linear @ (to_linear @ quadratic)
    left, singular, right = np.linalg.svd(unexplained, full_matrices=False)
    # The cut-off is relative to the design: `unexplained` may be nothing but rounding.
    kept = singular > _RANK_TOLERANCE * np.linalg.norm(design)
    residual = wanted - linear @ (to_linear @ wanted)
    curvature = right[kept].T @ (left[:, kept].T @ residual / singular[kept])
    plane = to_linear @ (wanted - quadratic @ curvature)

    rows, columns, scales = _quadratic_terms(axes)
    upper = np.zeros((axes, axes))
    upper[rows, columns] = curvature * scales
    return Quadratic(float(plane[0]), plane[1:], upper + upper.T)


def _quadratic_terms(axes: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows, columns = np.triu_indices(axes)
    return rows, columns, np.where(rows == columns, 0.5, np.sqrt(0.5))
