"""A few rows take shortcuts through reading and encoding, which must change nothing."""

import pickle
import weakref

import numpy as np
import pandas as pd
import pytest

from rolltune.roll.caching import cached_apart
from rolltune.roll.data.tables.cells import FEW_CELLS, read_text
from rolltune.roll.data.tables.frames import table_from_data
from support.models import every_kind_of_column, mixed_models

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("method", ["cslr", "roll", "ensemble"])
def test_a_row_scores_the_same_alone_as_among_many(method):
    model, rows = mixed_models()[method], every_kind_of_column(200, seed=1)
    together = model.decision_function(rows)[:12].tolist()
    assert [model.decision_function(rows[i : i + 1])[0] for i in range(12)] == together
    assert [model.decision_function([row])[0] for row in rows[:12].to_dict("records")] == together
    assert model.decision_function(rows[:12]).tolist() == together


def test_a_short_frame_is_read_as_a_long_one_is():
    short = pd.DataFrame(
        {
            "float": [1.5, np.nan, np.inf],
            "whole": [-0.0, 7.0, 1e15],
            "int": [1, -2, 3],
            "long": [1, 2, 2**60 + 1],
            "flag": [True, False, True],
            "text": pd.array([" a ", None, "1"], "string"),
            "blank": pd.array([None] * 3, "string"),
        }
    )
    one, other = (table_from_data(f, "f") for f in (short, pd.concat([short] * FEW_CELLS)))
    for name in short:
        assert one.cells(name).equals(other.cells(name)[:3]), name
        assert read_text(one.cells(name))[1] == read_text(other.cells(name))[1], name


def test_a_model_that_has_scored_pickles_none_of_its_caches():
    model = pickle.loads(pickle.dumps(mixed_models()["ensemble"]))
    before = len(pickle.dumps(model))
    model.predict(every_kind_of_column(3))
    assert len(pickle.dumps(model)) == before


def test_a_cached_value_is_made_once_and_freed_with_its_object():
    class Owner:
        @cached_apart
        def value(self):
            return np.zeros(1)

    owner = Owner()
    value = weakref.ref(owner.value)
    assert owner.value is value() and Owner().value is not value()
    del owner
    assert value() is None
