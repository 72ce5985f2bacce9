"""`rolltune tune`: its flags."""

import os
import secrets
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from rolltune.roll.errors import InputError
from rolltune.service.cli import options


def tune(
    file: Annotated[Path, Argument(help="A table: CSV, Excel, Parquet and others.")],
    label: Annotated[
        str | None, Option(metavar="COL", help="The column that holds the classes.")
    ] = None,
    positive: options.Positive = None,
    fpr: options.Fpr = None,
    tpr: options.Tpr = None,
    metric: Annotated[
        str | None,
        Option(metavar="NAME", help="What to optimise. Default: tpr_at_fpr or fpr_at_tpr."),
    ] = None,
    methods: Annotated[
        str | None,
        Option(
            metavar="NAME,NAME",
            help="Methods, or the set best or all. Default: roll,roll-linear,cslr.",
        ),
    ] = None,
    searcher: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="dfo-tr (the default), optuna, optuna-gp, optuna-cmaes, nevergrad or random.",
        ),
    ] = None,
    trials: Annotated[
        int | None, Option(help="Configurations per method. Default: 48, or 12 for best.")
    ] = None,
    test: options.Test = None,
    test_sheet: options.TestSheet = None,
    ignore: options.Ignore = None,
    group: options.Group = None,
    time: options.Time = None,
    gap: options.Gap = None,
    outer_folds: options.OuterFolds = None,
    threshold: options.Threshold = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    decimal: options.Decimal = None,
    date_order: options.DateOrder = None,
    encoding: options.Encoding = None,
    baseline_score: Annotated[
        str | None, Option(metavar="COL", help="Your current model's scores, to compare with.")
    ] = None,
    prevalence: options.Prevalence = None,
    by: options.By = None,
    spec: options.SpecFile = None,
    start_from: Annotated[
        str | None,
        Option(metavar="DIR", help="Start from the best configurations of the job in DIR."),
    ] = None,
    seed: Annotated[int | None, Option(help="The random seed. Default: 0.")] = None,
    time_limit: Annotated[
        float | None, Option(metavar="SECONDS", help="Stop searching after this long.")
    ] = None,
    gpus: Annotated[
        float | None, Option(metavar="N", help="GPU share per training process, such as 1 or 0.25.")
    ] = None,
    executor: Annotated[
        str, Option(metavar="ray|local", help="Train on Ray Tune, or in this process.")
    ] = "ray",
    server: Annotated[
        str | None, Option(metavar="URL", help="Upload FILE, and run the job on this server.")
    ] = None,
    register_as: Annotated[
        str | None, Option(metavar="NAME", help="Put the chosen model in MLflow's registry.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The output folder. Default: a new one in rolltune-results."),
    ] = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
) -> None:
    """Tune ROLL and logistic regression, and compare them.

    If it is interrupted, run the same command again to resume.

    \b
    Examples:
      rolltune tune payments.csv --label is_fraud --fpr 0.01 --out results
      rolltune tune scans.xlsx --label finding --tpr 0.95 --group patient
      rolltune tune payments.csv --label is_fraud --methods best --time-limit 600
    """
    from rolltune.service.cli.spec_file import build_spec

    reading = options.reading(sheet, header, decimal, date_order, encoding)
    flags = {
        "label": label,
        "positive": positive,
        "methods": options.listed_names(methods),
        "searcher": searcher,
        "trials": trials,
        "test_sheet": test_sheet,
        "ignore": options.listed_names(ignore),
        "split.group": group,
        "split.time": time,
        "split.gap": gap,
        "split.outer_folds": outer_folds,
        "threshold.kind": threshold,
        **reading,
        "baseline_score": baseline_score,
        "prevalence": prevalence,
        "by": by,
        "start_from": start_from,
        "register_as": register_as,
        "seed": seed,
        "time_limit_s": time_limit,
        "resources.gpus": gpus,
    }
    objective = {"fpr": fpr, "tpr": tpr, "metric": metric}
    job_spec = build_spec(spec, flags, objective, own_label=lambda: _own_label(file, reading))
    # Check this before the imports below, which take most of a second.
    for path in filter(None, (file, test)):
        if not os.path.lexists(path):
            raise InputError(f"Cannot read {path}: No such file or directory.")

    if job_spec.test_dataset and test is None:
        raise InputError("test_dataset: The spec has its own test rows. Give them with --test.")
    if server and executor != "ray":
        raise InputError("--executor: A server runs its jobs on Ray. Leave out one of the two.")
    from rolltune.service.cli.delivery import Delivery

    delivery = Delivery(out or _new_folder(file), overwrite, as_json)
    if server:
        from rolltune.service.cli.jobs_run import tune_on_server

        tune_on_server(server, job_spec, file, test, delivery)
    else:
        from rolltune.service.cli.tune_run import tune_here

        tune_here(executor, job_spec, file, test, delivery)


def _new_folder(file: Path) -> Path:
    name = f"{file.name.partition('.')[0]}-{datetime.now():%Y%m%d-%H%M}-{secrets.token_hex(2)}"
    return Path("rolltune-results", name)


def _own_label(file: Path, flags: dict[str, Any]) -> str | None:
    """The label column that the file declares, as LIBSVM, KEEL and ARFF files do."""
    from rolltune.roll.data.readers import read_batches
    from rolltune.tuners.spec import Reading

    if file.is_fifo():
        return None  # A pipe can be read only once.
    with closing(read_batches(file, Reading.parse(flags).read_options)) as batches:
        return next(batches).label
