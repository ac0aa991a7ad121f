"""What characters and stashes hold, and the changes that can still be undone."""

from dataclasses import dataclass

from sqlalchemy import delete, func, insert, select, update

from bot.storage.campaigns import Campaign
from bot.storage.characters import Character
from bot.storage.database import Transaction
from bot.storage.queries import select_fields
from bot.storage.tables import characters, goods_changes, sheet_edits, stashes, story


@dataclass
class Change:
    character_id: int | None
    """None is the stash."""
    name: str
    amount: int


async def of_characters(tx: Transaction, ids: list[int]) -> dict[int, dict[str, int]]:
    query = select(characters.c.id, characters.c.goods).where(characters.c.id.in_(ids))
    return {row.id: row.goods for row in await tx.all(query)}


async def in_stash(tx: Transaction, campaign: Campaign) -> dict[str, int]:
    return await tx.value(select(stashes.c.goods).filter_by(campaign_id=campaign.id)) or {}


async def save(tx: Transaction, holder: Character | Campaign, goods: dict[str, int]) -> None:
    if isinstance(holder, Campaign):
        await tx.upsert(stashes, campaign_id=holder.id, guild_id=holder.guild_id, goods=goods)
    else:
        holder.goods = goods
        await tx.write(update(characters).filter_by(id=holder.id).values(goods=goods))


async def record(tx: Transaction, guild_id: int, passage_id: int, changes: list[Change]) -> None:
    after_edit = await tx.value(select(func.max(sheet_edits.c.id))) or 0
    shared = {"guild_id": guild_id, "passage_id": passage_id, "after_edit": after_edit}
    await tx.write(insert(goods_changes), [shared | vars(change) for change in changes])


async def take_changes(tx: Transaction, passage_id: int) -> list[Change]:
    """Removes them, so that they are undone only once."""
    query = select_fields(goods_changes, Change).filter_by(passage_id=passage_id)
    found = await tx.all_as(Change, query.order_by(goods_changes.c.id))
    await tx.write(delete(goods_changes).filter_by(passage_id=passage_id))
    return found


async def last_passage(
    tx: Transaction,
    guild_id: int,
    campaign_id: int | None,
    *,
    user_id: int | None,
    character_id: int | None,
    since_edit: int,
) -> int | None:
    """The latest that can be undone. Give its author, a character in it, or both."""
    changes = goods_changes.c
    query = select(func.max(changes.passage_id)).join(story, story.c.id == changes.passage_id)
    query = query.where(story.c.guild_id == guild_id, changes.after_edit >= since_edit)
    query = query.where(story.c.campaign_id.is_not_distinct_from(campaign_id))
    if user_id is not None:
        query = query.where(story.c.user_id == user_id)
    if character_id is not None:
        query = query.where(changes.character_id == character_id)
    found: int | None = await tx.value(query)
    return found


async def make_final(tx: Transaction, character_id: int) -> None:
    """Nothing that this character took part in can be undone afterwards."""
    theirs = select(goods_changes.c.passage_id).filter_by(character_id=character_id)
    await tx.write(delete(goods_changes).where(goods_changes.c.passage_id.in_(theirs)))
