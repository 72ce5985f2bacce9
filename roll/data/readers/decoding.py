"""A text file's bytes as UTF-8, in pieces."""

import codecs
from collections.abc import Iterable, Iterator

from rolltune.roll.data.readers.source import Source
from rolltune.roll.errors import InputError

GIVE_ENCODING = "If it is text, name its encoding with --encoding (`encoding` in a spec)."

# Other single-byte encodings cannot be told from Windows-1252 by the few words of a table.
_DETECTED = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be", "cp1252"),
)


class Undecodable(InputError):
    pass


def as_utf8(pieces: Iterable[bytes], source: Source) -> Iterator[bytes]:
    """Recode the pieces. Unless the user names the encoding, the first that is not ASCII decides.

    That piece may follow a gigabyte of ASCII. It must not end within a UTF-8 character.
    """
    encoding, decoder, line = source.options.encoding, None, 1
    try:
        for piece in pieces:
            if encoding or not piece.isascii() or b"\0" in piece:
                encoding = encoding or _detected(piece)
                decoder = decoder or codecs.getincrementaldecoder(encoding)()
                # Concatenated files may each start with a byte-order mark.
                piece = decoder.decode(piece).replace("\ufeff", "").encode()
            line += piece.count(b"\n")
            yield piece
        if decoder:
            yield decoder.decode(b"", final=True).encode()
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        cause = f"this is binary data, cut off, or not {encoding}. {GIVE_ENCODING}"
        raise Undecodable(str(source.fault(line, cause))) from error


def _detected(piece: bytes) -> str:
    import chardet

    found = chardet.detect(
        piece, max_bytes=len(piece), include_encodings=_DETECTED, compat_names=False
    )
    return found["encoding"] or "utf-8"
