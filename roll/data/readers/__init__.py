"""From a file to a table. Formats are told by their content, whatever the file is called."""

import gzip
import hashlib
import io
import zlib
from dataclasses import replace
from pathlib import Path

from rolltune.roll.data.readers.delimited import read_delimited
from rolltune.roll.data.table import Table
from rolltune.roll.errors import InputError

MAX_BYTES = 2 << 30

_GZIP_SIGNATURE = b"\x1f\x8b"
_UNREAD_FORMATS = {
    b"PAR1": "a Parquet file",
    b"ARROW1": "a Feather file",
    b"PK\x03\x04": "a spreadsheet or a zip archive",
    b"\xd0\xcf\x11\xe0": "a spreadsheet",
    b"\xfd7zXZ": "an xz archive",
}


def read_table(path: Path, name: str | None = None) -> Table:
    """Read a CSV file, gzipped or not. Messages call it `name`, or by its path."""
    name = name or str(path)
    try:
        with path.open("rb") as file:
            stored = _read_within_limit(file, name)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error
    content = _gunzip(stored, name) if stored.startswith(_GZIP_SIGNATURE) else stored
    for signature, description in _UNREAD_FORMATS.items():
        if content.startswith(signature):
            raise InputError(f"{name} is {description}. Save it as CSV or gzipped CSV.")
    return replace(read_delimited(content, name), file_hash=hashlib.sha256(stored).hexdigest())


def _gunzip(stored: bytes, name: str) -> bytes:
    try:
        return _read_within_limit(gzip.GzipFile(fileobj=io.BytesIO(stored)), name)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged or cut-off gzip file: {error}.") from error


def _read_within_limit(stream: io.BufferedIOBase, name: str) -> bytes:
    content = io.BytesIO()
    while content.write(stream.read(1 << 24)):
        if content.tell() > MAX_BYTES:
            raise InputError(f"{name} holds more than the limit of {MAX_BYTES:,} bytes.")
    return content.getvalue()
