"""The idempotency keys of a study's asks, and short summaries of studies and data sets."""

import math
from bisect import bisect_right
from itertools import accumulate
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.create_table(
        "study_asks",
        sa.Column("study_id", sa.Text, sa.ForeignKey("studies.id"), primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("wanted", sa.Integer, nullable=False),
        sa.Column("start", sa.Integer, nullable=False),
        sa.Column("stop", sa.Integer, nullable=False),
    )
    _summarise_studies()
    _count_columns()


def _summarise_studies() -> None:
    added: list[sa.Column[Any]] = [
        sa.Column("direction", sa.Text, nullable=False, server_default="minimize"),
        sa.Column("trials_wanted", sa.Integer),
        sa.Column("space_size", sa.Double),
    ]
    for column in added:
        op.add_column("studies", column)
    columns = (sa.column(column.name, column.type) for column in added)
    studies = sa.table("studies", sa.column("serial"), sa.column("spec", sa.JSON), *columns)
    connection = op.get_bind()
    for serial in connection.scalars(sa.select(studies.c.serial)).all():
        own = studies.c.serial == serial
        spec = connection.execute(sa.select(studies.c.spec).where(own)).scalar_one()
        size = math.prod(map(_size, spec["space"].values()))
        filled = studies.update().values(
            direction=spec["direction"],
            trials_wanted=spec["trials"],
            space_size=size if math.isfinite(size) else None,
        )
        connection.execute(filled.where(own))


def _count_columns() -> None:
    op.add_column(
        "datasets", sa.Column("column_count", sa.Integer, nullable=False, server_default="0")
    )
    datasets = sa.table(
        "datasets", sa.column("serial"), sa.column("columns", sa.JSON), sa.column("column_count")
    )
    connection = op.get_bind()
    for serial in connection.scalars(sa.select(datasets.c.serial)).all():
        own = datasets.c.serial == serial
        names = connection.execute(sa.select(datasets.c["columns"]).where(own)).scalar_one()
        kept = names[: bisect_right(list(accumulate(map(len, names))), 100_000)]
        filled = datasets.update().values(columns=kept, column_count=len(names))
        connection.execute(filled.where(own))


def _size(domain: Any) -> float:
    if not isinstance(domain, dict):
        return 1.0
    if "choices" in domain:
        return float(len(domain["choices"]))
    if domain["step"]:
        return math.floor((domain["high"] - domain["low"]) / domain["step"] + 1e-9) + 1.0
    return 1.0 if domain["low"] == domain["high"] else math.inf
