"""The page of `monitor`: one self-contained file, with no script."""

import numpy as np

from rolltune.roll.drift import findings
from rolltune.roll.drift.evidence import percent
from rolltune.roll.drift.findings import ColumnDrift, Drift
from rolltune.tuners.report.axes import Axis
from rolltune.tuners.report.page import TEMPLATES
from rolltune.tuners.report.plot import Plot

_MOST_LISTED, _MOST_DRAWN, _MOST_LEVELS = 200, 12, 8
_LONGEST_SHORT_TICK = 6
_AXES = {"numeric": "Value", "datetime": "Date", "text": "Length of the text"}


def render_drift(drift: Drift, table_name: str) -> str:
    drawn = [c for c in drift.columns if c.profile and c.profile.places][:_MOST_DRAWN]
    page = TEMPLATES.get_template("drift.html").render(
        drift=drift,
        name=table_name,
        tell=findings,
        percent=percent,
        listed=drift.columns[:_MOST_LISTED],
        scores=_scores(drift),
        drawn=[(c, _levels(c) if c.kind == "categorical" else _distribution(c)) for c in drawn],
    )
    # A file's name need not be valid Unicode.
    return page.encode(errors="replace").decode()


def _scores(drift: Drift) -> Plot:
    assert drift.scores is not None
    cuts, expected, found = drift.scores
    lowest = min(max(drift.expected_alert_rate / 10, 1e-4), 0.01)
    plot = Plot(
        "The share of rows above each score",
        Axis.around("Score", cuts),
        Axis("Share of rows (log scale)", lowest, 1.1, log=True),
    )
    at = [drift.threshold] * 2
    plot.draw("line", "rule", at, [lowest, 1.1], "the threshold")
    plot.draw("line", "range", at, drift.alert_rate_range, "the expected range")
    plot.draw("line", "series2", cuts, expected, "expected")
    plot.draw("line", "series1", cuts, found, "these rows")
    plot.draw("marker", "series1", at[:1], [drift.alert_rate])
    return plot


def _distribution(column: ColumnDrift) -> Plot:
    """The axis goes by training's quantiles, so that a long tail does not squeeze the rest."""
    assert column.profile is not None
    cuts, before, now = column.profile
    places, names = np.arange(len(cuts)), list(cuts)
    if max(map(len, cuts)) > _LONGEST_SHORT_TICK:
        for crowded in list(Axis("", 0, 1, names=cuts).ticks())[::2]:
            names[int(crowded)] = "" if len(cuts) > 3 else cuts[int(crowded)]
    plot = Plot(
        column.name,
        Axis(f"{_AXES[column.kind]}, at training's quantiles", -0.5, len(cuts) - 0.5, names=names),
        Axis("Share up to there", -0.02, 1.02),
    )
    for style, shares, label in (("series2", before, "training"), ("series1", now, "these rows")):
        plot.draw("line" if len(cuts) > 1 else "marker", style, places, shares, label)
    return plot


def _levels(column: ColumnDrift) -> list[tuple[str, float, float]]:
    """The commonest levels, and then all the others, with their shares in training and now."""
    assert column.profile is not None
    levels = sorted(zip(*column.profile, strict=True), key=lambda level: -max(level[1:]))
    levels = levels[:_MOST_LEVELS]
    before, now = (max(1 - sum(level[side] for level in levels), 0) for side in (1, 2))
    return levels + [("(all others)", before, now)] * (max(before, now) > 1e-4)
