"""LIBSVM: a label, and then INDEX:VALUE for each feature that is not zero."""

import re
from collections.abc import Iterator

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
    every_name: list[str] = []
    for first, block in text.blocks():
        lines = pc.replace_substring_regex(pa.array(block), r"#.*|[ \t]qid:\d+", "")
        lines = pc.utf8_trim_whitespace(lines)
        numbers = first + np.flatnonzero(pc.not_equal(lines, ""))
        if not len(lines := lines.take(numbers - first)):
            continue
        _check(lines, numbers, source)
        words = pc.ascii_split_whitespace(lines)
        pairs = pc.list_slice(words, 1)
        parts = pc.split_pattern(pairs.flatten(), ":")
        rows = pc.list_parent_indices(pairs).to_numpy()
        indices = pc.list_element(parts, 0).cast(pa.int64()).to_numpy()
        values = pc.list_element(parts, 1).cast(pa.float64()).to_numpy()

        lowest, highest = indices.min(initial=lowest), indices.max(initial=highest)
        source.limits.check("sparse_columns", highest, source.name)
        shape = len(lines), highest - lowest + 1
        matrix = sparse.csc_array((values, (rows, indices - lowest)), shape)
        if matrix.nnz < len(values):
            order = np.lexsort((indices, rows))
            twice = order[np.argmax((np.diff(rows[order]) == 0) & (np.diff(indices[order]) == 0))]
            raise source.fault(numbers[rows[twice]], f"the index {indices[twice]} comes twice.")
        every_name += (f"x{index}" for index in range(len(every_name), highest + 1))
        names = [_LABEL, *every_name[lowest:]]
        labels = {_LABEL: pa.chunked_array([pc.list_element(words, 0)])}
        yield Table(source.name, names, labels, matrix, label=_LABEL, omits_zeros=True)


def _check(lines: pa.Array, numbers: np.ndarray, source: Source) -> None:
    if (row := pc.index(pc.match_substring_regex(lines, _LINE), False).as_py()) >= 0:
        label, *pairs = lines[row].as_py().split()
        faults = (pair for pair in pairs if not re.match(_LINE, f"0 {pair}", re.ASCII))
        raise source.fault(
            numbers[row],
            f"LIBSVM needs a number, then pairs like 3:0.5, not {next(faults, label)[:40]!r}.",
        )
