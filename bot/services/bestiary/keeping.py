"""`/bestiary add`, `remove` and `restore`. Every reply is private."""

from dataclasses import replace

from bot.engine import Suggestion
from bot.errors import Refusal
from bot.services import campaigns
from bot.services.call import Call
from bot.services.characters import sheets
from bot.services.encounter import beasts, roster
from bot.services.reply import Button, Reply, panel
from bot.services.views import verbs
from bot.storage import bestiary, characters, macros, portraits
from bot.storage.bestiary import Shelf
from bot.storage.characters import Character
from bot.storage.macros import Holder
from bot.text import bold, clean_name, find, fold, hint, quoted

MAX_BEASTS = 2000
TO_LIST = Button("Bestiary", verbs.BEASTS, "1:")


def shelf_here(call: Call) -> Shelf:
    campaigns.require_own_gm(call)
    shelf = beasts.shelf(call)
    assert shelf is not None
    return shelf


async def named(call: Call, name: str) -> Character:
    shelf_here(call)
    if found := await beasts.called(call, name):
        return find(name, found, "NPC", roster.name_of)
    known = [each.name for each in await beasts.names(call)]
    raise Refusal(f"The bestiary has nobody called {quoted(name)}.{hint(name, known)}")


async def by_id(call: Call, character_id: str) -> Character:
    shelf_here(call)
    character = await characters.by_id(call.tx, call.guild_id, int(character_id))
    if character is None or not (character.is_shared and beasts.holds(call, character)):
        raise Refusal("That NPC is no longer in the bestiary.")
    call.system(character.system)
    return character


async def add(call: Call, character: str, name: str | None = None) -> Reply:
    """An NPC moves, so that its seated copies still lead back to it. Any other sheet is copied."""
    shelf = shelf_here(call)
    source = await roster.choose(call, character)
    if source.is_shared:
        raise Refusal(f"{bold(source.name)} is in the bestiary already.")
    beast = replace(source, owner_id=bestiary.owner_id(shelf.campaign), npc=True, chosen=0)
    beast.name, beast.offered_to, beast.lent_to = clean_name(name or source.name), None, None
    await _require_room(call, shelf, beast, "Give this one another `name`.")
    if source.npc:
        await characters.save(call.tx, beast)
        await characters.withdraw_everywhere(call.tx, beast)
        text = f"📖 {bold(beast.name)} moves from your sheets to the bestiary."
    else:
        beast.id = 0
        await characters.save(call.tx, beast)
        [held] = await macros.held_by(call.tx, Holder("character", source.id, call.guild_id))
        await macros.add(call.tx, Holder("character", beast.id, call.guild_id), held)
        await portraits.save(call.tx, {beast.id: await portraits.of(call.tx, source.id)})
        text = f"📖 {bold(beast.name)} is copied to the bestiary, as an NPC."
    text += "\n-# It is the campaign's: all its GMs may use it, and it stays if you leave."
    notes = Button("Notes", verbs.BEAST, f"notes:{beast.id}")
    return panel(text, buttons=[notes, Button("Sheet", verbs.SHEET, f"c{beast.id}"), TO_LIST])


async def _require_room(call: Call, shelf: Shelf, beast: Character, advice: str) -> None:
    await sheets.require_bestiary_name(call, beast, advice)
    if await bestiary.size(call.tx, shelf.campaign) >= MAX_BEASTS:
        raise Refusal(f"The bestiary is full, at {MAX_BEASTS:,}. `/bestiary remove` one first.")


async def remove(call: Call, name: str) -> Reply:
    return await _remove(call, await named(call, name))


async def press_remove(call: Call, character_id: str) -> Reply:
    return await _remove(call, await by_id(call, character_id))


async def _remove(call: Call, beast: Character) -> Reply:
    beast.deleted_at = call.now
    await characters.save(call.tx, beast)
    return panel(
        f"🗑️ {bold(beast.name)} is removed. `/bestiary restore` brings it back, with its notes.",
        buttons=[Button("Put back", verbs.BEAST_BACK, str(beast.id)), TO_LIST],
    )


async def restore(call: Call, name: str | None = None) -> Reply:
    found = await bestiary.removed(call.tx, shelf_here(call))
    if not found:
        raise Refusal("Nothing has been removed from the bestiary.")
    newest = {fold(each.name): each for each in reversed(found)}
    meant = find(name, newest.values(), "removed NPC", lambda each: each.name) if name else found[0]
    return await press_restore(call, str(meant.id))


async def press_restore(call: Call, character_id: str) -> Reply:
    shelf = shelf_here(call)
    beast = await bestiary.removed_by_id(call.tx, shelf, int(character_id))
    if beast is None:
        raise Refusal("That NPC is not among those removed from this bestiary.")
    await _require_room(call, shelf, beast, "`/sheet rename` that one first.")
    beast.deleted_at = None
    await characters.save(call.tx, beast)
    return panel(f"📖 {bold(beast.name)} is back in the bestiary.", buttons=[TO_LIST])


async def suggest_own(call: Call) -> list[Suggestion]:
    shelf_here(call)
    own = sorted(await roster.mine(call), key=lambda each: not each.npc)
    return [Suggestion(each.name, "NPC" if each.npc else "is copied") for each in own]


async def suggest_removed(call: Call) -> list[Suggestion]:
    return [Suggestion(each.name) for each in await bestiary.removed(call.tx, shelf_here(call))]
