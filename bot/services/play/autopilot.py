"""`/encounter autopilot` and its buttons: giving seats a tactic, and taking them back."""

from bot.engine import EVERYONE, AnySeat, Phase, authority, flow
from bot.engine.closing import is_closing_in
from bot.engine.fight import seats_named
from bot.engine.lifecycle import MAX_SEATS
from bot.engine.situation import NPC_TACTIC, OFF
from bot.engine.tactics import held_prompts, tactic_of
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.characters import sheet_tactic
from bot.services.encounter import beasts, invitations, roster
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.log_entry import PILOTING
from bot.services.encounter.model import Encounter
from bot.services.reply import Reply
from bot.services.views import piloting
from bot.services.views.turn_card import render
from bot.storage.characters import Character
from bot.text import bold, candidates, fold


async def give(call: Call, tactic: str, as_: str | None = None) -> Reply:
    """`as_` names seats here, or stored sheets that have none."""
    here = await fights.here(call) if await fights.live_row(call) else None
    if here is not None and as_ is None:
        if own := _own_characters(here):
            return await _give(here, own, tactic)
        if here.powers.gm:
            return await give_as_gm(call, tactic)
    seats: dict[int, AnySeat] = {}
    stored: dict[int, Character] = {}
    sheets = await roster.mine(call) + await roster.in_my_charge(call)
    for typed in {as_, *as_.split(",")[:MAX_SEATS]} if as_ else ():
        sheets += await beasts.called(call, typed)
    for name in _names(here, sheets, as_):
        if here and name and (found := _seats_meant(here, name, sheets)):
            seats |= {seat.id: seat for seat in found}
        else:
            character = await roster.choose(call, name, as_gm=True)
            if here and (seat := here.seat_of(character.id)):
                seats[seat.id] = seat
            else:
                stored[character.id] = character
    if seats and stored:
        name = bold(next(iter(stored.values())).name)
        raise Refusal(f"{name} has no seat here. Give that sheet its tactic separately.")
    if here and seats:
        return await _give(here, list(seats.values()), tactic)
    first, *others = [await sheet_tactic.give(call, each, tactic) for each in stored.values()]
    for reply in others:
        first.text, first.private = f"{first.text}\n{reply.text}", first.private or reply.private
    return first


async def give_as_gm(call: Call, tactic: str, names: str | None = None) -> Reply:
    """With no names: every NPC, and those that are added later."""
    if names is not None:
        return await give(call, tactic, names)
    encounter = await fights.here(call)
    encounter.require_gm()
    npcs = [seat for seat in encounter.fight.seats if seat.npc]
    return await _give(encounter, npcs, tactic, every_npc=True)


async def take_over(call: Call) -> Reply:
    return await give_as_gm(call, OFF)


async def press_for_npcs(call: Call, argument: str) -> Reply:
    """The lobby's button. An NPC that has a tactic already keeps its own."""
    encounter_id, tactic = argument.split(":")
    encounter = await fights.of_button(call, int(encounter_id))
    if not encounter.row.live:
        raise Refusal("That button belongs to an encounter that has ended.")
    fight = encounter.fight
    if not any(seat.npc and seat.id in encounter.viewer.seats for seat in fight.seats):
        encounter.require_gm()
    npcs = [s for s in fight.seats if s.npc and (tactic == OFF or not tactic_of(fight, s))]
    return await _give(encounter, npcs, tactic, every_npc=True)


async def take_back(call: Call) -> Reply:
    encounter = await fights.here(call)
    if not (seats := piloting.piloted_seats(encounter)):
        raise Refusal("You are in control of your characters already.")
    for seat in [seat for seat in seats if is_closing_in(seat)]:
        seat.queued, seat.queue_edits, encounter.fight.rewind = None, seat.queue_edits + 1, None
        encounter.scene.report(PILOTING, "✋ {seat} stops closing in.", seat=seat)
    if encounter.system.has_attacks and (seats := piloting.piloted_seats(encounter)):
        return await _give(encounter, seats, OFF)
    return render(await commit(encounter, undoable=False))


