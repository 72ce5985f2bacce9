import io
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

from rolltune.roll import InputError
from rolltune.roll.data.readers import json_lines, read_table, text
from rolltune.roll.data.tables.frames import table_from_data
from support.files import (
    COMPRESSIONS,
    FORMATS,
    WORKBOOKS,
    listed,
    sample,
    table_of,
    values_of,
    workbook,
    zipped,
)


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_is_told_by_its_content(tmp_path, kind):
    content = FORMATS[kind](sample())
    for pack in (bytes, *COMPRESSIONS.values()):
        assert values_of(table_of(tmp_path, pack(content), "rows.csv")) == listed(sample())


@st.composite
def frames(draw):
    """A column of numbers, one of words, and then any others."""
    rows = draw(st.integers(3, 12))
    numbers = st.integers(-(10**9), 10**9).map(lambda n: n / 1000)
    words = st.text("ab'\",;|é€ =", max_size=5).map(lambda word: " ".join(f"x{word}z".split()))
    kinds = [numbers, words, *draw(st.lists(st.sampled_from([numbers, words]), max_size=3))]
    columns = {}
    for position, kind in enumerate(kinds):
        values = draw(
            st.lists(kind, min_size=rows, max_size=rows).filter(lambda v: len(set(v)) > 1)
        )
        if position > 1 and draw(st.booleans()):
            values[draw(st.integers(0, rows - 1))] = None
        columns[f"column {position}"] = values
    return pd.DataFrame(columns).assign(last=np.arange(rows) % 2 + 0.5)


@pytest.mark.parametrize("kind", FORMATS)
def test_random_tables_are_read_back(tmp_path, kind):
    @settings(max_examples=6 if kind in WORKBOOKS else 20)
    @given(frames())
    def check(frame):
        assert values_of(table_of(tmp_path, FORMATS[kind](frame))) == listed(frame)

    check()


def test_random_tables_are_read_back_in_every_dialect(tmp_path):
    @given(
        frames(),
        st.sampled_from(",;\t| "),
        st.sampled_from(["\n", "\r\n", "\r"]),
        st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]),
        st.sampled_from([0, 1, 2]),
        st.sampled_from(".,"),
    )
    def check(frame, separator, ending, encoding, quoting, decimal):
        content = frame.to_csv(
            index=False, sep=separator, lineterminator=ending, quoting=quoting, decimal=decimal
        )
        assert values_of(table_of(tmp_path, content.encode(encoding))) == listed(frame)

    check()


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_matches_scikit_learn(tmp_path, monkeypatch, zero_based):
    monkeypatch.setattr(text, "_BLOCK", 50)
    rng, content = np.random.default_rng(0), io.BytesIO()
    matrix = sparse.random_array((80, 30), density=0.08, rng=rng).toarray().round(5)
    matrix[:20, [0, -1]], matrix[40, [0, -1]] = 0, -2.5e-7
    labels = rng.choice([-1, 1], 80)
    dump_svmlight_file(
        matrix, labels, content, zero_based=zero_based, comment="made up", query_id=labels + 1
    )
    for pack in (bytes, *COMPRESSIONS.values()):
        table = table_of(tmp_path, pack(content.getvalue()))
        assert (table.label, table.columns[1]) == ("label", "x0" if zero_based else "x1")
        assert table.cells("label").to_pylist() == [*map(str, labels)]
        np.testing.assert_array_equal(table.matrix.toarray(), matrix)


def test_what_a_sparse_arff_row_omits_is_the_first_level(tmp_path):
    table = table_of(
        tmp_path,
        "@relation r\n@attribute class{no,yes}\n@attribute grade {3, 1}\n@attribute n numeric\n"
        "@data\n{}\n{0 yes, 1 1, 2 ?}, {0.5}\n{2 7}",
    )
    assert table.label == "class"
    assert values_of(table) == {
        "class": ["no", "yes", "no"],
        "grade": ["3", "1", "3"],
        "n": [0, None, 7],
    }


def test_json_keys_may_be_nested_or_come_late(tmp_path, monkeypatch):
    monkeypatch.setattr(json_lines, "_RECORDS_AT_ONCE", 1)
    table = table_of(tmp_path, '{"a": 1.125}\n\n{"b": {"c": true}, "a": "2,5"}\n{"a": null}')
    assert values_of(table) == {"a": [1.125, 2.5, None], "b.c": [None, 1, None]}


def test_data_in_memory_gives_the_same_table():
    frame = sample()
    for data in (
        frame,
        pl.from_pandas(frame),
        frame.convert_dtypes(),
        frame.astype(object),
        frame.astype({"town": "category"}),
    ):
        assert values_of(table_from_data(data, "X")) == listed(frame)
    numbers = frame[["amount", "count"]].to_numpy()
    thin = pd.DataFrame(numbers).astype(pd.SparseDtype(float, 0))
    for data in (
        numbers,
        numbers.tolist(),
        sparse.csr_matrix(numbers),
        sparse.coo_array(numbers),
        thin,
    ):
        assert values_of(table_from_data(data, "X")) == listed(
            pd.DataFrame(numbers, columns=["x1", "x2"])
        )


def test_a_long_identifier_keeps_its_digits(tmp_path):
    frame = pd.DataFrame({"id": [2**60 + 1, 2**60 + 2]})
    assert table_of(tmp_path, FORMATS["parquet"](frame)).cells("id").to_pylist() == [
        *map(str, frame["id"])
    ]


