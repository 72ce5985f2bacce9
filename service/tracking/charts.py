"""Chart definitions in the MLflow UI's own, undocumented format."""

from dataclasses import dataclass
from typing import Any

Chart = dict[str, Any]

_MOST_RUNS = 100_000


@dataclass(frozen=True)
class Section:
    """A titled group of charts. The UI shows about 40 characters of the title.

    A folded section is not drawn until the user opens it.
    """

    title: str
    charts: list[Chart]
    columns: int = 2
    height: int = 330
    is_folded: bool = False


def bars(metric: str) -> Chart:
    return {"type": "BAR", **_of(metric)}


def lines(metric: str) -> Chart:
    return {
        "type": "LINE",
        **_of(metric),
        "xAxisKey": "step",
        "useGlobalXaxisKey": False,
        "scaleType": "linear",
        "lineSmoothness": 0,
        "displayPoints": False,
    }


def lines_against(metric: str, other: str, up_to: float) -> Chart:
    """A line chart of `metric` against `other`, paired by step, with x from 0 to `up_to`.

    MLflow offers no log scale for such an x axis.
    """
    x_axis = {"xAxisKey": "metric", "selectedXAxisMetricKey": other}
    return lines(metric) | x_axis | {"range": {"xMin": 0, "xMax": up_to}}


def parallel(params: list[str], metric: str) -> Chart:
    shown = {"selectedParams": params, "selectedMetrics": [metric], "showAllRuns": True}
    return {"type": "PARALLEL", **shown}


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


def _of(metric: str) -> Chart:
    return {"metricKey": metric, "selectedMetricKeys": [metric]}
