"""How one column becomes features."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict

from rolltune.roll.caching import cached_apart
from rolltune.roll.data.columns.features import Categories
from rolltune.roll.data.columns.levels import KnownLevels
from rolltune.roll.roc.weights import at, weighted_quantile, within_class

# A column with more levels than the first number gets only as many indicators as the second.
FEW_INDICATORS = 32, 10
# A user's module may have a fixed width, so its encoding must never change.
INDICATORS_FOR_OWN_SCORER = 100, 100
# Standardised values are clipped to this: beyond any training row, but no score can overflow.
MAX_DEVIATIONS = 1e6
DAYS_IN_A_YEAR = 365.2425

# Target encoding smooths a level's positive rate toward the overall rate, with this many rows.
_PRIOR_ROWS = 10
_CELLS_AT_ONCE = 1 << 15


class NumericEncoding(BaseModel):
    """A standardised value, with missing ones set to the median and flagged if training had any."""

    kind: Literal["numeric"] = "numeric"
    name: str
    fill: float
    centre: float
    scale: float
    flags_missing: bool

    @classmethod
    def fit(cls, name: str, column: pd.Series, weights: np.ndarray | None = None) -> Self:
        values = column.to_numpy()
        known = values[~np.isnan(values)]
        flags_missing = len(known) < len(values)
        if len(known) == 0 or known.min() == known.max():
            only = float(known[0]) if len(known) else 0.0
            return cls(name=name, fill=only, centre=only, scale=1, flags_missing=flags_missing)
        # Dividing by the largest magnitude keeps the squares from overflowing or underflowing.
        unit = np.abs(known).max()
        if (weights := at(weights, ~np.isnan(values))) is None:
            fill, centre, scale = np.median(known), np.mean(known / unit), np.std(known / unit)
        else:
            fill = weighted_quantile(known, weights, np.array([0.5, 0.5 + 1e-12])).mean()
            centre = np.average(known / unit, weights=weights)
            scale = np.sqrt(np.average((known / unit - centre) ** 2, weights=weights))
        return cls(
            name=name,
            fill=fill,
            centre=centre * unit,
            scale=scale * unit,
            flags_missing=flags_missing,
        )

    @property
    def width(self) -> int:
        return 1 + self.flags_missing


class NumericBlock:
    """Many numeric encodings, applied together. `starts` are their positions among the features."""

    def __init__(self, encodings: Sequence[NumericEncoding], starts: Sequence[int]) -> None:
        self.names, self.starts = [one.name for one in encodings], np.array(starts, int)
        figures = [(one.fill, one.centre, one.scale) for one in encodings]
        # Each is (encodings, 1).
        self.fill, self.centre, self.scale = np.reshape(figures, (-1, 3)).T[..., None]
        self.flagged = np.array([one.flags_missing for one in encodings], bool)

    def encode(self, column_named: Callable[[str], np.ndarray], out: np.ndarray) -> None:
        at_once = max(1, _CELLS_AT_ONCE // max(len(out), 1))
        for first in range(0, len(self.names), at_once):
            some = slice(first, first + at_once)
            values = np.array([*map(column_named, self.names[some])])
            missing, starts, flagged = np.isnan(values), self.starts[some], self.flagged[some]
            filled = np.where(missing, self.fill[some], values)
            standard = (filled - self.centre[some]) / self.scale[some]
            out.T[starts] = standard.clip(-MAX_DEVIATIONS, MAX_DEVIATIONS)
            out.T[starts[flagged] + 1] = missing[flagged]


class CategoricalEncoding(BaseModel):
    """One-hot encoding of the commonest levels. Any other level sets no indicator.

    A column with more levels also gets a target encoding, stored as `leanings` (0 if unseen).
    """

    model_config = ConfigDict(ignored_types=(cached_apart,))

    kind: Literal["categorical"] = "categorical"
    name: str
    levels: list[str]
    leanings: dict[str, float] | None = None

    @classmethod
    def fit(
        cls,
        name: str,
        column: pd.Series,
        positive: np.ndarray | None,
        indicators: tuple[int, int] = FEW_INDICATORS,
        weights: np.ndarray | None = None,
    ) -> Self:
        every, commonest = column.cat.codes.to_numpy(), _commonest_first(column)
        levels, (most, kept) = column.cat.categories[commonest].tolist(), indicators
        if len(levels) <= most or positive is None:
            return cls(name=name, levels=levels[:most])
        found = target_encoding(every, positive, len(column.cat.categories), weights)
        leanings = dict(zip(levels, found[commonest].tolist(), strict=True))
        return cls(name=name, levels=levels[:kept], leanings=leanings)

    @property
    def width(self) -> int:
        return len(self.levels) + (self.leanings is not None)

    @cached_apart
    def known(self) -> KnownLevels:
        return KnownLevels(self.leanings or self.levels)

    def encode(self, column: Categories, out: np.ndarray) -> None:
        spellings = self._spelt_as_known(column)
        if len(spellings) > 1:
            positions = self._positions_of(spellings)[column.codes]
            known = np.flatnonzero(positions >= 0)
            out[known, positions[known]] = 1
        elif spellings and (position := self._positions.get(spellings[0])) is not None:
            out[:, position] = 1
        if self.leanings is not None:
            leanings = np.array([self.leanings.get(level, 0) for level in spellings])
            out[:, -1] = leanings[column.codes]

    def unseen(self, column: Categories) -> np.ndarray:
        """The codes of the rows whose level training never saw."""
        known = self.known
        is_new = np.array([level not in known for level in self._spelt_as_known(column)])
        return column.codes[is_new[column.codes]]

    def _spelt_as_known(self, column: Categories) -> list[str]:
        """The column's levels, matched to the known levels where they differ only in case."""
        known = self.known
        return [v if v in known else self._by_case.get(v.casefold(), v) for v in column.levels]

    def _positions_of(self, spellings: list[str]) -> np.ndarray:
        positions = self._positions
        return np.array([positions.get(level, -1) for level in spellings], int)

    @cached_apart
    def _positions(self) -> dict[str, int]:
        return {level: position for position, level in enumerate(self.levels)}

    @cached_apart
    def _by_case(self) -> dict[str, str]:
        known = self.leanings or self.levels
        counts = Counter(level.casefold() for level in known)
        return {level.casefold(): level for level in known if counts[level.casefold()] == 1}


