"""Renaming, handing over, deleting and restoring one's own characters."""

from bot.engine import lifecycle
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.characters import sheets
from bot.services.encounter import roster
from bot.services.encounter.commit import commit
from bot.services.reply import Button, Reply, mention, private
from bot.services.views.turn_card import render
from bot.storage import characters, encounters, goods, sheet_edits
from bot.storage.characters import Character
from bot.text import bold, clean_name, find, fold

TAKE, DECLINE = "take", "decline"


async def rename(call: Call, new_name: str, name: str | None = None) -> Reply:
    character = await roster.choose(call, name)
    who = await roster.live_character(call, character)
    character.name = clean_name(new_name)
    if character.is_shared:
        await sheets.require_bestiary_name(call, character, "Choose another name.")
    else:
        await sheets.require_room(call, character.name, but=character)
    await characters.save(call.tx, character)
    text = f"✏️ {who} is now called {bold(character.name)}."
    if who.encounter is None or who.seat is None:
        return Reply(text, private=character.npc)
    others = [seat for seat in who.encounter.fight.seats if seat.id != who.seat.id]
    if any(fold(seat.name) == fold(character.name) for seat in others):
        raise Refusal(f"Someone in their encounter is already called {bold(character.name)}.")
    lifecycle.rename(who.encounter.scene, who.seat, character.name)
    step = await commit(who.encounter, undoable=False)
    return render(step) if who.encounter.is_here else private(text)


async def offer(call: Call, receiver_id: int, name: str | None = None) -> Reply:
    character = await roster.choose_own(call, name)
    if name is None and receiver_id != call.user_id:
        await roster.require_chosen(call, character, "character")
    await _require_unseated(call, character)
    character.offered_to = None if receiver_id == call.user_id else receiver_id
    await characters.save(call.tx, character)
    if character.offered_to is None:
        return private(f"{bold(character.name)} stays yours, and is on offer to nobody.")
    id = str(character.id)
    return Reply(
        f"🎁 {mention(call.user_id)} offers {bold(character.name)}.",
        closing=f"⏳ {mention(receiver_id)}: take them here, or with `/sheet accept`.",
        pings=[receiver_id],
        buttons=[Button("Accept", TAKE, id, primary=True), Button("Decline", DECLINE, id)],
    )


async def accept(call: Call, character: str | None = None, decline: bool = False) -> Reply:
    found = await roster.offers(call)
    if not found:
        raise Refusal("Nobody has offered you a character.")
    meant = found[0] if character is None else find(character, found, "offer", roster.name_of)
    return await _settle_offer(call, meant, take=not decline)


async def press(call: Call, argument: str, take: bool) -> Reply:
    character = await characters.by_id(call.tx, call.guild_id, int(argument))
    if character is None or character.offered_to is None:
        raise Refusal("That offer is no longer open.")
    call.system(character.system)
    withdraws = character.owner_id == call.user_id and not take
    if character.offered_to != call.user_id and not withdraws:
        raise Refusal(f"That offer is for {mention(character.offered_to)}.")
    return await _settle_offer(call, character, take)


async def _settle_offer(call: Call, character: Character, take: bool) -> Reply:
    character.offered_to = None
    if not take:
        await characters.save(call.tx, character)
        return Reply(f"{bold(character.name)} stays with {mention(character.owner_id)}.")
    await _require_unseated(call, character)
    await sheets.require_room(call, character.name)
    # The new owner has brought them nowhere, and the old owner's orders were private.
    await characters.withdraw_everywhere(call.tx, character)
    await sheet_edits.forget(call.tx, character.id)
    await goods.make_final(call.tx, character.id)
    await characters.end_loan(call.tx, character)
    character.owner_id, character.orders = call.user_id, []
    await characters.put_first(call.tx, character)
    return Reply(f"🎁 {bold(character.name)} now belongs to {mention(call.user_id)}.")


async def delete(call: Call, name: str) -> Reply:
    """Works behind the gate too, given the exact name, and then repeats nothing of the sheet."""
    owned = await characters.owned_by(call.tx, call.guild_id, call.user_id)
    exact = [each for each in owned if fold(each.name) == fold(name)]
    character = exact[0] if exact else await roster.choose_own(call, name)
    await _require_unseated(call, character)
    character.deleted_at, character.offered_to = call.now, None
    await characters.end_loan(call.tx, character)
    return private(f"🗑️ {_named(call, character)} is deleted. `/sheet restore` brings them back.")


async def deleted(call: Call) -> list[Character]:
    return roster.visible(call, await characters.deleted_by(call.tx, call.guild_id, call.user_id))


async def restore(call: Call, character: str | None = None) -> Reply:
    found = await deleted(call)
    if not found:
        raise Refusal("You have no deleted character to restore here.")
    meant = found[0]
    if character is not None:
        newest = {fold(each.name): each for each in reversed(found)}
        meant = find(character, newest.values(), "deleted character", roster.name_of)
    await sheets.require_room(call, meant.name)
    meant.deleted_at = None
    await characters.put_first(call.tx, meant)
    return private(f"{bold(meant.name)} is restored.")


def _named(call: Call, character: Character) -> str:
    return bold(character.name) if call.allows(character.system) else "That character"


async def _require_unseated(call: Call, character: Character) -> None:
    if await encounters.live_seat(call.tx, call.guild_id, character.id):
        raise Refusal(f"{_named(call, character)} is in an encounter. `/encounter leave` it first.")
