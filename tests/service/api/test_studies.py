import math
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection

import httpx
import psutil
import pytest

from rolltune.roll import InputError, RolltuneError
from rolltune.service import Client
from rolltune.service.client import transport
from rolltune.tuners.searchers import SEARCHERS
from support.gate import NO_WARM_WORKERS
from support.product import Server, bearer, detail, processes_of, wait_for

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
        ({"space": {"x": 10**400}}, "^space.x: This is a number beyond"),
        ({"space": dict.fromkeys("ab", "t" * 60_000)}, "^space: .* 120,000 characters"),
        ({"space": PLANE, "searcher": "nevergrad:CAM"}, "Did you mean 'nevergrad:CMA'"),
    ],
)
def test_a_contradictory_study_is_refused(api, spec, message):
    with pytest.raises(InputError, match=message):
        api.create_study(**spec)


@pytest.mark.system
@pytest.mark.usefixtures("used_home")
def test_a_study_outlives_a_killed_server(home, monkeypatch):
    settings = {"ROLLTUNE_API_TOKEN": "secret"} | NO_WARM_WORKERS
    with Server(home, **settings) as server, Client(server.url, token="secret") as api:
        study = api.create_study(PLANE, trials=16)["id"]
        work(api, study, rounds=6)
        (out,) = api.ask(study)
        (searcher,) = server.descendants("rolltune-study")
        server.process.kill()
        server.process.wait()
        wait_for(lambda: searcher not in processes_of(home))
        monkeypatch.setattr(transport, "_PATIENCE_S", 0)
        with pytest.raises(RolltuneError, match="does not answer"):
            api.study(study)
    settings["ROLLTUNE_LOG_LEVEL"] = "debug"
    with Server(home, **settings) as server, Client(server.url, token="secret") as api:
        work(api, study)
        assert not api.study(study)["finished"]
        api.tell(study, out["number"], bowl(**out["params"]))
        assert api.study(study)["finished"] and api.study(study)["best"]["value"] < 1e-4
        assert len({str(trial["params"]) for trial in api.study_trials(study)}) == 16
        with Client(server.url) as stranger, pytest.raises(InputError, match="token"):
            stranger.study(study)
        # The log level reaches the searchers' processes and uvicorn.
        fresh, headers = api.create_study(PLANE)["id"], bearer("secret") | {"Idempotency-Key": "k"}
        asks = partial(server.api.post, f"/v1/studies/{fresh}/ask", headers=headers)
        asks(json={"count": 1})
        assert "This key was used" in detail(asks(json={"count": 2}), 422)
        assert "ask failed.\nTraceback" in server.printed and "POST /v1/studies/" in server.printed


def kill_searchers(server):
    searchers = server.descendants("rolltune-study")
    for process in searchers:
        process.kill()
    psutil.wait_procs(searchers)
    return searchers


def test_a_repeated_ask_gets_the_same_trials_even_after_its_searcher_was_killed(server, api):
    study = api.create_study(PLANE)["id"]
    route, key = f"/v1/studies/{study}/ask", {"Idempotency-Key": "first"}
    first = server.api.post(route, json={"count": 2}, headers=key).json()
    assert kill_searchers(server)
    assert server.api.post(route, json={"count": 2}, headers=key).json() == first
    assert "ask for 2" in detail(server.api.post(route, json={"count": 3}, headers=key), 422)
    assert [trial["number"] for trial in api.ask(study)] == [2]


def test_the_client_gets_the_trials_of_an_answer_that_was_lost(api, monkeypatch):
    study, send, lost = api.create_study(PLANE)["id"], httpx.Client.send, []

    def losing_the_first(*arguments, **options):
        answer = send(*arguments, **options)
        if not lost:
            lost.append(answer.json()["trials"])
            raise httpx.ReadError("Reset.")
        return answer

    monkeypatch.setattr(httpx.Client, "send", losing_the_first)
    assert [api.ask(study, 2)] == lost and api.study(study)["trials"]["pending"] == 2


def test_a_stuck_ask_holds_up_no_other_study_and_fails_alone_once_it_dies(server, api):
    stuck, other = (api.create_study(PLANE)["id"] for _ in range(2))
    kill_searchers(server)
    api.ask(stuck)
    (searcher,) = server.descendants("rolltune-study")
    searcher.suspend()
    try:
        # More waiting asks than the API has threads.
        waiting = [start_ask(server, stuck) for _ in range(45)]
        assert server.api.get("/v1/jobs").is_success and api.ask(other)
        assert api.study(stuck)["trials"]["pending"] == 1
    finally:
        searcher.kill()
    answers = [connection.getresponse() for connection in waiting]
    (failed,) = (answer for answer in answers if answer.status != 200)
    assert failed.status == 500 and b"process died" in failed.read()


def start_ask(server, study):
    connection = HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    connection.request("POST", f"/v1/studies/{study}/ask")
    return connection


def test_the_client_does_not_repeat_a_request_whose_process_died(server, api):
    study = api.create_study(PLANE)["id"]
    kill_searchers(server)
    with ThreadPoolExecutor(1) as pool, closing(sqlite3.connect(server.home / "jobs.db")) as other:
        # While this holds the database's lock, the ask cannot end.
        other.execute("BEGIN IMMEDIATE")
        asked = pool.submit(api.ask, study)
        wait_for(lambda: kill_searchers(server))
        other.rollback()
        with pytest.raises(RolltuneError, match="process died"):
            asked.result()


def test_a_deleted_study_is_gone(api):
    study = api.create_study(PLANE)["id"]
    api.ask(study)
    api.delete_study(study)
    assert study not in [listed["id"] for listed in api.studies()]
    for call in (api.study, api.ask, api.delete_study, lambda s: list(api.study_trials(s))):
        with pytest.raises(InputError, match="no study with the id"):
            call(study)


def test_a_page_of_large_studies_ends_early_and_the_next_has_the_rest(server, api):
    space = {"text": {"choices": [f"{n:>3000}" for n in range(1000)]}}
    created = [api.create_study(space) for _ in range(4)][::-1]
    assert created[0]["spec"]["space"] == space
    assert server.api.get("/v1/studies").json()["items"] == created[:3]
    assert list(api.studies())[:4] == created
    for study in created:
        api.delete_study(study["id"])