def test_the_sheet_is_found_or_asked_for(tmp_path):
    notes, other = pd.DataFrame({"About": ["label", "made up"]}), sample().add_prefix("old ")
    table = table_of(tmp_path, workbook({"Notes": notes, "Rows": sample()}, startrow=2, startcol=1))
    assert values_of(table) == listed(sample()) and "the sheet 'Rows'" in table.notices[0]

    both = workbook({"Old": other, "New": sample()})
    with pytest.raises(InputError, match=r"several sheets: 'Old', 'New'.*--sheet"):
        table_of(tmp_path, both)
    with pytest.raises(InputError, match=r"no 'Neww'. Did you mean 'New'"):
        table_of(tmp_path, both, sheet="Neww")
    for choice in ({"sheet": "new"}, {"sheet": "2"}, {"expected": ["Label"]}):
        assert table_of(tmp_path, both, **choice).columns == list(sample())
    assert len(read_table(tmp_path / "rows", any_sheet=True)) == 60
    with pytest.raises(InputError, match="not a workbook"):
        table_of(tmp_path, "a\n1\n", sheet="New")


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    frame, content = sample().groupby(["town", "country"])[["count"]].sum(), io.BytesIO()
    frame.to_excel(content, startrow=2, startcol=1)
    assert values_of(table_of(tmp_path, content.getvalue())) == listed(frame.reset_index())


@pytest.mark.parametrize("orient", ["columns", "table", "index", "split"])
def test_json_documents_as_pandas_writes_them(tmp_path, orient):
    assert values_of(
        table_of(tmp_path, sample().to_json(orient=orient, date_format="iso"))
    ) == listed(sample())


def test_one_of_several_files_in_a_zip_must_be_named(tmp_path):
    archive = zipped({"train.csv": "a\n1\n2\n", "test.csv": "a\n3\n4\n"})
    with pytest.raises(InputError, match=r"several files: 'train.csv', 'test.csv'.*--sheet"):
        table_of(tmp_path, archive)
    assert values_of(table_of(tmp_path, archive, sheet="test.csv")) == {"a": [3, 4]}


@pytest.mark.parametrize(
    "member", ["licenses.csv", "readme_first/rows.csv", "./rows.csv", "README"]
)
def test_a_zips_only_table_may_have_any_name(tmp_path, member):
    others = (
        {} if member == "README" else {"LICENSE": "MIT", "README.txt": "Hello", ".DS_Store": ""}
    )
    archive = zipped({member: "a\n1\n2\n"} | others)
    for choice in ({}, {"sheet": member}):
        assert values_of(table_of(tmp_path, archive, **choice)) == {"a": [1, 2]}


def test_a_workbook_may_have_its_parts_at_the_root(tmp_path):
    with zipfile.ZipFile(io.BytesIO(FORMATS["xlsx"](sample()))) as book:
        parts = {n.removeprefix("xl/"): book.read(n).replace(b"xl/", b"") for n in book.namelist()}
    assert "workbook.xml" in parts
    assert values_of(table_of(tmp_path, zipped(parts))) == listed(sample())


@pytest.mark.parametrize("encoding", ["DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY", "PLAIN"])
def test_parquet_text_in_any_encoding(tmp_path, encoding):
    encodings = {"town": encoding, "count": "DELTA_BINARY_PACKED", "amount": "BYTE_STREAM_SPLIT"}
    content = sample(3000).to_parquet(use_dictionary=False, column_encoding=encodings)
    assert values_of(table_of(tmp_path, content)) == listed(sample(3000))


@pytest.mark.parametrize("row", ["3,b, {2.5}", "3,b,{ 2.5 } % heavy", "{0 3, 1 b}, {2.5}"])
def test_arff_weights_get_a_notice(tmp_path, row):
    first = "{0 1}, {1}" if row.startswith("{") else "1,a,{1}"
    header = "@relation r\n@attribute n real\n@attribute c {a,b}\n@data\n"
    table = table_of(tmp_path, f"{header}{first}\n{row}\n")
    assert values_of(table) == {"n": [1, 3], "c": ["a", "b"]}
    assert table.notices == (
        "rows gives rows weights, as in line 6. They are not used: every row counts once.",
    )


def test_prose_above_an_arff_header_is_skipped_with_a_notice(tmp_path):
    table = table_of(tmp_path, b"% About\nsee the paper, page 2\n" + FORMATS["arff"](sample()))
    assert values_of(table) == listed(sample())
    assert "skipped line 2 ('see the paper, page 2')" in table.notices[0]


@pytest.mark.parametrize(
    ("name", "expected"), [("rows.jsonl", ()), ("rows.json", ["amount"]), ("rows", ["amount"])]
)
def test_a_single_record_is_one_row_whatever_it_holds(tmp_path, name, expected):
    record = '{"amount": 5, "items": [{"sku": 1}, {"sku": 2}]}\n'
    table = table_of(tmp_path, record, name, expected)
    assert (table.columns, len(table)) == (["amount", "items"], 1)


def test_records_under_a_key_are_the_rows(tmp_path):
    document = '{"count": 2, "items": [{"sku": 1}, {"sku": 2}]}'
    assert values_of(table_of(tmp_path, document, expected=["sku"])) == {"sku": [1, 2]}
    assert table_of(tmp_path, document).notices == ("rows: read the rows under the key 'items'.",)
