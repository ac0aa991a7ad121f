"""Characters that an action names before they have a seat: in an aside, or in a new scene."""

import re
from typing import Any

from bot.engine import (
    EVERYONE,
    Aimed,
    AnySeat,
    AnySystem,
    StandingOrder,
    flow,
    lifecycle,
    newcomers,
)
from bot.engine.checkpoint import Checkpoint
from bot.errors import Refusal
from bot.services.encounter import beasts, roster
from bot.services.encounter.model import PRACTICE_IS_SOLO, Encounter
from bot.services.encounter.versions import stored_sheet
from bot.storage import characters, encounters
from bot.storage.characters import Character
from bot.storage.encounters import SeatRow
from bot.text import MAX_NAME, bold, candidates, fold, hint, one_line

ELSEWHERE = "{who} is in another encounter, and is left out."

_NOBODY = "`all` names nobody here yet. Name the characters, or have them join."
_MENTION = re.compile(r"<@!?(\d{1,18}|[1-8]\d{18})>")


def seat_character(encounter: Encounter, character: Character, **seating: Any) -> AnySeat:
    """`seating` is as for `lifecycle.take_seat`. An NPC sheet gives a copy."""
    if encounter.fight.practice:
        raise Refusal(PRACTICE_IS_SOLO)
    scene, sheet = encounter.scene, stored_sheet(encounter.system, character)
    user_id = encounter.call.user_id if character.is_shared else character.owner_id
    if row := former_seat(encounter, character):
        seat = _return_to_seat(encounter, character, row, seating.get("guest", False))
    else:
        seat = lifecycle.take_seat(scene, character.name, sheet, npc=character.npc, **seating)
        row = SeatRow(seat.id, user_id, npc=character.npc)
    seat.orders = [StandingOrder.model_validate(order) for order in character.orders]
    if encounter.system.trades:
        seat.goods = character.goods
    if character.npc:
        seat.copy_of = character.id
    else:
        row.character_id, row.fingerprint = character.id, character.fingerprint
        row.lent_to = character.lent_to
    encounter.bind(row)
    if all(user in encounter.away for user in (user_id, row.lent_to) if user):
        scene.away.add(seat.id)
    return seat


def former_seat(encounter: Encounter, character: Character) -> SeatRow | None:
    rows = (encounter.seats[each.seat.id] for each in encounter.fight.departures)
    return next((r for r in rows if r.character_id == character.id and not character.npc), None)


def _return_to_seat(
    encounter: Encounter, character: Character, row: SeatRow, guest: bool
) -> AnySeat:
    system, fight = encounter.system, encounter.fight
    only_invited = any(d.seat.guest for d in fight.departures if d.seat.id == row.seat_id)
    if guest and not only_invited:
        raise Refusal(f"{bold(character.name)} has left, and only their player brings them back.")
    seat = lifecycle.return_to_seat(encounter.scene, row.seat_id, character.name)
    seat.guest = guest
    if row.user_id != character.owner_id:
        seat.queued = None  # It was the former owner's secret.
    if character.fingerprint != row.fingerprint and only_invited:
        seat.sheet = stored_sheet(system, character)
    elif character.fingerprint != row.fingerprint:
        stored = seat.model_copy(update={"sheet": stored_sheet(system, character)})
        if system.is_dead(fight, stored) and not system.is_dead(fight, seat):
            raise Refusal(f"{seat} has died since leaving this fight, so cannot return to it.")
        line = "-# What has changed on {seat}'s sheet since they left stays out of this fight."
        encounter.scene.report("unchanged", line, seat=seat)
        row.replaced_sheet = None
    row.user_id, row.live = character.owner_id, not guest
    return seat


