"""A character of any game, from an archetype and typed values, and the form that asks for them."""

import re
from collections.abc import Mapping
from typing import Any

from bot.engine import (
    AnySystem,
    Archetype,
    Command,
    Creation,
    EditContext,
    Param,
    Versioned,
    filled,
)
from bot.engine.sheet import AnySheet
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.characters import sheets
from bot.services.encounter import model as fights
from bot.services.encounter import roster
from bot.services.reply import MAX_PICKS, Blank, Dialog, Pick, Reply
from bot.services.views import verbs
from bot.storage import drafts
from bot.storage.characters import Character
from bot.storage.drafts import DraftRow
from bot.switches import SWITCH
from bot.text import MAX_NAME, find, find_value, fold, listing, quoted, whole_number

ADULT, OWN_VALUES = "adult", "values"
"""Options of a game's `create` command: the confirmation, and values that the game reads itself."""
_MOST = 999_999_999
_KEY = re.compile(r"(?:^|[\s,;]+)(\w+)\s*=\s*")
_OWN_PAIR = re.compile(r"([^\W\d][^=]*?)\s*=\s*[^\s,;]+")


class Wish(Versioned):
    """All that has been said about a character to be made."""

    name: str = ""
    system: str | None = None
    archetype: str | None = None
    values: str = ""
    npc: bool = False
    encounter: int | None = None
    """The one to join."""
    side: str | None = None
    initiative: int | None = None

    @property
    def from_scratch(self) -> bool:
        """Values without an archetype start from the game's defaults: budgets count both."""
        return bool(self.values) and self.archetype is None


async def game_here(call: Call) -> AnySystem | None:
    """This channel's encounter's, else its campaign's, else the only one that is open."""
    row, open_now = await fights.live_row(call), call.open_systems()
    for name in (row and row.system, call.campaign and call.campaign.system):
        if name and call.allows(name):
            return call.system(name)
    return open_now[0] if len(open_now) == 1 else None


async def ask(call: Call, wish: Wish) -> Reply:
    """The form. Its wish is stored, so that a refusal loses nothing."""
    if wish.system is None and (system := await game_here(call)):
        wish.system = system.name
    row = DraftRow(call.guild_id, call.user_id, call.now, wish.system, wish.model_dump_json())
    await drafts.save(call.tx, row)
    return await form(call, row.id, wish)


async def form(
    call: Call, draft_id: int, wish: Wish, picked: str = "", again: bool = False
) -> Reply:
    """`picked` is the value of the Game menu that was submitted before."""
    games = [call.system(wish.system)] if wish.system else call.open_systems()
    if not games:
        raise Refusal("Every game is off here. A manager turns one on in `/settings system`.")
    blanks = [Blank("name", "Name", value=wish.name, required=True, limit=MAX_NAME)]
    if wish.system is None:
        picks = await _game_picks(call, games, picked, wish.from_scratch)
        blanks.append(Blank("game", "Game", "And what to start from", required=True, picks=picks))
    elif games[0].archetypes and not wish.from_scratch:
        first = archetype_named(games[0], wish.archetype)
        picks = [Pick(a.name, a.name, a.about, a is first) for a in games[0].archetypes[:MAX_PICKS]]
        about = "A start, which you can adjust next"
        blanks.append(Blank("archetype", "Archetype", about, required=True, picks=picks))
    if again or wish.values or not any(game.archetypes for game in games):
        about = _values_help(games[0]) if wish.system else "Optional: name=value pairs"
        blanks.append(Blank("values", "Values", about, wish.values))
    if adult := [game.title for game in games if game.adults_only]:
        about = f"Needed for {listing(adult)}"
        blanks.append(Blank(ADULT, "Adult: this character is an adult", about, checkbox=True))
    title = "New NPC" if wish.npc else "New character"
    return Reply(private=True, dialog=Dialog(title, verbs.NEW, str(draft_id), blanks))


