"""Accepting a sweep, with its forks' work done in this process."""

from dataclasses import replace
from types import SimpleNamespace

import anyio
import pytest

from rolltune.service.queue.sweep_submission import submit_sweep
from rolltune.service.settings import Settings
from rolltune.service.store.stores import open_stores
from rolltune.service.store.tokens import NAMELESS_ADMIN
from rolltune.tuners.methods import METHODS
from rolltune.tuners.sweeps.grid import SweepSpec
from support.tables import payments


@pytest.mark.parametrize("gains", [False, True])
def test_gpus_are_looked_for_only_if_a_job_could_gain(home, monkeypatch, gains):
    if gains:
        monkeypatch.setitem(METHODS, "cslr", replace(METHODS["cslr"], scorer="deep"))
    stores, looks = open_stores(Settings(home=home)), []
    with stores.files.stage() as file:
        payments().to_csv(file, index=False)
        base = {"dataset": stores.datasets.add(file, "t.csv"), "label": "fraud"}

    async def call(function, *arguments):
        return function(stores, *arguments)

    pools = SimpleNamespace(is_embedded=True, offered_share=lambda cpus: looks.append(cpus) or 0.5)
    request = SweepSpec.parse({"base": base | {"methods": ["cslr"]}, "grid": {"seed": [0, 1]}})
    sweep = anyio.run(
        submit_sweep, stores, SimpleNamespace(call=call), pools, request, None, NAMELESS_ADMIN
    )
    assert looks == [1] * gains
    specs = [stores.jobs.get(job).spec for job in stores.sweeps.job_ids(sweep)]
    assert [spec["resources"].get("gpus_by_need", 0) for spec in specs] == [0.5 * gains] * 2
