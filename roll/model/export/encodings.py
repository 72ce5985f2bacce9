"""`Preprocessor.transform` in a graph."""

from collections.abc import Iterator, Sequence

import numpy as np

from rolltune.roll.data.encoding.encodings import (
    DAYS_IN_A_YEAR,
    MAX_DEVIATIONS,
    CategoricalEncoding,
    DateEncoding,
    NumericBlock,
)
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.model.export.derived import derived_features
from rolltune.roll.model.export.graph import DOUBLE, Tensor
from rolltune.roll.model.export.inputs import Inputs

# Some of the features, and their positions among all.
_Block = tuple[Tensor, Sequence[int] | np.ndarray]


def encoded(inputs: Inputs, preprocessor: Preprocessor) -> Tensor:
    """The features, (rows, width). Columns of a kind are encoded together, in few nodes."""
    blocks = list(_blocks(inputs, preprocessor))
    order = np.argsort(np.concatenate([positions for _, positions in blocks]))
    features = inputs.graph.joined([block for block, _ in blocks])
    if (np.diff(order) != 1).any():
        features = features.columns(order)
    return features.clip(-MAX_DEVIATIONS, MAX_DEVIATIONS).rounded()


def _blocks(inputs: Inputs, preprocessor: Preprocessor) -> Iterator[_Block]:
    numbers, others, width = preprocessor.layout
    if numbers.names:
        yield from _of_numbers(inputs.numbers(numbers.names), numbers, 0)
    for column, place in others:
        if isinstance(column, DateEncoding):
            parts = _date_parts(inputs.number(column.name), column)
            yield from _of_numbers(parts, column.block, place.start)
    categories = [(c, place) for c, place in others if isinstance(c, CategoricalEncoding)]
    yield from _of_categories(inputs, categories)
    if preprocessor.derived:
        yield derived_features(inputs, preprocessor.derived), range(width, preprocessor.dense_width)
    if inputs.sparse:
        values = inputs.numbers(inputs.sparse)
        scaled = values.is_nan().where(0.0, values) / preprocessor.sparse_scales
        yield scaled, range(preprocessor.dense_width, preprocessor.width)


def _of_numbers(values: Tensor, block: NumericBlock, start: int) -> Iterator[_Block]:
    missing, starts = values.is_nan(), start + block.starts
    yield (missing.where(block.fill.T, values) - block.centre.T) / block.scale.T, starts
    if block.flagged.any():
        yield missing.columns(np.flatnonzero(block.flagged)).cast(DOUBLE), starts[block.flagged] + 1


def _date_parts(days: Tensor, encoding: DateEncoding) -> Tensor:
    shifted = days.floor() + 3.0
    weekday = shifted - (shifted / 7.0).floor() * 7.0

    def part(name: str) -> Tensor:
        if name == "trend":
            return days.is_nan().where(days, days.clip(encoding.first_day, encoding.last_day))
        if name == "week end":
            return (weekday / 5.0).floor()
        cycle, wave = name.split()
        turns = weekday / 7.0 if cycle == "week" else days
        turns = turns / DAYS_IN_A_YEAR if cycle == "year" else turns
        return ((turns - turns.floor()) * (2 * np.pi)).apply({"sine": "Sin", "cosine": "Cos"}[wave])

    return days.graph.joined([*map(part, encoding.block.names)])


def _of_categories(
    inputs: Inputs, columns: list[tuple[CategoricalEncoding, slice]]
) -> Iterator[_Block]:
    """The encodings themselves fill in the tables, by encoding each entry of a vocabulary."""
    hot, numbers = dict[str, np.ndarray](), dict[str, np.ndarray]()
    indicators, of_numbers = list[tuple[int, int]](), list[int]()
    for column, place in columns:
        entries = inputs.vocabularies[column.name].entries
        column.encode(entries, table := np.zeros((len(entries.codes), column.width), np.float32))
        count = 0 if column.kind == "codes" else len(column.levels)
        if count:
            indicators += [(len(hot), place.start + level) for level in range(count)]
            is_set = table[:, :count]
            hot[column.name] = np.where(is_set.any(axis=1), place.start + is_set.argmax(axis=1), -1)
        if count < column.width:
            numbers[column.name] = table[:, -1]
            of_numbers.append(place.stop - 1)
    if hot:
        sources, positions = np.transpose(indicators)
        yield inputs.by_level(hot).columns(sources).equals(positions).cast(DOUBLE), positions
    if numbers:
        yield inputs.by_level(numbers).cast(DOUBLE), of_numbers
