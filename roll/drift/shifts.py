"""How one column's new rows differ from its summary."""

import base64
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from rolltune.roll.drift.bins import MANY_ZEROS, bin_shares
from rolltune.roll.drift.contents import Content, gaps_in, level_buckets
from rolltune.roll.drift.evidence import Shares, certainty, percent, strength
from rolltune.roll.drift.sampling import Pairs
from rolltune.roll.drift.summary import Categories, Column, Numbers

Aspect = Literal["blank", "gaps", "new_categories", "shift"]

# A column's gaps, and the one or two tests of its values, divide its risk by about this.
_TESTS = 2
_SHOWN = 40


class Shift(NamedTuple):
    """A set's share `before` and `now`. It has drifted if `strength` is above 1.

    `members` completes "10% of ...".
    """

    strength: float
    aspect: Aspect = "shift"
    before: float = 0
    now: float = 0
    members: str = ""

    @property
    def has_drifted(self) -> bool:
        return self.strength > 1

    @property
    def size(self) -> float:
        return abs(self.now - self.before)

    def is_little_beside(self, unexplained: "Shift") -> bool:
        """Whether a cause that leaves this shift explains that one. Some drift may come with it."""
        return not self.has_drifted or (
            unexplained.has_drifted and self.size < unexplained.size / 5
        )

    def __str__(self) -> str:
        basis = "expected" if self.aspect == "new_categories" else "in training"
        return f"{percent(self.now)} of {self.members}, against {percent(self.before)} {basis}."


