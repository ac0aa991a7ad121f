"""Characters' goods, campaigns' stashes and open sheets, and what undoes a gift or a rest."""

import json
from collections import Counter

import sqlalchemy as sa
from alembic import op

from bot.text import fold

revision = "0006"
down_revision = "0005"

_TACTILE_SHEETS = """
    SELECT characters.id, characters.sheet, seats.seat_id, encounters.state
    FROM characters
    LEFT JOIN seats ON seats.character_id = characters.id AND seats.live
    LEFT JOIN encounters ON encounters.id = seats.encounter_id
    WHERE characters.system = 'tactile'
"""


def upgrade() -> None:
    op.add_column("characters", sa.Column("goods", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column(
        "campaigns",
        sa.Column("open_sheets", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.add_column("sheet_edits", sa.Column("passage_id", sa.Integer()))
    campaign = sa.ForeignKey("campaigns.id", ondelete="CASCADE")
    op.create_table(
        "stashes",
        sa.Column("campaign_id", sa.Integer(), campaign, primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("goods", sa.JSON(), nullable=False),
    )
    passage = sa.ForeignKey("story.id", ondelete="CASCADE")
    op.create_table(
        "goods_changes",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("passage_id", sa.Integer(), passage, nullable=False, index=True),
        sa.Column("character_id", sa.Integer(), index=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("amount", sa.Integer(), nullable=False),
        sa.Column("after_edit", sa.Integer(), nullable=False),
    )
    _count_possessions()


def _count_possessions() -> None:
    """A seated character's are in their fight. Sheets stay as they are, for their fingerprints."""
    characters = sa.table("characters", sa.column("id"), sa.column("goods", sa.JSON()))
    connection = op.get_bind()
    for row in connection.execute(sa.text(_TACTILE_SHEETS)).all():
        sheet, fight = json.loads(row.sheet), json.loads(row.state or "{}")
        for seat in [] if fight.get("exhibition") else fight.get("seats", []):
            if seat["id"] == row.seat_id:
                sheet = seat["sheet"]
        spellings: dict[str, str] = {}
        names = sheet.get("condition", {}).get("possessions", [])
        if goods := Counter(spellings.setdefault(fold(name), name) for name in names):
            theirs = characters.update().where(characters.c.id == row.id)
            connection.execute(theirs.values(goods=dict(goods)))
