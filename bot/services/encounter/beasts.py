"""Who reaches this campaign's bestiary, and finding its sheets without loading the rest."""

from bot.engine import AnySystem
from bot.services.call import Call
from bot.storage import bestiary
from bot.storage.bestiary import Listed, Shelf
from bot.storage.campaigns import Campaign
from bot.storage.characters import Character
from bot.text import fold

_MOST_CANDIDATES = 8
"""As many as a refusal lists."""


def shelf(call: Call, system: AnySystem | None = None) -> Shelf | None:
    """None for all but the campaign's own GMs: a server manager may well be a player."""
    campaign = call.campaign
    if campaign is None or call.caller.user_id not in campaign.gm_ids:
        return None
    games = [name for name in call.open_names() if system is None or name == system.name]
    return Shelf(campaign, games) if call.allows(campaign.system) else None


def is_held_by(character: Character, user_id: int | None, campaign: Campaign | None) -> bool:
    """Their own sheet, or one of the bestiary of that campaign, which they run."""
    if campaign is not None and character.owner_id == bestiary.owner_id(campaign):
        return user_id in campaign.gm_ids
    return character.owner_id == user_id


def holds(call: Call, character: Character) -> bool:
    if character.is_shared and shelf(call) is None:
        return False
    return is_held_by(character, call.caller.user_id, call.campaign)


async def called(call: Call, name: str | None, system: AnySystem | None = None) -> list[Character]:
    """The few sheets that a typed name may mean."""
    if not name or not fold(name) or (open_to := shelf(call, system)) is None:
        return []
    return await bestiary.starting(call.tx, open_to, name, _MOST_CANDIDATES)


async def names(
    call: Call, typed: str = "", system: AnySystem | None = None, most: int | None = None
) -> list[Listed]:
    open_to = shelf(call, system)
    return await bestiary.names(call.tx, open_to, typed, most) if open_to else []


async def last_edited(call: Call) -> list[Character]:
    open_to = shelf(call)
    return await bestiary.last_edited_by(call.tx, open_to, call.user_id) if open_to else []
