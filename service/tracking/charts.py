"""Charts as MLflow's UI stores them. The format is its own, and undocumented."""

from dataclasses import dataclass
from typing import Any

Chart = dict[str, Any]

_MOST_RUNS = 100_000


@dataclass(frozen=True)
class Section:
    """A folded one is not drawn until it is opened."""

    title: str
    charts: list[Chart]
    columns: int = 2
    height: int = 330
    is_folded: bool = False


def bars(title: str, *metrics: str) -> Chart:
    return {"type": "BAR", "displayName": title, **_of(*metrics)}


def lines(title: str, metric: str, *, against: str | None = None) -> Chart:
    """By step, or on a log scale against another metric's value at the same step."""
    x_axis = {"xAxisKey": "metric", "selectedXAxisMetricKey": against, "xAxisScaleType": "log"}
    return {
        "type": "LINE",
        "displayName": title,
        **_of(metric),
        **(x_axis if against else {"xAxisKey": "step", "xAxisScaleType": "linear"}),
        "useGlobalXaxisKey": False,
        "scaleType": "linear",
        "lineSmoothness": 0,
        "displayPoints": False,
    }


def parallel(title: str, params: list[str], metric: str) -> Chart:
    shown = {"selectedParams": params, "selectedMetrics": [metric], "showAllRuns": True}
    return {"type": "PARALLEL", "displayName": title, **shown}


def chart_state(sections: list[Section]) -> dict[str, Any]:
    return {
        "isAccordionReordered": True,
        "compareRunSections": [
            {
                "uuid": f"s{place}",
                "name": section.title,
                "display": not section.is_folded,
                "isReordered": True,
                "columns": section.columns,
                "cardHeight": section.height,
            }
            for place, section in enumerate(sections)
        ],
        "compareRunCharts": [
            chart
            | {"uuid": f"c{place}-{number}", "metricSectionId": f"s{place}"}
            | {"runsCountToCompare": _MOST_RUNS}
            for place, section in enumerate(sections)
            for number, chart in enumerate(section.charts)
        ],
    }


def _of(*metrics: str) -> Chart:
    return {"metricKey": metrics[0], "selectedMetricKeys": list(metrics)}
