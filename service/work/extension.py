"""Checking and queueing the extension of a stored job. It reads the table, so it runs in a fork."""

from rolltune.service.store.jobs import CheckedJob
from rolltune.service.store.schema import Origin
from rolltune.service.store.stores import Stores
from rolltune.service.store.tokens import NAMELESS_ADMIN, Caller
from rolltune.tuners.jobs.extension import extending, read_finished
from rolltune.tuners.results import Trial
from rolltune.tuners.spec import Spec


def queue_extension(
    stores: Stores, earlier_id: str, request: Spec, key: str | None, by: Caller = NAMELESS_ADMIN
) -> str:
    """Return the new job's id, or that of an earlier request with the idempotency `key`."""
    earlier, settings = read_finished(stores.jobs.folder(earlier_id)), stores.settings
    if earlier.search is None:
        # The database has more of each trial than trials.csv does.
        trials = [Trial.model_validate_json(row.record) for row in stores.jobs.trials(earlier_id)]
        earlier = earlier.model_copy(update={"trials": trials})
    job, inherited = extending(stores.datasets.prepare(request), earlier)
    row = CheckedJob.of(job).row(Origin.SERVER, request, settings.mlflow_destination, by)
    row.idempotency_key = key
    if (extended := stores.jobs.find(earlier_id)) and extended.request:
        # An extension's own request spells out the earlier job's defaults.
        row.request = extended.request | {"trials": request.trials}
    return stores.jobs.submit(row, request, settings.max_queued_jobs, inherited)
