"""Kill parts of a busy deployment at random moments, and see whether any job is the worse."""

import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from statistics import median
from typing import Any

import httpx

from benchmarks.deployment import Deployment, kill_all
from benchmarks.record import AtLeast, AtMost, Figure, Record
from benchmarks.tables import ONE_SPLIT, write_made_up_table
from rolltune.service import Client

VICTIMS = ("worker", "worker node", "job", "driver", "api", "head", "mlflow", "postgresql", "all")

_ROUNDS, _JOBS_AT_ONCE = 3, 2
_SPECS = [
    {"methods": ["roll", "cslr"], "trials": 16, "searcher": "dfo-tr"},
    {"methods": ["roll-linear"], "trials": 24, "searcher": "optuna", "early_stopping": True},
    {"methods": ["roll"], "trials": 24, "searcher": "nevergrad"},
]

Json = dict[str, Any]


def run(record: Record) -> Iterator[Figure]:
    rounds = [record.once(_round, seed) for seed in range(_ROUNDS)]
    total = {key: sum(r[key] for r in rounds) for key in rounds[0] if key != "pauses"}
    yield Figure("Kills", total.pop("kills"), AtLeast(50), f"among {total.pop('jobs')} jobs")
    for fault, count in total.items():
        yield Figure(fault.capitalize(), count, AtMost(0))
    for victim in VICTIMS:
        if pauses := [s for r in rounds for killed, s in r["pauses"] if killed == victim]:
            title, detail = f"Seconds to resume, at most: {victim}", f"median {median(pauses):.1f}"
            yield Figure(title, max(pauses), AtMost(30), f"{detail} of {len(pauses)}")


def _round(seed: int) -> Json:
    with Deployment() as site:
        for name in ("worker1", "worker2"):
            site.add_worker(name)
        urls = [site.add_api(name) for name in ("api1", "api2")]
        site.wait_for_pages(f"{site.mlflow_url}/health", *(f"{url}/readyz" for url in urls))
        victims = random.Random(seed).sample(VICTIMS * 2, len(VICTIMS) * 2)
        found = ordeal(site, urls, victims, _SPECS, seed)
        site.stop()
        time.sleep(5)
        return found | {"processes left behind": len(site.processes())}


def ordeal(
    site: Deployment, urls: list[str], victims: Sequence[str], specs: list[Json], seed: int
) -> Json:
    """Every fourth kill is followed by the next before the deployment has recovered."""
    rng, pauses = random.Random(seed), []
    with ExitStack() as stack:
        apis = [stack.enter_context(Client(url, token=site.token)) for url in urls]
        write_made_up_table(4000, table := site.folder / "table.csv")
        common = {
            "dataset": apis[0].upload(table)["id"],
            "label": "label",
            "seed": seed,
            "split": ONE_SPLIT,
        }
        stream = _Stream(apis, [spec | common for spec in specs])
        undisturbed = [_outcome(apis[0], job) for job in stream.submit_one_of_each()]
        for number, victim in enumerate(victims, start=1):
            time.sleep(rng.uniform(0, 3))
            site.wait_until(lambda victim=victim: stream.top_up() and _kill(site, victim, rng))
            if number % 4:
                killed_at = time.monotonic()
                site.wait_until(stream.moves_on())
                pauses.append((victim, time.monotonic() - killed_at))
        outcomes = [_outcome(apis[0], job) for job in stream.jobs]
        listed = Counter(j["name"] for j in apis[-1].jobs() if j["name"] in stream.names)
    site.wait_for_pages(f"{site.mlflow_url}/health")
    faulty = [job for job, o in zip(stream.jobs, outcomes, strict=True) if _differs(site, job, o)]
    return {
        "kills": len(victims),
        "jobs": len(stream.jobs),
        "pauses": pauses,
        "jobs lost or doubled": sum(listed[name] != 1 for name in stream.names),
        "jobs that differ from an undisturbed run": sum(
            found is None or found != undisturbed[number % len(specs)]
            for number, found in enumerate(outcomes)
        ),
        "jobs whose MLflow runs are missing, doubled or open": len(faulty),
    }


