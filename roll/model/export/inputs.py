"""A graph's inputs, one for each raw column, and what all the encodings read of them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rolltune.roll.data.columns.schema import ColumnFormat, Schema
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.data.encoding.token_scores import TextScore
from rolltune.roll.model.export.categories import Vocabulary, category_codes
from rolltune.roll.model.export.graph import DOUBLE, STRING, Graph, Tensor
from rolltune.roll.model.export.texts import text_figures

_MILLISECONDS_IN_A_DAY = 86_400_000.0
_UNITS = {"time of day": "A time of day, in hours", "duration": "A duration, in seconds"}


class Inputs:
    """`preprocessors` are all of a model's. The first knows every level."""

    def __init__(self, graph: Graph, schema: Schema, preprocessors: Sequence[Preprocessor]) -> None:
        self.graph, self.sparse = graph, schema.sparse
        self._formats = {column.name: column for column in schema.columns}
        self._raw = {c.name: graph.input(c.name, *_declared(c)) for c in schema.columns}
        self._raw |= {name: graph.input(name, DOUBLE, "A number.") for name in schema.sparse}
        self.vocabularies = {
            name: Vocabulary(self._formats[name], known)
            for name, known in preprocessors[0].known_levels.items()
        }
        derived = (one for preprocessor in preprocessors for one in preprocessor.derived)
        self._text_scores = {_key(one): one for one in derived if isinstance(one, TextScore)}
        self._texts: dict[str, Tensor] = {}

    def numbers(self, names: Sequence[str]) -> Tensor:
        """(rows, names), with NaN for a gap. An infinity is a gap too."""
        raw = self.graph.joined([self._raw[name] for name in names])
        return raw.is_finite().where(raw, np.nan)

    def number(self, name: str) -> Tensor:
        """A number, or a date as days since 1970: (rows, 1)."""
        values = self.numbers([name])
        if self._formats[name].kind != "datetime":
            return values
        return (values * 1e3).apply("Round") / _MILLISECONDS_IN_A_DAY

    @cached_property
    def codes(self) -> Tensor:
        """Each categorical cell's code in its column's vocabulary: (rows, vocabularies)."""
        cells = self.graph.joined([self._raw[name] for name in self.vocabularies])
        return category_codes(cells, list(self.vocabularies.values()))

    def by_level(self, tables: dict[str, np.ndarray]) -> Tensor:
        """Each table's value for the row's entry in that column's vocabulary: (rows, tables)."""
        codes, order = self.codes, list(self.vocabularies)
        if list(tables) != order:
            codes = codes.columns([order.index(name) for name in tables])
        if len(tables) > 1:
            codes += np.cumsum([0, *map(len, tables.values())])[:-1]
        return codes.picks(np.concatenate([*tables.values()]))

    def hashes(self, names: Sequence[str]) -> Tensor:
        """As `Features.level_hashes`, in int64: (rows, names)."""
        return self.by_level({n: self.vocabularies[n].hashes.astype(np.int64) for n in names})

    def text_length(self, name: str) -> Tensor:
        return self._text(name).columns([0])

    def text_score(self, score: TextScore) -> Tensor:
        position = 1 + list(self._text_scores).index(_key(score))
        first, *others = (self._text(name).columns([position]) for name in score.columns)
        return sum(others, first)

    def _text(self, name: str) -> Tensor:
        if name not in self._texts:
            scores = list(self._text_scores.values())
            self._texts[name] = text_figures(self._raw[name], self._formats[name], scores)
        return self._texts[name]


def _key(score: TextScore) -> tuple[str, str]:
    return score.weights.keys, score.weights.values


def _declared(column: ColumnFormat) -> tuple[int, str]:
    """An input's type, and what it holds."""
    if column.kind in ("categorical", "text"):
        return STRING, f'{"Text" if column.kind == "text" else "A category"}, or "" for a gap.'
    if column.kind == "datetime":
        return DOUBLE, "Seconds since 1970 in UTC, or NaN for a gap."
    noun = "A fraction: 0.125 for 12.5%" if column.percent else "A number"
    return DOUBLE, f"{_UNITS.get(column.measure or '', noun)}, or NaN for a gap."
