"""Stored characters, and where their owners have brought them."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import delete, func, select, update

from bot.storage.database import Transaction
from bot.storage.queries import select_fields, unindexed
from bot.storage.tables import characters, presences, seats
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
    lent_to: int | None = None
    """Who may seat and play it besides its owner."""
    goods: dict[str, int] = field(default_factory=dict, compare=False)
    """Only `storage.goods` writes these, so that no copy of a sheet brings old ones back."""

    @property
    def is_shared(self) -> bool:
        """It is in a campaign's bestiary, and `owner_id` is no user's."""
        return self.owner_id < 0

    @property
    def fingerprint(self) -> str:
        """Differs whenever the sheet or its owner does."""
        return hashlib.sha256(f"{self.owner_id}:{self.sheet}".encode()).hexdigest()[:20]


_ALL = select_fields(characters, Character)
_NOT_DELETED = _ALL.filter_by(deleted_at=None)


async def by_id(tx: Transaction, guild_id: int, character_id: int | None) -> Character | None:
    return await tx.first_as(Character, _NOT_DELETED.filter_by(guild_id=guild_id, id=character_id))


async def owned_by(tx: Transaction, guild_id: int, owner_id: int) -> list[Character]:
    """The one last created or chosen comes first."""
    found = await tx.all_as(Character, _NOT_DELETED.filter_by(guild_id=guild_id, owner_id=owner_id))
    return sorted(found, key=lambda each: (-each.chosen, -each.id))


async def deleted_by(tx: Transaction, guild_id: int, owner_id: int) -> list[Character]:
    """The one last deleted comes first."""
    deleted = characters.c.deleted_at
    query = _ALL.filter_by(guild_id=guild_id, owner_id=owner_id).where(deleted.is_not(None))
    return await tx.all_as(Character, query.order_by(deleted.desc(), characters.c.id.desc()))


async def named(tx: Transaction, guild_id: int, name: str) -> list[Character]:
    query = _NOT_DELETED.filter_by(guild_id=guild_id, folded_name=fold(name))
    return await tx.all_as(Character, query)


async def offered_to(tx: Transaction, guild_id: int, user_id: int) -> list[Character]:
    return await tx.all_as(Character, _NOT_DELETED.filter_by(guild_id=guild_id, offered_to=user_id))


async def lent_to(tx: Transaction, guild_id: int, user_id: int) -> list[Character]:
    return await tx.all_as(Character, _NOT_DELETED.filter_by(guild_id=guild_id, lent_to=user_id))


async def end_loan(tx: Transaction, character: Character) -> None:
    """Of the sheet, and of each seat that it has had."""
    character.lent_to = None
    await save(tx, character)
    await tx.write(update(seats).filter_by(character_id=character.id).values(lent_to=None))


async def brought_to(tx: Transaction, guild_id: int, scope: str) -> list[Character]:
    ids = select(presences.c.character_id).where(presences.c.scope == scope)
    in_guild = unindexed(characters.c.guild_id) == guild_id
    query = _NOT_DELETED.where(characters.c.id.in_(ids), in_guild)
    return await tx.all_as(Character, query.order_by(characters.c.id))


async def present_in(tx: Transaction, guild_id: int, scope: str, owner_id: int) -> dict[int, bool]:
    """The ids of an owner's characters brought there, and whether each is the chosen one."""
    query = (
        select(characters.c.id, presences.c.chosen)
        .join(presences, presences.c.character_id == characters.c.id)
        .where(characters.c.guild_id == guild_id, characters.c.owner_id == owner_id)
        .where(presences.c.scope == scope)
    )
    return {row.id: row.chosen for row in await tx.all(query)}


async def was_seated(tx: Transaction, character: Character) -> bool:
    query = select(seats.c.seat_id).filter_by(character_id=character.id)
    return await tx.first(query.limit(1)) is not None


async def save(tx: Transaction, character: Character) -> None:
    values = {name: value for name, value in vars(character).items() if name != "goods"}
    character.id = await tx.save(characters, **values, folded_name=fold(character.name))


async def save_sheet(tx: Transaction, character: Character, sheet: str) -> None:
    character.sheet = sheet
    await save(tx, character)


async def put_first(tx: Transaction, character: Character) -> None:
    mine = {"guild_id": character.guild_id, "owner_id": character.owner_id}
    highest = await tx.value(select(func.max(characters.c.chosen)).filter_by(**mine))
    character.chosen = (highest or 0) + 1
    await save(tx, character)


async def bring(tx: Transaction, character: Character, scope: str) -> None:
    values = {"scope": scope, "character_id": character.id, "guild_id": character.guild_id}
    await tx.write(tx.insert(presences).on_conflict_do_nothing(), values | {"chosen": False})


async def choose(tx: Transaction, character: Character, scope: str) -> None:
    """Bring it there, in place of its owner's earlier choice."""
    mine = {"guild_id": character.guild_id, "owner_id": character.owner_id}
    others = presences.c.character_id.in_(select(characters.c.id).filter_by(**mine))
    await tx.write(update(presences).where(presences.c.scope == scope, others).values(chosen=False))
    where = {"scope": scope, "character_id": character.id, "guild_id": character.guild_id}
    await tx.upsert(presences, **where, chosen=True)


async def withdraw_everywhere(tx: Transaction, character: Character) -> None:
    mine = {"character_id": character.id, "guild_id": character.guild_id}
    await tx.write(delete(presences).filter_by(**mine))
