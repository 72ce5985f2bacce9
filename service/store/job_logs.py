"""Each job's own log. It is in the database, so that any replica can give it."""

from contextlib import suppress
from datetime import datetime
from typing import Any

from sqlalchemy import delete, func, select
from sqlalchemy.exc import IntegrityError

from rolltune.roll.errors import RolltuneError
from rolltune.service.store.database import Database
from rolltune.service.store.schema import LogEntryRow, now
from rolltune.tuners.logs import printable

# A long log keeps its start, where the first failure is, and its end.
_START_BYTES, _END_BYTES = 256 << 10, 768 << 10
_LONGEST_MESSAGE = 16_000


class JobLogs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, job_id: str, message: str) -> None:
        """The entry is dropped if it cannot be stored: no job fails for its log's sake."""
        text, own = _entry(now(), message), LogEntryRow.job_id == job_id
        with suppress(RolltuneError, IntegrityError), self._database.begin() as session:
            start = session.scalar(select(func.max(LogEntryRow.stop)).where(own)) or 0
            stop = start + len(text.encode())
            in_between = LogEntryRow.stop > _START_BYTES, LogEntryRow.start < stop - _END_BYTES
            session.execute(delete(LogEntryRow).where(own, *in_between))
            session.add(LogEntryRow(job_id=job_id, start=start, stop=stop, text=text))

    def read(self, job: Any) -> str:
        """The stored entries, between lines on the job's submission and its end."""
        by = f" by {job.owner}" if job.owner else ""
        opening = [f"Submitted{by}, on {job.dataset_name}."]
        opening += (f"Warning: {warning}" for warning in job.warnings)
        parts, reached = [_entry(job.created_at, "\n".join(opening))], 0
        query = select(LogEntryRow).where(LogEntryRow.job_id == job.id)
        with self._database() as session:
            for row in session.scalars(query.order_by(LogEntryRow.serial)):
                if row.start > reached:
                    parts.append(f"[{row.start - reached:,} bytes are left out.]\n")
                parts.append(row.text)
                reached = max(reached, row.stop)
        if job.finished_at:
            parts.append(_entry(job.finished_at, f"{job.state.capitalize()}. {job.error or ''}"))
        return "".join(parts)


def _entry(at: datetime, message: str) -> str:
    """Later lines are indented, so that no name or error can pass for an entry of its own."""
    if len(message) > _LONGEST_MESSAGE:
        half = _LONGEST_MESSAGE // 2
        message = f"{message[:half]}\n[…]\n{message[-half:]}"
    lines = map(printable, message.rstrip().split("\n"))
    return f"{at:%Y-%m-%d %H:%M:%S}Z " + "\n    ".join(lines) + "\n"
