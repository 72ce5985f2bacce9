import gzip
import io
import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolltune.roll import InputError
from rolltune.roll.data.readers import read_batches, source, text
from support.files import COMPRESSIONS, FORMATS, WORKBOOKS, sample, table_of, values_of

ARFF = "@relation r\n@attribute a real\n@attribute b {x,y}\n@data\n"
ROWS = "a,b,c\n" + "1,2,3\n" * 99


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \n,,\n", "is empty"),
        ("a,b\n", "no rows"),
        ("\na,b\n1,2\n\n3\n", "line 5: found 1 value"),
        ("a,b\n1,2\n3,4,5\n", "line 3: found 3 value"),
        ("a,b,c\n1,2\n3,4\n", "line 2: found 2 value"),
        ("1,2\n1,2,3\n4,5,6\n", "line 1: found 2 value"),
        ("id,a,b\n1,2,5,0\n2,3,5,1\n3,4,5,0\n", "line 2: found 4 value"),
        (ROWS + "2024-03-01 1", "line 101: found 1 value"),
        (ROWS + "4,5", "line 101: found 2 value.*cut off"),
        (ROWS + "4,5,6,7\n" + ROWS[6:], "line 101: found 4 value"),
        (ROWS + '4,5,"6\n' + ROWS[6:], "line 101: a quoted value does not end"),
        ('a,b\n1,2\n3,"x', "line 3: a quoted value does not end"),
        ('a,b\n1,"x\n2,y\n3,"z\n4,w\n', "line 2: a quoted value does not end"),
        ('a,b\n1,"x\n2,y\n3,y\n4,z"\n', "line 2: the quote before 'x' encloses the next 3"),
        (b"\x00\x01\x02\xff", "line 1: this is binary"),
        (np.random.default_rng(0).bytes(2000).replace(b"\0", b"x"), "this is binary"),
        (ROWS + "\0\0\0", "line 101: this is binary"),
        (ROWS.encode("utf-16")[:-1], "cut off"),
        ("<!DOCTYPE html>\n<p>Not found</p>", "line 1: this is a web page"),
        ('{"a": 1}\n{"a": ', "line 2: this is not valid JSON"),
        ('{"a": 1}\n[2]', "line 2: each row must be a JSON object"),
        ('{"a": ' + "[" * 5000, "line 1: the JSON is nested too deeply"),
        ("1 1:2\n0 1:3\n1 2:", "line 3: LIBSVM needs .* not '2:'"),
        ("1 1:2\n0 3:1 3:2\n", "line 2: the index 3 comes twice"),
        ("1 1:2\n0 99999999999:1\n", "limit of 2,000,000 sparse columns"),
        (ARFF[:-6], "line 3: .* before its @data"),
        (ARFF + "1,x\n2", "line 6: found 1 value"),
        (ARFF + "1,'x", "line 5: a quoted value does not end"),
        (ARFF + "{0 1}\n{2 1}", "line 6: '2 1' is not a new index below 2"),
        (ARFF + "{0 1}\n{0 1", "line 6: the row has no closing brace"),
        *((pack(ROWS.encode())[:-12], "damaged or cut-off") for pack in COMPRESSIONS.values()),
        *(
            (FORMATS[kind](sample(5))[:900], "damaged")
            for kind in ("parquet", "feather", *WORKBOOKS)
        ),
    ],
    ids=lambda value: "",
)
def test_a_broken_file_is_refused_with_the_place_and_the_cause(
    tmp_path, monkeypatch, content, message
):
    monkeypatch.setattr(text, "_BLOCK", 100)
    monkeypatch.setattr(text, "_EDGE", 50)
    with pytest.raises(InputError, match=f"^rows.*{message}"):
        table_of(tmp_path, content)


def read_or_refuse(folder, content):
    try:
        table = table_of(folder, content)
        values = values_of(table)
    except InputError as error:
        assert "rows" in str(error)
        return None
    assert len(table) > 0 and all(len(column) == len(table) for column in values.values())
    return values


def test_any_text_gives_a_table_or_an_error_that_names_the_file(tmp_path):
    pieces = [
        *"a1,;\"'\n\n\r \t\\#{}:|.-%",
        "2024-01-02",
        "1,234",
        "Total",
        "sep=",
        '{"a":',
        ARFF,
        "1 1:",
    ]

    @settings(max_examples=600)
    @given(st.lists(st.sampled_from(pieces), max_size=30))
    def check(chosen):
        read_or_refuse(tmp_path, "".join(chosen))

    check()


