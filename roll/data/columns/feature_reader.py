"""Reading a later table in the way that training read its own."""

import math
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from rolltune.roll.data.columns.dates import parse_date, zones_shown
from rolltune.roll.data.columns.features import Categories, Features, PlainColumns
from rolltune.roll.data.columns.levels import KnownLevels, respelt
from rolltune.roll.data.columns.notation import Notation, commonest
from rolltune.roll.data.columns.schema import (
    ColumnFormat,
    Schema,
    has_percent,
    read_sparse,
    typical_size,
)
from rolltune.roll.data.columns.strays import Doubt, Strays, cell_shown, other_strays
from rolltune.roll.data.columns.texts import Corpus
from rolltune.roll.data.tables.cells import is_text, read_levels
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError, quoted

_ENOUGH_TO_SHOW_A_SCALE = 20


class FeatureReader:
    """Reads a table by a schema, whole or batch by batch. No column changes its kind.

    Training's decimal marks and date orders apply, unless the file's own cells prove different
    ones. `levels` holds each categorical column's levels in training. A column that is mostly
    unreadable is refused, unless the reader `is_lenient`.
    """

    def __init__(
        self,
        schema: Schema,
        levels: Mapping[str, Collection[str]] | None = None,
        *,
        is_lenient: bool = False,
    ) -> None:
        self._is_lenient = is_lenient
        self._formats = {column.name: column for column in schema.columns}
        self._sparse = schema.sparse
        self._levels = {
            name: known if isinstance(known, KnownLevels) else KnownLevels(known)
            for name, known in (levels or {}).items()
        }
        self._factors: dict[str, float] = {}
        self._relied_on: set[str] = set()
        self._strays = Strays()
        # The first notice of each kind about each column.
        self._notices: dict[tuple[str, str], str] = {}

    def read(self, table: Table) -> Features:
        names = [*self._formats, *self._sparse]
        found = {name: column for name in names if (column := column_of(table, name))}
        optional = {name for name, known in self._formats.items() if known.optional}
        if missing := [name for name in names if name not in found and name not in optional]:
            raise InputError(
                f"{table.name} lacks column(s) that the model uses: {quoted(missing)}."
            )
        notation = Notation(table)
        self._follow_notation(table, notation, found)
        columns = {
            n: self._column(table, notation, n, found[n]) if n in found else self._blank(table, n)
            for n in self._formats
        }
        matrix = read_sparse(table, [found[name] for name in self._sparse], self._strays)
        texts = {n: Corpus(columns[n].levels) for n, f in self._formats.items() if f.kind == "text"}
        return Features(PlainColumns(columns, len(table)), matrix, texts)

    def notices(self) -> list[str]:
        return [*self._notices.values(), *self._strays.notices()]

    def _blank(self, table: Table, name: str) -> Categories:
        self._notices[name, "absent"] = (
            f"{table.name} lacks the column {name!r}, so it counts as empty. The scores are worse "
            "for it, and the threshold may miss its target. Add it, or tune a model without it."
        )
        return Categories(np.zeros(len(table), int), [""])

    def _follow_notation(self, table: Table, notation: Notation, found: Mapping[str, str]) -> None:
        new_mark = commonest(
            shown
            for name, known in self._formats.items()
            if known.decimal and (shown := notation.mark_shown(found[name])) != known.decimal
        )
        for name, known in self._formats.items():
            now: str | None = None
            key = "date_order" if known.kind == "datetime" else "decimal"
            if known.kind == "numeric":
                now = notation.decimal(found[name], known.unit, new_mark or known.decimal)
            elif known.kind == "datetime":
                now = notation.date_order(found[name], known.date_order)
            if now != getattr(known, key):
                if name in self._relied_on:
                    raise InputError(
                        f"{table.place(0)}: from about here, column {name!r} is written another "
                        f"way than above. Say which holds, with --{key.replace('_', '-')}."
                    )
                self._formats[name] = known.model_copy(update={key: now})
            if now and name not in self._relied_on and self._matters(notation, known, found[name]):
                self._relied_on.add(name)

    @staticmethod
    def _matters(notation: Notation, known: ColumnFormat, column: str) -> bool:
        """Whether any cell's value depends on the assumed decimal mark or date order."""
        if known.kind == "datetime":
            return any(m and m.dmy != m.mdy for m in map(parse_date, notation.sample(column)))
        return not notation.mark_shown(column, known.unit) and notation.has_doubts(column)

    def _column(self, table: Table, notation: Notation, name: str, column: str) -> Any:
        known = self._formats[name]
        if known.kind == "categorical":
            return self._categories(table, known, column)
        if known.kind == "text":
            return known.read_categories(table, column)
        values, strays = known.read(table, column)
        if np.count_nonzero(strays):
            if not self._is_lenient:
                _refuse_if_mostly_strays(table, known, column, values, strays)
            self._strays.add(table, column, known.noun, strays)
        if known.zone and (doubt := _zone_doubt(known, column, notation.sample(column))):
            self._notices.setdefault((name, "zone"), doubt)
        if known.typical and name not in self._factors and typical_size(values):
            self._factors[name] = self._factor(known, has_percent(notation.sample(column)), values)
        if not table.rows_before and name in self._relied_on and _is_far_off(known, values):
            self._notices[name, "decimal"] = Doubt(
                f"Column {column!r} is read with {known.decimal!r} as its decimal mark, and its "
                "values are far from training's. If that is wrong, give --decimal "
                "(`decimal` in a request)."
            )
        factor = self._factors.get(name, 1)
        return known.for_frame(values if factor == 1 else values * factor)

    def _categories(self, table: Table, known: ColumnFormat, column: str) -> Categories:
        categories, notices = respelt(
            column,
            known.read_categories(table, column),
            self._levels.get(known.name, KnownLevels()),
            was_numbers=not is_text(table.cells(column)),
        )
        for notice in notices:
            self._notices.setdefault((known.name, "levels"), notice)
        return categories

    def _factor(self, known: ColumnFormat, is_percent: bool, values: np.ndarray) -> float:
        """The factor that puts a column on training's scale, if only one file has percent signs.

        The file without the signs may write 12.5% as 12.5 or as 0.125.
        """
        if is_percent == known.percent:
            return 1
        factors, size = (1, 100 if is_percent else 0.01), typical_size(values)
        factor = min(factors, key=lambda f: abs(math.log(f * size / known.typical)))
        is_sure = np.isfinite(values).sum() >= _ENOUGH_TO_SHOW_A_SCALE
        self._notices[known.name, "percent"] = (str if is_sure else Doubt)(
            f"Column {known.name!r} has percent signs {'here' if is_percent else 'in training'} "
            f"only. Going by its values, 12.5% is taken to match {0.125 if factor == 1 else 12.5}."
        )
        return factor


