"""`rolltune predict`."""

import sys
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolltune.roll.errors import InputError
from rolltune.service.cli.options import ModelDir


def predict(
    model_dir: ModelDir,
    file: Annotated[Path, Argument(help="A CSV file with the columns that the model uses.")],
    out: Annotated[Path, Option(metavar="FILE.csv", help="Where to write the scores.")],
) -> None:
    """Score rows with a saved model.

    Writes `score` (higher means positive) and `prediction` (1 or 0) for each row, in order.
    """
    if out.exists() and file.exists() and out.samefile(file):
        raise InputError(f"--out: {out} is the input file, which would be lost.")
    from rolltune.roll.model_io import load_model

    model = load_model(model_dir)
    with warnings.catch_warnings(record=True) as notices:
        scores = model.decision_function(file)
    for notice in notices:
        print(f"Warning: {notice.message}", file=sys.stderr)
    flags = model.flags(scores)
    rows = zip(scores.tolist(), flags.tolist(), strict=True)
    try:
        _write_whole(out, (f"{score!r},{flag}\n" for score, flag in rows))
    except OSError as error:
        raise InputError(f"--out: Cannot write {out}: {error.strerror}.") from error
    print(f"Flagged {flags.sum():,} of {len(flags):,} rows. Wrote {out}.", file=sys.stderr)


def _write_whole(out: Path, lines: Iterable[str]) -> None:
    def write(path: Path) -> None:
        with path.open("w") as file:
            file.write("score,prediction\n")
            file.writelines(lines)

    # A link, a pipe or a device such as /dev/stdout must be written through, not replaced.
    if out.is_symlink() or (out.exists() and not out.is_file()):
        write(out)
        return
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=out.parent) as stage:
        write(Path(stage, out.name))
        Path(stage, out.name).replace(out)
