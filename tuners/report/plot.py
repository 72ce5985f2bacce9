"""A chart's geometry, which `templates/plot.html` writes as SVG."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

import numpy as np

from rolltune.tuners.report.axes import Axis

Shape = Literal["line", "area", "dots", "marker"]


@dataclass(frozen=True)
class Mark:
    """A drawn shape. `style` is a CSS class. With a `label`, the mark is in the legend."""

    shape: Shape
    style: str
    path: str
    label: str | None


@dataclass(frozen=True)
class Plot:
    title: str
    x: Axis
    y: Axis
    marks: list[Mark] = field(default_factory=list)

    size: ClassVar = 400, 270
    left: ClassVar = 58
    right: ClassVar = 386
    top: ClassVar = 8
    bottom: ClassVar = 226

    def draw(self, shape: Shape, style: str, xs: Any, ys: Any, label: str | None = None) -> None:
        places = zip(self.across(xs), self.down(ys), strict=True)
        points = [f"{x:.1f} {y:.1f}" for x, y in places]
        if shape in ("line", "area"):
            path = "M" + "L".join(points)
        else:
            # With round caps, a stroke of no length is a dot.
            path = "".join(f"M{point}h0" for point in dict.fromkeys(points))
        self.marks.append(Mark(shape, style, path, label))

    def draw_steps(self, style: str, xs: Any, ys: Any, label: str | None = None) -> None:
        """Draw a step function, in which each y holds until the next x."""
        self.draw("line", style, np.repeat(xs, 2)[1:], np.repeat(ys, 2)[:-1], label)

    def across(self, values: Any) -> np.ndarray:
        return self.left + self.x.share(values) * (self.right - self.left)

    def down(self, values: Any) -> np.ndarray:
        return self.bottom - self.y.share(values) * (self.bottom - self.top)

    @property
    def legend(self) -> list[Mark]:
        """One mark for each label. The mark drawn last, and so on top, comes first."""
        return list({mark.label: mark for mark in reversed(self.marks) if mark.label}.values())
