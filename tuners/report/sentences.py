"""A result in words, the same in the terminal, the report and MLflow."""

from rolltune.roll.roc.target import Target
from rolltune.tuners.methods import BASELINE, ENSEMBLE, METHODS
from rolltune.tuners.results import (
    LEAST_DIFFERENCE,
    AtPrevalence,
    Comparison,
    Figures,
    Interval,
    OperatingPoint,
    Rate,
    Result,
)
from rolltune.tuners.results.advice import advise
from rolltune.tuners.spec import Spec

_ACTIONS = {
    "deploy": "Deploy {}",
    "keep_baseline": "Keep your present model",
    "not_ready": "{} is not ready to deploy",
}
FINDINGS = {
    "better": "{} is better than {}",
    "worse": "{} is worse than {}",
    "no_detectable_difference": "No detectable difference between {} and {}",
}


def main_comparison(result: Result) -> Comparison | None:
    """The comparison to headline, if there is any.

    In order, it prefers one against CSLR, one of a ROLL method, one of the best method, and then
    the best validation score.
    """

    def rank(comparison: Comparison) -> tuple[bool, bool, bool, float]:
        method = comparison.method
        loss = result.spec.objective.as_loss(result.methods[method].validation)
        is_best = method == result.best_method
        return comparison.baseline != BASELINE, family(method) != "ROLL", not is_best, loss

    return min(result.comparisons, key=rank, default=None)


def headline(result: Result) -> str:
    if (main := main_comparison(result)) is None:
        return f"There is no verdict: that needs a model of {BASELINE}, and of another method."
    baseline = baseline_in_full(main.baseline)
    return FINDINGS[main.verdict].format(family(main.method), baseline) + " on this data."


def verdict(comparison: Comparison, result: Result) -> str:
    return (
        FINDINGS[comparison.verdict].format(comparison.method, comparison.baseline)
        + f": {comparison.difference:+.3f} in {result.spec.objective.title}"
        + f" (95% interval {comparison.low:+.3f} to {comparison.high:+.3f})."
    )


def finding(result: Result) -> str:
    """The main comparison with its figures, or why there is none."""
    main = main_comparison(result)
    return verdict(main, result) if main else headline(result)


def in_brief(result: Result) -> str:
    """The main comparison in some 40 characters."""
    if (main := main_comparison(result)) is None:
        return "No verdict"
    ending = {"better": "wins", "worse": "loses"}.get(main.verdict, "undecided")
    figures = f"{main.difference:+.2f} ({main.low:+.2f} to {main.high:+.2f})"
    return f"{family(main.method)} {ending}: {figures}"


def caveat(result: Result) -> str | None:
    """A warning against over-reading the main comparison, if one applies."""
    if (main := main_comparison(result)) is None:
        return None
    if main.verdict == "no_detectable_difference":
        note = "That does not show them to be equal: the true difference may be anywhere in there."
        return " ".join(filter(None, [note, to_decide(result)]))
    return linear_caveat(main.method, main.baseline) if main.verdict == "better" else None


def linear_caveat(winner: str, baseline: str) -> str | None:
    is_linear = winner in METHODS and METHODS[winner].scorer == "linear"
    if baseline == BASELINE and not is_linear:
        return f"{BASELINE} is linear and {winner} is not, so the lead may not be its loss's."
    return None


def to_decide(result: Result) -> str | None:
    """How many more positives would decide the main comparison, if it is undecided."""
    if (main := main_comparison(result)) is None or main.more_positives is None:
        return None
    difference = max(abs(main.difference), LEAST_DIFFERENCE)
    return (
        f"To find a true difference of {difference:.3f} would take "
        f"about {main.more_positives:,} more positives, with negatives in proportion."
    )


def action(result: Result) -> str:
    """The advice in a few words, with no full stop."""
    advice = advise(result)
    return _ACTIONS[advice.action].format(advice.method)


def grounds(result: Result) -> str:
    """Why that is the advice, why this model was chosen, and what its threshold does."""
    best, spec = result.methods[result.best_method], result.spec
    why = "it was the best on validation"
    if best.members is not None:
        why = (
            "combining models seldom hurts, and no single method was clearly ahead of it on rows "
            "that nothing was tuned on"
        )
    kept = promise(best.guaranteed, spec.objective.target, spec.threshold.confidence)
    if spec.threshold.kind == "average":
        kept = f"Its threshold aims at {spec.objective.target} on average, and promises no more."
    does = f"With its threshold of {best.threshold:.4g}, on the test rows it {in_counts(best)}."
    if result.outer_folds:
        does = (
            f"Its threshold is {best.threshold:.4g}. On unseen rows, its method {in_counts(best)}."
        )
    return f"{advise(result).reason} {does} {kept} It was chosen because {why}."


def other_threshold(result: Result) -> str | None:
    """What the kind of threshold that was not delivered would do, at the same target."""
    target = result.spec.objective.target
    points = {point.kind: point for point in result.operating_points if point.rate == target.rate}
    if (guaranteed := points.get("guaranteed")) is None:
        return None
    if guaranteed.threshold is None:
        return f"With the margin of --threshold guaranteed, it {in_counts(guaranteed)}."
    return (
        f"With the average threshold of {points['average'].threshold:.4g}, which aims at {target} "
        f"and promises no more, it {in_counts(points['average'])}."
    )


