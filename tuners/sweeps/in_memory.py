"""Sweeps from Python, on data that is already in memory."""

import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field, InstanceOf
from pydantic_core import PydanticSerializationError, to_jsonable_python

from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError, RolltuneError
from rolltune.tuners.executors import check_executor, open_executor
from rolltune.tuners.executors.gpu_offer import OpenExecutor
from rolltune.tuners.jobs.conclude import conclude
from rolltune.tuners.jobs.in_memory import labelled_table, weighted_table
from rolltune.tuners.jobs.output import JobOutput
from rolltune.tuners.jobs.own_code import spec_with_loss, with_own_code
from rolltune.tuners.preparation.prepare import PreparedJob, prepare_job
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.spec import Spec
from rolltune.tuners.sweeps import folder as layout
from rolltune.tuners.sweeps.checks import check_points
from rolltune.tuners.sweeps.grid import Point, SweepSpec
from rolltune.tuners.sweeps.output import write_answer
from rolltune.tuners.sweeps.result import SweepJob, SweepResult
from rolltune.tuners.sweeps.summary import summarise

_JOBS_AT_ONCE = 8


class SweepOutput(SweepResult):
    """What `sweep` returns: the fields of sweep.json, with `outputs` and `save`.

    `outputs` has what `tune` would return, by the number of each job that succeeded.
    """

    outputs: dict[int, InstanceOf[JobOutput]] = Field(exclude=True, repr=False)

    def save(self, folder: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write sweep.json, summary.csv, report.html and jobs/, as `rolltune sweep` does.

        Raises:
            InputError: The folder cannot be written, or holds an output and `overwrite` is false.
        """
        layout.check_free(out := Path(folder), overwrite=overwrite)
        layout.clear(out)
        for job in self.jobs:
            if output := self.outputs.get(job.number):
                output.save(out / layout.JOBS / job.folder)
        write_answer(self, out)


def sweep(
    tables: Mapping[str, tuple[Any, ...]],
    grid: Mapping[str, Iterable[Any]] | None = None,
    *,
    fpr: float | Iterable[float] | None = None,
    tpr: float | Iterable[float] | None = None,
    metric: str | None = None,
    executor: str = "ray",
    scorer: Any = None,
    loss: Any = None,
    name: str | None = None,
    **spec: Any,
) -> SweepOutput:
    """Run a job for each table and each point of a grid, and compare across the tables.

    It is `rolltune sweep`, but with no files and no MLflow, so it cannot be resumed.

    Args:
        tables: `(X, y)` by the table's name, each as for `tune`. A third item is a dict of that
            table's own keys of the spec, such as `positive`, and any `sample_weight`.
        grid: The values to try, by a spec's dotted key, such as `{"seed": range(3)}`.
        fpr: A false-alarm budget, or several.
        tpr: A true-positive rate to reach, or several, in place of `fpr`.
        metric: As for `tune`.
        executor: "ray", or "local" to train in this process. Both give the same trials.
        scorer: As for `tune`. Give a function, if the tables differ in their columns.
        loss: As for `tune`.
        name: The report's title.
        spec: Any other key of the jobs' spec, such as `trials` or `methods`.

    Returns:
        The fields of sweep.json as attributes, with `outputs` and `save(folder)`. A job that failed
        is in `jobs` and in `warnings`.

    Raises:
        InputError: A table or an argument cannot be used. No job has started.
        RolltuneError: No job succeeded.
    """
    check_executor(executor)
    if replaced := sorted({*spec, *(grid or ())} & {"dataset", "test_dataset", "label"}):
        raise InputError(f"{replaced[0]}: sweep takes each table as (X, y) in its place.")
    parsed, own_keys = _read(tables)
    rates = {"objective.fpr": fpr, "objective.tpr": tpr, "objective.metric": metric}
    axes = {
        key: v for key, v in rates.items() if isinstance(v, Iterable) and key != "objective.metric"
    }
    base = spec | {key: v for key, v in rates.items() if v is not None and key not in axes}
    given = {"name": name, "base": base, "grid": {"dataset": own_keys, **axes, **(grid or {})}}
    points = SweepSpec.parse(_as_json(given)).points(str, partial(spec_with_loss, loss=loss))

    def prepare(job_spec: Spec) -> PreparedJob:
        table = parsed[str(job_spec.dataset)]
        job = prepare_job(job_spec, replace(table, options=job_spec.read_options))
        return with_own_code(job, scorer, loss)

    check_points(points, lambda job_spec: prepare(job_spec).warnings)
    endings = _run(points, prepare, executor)
    outputs = {n: ending for n, ending in endings.items() if isinstance(ending, JobOutput)}
    if not outputs:
        raise RolltuneError(f"No job succeeded. {endings[1]}")
    jobs = [
        SweepJob.of(point, outputs[point.number], id=None, state="succeeded")
        if point.number in outputs
        else SweepJob.of(point, None, id=None, state="failed", error=endings[point.number])
        for point in points
    ]
    return SweepOutput(**dict(summarise(name, jobs)), outputs=outputs)


def _read(tables: Mapping[str, tuple[Any, ...]]) -> tuple[dict[str, Table], list[dict[str, Any]]]:
    if not isinstance(tables, Mapping) or not tables:
        raise InputError("tables: Give a dict, from each table's name to its (X, y).")
    parsed, own_keys = {}, []
    for name, given in tables.items():
        parts = list(given) if isinstance(given, tuple | list) else []
        own = parts[2] if len(parts) == 3 else {}
        if len(parts) not in (2, 3) or not isinstance(own, dict):
            raise InputError(f"tables: Give {name!r} as (X, y), or as (X, y, its own keys).")
        try:
            table, label = labelled_table(*parts[:2])
            own = dict(own)
            if (weights := own.pop("sample_weight", None)) is not None:
                table, own["weight"] = weighted_table(table, weights, own.get("weight"))
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
        parsed[str(name)] = replace(table, name=str(name))
        own_keys.append(own | {"dataset": str(name), "label": label})
    return parsed, own_keys


def _as_json(given: dict[str, Any]) -> Any:
    def plain(value: Any) -> Any:
        return np.asarray(value).tolist() if isinstance(value, np.generic) else list(value)

    try:
        return to_jsonable_python(given, fallback=plain)
    except (PydanticSerializationError, TypeError, ValueError) as error:
        raise InputError(f"A spec holds only numbers, text, lists and dicts: {error}") from error


def _run(
    points: list[Point], prepare: Callable[[Spec], PreparedJob], executor: str
) -> dict[int, JobOutput | str]:
    """Each job's output, or its error."""
    # Only the waiting for workers overlaps. The rest may seed torch, or limit the threads.
    alone = threading.Lock()

    def run(point: Point, execute: OpenExecutor) -> JobOutput | str:
        try:
            with alone:
                job = execute.placed(prepare(point.spec))
                scheduler = Scheduler(job.problem)
            execute(scheduler)
            with alone:
                return conclude(job, scheduler)
        except RolltuneError as error:
            return str(error)
        except Exception as error:  # noqa: BLE001 (it must not lose the other jobs' outputs)
            return f"{type(error).__name__}: {error}"

    if executor == "local":
        with open_executor(executor, points[0].spec.resources) as execute:
            return {point.number: run(point, execute) for point in points}
    endings: dict[int, JobOutput | str] = {}
    # A time limit runs on while its job waits for a worker, so such jobs must not compete.
    is_timed = any(point.spec.time_limit_s for point in points)
    for size in dict.fromkeys(point.spec.resources for point in points):
        with ExitStack() as stack:
            execute = stack.enter_context(open_executor(executor, size))
            threads = ThreadPoolExecutor(1 if is_timed else _JOBS_AT_ONCE)
            # After Ctrl-C, the running jobs end when their executor closes.
            stack.callback(threads.shutdown, wait=False, cancel_futures=True)
            ours = (point for point in points if point.spec.resources == size)
            running = {point.number: threads.submit(run, point, execute) for point in ours}
            endings |= {number: future.result() for number, future in running.items()}
    return endings
