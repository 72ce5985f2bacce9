"""Writers of a data frame in every format, by other libraries where there is one."""

import bz2
import gzip
import io
import lzma
import zipfile

import numpy as np
import pandas as pd
import xlwt

from rolltune.roll.data.columns.inference import understand
from rolltune.roll.data.readers import read_table
from rolltune.roll.data.tables.table import ReadOptions


def _written(write, **options):
    content = io.BytesIO()
    write(content, **options)
    return content.getvalue()


def workbook(sheets, engine="openpyxl", **options):
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine=engine) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, **options)
    return content.getvalue()


def _xls(frame):
    book, dates = xlwt.Workbook(), xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm:ss")
    sheet = book.add_sheet("rows")
    for row, values in enumerate([frame.columns, *frame.itertuples(index=False)]):
        for column, value in enumerate(values):
            if not pd.isna(value):
                sheet.write(row, column, value, *[dates] * isinstance(value, pd.Timestamp))
    return _written(book.save)


def _arff_value(value):
    if pd.isna(value):
        return "?"
    if isinstance(value, int | float):
        return repr(value)
    escaped = str(value).replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n")
    return f"'{escaped}'"


def _arff(frame, *, is_sparse=False, is_keel=False):
    lines = ["% A comment", "@RELATION rows"]
    for name, column in frame.items():
        kind = {"i": "integer", "f": "real", "M": "date"}.get(column.dtype.kind, "string")
        lines.append(
            f"@attribute {_arff_value(name)} {kind}{' [0, 9]' * (is_keel and kind == 'real')}"
        )
    lines += [f"@outputs {_arff_value(frame.columns[-1])}"] * is_keel + ["@data"]
    for row in frame.itertuples(index=False):
        if is_sparse:
            entries = (f"{n} {_arff_value(value)}" for n, value in enumerate(row) if value != 0)
            lines.append("{" + ",".join(entries) + "}")
        else:
            lines.append((", " if is_keel else ",").join(map(_arff_value, row)))
    return "\n".join(lines).encode()


FORMATS = {
    "csv": lambda frame: frame.to_csv(index=False).encode(),
    "tsv": lambda frame: frame.to_csv(index=False, sep="\t").encode(),
    "parquet": lambda frame: _written(frame.to_parquet),
    "feather": lambda frame: _written(frame.to_feather),
    "xlsx": lambda frame: workbook({"rows": frame}),
    "ods": lambda frame: workbook({"rows": frame}, "odf"),
    "xls": _xls,
    "jsonl": lambda f: _written(f.to_json, orient="records", lines=True, date_format="iso"),
    "json": lambda frame: _written(frame.to_json, orient="records", indent=1, date_format="iso"),
    "arff": _arff,
    "sparse arff": lambda frame: _arff(frame, is_sparse=True),
    "keel": lambda frame: _arff(frame, is_keel=True),
}
WORKBOOKS = "xlsx", "ods", "xls"


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


COMPRESSIONS = {
    "gz": lambda content: gzip.compress(content, mtime=0),
    "bz2": bz2.compress,
    "xz": lambda content: lzma.compress(content, preset=1),
    "zip": lambda content: zipped({"__MACOSX/._rows": "", "data/rows": content, "README": "Hello"}),
}


def sample(rows=60):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "amount": rng.normal(0, 3000, rows).round(2),
            "count": rng.integers(0, 5, rows),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 400, rows), "D"),
            "town": rng.choice(["Köln", "São Paulo", "O'Fallon, IL"], rows),
            "country": rng.choice(["DE", "NA", "US"], rows),
            "label": np.where(np.arange(rows) % 4 == 1, "fraud", "ok"),
        }
    )
    frame.loc[7::9, "amount"] = np.nan
    return frame


def table_of(folder, content, name="rows", expected=(), **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(folder / name, name, ReadOptions(**options), expected=expected)


def values_of(table):
    """Each usable column as a list, in which a gap is None."""
    return listed(understand(table, table.columns, {}).features.frame)


def listed(frame):
    return {n: [None if pd.isna(v) or v == "" else v for v in c] for n, c in frame.items()}
