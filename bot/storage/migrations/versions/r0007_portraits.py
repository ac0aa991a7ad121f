"""Characters' portraits."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    character = sa.ForeignKey("characters.id", ondelete="CASCADE")
    op.create_table(
        "portraits",
        sa.Column("character_id", sa.Integer(), character, primary_key=True, autoincrement=False),
        sa.Column("image", sa.LargeBinary(), nullable=False),
    )
