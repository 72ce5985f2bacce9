"""Tuning from Python, on data that is already in memory."""

from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rolltune.roll.data.tables.frames import table_from_data
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError
from rolltune.tuners.executors import check_executor, open_executor
from rolltune.tuners.jobs.conclude import conclude
from rolltune.tuners.jobs.extension import extending, read_finished
from rolltune.tuners.jobs.output import JobOutput
from rolltune.tuners.jobs.own_code import spec_with_loss, with_own_code
from rolltune.tuners.methods import OWN_LOSS
from rolltune.tuners.preparation.earlier_job import read_result, starting_from
from rolltune.tuners.preparation.extension_spec import extension_spec, refuse_if_extended
from rolltune.tuners.preparation.prepare import prepare_job
from rolltune.tuners.results import Result
from rolltune.tuners.results.record import JobRecord
from rolltune.tuners.scheduling.scheduler import Scheduler


def tune(
    X: Any,
    y: Any,
    *,
    fpr: float | None = None,
    tpr: float | None = None,
    metric: str | None = None,
    sample_weight: Any = None,
    executor: str = "ray",
    scorer: Any = None,
    loss: Any = None,
    start_from: Result | str | PathLike[str] | None = None,
    extend: JobOutput | str | PathLike[str] | None = None,
    **spec: Any,
) -> JobOutput:
    """Tune and compare the methods, as `rolltune tune` does, but with no files and no MLflow.

    It splits the rows, tunes each method by cross-validation, sets each model's threshold on the
    calibration rows, and compares the models on the test rows.

    Args:
        X: A pandas or polars data frame, or an array or sparse matrix of shape (rows, features).
        y: A label for each row.
        fpr: The highest acceptable false-positive rate; 0.01 if neither it nor `tpr` is given.
        tpr: The true-positive rate to reach, in place of `fpr`.
        metric: The metric to tune and compare by, such as "auc". By default it is the TPR at `fpr`,
            or the FPR at `tpr`.
        sample_weight: A weight for each row, such as 10 for negatives that were sampled at a tenth.
            `weight` names a column of X instead.
        executor: "ray", or "local" to train in this process. Both give the same trials.
        scorer: A torch module that gives a score for each row, or a function from the number of
            encoded features to such a module. It replaces the network of methods such as `roll`.
        loss: A torch function or module that is called as `loss(scores, labels)`, with a batch's
            logits and labels of 0.0 or 1.0, and gives a scalar. It adds the method `own-loss`.
            `space={"own-loss": ...}` can tune its keyword parameters.
        start_from: An earlier result, or its folder. Its best configurations are tried first.
        extend: An earlier result on the same rows, or its folder. The search goes on from its
            trials up to `trials`, with its spec. Give its `scorer` or `loss` again.
        spec: Any other key of the spec, such as `trials`, `methods`, `value` or `seed`.

    Returns:
        The fields of result.json as attributes, with `trials`, `models` and `save(folder)`.

    Raises:
        InputError: The data or an argument cannot be used.
        RolltuneError: No method produced a model, or Ray failed.
    """
    check_executor(executor)
    if replaced := sorted(spec.keys() & {"dataset", "test_dataset", "label", "objective"}):
        raise InputError(f"{replaced[0]}: tune takes X, y, fpr, tpr and metric in its place.")
    if spec.get("register_as") is not None:
        raise InputError("register_as: tune logs nothing to MLflow. Use the command or a server.")
    table, label = labelled_table(X, y)
    if sample_weight is not None:
        table, spec["weight"] = weighted_table(table, sample_weight, spec.get("weight"))
    if isinstance(spec.get("positive"), np.generic):
        spec["positive"] = spec["positive"].item()
    given = {"fpr": fpr, "tpr": tpr, "metric": metric}
    objective = {k: v for k, v in given.items() if v is not None}
    extended = None if extend is None else _finished(extend, start_from, loss)
    parse = partial(spec_with_loss, loss=loss)
    if extended:
        job_spec = extension_spec(extended, spec | {"objective": objective}, parse=parse)
        job_spec = job_spec.model_copy(update={"label": label})
    else:
        refuse_if_extended(job_spec := parse(spec | {"label": label, "objective": objective}))
    if start_from is not None:
        earlier = start_from if isinstance(start_from, Result) else read_result(Path(start_from))
        job_spec = starting_from(job_spec, earlier)
    job = prepare_job(job_spec, replace(table, options=job_spec.read_options))
    job = with_own_code(job, scorer, loss)
    job, inherited = extending(job, extended) if extended else (job, {})
    with open_executor(executor, job.spec.resources) as execute:
        job = execute.placed(job)
        scheduler = Scheduler(job.problem, recorded=inherited)
        execute(scheduler)
    return conclude(job, scheduler)


def _finished(extend: Any, start_from: Any, loss: Any) -> JobRecord:
    if start_from is not None:
        raise InputError("start_from: An extension goes on from its own job. Give one of the two.")
    if not isinstance(extend, JobRecord | str | PathLike):
        raise InputError("extend: Give what tune returned, or a job's output folder.")
    earlier = extend if isinstance(extend, JobRecord) else read_finished(Path(extend))
    if earlier.spec.test_dataset:
        raise InputError("extend: That job had a test table, which only the command can give.")
    if loss is not None and OWN_LOSS not in earlier.spec.methods:
        raise InputError("loss: The earlier job had none. Leave it out.")
    return earlier


def labelled_table(X: Any, y: Any) -> tuple[Table, str]:
    """X and y as one table, and the name of y's column. Give it the spec's `read_options`."""
    return _with_column(replace(table_from_data(X, "X"), name="the data"), "label", y, "y")


def weighted_table(table: Table, sample_weight: Any, weight: str | None) -> tuple[Table, str]:
    """The table with a column of these weights, and its name. `weight` is the spec's."""
    if weight is not None:
        raise InputError("sample_weight: Give it or weight, not both.")
    return _with_column(table, "sample_weight", sample_weight, "sample_weight")


def _with_column(table: Table, name: str, cells: Any, argument: str) -> tuple[Table, str]:
    if np.shape(cells) not in ((len(table),), (len(table), 1)):
        raise InputError(
            f"X has {len(table):,} rows, but {argument} has the shape {np.shape(cells)}."
        )
    while name in table.columns:
        name += "_"
    given = cells if isinstance(cells, pd.Series | pd.DataFrame | list) else np.asarray(cells)
    added = table_from_data(pd.DataFrame(given).set_axis([name], axis=1), argument)
    columns, dense = [*table.columns, name], table.dense | {name: added.cells(name)}
    return replace(table, columns=columns, dense=dense), name
