"""Classifies a file's first rows as titles, the header row or data."""

import re
from collections import Counter

from rolltune.roll.data.readers.row import Row, is_figure, is_thin
from rolltune.roll.data.tables.cells import is_missing
from rolltune.roll.data.tables.table import loose_name

_LATEST_HEADER, _COLUMNS_JUDGED = 40, 60
_RULE = re.compile(r"[-=+:]{3,}")
_LABEL_NAMES = {"label", "class", "target", "outcome"}


def usual_width(rows: list[Row], expected: frozenset[str]) -> int:
    """The commonest row width, counted below the header row if `expected` names locate it."""
    for position, row in enumerate(rows[: min(_LATEST_HEADER, len(rows) - 1)]):
        if len(expected.intersection(map(loose_name, row.cells[:_COLUMNS_JUDGED]))) > 1:
            near = [r for r in rows[position + 1 :] if abs(len(r.cells) - len(row.cells)) <= 1]
            rows = near or [row]
            break
    lengths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    is_single = sum(len(row.cells) == 1 for row in rows[-10:]) > 0.8 * len(rows[-10:])
    return 1 if is_single or not lengths else lengths.most_common(1)[0][0]


class Head:
    """A file's first rows, with the tests that find the header row among them.

    `figures` holds the columns of numbers or dates. Text above such a column suggests a header.
    """

    def __init__(self, rows: list[Row], width: int, expected: frozenset[str]) -> None:
        self._rows, self._width, self._expected = rows, width, expected
        self._full = [row for row in rows if len(row.cells) == width]
        # Check both ends: the label column, whose name often reveals a header, tends to be last.
        half = _COLUMNS_JUDGED // 2
        self._judged = sorted({*range(min(half, width)), *range(max(width - half, 0), width)})
        self._counts = {c: Counter(row.cells[c] for row in self._full) for c in self._judged}
        self.figures = frozenset(filter(self._holds_figures, self._judged))
        fills = sorted(len(row.filled) for row in self._full)
        self.usually_filled = fills[len(fills) * 3 // 4]

    def start(self, has_header: bool | None) -> tuple[int, bool]:
        """The position of the table's first row, and whether that is a header."""
        rows = self._rows[:_LATEST_HEADER]
        first = next((n for n, row in enumerate(rows) if not self._is_title(row)), 0)
        if has_header is False:
            return self._with_the_row_above(first), False
        if (found := self._surest_header(rows)) is not None:
            return found, True
        if has_header or self._seems_a_header(rows[first]):
            return first, True
        start = self._with_the_row_above(first)
        return start, start < first and not any(map(is_figure, rows[start].filled))

    def is_second_header(self, row: Row) -> bool:
        """Whether a row below the header is a rule, units or descriptions, and not data.

        Units and descriptions have text in the numeric columns, and no value that data rows have.
        """
        if all(map(_RULE.fullmatch, row.filled)):
            return True
        if len(row.cells) != self._width or not self._words_over_figures(row):
            return False
        cells = [(c, row.cells[c]) for c in self._judged if not is_missing(row.cells[c])]
        is_like_data = any(is_figure(text) or self._counts[c][text] > 1 for c, text in cells)
        return not is_like_data and (self._words_over_figures(row) > 1 or self._is_title(row))

    def _surest_header(self, rows: list[Row]) -> int | None:
        """The position of the best row with expected names or text above numbers, if any."""
        best, best_rank, most_in_data = None, (0, 0, False), 0
        for position, row in enumerate(rows):
            names = set(row.filled)
            expected = (name for name in names if loose_name(name) in self._expected)
            known = len({loose_name(name) for name in expected if not is_figure(name)})
            words = self._words_over_figures(row) if len(row.cells) == self._width else 0
            is_wordy = words > len(self.figures) / 2
            fits = abs(len(row.cells) - self._width) <= 1 and len(names) >= min(2, self._width)
            is_named = known and fits and (position == 0 or not self._repeats(row))
            if not (is_named or (is_wordy and not self._is_title(row))):
                most_in_data = max(most_in_data, 0 if self._is_title(row) else len(row.filled))
                continue
            is_adjacent = position + 1 < len(rows) and rows[position + 1].line == row.line + 1
            rank = known if is_named else 0, len(names), is_adjacent
            # Rows above a header are dropped as titles, so it should be fuller than any data there.
            if rank > best_rank and (len(row.filled) > most_in_data or known > 1):
                best, best_rank = position, rank
        return best

    def _seems_a_header(self, row: Row) -> bool:
        """Whether the first row is a header, when no row is clearly one."""
        if len(row.cells) != self._width or self._words_over_figures(row):
            return True
        numbers = [cell for cell in row.filled if is_figure(cell)]
        if not numbers:
            return not self._repeats(row)
        if self._repeats(row):
            return False
        # pandas numbers the columns of an array from 0. Years or wavelengths may be names too.
        counts_up = numbers == [str(number) for number in range(len(numbers))]
        names = {loose_name(cell) for cell in row.filled}
        if len(self._expected) > 1 and len(names) == len(row.filled) and names <= self._expected:
            return True
        has_label = any(cell.lower() in _LABEL_NAMES for cell in row.filled)
        is_sure = len(numbers) > 1 and len(self._full) > 2 and self._is_unlike_the_rest(row)
        return has_label or (counts_up and is_sure)

    def _is_unlike_the_rest(self, row: Row) -> bool:
        return any(self._counts[c][row.cells[c]] == 1 for c in self._judged)

    def _with_the_row_above(self, first: int) -> int:
        """The table's first row: `first`, or the row just above it if that has several cells.

        Such a row is a ragged part of the table, not a title.
        """
        above = self._rows[first - 1]
        is_adjacent = first > 0 and above.line == self._rows[first].line - 1
        is_numpys = above.cells[0] == "#" and len(above.cells) == self._width + 1
        belongs = is_adjacent and len(above.filled) > 1 and (is_numpys or not above.is_comment)
        return first - 1 if belongs else first

    def _is_title(self, row: Row) -> bool:
        return len(row.cells) != self._width or is_thin(row, self.usually_filled)

    def _repeats(self, row: Row) -> bool:
        """Whether the row's text recurs in its columns, as values do and column names do not."""
        if len(row.cells) != self._width or self._words_over_figures(row):
            return False
        words = [c for c in self._judged if c not in self.figures and row.cells[c]]
        copies = sum(other.cells == row.cells for other in self._full) if len(words) > 3 else 1
        again = sum(self._counts[c][row.cells[c]] > copies for c in words)
        return again > 0 and again >= (1 if self.figures else len(words) / 2)

    def _words_over_figures(self, row: Row) -> int:
        """How many columns of numbers or dates have text in this row that no different row has."""
        copies = sum(other.cells == row.cells for other in self._full)
        cells = ((c, row.cells[c]) for c in self.figures)
        return sum(
            not is_missing(text) and not is_figure(text) and self._counts[c][text] <= copies
            for c, text in cells
        )

    def _holds_figures(self, column: int) -> bool:
        cells = [row.cells[column] for row in self._full[-50:]]
        cells = [cell for cell in cells if not is_missing(cell)]
        return 2 * sum(map(is_figure, cells)) >= len(cells) > 0
