"""The job database's tables, as the latest migration leaves them."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, BigInteger, DateTime, Double, ForeignKey, Index, Text, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
from sqlalchemy.types import TypeDecorator


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (JobState.QUEUED, JobState.RUNNING)


class StudyTrialState(StrEnum):
    PENDING = "pending"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    EXPIRED = "expired"


class Origin(StrEnum):
    """Who runs a job: a server runs those submitted to it, and `rolltune tune` runs its own."""

    SERVER = "server"
    COMMAND = "command"


def now() -> datetime:
    return datetime.now(UTC)


class _UtcDateTime(TypeDecorator[datetime]):
    """A datetime that is always read back in UTC, although SQLite drops the time zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Any) -> datetime | None:
        return value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC) if value else None


class Base(DeclarativeBase):
    type_annotation_map = {str: Text, datetime: _UtcDateTime}  # noqa: RUF012


class DatasetRow(Base):
    """An upload. Of a very wide table's `column_count` names, `columns` holds only the first."""

    __tablename__ = "datasets"

    serial: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    rows: Mapped[int]
    columns: Mapped[list[str]] = mapped_column(JSON)
    column_count: Mapped[int] = mapped_column(server_default="0")
    owner: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)


class TrialRow(Base):
    """A job's trial. `serial` orders trials by arrival, and `position` by method and number."""

    __tablename__ = "trials"
    __table_args__ = (
        UniqueConstraint("job_id", "position"),
        Index("trials_by_arrival", "job_id", "serial"),
    )

    serial: Mapped[int] = mapped_column(primary_key=True)
    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id"))
    position: Mapped[int]
    record: Mapped[dict[str, Any]] = mapped_column(JSON)
    created_at: Mapped[datetime] = mapped_column(default=now)


class OuterTrialRow(Base):
    """A trial of one of a job's outer folds, kept while the job can resume."""

    __tablename__ = "outer_trials"

    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id"), primary_key=True)
    fold: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    position: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    record: Mapped[dict[str, Any]] = mapped_column(JSON)


class HeldOutScoresRow(Base):
    """An entry of a job's `ScoreStore`, kept while the job can resume: little-endian float32."""

    __tablename__ = "held_out_scores"

    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id"), primary_key=True)
    method: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    content: Mapped[bytes]


class LogEntryRow(Base):
    """An entry of a job's log: the bytes from `start` to `stop` of all that was ever logged."""

    __tablename__ = "log_entries"
    __table_args__ = (Index("log_entries_by_job", "job_id", "stop"),)

    serial: Mapped[int] = mapped_column(primary_key=True)
    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"))
    start: Mapped[int] = mapped_column(BigInteger)
    stop: Mapped[int] = mapped_column(BigInteger)
    text: Mapped[str]


class JobRow(Base):
    """A job. Only the holder of its `lease` may run it and record its progress.

    `crashes` counts the crashes since its last trial. The row of a `deleted` job stays until the
    job has been deleted from MLflow too. `width` is how many workers it can keep busy, at least.
    `priority` ranks it among its owner's jobs, and `standing` among other owners'. `request` has
    the keys that were asked for, where `spec` has every default filled in. Version 0.1.0 kept none.
    """

    __tablename__ = "jobs"
    __table_args__ = (
        Index("jobs_by_state", "state"),
        Index("jobs_to_mirror", "mirrored"),
        Index("jobs_by_sweep", "sweep_id", "state"),
        Index("jobs_by_owner", "owner", "started_at"),
    )

    serial: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(Text, unique=True)
    origin: Mapped[str]
    state: Mapped[str]
    name: Mapped[str | None]
    dataset_name: Mapped[str]
    priority: Mapped[int]
    cpus: Mapped[int]
    gpus: Mapped[float] = mapped_column(Double)
    trials_done: Mapped[int] = mapped_column(default=0)
    trials_total: Mapped[int]
    outer_trials_done: Mapped[int] = mapped_column(server_default="0")
    outer_trials_total: Mapped[int] = mapped_column(server_default="0")
    best: Mapped[dict[str, Any] | None] = mapped_column(JSON)
    seconds_used: Mapped[float] = mapped_column(Double, default=0)
    lease: Mapped[str | None]
    lease_ends_at: Mapped[datetime | None]
    crashes: Mapped[int] = mapped_column(default=0)
    waiting: Mapped[str | None]
    error: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    deleted: Mapped[bool] = mapped_column(default=False)
    idempotency_key: Mapped[str | None] = mapped_column(unique=True)
    request_hash: Mapped[str]
    mlflow_destination: Mapped[str]
    mlflow_experiment_id: Mapped[str | None]
    mlflow_run_id: Mapped[str | None]
    mirror_error: Mapped[str | None]
    mirrored: Mapped[bool] = mapped_column(default=False)
    warnings: Mapped[list[str]] = mapped_column(JSON)
    spec: Mapped[dict[str, Any]] = mapped_column(JSON)
    result: Mapped[dict[str, Any] | None] = mapped_column(JSON)
    sweep_id: Mapped[str | None]
    width: Mapped[int] = mapped_column(server_default="3")
    table_bytes: Mapped[int] = mapped_column(BigInteger, server_default="0")
    owner: Mapped[str | None]
    standing: Mapped[int] = mapped_column(server_default="0")
    request: Mapped[dict[str, Any] | None] = mapped_column(JSON)


