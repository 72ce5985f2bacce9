"""LIBSVM: a label, and then INDEX:VALUE for each feature that is not zero."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from rolltune.roll.data.readers.source import Source
from rolltune.roll.data.readers.text import Text
from rolltune.roll.data.tables.table import Table

_LABEL = "label"
_NUMBER = r"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|(?i:inf|nan))"
_LINE = rf"^{_NUMBER}(?:[ \t]+\d{{1,15}}:{_NUMBER})*$"
_START = re.compile(rf"^\s*{_NUMBER}[ \t]+(qid:\d+[ \t]+)?\d+:{_NUMBER}(\s|$)")


class _Block(NamedTuple):
    labels: pa.Array
    entries: sparse.coo_array


def recognises(head: str, suffix: str) -> bool:
    lines = [line for line in head.split("\n", 200)[:200] if not line.lstrip().startswith("#")]
    with_features = [line for line in lines if len(line.split(None, 1)) > 1]
    if not with_features:
        return suffix in (".svm", ".libsvm", ".svmlight")
    starts = [bool(_START.match(line)) for line in with_features]
    return starts[0] and sum(starts) > len(starts) / 2


def read(text: Text) -> Iterator[Table]:
    """Yield the file in batches. Index N is column xN, and x0 exists only if the file uses it."""
    source, lowest, highest = text.source, 1, 1
    names: list[str] = []
    held: list[_Block] = []
    for block in chain(filter(None, (_parsed(*b, source) for b in text.blocks())), [None]):
        if block:
            held.append(block)
            indices = block.entries.col
            lowest, highest = int(indices.min(initial=lowest)), int(indices.max(initial=highest))
        # A batch has a cost for each column, so it waits for as many entries.
        if held and (not block or sum(b.entries.nnz + len(b.labels) for b in held) > highest):
            if len(names) != highest - lowest + 2:
                names = [_LABEL, *(f"x{index}" for index in range(lowest, highest + 1))]
            for _, entries in held:
                entries.resize(entries.shape[0], highest + 1)
            matrix = sparse.vstack([entries for _, entries in held]).tocsc()[:, lowest:]
            labels = {_LABEL: pa.chunked_array([labels for labels, _ in held])}
            yield Table(source.name, names, labels, matrix, label=_LABEL, omits_zeros=True)
            held = []


def _parsed(first: int, block: list[str], source: Source) -> _Block | None:
    lines = pc.replace_substring_regex(pa.array(block), r"#.*|[ \t]qid:\d+", "")
    lines = pc.utf8_trim_whitespace(lines)
    numbers = first + np.flatnonzero(pc.not_equal(lines, ""))
    if not len(lines := lines.take(numbers - first)):
        return None
    _check(lines, numbers, source)
    words = pc.ascii_split_whitespace(lines)
    pairs = pc.list_slice(words, 1)
    parts = pc.split_pattern(pairs.flatten(), ":")
    rows = pc.list_parent_indices(pairs).to_numpy()
    indices = pc.list_element(parts, 0).cast(pa.int64()).to_numpy()
    values = pc.list_element(parts, 1).cast(pa.float64()).to_numpy()
    source.limits.check("sparse_columns", highest := indices.max(initial=0), source.name)
    entries = sparse.coo_array((values, (rows, indices)), (len(lines), highest + 1))
    if entries.tocsr().nnz < len(values):
        order = np.lexsort((indices, rows))
        twice = order[np.argmax((np.diff(rows[order]) == 0) & (np.diff(indices[order]) == 0))]
        raise source.fault(numbers[rows[twice]], f"the index {indices[twice]} comes twice.")
    return _Block(pc.list_element(words, 0), entries)


def _check(lines: pa.Array, numbers: np.ndarray, source: Source) -> None:
    if (row := pc.index(pc.match_substring_regex(lines, _LINE), False).as_py()) >= 0:
        label, *pairs = lines[row].as_py().split()
        faults = (pair for pair in pairs if not re.match(_LINE, f"0 {pair}", re.ASCII))
        raise source.fault(
            numbers[row],
            f"LIBSVM needs a number, then pairs like 3:0.5, not {next(faults, label)[:40]!r}.",
        )