@pytest.mark.parametrize("kind", FORMATS)
def test_a_damaged_file_gives_a_table_or_an_error(tmp_path, kind):
    rng, whole = np.random.default_rng(0), FORMATS[kind](sample(12))
    for _ in range(4 if kind in WORKBOOKS else 60):
        content = bytearray(whole)
        start = rng.integers(len(content))
        content[start : start + rng.integers(3)] = rng.choice(
            list(b",'\"\n{}:\xff\x01 9"), rng.integers(3)
        ).tolist()
        read_or_refuse(tmp_path, bytes(content))


@pytest.mark.parametrize("kind", ["csv", "tsv", "jsonl", "arff", "sparse arff"])
def test_a_file_that_is_cut_off_never_gives_wrong_numbers(tmp_path, kind):
    whole = FORMATS[kind](sample(12))
    expected = values_of(table_of(tmp_path, whole))
    found = [read_or_refuse(tmp_path, whole[:-cut]) for cut in range(1, 130)]
    assert None in found
    for values in filter(None, found):
        for name in ("amount", "count", "day"):
            assert values[name] == expected[name][: len(values[name])]


@pytest.mark.parametrize("kind", ["csv", "parquet", "feather", "xlsx", "jsonl", "arff"])
@pytest.mark.parametrize(
    ("limit", "value"), [("BYTES", 1000), ("ROWS", 59), ("COLUMNS", 5), ("CELL_LENGTH", 9)]
)
def test_settings_change_the_limits(tmp_path, monkeypatch, kind, limit, value):
    monkeypatch.setenv(f"ROLLTUNE_MAX_{limit}", str(value))
    with pytest.raises(InputError, match=f"rows.* limit of {value:,} .*ROLLTUNE_MAX_{limit}"):
        table_of(tmp_path, FORMATS[kind](sample()))


def test_a_bad_limit_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("ROLLTUNE_MAX_ROWS", "many")
    with pytest.raises(InputError, match="ROLLTUNE_MAX_ROWS: Give a whole number"):
        table_of(tmp_path, ROWS)


def test_a_small_file_that_unpacks_past_the_limit_costs_no_memory(tmp_path, monkeypatch):
    monkeypatch.setenv("ROLLTUNE_MAX_BYTES", "30000000")
    bomb = gzip.compress(b"1,2\n" * 250_000) * 1000
    tracemalloc.start()
    with pytest.raises(InputError, match="limit of 30,000,000 bytes"):
        table_of(tmp_path, bomb)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000


@pytest.mark.parametrize("kind", ["gzip", "zip", "parquet", "jsonl", "sparse arff"])
def test_a_file_that_swells_out_of_proportion_is_refused(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(source, "_HARMLESS_BYTES", 100_000)
    attributes = "".join(f"@attribute a{n} {{x,y}}\n" for n in range(3000))
    content = {
        "gzip": lambda: gzip.compress(b"1,2\n" * 500_000),
        "zip": lambda: COMPRESSIONS["zip"](b"1,2\n" * 500_000),
        "parquet": lambda: pd.DataFrame({"a": np.zeros(900_000)}).to_parquet(),
        "jsonl": lambda: "".join(f'{{"k{n}": 1}}\n' for n in range(2000)),
        "sparse arff": lambda: f"@relation r\n{attributes}@data\n" + "{}\n" * 9000,
    }[kind]()
    with pytest.raises(InputError, match=r"200 times its stored size.*ROLLTUNE_MAX_EXPANSION"):
        table_of(tmp_path, content)


def test_a_line_with_no_end_is_refused(tmp_path):
    (tmp_path / "rows").write_bytes(gzip.compress(b"x" * 1_000_000) * 1000)
    with pytest.raises(InputError, match=r"line 1: .* characters in a line"):
        next(read_batches(tmp_path / "rows"))


def test_a_sheet_with_a_cell_in_its_far_corner_does_not_take_the_process_down(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("ROLLTUNE_MAX_BYTES", "1000000000")
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["CM1048576"] = "a", 1
    book.save(content)
    with pytest.raises(InputError, match=r"^rows is past the limit"):
        table_of(tmp_path, content.getvalue())


def test_repeated_text_in_parquet_is_measured_before_it_is_spelt_out(tmp_path, monkeypatch):
    monkeypatch.setenv("ROLLTUNE_MAX_BYTES", "100000000")
    frame = pd.DataFrame({"a": pd.Categorical.from_codes([0] * 1_000_000, ["x" * 500_000])})
    with pytest.raises(InputError, match="limit of 100,000,000 bytes"):
        table_of(tmp_path, FORMATS["parquet"](frame))
