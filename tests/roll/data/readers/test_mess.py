import csv
import re

import pandas as pd
import pytest

from rolltune.roll import InputError
from rolltune.roll.data.readers import text
from support.files import listed, sample, table_of, values_of

FRAME = sample()
CLEAN = FRAME.to_csv(index=False)
HEADER, _, BODY = CLEAN.partition("\n")


def amounts(spell, separator=","):
    spelt = FRAME["amount"].map(spell, na_action="ignore")
    return FRAME.assign(amount=spelt).to_csv(index=False, sep=separator)


def german(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


def days(spelling):
    return FRAME.to_csv(index=False, date_format=spelling)


SAVED_AGAIN = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n") + "\x1a",
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "separate accents": CLEAN.replace("ö", "o\u0308", 3),
    "decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "hint for Excel": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "single quotes": FRAME.to_csv(index=False, quotechar="'", quoting=csv.QUOTE_NONNUMERIC),
    "backslashes": FRAME.to_csv(index=False, quoting=csv.QUOTE_NONE, escapechar="\\"),
    "spaces around values": re.sub(",(?! IL)", " , ", CLEAN),
    "thousands": amounts("{:,.2f}".format),
    "thousands with points": amounts(german, ";"),
    "thousands with spaces": amounts(lambda n: german(n).replace(".", "\u202f"), ";"),
    "thousands with apostrophes": amounts(lambda n: f"CHF {n:,.2f}".replace(",", "'")),
    "dollars": amounts(lambda n: f"(${-n:,.2f})" if n < 0 else f"${n:,.2f}"),
    "euros": amounts(lambda n: f"{german(n)}\xa0€", ";"),
    "percent": amounts(lambda n: f"{n * 100:.0f}%"),
    "units": amounts("{} kg".format),
    "exponents": amounts("{:+.8E}".format),
    "minus signs": amounts(lambda n: str(n).replace("-", "\N{MINUS SIGN}")),
    "trailing minus": amounts(lambda n: f"{-n}-" if n < 0 else str(n)),
    **{
        f"missing as {gap}": FRAME.to_csv(index=False, na_rep=gap)
        for gap in ("NA", "n/a", "#N/A", "NaN", "NULL", "None", "?", "-", ".", "<null>", "#DIV/0!")
    },
    **{
        spelling: days(spelling)
        for spelling in (
            *("%d/%m/%Y", "%-m/%-d/%y", "%d.%m.%Y", "%Y/%m/%d", "%Y%m%d", "%d %b %Y", "%d-%b-%y"),
            *("%A, %B %-d, %Y", "%Y-%m-%dT02:30:00+02:30", "%m/%d/%Y 12:00:00 AM"),
            *(
                "%y/%m/%d",
                "%d%b%Y:00:00:00",
                "%d-%b-%y 12.00.00.000 AM",
                "%d. %m. %Y",
                "%Y%m%d000000",
            ),
        )
    },
    "title": "Payments, all branches\n\n" + CLEAN,
    "padded title": "Payments,,,,,\nExported:,2025-03-01,,,,\n,,,,,\n" + CLEAN,
    "comments": f"# made, up\n{HEADER}\n# more\n{BODY}",
    "groups above the names": "Money,,When,Where,,Outcome\n" + CLEAN,
    "units below the names": f"{HEADER}\nEUR,pieces,date,,,\n{BODY}",
    "blank rows": "\n \n" + CLEAN.replace("\n", "\n\n", 9).replace("\n", "\n,,,,,\n", 3),
    "every other line blank": CLEAN.replace("\n", "\r\r\n"),
    "note": CLEAN + "\nSource: our ledger\n(60 rows)\n",
    "padded note": CLEAN + "Made up for the test,,,,,\n,,,,,\n",
    "totals": CLEAN + "Total,120,,,,\n",
    "thin rows after a gap": CLEAN + ",,,,,\n,120,,,,\n5.5,2,,,,\n",
    "header again": CLEAN.replace("ok\n", f"ok\n{HEADER}\n", 1),
    "separator at the end": CLEAN.replace("\n", ",\n"),
    "separator at the end of rows": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "index": FRAME.to_csv(),
    "R's row names": FRAME.rename(index=str).to_csv(
        index_label=False, quoting=csv.QUOTE_NONNUMERIC
    ),
    "joined files' indices": pd.concat([FRAME[:45], FRAME[45:].reset_index(drop=True)]).to_csv(),
    "joined files' marks": "\ufeff" + CLEAN.replace("ok\n", f"ok\n\ufeff{HEADER}\n", 1),
    "NumPy's header": "# " + CLEAN,
    "rule": f"{HEADER}\n------+-----\n{BODY}",
    "sums after a gap": CLEAN + ",,,,,\n150.5,120,,,,15\n",
    "several summaries": CLEAN + "Total (60),120,-,,,\nAverage,2,,,,\nMax,4,,,,\n",
    "short notes": CLEAN + "Unaudited,,,,,\nFinance team,,,,,\n",
    "small print": CLEAN + "Confidential\nFigures are provisional, and may change.\n",
    "note at the side": CLEAN.replace("\n", ",\n").replace("ok,\n", "ok,check this\n", 1),
    "database's nulls": FRAME.to_csv(
        index=False, na_rep="NULL", quoting=csv.QUOTE_NONE, escapechar="\\"
    ).replace("NULL", "\\N"),
}


