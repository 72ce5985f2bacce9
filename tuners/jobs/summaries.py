"""The summaries that a job's models keep, for `monitor`. All share that of the table's columns."""

import math
from dataclasses import replace

import numpy as np

from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.drift.alerts import Alerts
from rolltune.roll.drift.bins import quantiles
from rolltune.roll.drift.summarising import summarise, weights_of
from rolltune.roll.drift.summary import Summary
from rolltune.roll.model import Model
from rolltune.tuners.jobs.candidates import Candidates
from rolltune.tuners.jobs.judging import Judged
from rolltune.tuners.preparation.prepare import PreparedJob
from rolltune.tuners.verdict.expectations import Unseen, expected_alerts


def with_summaries(
    models: dict[str, Model], job: PreparedJob, delivered: Candidates, judged: Judged
) -> dict[str, Model]:
    """The columns are summarised on the whole table, since no part has the classes' true mix."""
    spec, rows, found = job.spec, job.problem.table, {}
    assert rows is not None
    table = summarise(rows, job.inputs, weights_of(rows, spec.prevalence), spec.weight)
    mix = judged.rows if spec.flips_labels else rows
    for method, model in models.items():
        scores = judged.scores[method]
        alerts = expected_alerts(scores, judged.rows, model.threshold, mix, spec.prevalence)
        # With flipped labels, the calibration rows are not all of their class.
        has_calibration = len(delivered.calibration) > 0 and not spec.flips_labels
        limited, own = model.target.limits_positives, None
        if has_calibration:
            own = Unseen.of(delivered.unseen[method], delivered.calibration, limited)
        if job.problem.outer:
            alerts = _from_outer_folds(alerts, model, scores, judged.rows, own)
        elif own:
            both = _joined(own, Unseen.of(scores, judged.rows, limited))
            alerts = alerts.with_class(limited, both.summarised(model.threshold, alerts.likeness))
        found[method] = replace(model, summary=Summary(table=table, alerts=alerts))
    return found


def _from_outer_folds(
    alerts: Alerts, model: Model, scores: np.ndarray, rows: Rows, own: Unseen | None
) -> Alerts:
    """The alerts, given that other folds' models scored the rows, and had other thresholds.

    `own` are the model's scores of its calibration rows. They give its rate on the limited class,
    and the folds' ROC curve gives the other class's rate at that point.
    """
    limited, threshold = model.target.limits_positives, model.threshold
    pooled, other = (Unseen.of(scores, rows, positive) for positive in (limited, not limited))
    in_folds = alerts.of_class(limited).model_copy(update={"is_indirect": True})
    known = own.summarised(threshold, alerts.likeness) if own else in_folds
    error = math.hypot(known.error(threshold), in_folds.error(threshold))
    rates = (known.flagged(threshold) + np.array([error, 0, -error])).clip(0, 1)
    loose, matching, strict = quantiles(pooled.scores, pooled.weights, 1 - rates)
    between = (other.scores > loose) & (other.scores <= strict)
    leeway = other.weights[between].sum() / other.weights.sum() / 2
    if own:
        other = replace(other, scores=other.scores + (threshold - matching))
    found = other.summarised(threshold, alerts.likeness)
    found = found.model_copy(update={"is_indirect": True, "leeway": float(leeway)})
    return alerts.with_class(limited, known).with_class(not limited, found)


def _joined(one: Unseen, other: Unseen) -> Unseen:
    groups = None
    if one.groups is not None and other.groups is not None:
        groups = np.append(one.groups, other.groups)
    return Unseen(
        np.append(one.scores, other.scores), np.append(one.weights, other.weights), groups
    )
