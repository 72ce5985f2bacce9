"""Whether the evidence supports deploying the chosen model."""

from rolltune.tuners.results import CURRENT_MODEL, Advice, Comparison, Figures, Result


def advise(result: Result) -> Advice:
    if result.advice:
        return result.advice
    method, objective = result.best_method, result.spec.objective
    found: Figures = result.methods[method]
    pair = method, CURRENT_MODEL
    present = next((c for c in result.comparisons if (c.method, c.baseline) == pair), None)
    if present and objective.as_loss(present.difference) > 0:
        is_clear = present.verdict == "worse"
        reason = f"{method} is behind it{'' if is_clear else ', though not clearly'}"
        return Advice(
            action="keep_baseline", method=method, reason=_with_figures(reason, present, result)
        )
    if not found.test_positives.flagged:
        reason = "Its threshold catches none of the test positives."
        return Advice(action="not_ready", method=method, reason=reason)
    # The choice of the method has seen every outer fold. Each fold's own choice has not.
    found = result.chosen_in_folds or found
    if result.value_alone is not None:
        return _by_value(result, found, present)
    # A model that finds only one kind of positive may be useful with an AUC near 0.5.
    auc = found.test_intervals["auc"]
    if auc.low <= 0.5 and found.test_positives.low <= found.test_negatives.high:
        reason = (
            f"It cannot be told from chance: its AUC is between {auc.low:.2f} and {auc.high:.2f}."
        )
        return Advice(action="not_ready", method=method, reason=reason)
    return _deploy(result, present, "It is clearly better than chance.")


def _by_value(result: Result, found: Figures, present: Comparison | None) -> Advice:
    """Flagging the largest values beats chance with no model, so that is the bar."""
    assert result.value_alone is not None
    metric, alone = result.spec.objective.metric, result.value_alone
    caught = found.test_intervals[metric]
    figures = f"{found.test[metric]:.1%} of the value within the budget, against {alone:.1%}."
    if caught.low > alone:
        reason = f"It clearly beats flagging the largest values: it catches {figures}"
    elif found.test[metric] > alone and found.test_intervals["auc"].low > 0.5:
        reason = f"It is ahead of flagging the largest values, though not clearly: {figures}"
    else:
        reason = f"It cannot be told from flagging the largest values: it catches {figures}"
        return Advice(action="not_ready", method=result.best_method, reason=reason)
    return _deploy(result, present, reason)


def _deploy(result: Result, present: Comparison | None, reason: str) -> Advice:
    """`reason` is given if there is no `present` model to compare with."""
    method = result.best_method
    if present is None:
        return Advice(action="deploy", method=method, reason=reason)
    is_clear = present.verdict == "better"
    reason = f"It {'beats' if is_clear else 'does no worse here than'} your present model"
    return Advice(action="deploy", method=method, reason=_with_figures(reason, present, result))


def _with_figures(words: str, comparison: Comparison, result: Result) -> str:
    return (
        f"{words}: {comparison.difference:+.3f} in {result.spec.objective.title} "
        f"(95% interval {comparison.low:+.3f} to {comparison.high:+.3f})."
    )
