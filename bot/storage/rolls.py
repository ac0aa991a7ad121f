"""A server's numbered rolls, and the posts whose inline dice have been rolled."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import delete, insert, select, text, update

from bot.storage.database import Transaction
from bot.storage.queries import select_fields
from bot.storage.tables import rolled_posts, rolls

OPEN, SECRET, REVEALED, HIDDEN = "open", "secret", "revealed", "hidden"
"""A hidden roll shows a hidden NPC's numbers, so it is never revealed."""


@dataclass
class Roll:
    guild_id: int
    channel_id: int
    user_id: int | None
    at: int
    text: str
    secrecy: str
    speaker: str | None
    system: str | None
    adult: bool
    """Made in an age-restricted channel."""
    campaign_id: int | None
    encounter_id: int | None
    number: int = 0


@dataclass(frozen=True)
class Sight:
    """Which rolls someone may know of: their own, and those in the channels they can read."""

    user_id: int
    channel_ids: Collection[int]
    systems: Collection[str]
    adult: bool


# Text, because SQLAlchemy compiles an upsert anew each time and every roll runs this one.
_COUNT = text(
    "INSERT INTO roll_counts (guild_id, last) VALUES (:guild, 1) "
    "ON CONFLICT (guild_id) DO UPDATE SET last = roll_counts.last + 1 RETURNING last"
)
_INSERT = insert(rolls)


async def add(tx: Transaction, roll: Roll) -> None:
    roll.number = (await tx.write(_COUNT, {"guild": roll.guild_id})).scalar_one()
    await tx.write(_INSERT, vars(roll))


async def latest(
    tx: Transaction, guild_id: int, sight: Sight, count: int, skip: int = 0, **only: int | None
) -> list[Roll]:
    """The newest first. `only` holds columns to match, where None matches anything."""
    query = select_fields(rolls, Roll).filter_by(guild_id=guild_id)
    query = query.filter_by(**{name: value for name, value in only.items() if value is not None})
    query = query.where(
        (rolls.c.user_id == sight.user_id) | rolls.c.channel_id.in_(sight.channel_ids),
        rolls.c.system.is_(None) | rolls.c.system.in_(sight.systems),
    )
    if not sight.adult:
        query = query.where(~rolls.c.adult)
    query = query.order_by(rolls.c.number.desc()).limit(count).offset(skip)
    return await tx.all_as(Roll, query)


async def last_time_of(tx: Transaction, guild_id: int, campaign_id: int, user_id: int) -> int:
    """0 if the user has no roll in that campaign."""
    mine = select(rolls.c.at).filter_by(guild_id=guild_id, user_id=user_id, campaign_id=campaign_id)
    row = await tx.first(mine.order_by(rolls.c.number.desc()).limit(1))
    return row.at if row else 0


async def mark_revealed(tx: Transaction, roll: Roll) -> None:
    this = update(rolls).filter_by(guild_id=roll.guild_id, number=roll.number)
    await tx.write(this.values(secrecy=REVEALED))


async def claim_post(tx: Transaction, guild_id: int, message_id: int, now: int) -> bool:
    """False if that post has been rolled before."""
    claim = tx.insert(rolled_posts).on_conflict_do_nothing()
    values = {"message_id": message_id, "guild_id": guild_id, "at": now}
    return (await tx.write(claim, values)).rowcount == 1


async def forget(tx: Transaction, before: int) -> None:
    await tx.write(delete(rolls).where(rolls.c.at < before))
    await tx.write(delete(rolled_posts).where(rolled_posts.c.at < before))
