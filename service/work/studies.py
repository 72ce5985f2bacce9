"""Handing out a study's trials. Searchers are only a cache, rebuilt from the stored trials."""

import threading
from collections import deque
from functools import lru_cache

from rolltune.service.store.schema import StudyTrialRow, StudyTrialState
from rolltune.service.store.studies import StudyRecord, StudyStore
from rolltune.tuners.searchers import make_searcher
from rolltune.tuners.searchers.base import Budget, Candidate, Observation
from rolltune.tuners.searchers.distinct import DistinctSearcher
from rolltune.tuners.space import Params, Space

_SEARCHERS_KEPT = 64


class StudySearch:
    def __init__(self, store: StudyStore, study_id: str) -> None:
        with store.reading(study_id) as study:
            self._store, self._id = store, study.row.id
        self._lock = threading.Lock()
        self._searcher: DistinctSearcher | None = None
        self._last_change = 0
        # Configurations that were proposed but not handed out, as the study changed meanwhile.
        self._spare: deque[Params] = deque()

    def ask(self, count: int) -> list[StudyTrialRow]:
        """Hand out `count` trials, or fewer if the budget is spent.

        The configurations of expired trials come first.
        """
        with self._lock:
            try:
                while True:
                    expected = self._propose(count)
                    with self._store.changing(self._id) as study:
                        # A different number means that another server has handed out trials.
                        if study.next_number() == expected:
                            return self._hand_out(study, count)
            except BaseException:
                # The searcher may have state that was never stored, so it is rebuilt next time.
                self._searcher, self._last_change, self._spare = None, 0, deque()
                raise

    def _propose(self, count: int) -> int:
        """Fill `_spare` with enough configurations, and return the next trial's number.

        Proposing is slow, so it happens without the database's write lock.
        """
        with self._store.reading(self._id) as study:
            number = study.next_number()
            repeats = sum(trial.repeats is None for trial in study.overdue())
            wanted = int(min(count - repeats, study.configurations_left()))
            searcher = self._caught_up(study)
        if wanted > len(self._spare):
            self._spare += (c.params for c in searcher.ask(wanted - len(self._spare)))
        return number

    def _hand_out(self, study: StudyRecord, count: int) -> list[StudyTrialRow]:
        number, left = study.next_number(), study.configurations_left()
        trials: list[StudyTrialRow] = []
        for overdue in study.overdue():
            is_first_try = overdue.repeats is None
            if is_first_try and len(trials) == count:
                continue
            study.end(overdue, StudyTrialState.EXPIRED)
            if is_first_try:
                trials.append(study.add(number + len(trials), overdue.params, overdue.number))
        for _ in range(int(min(count - len(trials), left, len(self._spare)))):
            trials.append(study.add(number + len(trials), self._spare.popleft()))
        return trials

    def _caught_up(self, study: StudyRecord) -> DistinctSearcher:
        """The searcher, after telling it of all the trials that changed since the last call."""
        spec, space = study.spec, Space(study.spec.space)
        if self._searcher is None:
            # With the original seed, a rebuilt searcher would propose what has been tried.
            seed = (spec.seed + 7919 * study.next_number()) % 2**32
            budget = Budget(max(study.configurations_left(), 1), spec.workers, spec.noisy)
            self._searcher = make_searcher(spec.searcher, space, budget, seed, spec.start)
        observations = []
        for trial in study.changed_since(self._last_change):
            self._last_change = trial.change
            self._searcher.reserve(params := space.nearest(trial.params))
            if params in self._spare:
                self._spare.remove(params)
            # A configuration that expires twice may be killing the program, so it counts as failed.
            is_repeated = trial.state == StudyTrialState.EXPIRED and trial.repeats is None
            if trial.state != StudyTrialState.PENDING and not is_repeated:
                loss = None if trial.value is None else spec.as_loss(trial.value)
                observations.append(Observation(Candidate(params), loss))
        self._searcher.tell(observations)
        return self._searcher


class StudySearches:
    """The searchers of the studies that were asked most recently."""

    def __init__(self, store: StudyStore) -> None:
        self._lock = threading.Lock()
        self._cached = lru_cache(_SEARCHERS_KEPT)(lambda study_id: StudySearch(store, study_id))

    def of(self, study_id: str) -> StudySearch:
        with self._lock:
            return self._cached(study_id)
