"""Finding and removing all that is stored about one user, or one guild, in every table."""

import zlib
from typing import Any

from sqlalchemy import Table, Text, bindparam, delete, func, select, union, update

from bot.storage import story, tables
from bot.storage.campaigns import ALL_CAMPAIGNS, Campaign
from bot.storage.database import Transaction
from bot.storage.encounters import EncounterRow
from bot.storage.log import page, steps_of
from bot.storage.tables import campaigns, characters, encounters, log, rolls, seats, sheet_changes
from bot.storage.timers import Shards, served
from bot.text import fold

OWNING = (
    characters.c.owner_id,
    tables.absences.c.user_id,
    sheet_changes.c.actor_id,
    tables.macros.c.user_id,
    rolls.c.user_id,
    tables.drafts.c.user_id,
    tables.story.c.user_id,
    tables.backgrounds.c.user_id,
)
"""A row that has the user in one of these is theirs, and goes with them."""
NAMING = (
    characters.c.offered_to,
    characters.c.lent_to,
    seats.c.lent_to,
    encounters.c.starter_id,
    seats.c.user_id,
    log.c.actor_id,
    tables.sheet_edits.c.actor_id,
)
"""A row that has the user in one of these is shared, and stays without them."""

_UNSEATED = {"live": False} | dict.fromkeys(
    ["user_id", "character_id", "fingerprint", "replaced_sheet", "lent_to"]
)
_PACKING = 4
"""Roughly how much larger a snapshot is once unpacked."""


def _goes_with_parent(table: Table) -> bool:
    return any(key.ondelete == "CASCADE" and not key.parent.nullable for key in table.foreign_keys)


_OF_GUILDS = [t for t in tables.TABLES if "guild_id" in t.c and not _goes_with_parent(t)]


async def guilds_of(tx: Transaction, user_id: int) -> list[int]:
    queries = [select(each.table.c.guild_id).where(each == user_id) for each in OWNING + NAMING]
    found = {row.guild_id for row in await tx.all(union(*queries))}
    found |= {passage.guild_id for passage in await story.shared_with(tx, user_id)}
    return sorted(found | {campaign.guild_id for campaign in await campaigns_of(tx, user_id)})


async def campaigns_of(tx: Transaction, user_id: int) -> list[Campaign]:
    query = ALL_CAMPAIGNS.where(campaigns.c.gm_ids.cast(Text).contains(str(user_id)))
    return [each for each in await tx.all_as(Campaign, query) if user_id in each.gm_ids]


async def encounters_of(tx: Transaction, user_id: int) -> list[tuple[int, int]]:
    """The guild and id of each one that the user started, sat in or acted in."""
    query = union(
        select(encounters.c.guild_id, encounters.c.id).where(encounters.c.starter_id == user_id),
        select(seats.c.guild_id, seats.c.encounter_id).where(seats.c.user_id == user_id),
        select(log.c.guild_id, log.c.encounter_id).where(log.c.actor_id == user_id),
    )
    return sorted((row.guild_id, row.id) for row in await tx.all(query))


async def rows_of(tx: Transaction, user_id: int) -> dict[str, list[dict[str, Any]]]:
    """By table, the rows that are the user's own, with their characters' macros and edits."""
    conditions = {each.table: each == user_id for each in OWNING}
    own = select(characters.c.id).where(characters.c.owner_id == user_id)
    conditions[tables.macros] |= tables.macros.c.character_id.in_(own)
    conditions[tables.sheet_edits] = tables.sheet_edits.c.character_id.in_(own)
    found = {}
    for table, condition in conditions.items():
        rows = await tx.all(select(table).where(condition).order_by(*table.primary_key))
        found[table.name] = [dict(row._mapping) for row in rows]
    return found


async def character_names(tx: Transaction, user_id: int) -> list[tuple[int, str]]:
    """With the guild of each."""
    query = select(characters.c.guild_id, characters.c.name).filter_by(owner_id=user_id)
    return [(row.guild_id, row.name) for row in await tx.all(query.distinct())]


