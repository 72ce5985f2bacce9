"""A finished job: its result, trials, test scores, models and report, and their folder."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import ConfigDict, Field, InstanceOf

from rolltune.roll.model import Model
from rolltune.roll.model_io import save_model
from rolltune.tuners.output_folder import MODELS, REPORT, RESULT, TEST_SCORES, TRIALS, staged
from rolltune.tuners.report import render_report
from rolltune.tuners.results import Result, Trial


@dataclass(frozen=True)
class ScoredRows:
    """The test rows: their numbers, counted from 1, their labels, and each method's scores."""

    numbers: np.ndarray
    positive: np.ndarray
    scores: dict[str, np.ndarray]

    @classmethod
    def read(cls, file: Path) -> Self:
        with file.open(encoding="utf-8") as lines:
            _, _, *methods = next(lines).strip().split(",")
            numbers, labels, *scores = np.loadtxt(lines, delimiter=",", ndmin=2, unpack=True)
        return cls(numbers.astype(int), labels == 1, dict(zip(methods, scores, strict=True)))

    def write(self, file: Path) -> None:
        columns = [self.numbers, self.positive.astype(int), *self.scores.values()]
        rows = zip(*(column.tolist() for column in columns), strict=True)
        _write_csv(file, ["row", "label", *self.scores], rows)

    def classes(self, method: str) -> tuple[np.ndarray, np.ndarray]:
        """The method's scores of the negatives, and of the positives."""
        return self.scores[method][~self.positive], self.scores[method][self.positive]


class JobOutput(Result):
    """It has the fields of result.json, and dumps to just those."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    table_name: str = Field(exclude=True, repr=False)
    trials: list[Trial] = Field(exclude=True, repr=False)
    models: dict[str, InstanceOf[Model]] = Field(exclude=True, repr=False)
    test_scores: InstanceOf[ScoredRows] = Field(exclude=True, repr=False)

    def save(self, folder: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write what `rolltune tune` writes. Another job's output is replaced only if asked."""
        names = list(dict.fromkeys(name for trial in self.trials for name in trial.params))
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
            self.test_scores.write(stage / TEST_SCORES)
            # A file's name need not be valid Unicode.
            (stage / REPORT).write_text(render_report(self), "utf-8", errors="replace")
            (stage / RESULT).write_text(self.model_dump_json(indent=2) + "\n", "utf-8")


def _write_csv(path: Path, header: list[str], rows: Iterable[Iterable[Any]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
