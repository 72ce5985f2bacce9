"""One server under a team's load: sharing, cancelling, many clients, and reads of a big store."""

import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
import numpy as np

from benchmarks.product import Server, cpu_seconds, warm_server
from benchmarks.record import AtLeast, AtMost, Figure, Record
from benchmarks.tables import ONE_SPLIT, write_made_up_table
from rolltune.service import Client

_LONG = {"methods": ["roll"], "trials": 50_000}
_SMALL = {"methods": ["roll-linear", "cslr"], "trials": 6}
_CLIENTS, _JOBS, _BATCHES, _STORED_TRIALS = 20, 200, 4, 100_000
_REPEATS, _READS = 5, 200


def run(record: Record) -> Iterator[Figure]:
    shared = record.once(_sharing)
    for title, key, target in [
        ("a small job's first trial, beside a long one", "first_trial", AtMost(10)),
        ("its result", "result", None),
        ("idle workers, after cancelling", "freed", AtMost(5)),
    ]:
        detail = f"median {np.median(shared[key]):.1f} of {_REPEATS}"
        yield Figure(f"Seconds, at most, to {title}", max(shared[key]), target, detail)
    crowd = record.once(_crowd)
    title = f"Jobs that succeeded, of {_JOBS} from {_CLIENTS} clients"
    yield Figure(title, crowd["succeeded"], AtLeast(_JOBS), f"in {crowd['seconds']:.0f} s")
    for part in ("the API", "all the server's processes"):
        sizes = [batch[part] for batch in crowd["megabytes"]]
        title, detail = f"Memory of {part}, after the last 50 jobs over", f"{sizes} MB"
        yield Figure(f"{title} the first", sizes[-1] / sizes[0], AtMost(1.05), detail)
    for route, milliseconds in record.once(_reads).items():
        yield Figure(f"Milliseconds at the 95th percentile: {route}", milliseconds, AtMost(100))


@contextmanager
def _server_with_table(rows: int) -> Iterator[tuple[Server, Client, dict[str, str]]]:
    with tempfile.TemporaryDirectory() as folder, warm_server() as server:
        write_made_up_table(rows, table := Path(folder, "table.csv"))
        with Client(server.url) as api:
            yield (
                server,
                api,
                {"dataset": api.upload(table)["id"], "label": "label", "split": ONE_SPLIT},
            )


def _wait(condition: Callable[[], Any]) -> None:
    while not condition():
        time.sleep(0.1)


def _sharing() -> dict[str, list[float]]:
    found: dict[str, list[float]] = {"first_trial": [], "result": [], "freed": []}
    with _server_with_table(20_000) as (server, api, table):
        for _ in range(_REPEATS):
            long = api.submit(table | _LONG)["id"]
            _wait(lambda: (cluster := api.cluster())["cpus_busy"] == cluster["cpus"])
            time.sleep(3)
            small = server.run(table | _SMALL)
            workers, cancelled_at = server.workers(), time.perf_counter()
            api.cancel(long)
            found["freed"].append(_idle_since(workers) - cancelled_at)
            found["first_trial"].append(small.first_trial_s)
            found["result"].append(small.seconds)
            api.delete_job(long)
            server.settle()
    return found


def _idle_since(workers: list[Any]) -> float:
    while True:
        since, before = time.perf_counter(), cpu_seconds(workers)
        time.sleep(0.25)
        if sum(used - before[pid] for pid, used in cpu_seconds(workers).items()) < 0.03:
            return since


def _crowd() -> dict[str, Any]:
    succeeded, seconds, megabytes = 0, 0.0, []
    with _server_with_table(2000) as (server, _, table), ThreadPoolExecutor(_CLIENTS) as pool:

        def succeeds(seed: int) -> bool:
            with Client(server.url) as own:
                return own.wait(own.submit(table | _SMALL, seed=seed)["id"])["state"] == "succeeded"

        for seeds in np.arange(_JOBS).reshape(_BATCHES, -1).tolist():
            started = time.perf_counter()
            succeeded += sum(pool.map(succeeds, seeds))
            seconds += time.perf_counter() - started
            server.settle()
            own, *others = (p.memory_full_info().pss >> 20 for p in server.family())
            megabytes.append({"the API": own, "all the server's processes": own + sum(others)})
    return {"succeeded": succeeded, "seconds": seconds, "megabytes": megabytes}


def _reads() -> dict[str, float]:
    with _server_with_table(1000) as (server, api, table):
        quick = {"methods": ["cslr"], "searcher": "random", "trials": _STORED_TRIALS}
        stored = api.wait(api.submit(table | quick)["id"])
        assert stored["trials_done"] == _STORED_TRIALS, stored
        running, rng = api.submit(table | _LONG)["id"], np.random.default_rng(0)
        _wait(lambda: api.job(running)["trials_done"])
        routes = {
            "the list of jobs": "/v1/jobs",
            "a running job": f"/v1/jobs/{running}",
            "a page of 1,000 trials": f"/v1/jobs/{stored['id']}/trials?cursor={{}}",
            "a result": f"/v1/jobs/{stored['id']}/result",
            "the cluster": "/v1/cluster",
            "the metrics": "/metrics",
        }
        seconds: dict[str, list[float]] = {name: [] for name in routes}
        with httpx.Client(base_url=server.url, trust_env=False) as http:
            for cursor in rng.integers(_STORED_TRIALS - 1000, size=_READS):
                for name, route in routes.items():
                    answer = http.get(route.format(cursor)).raise_for_status()
                    seconds[name].append(answer.elapsed.total_seconds())
        assert api.job(running)["state"] == "running"
    return {name: 1000 * float(np.percentile(times, 95)) for name, times in seconds.items()}
