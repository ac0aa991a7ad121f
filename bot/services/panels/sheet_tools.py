"""The commands about sheets that menus offer, as tasks."""

from dataclasses import replace
from functools import partial

from bot.services import suggestions
from bot.services.call import Call
from bot.services.characters import changing, ownership, sheets
from bot.services.encounter import roster
from bot.services.panels import new_character
from bot.services.panels.task import Task, Values
from bot.services.panels.tools import AS, GM_TOOLS, needed, offering, tool
from bot.services.play import lobby
from bot.services.reply import Reply

_ADD = GM_TOOLS["add"]


def _form(title: str, about: str, npc: bool) -> Task:
    opens = partial(new_character.open_form, npc=npc)
    return replace(tool(title, about, opens), instead=opens)


async def _rename(call: Call, values: Values) -> Reply:
    return await ownership.rename(call, values["name"], values[AS])


async def _set(call: Call, values: Values) -> Reply:
    return await changing.set_field(call, values["field"], values["value"], values[AS])


async def _copies(call: Call, values: Values) -> Reply:
    return await lobby.add(call, values[AS], **{k: v for k, v in values.items() if k != AS})


SHEET_TOOLS = {
    "new": _form("New character", "A name and an archetype", npc=False),
    "npc": _form("New NPC", "A sheet to seat copies of", npc=True),
    "add": replace(_ADD, instead=new_character.form_if_no_sheet),
    "copies": replace(
        _ADD,
        about="Seat copies of this sheet",
        run=_copies,
        params={key: param for key, param in _ADD.params.items() if key != "name"},
    ),
    "use": tool(
        "Switch character",
        "Choose who you play here",
        sheets.use,
        name=(needed("Who you play", "Character"), offering(suggestions.characters, roster.mine)),
    ),
    "rename": Task("Rename", "Give them another name", _rename, {"name": needed("")}, edits=True),
    "sheet-set": Task(
        "Set by name",
        "Change one value",
        _set,
        {"field": needed("Its name"), "value": needed("What it becomes")},
        edits=True,
    ),
}
