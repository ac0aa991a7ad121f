"""The backgrounds of maps, as JPEG images. A fight's states hold only their keys."""

from sqlalchemy import delete, select

from bot.storage.database import Transaction
from bot.storage.encounters import EncounterRow
from bot.storage.tables import backgrounds, encounters

MOST_OF_ENCOUNTER = 5
"""The earlier ones are for undo."""
MOST_OF_ENDED = 50
"""Of all the ended encounters of a server."""


async def of(tx: Transaction, encounter_id: int, key: str | None) -> bytes | None:
    if key is None:
        return None
    query = select(backgrounds.c.image).filter_by(id=int(key), encounter_id=encounter_id)
    row = await tx.first(query)
    return row.image if row else None


async def add(tx: Transaction, row: EncounterRow, user_id: int, image: bytes) -> str:
    """Gives its key, which is never used again, and drops the oldest that are over the limits."""
    owners = {"guild_id": row.guild_id, "encounter_id": row.id, "user_id": user_id}
    id = await tx.save(backgrounds, 0, image=image, **owners)
    newest = select(backgrounds.c.id).order_by(backgrounds.c.id.desc())
    ended = newest.filter_by(guild_id=row.guild_id).join(encounters).where(~encounters.c.live)
    surplus = [
        *await tx.all(newest.filter_by(encounter_id=row.id).offset(MOST_OF_ENCOUNTER)),
        *await tx.all(ended.offset(MOST_OF_ENDED)),
    ]
    if surplus:
        await tx.write(delete(backgrounds).where(backgrounds.c.id.in_(old.id for old in surplus)))
    return str(id)