async def seat_newcomers(encounter: Encounter) -> None:
    """Those to whom every player has now agreed, with their sheets as they stand."""
    call, scene = encounter.call, encounter.scene
    known = encounter.outline.seats
    while scene.fight.newcomers:
        seated = [seat.id for seat in scene.fight.seats]
        users = {id: row.user_id for id, row in encounter.seats.items() if not row.npc}
        # Whoever has come, come back, or left with the seat that was asked, has a say too.
        changed = {users[id] for id in set(known) ^ set(seated) if id in users}
        asked = {users[id]: id for id in seated if id in users and users[id] in changed}
        known = seated
        for each in scene.fight.newcomers:
            heard = {users[id] for id in (each.seat, *each.voters)}
            each.voters += [id for user, id in asked.items() if user not in heard]
        if asked:
            flow.settle(scene)
        newcomer = next((each for each in scene.fight.newcomers if not each.voters), None)
        if newcomer is None:
            return
        scene.fight.newcomers.remove(newcomer)
        row, checkpoint = encounter.seats[newcomer.seat], Checkpoint(scene)
        character = await characters.by_id(call.tx, call.guild_id, row.character_id)
        try:
            if character is None or character.owner_id != row.user_id:
                raise Refusal("Their sheet is gone.")
            if await encounters.live_seat(call.tx, call.guild_id, character.id):
                raise Refusal("They are in another encounter.")
            seating = newcomer.model_dump(include={"side", "initiative"})
            seat_character(encounter, character, seat_id=newcomer.seat, **seating)
            await characters.bring(call.tx, character, encounter.scope)
        except Refusal as refusal:
            checkpoint.restore()
            newcomers.report(scene, newcomer, "🚪 {name} cannot join. {reason}", reason=refusal)
        scene.to_ping.append(newcomer.seat)
        flow.settle(scene)


async def borrow(aside: Encounter, character: Character, guest: bool) -> AnySeat:
    """An aside's seat stands for the character as they are now, even an NPC."""
    seat = seat_character(aside, character, guest=guest)
    who = await roster.live_character(aside.call, character)
    seat.sheet, seat.hidden = who.lent_sheet(aside.system), await roster.is_hidden(aside.call, who)
    aside.seats[seat.id].character_id = character.id
    return seat


def seat_user(encounter: Encounter, user_id: int) -> AnySeat:
    """Someone with no character, under their own name once they take part."""
    caller = encounter.call.caller
    name = one_line(caller.name if user_id == caller.user_id else "")[:MAX_NAME] or "Player"
    seat = lifecycle.take_seat(encounter.scene, name, encounter.system.blank_sheet())
    encounter.bind(SeatRow(seat.id, user_id))
    return seat


async def gather(encounter: Encounter, action: Aimed, *, invite: bool = False) -> None:
    """Set `scene.guests`. With `invite`, or in a new encounter, those with no seat get one."""
    names, sides = action.guests(), action.takes_sides()
    whole = ",".join(names)  # A name may itself hold commas.
    if len(names) > 1 and any(fold(seat.name) == fold(whole) for seat in encounter.fight.seats):
        names = [whole]
    guests = _guests_of(encounter, invite or not encounter.row.id)
    found = {seat.id: seat for name in names for seat in await guests.named(name, sides)}
    encounter.scene.guests = list(found.values())


async def accept(encounter: Encounter, seat: AnySeat) -> None:
    """An invited seat becomes its character's own once its owner takes part."""
    if (row := encounter.seats[seat.id]).user_id == encounter.call.caller.user_id:
        await _guests_of(encounter, inviting=False).accept(seat, row)
        seat.guest = False