async def note_presence(encounter: Encounter) -> None:
    """For a command that would store nothing, but shows that the caller is back."""
    before = [(seat.misses, seat.covered) for seat in encounter.fight.seats]
    if [(seat.misses, seat.covered) for seat in encounter.scene.fight.seats] != before:
        await commit(encounter, undoable=False, posted_by_caller=False)


async def play_on(call: Call, argument: str) -> Reply:
    encounter_id, prompt_id, who = argument.split(":")
    encounter = await fights.of_button(call, int(encounter_id))
    fight, viewer = encounter.fight, encounter.viewer
    held = held_prompts(encounter.system, fight)
    if all(prompt.id != int(prompt_id) for prompt in held):
        raise Refusal(f"That button is out of date. {fight.waiting_sentence()}")
    seats = {prompt.seat for prompt in held}
    encounter.attending = False  # They ask the autopilot to go on, so it must not stop for them.
    if not (encounter.is_player and (who == piloting.ANYONE or seats <= viewer.seats)):
        encounter.gm_scene()
    flow.reconsider(encounter.scene, seats)
    return render(await commit(encounter))


def _own_characters(here: Encounter) -> list[AnySeat]:
    viewer = here.viewer
    seats = [seat for seat in here.fight.seats if seat.id in viewer.seats and not seat.npc]
    return [seat for seat in seats if seat.id not in viewer.on_loan] or seats


def _names(here: Encounter | None, sheets: list[Character], typed: str | None) -> list[str | None]:
    """A name may itself hold commas."""
    known = [each.name for each in sheets] + [s.name for s in (here.fight.seats if here else [])]
    if typed is None or fold(typed) in map(fold, known):
        return [typed]
    return [part for part in typed.split(",") if part.strip()] or [typed]


def _seats_meant(here: Encounter, name: str, sheets: list[Character]) -> list[AnySeat]:
    """None if it means a stored sheet. A side, or all, means those that the caller may act for."""
    fight = here.fight
    if exact := [seat for seat in fight.seats if fold(seat.name) == fold(name)]:
        return exact
    if group := fight.seats if fold(name) == EVERYONE else fight.side_named(name):
        return [s for s in group if authority.may_act_for(here.system, s, here.powers)] or group
    if any(fold(each.name) == fold(name) for each in sheets):
        return []
    if not seats_named(name, fight.seats) and candidates(name, sheets, roster.name_of):
        return []
    return [fight.find(name)]


async def _give(
    encounter: Encounter, seats: list[AnySeat], tactic: str, every_npc: bool = False
) -> Reply:
    fight, system, own = encounter.fight, encounter.system, encounter.viewer.seats
    system.require_attacks()
    for seat in seats:
        authority.require_control(system, seat, encounter.powers)
    others = [seat for seat in seats if seat.id not in own]
    scene = encounter.gm_scene() if others else encounter.scene
    for seat in seats:
        await invitations.accept(encounter, seat)
        seat.tactic, seat.covered, seat.focus = tactic, False, None
    if every_npc:
        fight.options[NPC_TACTIC.name] = tactic
    players: list[int | None] = [seat.id for seat in others if not seat.npc]
    line = (
        "🎮 Autopilot is off for {who}" if tactic == OFF else "🤖 Autopilot ({tactic}) plays {who}"
    )
    line += ", by the GM's word. `/menu` lets a player change that." if players else "."
    # Undo takes it back only in the lobby. Later, it takes back just what was played.
    in_lobby, who = fight.phase is Phase.LOBBY, "the NPCs" if every_npc else seats
    scene.report("option" if in_lobby else PILOTING, line, who=who, seats=seats, tactic=tactic)
    told, askers = len(scene.events), {seat.id for seat in seats} | {None for s in seats if s.npc}
    if every_npc:
        askers.add(None)
    flow.reconsider(scene, set() if tactic == OFF else askers)
    owed = [prompt.id for prompt in fight.awaited() if prompt.seat in askers and tactic == OFF]
    undoable = in_lobby or len(scene.events) > told
    return render(await commit(encounter, undoable=undoable, ping_prompts=owed, ping_seats=players))
