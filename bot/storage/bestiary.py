"""Characters that belong to a campaign. Their owner is its id negated, which no user's can be."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, delete, exists, func, insert, select, text, update

from bot.storage.campaigns import Campaign
from bot.storage.characters import Character
from bot.storage.database import Transaction
from bot.storage.queries import select_fields
from bot.storage.tables import IN_BESTIARY, bestiary_notes, characters, macros, sheet_edits
from bot.text import fold

_NAME = characters.c.folded_name
_SHEETS = select_fields(characters, Character)


@dataclass(frozen=True)
class Shelf:
    """The part of a campaign's bestiary that is made for these games."""

    campaign: Campaign
    systems: Collection[str]

    def only(self, query: Select[Any]) -> Select[Any]:
        return query.where(*_kept_by(self.campaign), characters.c.system.in_(self.systems))


class Listed(NamedTuple):
    id: int
    name: str
    system: str


class Notes(NamedTuple):
    text: str
    folded: str
    """What a search reads, since the databases disagree on case and accents."""

    @classmethod
    def of(cls, text: str) -> "Notes":
        return cls(text, fold(" ".join(text.split())))


_LISTED = select(characters.c.id, characters.c.name, characters.c.system)


def owner_id(campaign: Campaign) -> int:
    return -campaign.id


def _kept_by(campaign: Campaign) -> list[Any]:
    return [characters.c.owner_id == owner_id(campaign), text(IN_BESTIARY)]


async def size(tx: Transaction, campaign: Campaign) -> int:
    return int(await tx.value(select(func.count(_NAME)).where(*_kept_by(campaign))))


async def has_name(tx: Transaction, campaign: Campaign, name: str, but: int = 0) -> bool:
    query = select(characters.c.id).where(*_kept_by(campaign)).filter_by(folded_name=fold(name))
    return await tx.value(query) not in (None, but)


async def ids_by_name(tx: Transaction, campaign: Campaign) -> dict[str, int]:
    """By folded name."""
    rows = await tx.all(select(_NAME, characters.c.id).where(*_kept_by(campaign)))
    return {row.folded_name: row.id for row in rows}


async def remove_all(tx: Transaction, ids: list[int], now: int) -> None:
    await tx.write(update(characters).where(characters.c.id.in_(ids)).values(deleted_at=now))


async def starting(tx: Transaction, shelf: Shelf, typed: str, most: int) -> list[Character]:
    """The sheet of that name or, failing that, the first few whose names begin so."""
    wanted = fold(typed)
    if exact := await tx.all_as(Character, shelf.only(_SHEETS).filter_by(folded_name=wanted)):
        return exact
    begun = shelf.only(_SHEETS).where(_NAME.startswith(wanted, autoescape=True))
    return await tx.all_as(Character, begun.order_by(_NAME).limit(most))


async def names(tx: Transaction, shelf: Shelf, typed: str, most: int | None) -> list[Listed]:
    """Those that begin with the text, then those that contain it."""
    wanted = fold(typed)
    query = shelf.only(_LISTED).where(_NAME.contains(wanted, autoescape=True))
    order = [~_NAME.startswith(wanted, autoescape=True)] if wanted else []
    return await tx.all_as(Listed, query.order_by(*order, _NAME).limit(most))


def _mentions(word: str) -> ColumnElement[bool]:
    noted = exists().where(
        bestiary_notes.c.character_id == characters.c.id,
        bestiary_notes.c.folded.contains(word, autoescape=True),
    )
    return _NAME.contains(word, autoescape=True) | noted


async def search(
    tx: Transaction, shelf: Shelf, words: str, skipped: int, most: int
) -> tuple[list[Listed], int]:
    """A page of those with every word in their name or notes, and how many there are in all."""
    query = shelf.only(_LISTED.add_columns(func.count().over()))
    query = query.where(*(_mentions(fold(word)) for word in words.split()))
    order = [~_NAME.contains(fold(words), autoescape=True)] if words else []
    rows: Sequence[Any] = await tx.all(query.order_by(*order, _NAME).offset(skipped).limit(most))
    return [Listed(*row[:3]) for row in rows], rows[0][3] if rows else 0


def _removed(shelf: Shelf, query: Select[Any]) -> Select[Any]:
    gone = characters.c.deleted_at
    query = query.filter_by(owner_id=owner_id(shelf.campaign))
    query = query.where(gone.is_not(None), characters.c.system.in_(shelf.systems))
    return query.order_by(gone.desc(), characters.c.id.desc())


async def removed(tx: Transaction, shelf: Shelf) -> list[Listed]:
    """The one last removed comes first."""
    return await tx.all_as(Listed, _removed(shelf, _LISTED))


async def removed_by_id(tx: Transaction, shelf: Shelf, character_id: int) -> Character | None:
    return await tx.first_as(Character, _removed(shelf, _SHEETS.filter_by(id=character_id)))


async def last_edited_by(tx: Transaction, shelf: Shelf, user_id: int) -> list[Character]:
    """One sheet, or none."""
    query = _SHEETS.join(sheet_edits).where(sheet_edits.c.actor_id == user_id)
    return await tx.all_as(Character, shelf.only(query).order_by(sheet_edits.c.id.desc()).limit(1))


async def notes_of(tx: Transaction, character: Character) -> str:
    query = select(bestiary_notes.c.text).filter_by(character_id=character.id)
    return await tx.value(query) or ""


async def save_notes(tx: Transaction, noted: list[tuple[Character, Notes]]) -> None:
    ids = [character.id for character, _ in noted]
    await tx.write(delete(bestiary_notes).where(bestiary_notes.c.character_id.in_(ids)))
    rows = [
        {"character_id": character.id, "guild_id": character.guild_id, **notes._asdict()}
        for character, notes in noted
        if notes.text
    ]
    if rows:
        await tx.write(insert(bestiary_notes), rows)


async def whole(tx: Transaction, shelf: Shelf) -> list[tuple[Character, dict[str, str], str]]:
    """Every sheet with its macros and notes, for an export."""
    ids = shelf.only(select(characters.c.id))
    held: dict[int, dict[str, str]] = {}
    saved = select(macros).where(macros.c.character_id.in_(ids)).order_by(macros.c.id)
    for macro in await tx.all(saved):
        held.setdefault(macro.character_id, {})[macro.name] = macro.dice
    query = _SHEETS.add_columns(bestiary_notes.c.text).outerjoin(bestiary_notes)
    rows: Sequence[Any] = await tx.all(shelf.only(query).order_by(_NAME))
    return [(Character(*row[:-1]), held.get(row.id, {}), row.text or "") for row in rows]


async def clear(tx: Transaction, campaign: Campaign) -> None:
    theirs = {"owner_id": owner_id(campaign), "guild_id": campaign.guild_id}
    await tx.write(delete(characters).filter_by(**theirs))
