"""Search spaces, and their map from the unit cube, where searchers work."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
from pydantic import (
    Discriminator,
    Field,
    GetJsonSchemaHandler,
    GetPydanticSchema,
    Tag,
    model_validator,
)

from rolltune.roll.errors import suggest
from rolltune.tuners.space.strict_model import StrictModel

Value = bool | int | float | str
Params = dict[str, Value]

_LARGEST = 1e300
MOST_STEPS, MOST_CHOICES = 1e12, 1000


class Range(StrictModel):
    """From `low` to `high`, evenly or evenly in the logarithm. A `step` counts from `low`.

    Whole steps from a whole number give integers.
    """

    low: float = Field(ge=-_LARGEST)
    high: float = Field(le=_LARGEST)
    log: bool = False
    step: float | None = Field(default=None, gt=0)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.low > self.high:
            raise ValueError(f"low ({self.low:g}) is above high ({self.high:g}).")
        if self.log and self.low <= 0:
            raise ValueError(f"A log range needs low above 0, not {self.low:g}.")
        if self.step and (self.high - self.low) / self.step > MOST_STEPS:
            raise ValueError(f"step ({self.step:g}) is too fine for the range. Leave it out.")
        return self

    @property
    def size(self) -> float:
        if self.step:
            return math.floor((self.high - self.low) / self.step + 1e-9) + 1
        return 1 if self.low == self.high else math.inf

    def at(self, unit: float) -> float:
        """The value at the coordinate `unit`, from 0 to 1."""
        value = float(self._stepped(unit) if self.step else self._spread(unit))
        if self.step and self.step.is_integer() and self.low.is_integer():
            return round(value)
        if self.step:
            # Round to 15 significant digits, to drop the float error in 0.1 + 2 * 0.1.
            magnitude = math.log10(max(abs(self.low), abs(self.high), self.step))
            places = 14 - math.floor(magnitude)
            # Finer steps than that would be merged.
            value = round(value, places) if self.step >= 10.0**-places else value
        return min(max(value, self.low), self.high)

    def locate(self, value: Any) -> Any:
        """The inverse of `at`, for a number or an array."""
        low, high = self._edges
        if self.log:
            # NumPy takes no integer of more than 64 bits.
            value, low, high = np.log(1.0 * value), math.log(low), math.log(high)
        return (value - low) / (high - low or 1)

    def snap(self, units: np.ndarray) -> np.ndarray:
        return self.locate(self._stepped(units)) if self.step else units

    def cell_width(self, unit: float) -> float:
        """The distance in the unit cube to the farther neighbouring value, or 0 with no step."""
        if not self.step:
            return 0
        value = max(self._stepped(unit), self.low + self.step)
        return self.locate(value) - self.locate(value - self.step)

    def nearest(self, value: Value) -> Value:
        if isinstance(value, str) or not -math.inf < value < math.inf:
            return self.at(0.5)
        within = min(max(value, self.low), self.high)
        return self.at(self.locate(within)) if self.step else float(within)

    def values(self) -> Iterator[Value]:
        """Every value of a finite range."""
        return (self.nearest(self.low + k * (self.step or 0)) for k in range(int(self.size)))

    @property
    def _edges(self) -> tuple[float, float]:
        """The interval that maps to [0, 1]. An extra half step gives each end value a full cell."""
        if not self.step:
            return self.low, self.high
        below = self.low - self.step / 2
        below = max(below, self.low / 2, math.ulp(0)) if self.log else below
        return below, self.low + (self.size - 0.5) * self.step

    def _spread(self, unit: Any) -> Any:
        low, high = self._edges
        return low ** (1 - unit) * high**unit if self.log else low * (1 - unit) + high * unit

    def _stepped(self, unit: Any) -> Any:
        assert self.step
        steps = np.floor((self._spread(unit) - self.low) / self.step + 0.5)
        return self.low + np.minimum(np.maximum(steps, 0), self.size - 1) * self.step


class Choices(StrictModel):
    """Values that have no order."""

    choices: list[Value] = Field(min_length=1, max_length=MOST_CHOICES)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(set(self.choices)) < len(self.choices):
            raise ValueError("choices lists a value twice.")
        return self

    @property
    def size(self) -> float:
        return len(self.choices)

    def at(self, unit: float) -> Value:
        return self.choices[int(min(unit * self.size, self.size - 1))]

    def locate(self, value: Value) -> float:
        return (self._positions[value] + 0.5) / self.size

    def snap(self, units: np.ndarray) -> np.ndarray:
        return (np.minimum(np.floor(units * self.size), self.size - 1) + 0.5) / self.size

    def cell_width(self, unit: float) -> float:
        return 1 / self.size

    def nearest(self, value: Value) -> Value:
        if value in self._positions:
            return self.choices[self._positions[value]]
        numbers = [choice for choice in self.choices if not isinstance(choice, str)]
        if isinstance(value, str) or not numbers or not -_LARGEST < value < _LARGEST:
            return self.choices[0]
        return min(numbers, key=lambda number: abs(number - value))

    def values(self) -> Iterator[Value]:
        return iter(self.choices)

    @cached_property
    def _positions(self) -> dict[Value, int]:
        return {choice: position for position, choice in enumerate(self.choices)}


def _form(domain: Any) -> str:
    if isinstance(domain, Mapping):
        return "<choices>" if "choices" in domain else "<range>"
    forms: dict[type, str] = {
        Choices: "<choices>",
        Range: "<range>",
        str: "<text>",
        bool: "<boolean>",
        int: "<integer>",
    }
    return forms.get(type(domain), "<number>")


def _any_form(schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
    """Use `anyOf` for `oneOf`: in JSON Schema an integer is a number too, so it matches twice."""
    return {"anyOf": handler(schema)["oneOf"]}


Domain = Annotated[
    Annotated[Range, Tag("<range>")]
    | Annotated[Choices, Tag("<choices>")]
    | Annotated[bool, Tag("<boolean>")]
    | Annotated[int, Tag("<integer>")]
    | Annotated[float, Tag("<number>")]
    | Annotated[str, Tag("<text>")],
    Discriminator(_form),
    GetPydanticSchema(get_pydantic_json_schema=_any_form),
]


class Space:
    """A search space. `free` holds the parameters with more than one value: the cube's axes."""

    def __init__(self, domains: Mapping[str, Domain]) -> None:
        self._every = {
            name: d if isinstance(d, Range | Choices) else Choices.model_construct(choices=[d])
            for name, d in domains.items()
        }
        self.free = {name: domain for name, domain in self._every.items() if domain.size > 1}
        self.size = math.prod(float(domain.size) for domain in self.free.values())
        # The number of choices on each categorical axis, and 0 on each ordered axis.
        self.levels = np.array([len(getattr(d, "choices", ())) for d in self.free.values()], int)
        self._middle = {name: domain.at(0.5) for name, domain in self._every.items()}

    def __len__(self) -> int:
        return len(self.free)

    def levels_within(self, most: float) -> np.ndarray:
        """`levels`, with 0 for as many of the largest as it takes to leave `most` choices."""
        order, levels = np.argsort(self.levels, kind="stable"), self.levels.copy()
        levels[order[levels[order].cumsum() > most]] = 0
        return levels

    def at(self, point: Sequence[float] | np.ndarray) -> Params:
        """The configuration at a point of the unit cube."""
        axes = zip(self.free.items(), point, strict=True)
        return self._middle | {name: domain.at(float(unit)) for (name, domain), unit in axes}

    def locate(self, params: Params) -> np.ndarray:
        """The point of the unit cube for a configuration of this space."""
        return self.snap(np.array([d.locate(params[name]) for name, d in self.free.items()]))

    def snap(self, points: np.ndarray) -> np.ndarray:
        """Move points, (..., axes), into the cube and on to the values of each discrete axis."""
        snapped = points.clip(0, 1)
        for axis, domain in enumerate(self.free.values()):
            if math.isfinite(domain.size):
                snapped[..., axis] = domain.snap(snapped[..., axis])
        return snapped

    def nearest(self, params: Mapping[str, Value]) -> Params:
        """The valid configuration nearest to `params`. Missing ones get their middle value."""
        known = {name: value for name, value in params.items() if name in self._every}
        return self._middle | {name: self._every[name].nearest(v) for name, v in known.items()}

    def fault(self, params: Mapping[str, Value]) -> str | None:
        """A message on the first of `params` that is not valid in this space, or None."""
        for name, value in params.items():
            if name not in self._every:
                return f"Unknown parameter {name!r}. {suggest(name, self._every)}"
            if value != (nearest := self._every[name].nearest(value)):
                return f"{name} cannot be {value!r} in this space. It can be {nearest!r}."
        return None

    def grid(self, most: int | None = None) -> Iterator[Params]:
        """Every configuration of a finite space, or its first `most`."""
        axes = (itertools.islice(domain.values(), most) for domain in self.free.values())
        for values in itertools.islice(itertools.product(*axes), most):
            yield self._middle | dict(zip(self.free, values, strict=True))
