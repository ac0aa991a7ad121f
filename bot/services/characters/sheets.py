"""Making, showing and changing sheets."""

from typing import Any

from bot.engine import AnySystem, Creation, Edit, EditContext, editing, goods
from bot.engine.fight import seats_named
from bot.engine.sheet import AnySheet
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import beasts, roster, write_back
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.invitations import ELSEWHERE
from bot.services.encounter.log_entry import read
from bot.services.encounter.model import Encounter
from bot.services.encounter.roster import LiveCharacter
from bot.services.encounter.write_back import dump_sheet
from bot.services.reply import Card, Reply, channel_link, mention, private
from bot.services.views.turn_card import render
from bot.storage import bestiary, characters, encounters
from bot.storage import goods as stored_goods
from bot.storage.characters import Character
from bot.text import bold, candidates, clean_name, fold

MAX_SHEETS = 200
EDITED = "✏️"
GM_NAMES = ("gm", "thegm")


async def create(
    call: Call, system_name: str, name: str, creation: Creation[Any], npc: bool = False
) -> Reply:
    system = call.system(system_name)
    sheet = creation.make(EditContext(call.options(system), npc))
    character = await store_new(call, system, name, sheet, npc)
    who = await roster.live_character(call, character)
    how = "A GM seats copies with **Add NPCs**, under More…" if npc else "**Join** seats them."
    text = f"✨ {bold(character.name)} is ready. {how}{await in_use_note(call, who)}"
    return Reply(text, private=npc, card=sheet_card(who))


async def in_use_note(call: Call, made: LiveCharacter) -> str:
    if (await roster.choose(call, None, made.system)).name == made.name:
        return ""
    return "\n-# Another character of yours is in use here: give `as`, or `/sheet use` this one."


async def store_new(
    call: Call, system: AnySystem, name: str, sheet: AnySheet, npc: bool
) -> Character:
    name = clean_name(name)
    await require_room(call, name)
    character = Character(call.guild_id, call.user_id, system.name, name, npc, dump_sheet(sheet))
    await characters.put_first(call.tx, character)
    await characters.bring(call.tx, character, call.scope)
    if held := goods.counted(sheet.listed_goods()):
        await stored_goods.save(call.tx, character, held)
    return character


def _require_not_gm(name: str) -> None:
    if fold(name) in GM_NAMES:
        raise Refusal("That name would read as the GM's own words. Choose another.")


async def require_bestiary_name(call: Call, beast: Character, advice: str) -> None:
    assert call.campaign is not None
    _require_not_gm(beast.name)
    if await bestiary.has_name(call.tx, call.campaign, beast.name, but=beast.id):
        raise Refusal(f"The bestiary already has {bold(beast.name)}. {advice}")


async def require_room(call: Call, name: str, but: Character | None = None) -> None:
    _require_not_gm(name)
    owned = await characters.owned_by(call.tx, call.guild_id, call.user_id)
    others = [each for each in owned if but is None or each.id != but.id]
    if any(fold(each.name) == fold(name) for each in others):
        raise Refusal(
            f"You already have a character called {bold(name)}. "
            "Choose another name, or `/sheet rename` that one."
        )
    if len(others) >= MAX_SHEETS:
        raise Refusal(f"You have {MAX_SHEETS} sheets here, the most allowed. Delete one first.")


def sheet_card(who: LiveCharacter) -> Card:
    sheet = who.live_sheet
    lines = [f"{pool} {pool.bar()}" for pool in sheet.pools()]
    npc = who.seat.npc if who.seat else bool(who.character and who.character.npc)
    sections = [each for each in sheet.sections() if each.text and not (each.budget and npc)]
    lines += [f"**{section.title}**\n{section.text}" for section in sections]
    if who.goods:
        lines.append(f"**Possessions**\n{goods.listed(who.goods)}")
    if borrower := who.borrower:
        lines.append(f"Lent to {mention(borrower)}.")
    if who.encounter is not None:
        there = channel_link(who.encounter.row.channel_id)
        lines.append(f"Live values, from {'this fight' if who.encounter.is_here else there}.")
    return Card(who.name, lines, who.system.title + (" · NPC" if npc else ""))


async def to_show(call: Call, name: str | None, public: bool) -> LiveCharacter:
    who = await _character_to_show(call, name)
    if public and await roster.is_hidden(call, who):
        raise Refusal(f"{who} is hidden in an encounter. Leave out `public`.")
    if public and name is None and who.character is not None:
        await roster.require_chosen(call, who.character, "character")
    return who


