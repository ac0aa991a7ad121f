"""Characters that an action names before they have a seat: in an aside, or in a new scene."""

import re

from bot.engine import lifecycle
from bot.engine.actions import EVERYONE
from bot.engine.fight import AnySeat
from bot.engine.prompts import StandingOrder
from bot.engine.scene import AnyScene
from bot.errors import Refusal
from bot.services.encounter import roster
from bot.services.encounter.model import Encounter
from bot.services.encounter.write_back import stored_sheet
from bot.storage import characters, encounters
from bot.storage.characters import Character
from bot.storage.encounters import SeatRow
from bot.text import MAX_NAME, bold, candidates, fold, hint, one_line

ELSEWHERE = "{} is in another encounter, and is left out."

_MENTION = re.compile(r"<@!?(\d{1,18}|[1-8]\d{18})>")


def seat_character(
    encounter: Encounter,
    scene: AnyScene,
    character: Character,
    *,
    side: str | None = None,
    hidden: bool = False,
    guest: bool = False,
    initiative: int | None = None,
) -> AnySeat:
    """An NPC sheet gives a copy that is tied to nothing, except in an aside."""
    seat = lifecycle.take_seat(
        scene,
        character.name,
        stored_sheet(encounter.system, character),
        side=side,
        npc=character.npc,
        hidden=hidden,
        guest=guest,
        initiative=initiative,
    )
    seat.orders = [StandingOrder.model_validate(order) for order in character.orders]
    row = SeatRow(seat.id, character.owner_id, npc=character.npc)
    if scene.fight.aside or not character.npc:
        row.character_id, row.fingerprint = character.id, character.fingerprint
    encounter.bind(row)
    if character.owner_id in encounter.away:
        scene.away.add(seat.id)
    return seat


def seat_user(encounter: Encounter, scene: AnyScene, user_id: int) -> AnySeat:
    """Someone with no character, under their own name once they take part."""
    caller = encounter.call.caller
    known = caller.name if user_id == caller.user_id else ""
    name = one_line(known)[:MAX_NAME] or "Player"
    seat = lifecycle.take_seat(scene, name, encounter.system.blank_sheet())
    encounter.bind(SeatRow(seat.id, user_id))
    return seat


async def gather(encounter: Encounter, scene: AnyScene, names: list[str], *, invite: bool) -> None:
    """Set `scene.guests`. With `invite`, those who have no seat are given one."""
    whole = ",".join(names)  # A name may itself hold commas.
    if len(names) > 1 and any(fold(seat.name) == fold(whole) for seat in scene.fight.seats):
        names = [whole]
    found: dict[int, AnySeat] = {}
    for name in names:
        for seat in await _named(encounter, scene, name, invite):
            found[seat.id] = seat
    scene.guests = list(found.values())


async def _named(encounter: Encounter, scene: AnyScene, name: str, invite: bool) -> list[AnySeat]:
    fight, call = scene.fight, encounter.call
    seated = candidates(name, fight.seats, lambda seat: seat.name)
    exact = [seat for seat in seated if fold(seat.name) == fold(name)]
    if exact:
        return exact
    if fold(name) == EVERYONE:
        return await _everyone(encounter, scene, invite)
    if mentioned := _MENTION.fullmatch(name.strip()):
        return [await _of_user(encounter, scene, int(mentioned[1]), invite)]
    if not invite:
        return [fight.find(name)]
    system = encounter.system
    anywhere = roster.visible(call, await characters.named(call.tx, call.guild_id, name), system)
    strangers = [each for each in anywhere if not each.npc]
    if seated and not strangers:
        return [fight.find(name)]
    own = [each for each in await roster.mine(call, system) if fight.aside or not each.npc]
    groups = await roster.brought(call, system), own, strangers
    if not any(candidates(name, group, roster.name_of) for group in groups):
        known = [each.name for group in groups for each in group] + [s.name for s in fight.seats]
        raise Refusal(f"There is no character called {bold(name[:60])}.{hint(name, set(known))}")
    return [await _invite(encounter, scene, roster.closest(name, *groups))]


