"""Whether a server has been told that it lacks the bot user."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("servers", sa.Column("told_of_absence", sa.Boolean()))
