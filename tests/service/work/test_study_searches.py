import json
import sqlite3

import pytest

from rolltune.service.settings import Settings
from rolltune.service.store.database import open_database
from rolltune.service.store.studies import StudyStore
from rolltune.service.work import studies
from rolltune.service.work.studies import StudySearch, StudySearches
from rolltune.tuners.searchers.distinct import DistinctSearcher
from rolltune.tuners.spec.study import StudySpec
from support.databases import create_at_revision

THREE = {"space": {"n": {"low": 1, "high": 3, "step": 1}}}


@pytest.fixture
def store(home):
    return StudyStore(open_database(Settings(home=home)))


def handed_out(store, study):
    return [trial.params for trial in store.summaries.trials(study, 100, None)]


def overtake(monkeypatch, ask):
    """Make `ask` happen between the next proposal and the storing of its trials."""
    propose = StudySearch.propose

    def overtaken(search, count):
        monkeypatch.undo()
        propose(search, count)
        ask()

    monkeypatch.setattr(StudySearch, "propose", overtaken)


def test_two_servers_on_one_database_hand_out_different_configurations(store, monkeypatch):
    study = store.add(StudySpec.parse(THREE))
    overtake(monkeypatch, lambda: StudySearches(store).ask(study, 1))
    assert StudySearches(store).ask(study, 2) == range(1, 3)
    assert sorted(params["n"] for params in handed_out(store, study)) == [1, 2, 3]


def test_two_servers_that_get_one_key_at_once_hand_out_one_trial(store, monkeypatch):
    study = store.add(StudySpec.parse(THREE))
    overtake(monkeypatch, lambda: StudySearches(store).ask(study, 1, "key"))
    assert StudySearches(store).ask(study, 1, "key") == range(1)
    assert len(handed_out(store, study)) == 1


def test_a_study_that_takes_a_deleted_ones_id_shares_nothing_with_it(store):
    searches, study = StudySearches(store), store.add(StudySpec.parse(THREE), "key")
    searches.ask(study, 2, "ask")
    store.delete(study)
    assert store.add(StudySpec.parse({"space": {"other": "a"}}), "key") == study
    assert searches.ask(study, 1, "ask") and handed_out(store, study) == [{"other": "a"}]


def test_an_ask_that_runs_out_of_time_gets_fewer_trials_and_loses_no_budget(store, monkeypatch):
    monkeypatch.setattr(studies, "_ASK_S", 0)
    study = store.add(StudySpec.parse(THREE | {"searcher": "optuna"}))
    searches = StudySearches(store)
    assert [len(searches.ask(study, 3)) for _ in range(4)] == [1, 1, 1, 0]


def test_a_study_of_revision_4_goes_on_even_if_it_is_past_todays_limits(home):
    spec = StudySpec.parse(THREE | {"direction": "maximize", "trials": 9}).model_dump(mode="json")
    spec["space"] |= {"huge": 10**400, "kind": {"choices": ["a", "b"]}}
    create_at_revision(home, "4")
    with sqlite3.connect(home / "jobs.db") as connection:
        row = json.dumps(spec), "2026-01-01 00:00:00"
        connection.execute("INSERT INTO studies VALUES (1, 'old', ?, 0, ?)", row)
    upgraded = StudyStore(open_database(Settings(home=home)))
    assert StudySearches(upgraded).ask("old", 9) == range(6)
    with upgraded.reading("old") as study:
        assert (study.row.direction, study.row.trials_wanted) == ("maximize", 9)


def test_a_rebuilt_searcher_hears_of_the_best_and_the_latest_results(store, monkeypatch):
    study = store.add(StudySpec.parse({"space": {"x": {"low": 0, "high": 1}}}))
    with store.changing(study) as record:
        for number, value in enumerate([5, 1, 6, 7]):
            record.add(number, {"x": value / 10}, life_s=60)
            record.end(record.trial(number), "succeeded", value)
    heard = []
    monkeypatch.setattr(studies, "_BEST_RETOLD", 1)
    monkeypatch.setattr(studies, "_LATEST_RETOLD", 1)
    monkeypatch.setattr(DistinctSearcher, "tell", lambda _, told: heard.extend(told))
    StudySearches(store).ask(study, 1)
    assert [observation.loss for observation in heard] == [1, 7]
