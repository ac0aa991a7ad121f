"""A sheet's private panel. Its key is `cCHARACTER`, or `sENCOUNTER.SEAT` for a seat."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from bot.engine import Edit, NumberField, Phase, SheetField
from bot.engine.changes import ChangeField, is_pool, number_in
from bot.errors import Refusal
from bot.services.call import Call, Caller, Services
from bot.services.characters import changing, sheets
from bot.services.encounter import beasts, roster
from bot.services.encounter import model as fights
from bot.services.encounter.roster import LiveCharacter
from bot.services.panels.game_tasks import leads_to, pick_of
from bot.services.play import gm, lobby
from bot.services.reply import MAX_PICKS, Blank, Button, Dialog, Pick, Reply, Row, Select, panel
from bot.services.rolls.context import sheet_behind
from bot.services.views import verbs
from bot.storage import characters, portraits
from bot.storage.characters import Character
from bot.text import escape

MORE = "…"
"""Starts the value of the pick that turns the page, before the place to go on from."""
_A_PAGE = MAX_PICKS - 1


@dataclass
class _Subject:
    call: Call
    key: str
    who: LiveCharacter
    stored: Character | None
    """The sheet that edits reach, if the caller may change it. Otherwise they reach the seat."""

    @property
    def is_own(self) -> bool:
        return self.stored is not None and beasts.holds(self.call, self.stored)

    def field(self, name: str) -> SheetField:
        if name not in (fields := self.who.sheet.named_fields()):
            raise Refusal(f"{self.who} no longer has {escape(name)}.")
        return fields[name]

    async def edit(self, edit: Edit[Any]) -> Reply:
        if self.stored is not None:
            return await sheets.edit_sheet(self.call, self.stored, edit)
        assert self.who.encounter is not None and self.who.seat is not None
        return await gm.edit_copy(self.who.encounter, self.who.seat, edit)


async def _find(call: Call, key: str) -> _Subject:
    if key.startswith("c"):
        character = await characters.by_id(call.tx, call.guild_id, int(key[1:]))
        if character is None or not await _may_edit(call, character):
            raise Refusal("That character is gone, or is no longer yours to change.")
        return _Subject(call, key, await roster.live_character(call, character), character)
    encounter_id, seat_id = map(int, key[1:].split("."))
    encounter = await fights.of_button(call, encounter_id)
    if not (encounter.row.live and encounter.fight.has_seat(seat_id)):
        raise Refusal("They are no longer in an encounter here.")
    if seat_id not in encounter.viewer.seats:
        encounter.require_gm()
    return _Subject(call, key, await roster.in_seat(encounter, encounter.fight.seat(seat_id)), None)


async def _may_edit(call: Call, character: Character) -> bool:
    return beasts.holds(call, character) or character in await roster.in_my_charge(call)


async def _subject_of(call: Call, who: LiveCharacter) -> _Subject:
    if who.character is not None and await _may_edit(call, who.character):
        return await _find(call, f"c{who.character.id}")
    assert who.encounter is not None and who.seat is not None
    return _Subject(call, f"s{who.encounter.row.id}.{who.seat.id}", who, None)


async def show(call: Call, name: str | None = None, public: bool = False) -> Reply:
    """`/sheet show`."""
    who = await sheets.to_show(call, name, public)
    if public:
        return await _with_portrait(call, who, Reply(card=sheets.sheet_card(who)))
    if who.character and who.borrower == call.user_id and not await _may_edit(call, who.character):
        return await _with_portrait(call, who, panel(card=sheets.sheet_card(who)))
    return await _draw(await _subject_of(call, who))


async def _with_portrait(call: Call, who: LiveCharacter, reply: Reply) -> Reply:
    character = await sheet_behind(call, who)
    reply.portrait = await portraits.of(call.tx, character.id if character else None)
    return reply


async def press(call: Call, key: str) -> Reply:
    return await _draw(await _subject_of(call, (await _find(call, key)).who))


async def pick_field(call: Call, argument: str) -> Reply:
    key, name = argument.split(":", 1)
    subject = await _find(call, key)
    if name.startswith(MORE) and name[1:].isdigit():
        return await _draw(subject, start=int(name[1:]))
    if number_in(subject.who.sheet, subject.field(name)) is None:
        return await open_form(call, f"{key}:set:{name}")
    return await _draw(subject, name)


async def open_form(call: Call, argument: str) -> Reply:
    """`KEY:set:FIELD` or `KEY:change:FIELD`."""
    key, how, name = argument.split(":", 2)
    who = (await _find(call, key)).who
    blank = Blank("text", "Value", f"The new {name}", required=True)
    if how == "change":
        blank = Blank("text", "Amount", "3 adds, -3 takes away. Dice work too: -1d6", required=True)
    return Reply(private=True, dialog=Dialog(f"{who.name}: {name}", verbs.VALUE, argument, [blank]))


async def submit(services: Services, argument: str, texts: dict[str, str], caller: Caller) -> Reply:
    key, how, name = argument.split(":", 2)
    text = texts.get("text", "")

    async def edit(subject: _Subject) -> Reply:
        if how == "change":
            return await subject.edit(changing.read_change(subject.call, subject.who, name, text))
        if subject.stored is None:
            return await gm.override(subject.call, subject.who.name, name, text)
        return await changing.set_on(subject.call, subject.stored, name, text)

    return await _act(services, caller, key, edit, name)


async def step(services: Services, argument: str, caller: Caller) -> Reply:
    key, amount, name = argument.split(":", 2)
    edit = ChangeField(field=name, amount=int(amount))
    return await _act(services, caller, key, lambda subject: subject.edit(edit), name)


async def undo(services: Services, key: str, caller: Caller) -> Reply:
    async def edit(subject: _Subject) -> Reply:
        return await subject.edit(await changing.take_back(subject.call, subject.who))

    return await _act(services, caller, key, edit)


async def join(call: Call, key: str) -> Reply:
    return await lobby.join(call, (await _find(call, key)).who.name)


async def instead(call: Call, argument: str) -> Reply:
    """Turns a signed `set` into the change that was meant: `KEY:WAS:NOW:AMOUNT:FIELD`."""
    key, was, now, amount, name = argument.split(":", 4)
    subject = await _find(call, key)
    if number_in(subject.who.sheet, subject.field(name)) != int(now):
        raise Refusal(f"{escape(name)} of {subject.who} has changed since. Use `/sheet change`.")
    start = None if was == now else int(was)
    return await subject.edit(ChangeField(field=name, amount=int(amount), start=start))


async def _act(
    services: Services,
    caller: Caller,
    key: str,
    edit: Callable[[_Subject], Awaitable[Reply]],
    field: str = "",
) -> Reply:
    """A refusal leaves the panel up, with the reason."""

    async def run(call: Call) -> Reply:
        return await after(call, key, await edit(await _find(call, key)), field)

    async def explain(call: Call) -> Reply:
        return await _draw(await _find(call, key), field, note)

    try:
        return await services.write(caller, run)
    except Refusal as refusal:
        note = f"⛔ {refusal}"
    return await services.read(caller, explain)


async def after(call: Call, key: str, reply: Reply, field: str = "") -> Reply:
    """The reply, and then the panel as the sheet now stands.

    An owner's edit of a character who has never had a seat is told on the panel alone.
    """
    subject = await _find(call, key)
    unseen = subject.is_own and reply.text.startswith(sheets.EDITED)
    if unseen and subject.stored and not await characters.was_seated(call.tx, subject.stored):
        reply.private = True
    told = [each for each in (reply, reply.whisper) if each and each.private]
    shown = await _draw(subject, field, "\n".join(each.text for each in told))
    shown.buttons[:0] = [button for each in told for button in each.buttons]
    return shown if reply.private else replace(reply, whisper=shown)


async def _draw(subject: _Subject, name: str = "", note: str = "", start: int = 0) -> Reply:
    who, key = subject.who, subject.key
    card, fields = sheets.sheet_card(who), list(who.sheet.fields())
    if subject.stored is None and not (who.encounter and who.encounter.powers.gm):
        return await _with_portrait(subject.call, who, panel(note, card))
    rows: list[Row] = []
    field = next((each for each in fields if each.name == name), None)
    if field is not None:
        start = fields.index(field) // _A_PAGE * _A_PAGE
    if fields:
        rows.append(Select("Adjust a value", verbs.FIELD, key, _picks(fields, field, start)))
    if field is not None and (number := number_in(who.sheet, field)) is not None:
        rows.append(_steps(subject, field, number))
    if tasks := await _tasks(subject):
        rows.append(Select("Gear, abilities and more", verbs.OPEN, key, tasks[:MAX_PICKS]))
    return await _with_portrait(subject.call, who, panel(note, card, rows, await _buttons(subject)))


def _picks(fields: list[SheetField], chosen: SheetField | None, start: int) -> list[Pick]:
    start = start if start < len(fields) else 0
    picks = [
        Pick(f.name, f.name, f"Now {f.value}" if isinstance(f, NumberField) else "", f is chosen)
        for f in fields[start : start + _A_PAGE]
    ]
    if len(fields) > _A_PAGE:
        picks.append(Pick("Other values…", f"{MORE}{start + _A_PAGE}"))
    return picks


def _steps(subject: _Subject, field: SheetField, number: int) -> list[Button]:
    key, name, bounded = subject.key, field.name, isinstance(field, NumberField)
    low, high = (field.low, field.high) if isinstance(field, NumberField) else (0, number)
    row = [
        Button("−1", verbs.STEP, f"{key}:-1:{name}", disabled=number <= low),
        Button(f"{name} {number}", verbs.NAME_TAG, key, disabled=True),
        Button("+1", verbs.STEP, f"{key}:1:{name}", disabled=bounded and number >= high),
        Button("Set…", verbs.VALUE, f"{key}:set:{name}"),
    ]
    if is_pool(subject.who.sheet, field):
        row.append(Button("Add or take…", verbs.VALUE, f"{key}:change:{name}"))
    return row


async def _tasks(subject: _Subject) -> list[Pick]:
    """They find the character by name, so a GM's own namesake must not be the one found."""
    call, system, stored = subject.call, subject.who.system, subject.stored
    if stored is None or (system.players_act_alone and not subject.is_own):
        return []
    if (await roster.choose(call, stored.name, as_gm=True)).id != stored.id:
        return []
    picks = [pick_of(system, command) for command in system.commands if leads_to(command, Edit)]
    picks.append(Pick("Set by name…", "sheet-set", "Type any value's name, and what it becomes"))
    if subject.is_own and stored.goods:
        picks.append(Pick("Give…", "give", "Give, spend or drop a possession"))
    return picks + [Pick("Rename…", "rename", "Give them another name")] * subject.is_own


async def _buttons(subject: _Subject) -> list[Button]:
    call, who, key, buttons = subject.call, subject.who, subject.key, []
    here = await fights.here_if_open(call) if subject.is_own and who.seat is None else None
    if here and subject.stored and here.system.name == who.system.name:
        if not subject.stored.npc:
            first = here.fight.phase is Phase.LOBBY
            buttons.append(Button(f"Join as {who.name}", verbs.JOIN_AS, key, primary=first))
        elif here.viewer.gm and await roster.choose(call, who.name) == subject.stored:
            buttons.append(Button("Add to the fight", verbs.OPEN, f"{key}:copies", primary=True))
    if subject.is_own and subject.stored and who.borrower:
        buttons.append(Button("End the loan", verbs.UNLEND, str(subject.stored.id)))
    if subject.stored is not None and subject.stored.is_shared:
        buttons.append(Button("Notes", verbs.BEAST, f"notes:{subject.stored.id}"))
    if subject.stored is not None:
        with suppress(Refusal):
            await changing.take_back(call, who)
            buttons.append(Button("Undo edit", verbs.UNDO_EDIT, key))
    return [*buttons, Button("Menu", verbs.MENU, verbs.MENU_HERE)]