def column_of(table: Table, name: str) -> str | None:
    """The column of that name. Where card is null in every record, it stands for card.country."""
    if found := table.match(name):
        return found
    while name := name.rpartition(".")[0]:
        if name in table.dense:
            return name if read_levels(table.cells(name))[1] == [""] else None
    return None


def _refuse_if_mostly_strays(
    table: Table, known: ColumnFormat, column: str, values: np.ndarray, strays: np.ndarray
) -> None:
    rows = other_strays(table, column, strays, known.stray_words)
    if not table.rows_before and len(rows) > 4 * np.isfinite(values).sum():
        raise InputError(
            f"{table.place(rows[0])}: column {column!r} holds "
            f"{cell_shown(table, column, rows[0])!r}, and the model needs a {known.noun}."
            + " Most of the column is like that."
            * (len(rows) > 1)
        )


def _zone_doubt(known: ColumnFormat, column: str, sample: list[str]) -> Doubt | None:
    """A time with no zone counts as UTC, which is wrong if it is another file's local time."""
    shown = zones_shown(sample)
    if not any({known.zone, zone} == {"none", "offset"} for zone in shown):
        return None
    return Doubt(
        f"Column {column!r} has time zones {'here' if known.zone == 'none' else 'in training'} "
        "only. Times with no zone count as UTC, so local ones are hours off."
    )


def _is_far_off(known: ColumnFormat, values: np.ndarray) -> bool:
    size = typical_size(values)
    return bool(known.typical and size) and not 0.01 < size / known.typical < 100
