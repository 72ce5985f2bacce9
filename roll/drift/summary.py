"""What a model keeps of its table, in order to tell when later rows differ. No row is in it."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from rolltune.roll.data.tables.table import Table
from rolltune.roll.drift.alerts import Alerts
from rolltune.roll.drift.sampling import Pairs


class _Column(BaseModel):
    """The share of `gaps`, and the correlations within a group of the values and of the gaps."""

    name: str
    gaps: float
    likeness: float = 0
    gap_likeness: float = 0


class Numbers(_Column):
    """A column of numbers, of dates in seconds, or of texts by their lengths.

    Attributes:
        shares: Of the filled rows, those below the first of the `cuts`, those equal to it, those
            between it and the next, and so on.
        size: The median magnitude of the nonzero values, to three digits.
        clock: Whether it moves on with time: `yes` if it is a date or follows the rows' order, and
            `maybe` if only its name or its size says so.
    """

    kind: Literal["numeric", "datetime", "text"]
    cuts: list[float]
    shares: list[float]
    size: float = 0
    clock: Literal["no", "maybe", "yes"] = "no"


class Categories(_Column):
    """A categorical column. Its shares are of the filled rows.

    Attributes:
        shares: Those of the common levels.
        others: The share that all other levels should have in new rows.
        new: The share that levels which training never saw should have.
        seen: Every level's 16-bit hash, little-endian, in base64.
    """

    kind: Literal["categorical"] = "categorical"
    shares: dict[str, float]
    others: float
    new: float
    seen: str


Column = Numbers | Categories


class TableSummary(BaseModel):
    """The columns, as the weighted rows have them.

    Attributes:
        linked: The positions in `columns` of those whose rank correlations are kept.
        correlations: Their lower triangle by rows, as little-endian float16 in base64.
        weight: The column that weighted the rows, if any.
    """

    pairs: Pairs
    columns: list[Annotated[Column, Field(discriminator="kind")]]
    linked: list[int] = []
    correlations: str = ""
    weight: str | None = None

    def weight_in(self, table: Table) -> str | None:
        return self.weight and table.match(self.weight)


class Summary(BaseModel):
    table: TableSummary
    alerts: Alerts
