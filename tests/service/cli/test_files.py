"""Messy files through the commands. tests/roll/data has the reader's own cases."""

import json

import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file

from rolltune.roll import load_model
from rolltune.roll.data.readers import read_table
from rolltune.roll.data.tables.table import ReadOptions
from rolltune.tuners.verdict.deployed import EvaluationSpec, evaluate_model
from support.files import workbook
from support.product import run
from support.tables import payments

pytestmark = [pytest.mark.system, pytest.mark.usefixtures("used_home")]

QUICK = "--methods", "cslr", "--trials", 2, "--executor", "local", "--out", "out", "--json"


def test_a_workbook_is_inspected_tuned_by_time_and_a_german_csv_is_scored(home):
    frame = payments().assign(day=pd.date_range("2020", periods=2000), ref="=A1")
    (home.parent / "book.xlsx").write_bytes(workbook({"March": frame[:900], "All": frame}))
    refused = run(home, "inspect", "book.xlsx")
    assert refused.returncode == 2 and "'All', 'March'. Name one with --sheet" in refused.stderr
    seen = json.loads(run(home, "inspect", "book.xlsx", "--sheet", "All", "--json").stdout)
    assert [seen[key] for key in ("rows", "features", "label", "positives")] == [
        2000,
        6,
        "fraud",
        160,
    ]
    assert [c["kind"] for c in seen["columns"][-3:]] == ["categorical", "datetime", "ignored"]

    flags = "--label", "fraud", "--sheet", "All", "--time", "day", "--outer-folds", 1
    done = run(home, "tune", "book.xlsx", *flags, *QUICK)
    assert json.loads(done.stdout)["spec"]["split"]["time"] == "day"
    tested = pd.read_csv(home.parent / "out" / "test_scores.csv")
    assert list(tested["row"]) == list(range(1601, 2001))

    frame.rename(columns=str.upper).to_csv(
        home.parent / "new.csv", sep=";", decimal=",", encoding="utf-16"
    )
    done = run(
        home, "predict", "out/models/cslr", "new.csv", "--keep", "ref", "--out", "scores.csv"
    )
    scores = pd.read_csv(home.parent / "scores.csv")
    assert list(scores["score"][1600:]) == list(tested["cslr"]) and scores["REF"][0] == "'=A1"

    (home.parent / "new.csv").write_text(frame.to_csv(index=False)[:-20])
    done = run(home, "predict", "out/models/cslr", "new.csv", "--out", "scores.csv")
    assert done.returncode == 2 and "new.csv, line 2,001" in done.stderr
    assert pd.read_csv(home.parent / "scores.csv").equals(scores)


def test_two_sheets_of_one_workbook_are_different_rows(home):
    (home.parent / "book").write_bytes(
        workbook({"Old": payments(500, 60), "New": payments(300, 50, 1)})
    )
    flags = "--label", "fraud", "--sheet", "Old", "--test", "book", "--test-sheet", "New"
    assert json.loads(run(home, "tune", "book", *flags, *QUICK).stdout)["data"]["test_rows"] == 300
    model = load_model(home.parent / "out" / "models" / "cslr")
    for sheet, is_seen in (("Old", True), ("New", False)):
        table = read_table(home.parent / "book", options=ReadOptions(sheet))
        assert (
            "was tuned on" in evaluate_model(model, table, EvaluationSpec()).warnings[0]
        ) == is_seen


def test_libsvm_needs_no_label_flag(home):
    frame = payments()
    dump_svmlight_file(
        frame[["amount", "distance"]], frame["fraud"] == "yes", str(home.parent / "rows")
    )
    assert json.loads(run(home, "tune", "rows", *QUICK).stdout)["data"]["positives"] == 160
    assert "to guarantee the threshold: no" in run(home, "inspect", "rows", "--fpr", 0.001).stdout
