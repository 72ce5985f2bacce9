"""A value scores the same, or is refused, however it reaches a model."""

import io
import json
import warnings
from datetime import time, timedelta
from decimal import Decimal
from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from rolltune.roll import InputError
from rolltune.roll.data.readers import read_table
from rolltune.roll.data.tables.frames import as_json_records, table_from_data
from rolltune.roll.model.model_io import load_model, save_model
from rolltune.roll.model.review import Asked
from rolltune.service.work import table_work
from rolltune.tuners import tune
from rolltune.tuners.preparation.prepare import prepare_job
from rolltune.tuners.spec import Reading, Spec
from support.files import FORMATS
from support.jobs import finish

ROWS = 500
START = pd.Timestamp("2024-01-01")
CATEGORIES = {
    "code": ["0742", "4111", "00", "+44"],
    "long code": ["9007199254740993", "9007199254740995", "12"],
    "dose": [0.1, 1.125, 1 / 3, 2.0, 1e-7, 123456789012345.0],
    "switch": [True, False],
    "release": [*pd.date_range("2024-01-30", periods=4)],
    "term": [timedelta(minutes=90), timedelta(days=1), timedelta(seconds=-0.5)],
    "slot": [time(4, 30), time(16, 15, 30)],
    "town": ["Köln", "São Paulo", "O'Fallon, IL"],
}


def random_rows(seed):
    rng = np.random.default_rng(seed)
    moments = START + pd.to_timedelta(rng.integers(0, 4e7, (2, ROWS)).ravel(), "s")
    frame = pd.DataFrame(
        {
            "amount": rng.normal(0, 30, ROWS).round(3),
            "2024": rng.integers(0, 9, ROWS),
            "flag": rng.random(ROWS) < 0.5,
            "paid": moments[:ROWS],
            "booked": moments[ROWS:].tz_localize("UTC").tz_convert("America/St_Johns"),
            "waited": pd.to_timedelta(rng.integers(-3600, 3 * 86_400, ROWS), "s"),
            "stayed": pd.to_timedelta(rng.integers(1, 9, ROWS), "D"),
            "hour": [time(*parts) for parts in rng.integers(0, [24, 60], (ROWS, 2))],
        }
        | {n: [v[i] for i in rng.integers(0, len(v), ROWS)] for n, v in CATEGORIES.items()}
    )
    for name in ("amount", "paid", "booked", "waited", "dose", "code", "town"):
        frame[name] = frame[name].mask(rng.random(ROWS) < 0.1)
    return frame


