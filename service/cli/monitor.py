"""`rolltune monitor`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from rolltune.roll.errors import InputError, os_error_as_input_error
from rolltune.service.cli import options
from rolltune.tuners.logs import printable

if TYPE_CHECKING:
    from rolltune.roll.drift.findings import Drift

_DRIFTED = 3
_COLUMNS_SHOWN = 20


def monitor(
    model_dir: options.ModelDir,
    file: Annotated[Path, Argument(help="New rows, with the model's columns. No label is needed.")],
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Also write a page with plots.")
    ] = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    decimal: options.Decimal = None,
    date_order: options.DateOrder = None,
    encoding: options.Encoding = None,
    as_json: options.AsJson = False,
) -> None:
    """Check whether new rows still look like training's.

    Compares the alert rate and each column. The exit status is 3 if any has drifted.

    \b
    Example:
      rolltune monitor results/models/roll new.csv --report drift.html
    """
    if report and report.exists() and file.exists() and report.samefile(file):
        raise InputError(f"--report: {report} is the input file, which would be lost.")
    from rolltune.roll.data.readers import read_batches
    from rolltune.roll.model import drift_of
    from rolltune.roll.model.model_io import load_model
    from rolltune.service.cli import display
    from rolltune.tuners.spec import Reading

    reading = Reading.parse(options.reading(sheet, header, decimal, date_order, encoding))
    model = load_model(model_dir)
    drift = drift_of(model, read_batches(file, reading.read_options, expected=model.columns))
    display.warn(drift.warnings)
    if as_json:
        print(drift.model_dump_json(indent=2))
    else:
        _show(drift)
    if report:
        from rolltune.tuners.report.drift_page import render_drift

        with os_error_as_input_error(f"--report: Cannot write {report}"):
            report.parent.mkdir(parents=True, exist_ok=True)
            report.write_text(render_drift(drift, file.name), "utf-8")
        display.notices.print(f"Wrote {printable(str(report))}.")
    raise Exit(_DRIFTED if drift.drifted else 0)


def _show(drift: "Drift") -> None:
    from rolltune.roll.drift.evidence import percent
    from rolltune.roll.drift.findings import alert_sentence, headline
    from rolltune.service.cli.display import output
    from rolltune.service.cli.summary import new_table, show_table

    output.print(headline(drift), style="bold")
    output.print(alert_sentence(drift))
    for column in (column for column in drift.columns if column.drifted):
        output.print(printable(f"  {column.name}: {column.finding}"))
    table = new_table("Column", "Drift", "Shift", "Gaps", "Gaps before", "New categories")
    for column in drift.columns[:_COLUMNS_SHOWN]:
        table.add_row(
            printable(column.name),
            (column.cause or "none").replace("_", " "),
            f"{100 * column.shift:.1f}",
            percent(column.gaps),
            percent(column.expected_gaps),
            printable(column.new_categories[0][:15]) + ", …" * (len(column.new_categories) > 1)
            if column.new_categories
            else "",
        )
    some = f"The worst {_COLUMNS_SHOWN} of {len(drift.columns):,} columns"
    show_table(some if len(drift.columns) > _COLUMNS_SHOWN else "Columns, the worst first", table)
