import pytest

from rolltune.service.settings import Settings
from rolltune.service.store.jobs import CheckedJob
from rolltune.service.store.schema import Origin
from rolltune.service.store.stores import open_stores
from rolltune.service.work.execution import run_stored
from rolltune.tuners.worker.evaluate import Evaluator
from rolltune.tuners.worker.tasks import Refit
from support.jobs import finish
from support.tables import prepared


def test_out_of_fold_scores_outlive_an_interruption_and_go_when_the_job_succeeds(home):
    stores = open_stores(Settings(home=home))
    job, refits = prepared(methods=["cslr", "cslr-ratio", "roll-blend"], trials=2), []
    stores.jobs.add(row := CheckedJob.of(job).row(Origin.COMMAND, job.spec, "home"))
    stores.mirroring.link(row.id, "1", "run")

    def execute(scheduler):
        evaluator = Evaluator(job.problem)
        while task := scheduler.next_task():
            scheduler.record(task, evaluator.run(task))
            if isinstance(task, Refit):
                refits.append(task.method)
                if len(refits) == 2:
                    raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_stored(stores, stores.leases.take_over(row.id), job, execute)
    stores.jobs.cancel(row.id)
    assert len(stores.jobs.scores(row.id)) == 2 + 2
    output = run_stored(stores, lease := stores.leases.take_over(row.id), job, execute)
    assert output.methods == finish(job).methods
    with stores.files.stage() as folder:
        output.save(folder)
        stores.leases.succeed(lease, output, folder)
    assert stores.jobs.scores(row.id) == {}
