"""`rolltune predict`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolltune.roll.atomic import replacing
from rolltune.roll.errors import InputError, os_error_as_input_error
from rolltune.service.cli import options


def predict(
    model_dir: options.ModelDir,
    file: Annotated[Path, Argument(help="A table with the columns that the model uses.")],
    out: Annotated[Path, Option(metavar="FILE.csv", help="Where to write the scores.")],
    keep: Annotated[
        str | None, Option(metavar="COL,COL", help="Columns to copy to the output, such as an id.")
    ] = None,
    probability: Annotated[
        bool, Option("--probability", help="Add each row's probability of being positive.")
    ] = False,
    reasons: Annotated[
        int, Option(metavar="N", help="Add the N columns that raised a flagged row's score most.")
    ] = 0,
    top: Annotated[
        int | None, Option(metavar="N", help="Write only the N highest rows, with their numbers.")
    ] = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    decimal: options.Decimal = None,
    date_order: options.DateOrder = None,
    encoding: options.Encoding = None,
) -> None:
    """Score rows with a saved model.

    Writes `score` (higher means positive) and `prediction` (1 or 0) for each row, in order.

    \b
    Examples:
      rolltune predict results/models/roll new.csv --keep payment_id --out scores.csv
      rolltune predict results/models/roll new.csv --top 100 --reasons 3 --out queue.csv
    """
    if out.exists() and file.exists() and out.samefile(file):
        raise InputError(f"--out: {out} is the input file, which would be lost.")
    from rolltune.roll.data.readers import read_batches
    from rolltune.roll.model.model_io import load_model
    from rolltune.roll.model.predictions import write_predictions
    from rolltune.roll.model.review import Asked
    from rolltune.tuners.spec import Reading

    asked = Asked(probability, reasons, top, options.listed_names(keep) or ())
    reading = Reading.parse(options.reading(sheet, header, decimal, date_order, encoding))
    model = load_model(model_dir)
    tables = read_batches(file, reading.read_options, expected=model.columns)
    with (
        os_error_as_input_error(f"--out: Cannot write {out}"),
        replacing(out) as new,
        new.open("w", encoding="utf-8", newline="") as output,
    ):
        written = write_predictions(model, tables, asked, output)
    for notice in written.notices:
        print(f"Warning: {notice}", file=sys.stderr)
    rows = f"the {written.rows:,} highest" if top else f"{written.rows:,}"
    print(f"Flagged {written.flagged:,} of {rows} rows. Wrote {out}.", file=sys.stderr)
