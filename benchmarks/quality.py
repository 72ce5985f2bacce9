"""ROLL against CSLR, the other losses and scikit-learn, by test TPR on the public tables."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import optuna
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from benchmarks.held_out import OTHER_LOSSES, job_of, mean_and_margin, points_of
from benchmarks.record import AtLeast, Figure, Record
from rolltune.roll.roc.metrics import tpr_at_fpr
from rolltune.roll.training.inputs import TrainingRows
from rolltune.tuners.worker.folds import Folds

# By size. Defaults are chosen on every other one, from the first.
TABLES = (
    *("glass0", "glass6", "breast-cancer-ljubljana", "haberman", "ecoli3", "wisconsin", "pima"),
    *("vehicle2", "vowel0", "yeast3", "thyroid", "page-blocks0", "mammography", "credit-default"),
    *("bank-marketing", "adult", "shuttle"),
)
_HALVES = {"all": slice(None), "chosen on": slice(0, None, 2), "held apart": slice(1, None, 2)}
# Where logistic regression is known to be hard to beat.
_NEARLY_LINEAR = ("breast-cancer-ljubljana", "haberman", "wisconsin", "pima")
_TRIALS, _SEEDS, _RATES = 24, range(3), (0.01, 0.05)
_MAIN = ["roll", "roll-linear", "cslr", "bce", "bce-linear"]
_TARGETS = [
    ("roll", "cslr", 6),
    ("roll", "bce", 1),
    ("roll-linear", "cslr", 1.5),
    ("roll-linear", "bce-linear", None),
    ("winner", "HistGradientBoosting", 1.5),
    ("winner", "LogisticRegression", 1.5),
    ("roll-trees", "trees", None),
    *(("roll", loss, 0) for loss in OTHER_LOSSES if loss not in _MAIN),
]


def run(record: Record) -> Iterator[Figure]:
    cases = list(product(_RATES, [record.table(name) for name in TABLES], _SEEDS))
    found = [record.each(measure, cases) for measure in (the_best_set, the_losses, the_peers)]
    for rate in _RATES:
        jobs = [found[0][c] | found[1][c] | found[2][c] for c in cases if c[0] == rate]
        points = {n: np.reshape([job[n] for job in jobs], (len(TABLES), -1)) for n in jobs[0]}
        for method, rival, target in (row for row in _TARGETS if row[1] in points):
            gains = points[method] - points[rival]
            halves = (
                "{} {:+.1f} ± {:.1f}".format(name, *mean_and_margin(gains[tables]))
                for name, tables in _HALVES.items()
            )
            yield Figure(
                f"FPR {rate:g}: {method} less {rival}, in points",
                gains.mean().round(2),
                None if target is None else AtLeast(target),
                f"{points[method].mean():.1f} against {points[rival].mean():.1f}; "
                + ", ".join(halves),
            )
        gains = points["roll"] - points["LogisticRegression"]
        gain, margin = mean_and_margin(gains[[TABLES.index(name) for name in _NEARLY_LINEAR]])
        title = f"FPR {rate:g}: roll less LogisticRegression on small, nearly linear tables"
        yield Figure(title, gain, AtLeast(0), f"± {margin:.1f}")


def the_best_set(fpr: float, table: Path, seed: int) -> dict[str, float]:
    points = points_of(job_of(table, seed, fpr, methods="best", trials=_TRIALS))
    return {name: value for name, value in points.items() if name not in _MAIN}


def the_losses(fpr: float, table: Path, seed: int) -> dict[str, float]:
    methods = _MAIN + OTHER_LOSSES * (fpr == max(_RATES))
    points = points_of(job_of(table, seed, fpr, methods=methods, trials=_TRIALS))
    return {name: points[name] for name in methods}


def the_peers(fpr: float, table: Path, seed: int) -> dict[str, float]:
    """They get rolltune's rows, folds and encoding, and Optuna's TPE with as many trials."""
    job = job_of(table, seed, fpr)
    folds, test = Folds(job.problem), job.problem.preprocessor.transform(job.test.features)
    optuna.logging.set_verbosity(optuna.logging.ERROR)

    def tuned(peer: Any) -> float:
        def validate(trial: optuna.Trial) -> float:
            values = []
            for fold in map(folds.validation, range(folds.count)):
                model = _fitted(peer(trial), fold.training)
                scores = model.decision_function(fold.features)
                values.append(tpr_at_fpr(*np.split(scores, [fold.negatives]), fpr))
            return fmean(values)

        study = optuna.create_study(
            sampler=optuna.samplers.TPESampler(seed=seed), direction="maximize"
        )
        study.optimize(validate, _TRIALS)
        model = _fitted(peer(study.best_trial), folds.whole.training)
        scores, positive = model.decision_function(test), job.test.positive
        return 100 * tpr_at_fpr(scores[~positive], scores[positive], fpr)

    return {"HistGradientBoosting": tuned(_boosting), "LogisticRegression": tuned(_logistic)}


def _fitted(model: Any, rows: TrainingRows) -> Any:
    """In float32, scikit-learn's Newton solver gives up on one-hot columns."""
    return model.fit(rows.features.astype(np.float64), rows.positive)


def _boosting(trial: optuna.Trial) -> HistGradientBoostingClassifier:
    return HistGradientBoostingClassifier(
        learning_rate=trial.suggest_float("learning_rate", 0.02, 0.3, log=True),
        max_leaf_nodes=trial.suggest_int("max_leaf_nodes", 3, 63, log=True),
        min_samples_leaf=trial.suggest_int("min_samples_leaf", 2, 60, log=True),
        l2_regularization=trial.suggest_float("l2_regularization", 1e-3, 30, log=True),
        class_weight=trial.suggest_categorical("class_weight", [None, "balanced"]),
        random_state=0,
    )


def _logistic(trial: optuna.Trial) -> LogisticRegression:
    return LogisticRegression(
        C=trial.suggest_float("C", 1e-4, 1e4, log=True),
        class_weight={True: trial.suggest_float("weight", 0.05, 500, log=True), False: 1},
        solver="newton-cholesky",
    )
