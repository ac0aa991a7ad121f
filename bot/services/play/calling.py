"""A campaign's players who are missing from a lobby, and the GM's call to them."""

from bot.engine import Phase
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter.model import Encounter
from bot.services.reply import STAND_IN, Button, Reply, mention, private, timestamp
from bot.services.views import verbs
from bot.storage import campaigns, characters, encounters
from bot.text import bold

PAUSE = 3600
"""Seconds between calls. It is kept by the campaign, so a fresh lobby does not get round it."""
MOST_CALLED = 50


async def missing_players(encounter: Encounter) -> list[int]:
    """Those with no seat here, and a character of this game in the campaign that is free."""
    if encounter.campaign is None:
        return []
    tx, guild_id, missing = encounter.call.tx, encounter.call.guild_id, []
    seats = [seat for seat in encounter.fight.seats if not (seat.npc or seat.guest)]
    seen = {encounter.seats[seat.id].user_id for seat in seats}
    for each in await characters.brought_to(tx, guild_id, encounter.scope):
        if each.owner_id in seen or each.npc or each.system != encounter.system.name:
            continue
        if each.offered_to is None and not await encounters.live_seat(tx, guild_id, each.id):
            seen.add(each.owner_id)
            missing.append(each.owner_id)
    return missing


async def call_players(call: Call) -> Reply:
    encounter = await fights.here(call)
    encounter.require_gm()
    campaign = encounter.campaign
    if campaign is None or encounter.fight.phase is not Phase.LOBBY:
        raise Refusal("Players are called to a campaign's lobby, before the encounter begins.")
    missing = await missing_players(encounter)
    users = [user for user in missing if user != call.user_id and user not in encounter.away]
    if not users:
        return private(
            f"Nobody to call: everyone with a character for {encounter.system.title} in this "
            "campaign is seated or away. Newcomers press **Join**."
        )
    if campaign.called_at is not None and call.now < (again := campaign.called_at + PAUSE):
        return private(f"The players have been called. You can call again {timestamp(again)}.")
    campaign.called_at, users = call.now, users[:MOST_CALLED]
    await campaigns.save(call.tx, campaign)
    return Reply(
        "" if encounter.is_gm else STAND_IN,
        closing=f"📣 {bold(campaign.name)} has a lobby open: {' '.join(map(mention, users))}",
        pings=users,
        buttons=[Button("Join", verbs.JOIN, str(encounter.row.id), primary=True)],
    )
