"""Finding categories in a graph. What each spelling means is asked of the model's own reader."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count

import numpy as np

from rolltune.roll.data.columns.feature_reader import FeatureReader
from rolltune.roll.data.columns.features import Categories, Features, PlainColumns
from rolltune.roll.data.columns.levels import KnownLevels
from rolltune.roll.data.columns.schema import ColumnFormat, Schema
from rolltune.roll.data.tables.cells import ALWAYS_MISSING, LARGEST_EXACT
from rolltune.roll.data.tables.records import cells_of
from rolltune.roll.data.tables.table import Table
from rolltune.roll.model.export.characters import as_string, folded, normal_characters
from rolltune.roll.model.export.graph import DOUBLE, STRING, Tensor

# The reader tells these from their other cases.
_CASED_WORDS = "NA", "None", "Nan", "Nat"
# The lengths keep it within a double's range, outside which a cast would fail.
_PLAIN_NUMBER = r"[-+]?(\d{1,99}(\.\d{0,99})?|\.\d{1,99})([eE][-+]?\d\d?)?"


class Vocabulary:
    """Everything that a column's cell can be to a model. An entry's position is its code.

    Attributes:
        entries: The known levels and a few other cases, as a column. The first is an unseen level.
        by_spelling, by_number, by_case: The codes for a cell as it is, for its value as a number,
            and for its case-folded form. The first that has the cell decides.
    """

    def __init__(self, column: ColumnFormat, known: KnownLevels) -> None:
        levels = sorted(known)
        whole = [f"{level}.0" for level in levels if level.lstrip("-").isdecimal()]
        spellings = {cell: cell for cell in ("", *_CASED_WORDS, *whole, *levels)}
        numbers = {
            _number_key(value): f"{value:.17e}"
            for value in known.by_value
            if isinstance(value, int | float) and abs(value) < LARGEST_EXACT
        }
        cases = dict(_of_each_case(known)) | {word: word for word in ("true", "false")}
        cases |= dict.fromkeys(sorted(ALWAYS_MISSING), "")
        unseen = next(cell for n in count() if (cell := f"unseen level {n}") not in cases)
        cells = [unseen, *spellings.values(), *sorted(numbers.values()), *cases.values()]
        table = Table("The levels", [column.name], {column.name: cells_of(cells)})
        reader = FeatureReader(Schema(columns=[column]), {column.name: known})
        read = reader.read(table).categories(column.name)
        codes = dict(zip(cells, read.codes.tolist(), strict=True))

        self.entries = Categories(np.arange(len(read.levels)), read.levels)
        self.by_spelling = {cell: codes[cell] for cell in spellings}
        self.by_case = {key: codes[cell] for key, cell in cases.items()}
        self.by_number = {
            key: codes[cell]
            for key, cell in sorted(numbers.items())
            if read.levels[codes[cell]] in known
        }
        features = Features(PlainColumns({column.name: self.entries}, len(read.levels)))
        self.hashes = features.level_hashes(column.name)


def category_codes(cells: Tensor, vocabularies: Sequence[Vocabulary]) -> Tensor:
    """Each cell's code in its column's vocabulary. Both are (rows, columns)."""
    graph, prefixes = cells.graph, [f"{number}:" for number in range(len(vocabularies))]

    def looked_up(keys: Tensor, table_of: Callable[[Vocabulary], dict], default: int) -> Tensor:
        tables = zip(prefixes, map(table_of, vocabularies), strict=True)
        codes = {prefix + key: code for prefix, table in tables for key, code in table.items()}
        return graph.tensor(prefixes).followed_by(keys).mapped([*codes], [*codes.values()], default)

    def forms_of(cell: Tensor) -> Tensor:
        characters = normal_characters(cell)
        return graph.joined([as_string(characters), as_string(folded(characters))], 0)

    def after_normalising() -> Tensor:
        distinct, _, positions = graph.nodes("Unique", 3, is_new.where(cells, "").reshaped(-1))
        forms, positions = (
            graph.each(distinct, forms_of, STRING),
            positions.reshaped(-1, len(prefixes)),
        )
        # onnxruntime gathers strings one at a time: of a whole row, it would copy only the first.
        normal, caseless = (positions.picks(forms.columns(n)) for n in (0, 1))
        codes = looked_up(caseless, lambda v: v.by_case, 0)
        if keys := sorted({key for v in vocabularies for key in v.by_number}):
            # Adding 0 would not turn -0 into 0, since an optimiser removes it.
            values = normal.matches(_PLAIN_NUMBER).where(normal, "1e300").cast(DOUBLE)
            named = values.equals(0.0).where(0.0, values).mapped([*map(float, keys)], keys, "")
            codes = _or_else(looked_up(named, lambda v: v.by_number, -1), codes)
        return _or_else(exact, _or_else(looked_up(normal, lambda v: v.by_spelling, -1), codes))

    exact = looked_up(cells, lambda v: v.by_spelling, -1)
    is_new = exact < 0
    return graph.branch(exact.apply("ReduceMin", keepdims=0) < 0, after_normalising, exact)


def _or_else(codes: Tensor, others: Tensor) -> Tensor:
    return (codes < 0).where(others, codes)


def _number_key(value: float) -> str:
    return repr(float(value) + 0)


def _of_each_case(known: KnownLevels) -> Iterator[tuple[str, str]]:
    """Each case-folded level, and a cell that is read as its unknown cases are."""
    alike = defaultdict(list)
    for level in sorted(known):
        alike[level.casefold().lower()].append(level)
    for key, levels in alike.items():
        # Where levels differ only in case, yet another case is none of them.
        flipped = (v[:i] + v[i].swapcase() + v[i + 1 :] for v in levels for i in range(len(v)))
        others = (v for v in flipped if v not in known and v.casefold().lower() == key)
        yield key, next(others, levels[0]) if len(levels) > 1 else levels[0]
