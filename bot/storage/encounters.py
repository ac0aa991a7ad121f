"""Stored encounters, and the one table that maps their seats to users and characters."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, bindparam, or_, select, update

from bot.storage import servers
from bot.storage.database import Transaction
from bot.storage.queries import AWAITING, LIVE, select_fields, unindexed
from bot.storage.tables import encounters, seats


class Overtaken(Exception):
    """Another writer stored a newer version first."""


@dataclass
class EncounterRow:
    guild_id: int
    channel_id: int
    root_id: int
    """The channel itself, or the thread's parent."""
    system: str
    starter_id: int | None
    started_at: int
    aside: bool = False
    live: bool = False
    """It occupies its channel."""
    awaiting: bool = False
    """It has prompts open, as an aside or an ended fight may."""
    state: str = ""
    version: int = 0
    clocks: str = "{}"
    next_due: int | None = None
    tracker_id: int | None = None
    trouble: str | None = None
    """Why the bot's own posts are not getting through."""
    troubles_named: list[str] = field(default_factory=list)
    practice: bool = False
    id: int = 0
    rules: str | None = None
    """For a server's own game: the digest of the rule file that it plays to its end."""


@dataclass
class SeatRow:
    seat_id: int
    user_id: int | None
    character_id: int | None = None
    npc: bool = False
    live: bool = False
    """It holds its character, whose condition is then read and changed in the encounter."""
    fingerprint: str | None = None
    """The character's, when this seat last copied it or wrote to it."""
    replaced_sheet: str | None = None
    """What the write-back overwrote."""
    encounter_id: int = 0
    guild_id: int = 0
    lent_to: int | None = None
    """Who plays it in this encounter besides its owner."""


_ENCOUNTER = select_fields(encounters, EncounterRow)
_SEAT = select_fields(seats, SeatRow)
_IN_GUILD = _ENCOUNTER.where(encounters.c.guild_id == bindparam("guild"))
_BY_ID = _IN_GUILD.where(encounters.c.id == bindparam("id"))
_LIVE_HERE = _ENCOUNTER.where(
    unindexed(encounters.c.guild_id) == bindparam("guild"),
    encounters.c.channel_id == bindparam("channel"),
    LIVE,
)
_AWAITING_ALL = _IN_GUILD.where(AWAITING)
_AWAITING_HERE = _AWAITING_ALL.where(unindexed(encounters.c.channel_id) == bindparam("channel"))
_SEATS = _SEAT.where(
    seats.c.encounter_id == bindparam("id"), seats.c.guild_id == bindparam("guild")
)
_SEATS_AND_ANY_AWAY = _SEATS.add_columns(servers.AWAY.exists())
_UPDATE = update(encounters).where(
    encounters.c.id == bindparam("row"),
    encounters.c.guild_id == bindparam("guild"),
    encounters.c.version == bindparam("expected"),
)
_REAL = ~encounters.c.aside & ~encounters.c.practice
_CHANGING = ("live", "awaiting", "state", "version", "clocks", "next_due")


async def by_id(tx: Transaction, guild_id: int, encounter_id: int) -> EncounterRow | None:
    return await tx.first_as(EncounterRow, _BY_ID, {"guild": guild_id, "id": encounter_id})


async def live_in(tx: Transaction, guild_id: int, channel_id: int) -> EncounterRow | None:
    return await tx.first_as(EncounterRow, _LIVE_HERE, {"guild": guild_id, "channel": channel_id})


async def latest_in(
    tx: Transaction, guild_id: int, channel_id: int, learner_id: int | None = None
) -> EncounterRow | None:
    """The live one, or else the newest. A practice fight counts only if it is that user's."""
    live = await live_in(tx, guild_id, channel_id)
    if live and (not live.practice or live.starter_id == learner_id):
        return live
    query = _ENCOUNTER.filter_by(guild_id=guild_id, channel_id=channel_id, aside=False)
    query = query.where(or_(_REAL, encounters.c.starter_id == learner_id) if learner_id else _REAL)
    return await tx.first_as(EncounterRow, query.order_by(encounters.c.id.desc()).limit(1))


async def awaiting(
    tx: Transaction, guild_id: int, channel_id: int | None = None
) -> list[EncounterRow]:
    """The live one first, then the newest."""
    query = _AWAITING_ALL if channel_id is None else _AWAITING_HERE
    rows = await tx.all_as(EncounterRow, query, {"guild": guild_id, "channel": channel_id})
    return sorted(rows, key=lambda row: (not row.live, -row.id))


async def not_over(tx: Transaction, guild_id: int) -> list[EncounterRow]:
    """`awaiting`, and the live ones that have no prompt open, such as lobbies."""
    rows = await tx.all_as(EncounterRow, _IN_GUILD.where(or_(LIVE, AWAITING)), {"guild": guild_id})
    return sorted(rows, key=lambda row: (not row.live, -row.id))


