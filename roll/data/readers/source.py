"""Opening a file, and unpacking it within the limits."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow.compute as pc

from rolltune.roll.data.tables.cells import is_text
from rolltune.roll.data.tables.limits import Limits
from rolltune.roll.data.tables.table import ReadOptions, Table, loose_name
from rolltune.roll.errors import InputError, os_error_as_input_error, quoted, suggest

_PIECE, _HEAD = 1 << 20, 512
_MOST_COMPRESSION_LAYERS = 3
_HARMLESS_BYTES = 64 << 20
_COMPRESSIONS: dict[str, tuple[bytes, Callable[[IO[bytes]], Any]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh[1-9](1AY&SY|\x17rE8P)", bz2.open),
    "xz": (rb"\xfd7zXZ\x00", lzma.open),
}
_DAMAGE = OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile
# zipfile also raises these, for a password, an unsupported method, or a broken directory.
_ZIP_FAULTS = *_DAMAGE, RuntimeError, ValueError, OverflowError
_WORKBOOK_PART = re.compile(r"([^/]+/)?workbook\.(xml|bin)|content\.xml", re.IGNORECASE)
_HIDDEN = re.compile(r"(^|/)(__MACOSX/|\.[^./])|/$")
_ABOUT_THE_DATA = re.compile(
    r"(^|/)(readme[^/]*|licen[cs]e(\.txt)?)$|\.(md|pdf|names)$", re.IGNORECASE
)


@dataclass
class Source:
    """An open, decompressed file, with the options for its reader and the reader's notices."""

    name: str
    stream: io.BufferedReader
    suffix: str
    options: ReadOptions
    limits: Limits
    expected: frozenset[str]
    any_sheet: bool
    is_whole: bool
    stack: ExitStack
    # The size of the file as it is stored, if it is read whole.
    stored_size: int | None = None
    file_hash: Future[str] | None = None
    part: str | None = None
    notices: list[str] = field(default_factory=list)

    @property
    def head(self) -> bytes:
        return self.stream.peek(_HEAD)[:_HEAD]

    def drain(self) -> tuple[str, ...]:
        notices, self.notices[:] = tuple(self.notices), []
        return notices

    def fault(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line:,}: {cause}")

    def ragged_row(self, line: int, found: int, width: int, *, has_header: bool) -> InputError:
        counted = "the header names" if has_header else "the other rows have"
        cause = f"found {found:,} value(s), but {counted} {width:,} column(s)."
        return self.fault(line, f"{cause} The row is ragged or cut off.")

    def check_size(self, unpacked: float) -> None:
        """Refuse content of so many bytes if it is too large, or swells too much from the file."""
        self.limits.check("bytes", unpacked, self.name)
        if self.stored_size and unpacked > _HARMLESS_BYTES:
            self.limits.check("expansion", unpacked / self.stored_size, self.name)

    def with_checked_cells(self, table: Table) -> Table:
        for name, cells in table.dense.items():
            if is_text(cells) and cells.nbytes > self.limits.cell_length:
                longest = pc.max(pc.utf8_length(cells)).as_py()
                self.limits.check("cell_length", longest, f"{self.name}, column {name!r},")
        return table

    def seekable(self) -> io.BufferedReader:
        """The stream, first copied to a temporary file if it cannot seek, as when decompressing."""
        if not self.stream.seekable():
            copy = self.stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            while piece := self.stream.read(_PIECE):
                copy.write(piece)
                self.check_size(copy.tell())
            copy.flush()
            copy.raw.seek(0)
            self.stream = io.BufferedReader(copy.raw)
        return self.stream

    def refuse_sheet(self) -> None:
        if self.options.sheet is not None and not self.any_sheet:
            raise InputError(f"sheet: {self.name} is not a workbook, so it has no sheets.")

    def wanted_sheet(self, names: Sequence[str]) -> str | None:
        """The sheet among `names` that the user asked for, by name or by position, if any."""
        if (wanted := self.options.sheet) is None:
            return None
        found = [name for name in names if name == wanted]
        found += [name for name in names if loose_name(name) == loose_name(wanted)]
        found += [name for number, name in enumerate(names, 1) if str(number) == wanted]
        if not found and not self.any_sheet:
            raise InputError(f"sheet: {self.name} has no {wanted!r}. {suggest(wanted, names)}")
        return next(iter(found), None)

    @property
    def takes_the_largest(self) -> bool:
        return self.any_sheet and self.options.sheet is None and not self.expected