@pytest.fixture(params=["line by line", "in blocks"])
def blocks(request, monkeypatch):
    if request.param == "in blocks":
        monkeypatch.setattr(text, "_BLOCK", 300)
        monkeypatch.setattr(text, "_EDGE", 150)


@pytest.mark.usefixtures("blocks")
@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, way):
    assert values_of(table_of(tmp_path, SAVED_AGAIN[way])) == listed(FRAME)


def test_what_is_skipped_is_said(tmp_path):
    assert table_of(tmp_path, CLEAN).notices == ()
    assert table_of(tmp_path, "Payments\n" + CLEAN + "Total,120,,,,\n").notices == (
        "rows: skipped line 1 ('Payments'), above the table's rows.",
        "rows: skipped line 63 ('Total 120'), below the table.",
    )


@pytest.mark.parametrize(
    "columns", [list(FRAME), ["amount", "count"], ["town", "country", "label"]]
)
def test_a_missing_header_is_noticed(tmp_path, columns):
    table = table_of(tmp_path, "|a title\n" + FRAME[columns].to_csv(index=False, header=False))
    assert list(values_of(table).values()) == list(listed(FRAME[columns]).values())
    assert "no header" in table.notices[-1]
    assert table_of(tmp_path, FRAME[columns].to_csv(index=False)).columns == columns


@pytest.mark.parametrize("names", [["0", "1", "2"], ["2019", "2020", "class"], ["size", "1", "2"]])
def test_numbers_can_be_names(tmp_path, names):
    frame = FRAME[["amount", "count", "label"]].set_axis(names, axis=1)
    assert table_of(tmp_path, frame.to_csv(index=False)).columns == names


def test_the_user_can_settle_the_header(tmp_path):
    assert table_of(tmp_path, "400,410\n1,2\n3,4\n", header=True).columns == ["400", "410"]
    assert len(table_of(tmp_path, "a,b\nc,d\ne,f\n", header=False)) == 3


@pytest.mark.parametrize(
    "content",
    [
        "name,town,n\nAl,Ulm,1\nBo,Ulm,2\nTotal,Ulm,3\n",
        "a,b,c,d,e\n1,2,3,4,5\n1,2,3,4,5\n7,,,,\n",
        "a,b,c\noops,1,x\n2,3,x\n4,5,y\n",
        "a,b,c\n,,x\n2,3,x\n4,5,y\n",
        "id,n\n#1,5\n#2,6\n#3,7\n",
        "1,a\n2,a\noops,c\n",
        "name,a,b\nAl,1,2\nCy,3,4\nMax,5,6\n",
        "Monthly churn export\na\tb\tc\n1\t2\t3\n4\t5\t6\n7\t8\t9\nSource: our ledger\n",
        "0.5,1.7,anomaly\n2,3,normal\n4,5,normal\n",
        "name,a,b\nAl,1,2\nCy,3,4\nCount Basie,5,6\n",
        "name,a,b,c\nAl,1,2,3\nCy,3,4,5\nBo Lee,,,\n",
        'a\n""\n1\n""\n',
        'id,n,address,y\n1,2,"Flat 2, 10 High St,\nLeeds, UK",0\n2,3,x,1\n3,4,y,0\n',
        "card,y\n4111 1111 2222 1000,0\n4111 1111 2222 1001,1\n4111 1111 2222 1002,0\n",
        'size,part\n1,5" nail\n2,"two\nlines"\n3,x\n',
    ],
)
def test_odd_rows_of_data_are_kept(tmp_path, content):
    assert len(table_of(tmp_path, content)) == 3


@pytest.mark.usefixtures("blocks")
@pytest.mark.parametrize(
    ("first", "last", "is_data"),
    [
        ("partial", "total,90000,1", True),
        ("partial", "total,90000,", True),
        ("partial", "Total,4950,50", False),
        ("partial", "Total,4950,", False),
        ("total", "total,4950,50", True),
        ("average", "average,7,", True),
        ("partial", "Finance team,,", False),
    ],
)
def test_a_last_row_is_judged_by_the_whole_column(tmp_path, first, last, is_data):
    rows = "".join(f"{'partial' if n else first},{n},{n % 2}\n" for n in range(100))
    table = table_of(tmp_path, f"loss,amount,fraud\n{rows}{last}\n")
    assert len(table) == 100 + is_data
    assert ["line 102" in notice for notice in table.notices] == [True] * (first == "partial")


