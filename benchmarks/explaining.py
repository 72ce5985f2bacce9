"""Probabilities against scikit-learn's calibration, and the accuracy and cost of reasons."""

import time
import warnings
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import log_loss

from benchmarks.record import AtMost, Figure, Record
from benchmarks.tables import ONE_SPLIT
from rolltune.roll.data.tables.frames import table_from_data
from rolltune.roll.model import Model
from rolltune.roll.model.average_row import encoded_average
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.scorers.attribution import attribute, by_sampled_orders
from rolltune.roll.training.probabilities import fit_curve
from rolltune.tuners import tune

_TABLES = {
    "imbalanced": ("mammography", "credit-default", "bank-marketing"),
    "large": ("card-fraud", "vehicle-fraud", "sales-fraud"),
}
# A job gets this many rows, of which it tests on a fifth. scikit-learn gets as many as remain.
_JOB_ROWS, _THEIR_ROWS, _MOST_ROWS = 3500, 2800, 20_000
_QUEUE, _CHECKED_ROWS, _ORACLES_ORDERS = 200, 100, 100


def run(record: Record) -> Iterator[Figure]:
    paths = [record.table(name, folder) for folder, names in _TABLES.items() for name in names]
    found = {path.name.partition(".")[0]: record.once(measure, path) for path in paths}
    for ours, theirs in product(("curve", "model"), ("sigmoid", "isotonic")):
        ratios = {
            f"{method} on {table}": losses[ours] / losses[theirs]
            for table, one in found.items()
            for method, losses in one["log_loss"].items()
        }
        title, worst = f"Log loss of our {ours} over {theirs}", max(ratios, key=ratios.get)
        over = f"{sum(ratio > 1.02 for ratio in ratios.values())} of {len(ratios)} over 1.02"
        yield Figure(f"{title}, mean", np.mean([*ratios.values()]), AtMost(1.02), over)
        yield Figure(f"{title}, worst", ratios[worst], AtMost(1.02), worst)
    for estimate in ("gradients", "orders"):
        same = [one["same_first"][estimate] for one in found.values()]
        title = f"First reasons by {estimate} that are Shapley's"
        yield Figure(title, np.mean(same), None, f"at least {min(same):.2f}")
    for method in ("cslr", "roll", "trees", "ensemble"):
        costs = [one["ms"][method] for one in found.values()]
        title = f"CPU-ms for a row's reasons by {method}"
        yield Figure(title, np.median(costs), None, f"at most {max(costs):.2g}")


def measure(table: Path) -> dict[str, Any]:
    rows = pd.read_csv(table).sample(frac=1, random_state=0)[:_MOST_ROWS]
    x, y = rows.drop(columns="label"), rows["label"].to_numpy()
    spec = {"methods": "best", "trials": 3, "positive": 1, "split": ONE_SPLIT}
    models = tune(x[:_JOB_ROWS], y[:_JOB_ROWS], executor="local", **spec).models
    x, y = x[_JOB_ROWS:], y[_JOB_ROWS:]
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return {
            "log_loss": {name: _log_losses(model, x, y) for name, model in models.items()},
            "same_first": _agreement(models["roll"], x),
            "ms": {name: _cost(model, x[:_QUEUE]) for name, model in models.items()},
        }


class _Scores(ClassifierMixin, BaseEstimator):
    """A classifier whose score is its only feature."""

    def fit(self, x: np.ndarray, y: np.ndarray) -> "_Scores":
        self.classes_ = np.array([0, 1])
        return self

    def decision_function(self, x: np.ndarray) -> np.ndarray:
        return x[:, 0]

    def predict(self, x: np.ndarray) -> np.ndarray:
        return (x[:, 0] > 0).astype(int)


def _log_losses(model: Model, x: pd.DataFrame, y: np.ndarray) -> dict[str, float]:
    """Our "curve" is fitted on the same scores as theirs. The "model" has its job's curve."""
    theirs, judged = slice(_THEIR_ROWS), slice(_THEIR_ROWS, None)
    scores = model.decision_function(x)[:, None]
    curves = {"model": model.probability_curve}
    curves["curve"] = fit_curve(scores[theirs, 0], y[theirs] == 1)
    found = {name: curve.probabilities(scores[judged, 0]) for name, curve in curves.items()}
    for method in ("sigmoid", "isotonic"):
        fitted = CalibratedClassifierCV(FrozenEstimator(_Scores().fit(scores, y)), method=method)
        found[method] = fitted.fit(scores[theirs], y[theirs]).predict_proba(scores[judged])
    return {name: log_loss(y[judged], probabilities) for name, probabilities in found.items()}


def _agreement(model: Model, x: pd.DataFrame) -> dict[str, float]:
    """How often each estimate has the right largest contribution, for a network's highest rows."""
    highest = x.iloc[np.argsort(-model.decision_function(x))[:_CHECKED_ROWS]]
    network = model.predictor.members[0]
    encoding, scorer = network.preprocessor, network.scorer
    features = encoding.transform(model.reader().read(table_from_data(highest, "rows")))
    widths = [column.width for column in encoding.columns] + [1] * len(encoding.derived)
    groups = np.repeat(np.arange(len(widths)), widths)
    average = encoded_average(encoding, model.level_shares)
    first = _shapley_values(scorer, features, average, groups).argmax(axis=1)
    estimates = {"gradients": attribute, "orders": by_sampled_orders}
    sums = {
        name: estimate(scorer, features, average, groups).values @ np.eye(len(widths))[groups]
        for name, estimate in estimates.items()
    }
    return {name: float(np.mean(found.argmax(axis=1) == first)) for name, found in sums.items()}


def _shapley_values(
    scorer: ScorerPack, features: np.ndarray, average: np.ndarray, groups: np.ndarray
) -> np.ndarray:
    count, rng = groups.max() + 1, np.random.default_rng(1)
    values = np.zeros((count, len(features)))
    for turns in (rng.permutation(count) for _ in range(_ORACLES_ORDERS)):
        is_known = turns[groups] < np.arange(count + 1)[:, None, None]
        mixed = np.where(is_known, features, average).astype(np.float32)
        scores = scorer.quick_scores(mixed.reshape(-1, len(groups))).reshape(count + 1, -1)
        values += np.diff(scores, axis=0)[turns]
    return values.T / _ORACLES_ORDERS


def _cost(model: Model, x: pd.DataFrame) -> float:
    start = time.process_time()
    model.review(x, reasons=3, top=len(x))
    return 1000 * (time.process_time() - start) / len(x)
