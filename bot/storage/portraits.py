"""Characters' portraits, as small WebP images."""

from collections.abc import Collection, Mapping

from sqlalchemy import delete, insert, select

from bot.storage.database import Transaction
from bot.storage.tables import characters, portraits


async def of(tx: Transaction, character_id: int | None) -> bytes | None:
    if character_id is None:
        return None
    row = await tx.first(select(portraits.c.image).filter_by(character_id=character_id))
    return row.image if row else None


async def of_each(tx: Transaction, character_ids: Collection[int]) -> dict[int, bytes]:
    rows = await tx.all(select(portraits).where(portraits.c.character_id.in_(character_ids)))
    return {row.character_id: row.image for row in rows}


async def ids_owned_by(tx: Transaction, owner_id: int) -> set[int]:
    """The characters that have one."""
    query = select(portraits.c.character_id).join(characters)
    return {row.character_id for row in await tx.all(query.filter_by(owner_id=owner_id))}


async def owned_by(tx: Transaction, user_id: int) -> dict[int, bytes]:
    own = select(characters.c.id).filter_by(owner_id=user_id)
    rows = await tx.all(select(portraits).where(portraits.c.character_id.in_(own)))
    return {row.character_id: row.image for row in rows}


async def save(tx: Transaction, images: Mapping[int, bytes | None]) -> None:
    """By character. None removes one."""
    if images:
        await tx.write(delete(portraits).where(portraits.c.character_id.in_(images)))
    if rows := [{"character_id": id, "image": image} for id, image in images.items() if image]:
        await tx.write(insert(portraits), rows)
