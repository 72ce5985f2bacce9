"""Running an ended job again. Its state never changes, so a new job takes its place."""

from sqlalchemy import exists, func, select, update
from sqlalchemy.orm import Session

from rolltune.service.store.jobs import new_job_id
from rolltune.service.store.schema import (
    HeldOutScoresRow,
    JobRow,
    JobState,
    LogEntryRow,
    OuterTrialRow,
    TrialRow,
)
from rolltune.service.store.tokens import Caller

_AS_SUBMITTED = """origin name dataset_name priority cpus gpus width table_bytes trials_total
    outer_trials_total request_hash mlflow_destination warnings spec sweep_id
    owner request""".split()  # noqa: SIM905


def successor_of(session: Session, ended: JobRow, by: Caller) -> JobRow:
    """Queue the same job anew. It takes over the trials and the log, unless no trial succeeded.

    Those would only replay a failure whose cause may have been mended.
    """
    same = {column: getattr(ended, column) for column in _AS_SUBMITTED}
    same["standing"] = min(ended.standing, by.standing(ended.priority))
    session.add(job := JobRow(id=new_job_id(), state=JobState.QUEUED, **same))
    session.flush()
    has_succeeded = TrialRow.record["state"].as_string() == "succeeded"
    if session.scalar(select(exists().where(TrialRow.job_id == ended.id, has_succeeded))):
        for table in (TrialRow, OuterTrialRow, HeldOutScoresRow, LogEntryRow):
            session.execute(update(table).where(table.job_id == ended.id).values(job_id=job.id))
        outer_trials = select(func.count()).where(OuterTrialRow.job_id == job.id)
        job.trials_done, job.best = ended.trials_done, ended.best
        job.outer_trials_done = session.execute(outer_trials).scalar_one()
        job.seconds_used = ended.seconds_used
    return job
