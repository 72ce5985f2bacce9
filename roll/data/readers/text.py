"""A file as lines of text, which can be taken one by one or by the block."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import Self

from rolltune.roll.data.readers.source import Source
from rolltune.roll.errors import InputError

_BLOCK, _HEAD, _HEAD_LINES = 4 << 20, 1 << 18, 24
# No block reaches into the end of the file, where a footer may be.
_RESERVE = 1 << 15
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1e]")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return bytes(error.object[error.start : error.end]).decode("cp1252", "replace"), error.end


# A file may be plain ASCII for a gigabyte, and only then show that it is not UTF-8.
codecs.register_error("rolltune-windows-1252", _as_windows_1252)


class Lines:
    """The lines of a piece of a `Text`, numbered as they are there."""

    def __init__(self, piece: str, lines_before: int = 0) -> None:
        self.line = lines_before
        self._piece = piece

    def __iter__(self) -> Iterator[str]:
        for line in io.StringIO(self._piece):
            self.line += 1
            yield line


class Text:
    """Every line ends in \\n. `line` is the number of the last one taken."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.line = 0
        encoding = _encoding(source.head)
        errors = "rolltune-windows-1252" if encoding == "utf-8-sig" else "strict"
        self._file = source.stack.enter_context(io.TextIOWrapper(source.stream, encoding, errors))
        self._buffer, self._at, self._has_ended = "", 0, False
        self._longest_line = max(2 * source.limits.cell_length, 160 * source.limits.columns)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        if not self._fill(1):
            raise StopIteration
        start, self._at = self._at, self._buffer.index("\n", self._at) + 1
        self.line += 1
        return self._buffer[start : self._at]

    def peek(self) -> str:
        """The next lines, enough to judge the file by."""
        self._fill(_HEAD)
        end = self._at
        for _ in range(_HEAD_LINES):
            end = self._buffer.find("\n", end) + 1 or end
        head = self._buffer[self._at : max(end, self._end_of_line(self._at + _HEAD))]
        if len(found := _CONTROL.findall(head)) > 1 + len(head) / 100:
            raise self._not_text(self.line + head.count("\n", 0, head.index(found[0])) + 1)
        return head

    def next_block(self) -> str:
        """The next lines, not yet taken. Near the end of the file there are none."""
        available = self._fill(_BLOCK // 2 + _RESERVE) - _RESERVE
        last = self._buffer.rfind("\n", self._at, self._at + max(available, 0)) + 1
        end = min(last, self._end_of_line(self._at + _BLOCK))
        return self._buffer[self._at : end]

    def take(self, block: str, lines: int) -> None:
        self._at += len(block)
        self.line += lines
        self._check_lines()

    def blocks(self) -> Iterator[tuple[int, list[str]]]:
        """All that is left, as the number of a first line and the lines from there."""
        while self._fill(1):
            block = self._buffer[self._at : self._end_of_line(self._at + _BLOCK)]
            first, lines = self.line + 1, block[:-1].split("\n")
            self.take(block, len(lines))
            yield first, lines

    def _end_of_line(self, position: int) -> int:
        return self._buffer.find("\n", position) + 1 or len(self._buffer)

    def _check_lines(self) -> None:
        # Blank lines cost time too, and a file may have one after every row.
        if self.source.is_whole:
            self.source.limits.check("rows", (self.line - 1000) / 2, self.source.name)

    def _fill(self, wanted: int) -> int:
        """The buffer holds whole lines only. Returns how much of it has not been taken."""
        while len(self._buffer) - self._at < wanted and not self._has_ended:
            self._check_lines()
            self._buffer, self._at = self._buffer[self._at :], 0
            try:
                piece, rest = self._file.read(_BLOCK), self._file.readline(self._longest_line)
            except UnicodeError as error:
                raise InputError(f"{self.source.name} is damaged or cut off: {error}.") from error
            if not rest.endswith("\n") and len(rest) < self._longest_line:
                self._has_ended = True
                # DOS ends a file with Ctrl-Z.
                piece, rest = (piece + rest).removesuffix("\x1a"), ""
                rest = "\n" if piece and not piece.endswith("\n") else ""
            self._buffer = "".join((self._buffer, piece, rest))
            if (position := self._buffer.find("\0")) >= 0:
                raise self._not_text(self.line + self._buffer.count("\n", 0, position) + 1)
            if len(rest) >= self._longest_line:
                raise self.source.fault(
                    self.line + self._buffer.count("\n", 0, -1) + 1,
                    f"it is past the limit of {self._longest_line:,} characters in a line, which "
                    "follows ROLLTUNE_MAX_COLUMNS and ROLLTUNE_MAX_CELL_LENGTH.",
                )
        return len(self._buffer) - self._at

    def _not_text(self, line: int) -> InputError:
        return self.source.fault(
            line, "this is binary data, not text, and not a format that rolltune reads."
        )


def _encoding(head: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    for encoding, high, low in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
        if head[high::2].count(0) > len(head) / 3 and 0 not in head[low::2]:
            return encoding
    return "utf-8-sig"
