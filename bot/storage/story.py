"""What is told and done outside fights, in order."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Select, Text, delete, func, insert, select, true, update

from bot.storage.database import Transaction
from bot.storage.queries import select_fields
from bot.storage.tables import campaigns, story

POST, SCENE, CHECK, GOODS, REST, CLOCK = "post", "scene", "check", "goods", "rest", "clock"
FIGHT = "fight"
"""A summary, which is stored only when it is imported."""
IMPORTED = "imported"
"""The key in `data` of a passage that came from a file, and so proves nothing."""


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

    @property
    def rolls(self) -> list[str]:
        return list(self.data.get("rolls") or [])

    @property
    def note(self) -> str:
        """The bot's Markdown, which says that a GM wrote this post."""
        return str(self.data.get("note") or "")

    @property
    def shown(self) -> str:
        """A deleted post stays for the sake of its rolls."""
        return self.text or "-# This post was deleted."

    @property
    def imported(self) -> bool:
        return IMPORTED in self.data


@dataclass(frozen=True)
class Sight:
    """Which passages someone may read."""

    user_id: int | None
    """None for a GM, who reads every secret."""
    channel_ids: Collection[int]
    systems: Collection[str]
    adult: bool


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


async def add_all(tx: Transaction, passages: list[Passage]) -> None:
    if passages:
        rows = [{k: v for k, v in vars(each).items() if k != "id"} for each in passages]
        await tx.write(insert(story), rows)


def _newest_first(query: Select[Any], campaign_id: int, since: int) -> Select[Any]:
    query = query.where(story.c.campaign_id == campaign_id, story.c.at >= since, ~story.c.undone)
    return query.order_by(story.c.at.desc(), story.c.id.desc())


async def latest(
    tx: Transaction, campaign_id: int, sight: Sight, most: int, since: int = 0
) -> list[Passage]:
    """In order, without any that were undone."""
    query = _newest_first(select_fields(story, Passage), campaign_id, since).where(
        story.c.channel_id.in_(sight.channel_ids),
        story.c.system.is_(None) | story.c.system.in_(sight.systems),
    )
    if not sight.adult:
        query = query.where(~story.c.adult)
    if (user := sight.user_id) is not None:
        query = query.where(story.c.readers.is_(None) | (story.c.user_id == user) | _read_by(user))
    return (await tx.all_as(Passage, query.limit(most)))[::-1]


def _read_by(user_id: int) -> ColumnElement[bool]:
    """The list as text, with a comma on both sides of every id, so that only a whole id matches."""
    ids: ColumnElement[str] = story.c.readers.cast(Text)
    for mark in "[] ":
        ids = func.replace(ids, mark, ",", type_=Text)
    return story.c.readers.is_not(None) & ids.contains(f",{user_id},")


async def latest_channels(tx: Transaction, campaign_id: int, most: int, since: int) -> set[int]:
    query = _newest_first(select(story.c.channel_id), campaign_id, since).limit(most)
    return {row.channel_id for row in await tx.all(query)}


async def channels_of(tx: Transaction, campaign_id: int, **only: int) -> set[int]:
    query = select(story.c.channel_id).filter_by(campaign_id=campaign_id, **only).distinct()
    return {row.channel_id for row in await tx.all(query)}


async def is_curated(tx: Transaction, campaign_id: int) -> bool:
    """Whether someone marked a scene, whispered or rested there."""
    whisper = (story.c.kind == POST) & story.c.readers.is_not(None)
    query = select(story.c.id).filter_by(campaign_id=campaign_id, undone=False)
    query = query.where(story.c.user_id.is_not(None), story.c.kind.in_([SCENE, REST]) | whisper)
    return await tx.first(query.limit(1)) is not None


async def release_posts(tx: Transaction, campaign_id: int) -> None:
    """They become posts of no campaign, so that their authors can still edit and delete them."""
    posts = update(story).filter_by(campaign_id=campaign_id, kind=POST)
    await tx.write(posts.where(story.c.user_id.is_not(None)).values(campaign_id=None))


async def last_time_of(tx: Transaction, campaign_id: int, user_id: int) -> int:
    """0 if the user has no passage there."""
    query = _newest_first(select(story.c.at), campaign_id, 0).where(story.c.user_id == user_id)
    row = await tx.first(query.limit(1))
    return row.at if row else 0


async def shared_with(tx: Transaction, user_id: int) -> list[Passage]:
    """The secrets that name the user as a reader, in every guild."""
    found = await tx.all_as(Passage, select_fields(story, Passage).where(_read_by(user_id)))
    return sorted(found, key=lambda each: each.id)


def _in_guild(guild_id: int) -> ColumnElement[bool]:
    """By way of its campaigns, which are indexed."""
    own = story.c.campaign_id.in_(select(campaigns.c.id).filter_by(guild_id=guild_id))
    return (own | story.c.campaign_id.is_(None)) & (story.c.guild_id == guild_id)


async def forget_user(tx: Transaction, guild_ids: list[int], user_id: int, instead: str) -> None:
    """Takes their id out of other people's passages."""
    for passage in await shared_with(tx, user_id):
        others = [id for id in passage.readers or [] if id != user_id]
        await tx.write(update(story).filter_by(id=passage.id).values(readers=others))
    for guild_id in guild_ids:
        await _blank(tx, guild_id, f"<@{user_id}>", instead, true())


async def forget_name(tx: Transaction, guild_id: int, name: str, shown: str, instead: str) -> None:
    """From the bot's lines, and as the speaker or a hearer of others' posts. Typed words stay."""
    await _blank(tx, guild_id, shown, instead, story.c.kind.not_in([POST, SCENE]))
    spoken = update(story).where(_in_guild(guild_id), story.c.speaker == name)
    await tx.write(spoken.values(speaker=instead))
    for id, data in await _data_with(tx, guild_id, json.dumps(name)):
        if name in data.get("to", []):
            data["to"] = [instead if each == name else each for each in data["to"]]
            await tx.write(update(story).filter_by(id=id).values(data=data))


async def _data_with(tx: Transaction, guild_id: int, spelt: str) -> list[tuple[int, Any]]:
    holds = story.c.data.cast(Text).contains(spelt, autoescape=True)
    query = select(story.c.id, story.c.data).where(_in_guild(guild_id), holds)
    return [(row.id, row.data) for row in await tx.all(query)]


async def _blank(
    tx: Transaction, guild_id: int, shown: str, instead: str, texts: ColumnElement[bool]
) -> None:
    """In those texts, and in every passage's data."""
    text = func.replace(story.c.text, shown, instead)
    changed = update(story).where(_in_guild(guild_id), texts, text != story.c.text)
    await tx.write(changed.values(text=text))
    spelt = json.dumps(shown)[1:-1]
    for id, data in await _data_with(tx, guild_id, spelt):
        blanked = json.loads(json.dumps(data).replace(spelt, instead))
        await tx.write(update(story).filter_by(id=id).values(data=blanked))


async def forget_strays(tx: Transaction, before: int) -> None:
    """Those that belong to no campaign."""
    await tx.write(delete(story).where(story.c.campaign_id.is_(None), story.c.at < before))
