"""Data sets, jobs, trials and files."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "datasets",
        sa.Column("serial", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("rows", sa.Integer, nullable=False),
        sa.Column("columns", sa.JSON, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "jobs",
        sa.Column("serial", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("name", sa.Text),
        sa.Column("dataset_name", sa.Text, nullable=False),
        sa.Column("priority", sa.Integer, nullable=False),
        sa.Column("cpus", sa.Integer, nullable=False),
        sa.Column("gpus", sa.Double, nullable=False),
        sa.Column("trials_done", sa.Integer, nullable=False),
        sa.Column("trials_total", sa.Integer, nullable=False),
        sa.Column("seconds_used", sa.Double, nullable=False),
        sa.Column("lease", sa.Text),
        sa.Column("lease_ends_at", sa.DateTime(timezone=True)),
        sa.Column("crashes", sa.Integer, nullable=False),
        sa.Column("waiting", sa.Text),
        sa.Column("error", sa.Text),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True)),
        sa.Column("finished_at", sa.DateTime(timezone=True)),
        sa.Column("deleted", sa.Boolean, nullable=False),
        sa.Column("idempotency_key", sa.Text, unique=True),
        sa.Column("request_hash", sa.Text, nullable=False),
        sa.Column("mlflow_destination", sa.Text, nullable=False),
        sa.Column("mlflow_experiment_id", sa.Text),
        sa.Column("mlflow_run_id", sa.Text),
        sa.Column("mirror_error", sa.Text),
        sa.Column("mirrored", sa.Boolean, nullable=False),
        sa.Column("warnings", sa.JSON, nullable=False),
        sa.Column("spec", sa.JSON, nullable=False),
        sa.Column("result", sa.JSON),
        sa.Index("jobs_by_state", "state"),
        sa.Index("jobs_to_mirror", "mirrored"),
    )
    op.create_table(
        "trials",
        sa.Column("serial", sa.Integer, primary_key=True),
        sa.Column("job_id", sa.Text, sa.ForeignKey("jobs.id"), nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("record", sa.JSON, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.UniqueConstraint("job_id", "position"),
        sa.Index("trials_by_arrival", "job_id", "serial"),
    )
    op.create_table(
        "file_parts",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("path", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
