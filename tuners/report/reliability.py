"""The chart of whether a model's probabilities come true."""

from rolltune.tuners.report.axes import Axis
from rolltune.tuners.report.plot import Plot
from rolltune.tuners.results import Result

# If the lowest bin is under this, linear axes would crowd the bins into a corner.
_RARE = 0.02


def reliability(result: Result) -> Plot | None:
    """None for a result of version 0.1.0."""
    if result.explanation is None:
        return None
    bins = result.explanation.reliability
    is_log = bins[0].probability < _RARE
    ends = [x for b in bins for x in (b.probability, b.observed, b.low, b.high) if x or not is_log]
    x, y = (
        Axis.around(title + " (log scale)" * is_log, ends, log=is_log)
        for title in ("Probability", "Positive share")
    )
    plot = Plot(f"Do the probabilities of {result.best_method} come true?", x, y)
    plot.draw("line", "rule", [x.low, x.high], [x.low, x.high], "exactly true")
    for one in bins:
        plot.draw("line", "series1", [one.probability] * 2, [one.low, one.high], "95% interval")
    plot.draw("marker", "series1", [b.probability for b in bins], [b.observed for b in bins])
    return plot
