"""Named tokens, browsers' logins, and the owner of what is submitted."""

import sqlalchemy as sa
from alembic import op

revision = "8"
down_revision = "7"


def upgrade() -> None:
    op.create_table(
        "tokens",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False, unique=True),
        sa.Column("max_jobs", sa.Integer),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("revoked_at", sa.DateTime(timezone=True)),
    )
    op.create_table(
        "logins",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("name", sa.Text),
        sa.Column("proof", sa.Text, nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
    )
    for table in ("datasets", "jobs", "sweeps", "studies"):
        op.add_column(table, sa.Column("owner", sa.Text))
    op.add_column("jobs", sa.Column("standing", sa.Integer, nullable=False, server_default="0"))
    op.execute("UPDATE jobs SET standing = priority")
    op.create_index("jobs_by_owner", "jobs", ["owner", "started_at"])
