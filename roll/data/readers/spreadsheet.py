"""Excel and OpenDocument workbooks: choose the sheet, and read it as a delimited file."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from rolltune.roll.data.readers import delimited, sheet_export
from rolltune.roll.data.readers.dialect import Dialect
from rolltune.roll.data.readers.source import Source
from rolltune.roll.data.readers.text import Text
from rolltune.roll.data.tables.table import Table, loose_name
from rolltune.roll.errors import InputError, quoted

_LEAST_MEMORY = 1 << 30
# A sheet with this many times the cells of the next is the data, and the others are notes.
_CLEARLY_LARGER = 5


@dataclass(frozen=True)
class _Sheet:
    name: str
    path: str
    cells: int
    visible: bool


def read(source: Source) -> Iterator[Table]:
    folder = Path(source.stack.enter_context(tempfile.TemporaryDirectory()))
    sheets = _exported(source, folder)
    sheet = _chosen(source, sheets)
    text = _text(source, sheet)
    if len(sheets) > 1:
        source.part = sheet.name
        text.source.name = f"{source.name}, sheet {sheet.name!r}"
    return delimited.read_rows(text, Dialect(), delimited.layout_of(text, Dialect()), None)


def _exported(source: Source, folder: Path) -> list[_Sheet]:
    with (folder / "workbook").open("wb") as copy:
        shutil.copyfileobj(source.seekable(), copy)
    memory = str(max(source.limits.bytes, _LEAST_MEMORY))
    command = [sys.executable, "-P", sheet_export.__file__, copy.name, str(folder), memory]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(command, env=environment, capture_output=True, errors="replace")
    if done.returncode == 0:
        return [_Sheet(**sheet) for sheet in json.loads(done.stdout)]
    if "memory allocation" in done.stderr or "MemoryError" in done.stderr:
        raise source.limits.refusal("bytes", source.name)
    # A full temporary folder is not the workbook's fault.
    if found := re.search(r"^OSError: \[Errno (\d+)\]", done.stderr, re.MULTILINE):
        raise OSError(int(found[1]), os.strerror(int(found[1])), str(folder))
    cause = (done.stderr.strip() or "its parser crashed").splitlines()[-1].split(": ", 1)[-1]
    raise InputError(f"{source.name} is damaged, cut off, locked or not a workbook: {cause[:200]}.")


def _chosen(source: Source, sheets: list[_Sheet]) -> _Sheet:
    by_name = {sheet.name: sheet for sheet in sheets}
    if (wanted := source.wanted_sheet(list(by_name))) is not None:
        return by_name[wanted]
    filled = sorted((sheet for sheet in sheets if sheet.cells), key=lambda sheet: -sheet.cells)
    if not filled:
        raise InputError(f"{source.name} is empty.")
    rivals = [sheet for sheet in filled if sheet.visible] or filled
    if source.expected and len(rivals) > 1:
        matches = {sheet: _expected_columns(source, sheet) for sheet in rivals}
        rivals = [sheet for sheet in rivals if matches[sheet] == max(matches.values())]
    rivals = [sheet for sheet in rivals if sheet.cells * _CLEARLY_LARGER > rivals[0].cells]
    if len(rivals) > 1 and not source.takes_the_largest:
        raise InputError(
            f"{source.name} has tables on several sheets: {quoted(s.name for s in rivals)}. "
            "Name one with --sheet (`sheet` in a spec)."
        )
    if len(filled) > 1:
        source.notices.append(f"{source.name}: read the sheet {rivals[0].name!r}.")
    return rivals[0]


def _expected_columns(source: Source, sheet: _Sheet) -> int:
    with suppress(InputError):
        names = delimited.layout_of(_text(replace(source, notices=[]), sheet), Dialect()).names
        return len(source.expected.intersection(map(loose_name, names)))
    return 0


def _text(source: Source, sheet: _Sheet) -> Text:
    stream = source.stack.enter_context(Path(sheet.path).open("rb"))  # noqa: SIM115
    return Text(replace(source, stream=stream, options=replace(source.options, encoding="utf-8")))