async def borrowed_by(tx: Transaction, user_id: int) -> list[tuple[int, str, str]]:
    """The guild, game and name of each character that is lent to them, if only for a fight."""
    ids = union(
        select(characters.c.id).filter_by(lent_to=user_id),
        select(seats.c.character_id).filter_by(lent_to=user_id),
    )
    query = select(characters.c.guild_id, characters.c.system, characters.c.name)
    rows = await tx.all(query.where(characters.c.id.in_(ids)).order_by(characters.c.id))
    return [(row.guild_id, row.system, row.name) for row in rows]


async def system_of(tx: Transaction, character_id: int) -> str | None:
    row = await tx.first(select(characters.c.system).filter_by(id=character_id))
    return row.system if row else None


async def forget_in(tx: Transaction, row: EncounterRow, user_id: int) -> None:
    """Takes the user's id out of one encounter."""
    await tx.write(update(seats).filter_by(encounter_id=row.id, user_id=user_id).values(_UNSEATED))
    acted = update(log).filter_by(encounter_id=row.id, actor_id=user_id)
    await tx.write(acted.values(actor_id=None))
    started = update(encounters).filter_by(id=row.id, starter_id=user_id)
    await tx.write(started.values(starter_id=None))


async def forget_user(tx: Transaction, user_id: int) -> None:
    await tx.write(update(seats).filter_by(user_id=user_id).values(_UNSEATED))
    for column in NAMING:
        await tx.write(update(column.table).where(column == user_id).values({column: None}))
    for column in OWNING:
        await tx.write(delete(column.table).where(column == user_id))
    for campaign in await campaigns_of(tx, user_id):
        others = [gm for gm in campaign.gm_ids if gm != user_id]
        await tx.write(update(campaigns).filter_by(id=campaign.id).values(gm_ids=others))


async def forget_name(tx: Transaction, guild_id: int, name: str, shown: str, instead: str) -> None:
    """Clears a deleted character from what others did with it, unless another has its name."""
    namesakes = select(characters.c.id).filter_by(guild_id=guild_id, name=name, deleted_at=None)
    if await tx.first(namesakes.where(characters.c.folded_name == fold(name))):
        return
    about = (rolls.c.speaker == name) | (func.replace(rolls.c.text, shown, "") != rolls.c.text)
    await tx.write(delete(rolls).where(rolls.c.guild_id == guild_id, about))
    await story.forget_name(tx, guild_id, name, shown, instead)
    in_guild = select(campaigns.c.id).filter_by(guild_id=guild_id)
    text = func.replace(sheet_changes.c.text, shown, instead)
    changes = update(sheet_changes).where(sheet_changes.c.campaign_id.in_(in_guild))
    await tx.write(changes.where(text != sheet_changes.c.text).values(text=text))


async def snapshots(tx: Transaction, row: EncounterRow, after: int) -> list[tuple[int, bytes]]:
    """A page of the states that undo could go back to, each with the version of its step."""
    query = select(log.c.version, log.c.before)
    query = query.where(steps_of(row), log.c.version > after, log.c.before.is_not(None))
    found = await page(tx, query, _PACKING * func.length(log.c.before))
    return [(step.version, zlib.decompress(step.before)) for step in found]


async def drop_snapshots(tx: Transaction, row: EncounterRow, after: int, through: int) -> None:
    held = log.c.version.between(after + 1, through), log.c.before.is_not(None)
    await tx.write(update(log).where(steps_of(row), *held).values(before=None))


async def rewrite_entries(tx: Transaction, row: EncounterRow, entries: dict[int, str]) -> None:
    step = update(log).where(steps_of(row), log.c.version == bindparam("number"))
    if entries:
        await tx.write(step, [{"number": at, "entry": entry} for at, entry in entries.items()])


async def stored_guilds(tx: Transaction, shards: Shards | None) -> dict[int, int | None]:
    """Each guild of these shards that has any data, with when the bot was removed from it."""
    queries = [
        select(each.c.guild_id).where(served(shards, each.c.guild_id)) for each in _OF_GUILDS
    ]
    marks = await tx.all(select(tables.servers).where(tables.servers.c.removed_at.is_not(None)))
    removed = {row.guild_id: row.removed_at for row in marks}
    return {row.guild_id: removed.get(row.guild_id) for row in await tx.all(union(*queries))}


async def purge_guild(tx: Transaction, guild_id: int) -> None:
    for table in reversed(_OF_GUILDS):
        await tx.write(delete(table).filter_by(guild_id=guild_id))
