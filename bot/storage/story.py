"""What is told and done outside fights, in order."""

from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import update

from bot.storage.database import Transaction
from bot.storage.queries import select_fields
from bot.storage.tables import story

POST, SCENE, CHECK, GOODS, REST, CLOCK = "post", "scene", "check", "goods", "rest", "clock"


@dataclass
class Passage:
    guild_id: int
    campaign_id: int | None
    channel_id: int
    at: int
    user_id: int | None
    kind: str
    text: str
    """A post's is its author's own Markdown, and a scene's is plain. Any other is the bot's."""
    speaker: str | None = None
    readers: list[int] | None = None
    """None is everyone. Otherwise only these users, its author, and the campaign's GMs."""
    system: str | None = None
    """The game whose gate it is behind."""
    adult: bool = False
    """Made in an age-restricted channel."""
    undone: bool = False
    data: dict[str, Any] = field(default_factory=dict)
    """A post's `rolls` are lines of the bot's Markdown, which outlast any edit of its text."""
    id: int = 0


async def save(tx: Transaction, passage: Passage) -> None:
    passage.id = await tx.save(story, **vars(passage))


async def mark_undone(tx: Transaction, passage_id: int) -> None:
    await tx.write(update(story).filter_by(id=passage_id).values(undone=True))


async def between(tx: Transaction, guild_id: int, first: int, last: int) -> list[Passage]:
    query = select_fields(story, Passage).where(story.c.id.between(first, last))
    return await tx.all_as(Passage, query.filter_by(guild_id=guild_id).order_by(story.c.id))


async def by_id(tx: Transaction, guild_id: int, passage_id: int) -> Passage | None:
    query = select_fields(story, Passage).filter_by(guild_id=guild_id, id=passage_id)
    return await tx.first_as(Passage, query)
