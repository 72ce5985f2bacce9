"""Quadratic models of sampled values.

The basic model is the least-Frobenius-norm interpolant of Conn, Scheinberg and Vicente (2009). It
is also the best linear estimate if the Hessian's entries are independent random variables. Giving
higher-order terms and noise a variance too turns the fit into a weighted regression, in which
distant points inform the model without distorting it. The likelihood of the data sets those
variances, and so chooses between interpolation and regression.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.linalg import lapack

# Extra prior variance of the Hessian: on its diagonal, and as a multiple of the identity.
_DIAGONAL, _ISOTROPIC = 1.0, 1.0
_JITTER = 1e-11
_USUAL_BEND = -1
_BENDS = range(-7, 2)
_NOISES = range(-8, 5)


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

    def along(self, axes: np.ndarray, through: np.ndarray) -> "Quadratic":
        """The model restricted to the axes in the mask `axes`, the others fixed at `through`."""
        held = np.where(axes, 0, through)
        return Quadratic(self(held), self.slope(held)[axes], self.hessian[axes][:, axes])


@dataclass(frozen=True)
class Misfit:
    """The variances of what a quadratic cannot explain, relative to the curvature's at a unit step.

    `bend` is the variance of the terms of third order and above, and `noise` that of the noise.
    """

    bend: float = 0.0
    noise: float = 0.0


@dataclass(frozen=True)
class Fit:
    """A fitted model, with the noise's standard deviation and the denoised values, `smoothed`."""

    model: Quadratic
    misfit: Misfit
    noise: float
    smoothed: np.ndarray


class Samples:
    """The data for a quadratic fit: values, (points,), at steps from a centre, (points, axes)."""

    def __init__(
        self,
        steps: np.ndarray,
        values: np.ndarray,
        diagonal: float = _DIAGONAL,
        isotropic: float = _ISOTROPIC,
    ) -> None:
        # Values near the largest float would overflow in the fit.
        self._steps, self._values = steps, values.clip(-1e100, 1e100)
        self._diagonal, self._isotropic = diagonal, isotropic
        self._products = steps @ steps.T
        self._squares = self._products.diagonal().copy()
        self._curvature = (
            self._products**2
            + diagonal * (steps**2 @ steps.T**2)
            + isotropic * np.outer(self._squares, self._squares)
        )
        # Along a direction in which no point has moved, the gradient is taken as zero.
        near = steps / np.maximum(self._squares, 1e-12)[:, None] ** 0.5
        spread, directions = np.linalg.eigh(near.T @ near)
        self._span = directions[:, spread > 1e-12]
        self._plane = np.column_stack([np.ones(len(steps)), steps @ self._span])
        self._covariance = cache(self._bent_covariance)

    def fit(self, misfit: Misfit) -> Fit:
        """Fit a quadratic by generalised least squares, with the variances in `misfit`."""
        factor, scales, whitened = self._whiten(misfit)
        plane = np.linalg.lstsq(whitened[:, :-1], whitened[:, -1])[0]
        residual = whitened[:, -1] - whitened[:, :-1] @ plane
        duals = lapack.dtrtrs(factor, residual, lower=True, trans=1)[0] * scales
        outer = (self._steps.T * duals) @ self._steps
        diagonal = self._diagonal * outer.diagonal() + self._isotropic * outer.trace()
        variance = residual @ residual / max(self._freedom, 1)
        return Fit(
            Quadratic(plane[0], self._span @ plane[1:], 2 * (outer + np.diag(diagonal))),
            misfit,
            noise=math.sqrt(variance * misfit.noise),
            smoothed=self._values - misfit.noise * duals,
        )

    def likeliest_misfit(self, start: Misfit, *, noisy: bool) -> Misfit:
        """The variances at a local maximum of the restricted likelihood, over powers of ten."""
        if self._freedom < 3 or np.ptp(self._values) == 0:
            return Misfit(10.0**_USUAL_BEND, 1e-2 if noisy else 0)

        def misfit(bend: int, noise: int) -> Misfit:
            return Misfit(10.0**bend, 10.0**noise if noise > _NOISES.start else 0)

        @cache
        def cost(bend: int, noise: int) -> float:
            is_surprise = (noise > _NOISES.start) != noisy
            return self._deviance(misfit(bend, noise)) + abs(bend - _USUAL_BEND) + 4 * is_surprise

        bend = round(math.log10(start.bend)) if start.bend else _USUAL_BEND
        noise = round(math.log10(start.noise)) if start.noise else _NOISES.start
        # The likelihood is flat where the noise is far too small, so try several starting values.
        noise = min((_NOISES.start, noise, -2), key=lambda n: cost(bend, n))
        if noise > _NOISES.start:
            noise = _descend(lambda n: cost(bend, n), noise, _NOISES)
        return misfit(_descend(lambda b: cost(b, noise), bend, _BENDS), noise)

    @property
    def _freedom(self) -> int:
        return self._plane.shape[0] - self._plane.shape[1]

    def _deviance(self, misfit: Misfit) -> float:
        """Minus twice the restricted log-likelihood, up to a constant."""
        factor, scales, whitened = self._whiten(misfit)
        logs = np.log(np.abs(lapack.dgeqrf(whitened)[0].diagonal()) + 1e-300)
        determinants = np.log(factor.diagonal() / scales).sum() + logs[:-1].sum()
        return 2 * (self._freedom * logs[-1] + determinants)

    def _whiten(self, misfit: Misfit) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Whiten the regression. Returns (factor, scales, whitened).

        `scales` turn the covariance into a correlation matrix, whose Cholesky factor is `factor`.
        `whitened` holds the constant and linear terms, with the values as its last column.
        """
        covariance = self._covariance(misfit.bend)
        # A point at the centre has no variance of its own.
        variances = covariance.diagonal() * (1 + _JITTER) + misfit.noise + 1e-14
        scales = variances**-0.5
        correlation = covariance * scales * scales[:, None]
        np.fill_diagonal(correlation, 1)
        factor = lapack.dpotrf(correlation.T, lower=True, overwrite_a=True)[0]
        known = np.column_stack([self._plane, self._values]) * scales[:, None]
        return factor, scales, lapack.dtrtrs(factor, known, lower=True)[0]

    def _bent_covariance(self, bend: float) -> np.ndarray:
        """The values' covariance from the terms of second order and above, (points, points).

        Each order has `bend` times the variance of the one before. The fifth is treated as noise.
        """
        bent = bend * self._products
        covariance = self._curvature * (1 + bent * (1 + bent))
        covariance[np.diag_indices_from(bent)] += self._curvature.diagonal() * bent.diagonal() ** 3
        return covariance


def _descend(cost: Callable[[int], float], start: int, allowed: range) -> int:
    for direction in (-1, 1):
        while start + direction in allowed and cost(start + direction) < cost(start):
            start += direction
    return start
