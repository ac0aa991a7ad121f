"""Finding the character that a command means, and its sheet as it stands now."""

import re
from dataclasses import dataclass

from bot.engine import AnySeat, AnySystem, StandingOrder, authority
from bot.engine.fight import seats_named
from bot.engine.goods import Goods
from bot.engine.options import Options, in_force
from bot.engine.sheet import AnySheet
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import beasts
from bot.services.encounter import model as fights
from bot.services.encounter.model import Encounter
from bot.services.encounter.versions import carried, stored_sheet
from bot.services.encounter.write_back import with_condition
from bot.storage import characters, encounters
from bot.storage.characters import Character
from bot.text import bold, candidates, find, fold, hint, quoted

ONLY_LENT = "{who} is only lent to you, and that is for their owner to do."

_COPY_NUMBER = re.compile(r" \d+$")


@dataclass
class LiveCharacter:
    """A stored character, a seat, or a stored character in its seat."""

    system: AnySystem
    name: str
    sheet: AnySheet
    options: Options
    character: Character | None = None
    encounter: Encounter | None = None
    seat: AnySeat | None = None

    def __str__(self) -> str:
        return bold(self.name)

    @property
    def live_sheet(self) -> AnySheet:
        """What is shown and rolled from: as the fight has it, if they are in one."""
        if self.encounter is None or self.seat is None:
            return self.sheet
        sheet: AnySheet = self.system.live_sheet(self.encounter.fight, self.seat)
        return sheet

    @property
    def goods(self) -> Goods:
        if self.character is not None:
            return self.character.goods
        return self.seat.held if self.seat else {}

    @property
    def is_veiled(self) -> bool:
        """A hidden NPC that the caller may act for as a server manager, but not read."""
        if self.encounter is None or self.seat is None or not self.seat.hidden:
            return False
        viewer = self.encounter.viewer
        return not viewer.gm and self.seat.id not in viewer.seats

    @property
    def borrower(self) -> int | None:
        if self.encounter is not None and self.seat is not None:
            return self.encounter.seats[self.seat.id].lent_to
        return self.character.lent_to if self.character else None

    @property
    def orders(self) -> list[StandingOrder]:
        if self.seat is not None:
            return list(self.seat.orders)
        assert self.character is not None
        return [StandingOrder.model_validate(order) for order in self.character.orders]

    def require_readable(self) -> None:
        if self.is_veiled:
            raise Refusal(f"{self} is hidden, so only the encounter's GM may use their numbers.")

    def lent_sheet(self, system: AnySystem) -> AnySheet:
        """A copy for an aside of that game, with any changes that the GM made to their seat."""
        sheet: AnySheet = self.seat.sheet if self.seat else self.sheet
        return carried(sheet.model_copy(deep=True), self.system, system)


def name_of(character: Character) -> str:
    return character.name


def visible(call: Call, found: list[Character], system: AnySystem | None = None) -> list[Character]:
    wanted = [each for each in found if system is None or each.system == system.name]
    return [each for each in wanted if call.allows(each.system)]


async def mine(call: Call, system: AnySystem | None = None) -> list[Character]:
    return visible(call, await characters.owned_by(call.tx, call.guild_id, call.user_id), system)


async def on_loan(call: Call, system: AnySystem | None = None) -> list[Character]:
    """Other people's characters that the caller may seat and play."""
    return visible(call, await characters.lent_to(call.tx, call.guild_id, call.user_id), system)


async def brought(call: Call, system: AnySystem | None = None) -> list[Character]:
    """Player characters that their owners created, chose or seated in this campaign or channel."""
    found = await characters.brought_to(call.tx, call.guild_id, call.scope)
    return [each for each in visible(call, found, system) if not each.npc]


def runs_table(call: Call, system: AnySystem | None) -> bool:
    """A game that keeps a table takes a channel with no campaign for one, run by the managers."""
    if call.campaign is None and system is not None and system.keeps_table:
        return call.caller.manages_server
    return call.runs_campaign


async def in_my_charge(call: Call, system: AnySystem | None = None) -> list[Character]:
    """Other people's sheets that the caller may change, as this campaign's GM."""
    found = await brought(call, system) if runs_table(call, system) else []
    return [each for each in found if each.owner_id != call.user_id]


async def usual(call: Call, among: list[Character], *, npcs: bool = True) -> Character | None:
    """The one chosen here, else the latest brought to this campaign, else the latest of all.

    One on offer to someone else never counts. Without `npcs`, an NPC counts only if it was chosen.
    """
    among = [each for each in among if each.offered_to is None]
    if len(among) > 1 or not npcs:
        here = await characters.present_in(call.tx, call.guild_id, call.scope, call.user_id)
        among = [each for each in among if npcs or not each.npc or here.get(each.id)]
        chosen = [each for each in among if here.get(each.id)]
        in_campaign = [each for each in among if call.campaign and each.id in here]
        among = chosen or in_campaign or among
    return next(iter(among), None)


