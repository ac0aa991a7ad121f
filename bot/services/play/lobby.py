"""Opening an encounter, seating characters in it, and beginning it."""

from collections.abc import Sequence
from dataclasses import replace

from bot.dice.source import SeededDice
from bot.engine import AnySystem, Scene, filled, flow, lifecycle, newcomers
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.characters import creation
from bot.services.encounter import invitations, roster
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.model import Encounter
from bot.services.encounter.versions import stored_sheet
from bot.services.play import ending
from bot.services.reply import Reply, any_gm, channel_link
from bot.services.views.turn_card import render
from bot.storage import characters, encounters
from bot.storage.characters import Character
from bot.storage.encounters import SeatRow
from bot.text import bold, listing


async def start(
    call: Call, system_name: str | None = None, order: str | None = None, exhibition: bool = False
) -> Reply:
    if system_name is not None:
        system = call.find_system(system_name)
    elif call.campaign is not None:
        system = call.system(call.campaign.system)
    else:
        names = listing((f"`{system.name}`" for system in call.open_systems()), "or")
        raise Refusal(f"This channel has no campaign, so name a `system`: {names}.")
    encounter = await open_encounter(call, system, order, exhibition)
    scene = encounter.gm_scene()
    kind = "exhibition" if exhibition else "encounter"
    scene.report("opened", "🎲 A new {what} of **{game}** is open.", what=kind, game=system.title)
    return render(await commit(encounter))


async def open_encounter(
    call: Call, system: AnySystem, order: str | None = None, exhibition: bool = False
) -> Encounter:
    if call.campaign is not None and not call.runs_campaign:
        gms = any_gm(call.campaign.gm_ids)
        raise Refusal(f"In a campaign, only a GM starts an encounter: ask {gms}.")
    if (row := await fights.live_row(call)) and not row.practice:
        raise Refusal(
            "This channel already has an encounter. Its GM can `/encounter end` it, "
            "or you can start yours in a thread."
        )
    fight = lifecycle.open_fight(system, call.options(system), order, exhibition)
    encounter = await fights.create(call, system, fight, call.user_id)
    await ending.end_practice(encounter)
    return encounter


async def join(
    call: Call, as_: str | None = None, side: str | None = None, initiative: int | None = None
) -> Reply:
    encounter = await fights.here(call)
    if encounter.fight.practice:
        raise Refusal(fights.PRACTICE_IS_SOLO)
    if as_ is None and not await _has_character(call, encounter.system):
        seating = {"encounter": encounter.row.id, "side": side, "initiative": initiative}
        return await creation.ask(call, filled(creation.Wish, seating))
    character = await _joiner(encounter, as_)
    scene, seat = encounter.scene, encounter.seat_of(character.id)
    if seat is not None and seat.guest and character.owner_id == call.user_id:
        await invitations.accept(encounter, seat)
        scene.report("joined", "➕ {seat} joins.", seat=seat, names=[seat.name])
    elif held := await encounters.live_seat(call.tx, call.guild_id, character.id):
        if seat is not None:
            raise Refusal(f"{seat} is already seated here. Name another character with `as`.")
        where = channel_link((await fights.by_id(call, held.encounter_id)).row.channel_id)
        raise Refusal(
            f"{bold(character.name)} is in the encounter in {where}. `/encounter leave` frees them."
        )
    elif voters := _must_agree(encounter, character):
        _ask_to_join(encounter, character, voters, side, initiative)
        flow.settle(scene)
        return render(await commit(encounter))
    else:
        seat = invitations.seat_character(encounter, character, side=side, initiative=initiative)
        if character.owner_id == call.user_id:  # A borrower gives no GM the right to edit it.
            await characters.bring(call.tx, character, call.scope)
    flow.settle(scene)
    return render(await commit(encounter, actor=seat, quiet_seats=[seat.id]))


async def _has_character(call: Call, system: AnySystem) -> bool:
    """One that is on offer to them counts, so that they hear of it before making another."""
    offered = roster.visible(call, await roster.offers(call), system)
    playable = [*await roster.mine(call, system), *await roster.on_loan(call, system)]
    return any(not each.npc for each in [*playable, *offered])


