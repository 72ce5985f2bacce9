"""Line charts that read without colour, as SVG."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

_LINES = matplotlib.cycler(
    color=["#000000", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"],
    linestyle=["-", "--", "-.", ":", "-", (0, (5, 1, 1, 1, 1, 1))],
)
_STYLE: Any = {
    "axes.prop_cycle": _LINES,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "rolltune",
}


@contextmanager
def picture(path: Path, panels: int) -> Iterator[list[Any]]:
    """Panels in a row, with one legend below them."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure((11, 3.6), layout="constrained")
        axes = list(figure.subplots(1, panels))
        yield axes
        lines, labels = axes[0].get_legend_handles_labels()
        figure.legend(lines, labels, loc="outside lower center", ncols=6, frameon=False)
        figure.savefig(path, metadata={"Date": None, "Creator": None})
    print(f"Drew {path}", file=sys.stderr)
