"""`/ask`: the GM calls for a check. It runs in an aside, so a fight here goes on beside it."""

import re
from dataclasses import dataclass

from bot.engine import EVERYONE, PUBLIC, AnySeat, AnySystem, Suggestion, checks, flow
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import beasts, invitations, roster
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.log_entry import Entry, read
from bot.services.encounter.model import Encounter
from bot.services.encounter.versions import stored_sheet
from bot.services.play import asides
from bot.services.reply import Reply, any_gm, private
from bot.services.rolls.context import macros_by_holder, merged
from bot.services.views.turn_card import render
from bot.storage import characters, log
from bot.storage.characters import Character
from bot.text import candidates, clean_name, find, first_copy, fold, whole_number

MAX_CHECK = 100
MAX_NUMBER = 9999
_MOST_SHARED = 25
"""Names in `who` that are looked for in the bestiary."""

_NUMBER = re.compile(r"(?:(?:dc|ac|tn) ?)?([-+−]?\d+)", re.IGNORECASE)
_MENTION = re.compile(r"<@!?(\d+)>")
_NOBODY = "There is nobody to ask yet. Players make a character here with `/sheet create`."


@dataclass(eq=False)
class _Member:
    """Someone who can be named: a stored character, or an NPC's seat in the fight here."""

    name: str
    npc: bool
    source: Character | AnySeat
    side: str | None = None
    """In the fight here."""


async def ask(
    call: Call,
    check: str,
    who: str | None = None,
    against: str | None = None,
    secret: bool = False,
) -> Reply:
    aside, here, members = await _table(call, who or "", against or "")
    scene = aside.gm_scene()
    if call.campaign is not None or not aside.is_gm:
        aside.row.starter_id = call.user_id
    scene.fight.asked, scene.fight.secret = True, secret
    check = clean_name(check, "check", MAX_CHECK)
    number, opponent, theirs = _read_against(against, members)
    named, others = _read_who(aside.system, who or EVERYONE, members)
    others = [each for each in others if each is not opponent and each not in named]
    if opponent in named:
        raise Refusal("Nobody rolls against themselves. Take them out of `who`.")
    seats = {m: await _seat(aside, here, m) for m in [*named, *others, opponent] if m}
    living = [seats[m] for m in others if not aside.system.is_dead(scene.fight, seats[m])]
    if not (named or living):
        raise Refusal(_NOBODY)
    await asides.catch_up(aside)
    wanted = checks.Wanted(check, number, seats[opponent] if opponent else None, theirs or check)
    checks.ask(scene, wanted, [seats[each] for each in named], living)
    flow.settle(scene)
    await asides.make_room(aside)
    await asides.write_back(aside)
    reply = render(await commit(aside))
    reply.text = call.with_warning(reply.text)
    return reply


async def results(call: Call, aside_id: str) -> Reply:
    """All that a secret check has kept from the table so far."""
    aside = await fights.of_button(call, int(aside_id))
    if not aside.viewer.gm:
        raise Refusal(f"Only the GM sees these results: ask {any_gm(aside.gm_ids)}.")
    events = [e async for row in log.every_entry(call.tx, aside.row) for e in Entry.of(row).events]
    lines = read((event for event in events if not event.read_by(PUBLIC)), aside.viewer)
    return private("\n".join(lines) or "Nobody has rolled yet.")


async def suggest_checks(call: Call) -> list[Suggestion]:
    """The game's own, then what the players' sheets and the campaign's macros add."""
    aside, _, members = await _table(call)
    words = list(aside.system.check_examples)
    for member in [] if words else members:
        if isinstance(member.source, Character) and not member.npc:
            sheet = stored_sheet(aside.system, member.source)
            pools = {fold(pool.label) for pool in sheet.pools()}
            words += [name for name in sheet.values() if fold(name) not in pools]
    held = await macros_by_holder(call, None)
    words += merged({holder: held[holder] for holder in held if holder.kind == "campaign"})
    return [Suggestion(word) for word in dict.fromkeys(words)]


async def suggest_names(call: Call, rolling: bool) -> list[Suggestion]:
    """Those who roll are mostly the players, and those who oppose them the NPCs."""
    aside, _, members = await _table(call)
    members.sort(key=lambda member: member.npc == rolling)
    names = {member.name: "NPC" if member.npc else "" for member in members}
    for each in await beasts.names(call, system=aside.system):
        names.setdefault(each.name, "bestiary")
    everyone = [Suggestion(EVERYONE, "every player character")] if rolling else []
    return everyone + [Suggestion(name, note) for name, note in names.items()]


