"""The trials of an unfinished job's outer folds, and their counts."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.create_table(
        "outer_trials",
        sa.Column("job_id", sa.Text, sa.ForeignKey("jobs.id"), primary_key=True),
        sa.Column("fold", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("record", sa.JSON, nullable=False),
    )
    for name in ("outer_trials_done", "outer_trials_total"):
        op.add_column("jobs", sa.Column(name, sa.Integer, nullable=False, server_default="0"))
