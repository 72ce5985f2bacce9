"""Tuning from Python, on data that is already in memory."""

from typing import Any

import numpy as np
import pandas as pd

from rolltune.roll.data.table import Table, table_from_data
from rolltune.roll.errors import InputError
from rolltune.tuners.conclude import conclude
from rolltune.tuners.executors import open_executor
from rolltune.tuners.output import JobOutput
from rolltune.tuners.prepare import prepare_job
from rolltune.tuners.spec import Spec
from rolltune.tuners.sweep import Sweep


def tune(
    X: Any,
    y: Any,
    *,
    fpr: float | None = None,
    tpr: float | None = None,
    metric: str | None = None,
    executor: str = "ray",
    **spec: Any,
) -> JobOutput:
    """Tune and compare the methods, as `rolltune tune` does, with no files and no MLflow.

    Args:
        X: A DataFrame, or an array of shape (rows, features).
        y: A label for each row.
        fpr: The false-alarm budget; 0.01 if neither it nor `tpr` is given.
        tpr: The true-positive rate to reach, in place of `fpr`.
        metric: What is tuned and compared, if not the rate at that target.
        executor: "ray", or "local" for this process. Both give the same trials.
        spec: Any other key of the spec, such as `trials`, `methods`, `positive` or `seed`.

    Returns:
        The fields of result.json as attributes, with `trials`, `models` and `save(folder)`.
    """
    if replaced := sorted(spec.keys() & {"dataset", "test_dataset", "label", "objective"}):
        raise InputError(f"{replaced[0]}: tune takes X, y, fpr, tpr and metric in its place.")
    features = table_from_data(X, "X")
    if np.shape(y) not in ((len(features),), (len(features), 1)):
        raise InputError(f"X has {len(features):,} rows, but y has the shape {np.shape(y)}.")
    label = "label"
    while label in features.columns:
        label += "_"
    labels = table_from_data(pd.DataFrame(y).set_axis([label], axis=1), "y")
    table = Table("the data", features.columns | labels.columns)

    if isinstance(spec.get("positive"), np.generic):
        spec["positive"] = spec["positive"].item()
    given = {"fpr": fpr, "tpr": tpr, "metric": metric}
    objective = {k: v for k, v in given.items() if v is not None}
    job = prepare_job(Spec.parse(spec | {"label": label, "objective": objective}), table)
    with open_executor(executor) as execute:
        sweep = Sweep(job.problem)
        execute(sweep)
    return conclude(job, sweep)
