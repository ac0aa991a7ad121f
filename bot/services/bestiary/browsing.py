"""`/bestiary list` and `show`, and the form for notes. Every reply is private."""

import hashlib
import unicodedata

from bot.errors import Refusal
from bot.services.bestiary.keeping import TO_LIST, by_id, named, shelf_here
from bot.services.call import Call, Caller, Services
from bot.services.characters import sheets
from bot.services.encounter import model as fights
from bot.services.encounter import roster
from bot.services.reply import Blank, Button, Card, Dialog, File, Pick, Reply, Select, panel
from bot.services.views import verbs
from bot.storage import bestiary
from bot.storage.bestiary import Notes
from bot.storage.characters import Character
from bot.text import MAX_NAME, bold, clean_name, escape, one_line, plural, quoted

MAX_NOTES = 4000
PAGE = 20
_CARD_ROOM = 5000


async def list_beasts(call: Call, search: str = "", page: int = 1) -> Reply:
    shelf = shelf_here(call)
    search = clean_name(search, "search") if search.strip() else ""
    found, total = await bestiary.search(call.tx, shelf, search, (page - 1) * PAGE, PAGE)
    if not found and page > 1:
        return await list_beasts(call, search)
    lines = [bold(each.name) for each in found] or ["It is empty. **Add** one of your NPCs."]
    if search:
        lines = [f"With {quoted(search)} in the name or notes:", *(lines if found else ["Nobody."])]
    pages = -(-total // PAGE)
    buttons = [
        Button(label, verbs.BEASTS, f"{to}:{search}")
        for label, to in (("Previous", page - 1), ("Next", page + 1))
        if 1 <= to <= pages
    ]
    buttons += [Button("Search", verbs.BEAST, "search:")] if found or search else []
    buttons.append(Button("Add", verbs.OPEN, ":beast-add", primary=not (found or search)))
    if await bestiary.removed(call.tx, shelf):
        buttons.append(Button("Restore", verbs.OPEN, ":beast-restore"))
    picks = [Pick(each.name, str(each.id), call.system(each.system).title) for each in found]
    card = Card("Bestiary", lines, f"{plural(total, 'NPC')} · page {page} of {pages}" * bool(found))
    rows = [Select("Show one", verbs.BEAST, "show", picks)] if found else []
    return panel("", card, rows, [*buttons, Button("Menu", verbs.MENU, verbs.MENU_HERE)])


async def turn_page(call: Call, argument: str) -> Reply:
    page, search = argument.split(":", 1)
    return await list_beasts(call, search, int(page))


async def show(call: Call, name: str) -> Reply:
    return await _draw(call, await named(call, name))


async def open_notes(call: Call, name: str) -> Reply:
    return await _notes_form(call, await named(call, name))


async def press(call: Call, argument: str) -> Reply:
    """`show:CHARACTER`, `notes:CHARACTER` or `search:`."""
    what, character_id = argument.split(":")
    if what == "search":
        shelf_here(call)
        blank = Blank("text", "Search", "Words in a name or in the notes", limit=MAX_NAME)
        return Reply(private=True, dialog=Dialog("Bestiary", verbs.BEASTS, "", [blank]))
    beast = await by_id(call, character_id)
    return await (_notes_form if what == "notes" else _draw)(call, beast)


async def _draw(call: Call, beast: Character, note: str = "") -> Reply:
    card = sheets.sheet_card(await roster.live_character(call, beast))
    lines = card.lines
    if notes := await bestiary.notes_of(call.tx, beast):
        written = "\n".join(["**Bestiary notes**", *map(escape, notes.split("\n"))])
        # Long notes take the whole card. The sheet is a tap away.
        lines = [*lines, written] if len("".join(lines) + written) <= _CARD_ROOM else [written]
    key = f"c{beast.id}"
    buttons = [Button("Notes", verbs.BEAST, f"notes:{beast.id}"), Button("Sheet", verbs.SHEET, key)]
    here = await fights.live_row(call)
    # The task finds its sheet by name, and a GM's own namesake would come first.
    if here and here.system == beast.system and await roster.choose(call, beast.name) == beast:
        buttons.insert(0, Button("Add to the fight", verbs.OPEN, f"{key}:copies", primary=True))
    buttons += [Button("Remove", verbs.BEAST_OUT, str(beast.id), danger=True), TO_LIST]
    return panel(note, Card(card.title, lines, card.footer), buttons=buttons)


async def _notes_form(call: Call, beast: Character) -> Reply:
    notes = await bestiary.notes_of(call.tx, beast)
    blank = Blank("text", "Notes", "For this campaign's GMs", notes, limit=MAX_NOTES, long=True)
    form = Dialog(beast.name, verbs.BEAST, f"{beast.id}:{_digest(notes)}", [blank])
    return Reply(private=True, dialog=form)


async def submit_search(
    services: Services, argument: str, texts: dict[str, str], caller: Caller
) -> Reply:
    return await services.read(caller, lambda call: list_beasts(call, texts.get("text", "")))


async def submit_notes(
    services: Services, argument: str, texts: dict[str, str], caller: Caller
) -> Reply:
    """A refusal hands the text back, since a closed form is gone."""
    typed = texts.get("text", "")
    try:
        return await services.write(caller, lambda call: _save_notes(call, argument, typed))
    except Refusal as refusal:
        files = [File("your-notes.txt", typed.encode(errors="replace"))] if typed else []
        return Reply(f"⛔ {refusal}", private=True, files=files)


async def _save_notes(call: Call, argument: str, typed: str) -> Reply:
    character_id, opened_on = argument.split(":")
    beast = await by_id(call, character_id)
    old, new = await bestiary.notes_of(call.tx, beast), clean_notes(typed)
    await bestiary.save_notes(call.tx, [(beast, Notes.of(new))])
    reply = await _draw(call, beast, "📖 The notes are saved.")
    if old and old != new and _digest(old) != opened_on:
        reply.text += " They had changed while you wrote: the file has what you replaced."
        reply.files, reply.panel = [File("replaced-notes.txt", old.encode())], False
    return reply


def clean_notes(typed: str) -> str:
    notes = unicodedata.normalize("NFC", "\n".join(map(one_line, typed.splitlines())).strip())
    if len(notes) > MAX_NOTES:
        raise Refusal(f"The notes have {len(notes):,} characters; the limit is {MAX_NOTES:,}.")
    return notes


def _digest(notes: str) -> str:
    return hashlib.sha256(notes.encode()).hexdigest()[:12]
