import pandas as pd
import pytest

from rolltune.roll import InputError
from rolltune.roll.data.columns.labels import read_labels, read_test_labels
from rolltune.roll.data.tables.frames import table_from_data


def table(values):
    return table_from_data(pd.DataFrame({"y": values}), "rows.csv")


@pytest.mark.parametrize(
    ("values", "given", "label", "positive"),
    [
        ([0, 1, 1], None, "1", [0, 1, 1]),
        (["-1", "+1", "1.0"], None, "+1", [0, 1, 1]),
        ([False, True, True], None, "True", [0, 1, 1]),
        (["no", "Yes", " YES "], None, "Yes", [0, 1, 1]),
        (["-", "+", "+"], None, "+", [0, 1, 1]),
        ([False, True, True], "0", "False", [1, 0, 0]),
        ([1, 1, 2], None, "2", [0, 0, 1]),
        (["ok", "fraud", "ok"], None, "fraud", [0, 1, 0]),
        (["none", "crack", "none"], None, "crack", [0, 1, 0]),
        (["a", "b", "c"], "B", "b", [0, 1, 0]),
        (["a", "b", "c"], "a, c", "a,c", [1, 0, 1]),
        (["a,b", "b", "a"], "a,b", "a,b", [1, 0, 0]),
        ([0, 1, 2], "2,0", "2,0", [1, 0, 1]),
        (["1,0", "0,0", "0,0"], None, "1", [1, 0, 0]),
        (["NA", "EU", "EU"], "NA", "NA", [1, 0, 0]),
        ([0, 1, 1], "0.0", "0", [1, 0, 0]),
    ],
)
def test_the_positive_label_is_found_and_echoed(values, given, label, positive):
    labels = read_labels(table(values), "y", given)
    assert (labels.positive_label, labels.positive.tolist()) == (label, positive)


def test_rows_with_no_label_are_dropped():
    assert read_labels(table(["1", "", "0", "NaN", "?"]), "y", None).rows.tolist() == [0, 2]


@pytest.mark.parametrize(
    ("values", "given", "message"),
    [
        (["a", "a"], None, r"only one class, 'a' \(2\)"),
        (["a", "b", "c", "c"], None, r"3 values: 'c' \(2\).*--positive"),
        (["a", "b"], None, "neither class"),
        (["a", "b"], "z", "no value 'z'"),
    ],
)
def test_unclear_labels_are_refused(values, given, message):
    with pytest.raises(InputError, match=message):
        read_labels(table(values), "y", given)


def test_a_test_table_follows_the_training_tables_labels():
    training = read_labels(table(["ok", "ok", "fraud"]), "y", None)
    test = read_test_labels(table(["Fraud", "fraud.", "ok."]), "y", training)
    assert test.positive.tolist() == [True, True, False]
    with pytest.raises(InputError, match="'maybe', which no training row has"):
        read_test_labels(table(["ok", "fraud", "maybe"]), "y", training)
    with pytest.raises(InputError, match="Testing needs positives"):
        read_test_labels(table(["ok"]), "y", training)
