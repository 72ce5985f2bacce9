"""Each job's spec as it was asked for, from which it can be run again with changes."""

import sqlalchemy as sa
from alembic import op

revision = "10"
down_revision = "9"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("request", sa.JSON))
