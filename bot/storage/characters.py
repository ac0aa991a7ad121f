"""Stored characters, and where their owners have brought them."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Select, delete, func, insert, select, update

from bot.storage.database import Transaction
from bot.storage.planning import unindexed
from bot.storage.tables import characters, presences
from bot.text import fold


@dataclass
class Character:
    guild_id: int
    owner_id: int
    system: str
    name: str
    npc: bool
    sheet: str
    orders: list[dict[str, Any]] = field(default_factory=list)
    chosen: int = 0
    """The owner's highest is the one they last created or chose."""
    offered_to: int | None = None
    deleted_at: int | None = None
    id: int = 0

    @property
    def fingerprint(self) -> str:
        """Differs whenever the sheet or its owner does."""
        return hashlib.sha256(f"{self.owner_id}:{self.sheet}".encode()).hexdigest()[:20]


_COLUMNS = [column for column in characters.c if column.name != "folded_name"]
_PRESENT = characters.c.deleted_at.is_(None)


def _in(guild_id: int) -> Select[Any]:
    return select(*_COLUMNS).where(characters.c.guild_id == guild_id)


async def _fetch(tx: Transaction, query: Select[Any]) -> list[Character]:
    return [Character(**row._mapping) for row in await tx.all(query)]


async def by_id(tx: Transaction, guild_id: int, character_id: int | None) -> Character | None:
    found = await _fetch(tx, _in(guild_id).where(characters.c.id == character_id, _PRESENT))
    return found[0] if found else None


async def owned_by(tx: Transaction, guild_id: int, owner_id: int) -> list[Character]:
    """The one last created or chosen comes first."""
    query = _in(guild_id).where(characters.c.owner_id == owner_id, _PRESENT)
    return sorted(await _fetch(tx, query), key=lambda found: (-found.chosen, -found.id))


async def deleted_by(tx: Transaction, guild_id: int, owner_id: int) -> list[Character]:
    """The one last deleted comes first."""
    query = _in(guild_id).where(characters.c.owner_id == owner_id, ~_PRESENT)
    return sorted(await _fetch(tx, query), key=lambda found: (found.deleted_at, found.id))[::-1]


async def named(tx: Transaction, guild_id: int, name: str) -> list[Character]:
    return await _fetch(tx, _in(guild_id).where(characters.c.folded_name == fold(name), _PRESENT))


async def offered_to(tx: Transaction, guild_id: int, user_id: int) -> list[Character]:
    return await _fetch(tx, _in(guild_id).where(characters.c.offered_to == user_id, _PRESENT))


async def brought_to(tx: Transaction, guild_id: int, scope: str) -> list[Character]:
    ids = select(presences.c.character_id).where(presences.c.scope == scope)
    in_guild = unindexed(characters.c.guild_id) == guild_id
    query = select(*_COLUMNS).where(characters.c.id.in_(ids), in_guild, _PRESENT)
    return await _fetch(tx, query.order_by(characters.c.id))


async def present_in(tx: Transaction, guild_id: int, scope: str, owner_id: int) -> dict[int, bool]:
    """The ids of an owner's characters brought there, and whether each is the chosen one."""
    query = (
        select(characters.c.id, presences.c.chosen)
        .join(presences, presences.c.character_id == characters.c.id)
        .where(characters.c.guild_id == guild_id, characters.c.owner_id == owner_id)
        .where(presences.c.scope == scope)
    )
    return {row.id: row.chosen for row in await tx.all(query)}


async def save(tx: Transaction, character: Character) -> None:
    values = {name: value for name, value in vars(character).items() if name != "id"}
    values["folded_name"] = fold(character.name)
    if character.id:
        mine = update(characters).filter_by(id=character.id, guild_id=character.guild_id)
        await tx.write(mine.values(values))
    else:
        result = await tx.write(insert(characters).returning(characters.c.id), values)
        character.id = result.scalar_one()


async def save_sheet(tx: Transaction, character: Character, sheet: str) -> None:
    character.sheet = sheet
    await save(tx, character)


async def erase(tx: Transaction, character: Character) -> None:
    await tx.write(delete(characters).filter_by(id=character.id, guild_id=character.guild_id))


async def put_first(tx: Transaction, character: Character) -> None:
    mine = {"guild_id": character.guild_id, "owner_id": character.owner_id}
    row = await tx.first(select(func.max(characters.c.chosen)).filter_by(**mine))
    character.chosen = ((row and row[0]) or 0) + 1
    await save(tx, character)


async def bring(tx: Transaction, character: Character, scope: str) -> None:
    values = {"scope": scope, "character_id": character.id, "guild_id": character.guild_id}
    await tx.write(tx.insert(presences).on_conflict_do_nothing(), values | {"chosen": False})


async def choose(tx: Transaction, character: Character, scope: str) -> None:
    """Bring it there, in place of its owner's earlier choice."""
    mine = {"guild_id": character.guild_id, "owner_id": character.owner_id}
    others = presences.c.character_id.in_(select(characters.c.id).filter_by(**mine))
    await tx.write(update(presences).where(presences.c.scope == scope, others).values(chosen=False))
    await tx.upsert(
        presences,
        scope=scope,
        character_id=character.id,
        guild_id=character.guild_id,
        chosen=True,
    )


async def withdraw_everywhere(tx: Transaction, character: Character) -> None:
    mine = {"character_id": character.id, "guild_id": character.guild_id}
    await tx.write(delete(presences).filter_by(**mine))
