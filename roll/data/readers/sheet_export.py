"""A script that saves each sheet of a workbook as CSV. Arguments: WORKBOOK FOLDER MEMORY.

A few bytes can describe a sheet of billions of cells, and the parser aborts its process when an
allocation fails. So this runs in its own process, limited to MEMORY bytes, and imports nothing
heavy.
"""

import csv
import json
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from rolltune.roll.data.tables.cell_text import cell_text


def _rows(sheet: Any) -> Iterator[list[Any]]:
    """The sheet's rows. A cell that is merged over several rows is repeated in each."""
    merges: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        merges.setdefault(top, []).append((left - sheet.start[1], bottom))
    running: dict[int, tuple[Any, int]] = {}
    for number, row in enumerate(sheet.iter_rows()):
        running = {column: held for column, held in running.items() if held[1] >= number}
        for column, (value, _) in running.items():
            row[column] = value
        running |= {c: (row[c], end) for c, end in merges.get(number, []) if 0 <= c < len(row)}
        yield row


def export(workbook: Path, folder: Path) -> list[dict[str, Any]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with workbook.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    sheets: list[dict[str, Any]] = []
    for about in (about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet):
        sheet, path, cells = book.get_sheet_by_name(about.name), folder / f"{len(sheets)}.csv", 0
        with path.open("w", encoding="utf-8", newline="") as out:
            writer = csv.writer(out, lineterminator="\n")
            for row in _rows(sheet) if sheet.height else []:
                # With no line breaks in cells, CSV line numbers equal the sheet's row numbers.
                texts = [cell_text(value).replace("\n", " ").replace("\r", " ") for value in row]
                cells += len(texts) - texts.count("")
                writer.writerow(texts if any(texts) else [])
        is_visible = about.visible == SheetVisibleEnum.Visible
        sheets.append(
            {"name": about.name, "path": str(path), "cells": cells, "visible": is_visible}
        )
    return sheets


if __name__ == "__main__":
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[3]),) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    json.dump(export(Path(sys.argv[1]), Path(sys.argv[2])), sys.stdout)
