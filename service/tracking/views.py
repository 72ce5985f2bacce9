"""The saved views of MLflow's UI, each an experiment's tag, and the links that open them."""

import json
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import urlencode

from rolltune.service.tracking.charts import Section, bars, chart_state, lines, parallel
from rolltune.service.tracking.tags import at_level, of_job
from rolltune.tuners import sentences
from rolltune.tuners.results import Result
from rolltune.tuners.space import Space
from rolltune.tuners.spec import Spec

JOBS_VIEW = "jobs"
_TAG = "mlflow.sharedViewState.{}"
# MLflow charts every other metric by itself, in the section of this name.
_THE_REST = Section("Model metrics", [], columns=3, is_folded=True)


class View(NamedTuple):
    tag: str
    value: str


def configurations_key(job_id: str) -> str:
    return f"{job_id}-configurations"


def view_tags(job_id: str) -> list[str]:
    return [_TAG.format(key) for key in (job_id, configurations_key(job_id))]


def page(experiment_id: str, view_key: str) -> str:
    # Without the workflow type, MLflow opens its tracing page.
    query = {"workflowType": "machine_learning", "viewStateShareKey": view_key}
    return f"/#/experiments/{experiment_id}/runs?{urlencode(query)}&compareRunsMode=CHART"


def comparison_view(
    job_id: str, name: str, at: datetime, spec: Spec, result: Result | None, state: str
) -> View:
    """The job's methods side by side, under the verdict."""
    objective = spec.objective
    test = f"test_{objective.metric}"
    progress = lines(f"Best validation {objective.title}, by trial", "best_validation")
    if result is None:
        sections = [Section(f"No verdict: the job's state is {state}.", [progress])]
    else:
        scores = bars(f"Test {objective.title}", test)
        roc = lines("ROC curves on the test rows", "roc_tpr", against="roc_fpr")
        delivered = [
            bars("Share of the positives caught", "test_tpr"),
            bars("Share of the negatives flagged", "test_fpr"),
        ]
        sections = [
            Section(sentences.finding(result), [scores, roc, progress], 3),
            Section(f"{sentences.choice(result)} {sentences.deployed(result)}", delivered, 2, 260),
        ]
    chosen = f"{of_job(job_id)} and {at_level('method')}"
    shown = _state(chosen, spec, [test, "validation", "test_tpr", "test_fpr"], sections)
    return _view(job_id, f"{name}: the methods", at, shown)


def configurations_view(job_id: str, name: str, at: datetime, spec: Spec) -> View:
    """Parallel coordinates show only the runs that have every axis, so each method has its own."""
    tuned = {method: list(Space(spec.domains(method)).free) for method in spec.methods}
    axes = list(dict.fromkeys(tuple(names) for names in tuned.values() if names))
    charts = [
        parallel(", ".join(m for m in tuned if tuple(tuned[m]) == names), [*names], "validation")
        for names in axes
    ]
    section = Section(f"Validation {spec.objective.title} of every configuration", charts, 1)
    chosen = f"{of_job(job_id)} and {at_level('configuration')}"
    shown = _state(chosen, spec, ["validation", "validation_auc"], [section])
    shown["selectedColumns"] += dict.fromkeys(f"params.`{n}`" for names in axes for n in names)
    return _view(configurations_key(job_id), f"{name}: every configuration", at, shown)


def jobs_view(at: datetime) -> View:
    """By figures that mean the same whatever a job's objective."""
    charts = [
        bars("Share of the positives caught", "test_tpr"),
        bars("Share of the negatives flagged", "test_fpr"),
        bars("AUC", "test_auc"),
    ]
    sections = [Section("Each job's chosen model, on its test rows", charts, 3), _THE_REST]
    shown = {
        "searchFilter": at_level("job"),
        "selectedColumns": [
            *(f"params.`{name}`" for name in ("objective", "best_method", "searcher", "trials")),
            *(f"metrics.`{chart['metricKey']}`" for chart in charts),
        ],
        **chart_state(sections),
    }
    return _view(JOBS_VIEW, "All jobs on this data set", at, shown)


def _state(chosen: str, spec: Spec, metrics: list[str], sections: list[Section]) -> dict[str, Any]:
    return {
        "searchFilter": chosen,
        # In the order of creation, the runs would be folded away under their parents.
        "orderByKey": "metrics.`validation`",
        "orderByAsc": spec.objective.as_loss(1) > 0,
        "selectedColumns": [f"metrics.`{name}`" for name in metrics],
        **chart_state([*sections, _THE_REST]),
    }


def _view(key: str, name: str, at: datetime, state: dict[str, Any]) -> View:
    state = state | {"runsHiddenMode": "SHOW_ALL"}
    view = {"name": name, "createdAt": int(at.timestamp() * 1000), "state": json.dumps(state)}
    return View(_TAG.format(key), json.dumps(view))
