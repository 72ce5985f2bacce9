"""From feature columns to a matrix, by statistics of the training rows alone."""

from typing import Annotated, Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from rolltune.roll.data.columns import MAX_LEVELS, Kind

_UNSEEN_SHARE = 0.25
# Far beyond any training row, and small enough that no score overflows.
_MAX_DEVIATIONS = 1e6


class NumericEncoding(BaseModel):
    """The value standardised, with gaps filled by the median and, if training had any, flagged."""

    kind: Literal["numeric"] = "numeric"
    name: str
    fill: float
    centre: float
    scale: float
    flags_missing: bool

    @classmethod
    def fit(cls, name: str, column: pd.Series) -> Self:
        values = column.to_numpy()
        known = values[~np.isnan(values)]
        flags_missing = len(known) < len(values)
        if len(known) == 0 or known.min() == known.max():
            only = float(known[0]) if len(known) else 0.0
            return cls(name=name, fill=only, centre=only, scale=1, flags_missing=flags_missing)
        # In units of the largest value, no square overflows or underflows.
        unit = np.abs(known).max()
        return cls(
            name=name,
            fill=np.median(known),
            centre=np.mean(known / unit) * unit,
            scale=np.std(known / unit) * unit,
            flags_missing=flags_missing,
        )

    @property
    def width(self) -> int:
        return 1 + self.flags_missing

    def encode(self, column: pd.Series, out: np.ndarray) -> None:
        values = column.to_numpy()
        missing = np.isnan(values)
        standard = (np.where(missing, self.fill, values) - self.centre) / self.scale
        out[:, 0] = standard.clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)
        if self.flags_missing:
            out[:, 1] = missing


class CategoricalEncoding(BaseModel):
    """An indicator for each of the commonest levels. Any other level sets none."""

    kind: Literal["categorical"] = "categorical"
    name: str
    levels: list[str]

    @classmethod
    def fit(cls, name: str, column: pd.Series) -> Self:
        codes, first_rows, counts = np.unique(
            column.cat.codes.to_numpy(), return_index=True, return_counts=True
        )
        commonest = codes[np.lexsort((first_rows, -counts))][:MAX_LEVELS]
        return cls(name=name, levels=list(column.cat.categories[commonest]))

    @property
    def width(self) -> int:
        return len(self.levels)

    def encode(self, column: pd.Series, out: np.ndarray) -> None:
        positions = column.cat.set_categories(self.levels).cat.codes.to_numpy()
        known = np.flatnonzero(positions >= 0)
        out[known, positions[known]] = 1


class Preprocessor(BaseModel):
    columns: list[Annotated[NumericEncoding | CategoricalEncoding, Field(discriminator="kind")]]

    @classmethod
    def fit(cls, features: pd.DataFrame) -> Self:
        return cls(
            columns=[
                CategoricalEncoding.fit(name, column)
                if isinstance(column.dtype, pd.CategoricalDtype)
                else NumericEncoding.fit(name, column)
                for name, column in features.items()
            ]
        )

    @property
    def kinds(self) -> dict[str, Kind]:
        return {column.name: column.kind for column in self.columns}

    @property
    def width(self) -> int:
        return sum(column.width for column in self.columns)

    def surprises(self, features: pd.DataFrame) -> list[str]:
        """Notices of columns where many values are new, as they are if spelt another way."""
        notices = []
        for column in self.columns:
            if column.kind == "categorical" and len(column.levels) < MAX_LEVELS:
                unseen = features[column.name][~features[column.name].isin(column.levels)]
                if len(unseen) > _UNSEEN_SHARE * len(features):
                    notices.append(
                        f"In {len(unseen):,} of {len(features):,} rows, column {column.name!r} has "
                        f"a value that training never saw, such as {unseen.iloc[0]!r}."
                    )
        return notices

    def transform(self, features: pd.DataFrame) -> np.ndarray:
        """A float32 matrix, (rows, width)."""
        matrix = np.zeros((len(features), self.width), dtype=np.float32)
        start = 0
        for column in self.columns:
            column.encode(features[column.name], matrix[:, start : start + column.width])
            start += column.width
        return matrix
