"""Campaigns, their channels, and what a table keeps from one fight to the next."""

from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import bindparam, delete, insert, select

from bot.storage.database import Transaction
from bot.storage.queries import select_fields
from bot.storage.tables import campaign_channels, campaigns, presences, sheet_changes, table_states


@dataclass
class Campaign:
    guild_id: int
    name: str
    system: str
    gm_ids: list[int]
    options: dict[str, Any] = field(default_factory=dict)
    deadline_hours: float | None = None
    on_deadline: str = "remind"
    id: int = 0
    called_at: int | None = None
    """When its players were last called to a lobby."""
    open_sheets: bool = False
    """Whether everyone may read the party's whole sheets."""


@dataclass
class TableState:
    numbers: dict[str, int] = field(default_factory=dict)
    gm_orders: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class SheetChange:
    character_id: int
    actor_id: int | None
    at: int
    text: str


def scope_of(campaign: Campaign | None, root_id: int) -> str:
    return f"campaign:{campaign.id}" if campaign else f"channel:{root_id}"


ALL_CAMPAIGNS = select_fields(campaigns, Campaign)
LINKED = ALL_CAMPAIGNS.join(campaign_channels).where(
    campaign_channels.c.channel_id == bindparam("channel"),
    campaign_channels.c.guild_id == bindparam("guild"),
)


async def linked_to(tx: Transaction, guild_id: int, root_id: int) -> Campaign | None:
    return await tx.first_as(Campaign, LINKED, {"guild": guild_id, "channel": root_id})


async def in_server(tx: Transaction, guild_id: int) -> list[Campaign]:
    query = ALL_CAMPAIGNS.filter_by(guild_id=guild_id).order_by(campaigns.c.id)
    return await tx.all_as(Campaign, query)


async def save(tx: Transaction, campaign: Campaign) -> None:
    campaign.id = await tx.save(campaigns, **vars(campaign))


async def remove(tx: Transaction, campaign: Campaign) -> None:
    scoped = {"scope": scope_of(campaign, 0), "guild_id": campaign.guild_id}
    await tx.write(delete(presences).filter_by(**scoped))
    await tx.write(delete(table_states).filter_by(**scoped))
    await tx.write(delete(campaigns).filter_by(id=campaign.id, guild_id=campaign.guild_id))


async def channels(tx: Transaction, campaign: Campaign) -> list[int]:
    query = select(campaign_channels).filter_by(campaign_id=campaign.id, guild_id=campaign.guild_id)
    return sorted(row.channel_id for row in await tx.all(query))


async def link(tx: Transaction, campaign: Campaign, root_id: int) -> None:
    await tx.upsert(
        campaign_channels, channel_id=root_id, guild_id=campaign.guild_id, campaign_id=campaign.id
    )


async def unlink(tx: Transaction, guild_id: int, root_id: int) -> None:
    await tx.write(delete(campaign_channels).filter_by(guild_id=guild_id, channel_id=root_id))


async def table_state(tx: Transaction, guild_id: int, scope: str, system: str) -> TableState:
    query = select(table_states).filter_by(guild_id=guild_id, scope=scope, system=system)
    row = await tx.first(query)
    return TableState(row.numbers, row.gm_orders) if row else TableState()


async def save_table_state(
    tx: Transaction, guild_id: int, scope: str, system: str, state: TableState
) -> None:
    await tx.upsert(table_states, guild_id=guild_id, scope=scope, system=system, **vars(state))


async def record_change(tx: Transaction, campaign: Campaign, change: SheetChange) -> None:
    values = {"guild_id": campaign.guild_id, "campaign_id": campaign.id, **vars(change)}
    await tx.write(insert(sheet_changes), values)


async def changes(tx: Transaction, campaign: Campaign) -> list[SheetChange]:
    query = select_fields(sheet_changes, SheetChange).order_by(sheet_changes.c.id)
    query = query.filter_by(guild_id=campaign.guild_id, campaign_id=campaign.id)
    return await tx.all_as(SheetChange, query)
