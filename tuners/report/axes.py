"""Where a value lies along a chart's axis, and which values are marked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

_MOST_TICKS = 6
_MARGIN = 0.04


@dataclass(frozen=True)
class Axis:
    """A chart's axis. With `names` it is categorical, and values are indices into `names`."""

    title: str
    low: float
    high: float
    log: bool = False
    names: Sequence[str] = ()

    @classmethod
    def around(cls, title: str, values: Any, *, log: bool = False) -> Self:
        """An axis that covers the values, with a margin at each end."""
        low, high = float(np.min(values)), float(np.max(values))
        if log:
            room = max(math.exp(_MARGIN * (math.log(high) - math.log(low))), 1.01)
            return cls(title, low / room, high * room, log)
        is_one_value = math.isclose(low, high, rel_tol=1e-4, abs_tol=1e-12)
        room = (abs(low) or 1) * _MARGIN if is_one_value else (high - low) * _MARGIN
        return cls(title, low - room, high + room)

    def share(self, values: Any) -> np.ndarray:
        """Each value's position along the axis, from 0 to 1. Values beyond an end are clipped."""
        scale: Any = np.log if self.log else np.asarray
        low, high = scale([self.low, self.high])
        return (scale(np.clip(values, self.low, self.high)) - low) / (high - low)

    def ticks(self) -> dict[float, str]:
        if self.names:
            return dict(list(enumerate(self.names))[:: math.ceil(len(self.names) / _MOST_TICKS)])
        values = self._log_ticks() if self.log else []
        return {value: _written(value) for value in values or self._even_ticks()}

    def _even_ticks(self) -> list[float]:
        least = (self.high - self.low) / _MOST_TICKS
        power = 10.0 ** math.floor(math.log10(least))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
        return [n * step for n in range(math.ceil(self.low / step), int(self.high // step) + 1)]

    def _log_ticks(self) -> list[float]:
        """Round ticks for a log axis, or an empty list if the range holds fewer than three."""
        powers = range(math.floor(math.log10(self.low)), math.floor(math.log10(self.high)) + 1)
        for factors in ((1,), (1, 3), (1, 2, 5)):
            values = (float(f"{factor}e{power}") for power in powers for factor in factors)
            if len(within := [value for value in values if self.low <= value <= self.high]) > 2:
                return within[:: math.ceil(len(within) / _MOST_TICKS)]
        return []


def _written(value: float) -> str:
    return f"{value:,g}".replace("e-0", "e-").replace("e+0", "e").replace("-", "\N{MINUS SIGN}")
