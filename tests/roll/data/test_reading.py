import csv
import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolltune.roll import InputError
from rolltune.roll.data import readers
from rolltune.roll.data.columns import infer_kinds, read_features
from rolltune.roll.data.readers import read_table
from rolltune.roll.data.readers.delimited import read_delimited

CLEAN = "size,town,y\n1.5,Köln,0\n,NA,1\n-2000,Köln,0\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "rows.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        table = read_table(path, "rows.csv")
        kinds, notices = infer_kinds(table, table.columns)
        return read_features(table, kinds), notices

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        gzip.compress(CLEAN.encode(), mtime=0),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.strip(),
        "\n \n" + CLEAN.replace("\n", "\n\n") + "  \n",
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("1.5", '"1,5"'),
        CLEAN.replace("-2000", "-2E+03").replace("1.5", "+1.5"),
        CLEAN.replace("-", "\N{MINUS SIGN}"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",0", ",FALSE").replace(",1", ",True"),
        CLEAN.replace("\n,", "\n?,"),
        CLEAN.replace("\n,", "\nNaN,"),
        CLEAN.replace("\n,", "\n#N/A,"),
        ",size,town,y\n0,1.5,Köln,0\n1,,NA,1\n2,-2000,Köln,0\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    features, _ = read(content)
    assert list(features) == ["size", "town", "y"]
    np.testing.assert_array_equal(features["size"], [1.5, np.nan, -2000])
    assert list(features["y"]) == [0, 1, 0]
    assert list(features["town"]) == ["Köln", "NA", "Köln"]


cells = st.text('ab1 ,;"\n\t|é', max_size=6)


@given(st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=8), st.sampled_from(",;\t|"))
def test_what_the_csv_module_writes_is_read_back(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("a", "b", "c"), *rows])
    table = read_delimited(text.getvalue().encode(), "rows.csv")
    read = list(zip(*(column.to_pylist() for column in table.columns.values()), strict=True))
    assert read == [tuple(cell.strip() for cell in row) for row in rows]


@given(st.text('a1,;"\n\r \t\0', max_size=30))
def test_any_text_gives_a_table_or_an_error_that_names_the_file(text):
    try:
        assert len(read_delimited(text.encode(), "rows.csv")) > 0
    except InputError as error:
        assert "rows.csv" in str(error)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows"),
        ("\na,b\n1,2\n\n3\n", "line 5: found 1 value"),
        ("a,b\n1,2\n3,4,5\n", "line 3: found 3 value"),
        ('a,b\n1,2\n3,"x\n5,6\n', "line 3: a quoted value does not end"),
        ('a,b\n1,"x\n2,y\n3,"z\n4,w\n', "line 2: a quoted value does not end"),
        ('a,b\n1,"x\n2,y\n3,y\n4,z"\n', "the quote before 'x' encloses 2 whole rows"),
        ("a;b\n" + "".join(f"1,5;{n}.250\n" for n in range(1, 50)), "row 1: column 'b' .* '1.250'"),
        ("a;b\n" + "".join(f"1.5;{n},250\n" for n in range(1, 50)), "row 1: column 'b' .* '1,250'"),
        ("a,b,a\n1,2,3\n", "more than one column named 'a'"),
        (b"\x00\x01\x02\xff", "not text"),
        (b"PAR1\x00", "Parquet"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cut-off gzip"),
        ("a\n1\n-inf\n", "row 2: column 'a' .* '-inf'"),
        ("a\n" + "".join(f"{n}\n" for n in range(50)) + "many\n", "row 51: column 'a' .* 'many'"),
        ("a\n" + "".join(f"${n}.50\n" for n in range(50)) * 3, r"row 1: column 'a' .* '\$0.50'"),
    ],
)
def test_a_broken_file_is_refused_with_the_place_and_the_cause(read, content, message):
    with pytest.raises(InputError, match=f"rows.csv.*{message}"):
        read(content)


def test_the_size_limit_counts_unpacked_bytes(read, monkeypatch):
    monkeypatch.setattr(readers, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="limit of 10,000 bytes"):
        read(gzip.compress(b"a\n" * 6000))


def test_columns_that_cannot_help_are_left_out_with_a_notice(read):
    frame = pd.DataFrame(
        {"id": [f"c{n}" for n in range(60)], "same": 1, "void": None, "n": range(60)}
    )
    features, notices = read(frame.to_csv(index=False))
    assert list(features) == ["n"]
    assert "'id'" in notices[0] and "'same', 'void'" in notices[1]


def test_an_empty_line_in_a_table_of_one_column_is_a_gap(read):
    np.testing.assert_array_equal(read("\nx\n1\n\n2\n\n")[0]["x"], [1, np.nan, 2])


def test_levels_survive_being_saved_again(read):
    features, _ = read("c,n\n1,1\n1.0,2\nother,3\nTRUE,4\ntrue,5\n")
    assert list(features["c"]) == ["1", "1", "other", "true", "true"]


@pytest.mark.parametrize(
    ("values", "notice"),
    [
        ([*range(9), "unknown"], "as categories, not numbers, since it holds 'unknown'"),
        ([f"{n} kg" for n in range(30)], "as categories, not numbers, since it holds '0 kg'"),
        ([f"shop {n}" for n in range(150)], "has 150 values. Only the 100 commonest"),
        (list(pd.date_range("2026-01-01", periods=30)), "dates are not used"),
    ],
)
def test_a_doubtful_column_gets_a_notice(read, values, notice):
    _, (found,) = read(pd.DataFrame({"c": values * 5}).to_csv(index=False))
    assert notice in found


def test_text_that_is_mostly_empty_gets_no_notice(read):
    assert read("c,n\na,1\n,2\n,3\n")[1] == []
