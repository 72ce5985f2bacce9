"""How much one heavy request slows down the server's other routes."""

import gzip
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil

from benchmarks.product import Server, warm_server
from benchmarks.record import AtMost, Figure, Record
from benchmarks.tables import ONE_SPLIT, write_made_up_table
from rolltune.roll import InputError
from rolltune.service import Client

_ROUTES = "/healthz", "/v1/jobs"
_IDLE_S, _LOADED_S, _PROBE_EVERY_S = 3, 10, 0.02
_UNTIL_REPLACED_S = 20

# Sets a case up, and yields a function that sends its request and waits a while for the outcome.
Case = Callable[[Server, Client, Path], AbstractContextManager[Callable[[], Any]]]


def run(record: Record) -> Iterator[Figure]:
    with ExitStack() as stack:
        server = cache(lambda: stack.enter_context(_server_with_jobs()))

        def beside(case: str) -> dict[str, Any]:
            return _measure(server(), _CASES[case])

        for case in _CASES:
            found = record.once(beside, case)
            for route in _ROUTES:
                idle, usual, slow, worst = found[route]
                detail = (
                    f"{idle:.1f} ms when idle; median {usual:.1f}, at most {worst:.0f}; "
                    f"{found['rounds']:,} round(s) of {found['round_s']:.2g} s"
                )
                title = f"{route} beside {case}: 95th percentile over the idle median"
                yield Figure(title, slow / idle, AtMost(20), detail)


@contextmanager
def _server_with_jobs() -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder, warm_server() as server:
        write_made_up_table(1000, table := Path(folder, "table.csv"))
        server.run({"dataset": server.upload(table), "methods": ["cslr"], "trials": 2})
        yield server


def _measure(server: Server, case: Case) -> dict[str, Any]:
    server.settle()
    # The probes have a process of their own, so that sending the load does not delay them.
    with (
        ProcessPoolExecutor(1, get_context("spawn")) as prober,
        tempfile.TemporaryDirectory() as folder,
        Client(server.url) as api,
    ):
        probing = partial(_probing, prober, server.url, Path(folder, "stop"))
        # The first use only starts the process.
        for seconds in (0, _IDLE_S):
            with probing() as idle:
                time.sleep(seconds)
        with case(server, api, Path(folder)) as send, probing() as loaded:
            started, rounds = time.perf_counter(), 0
            while (seconds := time.perf_counter() - started) < _LOADED_S:
                send()
                rounds += 1
        for study in list(api.studies()):
            api.delete_study(study["id"])
    waits = {
        route: [np.median(idle[route]), *np.percentile(loaded[route], [50, 95, 100])]
        for route in _ROUTES
    }
    return waits | {"rounds": rounds, "round_s": seconds / rounds}


@contextmanager
def _probing(prober: Executor, url: str, stop: Path) -> Iterator[dict[str, list[float]]]:
    """Probe for as long as the block runs. What it yields is filled at the end."""
    waits: dict[str, list[float]] = {}
    probes = prober.submit(_probe, url, stop)
    try:
        yield waits
    finally:
        stop.touch()
        waits |= probes.result()
        stop.unlink()


def _probe(url: str, stop: Path) -> dict[str, list[float]]:
    """Each route's milliseconds. A slow answer also counts for the probes that it has held back."""

    def probe(route: str) -> list[float]:
        waits: list[float] = []
        with httpx.Client(base_url=url, timeout=600, trust_env=False) as http:
            http.get(route)
            while not stop.exists():
                wait = http.get(route).raise_for_status().elapsed.total_seconds()
                waits += (1000 * np.arange(wait, 0, -_PROBE_EVERY_S)).tolist()
                time.sleep(-wait % _PROBE_EVERY_S)
        return waits

    with ThreadPoolExecutor(len(_ROUTES)) as pool:
        return dict(zip(_ROUTES, pool.map(probe, _ROUTES), strict=True))


def _many_choices(parameters: int) -> dict[str, Any]:
    return {f"p{n}": {"choices": [f"v{k}" for k in range(1000)]} for n in range(parameters)}


@contextmanager
def _asks(
    _server: Server,
    api: Client,
    _folder: Path,
    *,
    asks: int,
    studies: int = 1,
    parameters: int = 5,
    searcher: str = "dfo-tr",
) -> Iterator[Callable[[], Any]]:
    """Many clients ask at once for 100 trials each, of studies that have 100 results."""
    rng, ids = np.random.default_rng(0), []
    for _ in range(studies):
        ids.append(api.create_study(_many_choices(parameters), searcher=searcher)["id"])
        for trial in api.ask(ids[-1], 100):
            api.tell(ids[-1], trial["number"], rng.random())
    with ThreadPoolExecutor(asks) as pool:
        asked = [ids[n % studies] for n in range(asks)]
        yield lambda: list(pool.map(partial(api.ask, count=100), asked))


