"""What panels remember between taps, edits to take back, the last call to players, and loans."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column(
        "encounters", sa.Column("practice", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("campaigns", sa.Column("called_at", sa.BigInteger()))
    lent = sa.text("lent_to IS NOT NULL")
    for table, columns in (("characters", ["lent_to", "guild_id"]), ("seats", ["lent_to"])):
        op.add_column(table, sa.Column("lent_to", sa.BigInteger()))
        op.create_index(
            f"{table}_on_loan", table, columns, sqlite_where=lent, postgresql_where=lent
        )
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
    op.create_table(
        "sheet_edits",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column(
            "character_id",
            sa.Integer(),
            sa.ForeignKey("characters.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("actor_id", sa.BigInteger(), index=True),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("fight_id", sa.Integer()),
        sa.Column("before", sa.Text(), nullable=False),
        sa.Column("after", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sqlite_autoincrement=True,
    )
