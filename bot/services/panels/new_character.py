"""`/sheet create`, and what follows the form: the character, their seat, and their panel."""

from dataclasses import replace

from bot.engine import Suggestion
from bot.errors import Refusal
from bot.services.call import Call, Caller, Services
from bot.services.characters import creation, sheets
from bot.services.characters.creation import Wish
from bot.services.encounter import beasts, roster
from bot.services.encounter import model as fights
from bot.services.panels import sheet_panel
from bot.services.play import lobby
from bot.services.reply import Button, Reply, panel
from bot.services.views import verbs
from bot.storage import drafts
from bot.storage.characters import Character
from bot.storage.drafts import DraftRow


class _Form(Wish):
    game: str = ""
    """What was picked in the Game menu, which leaves `system` open for another try."""


async def create(
    call: Call,
    name: str | None = None,
    system: str | None = None,
    archetype: str | None = None,
    values: str = "",
    npc: bool = False,
    adult: bool = False,
) -> Reply:
    game = call.find_system(system) if system else await creation.game_here(call)
    wish = Wish(name=name or "", archetype=archetype, values=values, npc=npc)
    if game is None and archetype is not None:
        raise Refusal("Each game has its own archetypes, so name a `system` too.")
    wish.system = game.name if game else None
    if name is None or game is None:
        return await creation.ask(call, wish)
    return await _ready(call, await creation.make(call, wish, adult))


async def suggest_archetypes(call: Call, system: str | None) -> list[Suggestion]:
    game = call.find_system(system) if system else await creation.game_here(call)
    return [Suggestion(each.name, each.about) for each in (game.archetypes if game else ())]


async def open_form(call: Call, npc: bool = False) -> Reply:
    return await creation.ask(call, Wish(npc=npc))


async def form_if_no_sheet(call: Call) -> Reply | None:
    """For a GM who would add NPCs, and has none to add."""
    here = await fights.here(call)
    here.require_gm()
    has_any = await roster.mine(call, here.system) or await beasts.names(call, "", here.system, 1)
    return None if has_any else await open_form(call, npc=True)


async def press(call: Call, argument: str) -> Reply:
    """`pc`, `npc`, `pc:GAME`, or the draft of a form that was refused."""
    if game := argument.partition(":")[2]:
        return await creation.ask(call, Wish(system=game))
    if not argument.isdigit():
        return await open_form(call, npc=argument == "npc")
    row, wish = await _load(call, argument)
    return await creation.form(call, row.id, wish, wish.game, again=True)


async def submit(services: Services, draft_id: str, texts: dict[str, str], caller: Caller) -> Reply:
    """Joining is a step of its own, so that a refused seat does not cost the character."""

    async def read(call: Call) -> tuple[DraftRow, _Form]:
        row, wish = await _load(call, draft_id)
        from_scratch = wish.from_scratch
        wish.name, wish.values = texts.get("name", ""), texts.get("values", "")
        wish.archetype, wish.game = texts.get("archetype", wish.archetype), texts.get("game", "")
        if wish.system is None and not from_scratch:
            game, _, archetype = wish.game.partition("/")
            wish.archetype = archetype or next((a.name for a in call.system(game).archetypes), None)
        return row, wish

    async def make(call: Call) -> tuple[_Form, Character, Reply]:
        row, wish = await read(call)
        wish.system = wish.system or wish.game.partition("/")[0]
        character = await creation.make(call, wish, creation.ADULT in texts)
        await drafts.remove(call.tx, row)
        return wish, character, await _ready(call, character)

    async def keep(call: Call) -> None:
        row, wish = await read(call)
        row.data = wish.model_dump_json()
        await drafts.save(call.tx, row)

    async def join(call: Call) -> Reply:
        here = await fights.live_row(call)
        if here is None or here.id != wish.encounter:
            raise Refusal("That encounter has ended.")
        reply = await lobby.join(call, character.name, wish.side, wish.initiative)
        return await sheet_panel.after(call, f"c{character.id}", reply)

    try:
        wish, character, reply = await services.write(caller, make)
    except Refusal as refusal:
        await services.write(caller, keep)
        return panel(f"⛔ {refusal}", buttons=[Button("Try again", verbs.NEW, draft_id, True)])
    if wish.encounter is None:
        return reply
    try:
        return await services.write(replace(caller, request_id=None), join)
    except Refusal as refusal:
        shown = reply.whisper or reply
        shown.text = f"{reply.text}\n⛔ They have no seat yet. {refusal}"
        return shown


async def _load(call: Call, draft_id: str) -> tuple[DraftRow, _Form]:
    row = await drafts.by_id(call.tx, call.guild_id, call.user_id, int(draft_id))
    if row is None:
        raise Refusal("That form has been used, or is too old. `/sheet create` opens another.")
    return row, _Form.model_validate_json(row.data)


async def _ready(call: Call, character: Character) -> Reply:
    who = await roster.live_character(call, character)
    reply = Reply(f"✨ {who} is ready.{await sheets.in_use_note(call, who)}", character.npc)
    here = await fights.here_if_open(call) if character.npc else None
    if here and here.viewer.gm and here.system.name == character.system:
        reply.text += "\n⚠️ They have no seat yet: press **Add to the fight**."
    return await sheet_panel.after(call, f"c{character.id}", reply)