async def _everyone(encounter: Encounter, scene: AnyScene, invite: bool) -> list[AnySeat]:
    fight, call, system = scene.fight, encounter.call, encounter.system
    players = [seat for seat in fight.seats if not seat.npc]
    if invite and (fight.aside or not players):
        for character in await roster.brought(call, system):
            other = (await roster.figure_of(call, character)).encounter
            if other is not None and (other.fight.begun or not fight.aside):
                scene.tell("absent", ELSEWHERE.format(bold(character.name)))
            elif fight.aside or _can_play(encounter, scene, character):
                await _invite(encounter, scene, character)
        players = [seat for seat in fight.seats if not seat.npc]
    if not players:
        raise Refusal("`all` names nobody here yet. Name the characters, or have them join.")
    return [seat for seat in players if fight.aside or not system.is_out(fight, seat)]


def _can_play(encounter: Encounter, scene: AnyScene, character: Character) -> bool:
    system = encounter.system
    sheet = stored_sheet(system, character)
    return not system.is_out(scene.fight, system.seat_type(id=0, name="", side="", sheet=sheet))


async def _of_user(encounter: Encounter, scene: AnyScene, user_id: int, invite: bool) -> AnySeat:
    call, fight = encounter.call, scene.fight
    for seat in fight.seats:
        if encounter.seats[seat.id].user_id == user_id and not seat.npc:
            return seat
    if invite:
        owned = await characters.owned_by(call.tx, call.guild_id, user_id)
        for character in roster.visible(call, owned, encounter.system):
            if not character.npc:
                return await _invite(encounter, scene, character)
    if not fight.aside:
        raise Refusal(f"<@{user_id}> has no character in this encounter.")
    return seat_user(encounter, scene, user_id)


async def _invite(encounter: Encounter, scene: AnyScene, character: Character) -> AnySeat:
    call, fight = encounter.call, scene.fight
    for seat in fight.seats:
        if encounter.seats[seat.id].character_id == character.id:
            return seat
    own = character.owner_id == call.user_id
    if not own and encounter.system.players_act_alone:
        raise Refusal(f"In this game only {bold(character.name)}'s own player brings them in.")
    if not fight.aside and await encounters.live_seat(call.tx, call.guild_id, character.id):
        raise Refusal(f"{bold(character.name)} is in another encounter, and must leave it first.")
    charges = await roster.in_my_charge(call, encounter.system if fight.aside else None)
    in_charge = any(each.id == character.id for each in charges)
    seat = seat_character(encounter, scene, character, guest=not (own or in_charge))
    if fight.aside:
        seat.sheet = (await roster.figure_of(call, character)).sheet
    return seat


async def accept(encounter: Encounter, scene: AnyScene, seat: AnySeat) -> None:
    """An invited seat becomes its character's own once its owner takes part."""
    call, row = encounter.call, encounter.seats[seat.id]
    nameless = scene.fight.aside and row.character_id is None
    if nameless and row.user_id == call.caller.user_id:
        seat.name = one_line(call.caller.name)[:MAX_NAME] or seat.name
    if not seat.guest or row.user_id != call.caller.user_id:
        return
    seat.guest = False
    if scene.fight.aside:
        return
    character = await characters.by_id(call.tx, call.guild_id, row.character_id)
    if character is None or character.owner_id != call.user_id:
        raise Refusal(f"{seat} is no longer yours. The GM can `/encounter remove` that seat.")
    if await encounters.live_seat(call.tx, call.guild_id, character.id):
        raise Refusal(f"{seat} is in another encounter. Use `/encounter leave` there first.")
    if character.fingerprint != row.fingerprint:
        seat.sheet = stored_sheet(encounter.system, character)
        row.fingerprint = character.fingerprint
    await characters.bring(call.tx, character, encounter.scope)
