"""The real screening tables, and the splits of them that rolltune and its peers all get."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

_MOST_TRAINING_ROWS, _MOST_TEST_ROWS = 10_000, 40_000
_MOST_TRAINING_SHARE = 2 / 3
_MOST_HALVED_ROWS = 50_000


@dataclass(frozen=True)
class Screen:
    """A table. `group` is the column whose values never span training and the test."""

    folder: str
    group: str | None = None
    texts: tuple[str, ...] = ()


# Defaults are chosen on these alone.
CHOSEN_ON = {
    "online-shoppers": Screen("large"),
    "vehicle-fraud": Screen("large"),
    "sales-fraud": Screen("large", group="salesperson"),
    "clothing-reviews": Screen("large", texts=("Title", "Review Text")),
    "amazon-access": Screen("large"),
    "give-me-some-credit": Screen("large"),
}
HELD_APART = {
    "card-fraud": Screen("large"),
    "brfss-heart": Screen("large"),
    "credit-default": Screen("imbalanced"),
    "bank-marketing": Screen("imbalanced"),
    "adult": Screen("imbalanced"),
    "shuttle": Screen("imbalanced"),
}
SCREENS = CHOSEN_ON | HELD_APART
# The five with the most rows, for the deep methods. Their defaults are chosen on other tables.
LARGEST = {
    "brfss-heart": Screen("large"),
    "give-me-some-credit": Screen("large"),
    "connect-4": Screen("slides"),
    "ijcnn1": Screen("slides"),
    "w8a": Screen("slides"),
}


def screen_of(table: Path) -> Screen:
    return (SCREENS | LARGEST)[table.name.partition(".")[0]]


def split(table: Path, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Training rows and test rows, both shuffled."""
    rows, group = pd.read_csv(table).sample(frac=1, random_state=seed), screen_of(table).group
    size = min(_MOST_TRAINING_ROWS, int(len(rows) * _MOST_TRAINING_SHARE))
    is_training = np.arange(len(rows)) < size
    if group:
        sizes = rows[group].value_counts().sort_index().sample(frac=1, random_state=seed)
        is_training = rows[group].isin(sizes.index[sizes.cumsum() <= size]).to_numpy()
    return rows[is_training], rows[~is_training][:_MOST_TEST_ROWS]


def halves(table: Path, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Up to 50,000 shuffled rows, half for training and half for the test."""
    rows = pd.read_csv(table).sample(frac=1, random_state=seed)[:_MOST_HALVED_ROWS]
    return rows[: len(rows) // 2], rows[len(rows) // 2 :]
