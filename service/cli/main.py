"""The `rolltune` command, and how its failures become exit statuses."""

import gc
import logging
import signal
import sys
from typing import Annotated

import typer

from rolltune.roll.errors import RolltuneError
from rolltune.service.cli import (
    dashboard,
    demo,
    export,
    inspect,
    jobs,
    monitor,
    predict,
    saved_model,
    serve,
    sweep,
    sweeps,
    tokens,
    tune,
)
from rolltune.service.cli.failures import name_failures_of_output, report_failure
from rolltune.tuners.logs import configure_logging

logger = logging.getLogger(__name__)

app = typer.Typer(
    help="Tune classifiers for the most true positives within a false-alarm budget.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    inspect.inspect,
    tune.tune,
    sweep.sweep,
    predict.predict,
    monitor.monitor,
    saved_model.evaluate,
    saved_model.recalibrate,
    export.export,
    serve.serve,
    dashboard.dashboard,
    demo.demo,
):
    app.command()(command)
app.add_typer(jobs.app, name="jobs")
app.add_typer(sweeps.app, name="sweeps")
app.add_typer(tokens.app, name="tokens")


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"rolltune {version('rolltune')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    # At its default threshold, garbage collection takes a fifth of the time of big imports.
    gc.set_threshold(100_000)
    # Treat SIGTERM as Ctrl-C: clean up, and let Typer exit with status 130.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        configure_logging()
        name_failures_of_output()
        app()
    except (RolltuneError, OSError) as error:
        logger.debug("The command failed.", exc_info=True)
        sys.exit(report_failure(error))
    finally:
        # Skip the garbage collection at exit, which would take most of a second.
        gc.freeze()
