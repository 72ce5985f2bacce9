from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rolltune.roll.data.tables.frames import table_from_data
from rolltune.tuners.preparation.prepare import prepare_job
from rolltune.tuners.spec import Spec

CHECKOUT = Path(__file__).parents[2]


def payments(rows=2000, positives=160, seed=0):
    """Numbers, text and gaps, with a signal that is partly not linear."""
    rng = np.random.default_rng(seed)
    fraud = rng.permutation(rows) < positives
    frame = pd.DataFrame(
        {
            "amount": np.exp(rng.normal(3 + fraud, 0.7)).round(2),
            "distance": rng.normal(0, 1 + 2 * fraud).round(3),
            "age": rng.normal(45 - 8 * fraud, 12).round(),
            "country": np.where(
                rng.random(rows) < 0.3 * fraud, "NA", rng.choice(["DE", "FR", "NA"], rows)
            ),
            "fraud": np.where(fraud, "yes", "no"),
        }
    )
    frame.loc[rng.random(rows) < 0.05, "age"] = np.nan
    return frame


def prepared(frame=None, test=None, **spec):
    """A job with a single split, unless `split` names its outer folds, or None for the default."""
    spec["split"] = {"outer_folds": 1} | spec.get("split", {})
    frame = payments() if frame is None else frame
    spec = {"label": "fraud", "objective": {"fpr": 0.05}, "trials": 6} | spec
    test_table = None if test is None else table_from_data(test, "test.csv")
    return prepare_job(Spec.parse(spec), table_from_data(frame, "train.csv"), test_table)


def public_data(name):
    return public_file(f"imbalanced/{name}.csv.gz")


def public_file(name):
    path = CHECKOUT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"The public data set {name} is not beside the checkout.")
    return path


def notes(rng, fraud):
    """Sentences of made-up words. Most positives' have one of a few telling words."""
    words = ["".join(rng.choice(list("abcdefghilmnoprstu"), 6)) for _ in range(400)]
    telling = np.where(fraud & (rng.random(len(fraud)) < 0.8), "refund", "order")
    return [" ".join([*rng.choice(words, 6), word]) for word in telling]