def file_of(content, folder, name="rows"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def as_python(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def as_json(frame):
    return json.dumps(as_python(frame), default=str)


def through_csv(frame, **options):
    return pd.read_csv(io.StringIO(frame.to_csv(index=False)), **options)


def as_sheet(frame):
    """Excel has no time zones, and pandas would write its durations as bare numbers."""
    book, content = openpyxl.Workbook(), io.BytesIO()
    rows = as_python(frame.astype({"booked": str}))
    for row in [list(frame), *(list(row.values()) for row in rows)]:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


IN_MEMORY = {
    "pandas": lambda frame: frame,
    "reversed": lambda frame: frame.iloc[:, ::-1],
    "objects": lambda frame: frame.astype(object),
    "nullable": lambda frame: frame.convert_dtypes(),
    "Arrow types": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "categories": lambda frame: frame.astype("category"),
    "text": lambda frame: frame.astype(str),
    "narrow types": lambda f: f.astype({"amount": "float32", "paid": "M8[s]", "waited": "m8[s]"}),
    "float32 categories": lambda f: f.assign(
        dose=[np.float32(d) if d < 9 else d for d in f["dose"]]
    ),
    "decimals": lambda frame: frame.assign(amount=[Decimal(str(a)) for a in frame["amount"]]),
    "ones and zeros": lambda frame: frame.astype({"flag": float, "switch": int}),
    "another zone": lambda frame: frame.assign(booked=frame["booked"].dt.tz_convert("Asia/Tokyo")),
    "a number for a name": lambda frame: frame.rename(columns={"2024": 2024.0}),
    "read_csv": through_csv,
    "read_csv, nullable": partial(through_csv, dtype_backend="numpy_nullable"),
    "read_csv by Arrow": partial(through_csv, engine="pyarrow", dtype_backend="pyarrow"),
    "Arrow": partial(pa.Table.from_pandas, preserve_index=False),
    "polars": pl.from_pandas,
    "polars' CSV": lambda frame: pl.read_csv(io.StringIO(frame.to_csv(index=False))),
    "array": lambda frame: frame.to_numpy(),
    "lists": lambda frame: frame.to_numpy().tolist(),
    "records": lambda frame: frame.to_dict("records"),
    "records of Python's types": as_python,
    "columns": lambda frame: frame.to_dict("list"),
}
FILES = {
    **{kind: FORMATS[kind] for kind in ("csv", "parquet", "feather")},
    "German csv": lambda frame: frame.to_csv(
        index=False, sep=";", decimal=",", float_format="%.10f"
    ),
    "jsonl": lambda f: f.to_json(orient="records", lines=True, date_format="iso"),
    "json": as_json,
    "xlsx": as_sheet,
}


@pytest.fixture(scope="module", params=["pandas", "csv"])
def folder(request, tmp_path_factory):
    """A model that was trained on typed values, or on their text."""
    frame, folder = random_rows(0), tmp_path_factory.mktemp("model")
    frame["y"] = np.random.default_rng(1).random(ROWS) < 0.3
    if request.param == "pandas":
        table = table_from_data(frame, "rows")
    else:
        # Written so, whole days are plainly durations.
        frame["stayed"] = [str(span) for span in frame["stayed"]]
        table = read_table(file_of(FILES["csv"](frame), folder))
    spec = {"label": "y", "methods": ["cslr"], "trials": 1, "objective": {"fpr": 0.1}}
    spec |= {"kinds": dict.fromkeys(CATEGORIES, "categorical"), "space": {"cslr": {"l2": 1e-4}}}
    model = finish(prepare_job(Spec.parse(spec), table)).models["cslr"]
    assert model.inputs.names == list(frame)[:-1]
    save_model(model, folder / "model")
    return folder / "model"


def check_door(folder, score, sizes=(40, 1, 1, 2, 1, 3)):
    model, frame = load_model(folder), random_rows(2)
    expected, start = model.decision_function(frame), 0
    for size in sizes:
        rows = slice(start, start := start + size)
        with warnings.catch_warnings(action="error", category=UserWarning):
            np.testing.assert_allclose(score(model, frame[rows]), expected[rows], atol=1e-5)


def test_every_column_and_level_moves_the_score(folder):
    """So the tests below would notice any that is misread."""
    model, frame = load_model(folder), random_rows(2).dropna()
    for name in frame:
        rows = frame.iloc[[0] * 60].assign(**{name: frame[name].array[:60]})
        scores = model.decision_function(rows)
        assert len(np.unique(scores.round(4))) >= 0.9 * rows[name].nunique(), name


@pytest.mark.parametrize("door", IN_MEMORY)
def test_data_in_memory(folder, door):
    check_door(folder, lambda model, rows: model.decision_function(IN_MEMORY[door](rows)))


@pytest.mark.parametrize("door", FILES)
def test_files(folder, door, tmp_path):
    def score(model, rows):
        return model.decision_function(file_of(FILES[door](rows), tmp_path))

    check_door(folder, score, (40, 1, 2))


@pytest.mark.parametrize("door", ["pandas", "polars", "read_csv", "records", "a number for a name"])
def test_the_predict_routes_json(folder, door):
    def score(_model, rows):
        sent = json.dumps(as_json_records(IN_MEMORY[door](rows)), allow_nan=False)
        answer = json.loads(table_work.predict(None, folder, json.loads(sent), Reading(), Asked()))
        assert answer["warnings"] == []
        return answer["scores"]

    check_door(folder, score)


@pytest.fixture(scope="module")
def logged(folder):
    from mlflow import pyfunc

    from rolltune.service.tracking.models import _signature

    place, loader = folder.with_name("logged"), "rolltune.service.mlflow_model"
    pyfunc.save_model(place, loader, str(folder), signature=_signature(folder), pip_requirements=[])
    return pyfunc.load_model(place)


@pytest.mark.parametrize("door", ["pandas", "nullable", "read_csv", "records of Python's types"])
def test_the_mlflow_model(folder, logged, door):
    check_door(folder, lambda _model, rows: logged.predict(IN_MEMORY[door](rows))["score"])


def test_the_mlflow_model_as_it_is_served(folder, logged):
    from mlflow.pyfunc.scoring_server import invocations

    def score(_model, rows):
        body = f'{{"dataframe_records": {as_json(rows)}}}'
        answer = invocations(body, "application/json", logged, logged.metadata.get_input_schema())
        return [row["score"] for row in json.loads(answer.response)["predictions"]]

    check_door(folder, score)


LOSSES = {
    "epoch milliseconds": ("paid", lambda column: column.astype("M8[ms]").astype(int)),
    "a duration with no unit": ("waited", lambda column: column.dt.total_seconds() * 1000),
    "a duration for a number": ("amount", lambda column: pd.to_timedelta(column, "s")),
    "local time with no zone": ("booked", lambda column: column.dt.tz_localize(None)),
    "a zone for a local time": ("paid", lambda column: column.dt.tz_localize("Asia/Tokyo")),
    "long codes as floats": ("long code", lambda column: column.astype(float) + 2**53),
    "percent for a number": ("amount", lambda column: column.map("{}%".format)),
}


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("size", [1, 2, 9])
def test_a_value_that_has_lost_its_meaning_is_never_scored_in_silence(folder, logged, loss, size):
    (name, convert), frame = LOSSES[loss], random_rows(2).dropna()[:size]
    changed = frame.assign(**{name: convert(frame[name])})
    with (
        pytest.raises((InputError, UserWarning), match=name),
        warnings.catch_warnings(action="error"),
    ):
        load_model(folder).decision_function(changed)
    with pytest.raises(InputError, match=name):
        logged.predict(changed)


def test_the_mlflow_model_refuses_one_unread_value_among_many_but_not_a_word(logged):
    frame = random_rows(2).dropna()[:30].astype({"amount": object}).reset_index(drop=True)
    frame.loc[7, "amount"] = None
    expected = logged.predict(frame)
    frame.loc[7, "amount"] = "unknown"
    with pytest.warns(UserWarning, match="row 8"):
        pd.testing.assert_frame_equal(logged.predict(frame), expected)
    frame.loc[7, "amount"] = "12 lb"
    with pytest.raises(InputError, match=r"refused.*row 8: column 'amount' holds '12 lb'"):
        logged.predict(frame)


def fitted(X, **spec):
    y = np.random.default_rng(1).random(len(X)) < 0.3
    return tune(X, y, fpr=0.1, methods="cslr", trials=1, executor="local", **spec).models["cslr"]


def test_numbers_as_column_names_are_matched_by_name(tmp_path):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(ROWS, 3)))
    for training in (X, X[[2, 0, 1]], X[[2, 0]]):
        model = fitted(training)
        expected = model.decision_function(training.to_numpy())
        parquet = file_of(FORMATS["parquet"](X.rename(columns=str)), tmp_path)
        for rows in (X, X[[1, 2, 0]], X.to_dict("records"), as_json_records(X), parquet):
            np.testing.assert_array_equal(model.decision_function(rows), expected)


