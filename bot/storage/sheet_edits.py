"""The last edits of each sheet, for `/sheet undo`."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import delete, select, update

from bot.storage.database import Transaction
from bot.storage.queries import select_fields
from bot.storage.tables import sheet_edits

MOST_KEPT = 20
"""For each character."""


@dataclass
class SheetEdit:
    guild_id: int
    character_id: int
    actor_id: int | None
    at: int
    fight_id: int | None
    """The encounter that it was made in, if that had begun."""
    before: str
    after: str
    """A digest of the sheet that it left."""
    text: str
    id: int = 0
    passage_id: int | None = None
    """Where the story tells of it."""


_NEWEST_FIRST = select_fields(sheet_edits, SheetEdit).order_by(sheet_edits.c.id.desc())


async def last_of(tx: Transaction, character_id: int) -> SheetEdit | None:
    return await tx.first_as(SheetEdit, _NEWEST_FIRST.filter_by(character_id=character_id).limit(1))


async def last_by(tx: Transaction, actor_id: int, among: Collection[int]) -> SheetEdit | None:
    query = _NEWEST_FIRST.filter_by(actor_id=actor_id).where(sheet_edits.c.character_id.in_(among))
    return await tx.first_as(SheetEdit, query.limit(1))


async def add(tx: Transaction, edit: SheetEdit) -> None:
    theirs = {"character_id": edit.character_id}
    newest = select(sheet_edits.c.id).filter_by(**theirs).order_by(sheet_edits.c.id.desc())
    kept = sheet_edits.c.id.in_(newest.limit(MOST_KEPT - 1))
    await tx.write(delete(sheet_edits).filter_by(**theirs).where(~kept))
    edit.id = await tx.save(sheet_edits, **vars(edit))


async def tie_to_passage(tx: Transaction, edit: SheetEdit, passage_id: int) -> None:
    await tx.write(update(sheet_edits).filter_by(id=edit.id).values(passage_id=passage_id))


async def forget(tx: Transaction, character_id: int, since: int = 0) -> None:
    """That edit and every later one."""
    theirs = delete(sheet_edits).filter_by(character_id=character_id)
    await tx.write(theirs.where(sheet_edits.c.id >= since))
