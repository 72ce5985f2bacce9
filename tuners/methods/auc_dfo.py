"""The method `auc-dfo`: DFO-TR optimises a linear scorer's weights for the unsmoothed metric."""

import math
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np

from rolltune.roll.fitting import Configurations
from rolltune.roll.roc.metrics import METRICS
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.training.deadline import check_deadline
from rolltune.roll.training.inputs import Context, TrainingRows
from rolltune.roll.training.linear_start import linear_start
from rolltune.tuners.searchers.dfo_tr.cube import Cube
from rolltune.tuners.searchers.dfo_tr.search import TrustRegionSearch
from rolltune.tuners.searchers.dfo_tr.stochastic import descend

_FEWEST_ROWS, _FIRST_SHARE = 200, 1 / 16
# The ridge keeps whitening from amplifying low-variance directions, which are mostly noise.
_RIDGE = 1.0
_FIRST_STEP = {"random": 2.0, "logistic": 0.4}


def auc_dfo(rows: TrainingRows, context: Context, configurations: Configurations) -> ScorerPack:
    found = []
    for configuration in configurations:
        *_, weights = islice(
            Ascent(rows, context, configuration), math.ceil(configuration["evaluations"])
        )
        found.append(weights)
    return ScorerPack("linear", {"linear": np.array(found), "bias": np.zeros(len(found))})


class Ascent:
    """One configuration's search. Iterating yields the best weights after each evaluation.

    `rows_scored` counts the rows that have been scored so far.
    """

    def __init__(
        self, rows: TrainingRows, context: Context, configuration: Mapping[str, Any]
    ) -> None:
        self.rows_scored = 0
        self._context, self._configuration = context, configuration
        self._metric = METRICS["auc" if configuration["metric"] == "auc" else context.metric]
        rng = np.random.default_rng(context.seed)
        self._classes = [
            rows.features[rng.permutation(np.flatnonzero(members))]
            for members in (~rows.positive, rows.positive)
        ]
        # The trust region is a sphere, so the search runs in whitened coordinates.
        covariance = np.atleast_2d(np.cov(rows.features, rowvar=False))
        variances, directions = np.linalg.eigh(covariance)
        ridge = _RIDGE * len(variances) / len(rows.features) + 1e-6
        self._to_weights = directions / np.sqrt(variances.clip(0) + ridge)
        if configuration["start"] == "random":
            start = rng.standard_normal(len(variances))
        else:
            start = np.linalg.solve(
                self._to_weights, linear_start(rows, context).weights["linear"][0]
            )
        self._start = start / (np.linalg.norm(start) or 1)
        # The first model takes an evaluation per axis, so only the top principal axes are searched.
        self._axes = int(np.clip(configuration["evaluations"] // 4, 1, len(start)))

    def __iter__(self) -> Iterator[np.ndarray]:
        unbounded = np.full(self._axes, np.inf)
        search = TrustRegionSearch(
            Cube(-unbounded, unbounded),
            self._context.seed,
            budget=self._configuration["evaluations"],
            start=np.full(self._axes, 0.5),
        )
        share = _FIRST_SHARE if self._configuration["sampling"] == "growing" else 1
        return map(self._weights, descend(search, self._loss, share))

    def _weights(self, point: np.ndarray) -> np.ndarray:
        direction = self._start.copy()
        direction[-self._axes :] += _FIRST_STEP[self._configuration["start"]] * (point - 0.5)
        return self._to_weights @ direction / (np.linalg.norm(direction) or 1)

    def _loss(self, point: np.ndarray, share: float) -> float:
        check_deadline()
        weights = self._weights(point).astype(self._classes[0].dtype)
        fewest = [_FEWEST_ROWS, _FEWEST_ROWS]
        if self._metric is not METRICS["auc"]:
            # A rate at a threshold needs rows beyond that threshold.
            fewest[self._context.target.kind == "tpr"] += math.ceil(8 / self._context.target.tail)
        negatives, positives = (
            rows[: max(math.ceil(share * len(rows)), least)] @ weights
            for rows, least in zip(self._classes, fewest, strict=True)
        )
        self.rows_scored += len(negatives) + len(positives)
        value = self._metric.measure(negatives, positives, self._context.target.rate)
        return -value if self._metric.higher_is_better else value
