"""What a sweep is asked, and the jobs that this comes to."""

import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import Field, JsonValue, model_validator

from rolltune.roll.errors import InputError
from rolltune.tuners.space.strict_model import StrictModel
from rolltune.tuners.spec import Spec, Text
from rolltune.tuners.spec.merging import merged

MOST_JOBS = 10_000
# The jobs' specs are stored one by one, so a large `base` would be stored thousands of times.
_MOST_CHARACTERS = 32 << 20
_LONGEST_NAME, _LONGEST_FOLDER = 300, 80
_NOT_FOR_SWEEPS = {
    "register_as": "A sweep has no one model to register. Run the job that you want with tune.",
    "start_from": "A sweep's jobs start alike, so that they compare. Use start.",
    "extends": "A sweep's jobs have no earlier trials to go on from. Leave this key out.",
}


@dataclass(frozen=True)
class Point:
    """One of a sweep's jobs, numbered from 1. `settings` are its grid values, but for the table."""

    number: int
    table: str
    settings: dict[str, Any]
    spec: Spec

    @property
    def name(self) -> str:
        return job_name(self.table, self.settings)

    @property
    def folder(self) -> str:
        """The name of its output folder, which is safe on any file system."""
        words = re.sub(r"[^A-Za-z0-9.]+", "-", self.name)[:_LONGEST_FOLDER]
        return f"{self.number:04}-{words}".rstrip("-.")


class SweepSpec(StrictModel):
    """`base` is a job's spec, and `grid` maps a spec's dotted keys to the values to try.

    A value of `dataset` may also be an object, with `dataset` and that table's own keys. These
    override `base`, and the grid's other values override both.
    """

    format_version: Literal[1] = 1
    name: Text | None = None
    base: dict[str, JsonValue] = Field(default={})
    grid: dict[str, Annotated[list[JsonValue], Field(min_length=1)]] = Field(default={})

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if (jobs := self.size) > MOST_JOBS:
            count = f"{jobs:,}" if jobs < 1e15 else "far more"
            raise ValueError(f"grid: It makes {count} jobs. The limit is {MOST_JOBS:,}.")
        longest = (max(len(json.dumps(value)) for value in some) for some in self.grid.values())
        if jobs * (len(json.dumps(self.base)) + sum(longest)) > _MOST_CHARACTERS:
            raise ValueError(f"The jobs' specs come to more than {_MOST_CHARACTERS >> 20} MiB.")
        return self

    @property
    def size(self) -> int:
        return math.prod(map(len, self.grid.values()))

    @property
    def tables(self) -> list[dict[str, Any]]:
        """Each table's own keys."""
        given = self.grid.get("dataset", [self.base.get("dataset")])
        return [table if isinstance(table, dict) else {"dataset": table} for table in given]

    def points(
        self,
        name_of: Callable[[str | None], str],
        parse: Callable[[dict[str, Any]], Spec] = Spec.parse,
    ) -> list[Point]:
        """The jobs, table by table. `name_of` names a data set, or refuses an unknown one."""
        axes = {key: values for key, values in self.grid.items() if key != "dataset"}
        points: list[Point] = []
        for table, own in zip(self._table_names(name_of), self.tables, strict=True):
            for values in product(*axes.values()):
                number, settings = len(points) + 1, dict(zip(axes, values, strict=True))
                name = job_name(table, settings)
                with naming_the_job(number, name):
                    spec = parse(_for_a_sweep(merged(self.base, own, settings, {"name": name})))
                points.append(Point(number, table, settings, spec))
        _refuse_repeats(points)
        if len({point.spec.searcher for point in points}) == 1:
            return points
        return [replace(p, spec=p.spec.model_copy(update={"track_test": True})) for p in points]

    def _table_names(self, name_of: Callable[[str | None], str]) -> list[str]:
        names, seen = [], Counter[str]()
        for own in self.tables:
            dataset = own.get("dataset", self.base.get("dataset"))
            if not isinstance(dataset, str | None):
                raise InputError(f"dataset: Give text, not {dataset!r:.60}.")
            file = name_of(dataset)
            name = unique = str(own.get("name") or file)[:_LONGEST_NAME]
            while seen[unique]:
                seen[name] += 1
                unique = f"{name} ({seen[name]})"
            seen[unique] = 1
            names.append(unique)
        return names


@contextmanager
def naming_the_job(number: int, name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Job {number} ({name}) cannot run. {error}") from error


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def job_name(table: str, settings: Mapping[str, Any]) -> str:
    parts = (f"{key.removeprefix('objective.')} {as_text(v)}" for key, v in settings.items())
    return ", ".join([table, *parts])[: 2 * _LONGEST_NAME]


def _for_a_sweep(given: dict[str, Any]) -> dict[str, Any]:
    for key, reason in _NOT_FOR_SWEEPS.items():
        if given.get(key) is not None:
            raise InputError(f"{key}: {reason}")
    return given


def _refuse_repeats(points: list[Point]) -> None:
    """A table that is given twice would count twice in the verdict."""
    seen: dict[str, Point] = {}
    for point in points:
        first = seen.setdefault(point.spec.model_dump_json(exclude={"name"}), point)
        if first is not point:
            raise InputError(
                f"grid: Job {first.number} ({first.name}) and job {point.number} ({point.name}) "
                "are the same. Give each table and each value once."
            )
