"""Writing a file whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """A path to write, which replaces `out` only on success, so an error keeps the earlier file."""
    # A pipe or a device such as /dev/stdout must be written through, not replaced.
    is_device = out.absolute().parent in (Path("/dev"), Path("/dev/fd"))
    if (out.exists() and not out.is_file()) or is_device:
        yield out
        return
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=out.parent) as stage:
        yield Path(stage, out.name)
        Path(stage, out.name).replace(out)