def test_a_lone_last_cell_that_could_be_data_is_kept_with_a_notice(tmp_path):
    table = table_of(tmp_path, "name,a,b,c\nAl,1,2,3\nCy,3,4,5\nFinance team,,,\n")
    assert len(table) == 3 and "line 4 ('Finance team') and what follows" in table.notices[0]


def test_a_row_of_zeros_and_ones_is_no_header_for_columns_called_0_and_1(tmp_path):
    assert len(table_of(tmp_path, "0,1,1\n1,0,1\n", expected=["0", "1", "2"])) == 2


def test_repeated_and_empty_names_are_told_apart(tmp_path):
    table = table_of(tmp_path, ",a,a,a.1,\n0.5,1,2,3,4\n0.7,5,6,7,8\n")
    assert list(values_of(table)) == ["Unnamed: 0", "a.2", "a.3", "a.1", "Unnamed: 4"]
    with pytest.raises(InputError, match="Several have that name"):
        table.find("a", "label")


def test_one_column_may_have_gaps_and_decimal_commas(tmp_path):
    assert values_of(table_of(tmp_path, "\nx\n1,5\n\n2\n\n")) == {"x": [1.5, None, 2]}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a;b\n1.250;1,5\n2.000;2\n", [1250, 2000]),
        ("a;b\n1.250;1.5\n2.000;2\n", [1.25, 2]),
        ("a;b\n1,250;1\n0,500;2\n", [1.25, 0.5]),
        ('a,b\n"1,250",1\n"2,000",2\n', [1250, 2000]),
        ('a,b\n"1,25,000",1\n2,2\n', [125_000, 2]),
        (
            "a,b\n01/02/2024,13/02/2024\n02/02/2024,14/02/2024\n",
            [*pd.date_range("2024-02-01", periods=2)],
        ),
    ],
)
def test_other_cells_settle_what_could_be_read_two_ways(tmp_path, content, expected):
    assert values_of(table_of(tmp_path, content))["a"] == expected


@pytest.mark.parametrize(
    ("separator", "mark", "other"), [(",", ",", "1,2"), (";", ".", "251.1"), ("\t", ".", "x")]
)
def test_many_grouped_numbers_outweigh_an_odd_cell_or_column(tmp_path, separator, mark, other):
    costs = list(range(300, 9000, 97))
    spelt = [f"{cost:,}".replace(",", mark) for cost in costs] + [f"12{mark}50"]
    frame = pd.DataFrame({"cost": spelt, "code": other})
    assert values_of(table_of(tmp_path, frame.to_csv(index=False, sep=separator)))["cost"] == [
        *costs,
        12.5,
    ]


@pytest.mark.parametrize("dialect", [{"sep": "\t"}, {"sep": ";", "decimal": ","}])
def test_three_decimals_beside_whole_numbers_are_no_thousands(tmp_path, dialect):
    weights = [n + (n % 10 > 0) * 0.125 for n in range(1, 100)]
    content = pd.DataFrame({"price": 0.25, "weight": weights}).to_csv(
        index=False, float_format="%g", **dialect
    )
    assert values_of(table_of(tmp_path, content))["weight"] == weights


def test_expected_names_find_the_header_of_a_tiny_file(tmp_path):
    content = "Account,123\nFrom,2024-01-01\nTo,2024-02-01\n\na,b,c\n1,2,3,\n"
    table = table_of(tmp_path, content, expected=["a", "b", "c"])
    assert (table.columns, len(table)) == (["a", "b", "c"], 1)


def test_what_is_truly_ambiguous_names_the_option(tmp_path):
    numbers, dates = "a;b\n7;1\n1,250;2\n", "a,b\n01/01/2024,1\n01/02/2024,2\n"
    with pytest.raises(InputError, match=r"rows, row 2: in column 'a', '1,250' .*--decimal"):
        values_of(table_of(tmp_path, numbers))
    with pytest.raises(
        InputError, match=r"rows, row 2: in column 'a', '01/02/2024' .*--date-order"
    ):
        values_of(table_of(tmp_path, dates))
    assert [values_of(table_of(tmp_path, numbers, decimal=m))["a"][1] for m in ".,"] == [1250, 1.25]
    months = [
        values_of(table_of(tmp_path, dates, date_order=o))["a"][1].month for o in ("dmy", "mdy")
    ]
    assert months == [2, 1]
