"""The summaries that `tune`, `evaluate` and `inspect` print at the end."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.table import Table

from rolltune.roll.roc.metrics import METRICS
from rolltune.service.cli.display import output
from rolltune.tuners.logs import printable
from rolltune.tuners.report import sentences
from rolltune.tuners.report.sentences import counts, flagged, span, value_caught
from rolltune.tuners.results import (
    CURRENT_MODEL,
    Evaluation,
    Figures,
    RankingFigures,
    Result,
    Slice,
)

if TYPE_CHECKING:
    from rolltune.tuners.preparation.inspection import Inspection

_COLUMNS_SHOWN = 100
_SPLITS = {"random": "at random", "group": "by group", "time": "by time"}
_KEEPS_TARGET = {
    "yes": "The threshold keeps {} on rows like these.",
    "no": "The threshold does not keep {} on rows like these. `rolltune recalibrate` sets another.",
    "unclear": "These rows cannot tell whether the threshold keeps {}: its interval spans that.",
}


def summarise(result: Result) -> None:
    objective, best = result.spec.objective, result.methods[result.best_method]
    heading, caught = ("Value caught", value_caught) if result.spec.value else ("Caught", flagged)
    table = new_table("Method", "Validation", "Test", "95% interval", heading, "False alarms")
    for name, method in result.methods.items():
        table.add_row(
            name,
            f"{method.validation:.3f}",
            *_with_interval(method, objective.metric),
            caught(method.test_positives),
            flagged(method.test_negatives),
            style="bold" if name == result.best_method else None,
        )
    if result.baseline_score:
        table.add_row(CURRENT_MODEL, "", *_with_interval(result.baseline_score, objective.metric))
    show_table(f"{objective.title}, and what each threshold does on the test rows", table)
    for comparison in result.comparisons:
        output.print(sentences.verdict(comparison, result))
    output.print(f"\n{sentences.action(result)}.", style="bold")
    output.print(sentences.grounds(result))
    if other := sentences.other_threshold(result):
        output.print(other)
    _in_practice(best, result.best_method, result.spec.by)
    if result.spec.split.time and result.outer_folds:
        _show_slices(result.outer_folds, result.best_method, "period")
    output.print(f"\n{sentences.headline(result)}", style="bold")
    if more := sentences.to_decide(result):
        output.print(more)
    notes = sentences.procedure(result), *sentences.combinations(result), sentences.teacher(result)
    for note in filter(None, notes):
        output.print(note, style="dim")


def summarise_evaluation(evaluation: Evaluation, by: str | None) -> None:
    table = new_table("Measure", "Value", "95% interval", "Flagged")
    for name, rate in (("tpr", evaluation.test_positives), ("fpr", evaluation.test_negatives)):
        title = f"{name.upper()} at the threshold"
        table.add_row(title, *_with_interval(evaluation, name, digits=4), counts(rate))
    if value := evaluation.test_positives.value:
        amounts = f"{value.caught:,.0f} of {value.total:,.0f}"
        table.add_row(
            "Value at the threshold", *_with_interval(evaluation, "value_caught", 4), amounts
        )
    for name, metric in METRICS.items():
        if name in evaluation.test:
            title = metric.title.format(evaluation.target.rate)
            table.add_row(title, *_with_interval(evaluation, name, digits=4))
    show_table(f"{evaluation.method} on {evaluation.rows:,} rows", table)
    output.print(_KEEPS_TARGET[evaluation.keeps_target].format(evaluation.target))
    _in_practice(evaluation, evaluation.method, by)


def summarise_inspection(name: str, found: "Inspection") -> None:
    table = new_table("Column", "Kind", "Missing")
    for column in found.columns[:_COLUMNS_SHOWN]:
        shown = column.name if column.name.isprintable() else repr(column.name)
        table.add_row(shown, column.kind, f"{column.missing:,}")
    features = sentences.feature_count(found.features, found.used_features)
    title = f"{name}: {found.rows:,} rows, {features}, label {found.label!r}"
    if found.positives is not None:
        title += f", {found.positives:,} positives ({found.positive_label!r})"
    show_table(title, table)
    if (more := len(found.columns) - _COLUMNS_SHOWN) > 0:
        output.print(f"{more:,} more columns. --json lists them all.")
    if enough := found.enough:
        purposes = {
            "train": enough.to_train,
            "guarantee the threshold": enough.to_guarantee,
            "compare the methods": enough.to_compare,
        }
        output.print(f"Rows enough at {enough.target}, split {_SPLITS[enough.split]}", style="bold")
        for purpose, is_enough in purposes.items():
            output.print(f"  to {purpose}: {'yes' if is_enough else 'no'}")
        for shortfall in enough.shortfalls:
            output.print(printable(shortfall))
        if enough.split == "random" and enough.to_guarantee:
            output.print(
                "With --time there is no guarantee, and with --group it takes enough groups. "
                "Give inspect the flags that you will give tune."
            )


def _in_practice(figures: Figures, method: str, by: str | None) -> None:
    if at := figures.at_prevalence:
        output.print(sentences.in_practice(at, method))
    if figures.by is not None:
        _show_slices(figures.by, method, by or "")


def _show_slices(slices: Sequence[Slice], method: str, by: str) -> None:
    table = new_table(printable(by), "Caught", "TPR interval", "False alarms", "FPR interval")
    if is_valued := any(part.positives.value for part in slices):
        table.add_column("Value", justify="right", no_wrap=True)
    for part in slices:
        caught, alarms = part.positives, part.negatives
        name = printable(part.value) or "(empty)"
        rates = flagged(caught), span(caught, 2), flagged(alarms), span(alarms, 4)
        table.add_row(name, *rates, *[value_caught(caught)] * is_valued)
    show_table(f"{method}, by {by}", table)


def new_table(first: str, *figures: str) -> Table:
    table = Table(first, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in figures:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def show_table(title: str, table: Table) -> None:
    output.print(f"\n{printable(title)}", style="bold")
    output.print(table, soft_wrap=False)


def _with_interval(figures: RankingFigures, name: str, digits: int = 3) -> tuple[str, str]:
    return f"{figures.test[name]:.{digits}f}", span(figures.test_intervals[name], digits)
