"""The report's charts. A few methods are featured, so that many do not crowd them."""

from collections.abc import Iterator

import numpy as np

from rolltune.tuners.report.axes import Axis
from rolltune.tuners.report.plot import Plot
from rolltune.tuners.results import Trial
from rolltune.tuners.results.curves import best_by_trial, roc_curve
from rolltune.tuners.results.record import JobRecord
from rolltune.tuners.space import Choices, Range, Space

_ROC_POINTS, _BINS, _MOST_DOTS = 150, 36, 1500
_OUTLYING = 0.005
_RATES = -0.02, 1.02
_PARAMETERS = {
    "bandwidth_scale": "bandwidth",
    "train_fpr": "training FPR",
    "train_tpr": "training TPR",
    "lr": "learning rate",
    "c_pos": "cost of a missed positive",
    "c_neg": "cost of a false alarm",
    "l2": "regularisation",
}


def roc(record: JobRecord, featured: list[str]) -> Plot:
    test, target = record.test_scores, record.spec.objective.target
    budget = [target.rate] if target.kind == "fpr" else []
    lowest = min([1 / np.count_nonzero(~test.positive), 0.1, *budget])
    is_valued, weights = test.values is not None, test.class_weights(by_value=True)
    plot = Plot(
        "Value caught on the test rows" if is_valued else "ROC curves on the test rows",
        Axis("False-positive rate (log scale)", lowest * 0.8, 1, log=True),
        Axis("Share of the value" if is_valued else "True-positive rate", *_RATES),
    )
    xs, ys = (budget * 2, _RATES) if budget else ((0, 1), [target.rate] * 2)
    plot.draw("line", "rule", xs, ys, f"the target, {target}")
    delivered = {m: record.methods[m].test for m in featured if m in record.methods}
    for method, style, label in in_drawing_order(list(test.scores), featured):
        through = [*budget, delivered[method]["fpr"]] if method in delivered else budget
        plot.draw_steps(
            style, *roc_curve(*test.classes(method), _ROC_POINTS, through, weights), label
        )
    for method, style, _ in in_drawing_order(list(delivered), featured):
        height = delivered[method]["value_caught" if is_valued else "tpr"]
        plot.draw("marker", style, [delivered[method]["fpr"]], [height])
    return plot


def class_scores(record: JobRecord, method: str) -> Plot:
    classes, threshold = record.test_scores.classes(method), record.methods[method].threshold
    ends = [np.quantile(scores, [_OUTLYING, 1 - _OUTLYING], method="nearest") for scores in classes]
    x = Axis.around("Score", [*np.ravel(ends), threshold])
    # A bin edge is put at the threshold, so that no bar mixes flagged and unflagged rows.
    width = (x.high - x.low) / _BINS
    edges = x.low + (threshold - x.low) % width + width * np.arange(-1, _BINS + 1)
    shares = [
        np.bincount(np.searchsorted(edges, s.clip(x.low, x.high)) - 1, w, _BINS + 1) / len(s)
        for s, w in zip(classes, record.test_scores.class_weights() or (None, None), strict=True)
    ]
    plot = Plot(f"Test scores of {method}", x, Axis("Share of the class", 0, np.max(shares) * 1.05))
    for name, heights in zip(("negatives", "positives"), shares, strict=True):
        plot.draw("area", name, edges.repeat(2), [0, *heights.repeat(2), 0], name)
    plot.draw("line", "rule", [threshold] * 2, [0, 2], f"the threshold, {threshold:.4g}")
    return plot


def progress(record: JobRecord, trials: dict[str, list[Trial]], featured: list[str]) -> Plot:
    curves = {method: best_by_trial(own, record.spec.objective) for method, own in trials.items()}
    shown = [value for method in featured for value in curves.get(method, {}).values()]
    final = [list(curve.values())[-1] for curve in curves.values()]
    plot = Plot(
        "The best validation score so far",
        Axis("Trials", 0, max(*map(len, trials.values()), 5) * 1.02),
        Axis.around(record.spec.objective.title, shown + final),
    )
    for method, style, label in in_drawing_order(list(curves), featured):
        counts, values = list(curves[method]), list(curves[method].values())
        plot.draw_steps(style, counts, values, label)
        if method in featured:
            plot.draw("marker", style, counts[-1:], values[-1:])
    return plot


def progress_on_test(record: JobRecord, featured: list[str]) -> Plot | None:
    """None unless the job has `track_test`."""
    curves = {method: found.by_trial for method, found in record.methods.items() if found.by_trial}
    if not curves:
        return None
    points = [point for curve in curves.values() for point in curve]
    plot = Plot(
        "The test score of the choice so far",
        Axis("Trials", 0, max(*(point.trials for point in points), 5) * 1.02),
        Axis.around(record.spec.objective.title, [point.test for point in points]),
    )
    for method, style, label in in_drawing_order(list(curves), featured):
        counts, values = zip(*((point.trials, point.test) for point in curves[method]), strict=True)
        plot.draw("line", style, counts, values, label)
        plot.draw("marker" if method in featured else "dots", style, counts, values)
    return plot


def parameters(record: JobRecord, method: str, trials: list[Trial]) -> Iterator[Plot]:
    """The validation score against each parameter that was tuned."""
    scored = [trial for trial in trials if trial.value is not None]
    shown = scored[:: -(-len(scored) // _MOST_DOTS)]
    params = record.methods[method].best_params
    chosen = [trial for trial in scored if trial.params == params][:1]
    y = Axis.around(record.spec.objective.title, [trial.value for trial in shown + chosen])
    for name, domain in Space(record.spec.domains(method)).free.items():
        plot = Plot(f"{method}: {_PARAMETERS.get(name, name)}", _axis(name, domain), y)
        plot.draw("dots", "trials", *_places(shown, name, domain))
        plot.draw("marker", "chosen", *_places(chosen, name, domain))
        yield plot


def _axis(name: str, domain: Range | Choices) -> Axis:
    if isinstance(domain, Choices):
        return Axis(name, -0.5, domain.size - 0.5, names=[str(c) for c in domain.choices])
    title = f"{name} (log scale)" if domain.log else name
    return Axis.around(title, [domain.low, domain.high], log=domain.log)


def _places(trials: list[Trial], name: str, domain: Range | Choices) -> tuple[list, list]:
    values = [trial.params[name] for trial in trials]
    xs = [domain.choices.index(v) for v in values] if isinstance(domain, Choices) else values
    return xs, [trial.value for trial in trials]


def in_drawing_order(methods: list[str], featured: list[str]) -> list[tuple[str, str, str]]:
    """(method, style, label) for each method, with the featured ones last, so they are on top."""
    others = [method for method in methods if method not in featured]
    faint = [(m, "other", m if len(others) == 1 else f"{len(others)} others") for m in others]
    bold = [(m, f"series{n}", m) for n, m in enumerate(featured, start=1) if m in methods]
    return faint + bold[::-1]
