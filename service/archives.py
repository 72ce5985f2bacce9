"""Zipping and unzipping folders, for downloads over HTTP."""

import io
import zipfile
from pathlib import Path

from rolltune.roll.errors import RolltuneError


def zipped(folder: Path) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            archive.write(path, path.relative_to(folder))
    return content.getvalue()


def unzip(content: bytes, folder: Path) -> None:
    try:
        zipfile.ZipFile(io.BytesIO(content)).extractall(folder)
    except zipfile.BadZipFile as error:
        raise RolltuneError(f"The server's answer is not a whole zip: {error}") from error
