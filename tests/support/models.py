"""Small models that use every encoding and derived feature."""

from functools import cache

import numpy as np
import pandas as pd

from rolltune.tuners import tune
from support.product import ONE_SPLIT
from support.tables import notes
from support.training import training_briefly


def every_kind_of_column(rows, seed=0):
    """With the label `fraud`, which depends on the unit price against the product's usual one."""
    rng = np.random.default_rng(seed)
    fraud, product = rng.random(rows) < 0.25, rng.integers(40, size=rows)
    quantity = np.exp(rng.normal(3, 1, rows)).round() + 1
    price = np.exp(product / 15 + rng.normal(0.8 * fraud, 0.2))
    hours = rng.integers(24 * 800, size=rows) + 24 * 300 * fraud
    frame = pd.DataFrame(
        {
            "amount": np.where(rng.random(rows) < 0.05, np.nan, (quantity * price).round(2)),
            "quantity": quantity,
            "product": [f"Item {number}" for number in product],
            "shop": [f"{number:04}" for number in rng.integers(36, size=rows) + 4 * fraud],
            "town": np.where(
                rng.random(rows) < 0.4 * fraud, "Köln", rng.choice(["Köln", "Nan", "x y", ""], rows)
            ),
            "at": pd.Timestamp("2021-01-01") + pd.to_timedelta(hours, "h"),
            "note": notes(np.random.default_rng(0), fraud & (rng.random(rows) < 0.4)),
        }
    )
    return frame.assign(fraud=fraud)


@cache
def mixed_models():
    rows = every_kind_of_column(700)
    spec = {"methods": ["cslr", "roll", "roll-trees", "ensemble"], "kinds": {"shop": "categorical"}}
    spec |= {"split": ONE_SPLIT["split"] | {"folds": 2}, "trials": 1}
    with training_briefly():
        return tune(
            rows.drop(columns="fraud"), rows["fraud"], fpr=0.1, executor="local", **spec
        ).models
