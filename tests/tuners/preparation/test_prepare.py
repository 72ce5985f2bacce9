import pytest

from rolltune.roll import InputError
from support.tables import payments, prepared


def test_too_few_negatives_are_said_before_training_with_the_counts_needed():
    job = prepared(payments(540, 40), objective={"fpr": 0.001})
    assert "2,995 calibration negatives" in job.warnings[0] and "has 500" in job.warnings[0]
    assert "needs 3,688" in job.warnings[1]
    assert "No winner is claimed" in job.warnings[1]


def test_a_required_guarantee_that_cannot_be_had_is_refused():
    with pytest.raises(InputError, match=r"require_guarantee: .* 2,995 .* negatives in all"):
        prepared(objective={"fpr": 0.001}, threshold={"require_guarantee": True})


def test_the_label_and_ignored_columns_are_no_features():
    job = prepared(label="Fraud", ignore=["age", 1])
    assert list(job.problem.rows.features.frame) == ["distance", "country"]


def test_rows_keep_their_numbers_when_unlabelled_ones_are_dropped():
    frame = payments()
    frame.loc[:9, "fraud"] = ""
    job = prepared(frame)
    assert job.data.rows == 1990 and "10 row(s)" in job.warnings[0]
    assert list(job.test.features.frame["amount"]) == list(frame["amount"][job.test.numbers - 1])


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"label": "frod"}, "label: train.csv has no column 'frod'. Did you mean 'fraud'"),
        ({"ignore": ["9"]}, "ignore: train.csv has no column '9'"),
        ({"ignore": [1, 2, 3, 4]}, "no column to learn from"),
        ({"test": payments().drop(columns="age")}, "test.csv lacks .* 'age'"),
    ],
)
def test_a_spec_that_does_not_fit_the_table_is_refused(spec, message):
    with pytest.raises(InputError, match=message):
        prepared(**spec)


def test_the_user_can_overrule_a_columns_kind():
    job = prepared(payments().assign(id=range(2000)), kinds={"AGE": "categorical", "id": "numeric"})
    kinds = {column.name: column.kind for column in job.inputs.columns}
    assert (kinds["age"], kinds["id"]) == ("categorical", "numeric")


def test_test_rows_that_spell_a_category_another_way_get_a_warning():
    test = payments(seed=1)
    (warning,) = prepared(test=test.assign(country=test["country"] + "U")).warnings
    assert "In 2,000 of 2,000 rows, column 'country'" in warning