@contextmanager
def _start_points(_server: Server, api: Client, _folder: Path) -> Iterator[Callable[[], Any]]:
    space = _many_choices(100)
    start = [dict.fromkeys(space, f"v{k}") for k in range(1000)]

    def send() -> None:
        study = api.create_study(space, start=start)
        list(api.studies())
        api.delete_study(study["id"])

    yield send


@contextmanager
def _job(api: Client, table: Path, **spec: Any) -> Iterator[str]:
    job = api.submit(spec, dataset=api.upload(table)["id"], label="label", split=ONE_SPLIT)["id"]
    try:
        while api.job(job)["state"] == "queued":
            time.sleep(0.1)
        yield job
    finally:
        api.cancel(job)


@contextmanager
def _many_rounds(_server: Server, api: Client, folder: Path) -> Iterator[Callable[[], Any]]:
    write_made_up_table(20_000, table := folder / "table.csv")
    spec = {"methods": ["trees"], "space": {"trees": {"rounds": 20_000}}, "time_limit_s": 5}

    def send() -> None:
        with _job(api, table, **spec) as job:
            api.wait(job)

    yield send


@contextmanager
def _stopped_worker(server: Server, api: Client, folder: Path) -> Iterator[Callable[[], Any]]:
    write_made_up_table(20_000, table := folder / "table.csv")
    with _job(api, table, methods=["roll-linear"], trials=20_000) as job:
        while not api.job(job)["trials_done"]:
            time.sleep(0.1)
        (worker := server.workers()[0]).suspend()
        try:
            yield partial(time.sleep, _UNTIL_REPLACED_S)
        finally:
            with suppress(psutil.NoSuchProcess):
                worker.resume()


def _uploads(write: Callable[[Path], Path]) -> Case:
    @contextmanager
    def case(_server: Server, api: Client, folder: Path) -> Iterator[Callable[[], Any]]:
        table = write(folder)

        def send() -> None:
            with suppress(InputError):
                dataset = api.upload(table)["id"]
                list(api.datasets())
                api.delete_dataset(dataset)

        yield send

    return case


def _far_index(folder: Path) -> Path:
    (table := folder / "far.libsvm").write_text("1 1999999:1\n" + "0 1:1\n1 2:1\n" * 20)
    return table


def _short_rows(folder: Path) -> Path:
    with gzip.open(table := folder / "short.csv.gz", "wb") as file:
        file.write(b"a,b,label\n")
        for _ in range(49):
            file.write(b"1,2,0\n3,4,1\n" * 500_000)
    return table


@contextmanager
def _refused(
    space: dict[str, Any], _server: Server, api: Client, _folder: Path
) -> Iterator[Callable[[], Any]]:
    def send() -> None:
        with suppress(InputError):
            api.submit(label="label", methods=list(space), space=space)

    yield send


@contextmanager
def _wide_table(_server: Server, api: Client, folder: Path) -> Iterator[Callable[[], Any]]:
    rng, table = np.random.default_rng(0), folder / "wide.csv"
    rows = rng.normal(size=(1000, 5000))
    header = ",".join([*(f"x{n}" for n in range(rows.shape[1])), "label"])
    labelled = np.column_stack([rows, rows[:, 0] + rng.normal(size=len(rows)) > 1])
    np.savetxt(table, labelled, "%.3g", ",", header=header, comments="")

    def send() -> None:
        with _job(api, table) as job, suppress(TimeoutError):
            api.wait(job, timeout=_LOADED_S)

    yield send


_CASES: dict[str, Case] = {
    "45 asks of one study with 5 x 1,000 choices": partial(_asks, asks=45),
    "45 asks of 15 such studies": partial(_asks, asks=45, studies=15),
    "2 asks of 2 such studies, with Optuna": partial(_asks, asks=2, studies=2, searcher="optuna"),
    "5 asks of a study with 100 x 1,000 choices": partial(_asks, asks=5, parameters=100),
    "creating and listing a study with 1,000 start points": _start_points,
    "a spec with 99,999 rounds": partial(_refused, {"trees": {"rounds": 99_999}}),
    "trees with 20,000 rounds": _many_rounds,
    "a stopped worker": _stopped_worker,
    "a LIBSVM line with the index 1999999": _uploads(_far_index),
    "a gzip of 49 million rows": _uploads(_short_rows),
    "a spec with 10**400": partial(_refused, {"cslr": {"l2": 10**400}}),
    "a job on 5,000 columns": _wide_table,
}