async def _character_to_show(call: Call, name: str | None) -> LiveCharacter:
    """One's own, one in one's charge, or for an encounter's GM any seat in it."""
    here = await fights.here_if_open(call)
    if here is not None and name is not None:
        seats = [s for s in here.fight.seats if here.viewer.gm or s.id in here.viewer.seats]
        found = seats_named(name, seats)
        exact = [seat for seat in found if fold(seat.name) == fold(name)]
        stored = candidates(name, await roster.mine(call), roster.name_of)
        stored += [b for b in await beasts.called(call, name) if fold(b.name) == fold(name)]
        for seat in exact or (found if len(found) == 1 and not stored else []):
            if seat.npc or seat.id not in here.viewer.seats - here.viewer.on_loan:
                return await roster.in_seat(here, seat)
    own, lent = await roster.mine(call), await roster.on_loan(call)
    if name is not None:
        own, lent = (candidates(name, each, roster.name_of) for each in (own, lent))
    if lent and not own:
        return await roster.live_character(call, lent[0])
    return await roster.live_character(call, await roster.choose(call, name, as_gm=True))


async def list_sheets(call: Call) -> Reply:
    own = await roster.mine(call)
    current = await roster.choose(call, None) if own else None
    held = await encounters.live_seats_of(call.tx, call.guild_id, call.user_id)
    seated = {seat.character_id for seat in held}
    lines = []
    for each in sorted(own, key=lambda each: fold(each.name)):
        flags = {"NPC": each.npc, "in a fight": each.id in seated, "in use here": each == current}
        tags = [call.system(each.system).title, *(word for word in flags if flags[word])]
        lines.append(" · ".join([bold(each.name), *tags]))
    if others := await roster.in_my_charge(call):
        lines.append("Brought to your campaign:")
        lines += [f"{bold(each.name)} · {mention(each.owner_id)}" for each in others]
    if not lines:
        return private(await roster.none_yet(call, None))
    lines += await roster.out_of_reach(call)
    return Reply(private=True, card=Card("Your characters", lines))


async def use(call: Call, name: str) -> Reply:
    character = await roster.choose_own(call, name)
    await characters.put_first(call.tx, character)
    await characters.choose(call.tx, character, call.scope)
    where = bold(call.campaign.name) if call.campaign else "this channel"
    text = f"You now play {bold(character.name)} in {where}."
    here = await fights.here_if_open(call)
    if here is not None and here.is_player and here.seat_of(character.id) is None:
        text += "\n-# Moves in the fight here are still made by whoever has your seat."
    return Reply(text, private=character.npc)


async def edit(call: Call, system_name: str, change: Edit[Any], name: str | None = None) -> Reply:
    system = call.system(system_name)
    as_gm = not system.players_act_alone
    return await edit_sheet(call, await roster.choose(call, name, system, as_gm=as_gm), change)


async def edit_sheet(
    call: Call, character: Character, change: Edit[Any], quiet: bool = False
) -> Reply:
    """With `quiet`, the caller posts the reply's text itself, so a fight here posts nothing."""
    who = await roster.live_character(call, character)
    own = beasts.holds(call, character)
    is_gm = call.campaign is not None and call.user_id in call.campaign.gm_ids
    by = None if own else "The GM" if is_gm else "A server manager"
    by_gm = who.encounter.viewer.gm if who.encounter else call.runs_campaign
    context = EditContext(who.options, character.npc, by_gm)
    if who.encounter is None or who.seat is None:
        what = await _apply(call, who, change, context)
        text = f"{EDITED} {who}: {what}" if own else f"{EDITED} {by} changes {who}: {what}"
        if character.npc and await fights.live_row(call):
            text += "\n-# Copies already seated are not changed: use `/encounter set`."
        return Reply(text, private=character.npc)
    encounter, scene = who.encounter, who.encounter.scene
    scene.by_gm = by_gm
    editing.edit_character(scene, who.seat, change, by)
    told = "\n".join(read(scene.events[:1], encounter.viewer))
    if quiet and encounter.is_here:
        scene.events.clear()
        await commit(encounter)
        return Reply(told)
    step = await commit(encounter)
    if encounter.is_here:
        return render(step)
    return private(f"{told}\nThe encounter in {channel_link(encounter.row.channel_id)} is told.")


async def _apply(call: Call, who: LiveCharacter, change: Edit[Any], context: EditContext) -> str:
    sheet, character = who.sheet, who.character
    assert character is not None
    what = await write_back.apply_edit(call, character, sheet, change, context)
    await characters.save_sheet(call.tx, character, dump_sheet(sheet))
    await write_back.record_gm_change(call, character, what)
    return what


async def edit_unseated(encounter: Encounter, change: Edit[Any] | None) -> None:
    """Apply a ruling to the table's other characters, in whichever of its scenes they are."""
    call, system = encounter.call, encounter.system
    if change is None or encounter.fight.exhibition or not roster.runs_table(call, system):
        return
    context = EditContext(call.options(system), by_gm=True)
    for character in await roster.brought(call, system):
        if encounter.seat_of(character.id):
            continue
        who = await roster.live_character(call, character)
        if who.encounter is None:
            line = f"✏️ {who}: {await _apply(call, who, change, context)}"
        elif who.encounter.scope != call.scope:
            line = ELSEWHERE.format(who=who)
        else:
            line = (await edit_sheet(call, character, change, quiet=True)).text
        encounter.scene.report("edited", "{line}", line=line)
