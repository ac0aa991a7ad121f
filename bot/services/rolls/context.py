"""Who is rolling, what the words in their dice mean, and whether the table may see the result."""

from contextlib import suppress
from dataclasses import dataclass

from bot import dice
from bot.dice.names import Names
from bot.dice.parser import parse
from bot.dice.vocabulary import name_key
from bot.engine.check_dice import in_full, names_of
from bot.errors import Refusal
from bot.services.call import NO_SERVER, Call
from bot.services.encounter import beasts, roster
from bot.services.encounter.roster import LiveCharacter
from bot.storage import characters, macros
from bot.storage.characters import Character
from bot.storage.macros import Holder
from bot.text import hint, mistyped, quoted


@dataclass
class RollContext:
    roller: LiveCharacter | None
    names: Names | None = None
    hidden: bool = False
    """The character is a hidden NPC, or the sheet that one was copied from."""
    own_macros: bool = False

    def reveals_hidden(self, text: str) -> bool:
        """Whether those dice show a hidden NPC's numbers, from its sheet or its macros."""
        return self.hidden and self.draws_on_sheet(text)

    def in_full(self, text: str) -> str:
        if self.roller is None or self.names is None:
            return text
        names, check_dice = self.names, self.roller.system.check_dice
        if (whole := in_full(text, names, check_dice)) != text:
            return whole
        with suppress(Refusal):
            parse(text, names)
            return text
        if not mistyped(text, [*names.values, *names.macros]):
            near = mistyped(text, self.roller.live_sheet.named_fields())
            if checks := [name for name in near if in_full(name, names, check_dice) != name]:
                raise dice.DiceError(f"I cannot roll {quoted(text)}.{hint(text, checks)}")
        return text

    def draws_on_sheet(self, text: str) -> bool:
        text = self.in_full(text)
        return dice.needs_names(text) and (self.own_macros or parse(text, self.names).used_names)


async def speaker(call: Call, as_: str | None, *, as_gm: bool = True) -> LiveCharacter | None:
    if call.guild_id != NO_SERVER:
        return await roster.speaker(call, as_, as_gm=as_gm)
    if as_ is not None:
        raise dice.DiceError("Characters live in servers that have added me. Leave out `as` here.")
    return None


async def context_of(call: Call, roller: LiveCharacter | None, *texts: str) -> RollContext:
    """Most rolls are plain dice, and for those nothing is looked up."""
    if not any(map(dice.needs_names, texts)):
        return RollContext(roller)
    by_holder = await macros_by_holder(call, roller)
    in_reach = merged(by_holder)
    if roller is None:
        return RollContext(None, Names(macros=in_reach))
    if roller.is_veiled:
        names = Names(macros=merged(await macros_by_holder(call, None)))
        try:
            for text in texts:
                parse(text, names)
        except dice.DiceError:
            roller.require_readable()
        return RollContext(roller, names)
    names = names_of(roller.live_sheet, roller.options, in_reach)
    own_macros = any(held for holder, held in by_holder.items() if holder.kind == "character")
    return RollContext(roller, names, await roster.is_hidden(call, roller), own_macros)


async def macros_by_holder(
    call: Call, roller: LiveCharacter | None, user_id: int | None = None
) -> dict[Holder, dict[str, str]]:
    """Those in the caller's or that user's reach. Where names clash, the earlier holder's wins."""
    holders = [Holder("user", user_id or call.user_id, NO_SERVER)]
    if roller is not None and (character := await sheet_behind(call, roller)):
        holders.insert(0, Holder("character", character.id, call.guild_id))
    if call.campaign is not None and call.allows(call.campaign.system):
        holders.append(Holder("campaign", call.campaign.id, call.guild_id))
    return dict(zip(holders, await macros.held_by(call.tx, *holders), strict=True))


def merged(by_holder: dict[Holder, dict[str, str]]) -> dict[str, str]:
    first: dict[str, tuple[str, str]] = {}
    for held in by_holder.values():
        for name, text in held.items():
            first.setdefault(name_key(name), (name, text))
    return dict(first.values())


async def sheet_behind(call: Call, roller: LiveCharacter) -> Character | None:
    seat = roller.seat
    if roller.character or not (seat and seat.npc and roller.encounter):
        return roller.character
    if seat.copy_of is not None and beasts.shelf(call):
        source = await characters.by_id(call.tx, call.guild_id, seat.copy_of)
        if source is not None and source.is_shared and beasts.holds(call, source):
            return source
    owner_id = roller.encounter.seats[seat.id].user_id
    owned = await characters.owned_by(call.tx, call.guild_id, owner_id) if owner_id else []
    sheets = [c for c in owned if c.system == roller.system.name and roster.is_copy(seat, c)]
    return max(sheets, key=lambda each: len(each.name), default=None)
