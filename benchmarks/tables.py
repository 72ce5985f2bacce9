"""Made-up tables of any size."""

from pathlib import Path

import numpy as np
import pandas as pd

FEATURES = 30
# What is timed or compared is one search. Outer folds would only repeat it.
ONE_SPLIT = {"outer_folds": 1}


def made_up_rows(rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Features in float32, and which rows are positive: 2%, shifted and more spread out."""
    rng = np.random.default_rng(0)
    positive = rng.random(rows) < 0.02
    features = rng.standard_normal((rows, FEATURES), dtype=np.float32)
    features[positive, :5] += 0.8
    features[positive, 5:8] *= 2
    return features, positive


def write_made_up_table(rows: int, path: Path) -> None:
    features, positive = made_up_rows(rows)
    frame = pd.DataFrame(features).add_prefix("x").assign(label=positive.astype(int))
    frame.to_csv(path, index=False)
