"""The out-of-fold scores of a job's best trials."""

from collections.abc import Mapping
from types import MappingProxyType

import numpy as np

from rolltune.tuners.preparation.problem import Problem
from rolltune.tuners.results import Trial
from rolltune.tuners.worker.best_trials import Measures, worth_keeping
from rolltune.tuners.worker.folds import Folds

# The limit for all methods' trials together.
_MOST_BYTES = 256 << 20
_TYPE = np.dtype("<f4")

# The method, and the trial's number.
Key = tuple[str, int]


class ScoreStore:
    """Out-of-fold scores by `Key`, each an array with one score per tuning row.

    A row that is in no validation fold has NaN. `saved` are the entries of an interrupted run, as
    `take_changes` returned them.
    """

    def __init__(self, problem: Problem, saved: Mapping[Key, bytes] = MappingProxyType({})) -> None:
        self._objective, self._rows = problem.spec.objective, len(problem.rows)
        folds = Folds(problem)
        self._rows_by_fold = [folds.rows_of(number) for number in range(folds.count)]
        entry_bytes = self._rows * _TYPE.itemsize
        self._most_per_method = _MOST_BYTES // (entry_bytes * len(problem.spec.methods))
        self._entries = {key: np.frombuffer(content, _TYPE) for key, content in saved.items()}
        self._changed: set[Key] = set()

    def of(self, trial: Trial) -> np.ndarray | None:
        return self._entries.get((trial.method, trial.number))

    def add_trials(
        self, method: str, scores: Mapping[int, list[np.ndarray]], trials: Mapping[int, Trial]
    ) -> None:
        """Add the scores of newly finished trials, fold by fold, and keep only the method's best.

        `trials` are all of the method's finished trials, by number.
        """
        for key in [key for key in self._entries if key[0] == method and key[1] in scores]:
            # Before a resume, a trial of that number had another configuration.
            self._drop(key)
        held = {number for own, number in self._entries if own == method}
        new = {number for number, by_fold in scores.items() if by_fold}
        measures = {n: _measures(trials[n]) for n in held | new if n in trials}
        kept = set(worth_keeping(measures, self._objective)[: self._most_per_method])
        for number in measures.keys() - new - kept:
            self._drop((method, number))
        for number in new & kept:
            self._add((method, number), scores[number])

    def take_changes(self) -> dict[Key, bytes | None]:
        """The entries that were added since the last call, and None for those that were dropped."""
        changed, self._changed = self._changed, set()
        return {k: self._entries[k].tobytes() if k in self._entries else None for k in changed}

    def _add(self, key: Key, by_fold: list[np.ndarray]) -> None:
        self._entries[key] = np.full(self._rows, np.nan, _TYPE)
        for rows, scores in zip(self._rows_by_fold, by_fold, strict=True):
            self._entries[key][rows] = scores
        self._changed.add(key)

    def _drop(self, key: Key) -> None:
        del self._entries[key]
        self._changed.add(key)


def _measures(trial: Trial) -> Measures:
    assert trial.value is not None and trial.auc is not None and trial.nearby is not None
    return trial.value, trial.auc, trial.nearby
