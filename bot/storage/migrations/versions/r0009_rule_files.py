"""A server's own games, and the version that each encounter plays."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("servers", sa.Column("games", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("encounters", sa.Column("rules", sa.Text()))
    op.create_table(
        "rule_files",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("renamed", sa.JSON(none_as_null=True)),
    )