def _must_agree(encounter: Encounter, character: Character) -> list[int]:
    """One seat for each other player, where a latecomer needs their agreement."""
    late = encounter.system.players_act_alone and encounter.fight.begun
    if not late or invitations.former_seat(encounter, character):
        return []
    players = [seat for seat in encounter.fight.seats if not seat.npc]
    by_user = {encounter.seats[seat.id].user_id: seat.id for seat in players}
    return [seat_id for user, seat_id in by_user.items() if user != character.owner_id]


def _ask_to_join(
    encounter: Encounter,
    character: Character,
    voters: list[int],
    side: str | None,
    initiative: int | None,
) -> None:
    scene, system, owner = encounter.scene, encounter.system, character.owner_id
    if any(encounter.seats[each.seat].user_id == owner for each in scene.fight.newcomers):
        raise Refusal(f"You have asked to join already. {scene.fight.waiting_sentence()}")
    trial = Scene(system, scene.fight, SeededDice(0))  # Nobody is asked about a hopeless case.
    sheet = stored_sheet(system, character)
    lifecycle.take_seat(trial, character.name, sheet, side=side, initiative=initiative)
    seat_id = newcomers.ask_to_join(scene, character.name, voters, side, initiative)
    encounter.bind(SeatRow(seat_id, owner, character.id))


async def _joiner(encounter: Encounter, as_: str | None) -> Character:
    call, system = encounter.call, encounter.system
    lent = await roster.on_loan(call, system)
    if as_ is None:
        own = await roster.mine(call, system)
        character = await roster.usual(call, [each for each in own if not each.npc] or lent or own)
        if character is None:
            raise Refusal(await roster.none_yet(call, system))
    else:
        character = await _own_sheet(encounter, as_, lent)
    if character.npc:
        raise Refusal(f"{bold(character.name)} is an NPC, which a GM seats with `/encounter add`.")
    return character


async def _own_sheet(encounter: Encounter, name: str, lent: Sequence[Character] = ()) -> Character:
    own = await roster.mine(encounter.call)
    character = await roster.closest_or_shared(encounter.call, name, None, own, list(lent))
    if character.system != encounter.system.name:
        other, ours = encounter.call.system(character.system).title, encounter.system.title
        raise Refusal(f"{bold(character.name)} is made for {other}; this encounter plays {ours}.")
    return character


async def add(
    call: Call,
    name: str,
    count: int = 1,
    side: str | None = None,
    hidden: bool = False,
    initiative: int | None = None,
    tactic: str | None = None,
) -> Reply:
    encounter = await fights.here(call)
    scene = encounter.gm_scene()
    character = replace(await _own_sheet(encounter, name), npc=True)  # Any sheet can be copied.
    seating = {"side": side, "hidden": hidden, "initiative": initiative}
    copies = [invitations.seat_character(encounter, character, **seating).id for _ in range(count)]
    if tactic is not None:
        encounter.system.require_attacks()
        for seat_id in copies:
            scene.fight.seat(seat_id).tactic = tactic
    flow.settle(scene)
    return render(await commit(encounter, quiet_seats=copies))


async def set_option(call: Call, name: str, value: str) -> Reply:
    encounter = await fights.here(call)
    scene = encounter.hosting_scene()
    lifecycle.set_option(scene, name, value)
    # They agreed to other rules when they joined, so they must hear of the change.
    others = [s.id for s in scene.fight.seats if not s.npc and s.id not in encounter.viewer.seats]
    pinged = others if encounter.system.players_act_alone else []
    return render(await commit(encounter, ping_seats=pinged))


async def begin(call: Call) -> Reply:
    encounter = await fights.here(call)
    lifecycle.begin(encounter.hosting_scene())
    reply, seats = render(await commit(encounter)), encounter.fight.seats
    is_unopposed = len({seat.side for seat in seats}) == 1 and not any(s.npc for s in seats)
    if is_unopposed and encounter.system.has_attacks and not encounter.has_no_gm:
        reply.text += "\n-# No foe is seated. The GM can **Add NPCs**, under More…"
    return reply