@dataclass(frozen=True)
class Comparer:
    """Compares new rows, which have these `weights`, with a summary.

    `risk` is the chance that one column drifts by chance alone.
    """

    training: Pairs
    rows: Pairs
    weights: np.ndarray
    risk: float

    def worst(self, column: Column, content: Content) -> Shift:
        """The largest shift that is drift, or else the one that comes nearest to it."""
        gaps = gaps_in(content)
        shifts = [self._of_gaps(column, gaps)]
        if not gaps.all() and column.gaps < 1:
            content, weights = content[~gaps], self.weights[~gaps]
            if isinstance(column, Categories):
                shifts += self._of_categories(column, content, weights)
            else:
                shifts += self._of_numbers(column, content, weights)
        drifted = [shift for shift in shifts if shift.has_drifted]
        # New categories take their share from the known ones, and are the better account of that.
        return max(
            drifted or shifts,
            key=lambda s: s.size * (1 + (s.aspect == "new_categories")) if drifted else s.strength,
        )

    def early_values(self, column: Numbers, content: np.ndarray) -> Shift:
        """The shift of a column that may move on: that of its gaps, or to before its first cut."""
        gaps = gaps_in(content)
        shifts = [self._of_gaps(column, gaps)]
        if column.cuts and not gaps.all():
            before, now = self._worths(column, weights := self.weights[~gaps])
            early = bin_shares(content[~gaps], weights, column.cuts)[0]
            sides = Shares(column.shares[0], before), Shares(max(early, column.shares[0]), now)
            found = strength(*sides, self.risk / _TESTS)
            shifts.append(Shift(found, "shift", column.shares[0], early, _stretch(column, 0, 1)))
        return max(shifts, key=lambda shift: shift.strength)

    def _worths(self, column: Column, weights: np.ndarray) -> tuple[float, float]:
        """What the filled rows are worth, in training and now."""
        before = self.training.worth(column.likeness) * (1 - column.gaps)
        return before, self.rows.worth(column.likeness) * weights.sum()

    def _of_gaps(self, column: Column, gaps: np.ndarray) -> Shift:
        # A few gaps in training cannot show how they cluster in groups.
        likeness = max(column.gap_likeness, 0 if gaps.all() else column.likeness)
        before = Shares(column.gaps, self.training.worth(likeness))
        now = Shares(self.weights[gaps].sum(), self.rows.worth(likeness))
        shift = column.gaps, min(now.shares, 1), "its cells are blank"
        if gaps.all():
            # The model has lost the column, however seldom it was filled.
            return Shift(certainty(before, now, self.risk / _TESTS), "blank", *shift)
        return Shift(strength(before, now, self.risk / _TESTS), "gaps", *shift)

    def _of_numbers(self, column: Numbers, values: np.ndarray, weights: np.ndarray) -> list[Shift]:
        worths = self._worths(column, weights)
        shares = np.array([column.shares, bin_shares(values, weights, column.cuts)])
        shifts = [self._of_stretches(column, shares, worths, "")]
        if 0 in column.cuts and shares[0, zeros := 2 * column.cuts.index(0) + 1] >= MANY_ZEROS:
            shares[:, zeros] = 0
            if (rest := shares.sum(axis=1)).all():
                worths = tuple(worths * rest)
                found = self._of_stretches(column, shares / rest[:, None], worths, "nonzero ")
                # A share of a few rows varies widely, and would only look like a large shift.
                scale = 1 if found.has_drifted else rest[1]
                shifts.append(found._replace(before=found.before * scale, now=found.now * scale))
        return shifts

    def _of_stretches(
        self, column: Numbers, shares: np.ndarray, worths: tuple[float, float], which: str
    ) -> Shift:
        """Try every run of neighbouring bins. shares: (2, bins), in training and now."""
        totals = np.pad(np.cumsum(shares, axis=1), ((0, 0), (1, 0)))
        starts, ends = np.triu_indices(totals.shape[1], 1)
        before, now = totals[:, ends] - totals[:, starts]
        used = np.count_nonzero(shares.any(axis=0))
        risk = self.risk / _TESTS / max(used * (used - 1) / 2, 1)
        found = strength(Shares(before, worths[0]), Shares(now, worths[1]), risk)
        best = found.argmax()
        if found[best] > 1:
            # A set that has grown, and has only one bound, is the easiest to take in.
            is_open = (starts == 0) | (ends == shares.shape[1])
            best = np.where(found > 1, (now - before) * (1 + is_open), -np.inf).argmax()
        members = _stretch(column, starts[best], ends[best], which)
        return Shift(found.max(), "shift", before[best], now[best], members)

    def _of_categories(
        self, column: Categories, content: pd.Categorical, weights: np.ndarray
    ) -> list[Shift]:
        worths, weights = self._worths(column, weights), weights / weights.sum()
        before, now = np.array([*column.shares.values()]), level_shares(column, content, weights)
        risk = self.risk / _TESTS / 4

        def shift(members: str, old: float, new: float, risk: float, part: float = 1) -> Shift:
            found = strength(Shares(old, worths[0] * part), Shares(new, worths[1]), risk)
            return Shift(found, "shift", old, new, f"its values are {members}")

        # An estimate by Good-Turing varies up to twice as much as a plain share.
        others = 1 - now.sum()
        expected = min(max(others, 1 - before.sum()), column.others)
        shifts = [shift("rare or new ones", expected, others, risk, 0.5)]
        if (new := weights[is_new(column, content)].sum()) > column.new:
            found = shift("new categories", column.new, new, risk, 0.5)
            shifts.append(found._replace(aspect="new_categories"))
        if len(before):
            # The common levels were picked from all, for being common in training.
            each = risk / max(len(base64.b64decode(column.seen)) // 2, 1)
            found = strength(Shares(before, worths[0]), Shares(now, worths[1]), each)
            best = np.where(found > 1, 2 + now - before, found).argmax()
            shifts.append(
                shift(repr([*column.shares][best][:_SHOWN]), before[best], now[best], each)
            )
        if len(before) > 3 and now.any() and not any(shift.has_drifted for shift in shifts):
            worths = worths[0] * before.sum(), worths[1] * now.sum()
            before, now = before / before.sum(), now / now.sum()
            grown = now > before
            members = f"among {grown.sum()} categories that have each grown a little"
            found = shift(members, before[grown].sum(), now[grown].sum(), risk / 2 ** len(before))
            shifts.append(found._replace(members=f"its common values are {members}"))
        return shifts


def level_shares(column: Categories, content: pd.Categorical, weights: np.ndarray) -> np.ndarray:
    """The total weight of each of the summary's common levels. Like a model, it ignores case."""
    exact = {level: place for place, level in enumerate(column.shares)}
    folded = {level.casefold(): place for level, place in exact.items()}
    levels = content.categories.tolist()
    places = np.array([exact.get(v, folded.get(v.casefold(), len(exact))) for v in levels], int)
    return np.bincount(places[content.codes], weights, len(exact) + 1)[:-1]


def is_new(column: Categories, content: pd.Categorical) -> np.ndarray:
    """Which rows have a level that training never saw."""
    is_seen = np.zeros(1 << 16, bool)
    is_seen[np.frombuffer(base64.b64decode(column.seen), "<u2")] = True
    return ~is_seen[level_buckets(content)] & ~gaps_in(content)


def written(column: Numbers, value: float) -> str:
    if column.kind == "datetime":
        return str(np.datetime64(int(value), "s").astype("datetime64[D]"))
    return f"{value:,.0f}" if 1e6 <= abs(value) < 1e13 else f"{value:,.6g}"


def _stretch(column: Numbers, start: int, end: int, which: str = "") -> str:
    """The bins from `start` up to `end`, in words."""
    cuts, is_date = column.cuts, column.kind == "datetime"
    lower = "after" if is_date else "above", "from" if is_date else "at least"
    upper = "before" if is_date else "below", "up to" if is_date else "at most"
    bounds = [f"{lower[start % 2]} {written(column, cuts[(start - 1) // 2])}"] if start else []
    if end <= 2 * len(cuts):
        bounds.append(f"{upper[1 - end % 2]} {written(column, cuts[(end - 1) // 2])}")
    if start % 2 and end == start + 1:
        bounds = [written(column, cuts[start // 2])]
    noun = {"numeric": "values", "datetime": "dates", "text": "texts' lengths"}[column.kind]
    return f"its {which}{noun} are {' and '.join(bounds) or 'filled'}"
