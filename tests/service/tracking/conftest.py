import shutil

import pytest

from rolltune.service.settings import Settings
from rolltune.service.store.jobs import CheckedJob
from rolltune.service.store.schema import Origin
from rolltune.service.store.stores import open_stores
from rolltune.tuners.results import Result, Trial
from support.tables import prepared


@pytest.fixture
def settings(used_home):
    return Settings(home=used_home)


@pytest.fixture
def store(settings):
    """It holds a running job of three trials, each with another ending."""
    stores = open_stores(settings)
    job = prepared(methods=["cslr"], name="a @ (b) = 100%", register_as="mirrored")
    row = CheckedJob.of(job).row(Origin.COMMAND, job.spec, settings.mlflow_destination)
    row.id = "j"
    stores.jobs.add(row)
    ends = [
        {"state": "succeeded", "value": 0.5, "auc": 0.9},
        {"state": "failed", "error": "Diverged."},
        {"state": "stopped", "fold_values": [0.4]},
    ]
    trials = [Trial(method="cslr", number=n, params={"l2": n + 1}, **e) for n, e in enumerate(ends)]
    stores.leases.add_trials(stores.leases.take_over("j"), job.spec, trials, 0)
    return stores.jobs


@pytest.fixture
def succeed(settings, store, small_output):
    """A function that ends the job with the small job's model of cslr, to be registered."""

    def end():
        stores = open_stores(settings)
        result = Result.model_validate_json((small_output / "result.json").read_text())
        only = {"methods": {"cslr": result.methods["cslr"]}, "best_method": "cslr"}
        only["advice"] = result.advice.model_copy(update={"method": "cslr"})
        with stores.files.stage() as folder:
            shutil.copytree(small_output, folder)
            result = result.model_copy(update=only | {"comparisons": []})
            stores.leases.succeed(stores.leases.take_over("j"), result, folder)

    return end
