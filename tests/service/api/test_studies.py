import math
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from rolltune.roll import InputError, RolltuneError
from rolltune.service import Client
from rolltune.service.client import transport
from rolltune.service.settings import Settings
from rolltune.service.store.database import open_database
from rolltune.service.store.studies import StudyStore
from rolltune.service.work.studies import StudySearch
from rolltune.tuners.searchers import SEARCHERS
from rolltune.tuners.spec.study import StudySpec
from support.product import ONE_WORKER, Server

PLANE = {"x": {"low": -3, "high": 3}, "rate": {"low": 1e-5, "high": 1, "log": True}}


def bowl(x, rate):
    return (x - 1) ** 2 + (math.log10(rate) + 2) ** 2


def work(api, study, objective=bowl, rounds=math.inf):
    while rounds and (trials := api.ask(study)):
        rounds -= 1
        for trial in trials:
            api.tell(study, trial["number"], objective(**trial["params"]))


def test_many_clients_share_one_budget_and_find_the_maximum(server, api):
    study = api.create_study(PLANE, direction="maximize", trials=80, workers=8)["id"]

    def one_client(_):
        with Client(server.url) as own:
            work(own, study, lambda x, rate: math.nan if x < -1 else -bowl(x, rate))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(one_client, range(8)))
    trials, summary = list(api.study_trials(study)), api.study(study)
    assert [trial["number"] for trial in trials] == list(range(80))
    assert len({str(trial["params"]) for trial in trials}) == 80
    failed = sum(trial["params"]["x"] < -1 for trial in trials)
    assert summary["trials"] == {
        "succeeded": 80 - failed,
        "failed": failed,
        "pending": 0,
        "expired": 0,
    }
    assert summary["finished"] and summary["best"]["value"] > -1e-4


@pytest.mark.parametrize("searcher", SEARCHERS)
def test_values_keep_their_types_and_a_small_space_ends_and_says_so(api, searcher):
    space = {"n": {"low": 1, "high": 7, "step": 3}, "on": {"choices": [True, "<b>"]}, "k": 2}
    study = api.create_study(space, searcher=searcher, trials=20, start=[{"n": 7, "on": "<b>"}])
    work(api, study["id"], lambda n, on, k: len(range(n + k)))
    tried = [repr(tuple(trial["params"].values())) for trial in api.study_trials(study["id"])]
    assert tried[0] == "(7, '<b>', 2)" and len(tried) == 6
    assert set(tried) == {repr((n, on, 2)) for n in (1, 4, 7) for on in (True, "<b>")}
    assert "only 6 configuration" in study["warnings"][0]


def test_a_repeated_tell_is_harmless_and_a_contradicting_one_is_refused(server, api):
    study = api.create_study(PLANE)["id"]
    (trial,) = server.api.post(f"/v1/studies/{study}/ask").json()["trials"]
    assert api.tell(study, trial["number"], 0.1) == api.tell(study, trial["number"], 0.1)
    with pytest.raises(InputError, match=r"already told the value 0\.1"):
        api.tell(study, trial["number"], 0.2)
    with pytest.raises(InputError, match="no trial 1"):
        api.tell(study, 1, 0.2)
    with pytest.raises(InputError, match="no study with the id 'nope'"):
        api.ask("nope")
    assert api.study(study)["best"]["value"] == 0.1
    assert next(api.studies())["id"] == study


def test_an_untold_trial_expires_and_is_handed_out_once_more(api):
    study = api.create_study(PLANE, trials=1, expire_after_s=0.3)["id"]
    (first,) = api.ask(study)
    time.sleep(0.35)
    assert api.study(study)["trials"]["expired"] == 1 and not api.study(study)["finished"]
    (again,) = api.ask(study, 5)
    assert (again["params"], again["number"], again["repeats"]) == (first["params"], 1, 0)
    time.sleep(0.35)
    assert api.ask(study) == [] and api.study(study)["finished"]
    assert api.tell(study, 0, 3.0) == api.study(study)["best"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"space": {}}, "^space: Give a parameter"),
        ({"space": {"x": {"low": 2, "high": 1}}}, r"^space.x: low \(2\) is above"),
        ({"space": {"x": {"low": 0, "high": 1, "log": True}}}, "^space.x: A log range"),
        ({"space": PLANE, "start": [{"x": 4}]}, "^start.0: x cannot be 4"),
        ({"space": PLANE, "searcher": "nevergrad:CAM"}, "Did you mean 'nevergrad:CMA'"),
    ],
)
def test_a_contradictory_study_is_refused(api, spec, message):
    with pytest.raises(InputError, match=message):
        api.create_study(**spec)


@pytest.mark.system
@pytest.mark.usefixtures("used_home")
def test_a_study_outlives_a_killed_server(home, monkeypatch):
    settings = {"ROLLTUNE_API_TOKEN": "secret"} | ONE_WORKER
    with Server(home, **settings) as server, Client(server.url, token="secret") as api:
        study = api.create_study(PLANE, trials=16)["id"]
        work(api, study, rounds=6)
        (out,) = api.ask(study)
        server.process.kill()
        server.process.wait()
        monkeypatch.setattr(transport, "_PATIENCE_S", 0)
        with pytest.raises(RolltuneError, match="does not answer"):
            api.study(study)
    with Server(home, **settings) as server, Client(server.url, token="secret") as api:
        work(api, study)
        assert not api.study(study)["finished"]
        api.tell(study, out["number"], bowl(**out["params"]))
        assert api.study(study)["finished"] and api.study(study)["best"]["value"] < 1e-4
        assert len({str(trial["params"]) for trial in api.study_trials(study)}) == 16
        with Client(server.url) as stranger, pytest.raises(InputError, match="token"):
            stranger.study(study)


def test_two_servers_on_one_database_hand_out_different_configurations(home, monkeypatch):
    store = StudyStore(open_database(Settings(home=home)))
    study = store.add(StudySpec.parse({"space": {"n": {"low": 1, "high": 3, "step": 1}}}))
    first, second, handed = StudySearch(store, study), StudySearch(store, study), []
    propose = first._propose

    def overtaken(count):
        number = propose(count)
        handed.extend([] if handed else second.ask(1))
        return number

    monkeypatch.setattr(first, "_propose", overtaken)
    mine = first.ask(2)
    assert sorted(trial.params["n"] for trial in mine + handed) == [1, 2, 3]
