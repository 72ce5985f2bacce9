"""Search spaces, and their map from the unit cube, where searchers work."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Discriminator, Field, Tag, model_validator

from rolltune.tuners.strict_model import StrictModel

Value = float | str
Params = dict[str, Value]


class Range(StrictModel):
    """From `low` to `high`: evenly, evenly in the logarithm, or in steps from `low`."""

    low: float
    high: float
    log: bool = False
    step: float | None = Field(default=None, gt=0)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.low > self.high:
            raise ValueError(f"low ({self.low:g}) is above high ({self.high:g}).")
        if self.log and self.low <= 0:
            raise ValueError(f"A log range needs low above 0, not {self.low:g}.")
        if self.log and self.step:
            raise ValueError("A range has either log or step, not both.")
        if self.step and (self.high - self.low) / self.step > 1e9:
            raise ValueError(f"step ({self.step:g}) is too fine for the range. Leave it out.")
        return self

    @property
    def size(self) -> float:
        if self.step:
            return math.floor((self.high - self.low) / self.step + 1e-9) + 1
        return 1 if self.low == self.high else math.inf

    def at(self, unit: float) -> float:
        if self.step:
            # Twelve digits drop the dust in 0.1 + 2 * 0.1.
            value = float(f"{self.low + _cell(unit, self.size) * self.step:.12g}")
        elif self.log:
            value = self.low ** (1 - unit) * self.high**unit
        else:
            value = self.low + unit * (self.high - self.low)
        return min(max(value, self.low), self.high)


class Choices(StrictModel):
    choices: list[Value] = Field(min_length=1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(set(self.choices)) < len(self.choices):
            raise ValueError("choices lists a value twice.")
        return self

    @property
    def size(self) -> float:
        return len(self.choices)

    def at(self, unit: float) -> Value:
        return self.choices[_cell(unit, self.size)]


def _cell(unit: float, size: float) -> int:
    """Which of `size` equal cells of [0, 1] holds `unit`."""
    return int(min(unit * size, size - 1))


def _form(domain: Any) -> str:
    if isinstance(domain, Mapping):
        return "<choices>" if "choices" in domain else "<range>"
    forms: dict[type, str] = {Choices: "<choices>", Range: "<range>", str: "<text>"}
    return forms.get(type(domain), "<number>")


Domain = Annotated[
    Annotated[Range, Tag("<range>")]
    | Annotated[Choices, Tag("<choices>")]
    | Annotated[float, Tag("<number>")]
    | Annotated[str, Tag("<text>")],
    Discriminator(_form),
]


class Space:
    """`free` holds the parameters with more than one value: the axes of the unit cube."""

    def __init__(self, domains: Mapping[str, Domain]) -> None:
        every = {
            name: domain if isinstance(domain, Range | Choices) else Choices(choices=[domain])
            for name, domain in domains.items()
        }
        self.free = {name: domain for name, domain in every.items() if domain.size > 1}
        self.size = math.prod(domain.size for domain in self.free.values())
        self._first = {name: domain.at(0) for name, domain in every.items()}

    def __len__(self) -> int:
        return len(self.free)

    def at(self, point: Sequence[float] | np.ndarray) -> Params:
        """The configuration at a point of the unit cube."""
        axes = zip(self.free.items(), point, strict=True)
        return self._first | {name: domain.at(float(unit)) for (name, domain), unit in axes}

    def snap(self, points: np.ndarray) -> np.ndarray:
        """Move points, (..., axes), into the cube and to the middle of each discrete cell."""
        snapped = points.clip(0, 1)
        for axis, domain in enumerate(self.free.values()):
            if math.isfinite(size := domain.size):
                cells = np.minimum(np.floor(snapped[..., axis] * size), size - 1)
                snapped[..., axis] = (cells + 0.5) / size
        return snapped

    def grid(self) -> Iterator[Params]:
        """Every configuration of a finite space."""
        axes = [(np.arange(domain.size) + 0.5) / domain.size for domain in self.free.values()]
        return (self.at(point) for point in itertools.product(*axes))
