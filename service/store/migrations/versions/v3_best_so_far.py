"""A job's best value so far."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("best", sa.JSON))