async def chosen(call: Call, among: list[Character]) -> Character | None:
    """The one that `/sheet use` named here."""
    here = await characters.present_in(call.tx, call.guild_id, call.scope, call.user_id)
    return next((each for each in among if here.get(each.id) and each.offered_to is None), None)


def closest(name: str, *groups: list[Character]) -> Character:
    """An exact name wins; otherwise, and between equals, the earlier group does."""
    for group in groups:
        if any(fold(each.name) == fold(name) for each in group):
            return find(name, group, "character", name_of)
    pool = next((group for group in groups if candidates(name, group, name_of)), None)
    everyone = [each for group in groups for each in group]
    return find(name, pool or everyone, "character of yours", name_of)


async def closest_or_shared(
    call: Call, name: str, system: AnySystem | None, *groups: list[Character]
) -> Character:
    """As `closest`, with the bestiary as the last group for those who keep it."""
    everyone = [each for group in groups for each in group]
    if any(fold(each.name) == fold(name) for each in everyone):
        return closest(name, *groups)
    shared = await beasts.called(call, name, system)
    unknown = not (shared or candidates(name, everyone, name_of))
    if unknown and (listed := await beasts.names(call, system=system)):
        known = [*map(name_of, everyone), *(each.name for each in listed)]
        raise Refusal(f"There is no character of yours called {quoted(name)}.{hint(name, known)}")
    return closest(name, *groups, shared)


async def choose_own(call: Call, name: str | None) -> Character:
    """As `choose`, for what only a sheet with a person for its owner can do."""
    character = await choose(call, name)
    if character.is_shared:
        raise Refusal(
            f"{bold(character.name)} belongs to the campaign's bestiary, not to you. "
            "Name it with `as` to play it; `/bestiary remove` takes it out."
        )
    return character


async def choose(
    call: Call, name: str | None, system: AnySystem | None = None, *, as_gm: bool = False
) -> Character:
    """A stored character of the caller's or their bestiary's or, with `as_gm`, in their charge."""
    own = await mine(call, system)
    if name is not None:
        in_charge = await in_my_charge(call, system) if as_gm else []
        if not candidates(name, own + in_charge, name_of):
            for lent in candidates(name, await on_loan(call, system), name_of):
                if not await beasts.called(call, name, system):
                    raise Refusal(ONLY_LENT.format(who=bold(lent.name)))
        return await closest_or_shared(call, name, system, own, in_charge)
    here = await fights.live_row(call)
    if here is not None and len(own) > 1 and not await chosen(call, own):
        held = await encounters.live_seats_of(call.tx, call.guild_id, call.user_id)
        seated = {seat.character_id for seat in held if seat.encounter_id == here.id}
        own = [each for each in own if each.id in seated] or own
    character = await usual(call, own) or next(iter(own), None)
    if character is None:
        raise Refusal(await none_yet(call, system))
    return character


async def choose_in_public(call: Call, name: str | None, system: AnySystem) -> Character:
    """As `choose`, for something that the table will read."""
    if name is None and (character := await usual(call, await mine(call, system), npcs=False)):
        chosen = await choose(call, None, system)
        return character if chosen.npc else chosen
    character = await choose(call, name, system, as_gm=not system.players_act_alone)
    if name is None:
        await require_chosen(call, character, "as")
    return character


async def require_chosen(call: Call, character: Character, option: str) -> None:
    """The table must not hear of an NPC only because it is the sheet that a GM made last."""
    if character.npc and await usual(call, [character], npcs=False) is None:
        raise Refusal(
            f"Say who, with `{option}`. Your latest sheet is {bold(character.name)}, an NPC that "
            "the table may not know of. `/sheet use` makes one your usual."
        )


def is_copy(seat: AnySeat, character: Character) -> bool:
    if seat.copy_of is not None:
        return seat.copy_of == character.id
    # Older seats say nothing of their sheet, and go by the name that they were copied under.
    names = fold(seat.name), fold(_COPY_NUMBER.sub("", seat.name))
    return seat.npc and character.npc and fold(character.name) in names


async def is_hidden(call: Call, who: LiveCharacter) -> bool:
    """A hidden NPC, or the sheet that one was copied from."""
    if who.seat is not None or who.character is None:
        return who.seat is not None and who.seat.hidden
    if who.character.is_shared:  # Anyone who is or was a GM may have seated it.
        rows = await encounters.with_hidden_seats(call.tx, call.guild_id)
    else:
        rows = await encounters.with_npcs_of(call.tx, call.guild_id, who.character.owner_id)
    for row in rows:
        if row.system == who.system.name:
            seats = (await fights.load(call, row)).fight.seats
            if any(seat.hidden and is_copy(seat, who.character) for seat in seats):
                return True
    return False


