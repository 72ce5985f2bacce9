"""Which columns of a sample have drifted, and why."""

from functools import cache

import numpy as np

from rolltune.roll.data.columns.feature_reader import column_of
from rolltune.roll.data.columns.schema import ColumnFormat
from rolltune.roll.data.columns.strays import cell_shown, other_strays
from rolltune.roll.data.tables.table import Table
from rolltune.roll.drift import units
from rolltune.roll.drift.bins import bin_shares, single
from rolltune.roll.drift.contents import Content, gaps_in, read_as
from rolltune.roll.drift.evidence import percent
from rolltune.roll.drift.findings import Cause, ColumnDrift, Profile
from rolltune.roll.drift.sampling import Pairs
from rolltune.roll.drift.shifts import Comparer, Shift, is_new, level_shares, written
from rolltune.roll.drift.summary import Categories, Column, Numbers, TableSummary
from rolltune.roll.drift.swaps import swapped_pairs
from rolltune.roll.errors import quoted

# The chances that any column's shift, and that any swap, is found in rows from training's source.
_SHIFT_RISK, _SWAP_RISK = 0.01, 0.005
# Other columns' values are looked for in this many of the worst.
_MOST_MATCHED, _MOST_UNSUSPECTED = 30, 100
_MISPLACED_SHIFT = 0.25
_EXAMPLES, _SHOWN = 5, 40
# A counter that has only moved on is not training's times this much, nor this much above its top.
_COUNTER_FACTOR, _COUNTER_LEAP = 7, 500


