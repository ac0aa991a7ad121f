"""Who speaks in a post, and who hears a whisper."""

import re
from contextlib import suppress
from dataclasses import dataclass

from bot.engine import EVERYONE, Suggestion
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.characters.sheets import GM_NAMES
from bot.services.encounter import beasts, roster
from bot.services.encounter.model import Encounter, here_if_open
from bot.services.encounter.roster import LiveCharacter
from bot.services.reply import STAND_IN
from bot.storage import characters
from bot.text import bold, candidates, clean_name, find, fold

GM = "GM"
MAX_HEARERS = 10

_MENTION = re.compile(r"<@!?([1-9]\d{0,18})>")
_VOICED = "-# 🛡️ Voiced by the GM."


@dataclass(frozen=True)
class Voice:
    name: str
    who: LiveCharacter | None = None
    note: str = ""
    """Tells the table that the words are the GM's."""


async def voice_of(call: Call, here: Encounter | None, as_: str | None, needs_sheet: bool) -> Voice:
    if here is not None and not here.fight.practice:
        is_gm = may_narrate = here.viewer.gm
    else:
        is_gm = call.campaign is not None and call.user_id in call.campaign.gm_ids
        may_narrate = call.runs_campaign
    if as_ is None:
        return await _usual_voice(call, is_gm, needs_sheet)
    if may_narrate:
        voice = await _gms_voice(call, here, clean_name(as_))
        if is_gm or (voice.who and not voice.note):
            return voice
        return Voice(voice.name, voice.who, f"{STAND_IN}\n{voice.note}".strip())
    who = await roster.speaker(call, as_, npcs=False)
    assert who is not None
    if _is_unmet(who, as_):
        raise Refusal(f"The table may not know of {who}, so give that NPC's whole name.")
    return Voice(who.name, who, _speaks_for(who.name) if _is_anothers(call, who) else "")


async def _usual_voice(call: Call, is_gm: bool, needs_sheet: bool) -> Voice:
    who = await roster.speaker(call, None, npcs=False)
    seated_npc = who is not None and who.seat is not None and who.seat.npc
    if is_gm and seated_npc and not needs_sheet:
        who = who if await roster.chosen(call, await roster.mine(call)) else None
    if who is not None:
        return Voice(who.name, who)
    if is_gm:
        return Voice(GM)
    name = call.caller.name
    namesakes = roster.visible(call, await characters.named(call.tx, call.guild_id, name))
    misleads = fold(name) in GM_NAMES or any(not each.npc for each in namesakes)
    return Voice(f"{name} (a player)" if misleads else name)


async def _gms_voice(call: Call, here: Encounter | None, name: str) -> Voice:
    if fold(name) in GM_NAMES:
        return Voice(GM)
    who = None
    with suppress(Refusal):  # No sheet has that name, and none is needed.
        who = await roster.speaker(call, name, npcs=False)
    if who is not None and not _is_unmet(who, name):
        if _is_anothers(call, who):
            return Voice(who.name, who, _speaks_for(who.name))
        # Worded as for a name with no sheet, so that nobody can tell which NPCs have one.
        return Voice(who.name, who, _VOICED if _is_npc(who) else "")
    namesakes = roster.visible(call, await characters.named(call.tx, call.guild_id, name))
    played = [each for each in namesakes if not each.npc]
    begun = candidates(name, await roster.brought(call), roster.name_of)
    alone = [each.name for each in played + begun if call.system(each.system).players_act_alone]
    if here is not None and here.system.players_act_alone:
        alone += candidates(name, [seat.name for seat in here.fight.seats if not seat.npc])
    if alone:
        raise Refusal(f"Only their own player speaks for {bold(alone[0])}.")
    return Voice(name, note=_speaks_for(name) if played else _VOICED)


def _speaks_for(name: str) -> str:
    return f"🛡️ The GM speaks for {bold(name)}."


def _is_npc(who: LiveCharacter) -> bool:
    return who.seat.npc if who.seat else bool(who.character and who.character.npc)


def _is_unmet(who: LiveCharacter, typed: str) -> bool:
    """An NPC with no seat here, whose name was only begun."""
    seated = who.encounter is not None and who.encounter.is_here
    return _is_npc(who) and not seated and fold(who.name) != fold(typed)


def _is_anothers(call: Call, who: LiveCharacter) -> bool:
    if who.seat is not None and who.encounter is not None:
        return not who.seat.npc and who.seat.id not in who.encounter.viewer.seats
    return who.character is not None and not beasts.holds(call, who.character)


async def hearers(call: Call, here: Encounter | None, typed: str) -> tuple[list[str], list[int]]:
    """The characters that a whisper names, and the users who hear it."""
    known, sides = await _within_earshot(call, here)
    users = [int(id) for id in _MENTION.findall(typed) if int(id) < 1 << 63]
    rest = _MENTION.sub(",", typed)
    parts = [rest] if fold(rest) in map(fold, known) else rest.split(",")
    names: list[str] = []
    for part in filter(None, map(str.strip, parts)):
        if fold(part) in GM_NAMES:
            if GM not in known:
                raise Refusal("There is no GM here. Whisper to a character or an @user.")
            names.append(GM)
        elif fold(part) in sides and fold(part) not in map(fold, known):
            names += sides[fold(part)]
        else:
            names.append(find(part, known, "character here"))
    names = list(dict.fromkeys(names))
    users = list(dict.fromkeys([*(user for name in names for user in known[name]), *users]))
    if not users:
        raise Refusal("Say who hears it: characters, @users or GM, with commas between them.")
    if max(len(users), len(names)) > MAX_HEARERS:
        raise Refusal(f"A whisper reaches at most {MAX_HEARERS} people or characters.")
    return names, users


async def _within_earshot(
    call: Call, here: Encounter | None
) -> tuple[dict[str, list[int]], dict[str, list[str]]]:
    """Who plays each character that the table knows of, and the members of each side."""
    known: dict[str, list[int]] = {}
    for each in await roster.brought(call):
        if each.name in known:
            known[each.name] = []  # Two players have one of that name: only a mention is safe.
        else:
            known[each.name] = [each.owner_id, *filter(None, [each.lent_to])]
    sides = {EVERYONE: list(known)}
    gm_ids = call.campaign.gm_ids if call.campaign else []
    if here is not None:
        gm_ids = [] if here.has_no_gm else here.gm_ids
        for seat in here.fight.seats:
            known[seat.name] = here.users_of(seat.id)
            sides.setdefault(fold(seat.side), []).append(seat.name)
            sides[EVERYONE] += [] if seat.npc else [seat.name]
    known = {name: users for name, users in (known | {GM: gm_ids}).items() if users}
    return known, {side: [n for n in names if n in known] for side, names in sides.items()}


async def suggest_hearers(call: Call) -> list[Suggestion]:
    known, _ = await _within_earshot(call, await here_if_open(call))
    return [Suggestion(name) for name in known]