class CodeEncoding(CategoricalEncoding):
    """One column of integer codes, from 1 for the commonest level. An unseen level is 0."""

    kind: Literal["codes"] = "codes"  # type: ignore[assignment]

    @property
    def width(self) -> int:
        return 1

    def encode(self, column: Categories, out: np.ndarray) -> None:
        out[:, 0] = 1 + self._positions_of(self._spelt_as_known(column))[column.codes]


def _commonest_first(column: pd.Series) -> np.ndarray:
    codes, first_rows, counts = np.unique(column.cat.codes, return_index=True, return_counts=True)
    return codes[np.lexsort((first_rows, -counts))]


def target_encoding(
    codes: np.ndarray, positive: np.ndarray, levels: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """For each level, the smoothed log-odds of a positive, minus the overall log-odds."""
    rate = (positive.sum() + 1) / (len(positive) + 2)
    # Smooth over at least as many rows as it takes to expect one row of the rarer class.
    prior = max(_PRIOR_ROWS, 1 / min(rate, 1 - rate))
    relative = within_class(weights, positive)
    classes = (c if relative is None else c * relative for c in (positive, ~positive))
    positives, negatives = (np.bincount(codes, rows, levels) for rows in classes)
    return np.log((positives / rate + prior) / (negatives / (1 - rate) + prior))


class DateEncoding(BaseModel):
    """A linear trend clipped to the training period, and yearly, weekly and daily cycles."""

    model_config = ConfigDict(ignored_types=(cached_apart,))

    kind: Literal["datetime"] = "datetime"
    name: str
    first_day: float
    last_day: float
    parts: list[NumericEncoding]

    @classmethod
    def fit(cls, name: str, column: pd.Series, weights: np.ndarray | None = None) -> Self:
        days = days_of(column)
        known = days[~np.isnan(days)]
        first, last = (known.min(), known.max()) if len(known) else (0, 0)
        # A cycle that the training period does not cover would only duplicate the trend.
        skipped = {"year": last - first < 360, "week": last - first < 6}
        skipped["day"] = len(np.unique(np.round(known % 1, 6))) < 2
        parts = [
            NumericEncoding.fit(part, pd.Series(values), weights)
            for part, values in _date_parts(days, first, last).items()
            if not skipped.get(part.partition(" ")[0])
        ]
        parts[1:] = [part.model_copy(update={"flags_missing": False}) for part in parts[1:]]
        return cls(name=name, first_day=first, last_day=last, parts=parts)

    @property
    def width(self) -> int:
        return sum(part.width for part in self.parts)

    @cached_apart
    def block(self) -> NumericBlock:
        return NumericBlock(
            self.parts, np.cumsum([0, *(p.width for p in self.parts)])[:-1].tolist()
        )

    def encode(self, dates: np.ndarray, out: np.ndarray) -> None:
        parts = _date_parts(days_of(dates), self.first_day, self.last_day)
        self.block.encode(parts.__getitem__, out)


def days_of(column: pd.Series | np.ndarray) -> np.ndarray:
    """Days since 1970, with NaN for a missing date."""
    return (np.asarray(column) - np.datetime64(0, "ms")) / np.timedelta64(1, "D")


def _date_parts(days: np.ndarray, first: float, last: float) -> dict[str, np.ndarray]:
    # The first day of 1970 was a Thursday.
    weekday = (np.floor(days) + 3) % 7
    parts = {"trend": days.clip(first, last), "week end": np.floor(weekday / 5)}
    for cycle, turns in {"year": days / DAYS_IN_A_YEAR, "week": weekday / 7, "day": days}.items():
        angle = 2 * np.pi * (turns % 1)
        parts |= {f"{cycle} sine": np.sin(angle), f"{cycle} cosine": np.cos(angle)}
    return parts