class Diagnosis:
    """Compares a sample with the summary. Columns go by their positions in `summary.columns`.

    `contents` are the sample's columns as the model reads them, and `absent` names those that the
    table lacked.
    """

    def __init__(
        self,
        summary: TableSummary,
        formats: dict[str, ColumnFormat],
        table: Table,
        contents: list[Content],
        weights: np.ndarray,
        rows: Pairs,
    ) -> None:
        self._summary, self._columns, self._contents = summary, summary.columns, contents
        self._formats, self._table = formats, table
        self._comparer = Comparer(summary.pairs, rows, weights, _SHIFT_RISK / len(contents))
        self._fit = cache(self._compare)
        # A column against its own summary, with no allowance for moving on with time.
        self._own = cache(lambda n: self._comparer.worst(self._columns[n], contents[n]))

    def columns(self, absent: set[str]) -> list[ColumnDrift]:
        """Every column's finding, the worst first."""
        found = [self._alone(number) for number in range(len(self._columns))]
        for drift in found:
            if drift.name in absent:
                _blame(drift, "absent", "The table lacks this column.")
        self._find_swaps(found)
        return sorted(found, key=lambda drift: (not drift.drifted, -drift.shift))

    def _compare(self, holder: int, owner: int) -> Shift:
        """How the new content of one column differs from the summary of the same, or of another."""
        column, content = self._columns[owner], self._contents[holder]
        # Categorical columns differ in what they take for a gap.
        is_read_alike = self._columns[holder].kind == column.kind != "categorical"
        if holder != owner and not is_read_alike:
            content = read_as(self._format(owner), self._table, self._in_table(holder))
        shift = self._own(owner) if holder == owner else self._comparer.worst(column, content)
        if shift.has_drifted and isinstance(column, Numbers) and self._moves_on(column, content):
            return self._comparer.early_values(column, content)
        return shift

    def _moves_on(self, column: Numbers, content: np.ndarray) -> bool:
        if column.clock == "no" or not column.cuts or column.kind == "datetime":
            return column.kind == "datetime"
        weights, top = self._comparer.weights, single(column.cuts)[-1]
        if column.clock == "maybe" and weights[single(content) >= top].sum() < 0.25:
            return False
        if units.size_of(content, weights) > _COUNTER_LEAP * max(abs(float(top)), column.size):
            return False
        factor = units.changed_unit(column, content, self._comparer) or 1
        return 1 / _COUNTER_FACTOR < factor < _COUNTER_FACTOR

    def _alone(self, number: int) -> ColumnDrift:
        """A column's finding, as far as it can be told without looking at the others."""
        column, content = self._columns[number], self._contents[number]
        shift, gaps, weights = self._fit(number, number), gaps_in(content), self._comparer.weights
        drift = ColumnDrift(
            name=column.name,
            drifted=False,
            kind=column.kind,
            finding="No drift.",
            shift=round(shift.size, 4),
            gaps=round(weights[gaps].sum(), 6),
            expected_gaps=column.gaps,
            profile=None if gaps.all() else _profile(column, content[~gaps], weights[~gaps]),
        )
        if isinstance(column, Categories):
            new = content[is_new(column, content)].value_counts().nlargest(_EXAMPLES)
            drift.new_categories = [level[:_SHOWN] for level in new.index[new > 0]]
        if shift.has_drifted:
            self._explain(drift, column, content, shift)
        elif self._own(number).has_drifted:
            drift.finding = "It has moved on with time, which does not count as drift."
        if gaps.any() and column.kind in ("numeric", "datetime"):
            self._find_unreadable(drift, number, shift)
        return drift

    def _explain(self, drift: ColumnDrift, column: Column, content: Content, shift: Shift) -> None:
        _blame(drift, shift.aspect, str(shift))
        if shift.aspect == "blank":
            drift.finding = f"It has gone blank. {percent(1 - column.gaps)} was filled in training."
        elif shift.aspect == "new_categories":
            drift.finding += f" They include {quoted(drift.new_categories)}."
        elif isinstance(column, Numbers) and column.kind == "numeric":
            drift.factor = units.changed_unit(column, content, self._comparer)
            if drift.factor:
                _blame(drift, "unit", units.in_words(drift.factor))

    def _find_unreadable(self, drift: ColumnDrift, number: int, shift: Shift) -> None:
        known, table, name = self._format(number), self._table, self._in_table(number)
        strays = known.read(table, name).strays & gaps_in(self._contents[number])
        if not strays.any():
            return
        rows = other_strays(table, name, strays, known.stray_words)
        share = self._comparer.weights[rows].sum()
        is_mostly = share > 1 - drift.gaps
        explains_gaps = drift.cause in ("blank", "gaps") and share > shift.size / 2
        if len(rows) and (is_mostly or explains_gaps):
            example = cell_shown(table, name, rows[0])
            finding = f"{percent(share)} of its cells hold no {known.noun}, such as {example!r}."
            _blame(drift, "unreadable", finding)
            drift.shift = max(drift.shift, round(share, 4))

    def _find_swaps(self, found: list[ColumnDrift]) -> None:
        suspects = [n for n, d in enumerate(found) if d.cause not in (None, "absent", "blank")]
        suspects = sorted(suspects, key=lambda number: -found[number].shift)[:_MOST_MATCHED]
        others = [n for n, drift in enumerate(found) if not drift.drifted][:_MOST_UNSUSPECTED]
        pairs = [(one, other) for one in suspects for other in suspects if one < other]
        for one in suspects:
            # Where most categories are new anyway, numbers in their place may have gone unnoticed.
            kinds = (
                ("categorical", "text") if found[one].cause == "unreadable" else [found[one].kind]
            )
            pairs += [(one, other) for other in others if found[other].kind in kinds]

        def swap(*pair: int) -> None:
            for holder, owner in (pair, pair[::-1]):
                name = found[owner].name
                _blame(found[holder], "swapped", f"It seems to be swapped with {name!r}.", name)

        def is_free(*numbers: int) -> bool:
            return not any(found[number].looks_like for number in numbers)

        for pair in swapped_pairs(
            self._summary, self._contents, self._comparer, _SWAP_RISK, self._fit_each_other
        ):
            swap(*pair)
        pairs = [pair for pair in pairs if is_free(*pair) and self._fit_each_other(*pair)]
        for pair in sorted(pairs, key=self._misfit):
            one, other = pair
            fits_better = self._fit(other, one).strength <= self._own(other).strength
            if is_free(*pair) and (fits_better or found[one].kind != found[other].kind):
                swap(*pair)
        # Columns may also have been moved along by one.
        suspects = [n for n in suspects if is_free(n) and found[n].shift >= _MISPLACED_SHIFT]
        for holder in (n for n in suspects if found[n].cause != "unit"):
            if len(owners := [n for n in suspects if n != holder and self._fits(holder, n)]) == 1:
                name = found[owners[0]].name
                finding = f"It looks like {name!r} did. {found[holder].finding}"
                _blame(found[holder], "misplaced", finding, name)

    def _fit_each_other(self, one: int, other: int) -> bool:
        return self._fits(one, other) and self._fits(other, one)

    def _fits(self, holder: int, owner: int) -> bool:
        return self._fit(holder, owner).is_little_beside(self._own(holder))

    def _misfit(self, pair: tuple[int, int]) -> tuple[bool, float]:
        """Orders possible swaps: those of two drifted columns first, and then by their fit."""
        one, other = pair
        both = self._fit(one, other).strength + self._fit(other, one).strength
        return not self._own(other).has_drifted, both

    def _format(self, number: int) -> ColumnFormat:
        name = self._columns[number].name
        return self._formats.get(name) or ColumnFormat(name=name, kind="numeric")

    def _in_table(self, number: int) -> str:
        name = self._columns[number].name
        return column_of(self._table, name) or name


def _blame(drift: ColumnDrift, cause: Cause, finding: str, looks_like: str | None = None) -> None:
    drift.drifted, drift.cause, drift.finding, drift.looks_like = True, cause, finding, looks_like
    drift.factor = drift.factor if cause == "unit" else None


def _profile(column: Column, content: Content, weights: np.ndarray) -> Profile:
    """The common levels' shares, or the shares up to each cut, of the filled rows."""
    if isinstance(column, Categories):
        now = level_shares(column, content, weights / weights.sum())
        return Profile([*column.shares], [*column.shares.values()], now.tolist())
    totals = np.cumsum([column.shares, bin_shares(content, weights, column.cuts)], axis=1)
    return Profile([written(column, cut) for cut in column.cuts], *totals[:, 1::2].tolist())
