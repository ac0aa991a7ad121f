"""The record of a server's rolls: `/rolls`, and who may read or reveal a secret one."""

from collections.abc import Collection

from bot.errors import Refusal
from bot.services.call import NO_SERVER, Call, Services
from bot.services.encounter import model as fights
from bot.services.encounter.roster import LiveCharacter
from bot.services.reply import STAND_IN, Card, Reply, channel_link, mention, private, timestamp
from bot.storage import campaigns, encounters, rolls, story
from bot.storage.rolls import HIDDEN, OPEN, REVEALED, SECRET, Roll, Sight
from bot.text import bold

DAYS_KEPT = 90
SECONDS_KEPT = DAYS_KEPT * 86400
PAGE = 10
REVEAL, PEEK = "reveal", "peek"

_KEPT = f"Rolls are kept for {DAYS_KEPT} days"
_NOTES = {OPEN: "", SECRET: " · 🔒 secret", REVEALED: " · revealed", HIDDEN: " · 🔒 hidden NPC"}


async def record(call: Call, roller: LiveCharacter | None, text: str, secrecy: str = OPEN) -> Roll:
    roll = call.new_roll(text, secrecy)
    if roller is not None:
        roll.speaker, roll.system = roller.name, roller.system.name
        if secrecy != OPEN and roller.character and roller.character.npc:
            # Nobody has met an NPC that has no seat, so even its name is part of the secret.
            roll.speaker, roll.text = None, f"{roller}: {text}"
    if secrecy != OPEN and (here := await fights.live_row(call)) and not here.practice:
        roll.encounter_id = here.id
    await rolls.add(call.tx, roll)
    return roll


async def forget_old(services: Services) -> None:
    """A daily chore."""
    before = services.clock() - SECONDS_KEPT
    await services.database.write(NO_SERVER, lambda tx: rolls.forget(tx, before))
    await services.database.write(NO_SERVER, lambda tx: story.forget_strays(tx, before))


async def list_rolls(
    call: Call,
    readable: Collection[int],
    user_id: int | None = None,
    here: bool = False,
    page: int = 1,
) -> Reply:
    """`readable` holds the channels whose history the caller can read."""
    sight, skipped = _sight(call, readable), (page - 1) * PAGE
    channel_id = call.place.channel_id if here else None
    found = await rolls.latest(
        call.tx, call.guild_id, sight, PAGE + 1, skipped, user_id=user_id, channel_id=channel_id
    )
    if not found:
        what = "more rolls" if page > 1 else "rolls"
        return private(f"There are no {what} that you can see here. {_KEPT}.")
    lines = [await _describe(call, roll) for roll in found[:PAGE]]
    more = f"Older ones are on page:{page + 1} · " if len(found) > PAGE else ""
    return Reply(private=True, card=Card("Rolls, newest first", lines, more + _KEPT))


async def show(call: Call, readable: Collection[int], number: int) -> Reply:
    roll = await _find(call, readable, number)
    return Reply(private=True, card=Card(f"Roll {number}", [await _describe(call, roll)]))


async def peek(call: Call, number: str) -> Reply:
    roll = await _find(call, [call.place.channel_id], int(number))
    if not await _may_read(call, roll):
        raise Refusal("Only whoever rolled it and the GM can see a secret roll.")
    return private(await _describe(call, roll))


async def reveal(call: Call, number: str | int | None) -> Reply:
    if number is None:
        raise Refusal("Say which roll to reveal, with `number`.")
    roll = await _find(call, [call.place.channel_id], int(number))
    if roll.secrecy in (OPEN, REVEALED):
        raise Refusal(f"Roll #{number} is no secret now. `/rolls number:{number}` shows it.")
    by_right = await _may_read(call, roll)
    if not (by_right or call.caller.manages_server):
        raise Refusal("Only whoever rolled it and the GM can reveal a secret roll.")
    if roll.secrecy == HIDDEN:
        raise Refusal("That roll shows a hidden NPC's numbers, so it stays with the GM.")
    if roll.channel_id != call.place.channel_id:
        raise Refusal(f"Reveal it where it was rolled, in {channel_link(roll.channel_id)}.")
    await rolls.mark_revealed(call.tx, roll)
    stand_in = "" if by_right else f"{STAND_IN}\n"
    heading = f"🔓 Secret roll #{number}, by {_roller(roll)} {timestamp(roll.at)}"
    return Reply(f"{stand_in}{heading}\n{roll.text}")


def _sight(call: Call, readable: Collection[int]) -> Sight:
    return Sight(call.user_id, readable, call.open_names(), call.place.adult)


async def _find(call: Call, readable: Collection[int], number: int) -> Roll:
    found = await rolls.latest(call.tx, call.guild_id, _sight(call, readable), 1, number=number)
    if not found:
        raise Refusal(f"There is no roll #{number} that you can see here. {_KEPT}.")
    return found[0]


def _roller(roll: Roll) -> str:
    user = mention(roll.user_id) if roll.user_id else "a deadline"
    return f"{user} as {bold(roll.speaker)}" if roll.speaker else user


async def _describe(call: Call, roll: Roll) -> str:
    heading = f"**#{roll.number}** {_roller(roll)} · {timestamp(roll.at)}"
    if roll.channel_id != call.place.channel_id:
        heading += f" · {channel_link(roll.channel_id)}"
    heading += _NOTES[roll.secrecy]
    return f"{heading}\n{roll.text}" if await _may_read(call, roll) else heading


async def _may_read(call: Call, roll: Roll) -> bool:
    if roll.secrecy in (OPEN, REVEALED) or roll.user_id == call.user_id:
        return True
    if roll.campaign_id is not None:
        for campaign in await campaigns.in_server(call.tx, call.guild_id):
            if campaign.id == roll.campaign_id:
                return call.user_id in campaign.gm_ids
    row = roll.encounter_id and await encounters.by_id(call.tx, call.guild_id, roll.encounter_id)
    if row:
        return (await fights.load(call, row, leaving=True)).is_gm
    return call.caller.manages_server  # Where nobody was the GM.
