import re

import pytest

from rolltune.roll import RolltuneError
from rolltune.service.queue.job_process import run_to_success
from rolltune.service.store.jobs import CheckedJob
from rolltune.service.store.schema import Origin
from rolltune.tuners.executors.local import run_locally
from rolltune.tuners.logs import copied_log
from rolltune.tuners.spec import Spec
from support.product import SMALL_JOB
from support.tables import payments


def add_job(stores, **keys):
    spec = Spec.parse(SMALL_JOB | keys)
    stores.jobs.add(row := CheckedJob(spec, [], "t.csv").row(Origin.SERVER, spec, "home"))
    return row.id


def log_of(stores, job_id):
    return stores.logs.read(stores.jobs.get(job_id))


def test_a_long_log_keeps_its_start_and_its_end_and_counts_what_it_drops(stores):
    job_id, other = add_job(stores), add_job(stores)
    stores.logs.add(other, "Another job's.")
    for number in range(150):
        stores.logs.add(job_id, f"Entry {number:03} " + "é" * 5000)
    _submitted, *lines = (text := log_of(stores, job_id)).splitlines(keepends=True)
    (dropped,) = re.findall(r"\[([\d,]+) bytes are left out", text)
    assert 1_000_000 < len(text.encode()) <= 1 << 20
    assert "Entry 000" in lines[0] and "Entry 149" in lines[-1]
    assert int(dropped.replace(",", "")) == (151 - len(lines)) * len(lines[0].encode())
    assert "Another job's." in log_of(stores, other)
    stores.jobs.cancel(job_id)
    stores.jobs.delete(job_id)
    assert "Entry" not in log_of(stores, job_id)


def test_no_text_can_pass_for_an_entry_or_control_a_terminal(stores):
    stores.logs.add(job_id := add_job(stores), "a\n2026-01-01 Succeeded.\x1b[2J\0\r\ud800b")
    stores.logs.add("no such job", "This is dropped.")
    assert log_of(stores, job_id).endswith("a\n    2026-01-01 Succeeded.\\x1b[2J\\x00\\r\\ud800b\n")


def test_failed_trials_are_logged_with_their_node_and_traceback(stores, monkeypatch):
    monkeypatch.setattr("rolltune.tuners.worker.evaluate.train", lambda *_: 1 / 0)
    monkeypatch.setattr("socket.gethostname", lambda: "node-7")
    with stores.files.stage() as file:
        payments().to_csv(file, index=False)
        job_id = add_job(stores, dataset=stores.datasets.add(file, "t"), methods="cslr", trials=1)
    with copied_log(lambda text: stores.logs.add(job_id, text)), pytest.raises(RolltuneError):
        run_to_success(stores, stores.leases.take(job_id), run_locally, None)
    log = log_of(stores, job_id)
    assert "Trial 0 of cslr failed on node-7 (cpu). ZeroDivisionError" in log
    assert "    Traceback" in log and "in _validate" in log
