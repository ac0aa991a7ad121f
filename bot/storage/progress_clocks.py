"""A campaign's progress clocks."""

from dataclasses import dataclass, field

from sqlalchemy import delete

from bot.storage.campaigns import Campaign
from bot.storage.database import Transaction
from bot.storage.queries import select_fields
from bot.storage.tables import progress_clocks


@dataclass
class Clock:
    guild_id: int
    campaign_id: int
    name: str
    segments: int
    filled: int = 0
    secret: bool = False
    ticks: list[list[int]] = field(default_factory=list)
    """Those that can be taken back, oldest first: each one's passage, and `filled` before it."""
    id: int = 0


async def of(tx: Transaction, campaign: Campaign) -> list[Clock]:
    query = select_fields(progress_clocks, Clock).order_by(progress_clocks.c.id)
    query = query.filter_by(campaign_id=campaign.id, guild_id=campaign.guild_id)
    return await tx.all_as(Clock, query)


async def save(tx: Transaction, clock: Clock) -> None:
    clock.id = await tx.save(progress_clocks, **vars(clock))


async def remove(tx: Transaction, clock: Clock) -> None:
    await tx.write(delete(progress_clocks).filter_by(id=clock.id, guild_id=clock.guild_id))
