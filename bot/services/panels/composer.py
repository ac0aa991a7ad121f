"""The panel on which a command is put together. Its draft is stored, so it outlives a restart."""

from contextlib import suppress
from dataclasses import dataclass, replace

from bot.engine import Versioned
from bot.errors import Refusal
from bot.services.call import Call, Caller, Services
from bot.services.encounter import beasts
from bot.services.encounter import model as fights
from bot.services.panels import sheet_panel
from bot.services.panels.catalogue import find_task
from bot.services.panels.fields import TYPE_IT, Field, fields_of, read_values
from bot.services.panels.task import Task
from bot.services.reply import (
    MAX_BLANKS,
    MAX_ROWS,
    Button,
    Card,
    Dialog,
    Reply,
    Row,
    Select,
    panel,
)
from bot.services.views import verbs
from bot.storage import characters, drafts
from bot.storage.drafts import DraftRow
from bot.text import clip, escape, listing

MENUS_A_PAGE = MAX_ROWS - 1
AND_SEND = "!"
"""Marks a form that sends its task once it is submitted."""
_MOVED_ON = "The fight has moved on since you opened this. Press **Do it** if you still mean it."


class Draft(Versioned):
    task: str
    texts: dict[str, str] = {}
    page: int = 0
    back: tuple[str, str] = (verbs.MENU, verbs.MENU_HERE)
    """The verb and argument of the panel that it was opened from."""
    moment: str = ""
    """Where the fight stood, for a timely task."""


@dataclass
class _Work:
    call: Call
    row: DraftRow
    draft: Draft
    task: Task

    async def fields(self) -> list[Field]:
        values = dict(self.draft.texts)
        with suppress(Refusal):
            values = read_values(self.task, self.draft.texts)
        return await fields_of(self.call, self.task, values)

    async def save(self) -> None:
        self.row.data, self.row.at = self.draft.model_dump_json(), self.call.now
        await drafts.save(self.call.tx, self.row)

    async def moment(self) -> str:
        """A seat's task is for the prompts that it owes. Any other is for the fight's last step."""
        here = await fights.here_if_open(self.call) if self.task.timely else None
        if here is None:
            return ""
        fight, name = here.fight, self.draft.texts.get("as")
        owed = [p.id for p in fight.awaited() if p.seat and fight.seat(p.seat).name == name]
        return f"{here.row.id}:{owed if name else here.row.version}"

    async def run(self) -> Reply:
        reply = await self.task.run(self.call, read_values(self.task, self.draft.texts))
        verb, key = self.draft.back
        to_sheet = self.task.edits and verb == verbs.SHEET
        return await sheet_panel.after(self.call, key, reply) if to_sheet else reply

    def missing(self) -> list[str]:
        return [k for k, p in self.task.params.items() if p.required and k not in self.draft.texts]

    def dialog(self, fields: list[Field], send: bool) -> Reply:
        blanks = [field.blank(self.draft.texts.get(field.key)) for field in fields]
        argument = f"{self.row.id}:{'.'.join(_number(self.task, f.key) for f in fields)}"
        form = Dialog(self.task.title, verbs.TYPE, argument + (AND_SEND if send else ""), blanks)
        return Reply(private=True, dialog=form)


async def open_task(call: Call, argument: str, texts: dict[str, str] | None = None) -> Reply:
    """`WHO:KEY`. WHO is `sENCOUNTER.SEAT`, `cCHARACTER` from its sheet or `mCHARACTER` from the
    menu. Anything else is nobody."""
    who, key = argument.split(":", 1)
    draft, system = (
        Draft(task=key, texts=texts or {}),
        key.partition("/")[0] if "/" in key else None,
    )
    if who.startswith("s"):
        encounter_id, seat_id = map(int, who[1:].split("."))
        encounter = await fights.of_button(call, encounter_id)
        draft.texts["as"], system = encounter.fight.find(seat_id).name, encounter.system.name
        draft.back = verbs.MENU, f"{encounter_id}:{seat_id}:0:0"
    elif who.startswith(("c", "m")):
        character = await characters.by_id(call.tx, call.guild_id, int(who[1:]))
        if character is None or (character.is_shared and not beasts.holds(call, character)):
            raise Refusal("That character is gone.")
        draft.texts["as"], system = character.name, call.system(character.system).name
        draft.back = (verbs.SHEET, who) if who.startswith("c") else draft.back
    if "/" not in key:  # A shared tool may list names from any game, so the strictest gate holds.
        system = _adult_game(call) or system
    row = DraftRow(call.guild_id, call.user_id, call.now, system, "")
    work = _Work(call, row, draft, find_task(call, key))
    if work.task.instead and (reply := await work.task.instead(call)):
        return reply
    if work.task.is_instant:
        return await work.run()
    draft.moment = await work.moment()
    await work.save()
    fields = await work.fields()
    if work.missing() and len(fields) <= MAX_BLANKS and not any(f.listed for f in fields):
        return work.dialog(fields, send=True)
    return await _show(work)


async def keep(call: Call, key: str, texts: dict[str, str]) -> Button:
    """Stores a refused command, and gives the button that opens it as a form."""
    row = DraftRow(call.guild_id, call.user_id, call.now, _adult_game(call), "")
    await _Work(call, row, Draft(task=key, texts=texts), find_task(call, key)).save()
    return Button("Try again", verbs.TYPE, f"{row.id}:0{AND_SEND}", primary=True)


def _adult_game(call: Call) -> str | None:
    return next((game.name for game in call.open_systems() if game.adults_only), None)


