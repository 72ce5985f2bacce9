"""`rolltune inspect`."""

from functools import partial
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
    test: options.Test = None,
    test_sheet: options.TestSheet = None,
    ignore: options.Ignore = None,
    weight: options.Weight = None,
    value: options.Value = None,
    group: options.Group = None,
    time: options.Time = None,
    gap: options.Gap = None,
    outer_folds: options.OuterFolds = None,
    threshold: options.Threshold = None,
    spec: options.SpecFile = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    decimal: options.Decimal = None,
    date_order: options.DateOrder = None,
    encoding: options.Encoding = None,
    as_json: options.AsJson = False,
) -> None:
    """Show how a file is read, and whether it has enough rows.

    Give it the flags that you will give tune: groups and times change the answer.

    \b
    Example:
      rolltune inspect payments.xlsx --label is_fraud --fpr 0.001
    """
    flags, objective = options.spec_flags(locals())
    from rolltune.service.cli.spec_file import build_spec

    job_spec = build_spec(spec, flags, objective, own_label=lambda _spec: "")

    from rolltune.roll.data.readers import read_table
    from rolltune.service.cli import display, summary
    from rolltune.tuners.preparation.inspection import inspect_table
    from rolltune.tuners.preparation.prepare import read_tables

    read_test = partial(read_table, test) if test else None
    table, test_table = read_tables(job_spec, partial(read_table, file), read_test)
    inspection = inspect_table(table, job_spec, test_table, guesses_label=not job_spec.label)
    display.warn(inspection.warnings)
    if as_json:
        print(inspection.model_dump_json(indent=2))
    else:
        summary.summarise_inspection(file.name, inspection)
