"""`/sheet set`, `/sheet change` and `/sheet undo`."""

import re
from collections.abc import Awaitable, Callable

from bot import dice
from bot.dice.names import Names
from bot.engine import NumberField
from bot.engine.changes import CHANGED_SINCE, ChangeField, TakeBack, digest, find_field, is_pool
from bot.engine.editing import SetField
from bot.engine.sheet import AnySheet
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.characters import sheet_tactic, sheets
from bot.services.encounter import beasts, roster
from bot.services.encounter.roster import LiveCharacter
from bot.services.reply import Button, Reply, private
from bot.services.views import verbs
from bot.storage import characters, sheet_edits
from bot.storage.characters import Character
from bot.storage.sheet_edits import SheetEdit
from bot.text import ascii_digits, escape

_SIGNED = re.compile(r"[+-][0-9]{1,6}")
_NUMBER = re.compile(r"[+-]?[0-9]{1,12}")


async def set_field(call: Call, field: str, value: str, name: str | None = None) -> Reply:
    return await set_on(call, await roster.choose(call, name, as_gm=True), field, value)


async def set_on(call: Call, character: Character, field: str, value: str) -> Reply:
    if sheet_tactic.is_meant(call, character, field, value):
        return await sheet_tactic.give(call, character, value)
    edit = SetField(field=field, value=value)
    if not _SIGNED.fullmatch(ascii_digits(value)):
        return await sheets.edit_sheet(call, character, edit)

    async def run() -> tuple[Reply, AnySheet]:
        reply = await sheets.edit_sheet(call, character, edit)
        return reply, (await roster.live_character(call, character)).sheet

    who = await roster.live_character(call, character)
    return await minding_sign(who.sheet, f"c{character.id}", field, value, run)


async def minding_sign(
    sheet: AnySheet,
    key: str,
    name: str,
    value: str,
    run: Callable[[], Awaitable[tuple[Reply, AnySheet]]],
) -> Reply:
    """Runs a `set`, which gives the sheet that it leaves. `+2` on a pool was likely a change."""
    typed = ascii_digits(value)
    try:
        field = find_field(sheet, name) if _SIGNED.fullmatch(typed) else None
    except Refusal:
        field = None
    if not (isinstance(field, NumberField) and is_pool(sheet, field) and int(typed)):
        return (await run())[0]
    was, amount = field.value, int(typed)
    try:
        reply, sheet = await run()
    except Refusal as refusal:
        if field.low <= amount <= field.high:
            raise
        reply = private(f"⛔ {refusal}")
    after = sheet.named_fields().get(field.name)
    now = after.value if isinstance(after, NumberField) else was
    told = reply if reply.private else reply.whisper or private("")
    does = "add" if amount > 0 else "take"
    note = f"`set` makes {escape(field.name)} exactly {amount}; it does not {does} {abs(amount)}."
    told.text = f"{told.text}\n{note}".strip()
    argument = f"{key}:{was}:{now}:{amount}:{field.name}"
    label = f"{does.capitalize()} {abs(amount)} instead"
    told.buttons.append(Button(label, verbs.INSTEAD, argument, primary=True))
    reply.whisper = reply.whisper if reply.private else told
    return reply


async def change(call: Call, field: str, amount: str, name: str | None = None) -> Reply:
    character = await roster.choose(call, name, as_gm=True)
    who = await roster.live_character(call, character)
    return await sheets.edit_sheet(call, character, read_change(call, who, field, amount))


def read_change(call: Call, who: LiveCharacter, field: str, amount: str) -> ChangeField:
    typed = ascii_digits(amount)
    if _NUMBER.fullmatch(typed):
        return ChangeField(field=field, amount=int(typed))
    result = dice.roll(typed, call.dice, Names(who.live_sheet.values()))
    total, *others = result.totals
    if others:
        raise Refusal("`amount` takes one roll, not several.")
    return ChangeField(field=field, amount=total, working=result.text(300).partition("\n")[0])


async def last_edit(call: Call) -> SheetEdit | None:
    """The caller's, of the sheet in use or of one in their charge."""
    own = await roster.mine(call)
    chosen = await roster.chosen(call, own)
    reach = [*([chosen] if chosen else own), *await roster.in_my_charge(call)]
    reach += await beasts.last_edited(call)
    return await sheet_edits.last_by(call.tx, call.user_id, [each.id for each in reach])


async def undo(call: Call, name: str | None = None) -> Reply:
    last = await last_edit(call) if name is None else None
    edited = await characters.by_id(call.tx, call.guild_id, last.character_id) if last else None
    return await undo_edit(call, edited or await roster.choose(call, name, as_gm=True))


async def undo_edit(call: Call, character: Character) -> Reply:
    who = await roster.live_character(call, character)
    return await sheets.edit_sheet(call, character, await take_back(call, who))


async def take_back(call: Call, who: LiveCharacter) -> TakeBack:
    """The edit that undoes the last one, or the reason why there is none."""
    last = await sheet_edits.last_of(call.tx, who.character.id) if who.character else None
    if last is None:
        raise Refusal(f"{who} has no edit to undo.")
    if digest(who.sheet) != last.after:
        raise Refusal(f"{who}: {CHANGED_SINCE} `/sheet set` changes a value.")
    if who.encounter is not None and who.encounter.fight.begun:
        if last.fight_id != who.encounter.row.id:
            raise Refusal(f"{who} was last edited before this fight began, so that stays for now.")
        if last.actor_id != call.user_id and not who.encounter.viewer.gm:
            raise Refusal(f"Someone else last edited {who}. In a fight, only the GM undoes that.")
    return TakeBack(edit_id=last.id, before=last.before, after=last.after, what=last.text)
