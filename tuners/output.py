"""A finished job: its result, trials, test scores and models, and their folder."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ConfigDict, Field, InstanceOf

from rolltune.roll.model import Model
from rolltune.roll.model_io import save_model
from rolltune.tuners.output_folder import MODELS, RESULT, TEST_SCORES, TRIALS, staged
from rolltune.tuners.results import Result, Trial


@dataclass(frozen=True)
class ScoredRows:
    """The test rows: their numbers, counted from 1, their labels, and each method's scores."""

    numbers: np.ndarray
    positive: np.ndarray
    scores: dict[str, np.ndarray]


class JobOutput(Result):
    """It has the fields of result.json, and dumps to just those."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    trials: list[Trial] = Field(exclude=True, repr=False)
    models: dict[str, InstanceOf[Model]] = Field(exclude=True, repr=False)
    test_scores: InstanceOf[ScoredRows] = Field(exclude=True, repr=False)

    def save(self, folder: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write what `rolltune tune` writes. Another job's output is replaced only if asked."""
        names = list(dict.fromkeys(name for trial in self.trials for name in trial.params))
        test = self.test_scores
        with staged(Path(folder), overwrite=overwrite) as stage:
            for method, model in self.models.items():
                save_model(model, stage / MODELS / method)
            _write_csv(
                stage / TRIALS,
                ["method", "number", "value", "state", *names],
                (
                    [t.method, t.number, t.value, t.state, *map(t.params.get, names)]
                    for t in self.trials
                ),
            )
            columns = [test.numbers, test.positive.astype(int), *test.scores.values()]
            _write_csv(
                stage / TEST_SCORES,
                ["row", "label", *test.scores],
                zip(*(column.tolist() for column in columns), strict=True),
            )
            (stage / RESULT).write_text(self.model_dump_json(indent=2) + "\n", "utf-8")


def _write_csv(path: Path, header: list[str], rows: Iterable[Iterable[Any]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