async def pick(call: Call, argument: str) -> Reply:
    draft_id, number, text = argument.split(":", 2)
    work = await _load(call, draft_id)
    key = list(work.task.params)[int(number)]
    (field,) = (each for each in await work.fields() if each.key == key)
    if field.holds(text, TYPE_IT):
        return work.dialog([field], send=False)
    work.draft.texts = {k: v for k, v in (work.draft.texts | {key: text}).items() if v}
    await work.save()
    return await _show(work)


async def turn_page(call: Call, draft_id: str) -> Reply:
    work = await _load(call, draft_id)
    work.draft.page += 1
    await work.save()
    return await _show(work)


async def open_form(call: Call, argument: str) -> Reply:
    draft_id, start = argument.removesuffix(AND_SEND).split(":")
    work = await _load(call, draft_id)
    typed = [field for field in await work.fields() if not field.listed]
    chosen = typed[int(start) :][:MAX_BLANKS]
    return work.dialog(chosen, argument.endswith(AND_SEND)) if chosen else await _show(work)


async def send(services: Services, draft_id: str, caller: Caller) -> Reply:
    """A refusal leaves the panel as it was, with the reason."""

    async def run(call: Call) -> Reply:
        work = await _load(call, draft_id)
        if missing := work.missing():
            typed = [field for field in await work.fields() if not field.listed][:MAX_BLANKS]
            if set(missing) <= {field.key for field in typed}:
                return work.dialog(typed, send=True)
            return await _show(work)
        if work.draft.moment != (moment := await work.moment()):
            work.draft.moment = moment
            await work.save()
            return await _show(work, Refusal(_MOVED_ON))
        await drafts.remove(call.tx, work.row)
        return await work.run()

    async def explain(call: Call, refusal: Refusal) -> Reply:
        return await _show(await _load(call, draft_id), refusal)

    try:
        return await services.write(caller, run)
    except Refusal as refusal:
        reason = refusal
    return await services.read(caller, lambda call: explain(call, reason))


async def submit(services: Services, argument: str, texts: dict[str, str], caller: Caller) -> Reply:
    """What was typed is stored first, so that a refusal loses none of it."""
    draft_id, numbers = argument.removesuffix(AND_SEND).split(":")

    async def store(call: Call) -> Reply | None:
        work = await _load(call, draft_id)
        asked = {list(work.task.params)[int(number)] for number in numbers.split(".")}
        work.draft.texts = {k: v for k, v in work.draft.texts.items() if k not in asked} | texts
        await work.save()
        return await _show(work) if work.missing() or not argument.endswith(AND_SEND) else None

    shown = await services.write(replace(caller, request_id=None), store)
    return shown or await send(services, draft_id, caller)


async def _load(call: Call, draft_id: str) -> _Work:
    row = await drafts.by_id(call.tx, call.guild_id, call.user_id, int(draft_id))
    if row is None:
        raise Refusal("That panel has been used, or is too old. `/menu` opens another.")
    if row.system is not None:
        call.system(row.system)
    draft = Draft.model_validate_json(row.data)
    return _Work(call, row, draft, find_task(call, draft.task))


async def _show(work: _Work, refused: Refusal | None = None) -> Reply:
    task, texts, id = work.task, work.draft.texts, work.row.id
    fields = await work.fields()
    menus, typed = [f for f in fields if f.listed], [f for f in fields if not f.listed]
    lines = [escape(task.about)]
    lines += [f"{f.label}: **{escape(clip(texts[f.key], 200))}**" for f in fields if f.key in texts]
    unpicked = [field.label.lower() for field in menus if field.key in work.missing()]
    ready = not unpicked
    try:
        if unpicked:
            lines.append(f"Choose the {listing(unpicked)}.")
        elif not work.missing():
            lines.append(await task.preview(work.call, read_values(task, texts)))
    except Refusal as reason:
        ready = False
        lines.append(f"⚠️ {reason}" if str(reason) != str(refused) else "")
    pages = max(1, -(-len(menus) // MENUS_A_PAGE))
    start = work.draft.page % pages * MENUS_A_PAGE
    rows: list[Row] = [_select(work, field) for field in menus[start : start + MENUS_A_PAGE]]
    buttons = [Button("Do it", verbs.SEND, str(id), primary=True, disabled=not ready)]
    for first in range(0, len(typed), MAX_BLANKS)[:2]:
        label = clip(", ".join(field.label for field in typed[first : first + MAX_BLANKS]), 24)
        buttons.append(Button(f"{label.rstrip('…')}…", verbs.TYPE, f"{id}:{first}"))
    if pages > 1:
        buttons.append(
            Button(f"Other options {start // MENUS_A_PAGE + 1}/{pages}", verbs.PAGE, str(id))
        )
    buttons.append(Button("Back", *work.draft.back))
    title = f"{texts['as']}: {task.title}" if "as" in texts else task.title
    return panel(
        f"⛔ {refused}" if refused else "", Card(title, [*filter(None, lines)]), rows, buttons
    )


def _select(work: _Work, field: Field) -> Select:
    picks = field.picks(work.draft.texts.get(field.key))
    argument = f"{work.row.id}:{_number(work.task, field.key)}"
    least, most = int(field.param.required), len(picks) if field.takes_several else 1
    prompt = f"{field.label}: {field.param.help}" if field.param.help else field.label
    return Select(prompt, verbs.PICK, argument, picks, least, most)


def _number(task: Task, key: str) -> str:
    return str(list(task.params).index(key))
