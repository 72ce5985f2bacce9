"""The out-of-fold scores of a job's best trials."""

from collections.abc import Mapping
from types import MappingProxyType

import numpy as np

from rolltune.tuners.preparation.prepare import Problem
from rolltune.tuners.results import Trial
from rolltune.tuners.worker.best_trials import worth_keeping

# The limit for all methods' trials together. The blend's members, at most six, are extra.
_MOST_BYTES = 256 << 20
_TYPE = np.dtype("<f4")

# The method, the trial's number, and whether the scores are on the blend's common scale.
Key = tuple[str, int, bool]


class ScoreStore:
    """Out-of-fold scores by `Key`, each an array with one score per tuning row.

    A row that is in no validation fold has NaN. `saved` are the entries of an interrupted run, as
    `take_changes` returned them.
    """

    def __init__(self, problem: Problem, saved: Mapping[Key, bytes] = MappingProxyType({})) -> None:
        self._objective = problem.spec.objective
        entry_bytes = len(problem.rows) * _TYPE.itemsize
        self._most_per_method = _MOST_BYTES // (entry_bytes * len(problem.spec.methods))
        self._entries = {key: np.frombuffer(content, _TYPE) for key, content in saved.items()}
        self._changed: set[Key] = set()

    def of(self, trial: Trial, *, as_member: bool = False) -> np.ndarray | None:
        return self._entries.get((trial.method, trial.number, as_member))

    def add_member(self, method: str, number: int, scores: np.ndarray) -> None:
        self._set((method, number, True), scores)

    def add_trials(
        self, method: str, scores: Mapping[int, np.ndarray | None], trials: Mapping[int, Trial]
    ) -> None:
        """Add the scores of newly finished trials, and keep only the method's best.

        `trials` are all of the method's finished trials, by number.
        """
        for number in scores:
            # After a resume, an earlier trial of that number may have had another configuration.
            self._set((method, number, False), None)
            self._set((method, number, True), None)
        held = {
            n: s for (m, n, as_member), s in self._entries.items() if m == method and not as_member
        }
        new = {number: found for number, found in scores.items() if found is not None}
        measures = {n: found for n in held | new if n in trials and (found := _measures(trials[n]))}
        kept = worth_keeping(measures, self._objective)[: self._most_per_method]
        for number in measures:
            if number not in kept or number in new:
                self._set((method, number, False), new[number] if number in kept else None)

    def take_changes(self) -> dict[Key, bytes | None]:
        """The entries that were added since the last call, and None for those that were dropped."""
        changed, self._changed = self._changed, set()
        return {k: self._entries[k].tobytes() if k in self._entries else None for k in changed}

    def _set(self, key: Key, scores: np.ndarray | None) -> None:
        if self._entries.pop(key, None) is not None or scores is not None:
            self._changed.add(key)
        if scores is not None:
            self._entries[key] = scores.astype(_TYPE, copy=False)


def _measures(trial: Trial) -> tuple[float, float, float] | None:
    if trial.value is None or trial.auc is None or trial.nearby is None:
        return None
    return trial.value, trial.auc, trial.nearby