class _Unpacking(io.RawIOBase):
    """Wraps a decompressing stream, and turns its failures into an `InputError`."""

    def __init__(self, packed: IO[bytes], fault: str) -> None:
        self._packed, self._fault = packed, fault

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            piece = self._packed.read(len(buffer))
        except _DAMAGE as error:
            raise InputError(f"{self._fault}: {error}.") from error
        buffer[: len(piece)] = piece
        return len(piece)


@contextmanager
def open_source(
    path: Path,
    name: str | None,
    options: ReadOptions | None,
    expected: Sequence[str],
    *,
    any_sheet: bool,
    whole: bool,
) -> Iterator[Source]:
    """Open a file and unwrap its compression.

    If it will be read `whole`, its size is checked first, so a file that is too large costs no
    memory.
    """
    name, limits = name or str(path), Limits.from_environment()
    with ExitStack() as stack:
        with os_error_as_input_error(f"Cannot read {name}"):
            stream = stack.enter_context(path.open("rb"))
        source = Source(
            name,
            stream,
            _suffix(name),
            options or ReadOptions(),
            limits,
            frozenset(map(loose_name, expected)),
            any_sheet,
            whole,
            stack,
        )
        if whole:
            stored = source.seekable()
            source.stored_size = stored.seek(0, io.SEEK_END)
            source.check_size(source.stored_size)
            stored.seek(0)
            thread = stack.enter_context(ThreadPoolExecutor(1))
            source.file_hash = thread.submit(_hash, os.dup(stored.fileno()))
        for _ in range(_MOST_COMPRESSION_LAYERS):
            if not _unpack(source):
                break
            if whole:
                source.seekable()
        yield source


def _hash(descriptor: int) -> str:
    """The file's SHA-256. `pread` leaves the offset alone, so the file can be parsed meanwhile."""
    digest, position = hashlib.sha256(), 0
    try:
        while piece := os.pread(descriptor, _PIECE, position):
            digest.update(piece)
            position += len(piece)
    finally:
        os.close(descriptor)
    return digest.hexdigest()


def _suffix(name: str) -> str:
    return PurePosixPath(re.sub(r"\.(gz|bz2|xz|zip)$", "", name.lower())).suffix


def _unpack(source: Source) -> bool:
    for kind, (signature, opener) in _COMPRESSIONS.items():
        if re.match(signature, source.head):
            _switch_to(opener(source.stream), source, kind)
            return True
    return source.head.startswith((b"PK\x03\x04", b"PK\x05\x06")) and _unzip(source)


def _unzip(source: Source) -> bool:
    stream = source.seekable()
    try:
        archive = zipfile.ZipFile(stream)
        if any(map(_WORKBOOK_PART.fullmatch, archive.namelist())):
            source.check_size(sum(member.file_size for member in archive.infolist()))
            stream.seek(0)
            return False
        member = _member(source, archive)
        if source.is_whole:
            source.check_size(archive.getinfo(member).file_size)
        _switch_to(archive.open(member), source, "zip")
    except InputError:
        raise
    except _ZIP_FAULTS as error:
        raise InputError(f"{_damaged(source, 'zip')}: {error}.") from error
    source.suffix = _suffix(member)
    return True


def _member(source: Source, archive: zipfile.ZipFile) -> str:
    every = [name for name in archive.namelist() if not _HIDDEN.search(name)]
    if not every:
        raise InputError(f"{source.name} is an archive with no table in it.")
    names = [name for name in every if not _ABOUT_THE_DATA.search(name)] or every
    if source.options.sheet in every:
        names = [*dict.fromkeys([*names, source.options.sheet])]
    elif len(names) == 1:
        return names[0]
    if wanted := source.wanted_sheet(names):
        source.options, source.part = replace(source.options, sheet=None), wanted
        return wanted
    if source.takes_the_largest:
        return max(names, key=lambda name: archive.getinfo(name).file_size)
    raise InputError(
        f"{source.name} holds several files: {quoted(names)}. "
        "Name one with --sheet (`sheet` in a spec)."
    )


def _switch_to(packed: IO[bytes], source: Source, kind: str) -> None:
    source.stack.enter_context(packed)
    source.stream = io.BufferedReader(_Unpacking(packed, _damaged(source, kind)), _PIECE)


def _damaged(source: Source, kind: str) -> str:
    return f"{source.name} is a damaged or cut-off {kind} file"
