"""A file as lines of text, which can be taken one by one or by the block."""

import io
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Self

from rolltune.roll.data.readers.decoding import GIVE_ENCODING, as_utf8
from rolltune.roll.data.readers.source import Source

_BLOCK, _EDGE = 2 << 20, 1 << 14
_USUAL_LINE, _MOST_GROWTH = 1 << 11, 16
_HEAD, _HEAD_LINES, _LONGEST_HEAD = 1 << 17, 24, 1 << 24
_BINARY = f"this is binary data, and not a format that rolltune reads. {GIVE_ENCODING}"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1e]")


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
    """A file as UTF-8 blocks of whole lines, each ending in \\n.

    `line` is the number of the last line taken. The first and last blocks are small, since titles
    and footers must be parsed row by row.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.line = 0
        self._unread = _blocks(source)
        self._ahead: deque[bytes] = deque()
        self._opened: deque[str] = deque()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        if not self._opened:
            if not self._block(0):
                raise StopIteration
            self._opened.extend(Lines(self._ahead.popleft().decode()))
            self._check_lines()
        self.line += 1
        return self._opened.popleft()

    @property
    def lines_left_in_block(self) -> int:
        return len(self._opened)

    def peek(self) -> str:
        """The upcoming lines, without consuming them: enough to detect the format and layout."""
        head, blocks = "".join(self._opened), count()
        while (len(head) < _HEAD or head.count("\n") < _HEAD_LINES) and len(head) < _LONGEST_HEAD:
            if not (block := self._block(next(blocks))):
                break
            head += block.decode()
        end = 0
        for _ in range(_HEAD_LINES):
            end = head.find("\n", end) + 1 or end
        head = head[: max(end, head.find("\n", _HEAD) + 1 or len(head))]
        if len(found := _CONTROL.findall(head)) > 1 + len(head) / 100:
            line = self.line + head.count("\n", 0, head.index(found[0])) + 1
            raise self.source.fault(line, _BINARY)
        return head

    def inner_blocks(self, most: int) -> list[bytes]:
        """Up to `most` of the next unopened blocks, never including the file's last block."""
        self._block(most)
        return list(self._ahead)[: max(min(most, len(self._ahead) - 1), 0)]

    def skip_block(self, lines: int) -> None:
        self._ahead.popleft()
        self.line += lines
        self._check_lines()

    def blocks(self) -> Iterator[tuple[int, list[str]]]:
        """The remaining blocks, each as its first line's number and its lines."""
        for line in self:
            first, lines = self.line, [text[:-1] for text in (line, *self._opened)]
            self.line += len(self._opened)
            self._opened.clear()
            yield first, lines

    def _block(self, position: int) -> bytes:
        while len(self._ahead) <= position:
            try:
                self._ahead.append(next(self._unread))
            except StopIteration:
                return b""
            except _Fault as fault:
                before = len(self._opened) + sum(block.count(b"\n") for block in self._ahead)
                raise self.source.fault(self.line + before + fault.line, fault.cause) from None
        return self._ahead[position]

    def _check_lines(self) -> None:
        # Blank lines cost time, so they count too, with room for one after every row.
        if self.source.is_whole:
            self.source.limits.check("rows", (self.line - 1000) / 2, self.source.name)


@dataclass
class _Fault(Exception):
    """An error in the text. `line` counts from the end of the blocks yielded so far."""

    line: int
    cause: str


def _blocks(source: Source) -> Iterator[bytes]:
    longest, rest = max(2 * source.limits.cell_length, 160 * source.limits.columns), b""
    for piece in _with_plain_line_ends(as_utf8(_pieces(source), source)):
        rest += piece
        if (position := rest.find(b"\0")) >= 0:
            raise _Fault(rest.count(b"\n", 0, position) + 1, _BINARY)
        # Hold back the tail of what has been read, so that the file's last block is small.
        if end := rest.rfind(b"\n", 0, max(len(rest) - _EDGE, 0)) + 1:
            yield rest[:end]
            rest = rest[end:]
        elif len(rest) > longest + _EDGE:
            raise _Fault(
                1,
                f"it is past the limit of {longest:,} characters in a line, which follows "
                "ROLLTUNE_MAX_COLUMNS and ROLLTUNE_MAX_CELL_LENGTH.",
            )
    # DOS ends a file with Ctrl-Z.
    if rest := rest.removesuffix(b"\x1a"):
        yield rest.removesuffix(b"\n") + b"\n"


def _pieces(source: Source) -> Iterator[bytes]:
    """The file's bytes, cut after a line where there is one nearby."""
    size = 2 * _EDGE
    while piece := source.stream.read(size):
        yield (piece := piece + source.stream.readline(size))
        # Each block has a cost for each column, so a wide table's blocks are larger.
        start = piece[: 16 * _EDGE]
        line = len(start) // (1 + max(start.count(b"\n"), start.count(b"\r")))
        size = _BLOCK * min(1 + line // _USUAL_LINE, _MOST_GROWTH)


def _with_plain_line_ends(pieces: Iterator[bytes]) -> Iterator[bytes]:
    follows_a_return = False
    for piece in pieces:
        piece = piece.removeprefix(b"\n") if follows_a_return else piece
        follows_a_return = piece.endswith(b"\r")
        yield piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in piece else piece
