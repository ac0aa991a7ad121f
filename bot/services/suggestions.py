"""Autocomplete for the shared commands. Commands' checks do not run for it; the gate does."""

from bot.engine import EVERYONE, AnySystem, Suggestion
from bot.engine.authority import may_act_for
from bot.engine.lifecycle import INITIATIVE, SIDE
from bot.engine.situation import TACTIC_ORDER
from bot.services import campaigns
from bot.services.call import Call, UseCase
from bot.services.encounter import beasts, roster
from bot.services.encounter import model as fights
from bot.services.play import leaving
from bot.services.reply import MAX_PICKS
from bot.storage.characters import Character


def _characters(call: Call, found: list[Character]) -> list[Suggestion]:
    return [
        Suggestion(each.name, call.system(each.system).title + (", NPC" if each.npc else ""))
        for each in found
    ]


async def characters(call: Call, source: UseCase[list[Character]]) -> list[Suggestion]:
    return _characters(call, await source(call))


async def shared(call: Call, system: AnySystem | None = None) -> list[Suggestion]:
    """The bestiary is too large to hand over whole, so the database narrows it."""
    found = await beasts.names(call, call.caller.typed, system, MAX_PICKS)
    return [Suggestion(each.name, "bestiary") for each in found]


async def own_or_shared(call: Call) -> list[Suggestion]:
    return _characters(call, await roster.mine(call)) + await shared(call)


async def sheets(call: Call) -> list[Suggestion]:
    stored = await roster.mine(call) + await roster.in_my_charge(call)
    return _characters(call, stored) + await shared(call)


async def actors(call: Call, system_name: str | None = None) -> list[Suggestion]:
    """For `as`: the seats here that the caller may act for, then their stored characters."""
    system = call.system(system_name) if system_name else None
    here = await fights.here_if_open(call)
    seated = []
    if here is not None and system in (None, here.system):
        allowed = [s for s in here.fight.seats if may_act_for(here.system, s, here.powers)]
        seated = [Suggestion(seat.name, "seated here") for seat in allowed]
    return seated + _characters(call, await roster.mine(call, system)) + await shared(call, system)


async def seats(call: Call) -> list[Suggestion]:
    return [Suggestion(seat.name, seat.side) for seat in (await fights.here(call)).fight.seats]


async def targets(call: Call, system_name: str, with_all: bool = False) -> list[Suggestion]:
    """Others before one's own; with no fight here, the characters brought to this table."""
    system = call.system(system_name)
    everyone = [Suggestion(EVERYONE, "every player character")] if with_all else []
    here = await fights.here_if_open(call)
    if here is None or here.system.name != system.name or not here.fight.seats:
        return everyone + [Suggestion(each.name) for each in await roster.brought(call, system)]
    ranked = sorted(here.fight.seats, key=lambda seat: seat.id in here.viewer.seats)
    return everyone + [Suggestion(seat.name, seat.side) for seat in ranked]


async def seatable(call: Call, npc: bool) -> list[Suggestion]:
    system = (await fights.here(call)).system
    own = await roster.mine(call, system) + ([] if npc else await roster.on_loan(call, system))
    found = _characters(call, [each for each in own if npc or not each.npc])
    return found + (await shared(call, system) if npc else [])


async def leavers(call: Call) -> list[Suggestion]:
    seated = await leaving.seats_of_caller(call)
    return [Suggestion(seat.name) for fight, seat in seated if call.allows(fight.row.system)]


async def sides(call: Call) -> list[Suggestion]:
    known = [seat.side for seat in (await fights.here(call)).fight.seats]
    return [Suggestion(side) for side in [*known, "party", "foes"]]


async def systems(call: Call) -> list[Suggestion]:
    return [Suggestion(system.name, system.title) for system in call.open_systems()]


async def own_campaigns(call: Call) -> list[Suggestion]:
    return [Suggestion(campaign.name) for campaign in await campaigns.run_by_caller(call)]


async def sheet_fields(call: Call, name: str | None) -> list[Suggestion]:
    who = await roster.live_character(call, await roster.choose(call, name, as_gm=True))
    tactic = [TACTIC_ORDER.when] if who.system.has_attacks else []
    return [Suggestion(field) for field in [*who.sheet.field_names(), *tactic]]


async def seat_fields(call: Call, name: str | None) -> list[Suggestion]:
    here = await fights.here(call)
    if not here.powers.gm or not here.fight.seats:
        return []
    seat = here.fight.find(name) if name else here.fight.seats[0]
    seating = [SIDE, INITIATIVE] if here.fight.order == "initiative" else [SIDE]
    fields = [] if seat.hidden and not here.viewer.gm else seat.sheet.field_names()
    return [Suggestion(field) for field in [*fields, *seating]]


async def option_names(call: Call, of_campaign: bool) -> list[Suggestion]:
    system = await _system_here(call, of_campaign)
    return [Suggestion(option.name, option.help) for option in system.options]


async def option_values(call: Call, of_campaign: bool, name: str | None) -> list[Suggestion]:
    option = (await _system_here(call, of_campaign)).find_option(name or "")
    return [Suggestion(value) for value in option.values()]


async def _system_here(call: Call, of_campaign: bool) -> AnySystem:
    if of_campaign:
        return call.system(campaigns.here(call).system)
    return (await fights.here(call)).system