def _under(channel_ids: Collection[int]) -> ColumnElement[bool]:
    return or_(encounters.c.root_id.in_(channel_ids), encounters.c.channel_id.in_(channel_ids))


async def open_under(tx: Transaction, guild_id: int, channel_id: int) -> list[EncounterRow]:
    """Those not over in a channel and its threads."""
    query = _IN_GUILD.where(_under([channel_id]), or_(LIVE, AWAITING))
    return await tx.all_as(EncounterRow, query, {"guild": guild_id})


async def with_npcs_of(tx: Transaction, guild_id: int, user_id: int) -> list[EncounterRow]:
    """The live ones in which that user has seated an NPC."""
    theirs = select(seats.c.encounter_id).filter_by(user_id=user_id, guild_id=guild_id, npc=True)
    return await tx.all_as(EncounterRow, _ENCOUNTER.where(encounters.c.id.in_(theirs), LIVE))


async def with_hidden_seats(tx: Transaction, guild_id: int) -> list[EncounterRow]:
    """The live ones that may have any, told from their text so that the rest are not parsed."""
    query = _IN_GUILD.where(LIVE, encounters.c.state.contains('"hidden":true'))
    return await tx.all_as(EncounterRow, query, {"guild": guild_id})


async def fought_under(
    tx: Transaction, guild_id: int, channel_ids: Collection[int]
) -> list[EncounterRow]:
    query = _IN_GUILD.where(_under(channel_ids), _REAL).order_by(encounters.c.id)
    return await tx.all_as(EncounterRow, query, {"guild": guild_id})


async def ids_fought_under(
    tx: Transaction, guild_id: int, channel_ids: Collection[int]
) -> list[int]:
    query = select(encounters.c.id).filter_by(guild_id=guild_id).where(_under(channel_ids), _REAL)
    return [row.id for row in await tx.all(query)]


async def save(tx: Transaction, row: EncounterRow) -> None:
    """Store the next version."""
    row.version += 1
    if not row.id:
        row.id = await tx.save(encounters, **vars(row))
        return
    params = {name: getattr(row, name) for name in _CHANGING}
    params |= {"row": row.id, "guild": row.guild_id, "expected": row.version - 1}
    if (await tx.write(_UPDATE, params)).rowcount != 1:
        raise Overtaken


async def note(tx: Transaction, guild_id: int, encounter_id: int, **values: Any) -> None:
    """Change bookkeeping, such as the tracker or the clocks, that is no part of the fight."""
    await tx.write(update(encounters).filter_by(id=encounter_id, guild_id=guild_id).values(values))


async def make_due(
    tx: Transaction, guild_id: int, now: int, channel_ids: Collection[int] | None = None
) -> None:
    """Have the timer look at these channels' prompts again, or at the whole server's."""
    statement = update(encounters).where(encounters.c.guild_id == guild_id, AWAITING)
    if channel_ids is not None:
        statement = statement.where(_under(channel_ids))
    await tx.write(statement.values(next_due=now))


async def seats_of(tx: Transaction, row: EncounterRow) -> dict[int, SeatRow]:
    found = await tx.all_as(SeatRow, _SEATS, {"id": row.id, "guild": row.guild_id})
    return {seat.seat_id: seat for seat in found}


async def seats_and_absences(
    tx: Transaction, row: EncounterRow, now: int
) -> tuple[dict[int, SeatRow], dict[int, int | None]]:
    """`seats_of` and `servers.away`, in one query while nobody in the server is away."""
    params = {"id": row.id, "guild": row.guild_id, "now": now}
    found: Sequence[Sequence[Any]] = await tx.all(_SEATS_AND_ANY_AWAY, params)
    nobody = found and not found[0][-1]
    away = {} if nobody else await servers.away(tx, row.guild_id, now)
    return {seat[0]: SeatRow(*seat[:-1]) for seat in found}, away


async def live_seat(tx: Transaction, guild_id: int, character_id: int) -> SeatRow | None:
    query = _SEAT.filter_by(guild_id=guild_id, character_id=character_id).where(LIVE)
    return await tx.first_as(SeatRow, query)


async def live_seats_of(tx: Transaction, guild_id: int, user_id: int) -> list[SeatRow]:
    query = _SEAT.filter_by(guild_id=guild_id, user_id=user_id).where(LIVE)
    return await tx.all_as(SeatRow, query)


async def save_seat(tx: Transaction, row: EncounterRow, seat: SeatRow) -> None:
    seat.encounter_id, seat.guild_id = row.id, row.guild_id
    await tx.upsert(seats, **vars(seat))
