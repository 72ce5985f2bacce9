"""A text column's length and text scores in a graph, as `Corpus` and `TextScore` give them."""

import re
from collections.abc import Sequence

import numpy as np

from rolltune.roll.data.columns.schema import ColumnFormat
from rolltune.roll.data.columns.texts import BUCKETS, MOST_CHARACTERS, UNSPACED
from rolltune.roll.data.encoding.token_scores import TextScore
from rolltune.roll.data.tables.cells import ALWAYS_MISSING
from rolltune.roll.model.export.characters import (
    as_string,
    folded,
    normal_characters,
    tokens,
    with_spaces,
)
from rolltune.roll.model.export.graph import DOUBLE, INT64, Tensor

# The pattern of `Corpus` for RE2, whose \w is only ASCII.
_TOKEN = rf"[{UNSPACED}]|(?:[^\PL{UNSPACED}]|[^\PN{UNSPACED}]|_)+|[^\pL\pN_ ]"
_MISSING = f"(?i:{'|'.join(map(re.escape, sorted(ALWAYS_MISSING)))})"
_HALF = BUCKETS // 2


def text_figures(cells: Tensor, column: ColumnFormat, scores: Sequence[TextScore]) -> Tensor:
    """Each cell's length, and then its part of each of the scores: (rows, 1 + scores)."""
    graph, (buckets, weights) = cells.graph, _weights(column.name, scores)

    def weighted(ngrams: list[Tensor], first_bucket: int) -> Tensor:
        hashes = graph.joined(ngrams, 0).apply("MurmurHash3", positive=0, seed=0).cast(INT64)
        present = abs(hashes).apply("Mod", _HALF).apply("Unique")
        is_here = buckets // _HALF == first_bucket // _HALF
        rows = present.mapped(buckets[is_here] - first_bucket, 1 + np.flatnonzero(is_here), 0)
        # Row 0 of the weights is 0, and keeps the sum from being over nothing.
        total = graph.joined([rows, [0]], 0).picks(weights).cast(DOUBLE).sum(0, keep=False)
        length = present.apply("Shape").cast(DOUBLE).apply("Max", 1.0).apply("Sqrt")
        return total * (graph.tensor(1.0) / length).rounded()

    def figures(cell: Tensor) -> Tensor:
        characters = _as_read(normal_characters(cell), column)
        caseless = folded(characters[:MOST_CHARACTERS])
        total = weighted(_of_words(caseless), 0) + weighted(_of_characters(caseless), _HALF)
        return graph.joined([characters.apply("Shape").cast(DOUBLE), total], 0)

    return graph.each(cells.reshaped(-1), figures, DOUBLE).reshaped(-1, 1 + len(scores))


def _as_read(characters: Tensor, column: ColumnFormat) -> Tensor:
    """As `read_levels` has it: a word for a gap is empty, and a whole number has no ".0"."""
    string, length = as_string(characters), characters.apply("Shape")
    is_gap = string.matches(_MISSING + "|NA" * (not column.keeps_na)) & ~string.matches("Na[nt]")
    return characters[: is_gap.where(0, string.matches(r"-*\p{Nd}+\.0").where(length - 2, length))]


def _of_words(characters: Tensor) -> list[Tensor]:
    words = tokens(as_string(characters).followed_by(" end"), tokenexp=_TOKEN)[:-1]
    return [words, words[:-1].followed_by(" ").followed_by(words[1:])]


def _of_characters(characters: Tensor) -> list[Tensor]:
    """The runs of three and of four characters that have a space only at their ends."""
    padded = with_spaces(characters)
    threes = padded[:-2].followed_by(padded[1:-1]).followed_by(padded[2:])
    is_inside = ~characters.equals(" ")
    fours = threes[:-1].followed_by(padded[3:])
    return [threes.kept(is_inside), fours.kept(is_inside[:-1] & is_inside[1:])]


def _weights(name: str, scores: Sequence[TextScore]) -> tuple[np.ndarray, np.ndarray]:
    """The column's buckets that have any weight, and the weights: (1 + buckets, scores)."""
    firsts = [score.columns.index(name) * BUCKETS for score in scores]
    keys = [s.weights.arrays[0].astype(np.int64) - n for s, n in zip(scores, firsts, strict=True)]
    buckets = np.unique(np.concatenate(keys))
    buckets = buckets[(buckets >= 0) & (buckets < BUCKETS)]
    weights = np.zeros((1 + len(buckets), len(scores)), np.float32)
    for position, (score, first) in enumerate(zip(scores, firsts, strict=True)):
        weights[1:, position] = score.weights.get((buckets + first).astype(np.uint32), 0)
    return buckets, weights
