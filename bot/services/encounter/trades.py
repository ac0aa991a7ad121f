"""Goods that a game's own moves gain and lose. They reach the characters at each step."""

from bot.engine import AnyFight, goods
from bot.engine.goods import Goods
from bot.errors import Refusal
from bot.services.encounter import beasts
from bot.services.encounter.model import Encounter
from bot.storage import characters, story
from bot.storage import goods as stored
from bot.storage.characters import Character
from bot.text import bold


async def store(encounter: Encounter) -> None:
    """An undo puts back an earlier `Fight.traded`, and so reverses just what came after it."""
    before, after = encounter.outline.traded, encounter.fight.traded
    for seat_id in sorted({*before, *after}):
        change = goods.difference(after.get(seat_id, {}), before.get(seat_id, {}))
        if (character := await _apply(encounter, seat_id, change)) and encounter.row.aside:
            await _record(encounter, character, change)


async def undo_listed(encounter: Encounter, earlier: AnyFight) -> None:
    """A step stored before goods were counted changed only the lists on its seats' sheets."""
    for was in earlier.seats:
        if encounter.fight.has_seat(was.id) and not was.guest:
            now = encounter.fight.seat(was.id)
            lists = (goods.counted(seat.sheet.listed_goods()) for seat in (was, now))
            await _apply(encounter, was.id, goods.difference(*lists))


async def _apply(encounter: Encounter, seat_id: int, change: Goods) -> Character | None:
    call, fight, row = encounter.call, encounter.fight, encounter.seats[seat_id]
    if not change or fight.exhibition or row.character_id is None:
        return None
    character = await characters.by_id(call.tx, call.guild_id, row.character_id)
    if character is None:
        return None
    name, held = bold(character.name), character.goods
    is_theirs = beasts.is_held_by(character, row.user_id, encounter.campaign)
    if not is_theirs or (fight.aside and fight.seat(seat_id).guest):
        raise Refusal(
            f"That would change the sheet of {name}, which only its owner or their "
            "campaign's GM may do outside an encounter."
        )
    try:
        for thing, amount in change.items():
            held = goods.changed(held, thing, amount, name)
    except Refusal as refusal:
        raise Refusal(f"Things have moved on since that step, so it stays. {refusal}") from None
    await stored.save(call.tx, character, held)
    return character


async def _record(aside: Encounter, character: Character, change: Goods) -> None:
    lost = goods.listed({name: -count for name, count in change.items() if count < 0})
    gained = goods.listed({name: count for name, count in change.items() if count > 0})
    what = " and ".join([f"parts with {lost}"] * bool(lost) + [f"gains {gained}"] * bool(gained))
    if (call := aside.call).campaign is not None:
        passage = call.new_passage(story.GOODS, f"🎒 {bold(character.name)} {what}.")
        passage.readers = [] if character.npc else None
        await story.save(call.tx, passage)
