"""Which parts of the story the caller may see."""

from collections.abc import Mapping

from bot.services import campaigns
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter.model import Encounter
from bot.storage import campaigns as stored
from bot.storage import encounters, story
from bot.storage.encounters import EncounterRow
from bot.storage.story import Passage

Readable = Mapping[int, bool | None]
"""Whether the caller can read each channel here. None is a deleted one; any other is shut."""


def is_gm(call: Call) -> bool:
    """By right. Managing the server opens no secret."""
    return call.user_id in campaigns.here(call).gm_ids


async def passages(call: Call, readable: Readable, most: int, since: int = 0) -> list[Passage]:
    """The latest, in order. A deleted channel's are only for those who wrote in it."""
    campaign, user = campaigns.here(call), call.user_id
    channels = {id for id, may in readable.items() if may}
    if deleted := {id for id, may in readable.items() if may is None}:
        channels |= deleted & await story.channels_of(call.tx, campaign.id, user_id=user)
    sight = story.Sight(
        None if is_gm(call) else user,
        channels,
        call.open_names(),
        call.place.adult,
    )
    return await story.latest(call.tx, campaign.id, sight, most, since)


async def fought(call: Call) -> list[EncounterRow]:
    """All of the campaign's fights, whoever may see them."""
    channels = await stored.channels(call.tx, campaigns.here(call))
    return await encounters.fought_under(call.tx, call.guild_id, channels)


async def fight(call: Call, row: EncounterRow, readable: Readable) -> Encounter | None:
    may = readable.get(row.channel_id, False)
    if may is False or not call.allows(row.system):
        return None
    encounter = await fights.load(call, row)
    # Nobody can tell who could read a deleted channel, so only those who took part get it.
    if may is None and not (encounter.viewer.seats or row.starter_id == call.user_id):
        return None
    return encounter