def procedure(result: Result) -> str | None:
    """What the test figures describe, if that is more than one model on plain rows, seen once."""
    notes = _outer_procedure(result), weighting(result.spec), looks(result.spec)
    return " ".join(filter(None, notes)) or None


def looks(spec: Spec) -> str | None:
    if spec.extends is None:
        return None
    count = len(spec.extends.trials) + 1
    times = {2: "twice", 3: "three times"}.get(count, f"{count} times")
    return f"This job extends an earlier one, so its test rows have now been looked at {times}."


def _outer_procedure(result: Result) -> str | None:
    if (chosen := result.chosen_in_folds) is None:
        return None
    winners = [fold.best_method for fold in result.outer_folds]
    folds, known = ("period", "earlier") if result.spec.split.time else ("outer fold", "other")
    text = (
        "These figures describe the procedure, not the one delivered model. For each of "
        f"{len(winners)} {folds}{'s' * (len(winners) > 1)}, tuning and the threshold were repeated "
        f"on the {known} rows. So {result.data.test_rows:,} rows were each scored by models that "
        "never saw them. The delivered model was made from the whole table."
    )
    if set(winners) == {result.best_method}:
        return text
    return f"{text} Each fold's own choice ({', '.join(winners)}) {in_counts(chosen)}."


def combinations(result: Result) -> list[str]:
    return [
        f"{method} combines {listed(found.members)}. Its validation figure is from a fold of its "
        "own, so it does not compare with the others."
        for method, found in result.methods.items()
        if found.members
    ]


def teacher(result: Result) -> str | None:
    """Which models learnt from a teacher, if any did."""
    found = result.methods
    if not (taught := [m for m in found if found[m].best_params.get("teacher", "none") != "none"]):
        return None
    return (
        f"{listed(taught)} learnt from a teacher, in place of the labels: the out-of-fold "
        "probabilities of boosted trees and logistic regression. The saved models do not need it."
    )


def more_methods(result: Result) -> str | None:
    """What `--methods best` would add, unless the job has the ensemble."""
    if ENSEMBLE in result.spec.methods:
        return None
    return (
        "--methods best adds boosted trees and an ensemble of all the methods. That usually "
        "catches more, takes a few times as long, and gives a model that is harder to explain."
    )


def in_counts(figures: Figures | OperatingPoint) -> str:
    caught, alarms = figures.test_positives, figures.test_negatives
    text = (
        f"{counts(caught)} positives, with {alarms.flagged:,} "
        f"false alarm{'s' * (alarms.flagged != 1)} in {alarms.rows:,}"
    )
    if value := caught.value:
        text = f"{value.share:.1%} of the value ({value.low:.1%} to {value.high:.1%}) in {text}"
    if caught.weighted is not None or alarms.weighted is not None:
        text += f" (by weight, TPR {caught.share:.3f} and FPR {alarms.share:.4f})"
    return f"catches {text}"


def weighting(spec: Spec) -> str | None:
    """What the job's value and weights do to its figures."""
    notes = []
    if spec.value is not None:
        notes.append(
            "The scores rank rows by likelihood and value together, so a large doubtful case may "
            "come before a small sure one."
        )
    if spec.weight is not None:
        notes.append("Rates count each row by its weight. Counts are of the rows themselves.")
    return " ".join(notes) or None


def promise(guaranteed: bool, target: Target, confidence: float) -> str:
    if guaranteed:
        return f"Its threshold keeps {target} with {confidence * 100:g}% confidence."
    return f"Its threshold is not guaranteed to keep {target}."


def in_practice(at: AtPrevalence, method: str) -> str:
    precision = "unknown" if at.precision is None else f"{at.precision:.3f}"
    return (
        f"At a prevalence of {at.prevalence:g}, {method} raises {at.alerts_per_1000:.1f} "
        f"alerts per 1,000 rows ({span(at.alerts_interval, 1)}), with precision {precision} "
        f"({span(at.precision_interval, 3)})."
    )


def span(interval: Interval | Rate, digits: int = 3) -> str:
    return f"{interval.low:.{digits}f} to {interval.high:.{digits}f}"


def counts(rate: Rate) -> str:
    return f"{rate.flagged:,} of {rate.rows:,}"


def flagged(rate: Rate) -> str:
    """A rate for a table's cell: its counts, unless weights make those misleading."""
    return counts(rate) if rate.weighted is None else f"{rate.weighted:.2%}"


def value_caught(rate: Rate) -> str:
    return f"{rate.value.share:.1%}" if rate.value else ""


def baseline_in_full(baseline: str) -> str:
    return "cost-sensitive logistic regression" if baseline == BASELINE else baseline


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def family(method: str) -> str:
    return "ROLL" if method.partition("-")[0] == "roll" else method


def feature_count(features: int, used: int | None) -> str:
    """The count of columns other than the label and, if fewer, of those that the models read."""
    return f"{features:,} features" + ("" if used in (None, features) else f" ({used:,} used)")
