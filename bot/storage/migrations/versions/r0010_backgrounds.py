"""The backgrounds of maps."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    encounter = sa.ForeignKey("encounters.id", ondelete="CASCADE")
    op.create_table(
        "backgrounds",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("guild_id", sa.BigInteger(), nullable=False, index=True),
        sa.Column("encounter_id", sa.Integer(), encounter, nullable=False, index=True),
        sa.Column("user_id", sa.BigInteger(), nullable=False, index=True),
        sa.Column("image", sa.LargeBinary(), nullable=False),
        sqlite_autoincrement=True,
    )
