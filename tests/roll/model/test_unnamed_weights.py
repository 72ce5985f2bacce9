"""Rows with no names, for a model whose table had a column of weights."""

import pytest

from rolltune.roll import InputError
from support.jobs import finish
from support.tables import payments, prepared

FEATURES = ["amount", "age", "distance"]


@pytest.fixture(scope="module")
def rows():
    frame = payments(500, 100)
    return frame.assign(fraud=(frame["fraud"] == "yes") * 1, w=2)[["fraud", *FEATURES, "w"]]


@pytest.fixture(scope="module")
def model(rows):
    return finish(prepared(rows, weight="w", methods=["cslr"], trials=1)).models["cslr"]


def test_a_label_is_not_taken_for_the_weight_which_would_move_every_column(model, rows):
    for columns in (FEATURES, [*FEATURES, "w"], rows.columns):
        scores = model.decision_function(rows[columns].to_numpy())
        assert (scores == model.decision_function(rows)).all()
    with pytest.raises(InputError, match="the weight, in column 4, or the label, in column 1"):
        model.predict(rows.drop(columns="w").to_numpy())
