"""Saved views of MLflow's UI, which are stored as experiment tags, and the links to them."""

import json
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import urlencode

from rolltune.service.tracking import charts
from rolltune.service.tracking.charts import Section
from rolltune.service.tracking.contents import test_key
from rolltune.service.tracking.tags import at_level, of_job
from rolltune.tuners.report import sentences
from rolltune.tuners.results import Result
from rolltune.tuners.space import Space
from rolltune.tuners.spec import Spec

JOBS_VIEW = "jobs"
# Without the workflow type, MLflow opens its pages for GenAI.
EXPERIMENTS_PAGE = "/#/experiments?workflowType=machine_learning"
# The ROC chart's FPR axis ends at this multiple of the false-alarm budget.
_ROC_REACH = 5
_TAG = "mlflow.sharedViewState.{}"
# MLflow adds a chart of every remaining metric to the section with this name.
_THE_REST = Section("Model metrics", [], columns=3, is_folded=True)
# The most characters that MLflow takes in an experiment's tag.
_LONGEST_TAG = 20_000
_MOST_CHARTS = 40


class View(NamedTuple):
    tag: str
    value: str


def configurations_key(job_id: str) -> str:
    return f"{job_id}-configurations"


def view_tags(job_id: str) -> list[str]:
    return [_TAG.format(key) for key in (job_id, configurations_key(job_id))]


def page(experiment_id: str, view_key: str) -> str:
    query = {"workflowType": "machine_learning", "viewStateShareKey": view_key}
    return f"/#/experiments/{experiment_id}/runs?{urlencode(query)}&compareRunsMode=CHART"


def comparison_view(
    job_id: str, name: str, at: datetime, spec: Spec, result: Result | None, state: str
) -> View:
    """The view of a job's methods side by side, with the verdict as its heading."""
    test, progress = f"test_{spec.objective.metric}", charts.lines("best_validation")
    if result is None:
        sections = [Section(f"No verdict. State: {state}", [progress])]
    else:
        flagged = max(found.test["fpr"] for found in result.methods.values())
        target = spec.objective.target
        near = min(_ROC_REACH * max(target.rate if target.kind == "fpr" else flagged, 1e-4), 1)
        height = "roc_value" if spec.value else "roc_tpr"
        roc = charts.within(charts.lines_against(height, "roc_fpr"), x=(0, near))
        best = result.best_method
        gain = "test_value_caught" if spec.value else "test_caught"
        delivered = [charts.bars(gain), charts.bars("test_false_alarms")]
        rate = result.methods[best].test_positives
        caught = (
            f"{sentences.value_caught(rate)} of the value"
            if rate.value
            else sentences.flagged(rate)
        )
        sections = [
            Section(sentences.in_brief(result), [charts.bars(test), roc]),
            Section(f"{sentences.action(result)}: {best} catches {caught}", delivered, 2, 260),
            # MLflow shows two lines of a legend, and this one's entries are long.
            Section("The best validation score, by trial", [progress], 1, 300),
        ]
    chosen = f"{of_job(job_id)} and {at_level('method')}"
    shown = _state(chosen, spec, [test, "validation", "test_tpr", "test_fpr"])
    return saved_view(job_id, f"{name}: the methods", at, shown, sections)


def configurations_view(job_id: str, name: str, at: datetime, spec: Spec) -> View:
    """The view of a job's configurations, as parallel coordinates.

    Such a chart shows only the runs that have all of its axes, so there is one chart for each set
    of tuned parameters.
    """
    methods_by_axes: dict[tuple[str, ...], list[str]] = {}
    for method in spec.methods:
        if names := tuple(Space(spec.domains(method)).free):
            methods_by_axes.setdefault(names, []).append(method)
    sections = [
        Section(", ".join(methods), [charts.parallel(list(names), "validation")], 1)
        for names, methods in methods_by_axes.items()
    ]
    chosen = f"{of_job(job_id)} and {at_level('configuration')}"
    shown = _state(chosen, spec, ["validation", "validation_auc"])
    tuned = dict.fromkeys(name for names in methods_by_axes for name in names)
    shown["selectedColumns"] += [f"params.`{name}`" for name in tuned]
    return saved_view(
        configurations_key(job_id), f"{name}: every configuration", at, shown, sections
    )


def jobs_view(at: datetime) -> View:
    """The view that compares a data set's jobs, by metrics that suit every objective."""
    # MLflow colours a group's bars blue, orange and green, as we do these methods.
    methods = roll, cslr, _ = list(map(test_key, ("roll", "cslr", "roll-linear")))
    chosen = "test_tpr", "test_fpr", "test_auc"
    side_by_side = [charts.bars(*methods), charts.scatter(cslr, roll)]
    sections = [
        Section("ROLL and CSLR, by each job's objective", side_by_side, height=400),
        Section("Each job's chosen model", list(map(charts.bars, chosen)), 3),
    ]
    shown = {
        "searchFilter": at_level("job"),
        "selectedColumns": [
            *(f"params.`{name}`" for name in ("objective", "best_method", "searcher", "trials")),
            *(f"metrics.`{name}`" for name in (*methods, *chosen)),
        ],
    }
    return saved_view(JOBS_VIEW, "All jobs on this data set", at, shown, sections)


def saved_view(
    key: str, name: str, at: datetime, state: dict[str, Any], sections: list[Section]
) -> View:
    """If the view is too long for a tag, the sections with the most charts lose their last ones."""
    about = {"name": name, "createdAt": int(at.timestamp() * 1000)}
    for most in range(_MOST_CHARTS, -1, -1):
        kept = [replace(section, charts=section.charts[:most]) for section in sections]
        whole = state | charts.chart_state([*kept, _THE_REST]) | {"runsHiddenMode": "SHOW_ALL"}
        value = json.dumps(about | {"state": json.dumps(whole, separators=(",", ":"))})
        if len(value) <= _LONGEST_TAG:
            break
    return View(_TAG.format(key), value)


def _state(chosen: str, spec: Spec, metrics: list[str]) -> dict[str, Any]:
    return {
        "searchFilter": chosen,
        # Sorted by creation time, the runs would be collapsed under their parent runs.
        "orderByKey": "metrics.`validation`",
        "orderByAsc": spec.objective.as_loss(1) > 0,
        "selectedColumns": [f"metrics.`{name}`" for name in metrics],
    }
