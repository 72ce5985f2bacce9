"""`rolltune export`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from rolltune.roll.errors import InputError
from rolltune.service.cli import options


def export(
    model_dir: options.ModelDir,
    out: Annotated[Path, Option(metavar="FILE.onnx", help="Where to write the file.")],
) -> None:
    """Write a saved model as one ONNX file, which needs only onnxruntime.

    It takes the raw columns, and gives `score` and `prediction`. It is checked against the model
    before it is written.

    \b
    Example:
      rolltune export results/models/roll --out roll.onnx
    """
    from rolltune.roll.model.model_io import FILES, load_model

    model = load_model(model_dir)
    if out.exists() and any(out.samefile(model_dir / name) for name in FILES):
        raise InputError(f"--out: {out} is part of the model, which would be lost.")
    model.export(out)
    inputs = len(model.inputs.names)
    print(f"Wrote {out}, with {inputs:,} input(s). It agrees with the model.", file=sys.stderr)
