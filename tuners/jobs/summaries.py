"""The summaries that a job's models keep, for `monitor`. All share that of the table's columns."""

from dataclasses import replace

import numpy as np

from rolltune.roll.drift.summarising import summarise, weights_of
from rolltune.roll.drift.summary import Summary
from rolltune.roll.model import Model
from rolltune.roll.model.valued import Valued
from rolltune.tuners.jobs.candidates import Candidates
from rolltune.tuners.jobs.judging import Judged
from rolltune.tuners.jobs.probabilities import out_of_fold_scores
from rolltune.tuners.preparation.prepare import PreparedJob
from rolltune.tuners.scheduling.tuning import Tuning
from rolltune.tuners.verdict.expectations import Unseen, expected_alerts, likeness_of_alerts


def with_summaries(
    models: dict[str, Model],
    job: PreparedJob,
    tuning: Tuning,
    delivered: Candidates,
    judged: Judged,
) -> dict[str, Model]:
    """The columns are summarised on the whole table, since no part has the classes' true mix."""
    spec, rows, found = job.spec, job.problem.table, {}
    assert rows is not None
    table = summarise(rows, job.inputs, weights_of(rows, spec.prevalence), spec.weight)
    for method, model in models.items():
        classes = [_unseen(model, c, job, tuning, delivered, judged) for c in (False, True)]
        likeness = likeness_of_alerts(judged.scores[method], judged.rows, model.threshold)
        alerts = expected_alerts(classes, model.threshold, likeness, rows, spec.prevalence)
        found[method] = replace(model, summary=Summary(table=table, alerts=alerts))
    return found


def _unseen(
    model: Model,
    positive: bool,
    job: PreparedJob,
    tuning: Tuning,
    delivered: Candidates,
    judged: Judged,
) -> Unseen:
    """One class's scores: the model's own of calibration and test rows, or else out-of-fold ones.

    The outer folds' scores would serve worse, since each fold has a threshold of its own.
    """
    parts = []
    if len(delivered.calibration) and positive == model.target.limits_positives:
        parts.append(Unseen.of(delivered.unseen[model.method], delivered.calibration, positive))
    # Test rows keep their true labels, so their classes are not those of flipped ones.
    if job.problem.outer is None and not job.spec.flips_labels:
        parts.append(Unseen.of(judged.scores[model.method], judged.rows, positive))
    if parts:
        groups = [part.groups for part in parts if part.groups is not None]
        return Unseen(
            np.concatenate([part.scores for part in parts]),
            np.concatenate([part.weights for part in parts]),
            np.concatenate(groups) if len(groups) == len(parts) else None,
        )
    rows, scores = tuning.problem.rows, out_of_fold_scores(tuning, delivered, model.method)
    if isinstance(valued := model.predictor, Valued):
        scores = scores + valued.valuation.term(rows.features.values(valued.valuation.column))
    return Unseen.of(scores, rows, positive, is_indirect=True)
