"""The `rolltune` command, and how its failures become exit statuses."""

import gc
import signal
import sys

import typer

from rolltune.roll.errors import InputError, RolltuneError
from rolltune.service.cli import dashboard, demo, inspect, jobs, predict, saved_model, serve, tune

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
    predict.predict,
    saved_model.evaluate,
    saved_model.recalibrate,
    serve.serve,
    dashboard.dashboard,
    demo.demo,
):
    app.command()(command)
app.add_typer(jobs.app, name="jobs")


def main() -> None:
    # At its usual pace, the garbage collector takes a fifth of the time of big imports.
    gc.set_threshold(100_000)
    # SIGTERM unwinds as Ctrl-C does, which Typer ends with the status 130.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app()
    except (RolltuneError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    finally:
        # Python would spend most of a second collecting what the exit frees anyway.
        gc.freeze()
