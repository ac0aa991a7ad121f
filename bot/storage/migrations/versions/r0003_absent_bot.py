"""The servers that have been told that they lack the bot user."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "servers_told",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True, autoincrement=False),
    )
