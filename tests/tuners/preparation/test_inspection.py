import numpy as np
import pytest

from rolltune.roll.data.readers import read_table
from rolltune.roll.data.tables.frames import table_from_data
from rolltune.tuners.preparation.inspection import inspect_table
from rolltune.tuners.preparation.prepare import prepare_job
from rolltune.tuners.report.page import render_report
from rolltune.tuners.spec import Spec
from support.files import sample
from support.jobs import finish
from support.tables import payments, public_file

HYPOTHYROID = "compensated_hypothyroid,primary_hypothyroid,secondary_hypothyroid"


def inspected(table, **spec):
    return inspect_table(table, Spec.parse({"label": ""} | spec), guesses_label="label" not in spec)


def test_columns_are_listed_and_the_label_is_guessed():
    frame = sample().assign(note="")
    frame.loc[0, "label"] = ""
    found = inspected(table_from_data(frame, "rows"))
    assert (found.rows, found.features, found.positive_label, found.positives) == (
        59,
        6,
        "fraud",
        15,
    )
    assert [(c.kind, c.missing) for c in found.columns] == [
        *[("numeric", 6), ("numeric", 0), ("datetime", 0)],
        *[("categorical", 0), ("categorical", 0), ("ignored", 59)],
    ]
    assert "Took 'label' for the label: it is named like one" in found.warnings[0]
    enough = inspected(table_from_data(frame[:20], "rows")).enough
    assert not enough.to_train and "at least 10" in enough.shortfalls[0]


@pytest.mark.parametrize(("fpr", "expected"), [(0.05, True), (0.001, False)])
def test_it_says_whether_the_rows_are_enough(fpr, expected):
    enough = inspected(table_from_data(payments(), "rows"), objective={"fpr": fpr}).enough
    assert (enough.to_train, enough.to_guarantee, enough.to_compare) == (True, expected, expected)


@pytest.mark.parametrize(
    ("spec", "has_test_table", "expected"),
    [
        ({}, False, True),
        ({"split": {"group": "card"}}, False, False),
        ({"split": {"group": "card"}, "objective": {"fpr": 0.2}}, False, True),
        ({"split": {"time": "day"}}, False, False),
        ({"objective": {"tpr": 0.95}}, False, False),
        ({"objective": {"tpr": 0.95}}, True, True),
        ({"threshold": "average"}, False, False),
        ({"objective": {"fpr": 0.01, "metric": "auc"}}, False, False),
        ({"threshold": {"confidence": 0.99999999}}, False, False),
        ({"label_noise": {"kind": "symmetric", "rate": 0.1}}, False, False),
    ],
    ids=str,
)
def test_a_job_gives_what_was_promised_for_its_spec(spec, has_test_table, expected):
    frame = payments(500, 90).assign(card=np.arange(500) % 70, day=np.arange(500) // 2, note="")
    table = table_from_data(frame, "rows")
    test = table_from_data(frame[:200], "test") if has_test_table else None
    options = {"label": "fraud", "objective": {"fpr": 0.05}, "ignore": ["age"], "trials": 1}
    job_spec = Spec.parse(options | {"methods": "cslr"} | spec)
    found = inspect_table(table, job_spec, test, guesses_label=False)
    result = finish(prepare_job(job_spec, table, test))
    assert found.enough.to_guarantee == result.methods["cslr"].guaranteed == expected
    assert found.enough.to_compare != ("No winner is claimed" in " ".join(result.warnings))
    assert set(found.enough.shortfalls) <= set(result.warnings)
    used = [column.name for column in found.columns if column.kind != "ignored"]
    assert used == result.models["cslr"].inputs.names
    assert (found.features, found.used_features) == (7, len(used))
    assert f"7 features ({len(used)} used)" in render_report(result)


def test_several_classes_are_listed():
    found = inspected(table_from_data(sample(), "rows"), label="town")
    assert found.positives is None and "--positive" in found.warnings[0]


@pytest.mark.parametrize(
    ("name", "spec", "rows", "label", "positives"),
    [
        ("vowel0.dat", {}, 988, "Class", 90),
        ("cleveland-0_vs_4.dat", {}, 177, "num", 13),
        ("credit-g.arff", {}, 1000, "class", 300),
        ("hypothyroid.arff", {"positive": HYPOTHYROID}, 3772, "Class", 291),
        ("Corel5k-sparse.arff", {"label": "water"}, 5000, "water", 1120),
        ("svmguide1", {}, 3089, "label", 2000),
        ("w1a", {}, 2477, "label", 72),
        ("adult.data", {}, 32561, "x15", 7841),
        ("adult.test", {}, 16281, "x15", 3846),
        ("bank.csv", {}, 4521, "y", 521),
        ("breast-cancer-wisconsin.data", {}, 699, "x11", 241),
        ("CTG.xls", {"sheet": "Raw Data", "label": "NSP", "positive": 3}, 2126, "NSP", 176),
        ("CTG.xls", {"sheet": "Data", "label": "NSP", "positive": 3}, 2126, "NSP", 176),
        (
            "Bank_Personal_Loan_Modelling.xlsx",
            {"label": "Personal Loan"},
            5000,
            "Personal Loan",
            480,
        ),
        ("titanic.parquet", {}, 1309, "2urvived", 342),
    ],
)
def test_publishers_own_files_are_read_and_tuned(name, spec, rows, label, positives):
    job_spec = Spec.parse(spec | {"label": label, "methods": "cslr", "trials": 1})
    table = read_table(public_file(f"raw/{name}"), options=job_spec.read_options)
    found = inspected(table, **spec)
    assert (len(table), found.rows, found.label, found.positives) == (rows, rows, label, positives)
    assert finish(prepare_job(job_spec, table)).methods["cslr"].test["auc"] > 0.7


def test_adult_works_as_published():
    table, test = (read_table(public_file(f"raw/adult.{part}")) for part in ("data", "test"))
    found = finish(prepare_job(Spec(label="15", methods=["cslr"], trials=1), table, test))
    assert (found.data.test_rows, found.methods["cslr"].test_positives.rows) == (16281, 3846)
    assert found.methods["cslr"].test["auc"] > 0.89
