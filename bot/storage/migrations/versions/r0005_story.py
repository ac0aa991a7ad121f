"""What is told and done in a campaign outside its fights."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    campaign = sa.ForeignKey("campaigns.id", ondelete="CASCADE")
    op.create_table(
        "story",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("campaign_id", sa.Integer(), campaign),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), index=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("speaker", sa.Text()),
        sa.Column("readers", sa.JSON(none_as_null=True)),
        sa.Column("system", sa.Text()),
        sa.Column("adult", sa.Boolean(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.Column("data", sa.JSON(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("story_by_campaign", "story", ["campaign_id", "id"])
    op.create_index("story_by_time", "story", ["campaign_id", "at", "id"])
    secret = sa.text("readers IS NOT NULL")
    op.create_index(
        "story_secrets", "story", ["guild_id"], sqlite_where=secret, postgresql_where=secret
    )
