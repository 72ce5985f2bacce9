"""One job's process. It reads the table, searches and concludes; a pool's workers train."""

import time
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Client, Connection
from pathlib import Path

from rolltune.service.store.leases import Lease
from rolltune.service.store.stores import Stores
from rolltune.service.work.execution import run_stored
from rolltune.service.work.forks import Died
from rolltune.tuners.executors.ray.messages import Done, Hello, More, Waiting
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.spec import Spec

NoteWait = Callable[[str | None], None]


def run_job(stores: Stores, lease: Lease, pool_socket: Path) -> None:
    job = stores.datasets.prepare(Spec.parse(stores.jobs.get(lease.job_id).spec))
    note_wait = partial(stores.leases.note_wait, lease)
    output = run_stored(stores, lease, job, partial(_run_on_pool, pool_socket, note_wait))
    with stores.files.stage() as folder:
        output.save(folder)
        stores.leases.succeed(lease, output, folder)


def _run_on_pool(socket: Path, note_wait: NoteWait, scheduler: Scheduler) -> None:
    priority = scheduler.problem.spec.priority
    try:
        with _connected(socket, note_wait) as pool:
            pool.send(
                Hello(scheduler.problem, 1 + priority if priority >= 0 else 1 / (1 - priority))
            )
            _exchange(pool, scheduler, note_wait)
    except (EOFError, ConnectionError) as error:
        raise Died("Its Ray driver died. The server's logs/pools.log may say why.") from error


def _connected(socket: Path, note_wait: NoteWait) -> Connection:
    has_waited = False
    while True:
        try:
            connection = Client(str(socket))
        except (FileNotFoundError, ConnectionRefusedError):
            if not has_waited:
                note_wait("Its Ray driver is starting.")
            has_waited = True
            time.sleep(0.05)
        else:
            if has_waited:
                note_wait(None)
            return connection


def _exchange(pool: Connection, scheduler: Scheduler, note_wait: NoteWait) -> None:
    allowed = 0
    while not scheduler.finished:
        if tasks := scheduler.next_tasks(allowed):
            allowed -= len(tasks)
            pool.send(tasks)
        # A time limit, or a method's failure, can give a task though no message has come.
        if scheduler.finished or not pool.poll(0.5):
            continue
        match pool.recv():
            case More(count):
                allowed += count
            case Done(task, outcome):
                scheduler.record(task, outcome)
            case Waiting(reason):
                note_wait(reason)