def test_nested_values_are_the_same_columns_everywhere(tmp_path):
    rng = np.random.default_rng(0)
    cards = [
        {"hour": int(h), "bank": {"land": "DE" if h % 3 else "FR"}}
        for h in rng.integers(0, 24, ROWS)
    ]
    records = [{"age": rng.normal(), "card": card} for card in [None, *cards[1:]]]
    model = fitted(pa.Table.from_pylist(records))
    assert model.inputs.names == ["age", "card.hour", "card.bank.land"]
    expected = model.decision_function(pd.json_normalize(records))
    for size in (1, 9):
        frame = pd.DataFrame(records[:size])
        files = [file_of(FORMATS[k](frame), tmp_path, k) for k in ("parquet", "jsonl")]
        for rows in (records[:size], frame, pl.DataFrame(records[:size]), *files):
            np.testing.assert_allclose(model.decision_function(rows), expected[:size], atol=1e-6)


def test_codes_that_only_text_tells_apart_get_a_warning():
    X = pd.DataFrame({"icd": ["250.1", "250.10", "401"] * 200, "land": ["NA", "DE"] * 300})
    model = fitted(X, kinds={"icd": "categorical"})
    with pytest.warns(UserWarning, match=r"250.1 may be any of training's '250.1', '250.10'"):
        model.decision_function(through_csv(X, keep_default_na=False))
    with pytest.warns(UserWarning, match=r"'land' has gaps.*keep_default_na"):
        model.decision_function(through_csv(X[:12].assign(land=["NA"] + ["DE"] * 11), dtype=str))


def test_a_word_that_was_a_gap_in_training_is_one_in_a_single_row():
    model = fitted(pd.DataFrame({"age": ["unknown", *np.arange(ROWS) / 7]}))
    with pytest.warns(UserWarning, match="count as missing"):
        assert model.decision_function({"age": "unknown"}) == model.decision_function({"age": None})
    with pytest.raises(InputError, match="holds 'old', and the model needs a finite number"):
        model.decision_function({"age": "old"})