async def _game_picks(call: Call, games: list[AnySystem], picked: str, bare: bool) -> list[Pick]:
    """A form cannot change one menu by another, so each line is a game and an archetype."""
    picks = []
    for game in games:
        offered = [] if bare else game.archetypes[: MAX_PICKS // len(games)]
        for place, each in enumerate(offered):
            value = f"{game.name}/{each.name}" if place else game.name
            picks.append(Pick(f"{game.title}: {each.name}", value, each.about))
        picks += [] if offered else [Pick(game.title, game.name)]
    played = [each.system for each in await roster.mine(call)]
    usual = [
        picked,
        *played,
        *(game.name for game in games if not game.adults_only),
        picks[0].value,
    ]
    first = next(value for value in usual if any(pick.value == value for pick in picks))
    return [pick._replace(chosen=pick.value == first) for pick in picks[:MAX_PICKS]]


async def make(call: Call, wish: Wish, adult: bool) -> Character:
    system = call.system(wish.system or "")
    if system.adults_only and not adult:
        raise Refusal(
            "Every character in this game is an adult, NPCs included. If this one is, confirm it: "
            "tick the box in the form, or give `adult:True`."
        )
    start = None if wish.from_scratch else archetype_named(system, wish.archetype)
    sheet = build(system, start, wish.values, EditContext(call.options(system), wish.npc), adult)
    return await sheets.store_new(call, system, wish.name, sheet, wish.npc)


def build(
    system: AnySystem, start: Archetype | None, typed: str, context: EditContext, adult: bool
) -> AnySheet:
    given = start.values if start else {}
    values = {**given, **_read_values(system, typed, given, context), ADULT: adult}
    sheet = _made(system, values, context)
    for edit in start.edits if start else ():
        edit.apply(sheet, context)
        sheet.fit_condition()
    return sheet


def archetype_named(system: AnySystem, name: str | None) -> Archetype | None:
    if name is None:
        return next(iter(system.archetypes), None)
    if not system.archetypes:
        raise Refusal(f"{system.title} has no archetypes. Leave out `archetype`.")
    return find(name, system.archetypes, "archetype", lambda each: each.name)


def _command(system: AnySystem) -> Command:
    return next(each for each in system.commands if issubclass(each.form, Creation))


def _made(system: AnySystem, values: Mapping[str, Any], context: EditContext) -> AnySheet:
    creation = filled(_command(system).form, values)
    assert isinstance(creation, Creation)
    sheet: AnySheet = creation.make(context)
    return sheet


def options_of(system: AnySystem) -> dict[str, Param]:
    return {k: p for k, p in _command(system).params().items() if k not in ("name", "npc", ADULT)}


def _values_help(system: AnySystem) -> str:
    options = options_of(system)
    if OWN_VALUES in options:
        return options[OWN_VALUES].help
    return f"Optional: name=value for {', '.join(options)}"


def _read_values(
    system: AnySystem, text: str, given: Mapping[str, Any], context: EditContext
) -> dict[str, Any]:
    options = options_of(system)
    if not text.strip():
        return {}
    if OWN_VALUES in options:
        typed = set(map(fold, _made(system, {OWN_VALUES: text}, context).field_names()))
        pairs = _OWN_PAIR.finditer(given.get(OWN_VALUES, ""))
        return {OWN_VALUES: " ".join([*(p[0] for p in pairs if fold(p[1]) not in typed), text])}
    stray, *parts = _KEY.split(text.strip(" ,;"))
    if stray:
        raise Refusal(
            f"I cannot read {quoted(stray, 40)}. Write `name=value` for any of {listing(options)}."
        )
    values = {}
    for word, value in zip(parts[::2], parts[1::2], strict=True):
        key = find(word, options, f"value of a new {system.title} character")
        if key in values:
            raise Refusal(f"`{key}` is given twice.")
        values[key] = read_value(key, options[key], value)
    return values


def read_value(key: str, param: Param, text: str) -> Any:
    if param.choices or param.type is bool:
        return find_value(text, param.choices or SWITCH, f"value of `{key}`")
    if param.type is int:
        return whole_number(text, f"`{key}`", *param.range or (-_MOST, _MOST))
    return text
