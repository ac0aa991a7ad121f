"""What private panels must remember between taps, and when a campaign's players were called."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("campaigns", sa.Column("called_at", sa.BigInteger()))
    op.create_table(
        "drafts",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False, index=True),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("system", sa.Text()),
        sa.Column("data", sa.Text(), nullable=False),
        sqlite_autoincrement=True,
    )
