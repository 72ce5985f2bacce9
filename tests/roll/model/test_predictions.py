import csv
import io

import numpy as np
import pandas as pd
import pytest

from rolltune.roll import InputError
from rolltune.roll.data import readers
from rolltune.roll.data.readers import read_batches, text
from rolltune.roll.model.predictions import write_predictions
from rolltune.roll.model.review import Asked
from rolltune.tuners import tune
from support.files import FORMATS
from support.tables import payments

FRAME = payments(600, 100).assign(day=pd.date_range("2024", periods=600))
X = FRAME.drop(columns="fraud")


@pytest.fixture(scope="module")
def model():
    return tune(X, FRAME["fraud"], methods="cslr", trials=1, executor="local").models["cslr"]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(text, "_BLOCK", 2000)
    monkeypatch.setattr(readers, "_FIRST_BATCH", 1)
    monkeypatch.setattr(text, "_EDGE", 200)


def predicted(model, folder, content, keep=()):
    (folder / "new").write_bytes(content)
    out = io.StringIO()
    written = write_predictions(model, read_batches(folder / "new"), Asked(keep=keep), out)
    return list(csv.reader(io.StringIO(out.getvalue()))), written


@pytest.mark.parametrize("kind", ["csv", "parquet", "xlsx", "jsonl", "sparse arff"])
def test_every_format_gives_the_same_scores_in_order(model, tmp_path, kind):
    rows, written = predicted(
        model, tmp_path, FORMATS[kind](FRAME.iloc[:, ::-1].assign(id=range(600))), ["ID"]
    )
    assert (rows[0], written.notices) == (["id", "score", "prediction"], [])
    expected = np.column_stack([range(600), model.decision_function(X), model.predict(X)])
    np.testing.assert_array_equal(np.array(rows[1:], float), expected)


@pytest.mark.parametrize("frame", [X, X.assign(fraud=FRAME["fraud"]), X[:1]])
def test_a_file_with_no_header_goes_by_position(model, tmp_path, frame):
    rows, _ = predicted(model, tmp_path, frame.to_csv(index=False, header=False).encode())
    assert [float(row[0]) for row in rows[1:]] == list(model.decision_function(X[: len(frame)]))


def test_a_file_is_scored_as_it_is_read_and_past_the_limits(model, tmp_path, monkeypatch):
    monkeypatch.setenv("ROLLTUNE_MAX_ROWS", "100")
    monkeypatch.setenv("ROLLTUNE_MAX_BYTES", "1000")
    X.to_csv(tmp_path / "new", index=False)
    sizes = [len(scores) for _, _, scores in model.scored(read_batches(tmp_path / "new"), [])]
    assert sum(sizes) == 600 and max(sizes) < 100


def test_a_stray_word_in_a_late_batch_is_given_its_row(model, tmp_path):
    frame = X.astype({"age": object})
    frame.loc[[400, 599], "age"] = "old"
    (notice,) = predicted(model, tmp_path, FORMATS["csv"](frame))[1].notices
    assert "row 401: column 'age' holds 'old'" in notice and "2 such" in notice


def test_every_missing_column_is_named(model, tmp_path):
    with pytest.raises(InputError, match=r"lacks .* 'amount', 'day'"):
        predicted(model, tmp_path, FORMATS["csv"](X.drop(columns=["amount", "day"])))


def test_kept_text_never_runs_as_a_formula(model, tmp_path):
    given = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "a;=1", "-5", "007", "a=b"]
    rows, _ = predicted(model, tmp_path, FORMATS["csv"](X[:8].assign(**{"=id": given})), ["=id"])
    safe = ["'=id", "'=1+1", "'+cmd", "'-2+3", "'@SUM(A1)", "a;'=1", "-5", "007", "a=b"]
    assert [row[0] for row in rows] == safe


@pytest.mark.parametrize("kind", ["csv", "parquet", "xlsx", "jsonl", "sparse arff"])
def test_the_top_rows_have_their_numbers_in_the_file(model, tmp_path, kind):
    (tmp_path / "new").write_bytes(FORMATS[kind](X))
    queue = model.review(tmp_path / "new", reasons=1, top=30)
    assert queue["row"].tolist() == [*np.argsort(-model.decision_function(X))[:30] + 1]
    amounts = [f"amount={X['amount'][row - 1]:g}" for row in queue["row"]]
    assert np.mean(queue["reason_1"] == amounts) > 0.8
