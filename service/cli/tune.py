"""`rolltune tune`: its flags."""

import os
import secrets
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolltune.roll.errors import InputError
from rolltune.service.cli import options


def tune(
    file: Annotated[Path, Argument(help="A table: CSV, Excel, Parquet and others.")],
    label: options.Label = None,
    positive: options.Positive = None,
    fpr: options.Fpr = None,
    tpr: options.Tpr = None,
    metric: options.Metric = None,
    methods: options.Methods = None,
    searcher: options.Searcher = None,
    trials: options.Trials = None,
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
    sheet: options.Sheet = None,
    header: options.Header = None,
    decimal: options.Decimal = None,
    date_order: options.DateOrder = None,
    encoding: options.Encoding = None,
    baseline_score: options.BaselineScore = None,
    prevalence: options.Prevalence = None,
    by: options.By = None,
    spec: options.SpecFile = None,
    start_from: options.StartFrom = None,
    extend: Annotated[
        Path | None,
        Option(metavar="DIR", help="Go on from the trials of the job in DIR, up to --trials."),
    ] = None,
    seed: options.Seed = None,
    time_limit: options.TimeLimit = None,
    gpus: options.Gpus = None,
    executor: options.Executor = "ray",
    server: options.Server = None,
    register_as: options.RegisterAs = None,
    out: options.Out = None,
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
      rolltune tune payments.csv --extend results --trials 96 --out longer
    """
    flags, objective = options.spec_flags(locals())
    from rolltune.service.cli.spec_file import build_extension, build_spec, declared_label

    earlier = None
    if extend is None:
        job_spec = build_spec(spec, flags, objective, own_label=partial(declared_label, file))
    elif server:
        raise InputError(
            "--extend: A server extends only its own jobs, by: rolltune jobs extend JOB "
            "--trials N. To extend this folder's job here, leave out --server."
        )
    else:
        job_spec, earlier = build_extension(extend, spec, flags, objective)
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

        tune_here(executor, job_spec, file, test, delivery, earlier)


def _new_folder(file: Path) -> Path:
    name = f"{file.name.partition('.')[0]}-{datetime.now():%Y%m%d-%H%M}-{secrets.token_hex(2)}"
    return Path("rolltune-results", name)
