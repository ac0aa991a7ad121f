"""Taking back an award, a gift or a rest."""

from bot.errors import Refusal
from bot.services.call import Call
from bot.services.characters import changing, sheets
from bot.services.encounter import beasts, roster
from bot.services.party import holdings
from bot.services.reply import Reply
from bot.storage import characters, goods, sheet_edits, story
from bot.storage.characters import Character
from bot.storage.story import Passage
from bot.text import clip, escape, plain


async def undo_last(call: Call, name: str | None = None) -> Reply:
    """`/sheet undo`: an award or a gift, if it came after the last edit and is the caller's."""
    if name is None:
        character, edit = None, await changing.last_edit(call)
    else:
        character = await roster.choose(call, name, as_gm=True)
        edit = await sheet_edits.last_of(call.tx, character.id)
    passage_id = await goods.last_passage(
        call.tx,
        call.guild_id,
        call.campaign.id if call.campaign else None,
        user_id=None if character and call.runs_campaign else call.user_id,
        character_id=character.id if character else None,
        since_edit=edit.id if edit else 0,
    )
    if passage_id is None:
        return await changing.undo(call, name)
    return await undo_goods(call, str(passage_id))


async def undo_goods(call: Call, passage_id: str) -> Reply:
    passages = await _undoable(call, int(passage_id), int(passage_id))
    changes = await goods.take_changes(call.tx, int(passage_id))
    if not changes:
        raise Refusal("A character in that has changed hands since, so it stays.")
    for change in changes:
        if change.character_id is None:
            holder = await holdings.stash(call)
        else:
            holder = holdings.of(await _character(call, change.character_id))
        try:
            await holder.change(call, change.name, -change.amount)
        except Refusal as refusal:
            raise Refusal(f"Things have moved on, so that cannot be undone. {refusal}") from None
    return await _undone(call, passages)


async def undo_rest(call: Call, argument: str) -> Reply:
    """`FIRST:LAST`, of the rest's passages."""
    passages = await _undoable(call, *map(int, argument.split(":")))
    for passage in passages:
        if "character" in passage.data:
            character = await _character(call, passage.data["character"])
            who = await roster.live_character(call, character)
            last = await sheet_edits.last_of(call.tx, character.id)
            if last is None or last.passage_id != passage.id:
                raise Refusal(f"The sheet of {who} has changed since, so that rest stays.")
            if who.system.players_act_alone and not beasts.holds(call, character):
                raise Refusal(f"In this game only {who}'s own player undoes their rest.")
            if who.encounter and who.encounter.fight.begun:
                raise Refusal(f"{who} is in a fight that has begun, so that rest stays.")
            await sheets.edit_sheet(call, character, await changing.take_back(call, who), True)
    return await _undone(call, passages)


async def _undoable(call: Call, first: int, last: int) -> list[Passage]:
    passages = await story.between(call.tx, call.guild_id, first, last)
    campaign_id = call.campaign.id if call.campaign else None
    if not passages or passages[0].campaign_id != campaign_id:
        raise Refusal("That can no longer be undone here.")
    for passage in passages:
        if passage.system is not None:
            call.system(passage.system)
    if passages[0].user_id != call.user_id and not call.runs_campaign:
        raise Refusal("Only whoever did that, or the GM, can undo it.")
    if all(passage.undone for passage in passages):
        raise Refusal("That has been undone already.")
    return [passage for passage in passages if not passage.undone]


async def _character(call: Call, character_id: int) -> Character:
    character = await characters.by_id(call.tx, call.guild_id, character_id)
    if character is None:
        raise Refusal("A character in that has been deleted, so it cannot be undone.")
    if character.is_shared and not beasts.holds(call, character):
        raise Refusal("That changed an NPC, so only this campaign's own GMs can undo it.")
    call.system(character.system)
    return character


async def _undone(call: Call, passages: list[Passage]) -> Reply:
    for passage in passages:
        await story.mark_undone(call.tx, passage.id)
    public = [passage for passage in passages if passage.readers is None]
    lines = [escape(clip(plain(each.text.partition("\n")[0]), 200)) for each in public or passages]
    return Reply("\n".join(["↩️ Undone:", *(f"~~{line}~~" for line in lines)]), not public)
