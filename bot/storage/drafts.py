"""Commands that are being put together on a private panel."""

from dataclasses import dataclass

from sqlalchemy import delete, select

from bot.storage.database import Transaction
from bot.storage.queries import select_fields
from bot.storage.tables import drafts

MOST_KEPT = 10
"""For each user in each server."""
DAYS_KEPT = 7


@dataclass
class DraftRow:
    guild_id: int
    user_id: int
    at: int
    system: str | None
    data: str
    id: int = 0


async def by_id(tx: Transaction, guild_id: int, user_id: int, draft_id: int) -> DraftRow | None:
    query = select_fields(drafts, DraftRow)
    return await tx.first_as(
        DraftRow, query.filter_by(id=draft_id, guild_id=guild_id, user_id=user_id)
    )


async def save(tx: Transaction, row: DraftRow) -> None:
    if not row.id:
        theirs = {"guild_id": row.guild_id, "user_id": row.user_id}
        newest = select(drafts.c.id).filter_by(**theirs).order_by(drafts.c.id.desc())
        kept = drafts.c.id.in_(newest.limit(MOST_KEPT - 1))
        await tx.write(delete(drafts).filter_by(**theirs).where(~kept))
    row.id = await tx.save(drafts, **vars(row))


async def remove(tx: Transaction, row: DraftRow) -> None:
    await tx.write(delete(drafts).filter_by(id=row.id))


async def forget_old(tx: Transaction, now: int) -> None:
    await tx.write(delete(drafts).where(drafts.c.at < now - DAYS_KEPT * 86400))
