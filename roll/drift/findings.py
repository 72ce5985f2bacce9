"""What `monitor` answers."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from rolltune.roll.drift.evidence import percent

Cause = Literal[
    "absent",
    "blank",
    "unreadable",
    "swapped",
    "misplaced",
    "unit",
    "gaps",
    "new_categories",
    "shift",
]


class Profile(NamedTuple):
    """A distribution for the page to draw: the shares `before` and `now` at its `places`."""

    places: list
    before: list[float]
    now: list[float]


class ColumnDrift(BaseModel):
    """How one column compares with training's.

    Attributes:
        cause: The kind of its drift, or None if it has not drifted.
        finding: The same in words.
        shift: The change in the share of rows that shows it best, from 0 to 1.
        new_categories: The commonest few of those that training never saw.
        factor: What its values have been multiplied by, if its unit has changed.
        looks_like: The column whose values it holds, if it is swapped or misplaced.
    """

    name: str
    drifted: bool
    kind: str
    cause: Cause | None = None
    finding: str
    shift: float
    gaps: float
    expected_gaps: float
    new_categories: list[str] = []
    factor: float | None = None
    looks_like: str | None = None
    profile: Profile | None = Field(default=None, exclude=True, repr=False)


class Drift(BaseModel):
    """New rows against a model's summary. The `columns` come with the worst first.

    Attributes:
        drifted: Whether any column has, or the alert rate is outside its range.
        alert_rate_range: The rates that so many rows from training's source may have.
    """

    drifted: bool
    alert_rate: float
    expected_alert_rate: float
    alert_rate_range: tuple[float, float]
    alert_rate_drifted: bool
    method: str
    threshold: float
    rows: int
    columns: list[ColumnDrift]
    warnings: list[str]
    scores: Profile | None = Field(default=None, exclude=True, repr=False)


def headline(drift: Drift) -> str:
    count, total = sum(column.drifted for column in drift.columns), len(drift.columns)
    parts = [f"{count:,} of {total:,} column{'s' * (total > 1)}"] * bool(count)
    parts += ["the alert rate"] * drift.alert_rate_drifted
    return f"Drift in {', and in '.join(parts)}." if parts else "No drift."


def alert_sentence(drift: Drift) -> str:
    low, high = drift.alert_rate_range
    place = "above" if drift.alert_rate > high else "below" if drift.alert_rate < low else "within"
    rows = f"{drift.rows:,} row{'s' * (drift.rows > 1)}"
    return (
        f"The alert rate is {percent(drift.alert_rate)} of {rows}, "
        f"{place} the expected {percent(low)} to {percent(high)}."
    )
