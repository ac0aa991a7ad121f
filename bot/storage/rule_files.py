"""The versions of a server's own games, and the sheets and encounters that depend on them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Select, bindparam, delete, func, select, update

from bot.storage.characters import Character
from bot.storage.database import Transaction
from bot.storage.queries import select_fields
from bot.storage.tables import characters, encounters, rule_files, seats, servers, sheet_edits


@dataclass
class RuleFile:
    guild_id: int
    digest: str
    name: str
    text: str
    renamed: dict[str, str] | None = None
    """What the latest version calls this one's keys. None for the latest, which sheets follow."""


_ALL = select_fields(rule_files, RuleFile)
_LATEST = rule_files.c.renamed.is_(None)


async def by_digests(tx: Transaction, guild_id: int, digests: Collection[str]) -> list[RuleFile]:
    query = _ALL.filter_by(guild_id=guild_id).where(rule_files.c.digest.in_(digests))
    return await tx.all_as(RuleFile, query)


async def latest(tx: Transaction, guild_id: int, name: str) -> RuleFile | None:
    """It outlasts the game's removal for as long as a sheet or an encounter needs it."""
    return await tx.first_as(RuleFile, _ALL.filter_by(guild_id=guild_id, name=name).where(_LATEST))


async def renamings(tx: Transaction, guild_id: int, name: str) -> dict[str, dict[str, str]]:
    """Of every version, by its digest."""
    query = select(rule_files.c.digest, rule_files.c.renamed)
    rows = await tx.all(query.filter_by(guild_id=guild_id, name=name))
    return {row.digest: row.renamed or {} for row in rows}


async def add(tx: Transaction, file: RuleFile, earlier: dict[str, dict[str, str]]) -> None:
    if earlier:
        row = update(rule_files).filter_by(guild_id=file.guild_id, digest=bindparam("version"))
        await tx.write(row, [{"version": k, "renamed": keys} for k, keys in earlier.items()])
    await tx.upsert(rule_files, **vars(file))


async def drop_unused(tx: Transaction, guild_id: int, installed: Collection[str]) -> None:
    """Keeps what an encounter plays, and the latest of each game that anything is left of."""
    fought = select(encounters.c.rules).filter_by(guild_id=guild_id)
    fought = fought.where(encounters.c.rules.is_not(None))
    name = rule_files.c.name
    needed = (
        name.in_(installed)
        | name.in_(fought.with_only_columns(encounters.c.system))
        | name.in_(select(characters.c.system).filter_by(guild_id=guild_id))
    )
    unused = rule_files.c.digest.not_in(fought), ~(_LATEST & needed)
    await tx.write(delete(rule_files).filter_by(guild_id=guild_id).where(*unused))


async def names_in(tx: Transaction, guild_ids: Collection[int]) -> set[str]:
    """Of the games that these servers have, or had."""
    rows = await tx.all(select(servers.c.games).where(servers.c.guild_id.in_(guild_ids)))
    return {name for row in rows for name in row.games}


def _of_game(query: Select[Any], guild_id: int, name: str) -> Select[Any]:
    return query.where(characters.c.guild_id == guild_id, characters.c.system == name)


async def measure_sheets(tx: Transaction, guild_id: int, name: str) -> tuple[int, int]:
    """How many there are, the deleted included, and their length in all."""
    sums: Any = select(func.count(characters.c.id), func.sum(func.length(characters.c.sheet)))
    rows: Sequence[Any] = await tx.all(_of_game(sums, guild_id, name))
    return rows[0][0], rows[0][1] or 0


async def sheets(tx: Transaction, guild_id: int, name: str) -> list[Character]:
    query = _of_game(select_fields(characters, Character), guild_id, name)
    return await tx.all_as(Character, query.order_by(characters.c.id))


async def rewrite_sheets(
    tx: Transaction, guild_id: int, name: str, changed: list[tuple[Character, str]]
) -> None:
    """To a seat, this is no change of its sheet. No edit from before it can be undone."""
    ids = _of_game(select(characters.c.id), guild_id, name)
    await tx.write(delete(sheet_edits).where(sheet_edits.c.character_id.in_(ids)))
    if not changed:
        return
    sheet = update(characters).filter_by(id=bindparam("row"))
    await tx.write(sheet, [{"row": each.id, "sheet": text} for each, text in changed])
    seat = update(seats).filter_by(character_id=bindparam("row"), fingerprint=bindparam("was"))
    if marks := [
        {"row": c.id, "was": c.fingerprint, "fingerprint": replace(c, sheet=text).fingerprint}
        for c, text in changed
        if not c.npc
    ]:
        await tx.write(seat, marks)
