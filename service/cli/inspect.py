"""`rolltune inspect`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolltune.service.cli import options


def inspect(
    file: Annotated[Path, Argument(help="A table: CSV, Excel, Parquet and others.")],
    label: Annotated[
        str | None, Option(metavar="COL", help="The column of the classes. Default: the likeliest.")
    ] = None,
    positive: options.Positive = None,
    fpr: options.Fpr = None,
    tpr: options.Tpr = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    decimal: options.Decimal = None,
    date_order: options.DateOrder = None,
    encoding: options.Encoding = None,
    as_json: options.AsJson = False,
) -> None:
    """Show how a file is read, and whether it has enough rows.

    \b
    Example:
      rolltune inspect payments.xlsx --label is_fraud --fpr 0.001
    """
    from rolltune.tuners.spec import Spec

    given = {"label": label or "", "positive": positive, "objective": {"fpr": fpr, "tpr": tpr}}
    spec = Spec.parse(given | options.reading(sheet, header, decimal, date_order, encoding))

    from rolltune.roll.data.readers import read_table
    from rolltune.service.cli import display, summary
    from rolltune.tuners.preparation.inspection import inspect_table

    table = read_table(file, options=spec.read_options, expected=[label] if label else [])
    inspection = inspect_table(table, spec, guesses_label=not label)
    display.warn(inspection.warnings)
    if as_json:
        print(inspection.model_dump_json(indent=2))
    else:
        summary.summarise_inspection(file.name, inspection)
