"""Making the summary that a model keeps: at the end of its job, and when it is recalibrated."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.drift.alerts import Alerts, ClassScores
from rolltune.roll.drift.sampling import Sample
from rolltune.roll.drift.summarising import summarise, weights_of
from rolltune.roll.drift.summary import Summary
from rolltune.roll.model import Model

# A class's scores in a later table replace the kept ones if they are worth this many rows.
_ENOUGH_ROWS = 100


@dataclass(frozen=True)
class Unseen:
    """The `scores` of rows that the model did not train on, with their weights and groups."""

    scores: np.ndarray
    weights: np.ndarray
    groups: np.ndarray | None
    is_indirect: bool = False

    @classmethod
    def of(
        cls, scores: np.ndarray, rows: Rows, positive: bool, *, is_indirect: bool = False
    ) -> Self:
        """Those of one class. A row that no model scored has NaN."""
        members = (rows.positive == positive) & ~np.isnan(scores)
        groups = None if rows.groups is None else rows.groups[members]
        return cls(
            scores[members].astype(np.float64), weights_of(rows)[members], groups, is_indirect
        )

    def summarised(self, threshold: float, likeness: float) -> ClassScores:
        # The row that set the threshold is on its safe side. On average a new row passes the k-th
        # highest of n with the chance k / (n + 1), so that row must count as an error too.
        scores, sides = self.scores.copy(), (threshold, np.nextafter(threshold, np.inf))
        for row in np.flatnonzero(np.isin(scores, sides))[:1]:
            scores[row] = sides[int(scores[row] == threshold)]
        found = ClassScores.of(scores, Sample.of(self.weights, self.groups), threshold, likeness)
        return found.model_copy(update={"is_indirect": self.is_indirect})


def expected_alerts(
    classes: list[Unseen], threshold: float, likeness: float, mix: Rows, prevalence: float | None
) -> Alerts:
    """From the negatives' and the positives' scores, mixed as in `mix` or by the `prevalence`."""
    mixed = Sample.of(weights_of(mix), mix.groups)
    return Alerts(
        negatives=classes[0].summarised(threshold, likeness),
        positives=classes[1].summarised(threshold, likeness),
        prevalence=prevalence or mixed.share(mix.positive),
        worth=mixed.pairs.worth(mixed.likeness([mix.positive])),
        likeness=likeness,
    )


def likeness_of_alerts(scores: np.ndarray, rows: Rows, threshold: float) -> float:
    # Few rows are flagged, so the highest tenth and the positives give steadier estimates.
    sets = scores > threshold, scores > np.quantile(scores, 0.9), rows.positive
    return Sample.of(weights_of(rows), rows.groups).likeness(sets)


def with_new_summary(
    model: Model, rows: Rows, prevalence: float | None, *, were_seen: bool, weight: str | None
) -> tuple[Model, list[str]]:
    """The model with a summary for its new threshold, given labelled rows, and any warnings.

    A model that has none gets one of these rows, if they have both classes. Otherwise the columns
    stay training's, and so does the mix of the classes unless there is a `prevalence`. `weight`
    names the rows' column of weights, if that is not the model's.
    """
    scores = model.predictor.scores(rows.features)
    if model.summary is None:
        if rows.positive.all() or not rows.positive.any():
            return model, []
        table = summarise(rows, model.inputs, weights_of(rows, prevalence), weight or model.weight)
        classes = [Unseen.of(scores, rows, positive) for positive in (False, True)]
        likeness = likeness_of_alerts(scores, rows, model.threshold)
        alerts = expected_alerts(classes, model.threshold, likeness, rows, prevalence)
        doubt = "The alert rate that `monitor` expects rests on those rows too, and may be off."
        return replace(model, summary=Summary(table=table, alerts=alerts)), [doubt] * were_seen
    alerts = model.summary.alerts
    alerts = alerts.model_copy(update={"prevalence": prevalence or alerts.prevalence})
    # Rows that the model trained on have scores that are too good.
    for positive in () if were_seen else np.unique(rows.positive).tolist():
        found = Unseen.of(scores, rows, positive).summarised(model.threshold, alerts.likeness)
        is_enough = found.worth >= min(alerts.of_class(positive).worth, _ENOUGH_ROWS)
        if is_enough or positive == model.target.limits_positives:
            alerts = alerts.with_class(positive, found)
    return replace(model, summary=Summary(table=model.summary.table, alerts=alerts)), []