async def none_yet(call: Call, system: AnySystem | None) -> str:
    text = "You have no character in this server. `/sheet create` makes one; `/help` has the games."
    if system is not None:
        make = system.create_command
        text = f"You have no {system.title} character here. Make one with `{make}`."
    return "\n".join([text, *await out_of_reach(call)])


async def offers(call: Call) -> list[Character]:
    return visible(call, await characters.offered_to(call.tx, call.guild_id, call.user_id))


async def out_of_reach(call: Call) -> list[str]:
    """Sheets that might look lost: on offer to the caller, or of a game that is off."""
    offered = await offers(call)
    lines = [f"{bold(each.name)} is on offer to you: `/sheet accept`." for each in offered[:5]]
    for each in (await on_loan(call))[:5]:
        lines.append(f"{bold(each.name)} is lent to you, to play in encounters.")
    owned = await characters.owned_by(call.tx, call.guild_id, call.user_id)
    shut = [each.system for each in owned if not call.allows(each.system)]
    if any(call.place.adult or not call.is_for_adults(name) for name in shut):
        lines.append("Your sheets for a game that is off here are kept until it is on again.")
    return lines


async def live_character(call: Call, character: Character) -> LiveCharacter:
    """With the stored build, and the condition from its seat if it has one."""
    system = call.system(character.system)
    held = await encounters.live_seat(call.tx, call.guild_id, character.id)
    if held is None:
        sheet = stored_sheet(system, character)
        return LiveCharacter(system, character.name, sheet, call.options(system), character)
    encounter = await fights.by_id(call, held.encounter_id)
    system, seat = encounter.system, encounter.fight.seat(held.seat_id)
    sheet = with_condition(system, character, seat.sheet)
    options = in_force(system.options, encounter.fight.options)
    return LiveCharacter(system, character.name, sheet, options, character, encounter, seat)


async def in_seat(encounter: Encounter, seat: AnySeat) -> LiveCharacter:
    """As the fight has it, the GM's overrides included."""
    call, row = encounter.call, encounter.seats[seat.id]
    held = await characters.by_id(call.tx, call.guild_id, row.character_id) if row.live else None
    system, options = encounter.system, in_force(encounter.system.options, encounter.fight.options)
    return LiveCharacter(system, seat.name, seat.sheet, options, held, encounter, seat)


async def speaker(
    call: Call, name: str | None, *, as_gm: bool = True, npcs: bool = True, moving: bool = False
) -> LiveCharacter | None:
    """Who rolls or speaks: `as`, else the chosen one, else the one seated here, else the usual one.

    With `moving`, it is for a move in the fight, so the seat comes before the chosen one.
    Without `as_gm`, it is for what only an owner may do, so no seat that is lent to them counts.
    """
    encounter = await fights.here_if_open(call)
    own = await mine(call)
    in_use = await chosen(call, own) if encounter and own and not (name or moving) else None
    if encounter is not None:
        seated = name and any(fold(each.name) == fold(name) for each in encounter.fight.seats)
        shared = [] if seated else await beasts.called(call, name)
        if seat := _seat_meant(encounter, name, own + shared, as_gm, in_use):
            return await in_seat(encounter, seat)
    if name is None:
        character = await usual(call, own, npcs=npcs)
        return await live_character(call, character) if character else None
    in_charge = await in_my_charge(call) if as_gm else []
    playable = [each for each in in_charge if not call.system(each.system).players_act_alone]
    who = await live_character(call, await closest_or_shared(call, name, None, own, playable))
    if who.encounter is not None and who.encounter.is_here and who.seat is not None:
        return await in_seat(who.encounter, who.seat)
    return who


def _seat_meant(
    encounter: Encounter,
    name: str | None,
    own: list[Character],
    as_gm: bool,
    in_use: Character | None,
) -> AnySeat | None:
    fight, system = encounter.fight, encounter.system
    seats, lent = authority.own_seats(fight, encounter.viewer), encounter.viewer.on_loan
    if in_use is not None:
        seats = [s for s in seats if s is encounter.seat_of(in_use.id) or is_copy(s, in_use)]
    if name is None:
        awaited = {prompt.seat for prompt in fight.awaited()}
        seats = [seat for seat in seats if as_gm or seat.id not in lent]
        ranked = sorted(seats, key=lambda seat: (seat.npc, seat.id in lent, seat.id not in awaited))
        return next(iter(ranked), None)
    if as_gm:
        seats = [s for s in fight.seats if authority.may_act_for(system, s, encounter.powers)]
    found = seats_named(name, seats)
    exact = [seat for seat in found if fold(seat.name) == fold(name)]
    if exact or (found and all(fold(each.name) != fold(name) for each in own)):
        seat = found[0] if len(found) == 1 else find(name, found, "character", lambda s: s.name)
        if seat.id in lent and not as_gm:
            raise Refusal(ONLY_LENT.format(who=seat))
        return seat
    return None
