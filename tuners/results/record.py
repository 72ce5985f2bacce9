"""A finished job's result, trials and test scores: all that its report is drawn from."""

import csv
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field, InstanceOf

from rolltune.roll.roc.weights import ClassWeights, by_class, stakes
from rolltune.tuners.results import Result, Trial
from rolltune.tuners.results.output_folder import RESULT, SEARCH, TEST_SCORES, TRIALS
from rolltune.tuners.results.search_record import SearchRecord

_TRIAL_COLUMNS = "method", "number", "value", "state"


@dataclass(frozen=True)
class ScoredRows:
    """The test rows: their numbers, counted from 1, their labels, and each method's scores.

    `folds` gives each row's outer fold, if the job has several. `weights` and `values` are there if
    it has those.
    """

    numbers: np.ndarray
    positive: np.ndarray
    scores: dict[str, np.ndarray]
    folds: np.ndarray | None = None
    weights: np.ndarray | None = None
    values: np.ndarray | None = None

    @classmethod
    def read(cls, file: Path) -> Self:
        with file.open(encoding="utf-8") as lines:
            _, _, *methods = next(lines).strip().split(",")
            numbers, labels, *scores = np.loadtxt(lines, delimiter=",", ndmin=2, unpack=True)
        columns = dict(zip(methods, scores, strict=True))
        folds = columns.pop("fold").astype(int) if "fold" in columns else None
        weights, values = columns.pop("weight", None), columns.pop("value", None)
        return cls(numbers.astype(int), labels == 1, columns, folds, weights, values)

    def write(self, file: Path) -> None:
        columns = {"row": self.numbers, "label": self.positive.astype(int)} | self.scores
        optional = {"fold": self.folds, "weight": self.weights, "value": self.values}
        columns |= {name: column for name, column in optional.items() if column is not None}
        _write_csv(file, list(columns), zip(*(c.tolist() for c in columns.values()), strict=True))

    def classes(self, method: str) -> tuple[np.ndarray, np.ndarray]:
        """The method's scores, split into (negatives, positives)."""
        return self.scores[method][~self.positive], self.scores[method][self.positive]

    def class_weights(self, *, by_value: bool = False) -> ClassWeights | None:
        values = self.values if by_value else None
        return by_class(stakes(self.positive, self.weights, values), self.positive)


class JobRecord(Result):
    """A result with its trials and test scores. `model_dump` gives only the result's fields.

    `search` is for extending the job. `read` leaves it out, and version 0.1.0 had none.
    """

    table_name: str = Field(exclude=True, repr=False)
    trials: list[Trial] = Field(exclude=True, repr=False)
    test_scores: InstanceOf[ScoredRows] = Field(exclude=True, repr=False)
    search: SearchRecord | None = Field(default=None, exclude=True, repr=False)

    @classmethod
    def read(cls, folder: Path, table_name: str) -> Self:
        """Read a job's output folder. Its trials have only the fields that trials.csv holds."""
        trials = read_trials(folder)
        result, scores = json.loads((folder / RESULT).read_bytes()), folder / TEST_SCORES
        return cls(
            **result, table_name=table_name, trials=trials, test_scores=ScoredRows.read(scores)
        )

    def write(self, folder: Path) -> None:
        """Write trials.csv, test_scores.csv, search.json and then result.json into a folder."""
        names = list(dict.fromkeys(name for trial in self.trials for name in trial.params))
        rows = (
            [t.method, t.number, t.value, t.state, *map(t.params.get, names)] for t in self.trials
        )
        _write_csv(folder / TRIALS, [*_TRIAL_COLUMNS, *names], rows)
        self.test_scores.write(folder / TEST_SCORES)
        if self.search:
            self.search.write(folder / SEARCH)
        (folder / RESULT).write_text(self.model_dump_json(indent=2) + "\n", "utf-8")


def read_trials(folder: Path) -> list[Trial]:
    with (folder / TRIALS).open(newline="", encoding="utf-8") as file:
        return list(map(_parsed_trial, csv.DictReader(file)))


def _parsed_trial(row: dict[str, str]) -> Trial:
    cells = {
        name: cell if cell[0].isalpha() else json.loads(cell) for name, cell in row.items() if cell
    }
    fields = {name: cells.pop(name, None) for name in _TRIAL_COLUMNS}
    return Trial.model_validate(fields | {"params": cells})


def _write_csv(path: Path, header: list[str], rows: Iterable[Iterable[Any]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