async def _table(
    call: Call, who: str = "", against: str = ""
) -> tuple[Encounter, Encounter | None, list[_Member]]:
    """A new aside, the fight here, and whom its GM may name. Anyone else is refused."""
    here = await fights.here_if_open(call)
    here = None if here and here.fight.practice else here
    if here is not None:
        system = here.system
    elif call.campaign is not None:
        system = call.system(call.campaign.system)
    elif brought := await roster.brought(call):
        names = (name.strip() for name in [who, *who.split(",")] if name.strip())
        named = [each for name in names for each in candidates(name, brought, roster.name_of)]
        named = [] if fold(who) == EVERYONE else named
        system = call.system((named or brought)[0].system)
    else:
        raise Refusal(_NOBODY)
    aside = await asides.open_aside(call, system, here)
    aside.require_gm()
    members, seated = [], set()
    for seat in here.fight.seats if here else []:
        assert here is not None
        held = await characters.by_id(call.tx, call.guild_id, here.seats[seat.id].character_id)
        members.append(_Member(seat.name, seat.npc, held or seat, seat.side))
        seated.add(held.id if held else None)
    cast = await roster.brought(call, system)
    cast += [each for each in await roster.mine(call, system) if each.npc]
    for name in dict.fromkeys([who, *who.split(",")[:_MOST_SHARED], against.partition(":")[0]]):
        known = candidates(name.strip(), [m.name for m in members] + [c.name for c in cast])
        for each in await beasts.called(call, name.strip(), system):
            # First letters that already mean someone here must go on meaning them.
            if each not in cast and (not known or fold(each.name) == fold(name)):
                cast.append(each)
    for character in cast:
        if character.id not in seated:
            members.append(_Member(character.name, character.npc, character))
    return aside, here, members


def _exactly(name: str, members: list[_Member]) -> _Member | None:
    return next((member for member in members if fold(member.name) == fold(name)), None)


def _find(name: str, members: list[_Member]) -> _Member:
    """A seat here comes before the sheet that it was copied from."""
    seated = [member for member in members if member.side is not None]
    copies = [member for member in seated if member.npc]
    exact = _exactly(name, members) or _exactly(first_copy(name) or "", copies)
    among = seated if candidates(name, seated, lambda member: member.name) else members
    return exact or find(name, among, "character here", lambda member: member.name)


def _read_who(
    system: AnySystem, who: str, members: list[_Member]
) -> tuple[list[_Member], list[_Member]]:
    """Those who are named, and those who come with a side or `all`."""
    named, others = [], []
    players = [member for member in members if not member.npc]
    names = [who] if _exactly(who, members) else re.split(r",|(?<=>) (?=<@)", who)
    for name in filter(None, map(str.strip, names)):
        side = [member for member in members if member.side and fold(member.side) == fold(name)]
        if exact := _exactly(name, members):
            named.append(exact)
        elif side or fold(name) in (EVERYONE, "everyone", system.default_side("", npc=False)):
            others += side or players
        elif user := _MENTION.fullmatch(name):
            theirs = [m for m in players if getattr(m.source, "owner_id", None) == int(user[1])]
            if not theirs:
                raise Refusal(f"{name} has no character here.")
            named.append(theirs[0])
        else:
            named.append(_find(name, members))
    return list(dict.fromkeys(named)), list(dict.fromkeys(others))


def _read_against(
    text: str | None, members: list[_Member]
) -> tuple[int | None, _Member | None, str]:
    """A number, a name, or `NAME: CHECK` for an opponent who rolls something else."""
    if text is None:
        return None, None, ""
    text = clean_name(text, "`against`", MAX_CHECK)
    if number := _NUMBER.fullmatch(text):
        return whole_number(number[1], "`against`", -MAX_NUMBER, MAX_NUMBER), None, ""
    name, _, theirs = (text, "", "") if _exactly(text, members) else text.partition(":")
    try:
        return None, _find(name.strip(), members), theirs.strip()
    except Refusal as refusal:
        advice = "`against` is a number or a character. Degrees of success show in each result."
        raise Refusal(f"{refusal} {advice}") from None


async def _seat(aside: Encounter, here: Encounter | None, member: _Member) -> AnySeat:
    source = member.source
    if isinstance(source, Character):
        there = here.seat_of(source.id) if here else None
        in_charge = beasts.holds(aside.call, source) or roster.runs_table(aside.call, aside.system)
        seat = await invitations.borrow(aside, source, there.guest if there else not in_charge)
        if here and there:
            aside.seats[seat.id].lent_to = here.seats[there.id].lent_to
        return seat
    assert here is not None
    (await roster.in_seat(here, source)).require_readable()
    return asides.borrow_seat(aside, here, source)