class _Stream:
    """The specs in turn, through the replicas in turn."""

    def __init__(self, apis: list[Client], specs: list[Json]) -> None:
        self.jobs: list[str] = []
        self.names: list[str] = []
        self._apis, self._specs = apis, specs
        self._unfinished: list[str] = []

    def submit_one_of_each(self) -> list[str]:
        return [self._submit() for _ in self._specs]

    def top_up(self) -> dict[str, int]:
        """Keep the cluster busy, and return the trials that each unfinished job has."""
        done = self._trials_done()
        while len(done) < _JOBS_AT_ONCE:
            done[self._submit()] = 0
        return done

    def moves_on(self) -> Any:
        """A condition: every job that is unfinished now has gained a trial, or has ended."""
        # What was already on its way to the database is no sign of recovery.
        time.sleep(0.3)
        before = self._trials_done()

        def has_moved() -> bool:
            time.sleep(0.2)
            now = self._trials_done()
            return all(now.get(job) != trials for job, trials in before.items())

        return has_moved

    def _trials_done(self) -> dict[str, int]:
        jobs = map(self._apis[0].job, self._unfinished)
        done = {j["id"]: j["trials_done"] for j in jobs if j["state"] in ("queued", "running")}
        self._unfinished = list(done)
        return done

    def _submit(self) -> str:
        number = len(self.jobs)
        self.names.append(f"ordeal {number}")
        api, spec = self._apis[number % len(self._apis)], self._specs[number % len(self._specs)]
        self.jobs.append(job := api.submit(spec, name=self.names[-1])["id"])
        self._unfinished.append(job)
        return job


def _kill(site: Deployment, victim: str, rng: random.Random) -> bool:
    """False if there is no such process at this moment."""
    words = {"worker": "ray::rolltune", "job": "rolltune-job", "driver": "pool_process"}
    names = sorted(name for name in site.services if name.startswith(victim.split()[0]))
    if victim in words:
        chosen = site.processes(words[victim])
        chosen = chosen and [rng.choice(chosen)]
    elif victim == "all":
        chosen = site.processes()
    elif victim == "api":
        # Its children are left to end by themselves.
        chosen = [site.services[rng.choice(names)].process]
    else:
        chosen = site.services[rng.choice(names)].family()
    kill_all(chosen)
    return bool(chosen)


def _outcome(api: Client, job: str) -> Json | None:
    """Its trials and result, less what says where and under which name it ran."""
    if api.wait(job, timeout=600)["state"] != "succeeded":
        return None
    result = api.result(job)
    return {
        "trials": [trial | {"node": None} for trial in api.trials(job)],
        "result": result | {"mlflow": None, "spec": result["spec"] | {"name": None}},
    }


def _differs(site: Deployment, job: str, outcome: Json | None) -> bool:
    """Whether MLflow, once it has caught up, holds anything but one ended run for each thing."""
    if outcome is None:
        return True
    trials = {f"{t['method']} {t['number']}": t["value"] for t in outcome["trials"]}

    def runs_once_ended() -> list[Json]:
        runs = mlflow_runs(site.mlflow_url, job)
        return runs if any((r["key"], r["status"]) == ("job", "FINISHED") for r in runs) else []

    runs = site.wait_until(runs_once_ended)
    values = {run["key"]: run["validation"] for run in runs if run["key"] in trials}
    keys = sorted(["job", *outcome["result"]["methods"], *trials])
    is_open = any(run["status"] == "RUNNING" for run in runs)
    return is_open or values != trials or sorted(run["key"] for run in runs) != keys


def mlflow_runs(url: str, job: str) -> list[Json]:
    def search(what: str, **query: Any) -> list[Json]:
        route, body = f"{url}/api/2.0/mlflow/{what}/search", query | {"max_results": 10_000}
        answer = httpx.post(route, json=body, timeout=60, trust_env=False)
        return answer.raise_for_status().json().get(what, [])

    def value(entries: list[Json], key: str) -> Any:
        return next((entry["value"] for entry in entries if entry["key"] == key), None)

    experiments = [found["experiment_id"] for found in search("experiments")]
    return [
        {
            "key": value(run["data"]["tags"], "rolltune.key"),
            "validation": value(run["data"].get("metrics", []), "validation"),
            "status": run["info"]["status"],
        }
        for run in search(
            "runs", experiment_ids=experiments, filter=f"tags.`rolltune.job` = '{job}'"
        )
    ]
