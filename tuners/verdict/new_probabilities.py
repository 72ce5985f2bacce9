"""Fitting a saved model's probabilities anew, on labelled rows."""

from dataclasses import replace

from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.model import Model
from rolltune.roll.model.average_row import level_shares
from rolltune.roll.model.valued import without_value
from rolltune.roll.training.probabilities import fit_curve

# With fewer rows of a class, a model keeps the probabilities that it has.
_ENOUGH_OF_A_CLASS = 50


def with_new_probabilities(
    model: Model, rows: Rows, name: str, prevalence: float | None, *, were_seen: bool
) -> tuple[Model, list[str]]:
    """The model and any warnings. `were_seen` says that it was tuned on some of the rows."""
    old, fewest = model.probability_curve, min(rows.units(True), rows.units(False))
    if old and (were_seen or fewest < _ENOUGH_OF_A_CLASS):
        return replace(model, probability_curve=old.as_stated(prevalence)), []
    if not fewest:
        unused = f"prevalence: The model has no probabilities, and {name} has only one class."
        return model, [unused] if prevalence else []
    if prevalence is None and old and old.is_stated:
        prevalence = old.prevalence
    scores = without_value(model.predictor, rows.features, model.predictor.scores(rows.features))
    curve = fit_curve(scores, rows.positive, rows.weights)
    shares = model.level_shares or level_shares(rows.features, rows.weights)
    model = replace(model, probability_curve=curve.as_stated(prevalence), level_shares=shares)
    if were_seen:
        return model, ["The probabilities are fitted on training rows, so they are too confident."]
    if fewest < _ENOUGH_OF_A_CLASS:
        return model, [f"The probabilities are rough: {name} has only {fewest} of one class."]
    return model, []
