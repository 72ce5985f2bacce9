import numpy as np
import pandas as pd
import pytest

from rolltune.roll import InputError
from rolltune.roll.data.columns.feature_reader import FeatureReader
from rolltune.roll.data.columns.inference import understand
from rolltune.roll.data.tables.frames import table_from_data
from support.files import listed, table_of

RNG = np.random.default_rng(0)


def understood(**columns):
    table = table_from_data(pd.DataFrame(columns), "rows")
    return understand(table, table.columns, {})


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("ID", RNG.permutation(300) * 7, None),
        ("customerId", RNG.integers(0, 150, 300), None),
        ("first", np.arange(300) + 1, None),
        ("code", [f"c{n}" for n in range(300)], None),
        ("account_number", RNG.permutation(300) * 7777, None),
        ("calls_no", RNG.permutation(300) * 7, "numeric"),
        ("hour", ["04:30", "16:15:30"] * 150, "numeric"),
        ("same", [1] * 300, None),
        ("void", [None] * 300, None),
        ("store_id", RNG.integers(0, 9, 300), "numeric"),
        ("paid", RNG.permutation(300) * 7, "numeric"),
        ("flag", ["TRUE", "false"] * 150, "numeric"),
        ("shop", [f"shop {n % 140}" for n in range(300)], "categorical"),
        ("band", ["10-19", "20-29", "1st"] * 100, "categorical"),
        ("version", ["1.2.10", "1.3.11", "2.1.12"] * 100, "categorical"),
        ("wait", ["0:00:07", "1 day, 2:00:00", "PT5M"] * 100, "numeric"),
        ("grade", pd.Categorical([1, 2, 3] * 100), "categorical"),
        ("month", ["2024-01", "2024-02"] * 150, "datetime"),
        ("at", pd.date_range("2024", periods=300, freq="h", tz="Asia/Tokyo"), "datetime"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_column_gets_its_kind_or_is_left_out_with_a_notice(name, values, kind):
    found = understood(**{name: values})
    assert [column.kind for column in found.schema.columns] == [kind] * bool(kind)
    assert [f"Left out {name!r}" in notice for notice in found.notices] == [True] * (not kind)


@pytest.mark.parametrize("stray", ["many", "-inf", "1.2.3", np.inf])
def test_a_stray_cell_is_reported_with_its_row_and_counts_as_missing(stray):
    found = understood(size=[*np.arange(50) / 4, stray, 1.5])
    assert listed(found.features.frame)["size"][-3:] == [12.25, None, 1.5]
    assert found.notices[0].startswith(f"rows, row 51: column 'size' holds {str(stray)!r}")


@pytest.mark.parametrize(
    ("values", "notice"),
    [
        ([*range(9), "unknown"], "row 10: column 'c' holds 'unknown', so it is read as categories"),
        (["aa", "Aa", "b"], "'aa', 'Aa', which count as different"),
    ],
)
def test_a_doubtful_column_gets_a_notice(values, notice):
    (found,) = understood(c=values * 5).notices
    assert notice in found


def test_na_is_a_value_among_codes_and_a_gap_among_words():
    found = understood(
        country=["NA", "DE", "US", "N/A"],
        sex=["NA", "F", "M", "?"],
        debt=["NA", "none", "1.0", "some"],
    )
    assert listed(found.features.frame) == {
        "country": ["NA", "DE", "US", None],
        "sex": [None, "F", "M", None],
        "debt": [None, "none", "1", "some"],
    }


@pytest.mark.parametrize(
    ("others", "kind"),
    [
        (["V57", "V57", "E880", "250.1"], "categorical"),
        (["V57.1"] * 40, "categorical"),
        (["0001F", "0001F", "?"], "categorical"),
        (["O12"], "numeric"),
        (["O12", "n.k.", "tbd"], "numeric"),
    ],
)
def test_codes_with_letters_make_a_column_of_numbers_categorical(others, kind):
    found = understood(diagnosis=[*np.repeat(np.arange(400, 600), 4), *others])
    assert found.schema.columns[0].kind == kind and repr(others[0]) in found.notices[0]


def test_durations_in_any_spelling_are_seconds():
    spans = pd.to_timedelta(RNG.integers(-3e8, 3e8, 50), "ms")
    for spell in (str, pd.Timedelta.isoformat, lambda span: str(span.to_pytimedelta())):
        found = understood(wait=[*map(spell, spans)]).features.frame["wait"]
        np.testing.assert_allclose(found, spans.total_seconds(), atol=1e-9)


def read_later(folder, training, later):
    table = table_of(folder, training)
    reader = FeatureReader(understand(table, ["a"], {}).schema)
    return listed(reader.read(table_of(folder, later, "new")).frame)["a"], reader.notices()


@pytest.mark.parametrize(
    ("training", "later", "expected"),
    [
        ("a;b\n1.234,5;1\n7;2\n", "b,A \n1,1.234\n", [1234]),
        ("a;b\n1.234,5;1\n7;2\n", "b,a\n1,1.234\n2,12.5\n", [1.234, 12.5]),
        ("a,b\n1234.5,1\n7,2\n", "a;b\n1,234;1\n", [1234]),
        ("a,b\n1234.5,1\n7,2\n", "a;b\n1,234;1\n0,5;2\n", [1.234, 0.5]),
        ("a,b\n13/02/2024,1\n14/02/2024,2\n", "a,b\n01/02/2024,1\n", [pd.Timestamp("2024-02-01")]),
        ("a,b\n02/13/2024,1\n02/14/2024,2\n", "a,b\n01/02/2024,1\n", [pd.Timestamp("2024-01-02")]),
        ("a,b\nx,1\ny,2\n7,3\n", "a,b\n7,1\n", ["7"]),
        ("a,b\nNA,1\nDE,2\n", "a,b\nNA,1\n", ["NA"]),
        ("a,b\n1:30:00,1\n2:00:00,2\n", "a,b\nPT900S,1\n", [0.25]),
        ("a,b\n12.5,1\n30,2\n", "a,b\n25%,1\n", [25]),
        ("a,b\n0.125,1\n0.3,2\n", "a,b\n25%,1\n", [0.25]),
        ("a,b\n12.5%,1\n30%,2\n", "a,b\n25,1\n", [0.25]),
    ],
)
def test_a_later_file_is_read_as_training_was(tmp_path, training, later, expected):
    assert read_later(tmp_path, training, later)[0] == expected


def test_a_notation_that_changes_midway_is_refused_only_if_it_mattered(tmp_path):
    def last_batch(first):
        reader = FeatureReader(understand(table_of(tmp_path, "a\n0.5\n2\n"), ["a"], {}).schema)
        reader.read(table_of(tmp_path, f"a;b\n{first};1\n"))
        return listed(reader.read(table_of(tmp_path, "a;b\n2,5;1\n")).frame)["a"]

    assert last_batch("7") == [2.5]
    with pytest.raises(InputError, match=r"column 'a' is written another way.*--decimal"):
        last_batch("1,234")


def test_a_reading_that_is_a_thousand_times_off_gets_a_notice(tmp_path):
    values, (notice,) = read_later(tmp_path, "a;b\n1,5;1\n2,5;2\n", "a,b\n2.159,1\n")
    assert values == [2159] and "--decimal" in notice


def test_words_in_a_later_file_never_turn_numbers_into_categories(tmp_path):
    training = "a,b\n1,1\n2,2\n"
    values, (notice,) = read_later(tmp_path, training, "a,b\n1,1\nlots,2\n")
    assert values == [1, None] and "new, row 2: column 'a' holds 'lots'" in notice
    with pytest.raises(InputError, match="new, row 1: column 'a' holds 'low', and the model needs"):
        read_later(tmp_path, training, "a,b\nlow,1\nhigh,2\n")