class SweepRow(Base):
    """A sweep. Its jobs queue as one, by `served_at`: when it was submitted or last started a job.

    `attempt` counts its runs, and `has_answer` says whether this one's files are stored. `folder`
    is where `rolltune sweep` writes. A `deleted` sweep's row stays until it has left MLflow too.
    """

    __tablename__ = "sweeps"

    serial: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(unique=True)
    origin: Mapped[str]
    state: Mapped[str]
    name: Mapped[str | None]
    attempt: Mapped[int] = mapped_column(default=1)
    has_answer: Mapped[bool] = mapped_column(default=False)
    headline: Mapped[str | None]
    error: Mapped[str | None]
    folder: Mapped[str | None]
    owner: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
    served_at: Mapped[datetime] = mapped_column(default=now)
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    deleted: Mapped[bool] = mapped_column(default=False)
    idempotency_key: Mapped[str | None] = mapped_column(unique=True)
    request_hash: Mapped[str]
    mlflow_destination: Mapped[str]
    mlflow_experiment_id: Mapped[str | None]
    mlflow_run_id: Mapped[str | None]
    mirror_error: Mapped[str | None]
    mirrored: Mapped[bool] = mapped_column(default=False)
    spec: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)


class SweepPointRow(Base):
    """A point of a sweep's grid, and the job that now stands for it.

    `effort` is a rough measure of the job's work, which weighs it in the sweep's progress.
    """

    __tablename__ = "sweep_points"

    sweep_id: Mapped[str] = mapped_column(ForeignKey("sweeps.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id"), unique=True)
    effort: Mapped[float] = mapped_column(Double)
    table_name: Mapped[str]
    settings: Mapped[dict[str, Any]] = mapped_column(JSON)


class FilePartRow(Base):
    """A chunk of a stored file. This table is used only in a shared database.

    `owner` is a data set's file, or the folder of a job or a sweep that holds `path`.
    """

    __tablename__ = "file_parts"

    owner: Mapped[str] = mapped_column(primary_key=True)
    path: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    content: Mapped[bytes]


class StudyRow(Base):
    """A study. `changes` counts the transactions that have written to its trials.

    The spec may be large, so it is loaded only on demand, and the fields after it repeat what most
    requests need of it. `space_size` is None for an infinite space.
    """

    __tablename__ = "studies"

    serial: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(unique=True)
    spec: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)
    direction: Mapped[str] = mapped_column(server_default="minimize")
    trials_wanted: Mapped[int | None]
    space_size: Mapped[float | None] = mapped_column(Double)
    changes: Mapped[int]
    owner: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)


class StudyTrialRow(Base):
    """A study's trial.

    `change` is the study's `changes` when this row was last written. `repeats` is the number of the
    expired trial whose configuration this one retries, if any.
    """

    __tablename__ = "study_trials"
    __table_args__ = (
        Index("study_trials_by_change", "study_id", "change"),
        Index("study_trials_by_state", "study_id", "state", "value"),
        Index("study_trials_by_repeats", "study_id", "repeats"),
    )

    study_id: Mapped[str] = mapped_column(ForeignKey("studies.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    params: Mapped[dict[str, Any]] = mapped_column(JSON)
    state: Mapped[str]
    value: Mapped[float | None] = mapped_column(Double)
    error: Mapped[str | None]
    repeats: Mapped[int | None]
    change: Mapped[int]
    expires_at: Mapped[datetime]


class StudyAskRow(Base):
    """An ask with an idempotency key. It was given the trials numbered in range(start, stop)."""

    __tablename__ = "study_asks"

    study_id: Mapped[str] = mapped_column(ForeignKey("studies.id"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    wanted: Mapped[int]
    start: Mapped[int]
    stop: Mapped[int]


class TokenRow(Base):
    """A named token. A revoked one stays, so that the server goes on asking for a token."""

    __tablename__ = "tokens"

    name: Mapped[str] = mapped_column(primary_key=True)
    role: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    max_jobs: Mapped[int | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
    revoked_at: Mapped[datetime | None]


class LoginRow(Base):
    """A browser's login. `proof` ties it to one token, and `name` is that token's if it has one."""

    __tablename__ = "logins"

    digest: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str | None]
    proof: Mapped[str]
    expires_at: Mapped[datetime]
