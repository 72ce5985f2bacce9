"""From a file to a table. Formats are told by their content, whatever the file is called."""

import gzip
import zlib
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
    content = _unpacked(path, name)
    for signature, description in _UNREAD_FORMATS.items():
        if content.startswith(signature):
            raise InputError(f"{name} is {description}. Save it as CSV or gzipped CSV.")
    return read_delimited(content, name)


def _unpacked(path: Path, name: str) -> bytes:
    content = bytearray()
    try:
        with path.open("rb") as file:
            stream = (
                gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_SIGNATURE) else file
            )
            while block := stream.read(1 << 24):
                content += block
                if len(content) > MAX_BYTES:
                    raise InputError(f"{name} holds more than the limit of {MAX_BYTES:,} bytes.")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged or cut-off gzip file: {error}.") from error
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error
    return bytes(content)
