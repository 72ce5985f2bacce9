"""Creating a study, and handing out its trials. Searchers are a cache of the stored trials."""

import json
from collections import OrderedDict, deque
from datetime import datetime

from rolltune.service.store.schema import StudyTrialState
from rolltune.service.store.stores import Stores
from rolltune.service.store.studies import StudyRecord, StudyStore
from rolltune.tuners.searchers import make_searcher
from rolltune.tuners.searchers.base import Budget, Candidate, Observation
from rolltune.tuners.space import Params, Space
from rolltune.tuners.spec.study import StudySpec

SEARCHERS_KEPT = 64
# The CPU time after which a searcher stops proposing, and the ask gets fewer trials.
_ASK_S = 10
# A rebuilt searcher hears of only the best and the latest results, as each may take it some time.
_BEST_RETOLD, _LATEST_RETOLD = 500, 1500


def create_study(stores: Stores, spec_json: bytes, key: str | None, owner: str | None) -> str:
    return stores.studies.add(StudySpec.parse(json.loads(spec_json)), key, owner)


class StudySearch:
    """A study's searcher. Drop it after an error: it may hold state that was never stored."""

    def __init__(self, study: StudyRecord) -> None:
        self.created_at: datetime = study.row.created_at
        self._spec = spec = study.read_spec()
        self._space = Space(spec.space)
        self._first_number = study.next_number()
        # With the original seed, a rebuilt searcher would propose what has been tried.
        seed = (spec.seed + 7919 * self._first_number) % 2**32
        budget = Budget(max(study.configurations_left(), 1), spec.workers, spec.noisy, _ASK_S)
        self._searcher = make_searcher(spec.searcher, self._space, budget, seed, spec.start)
        self._last_change = 0
        self._observations: list[Observation] = []
        # Configurations that were proposed but not handed out, as the study changed meanwhile.
        self._spare: deque[Params] = deque()

    def catch_up(self, study: StudyRecord) -> None:
        """Read all the trials that have changed since the last call."""
        is_rebuilt = study.next_number() == self._first_number
        for trial in study.changed_since(self._last_change):
            self._last_change = trial.change
            self._searcher.reserve(params := self._space.nearest(trial.params))
            if params in self._spare:
                self._spare.remove(params)
            # A configuration that expires twice may be killing the program, so it counts as failed.
            is_repeated = trial.state == StudyTrialState.EXPIRED and trial.repeats is None
            if trial.state != StudyTrialState.PENDING and not is_repeated:
                loss = None if trial.value is None else self._spec.as_loss(trial.value)
                self._observations.append(Observation(Candidate(params), loss))
        if is_rebuilt:
            self._observations = _best_and_latest(self._observations)

    def propose(self, count: int) -> None:
        """Learn from what `catch_up` has read, and get `count` configurations ready."""
        self._searcher.tell(self._observations)
        self._observations = []
        if count > len(self._spare):
            self._spare += (c.params for c in self._searcher.ask(count - len(self._spare)))

    def hand_out(self, study: StudyRecord, count: int) -> range:
        """Add up to `count` trials, and return their numbers. Expired ones' repeats come first."""
        first, left, life_s = (
            study.next_number(),
            study.configurations_left(),
            self._spec.expire_after_s,
        )
        study.expire_overdue_repeats()
        overdue = study.overdue_first_tries(count)
        for number, trial in enumerate(overdue, start=first):
            study.end(trial, StudyTrialState.EXPIRED)
            study.add(number, trial.params, life_s, repeats=trial.number)
        new = int(min(count - len(overdue), left, len(self._spare)))
        numbers = range(first, first + len(overdue) + new)
        for number in numbers[len(overdue) :]:
            study.add(number, self._spare.popleft(), life_s)
        return numbers


def _best_and_latest(observations: list[Observation]) -> list[Observation]:
    ranked = sorted((o.loss, i) for i, o in enumerate(observations) if o.loss is not None)
    best, first_latest = {i for _, i in ranked[:_BEST_RETOLD]}, len(observations) - _LATEST_RETOLD
    return [o for i, o in enumerate(observations) if i in best or i >= first_latest]


class StudySearches:
    """The searchers of the studies that were asked most recently, for one caller at a time."""

    def __init__(self, store: StudyStore) -> None:
        self._store = store
        self._searches: OrderedDict[str, StudySearch] = OrderedDict()

    def ask(self, study_id: str, count: int, key: str | None = None) -> range:
        """Hand out up to `count` trials, and return their numbers.

        A repeated idempotency `key` gives the same numbers.
        """
        # It is put back only if nothing fails.
        search, numbers = self._searches.pop(study_id, None), None
        while numbers is None:
            with self._store.reading(study_id) as study:
                # A study that is deleted and created again with its key has the same id.
                if search is None or search.created_at != study.row.created_at:
                    search = StudySearch(study)
                expected = study.next_number(), study.row.created_at
                if numbers := study.asked_with(key, count):
                    break
                repeats = len(study.overdue_first_tries(count))
                wanted = int(min(count - repeats, study.configurations_left()))
                search.catch_up(study)
            # Proposing is slow, so it happens outside any transaction.
            search.propose(wanted)
            with self._store.changing(study_id) as study:
                # Another number means that another server has handed out trials.
                if (study.next_number(), study.row.created_at) == expected:
                    numbers = search.hand_out(study, count)
                    if key and numbers:
                        study.note_ask(key, count, numbers)
        assert search is not None
        self._searches[study_id] = search
        if len(self._searches) > SEARCHERS_KEPT:
            self._searches.popitem(last=False)
        return numbers

    def forget(self, study_id: str) -> None:
        self._searches.pop(study_id, None)


def open_searches(stores: Stores) -> StudySearches:
    return StudySearches(stores.studies)
