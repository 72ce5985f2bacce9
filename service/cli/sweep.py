"""`rolltune sweep`: its flags."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from rolltune.roll.errors import InputError
from rolltune.service.cli import options


def sweep(
    out: Annotated[Path, Option(metavar="DIR", help="The output folder.")],
    files: Annotated[
        list[Path] | None, Argument(metavar="FILE...", help="The tables, unless --spec has them.")
    ] = None,
    label: options.Label = None,
    positive: options.Positive = None,
    fprs: Annotated[
        str | None, Option("--fpr", metavar="P,P", help="The false-alarm budgets. Default: 0.01.")
    ] = None,
    tprs: Annotated[
        str | None, Option("--tpr", metavar="P,P", help="Shares to catch, in place of --fpr.")
    ] = None,
    searchers: Annotated[
        str | None, Option("--searcher", metavar="NAME,NAME", help="Default: dfo-tr.")
    ] = None,
    seeds: Annotated[
        int | None, Option(min=1, max=10_000, help="How many seeds, counted up from --seed.")
    ] = None,
    metric: options.Metric = None,
    methods: options.Methods = None,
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
    spec: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="A sweep's spec or a job's, in YAML or JSON. Flags override it."
        ),
    ] = None,
    seed: options.Seed = None,
    time_limit: options.TimeLimit = None,
    gpus: options.Gpus = None,
    executor: options.Executor = "ray",
    server: options.Server = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
) -> None:
    """Run a job for each table, budget, searcher and seed, and compare across the tables.

    If it is interrupted, or a job fails, run the same command again to finish it. On a server the
    sweep goes on by itself, and `rolltune sweeps retry` runs failed jobs again.

    \b
    Examples:
      rolltune sweep a.csv b.csv c.csv --label is_fraud --fpr 0.01,0.05 --seeds 3 --out results
      rolltune sweep --spec sweep.yaml --server http://127.0.0.1:8000 --out results
    """
    flags, objective = options.spec_flags(locals())
    if server and executor != "ray":
        raise InputError("--executor: A server runs its jobs on Ray. Leave out one of the two.")
    axes: dict[str, list[Any] | None] = {
        "objective.fpr": _rates(fprs, "--fpr"),
        "objective.tpr": _rates(tprs, "--tpr"),
        "searcher": options.listed_names(searchers),
    }
    from rolltune.service.cli.sweep_file import build_sweep
    from rolltune.service.cli.sweep_summary import SweepDelivery

    request, tables = build_sweep(spec, files or [], test, flags, objective, axes, seeds)
    delivery = SweepDelivery(out, overwrite, as_json)
    if server:
        from rolltune.service.cli.sweeps_run import sweep_on_server

        sweep_on_server(server, request, tables, delivery)
    else:
        from rolltune.service.cli.sweep_run import sweep_here

        sweep_here(executor, request, tables, delivery)


def _rates(listed: str | None, flag: str) -> list[float] | None:
    try:
        return None if listed is None else list(map(float, options.listed_names(listed) or ()))
    except ValueError:
        raise InputError(f"{flag}: Give numbers such as 0.01,0.05, not {listed!r:.60}.") from None