class _Guests:
    """Of a fight, which holds its characters."""

    def __init__(self, encounter: Encounter, inviting: bool) -> None:
        self.encounter, self.scene, self.inviting = encounter, encounter.scene, inviting
        self.call, self.system, self.fight = encounter.call, encounter.system, encounter.fight

    async def named(self, name: str, sides: bool) -> list[AnySeat]:
        if exact := [seat for seat in self.fight.seats if fold(seat.name) == fold(name)]:
            return exact
        # Where characters are still being brought in, the party is whoever `all` would bring.
        party = sides and self.inviting and fold(name) == self.system.default_side("", npc=False)
        party = party and not await characters.named(self.call.tx, self.call.guild_id, name)
        if sides and not party and (side := self.system.side_standing(self.fight, name)):
            return side
        if party or fold(name) == EVERYONE:
            everyone = await self.everyone()
            if not self.players():
                raise Refusal(_NOBODY)
            return everyone
        if mentioned := _MENTION.fullmatch(name.strip()):
            return [await self._of_user(int(mentioned[1]))]
        return [await self._by_name(name) if self.inviting else self.fight.find(name)]

    async def _by_name(self, name: str) -> AnySeat:
        call, system, seated = self.call, self.system, [seat.name for seat in self.fight.seats]
        found = roster.visible(call, await characters.named(call.tx, call.guild_id, name), system)
        strangers = [each for each in found if not each.npc]
        if candidates(name, seated) and not strangers:
            return self.fight.find(name)
        groups = [await roster.brought(call, system), await self.own_characters(), strangers]
        groups += [await beasts.called(call, name, system)] if self.encounter.row.aside else []
        if not any(candidates(name, group, roster.name_of) for group in groups):
            known = {*(each.name for group in groups for each in group), *seated}
            raise Refusal(f"There is no character called {bold(name[:60])}.{hint(name, known)}")
        return await self.invite(roster.closest(name, *groups))

    async def _of_user(self, user_id: int) -> AnySeat:
        for seat in self.players():
            if self.encounter.seats[seat.id].user_id == user_id:
                return seat
        owned = await characters.owned_by(self.call.tx, self.call.guild_id, user_id)
        for character in roster.visible(self.call, owned, self.system):
            if self.inviting and not character.npc:
                return await self.invite(character)
        return self.without_character(user_id)

    async def invite(self, character: Character) -> AnySeat:
        if seat := self.encounter.seat_of(character.id):
            return seat
        if not beasts.holds(self.call, character) and self.system.players_act_alone:
            raise Refusal(f"In this game only {bold(character.name)}'s own player brings them in.")
        return await self.seat(character)

    def players(self) -> list[AnySeat]:
        return [seat for seat in self.fight.seats if not seat.npc]

    async def is_guest(self, character: Character, system: AnySystem | None) -> bool:
        in_charge = [each.id for each in await roster.in_my_charge(self.call, system)]
        return not beasts.holds(self.call, character) and character.id not in in_charge

    async def own_characters(self) -> list[Character]:
        return [each for each in await roster.mine(self.call, self.system) if not each.npc]

    def without_character(self, user_id: int) -> AnySeat:
        raise Refusal(f"<@{user_id}> has no character in this encounter.")

    async def seat(self, character: Character) -> AnySeat:
        name = bold(character.name)
        if await encounters.live_seat(self.call.tx, self.call.guild_id, character.id):
            raise Refusal(f"{name} is in another encounter, and must leave it first.")
        guest = await self.is_guest(character, None)
        return seat_character(self.encounter, character, guest=guest)

    async def everyone(self) -> list[AnySeat]:
        system = self.system
        if self.inviting and not self.players():
            for character in await roster.brought(self.call, system):
                who = await roster.live_character(self.call, character)
                trial = system.seat_type(id=0, name="", side="", sheet=who.lent_sheet(system))
                if who.encounter is not None:
                    self.scene.report("absent", ELSEWHERE, who=str(who))
                elif not (
                    system.is_out(self.fight, trial) or former_seat(self.encounter, character)
                ):
                    await self.invite(character)
        return system.players_standing(self.fight)

    async def accept(self, seat: AnySeat, row: SeatRow) -> None:
        if not seat.guest:
            return
        call = self.call
        character = await characters.by_id(call.tx, call.guild_id, row.character_id)
        if character is None or character.owner_id != call.user_id:
            raise Refusal(f"{seat} is no longer yours. The GM can `/encounter remove` that seat.")
        if await encounters.live_seat(call.tx, call.guild_id, character.id):
            raise Refusal(f"{seat} is in another encounter. Use `/encounter leave` there first.")
        if character.fingerprint != row.fingerprint:
            seat.sheet = stored_sheet(self.system, character)
            row.fingerprint = character.fingerprint
        await characters.bring(call.tx, character, self.encounter.scope)


class _AsideGuests(_Guests):
    """Of an aside, which only borrows their sheets."""

    async def own_characters(self) -> list[Character]:
        return await roster.mine(self.call, self.system)

    def without_character(self, user_id: int) -> AnySeat:
        return seat_user(self.encounter, user_id)

    async def seat(self, character: Character) -> AnySeat:
        guest = await self.is_guest(character, self.system)
        return await borrow(self.encounter, character, guest)

    async def everyone(self) -> list[AnySeat]:
        for character in await roster.brought(self.call, self.system) if self.inviting else []:
            who = await roster.live_character(self.call, character)
            if who.encounter is not None and who.encounter.fight.begun:
                self.scene.report("absent", ELSEWHERE, who=str(who))
            else:
                await self.invite(character)
        return self.players()

    async def accept(self, seat: AnySeat, row: SeatRow) -> None:
        if row.character_id is None:
            seat.name = one_line(self.call.caller.name)[:MAX_NAME] or seat.name


def _guests_of(encounter: Encounter, inviting: bool) -> _Guests:
    return (_AsideGuests if encounter.row.aside else _Guests)(encounter, inviting)
