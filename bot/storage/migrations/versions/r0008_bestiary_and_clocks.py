"""A campaign's shared NPCs, and its progress clocks."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    shared = sa.text("owner_id < 0 AND deleted_at IS NULL")
    op.create_index(
        "bestiary_by_name",
        "characters",
        ["owner_id", "folded_name", "system", "name"],
        sqlite_where=shared,
        postgresql_where=shared,
    )
    character = sa.ForeignKey("characters.id", ondelete="CASCADE")
    op.create_table(
        "bestiary_notes",
        sa.Column("character_id", sa.Integer(), character, primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("folded", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
    )
    campaign = sa.ForeignKey("campaigns.id", ondelete="CASCADE")
    op.create_table(
        "progress_clocks",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("campaign_id", sa.Integer(), campaign, nullable=False, index=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("segments", sa.Integer(), nullable=False),
        sa.Column("filled", sa.Integer(), nullable=False),
        sa.Column("secret", sa.Boolean(), nullable=False),
        sa.Column("ticks", sa.JSON(), nullable=False),
        sqlite_autoincrement=True,
    )
