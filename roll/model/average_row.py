"""The average row, against which a row's reasons are measured. It is no row of the table."""

import numpy as np
import pandas as pd

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.encoding.encodings import INDICATORS_FOR_OWN_SCORER
from rolltune.roll.data.encoding.preprocessing import Preprocessor

# By column: the shares of the rows with each of its commonest levels. A gap is the level "".
LevelShares = dict[str, dict[str, float]]

_MOST_LEVELS = max(INDICATORS_FOR_OWN_SCORER)


def level_shares(training: Features, weights: np.ndarray | None = None) -> LevelShares:
    """All that the average row needs. The encodings already hold the means of the numbers."""
    shares = {}
    for name, column in training.frame.items():
        if name in training.texts:
            continue
        if isinstance(column.dtype, pd.CategoricalDtype):
            totals = np.bincount(column.cat.codes, weights)
            commonest = np.argsort(-totals, kind="stable")[:_MOST_LEVELS]
            found = zip(column.cat.categories[commonest], totals[commonest], strict=True)
            shares[name] = {level: float(total / totals.sum()) for level, total in found if total}
        elif gaps := np.average(column.isna(), weights=weights):
            shares[name] = {"": float(gaps)}
    return shares


def encoded_average(preprocessor: Preprocessor, shares: LevelShares) -> np.ndarray:
    """The average row's features, (width,).

    Numbers, dates, target encodings and derived features are centred, and sparse columns are
    mostly absent, so all those are 0. So are codes: only trees take them, and need no average row.
    """
    average, start = np.zeros(preprocessor.width), 0
    for column in preprocessor.columns:
        of_column = shares.get(column.name, {})
        if column.kind == "categorical":
            # A model of format 1 has no shares, so its levels count as equally common.
            equal = 0 if of_column else 1 / len(column.leanings or column.levels)
            found = [of_column.get(level, equal) for level in column.levels]
            average[start : start + len(found)] = found
        elif column.kind != "codes":
            first = column.parts[0] if column.kind == "datetime" else column
            average[start + 1 : start + first.width] = of_column.get("", 0)
        start += column.width
    return average
