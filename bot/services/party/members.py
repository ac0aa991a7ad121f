"""Whom a name means at this table, and what the caller may know of them."""

from typing import Any

from bot.engine import EVERYONE, Suggestion
from bot.errors import Refusal
from bot.services import campaigns
from bot.services.call import Call
from bot.services.encounter import beasts, roster
from bot.storage.characters import Character
from bot.storage.story import Passage
from bot.text import candidates, find, fold, hint, quoted

STASH = "stash"
MAX_NAMED = 50
_WHOLE_PARTY = (EVERYONE, "party", "everyone")


async def party(call: Call) -> list[Character]:
    if call.campaign is not None:
        campaigns.here(call)
    return await roster.brought(call)


async def named(call: Call, name: str) -> Character:
    """One of the party, or else of the caller's own or their bestiary's."""
    members, own = await party(call), await roster.mine(call)
    everyone = {each.id: each for each in [*members, *own]}.values()
    found = candidates(name, everyone, roster.name_of)
    if all(fold(each.name) != fold(name) for each in found):
        shared = await beasts.called(call, name)
        found = [each for each in shared if fold(each.name) == fold(name)] or found or shared
    if not found:
        near = hint(name, dict.fromkeys(map(roster.name_of, everyone)))
        raise Refusal(f"There is no character called {quoted(name)} here.{near}")
    found = [each for each in found if each in members] or found
    if len(found) > 1 and len({fold(each.name) for each in found}) == 1:
        raise Refusal(f"Several here are called {quoted(name)}. One needs `/sheet rename`.")
    return find(name, found, "character", roster.name_of)


async def split(call: Call, names: str) -> list[str]:
    """A name may itself hold commas."""
    if any(fold(each.name) == fold(names) for each in await party(call)):
        return [names]
    parts = [part.strip() for part in names.split(",") if part.strip()]
    if not 1 <= len(parts) <= MAX_NAMED:
        raise Refusal(f"Name from 1 to {MAX_NAMED} characters, with commas between, or `all`.")
    return parts


async def several(call: Call, names: list[str]) -> list[Character]:
    members, found = await party(call), []
    for name in names:
        if fold(name) not in _WHOLE_PARTY or any(fold(c.name) == fold(name) for c in members):
            found.append(await named(call, name))
        elif not members:
            raise Refusal("Nobody has brought a character here yet. `/sheet use` brings one.")
        else:
            found += members
    return list({each.id: each for each in found}.values())


async def own(call: Call) -> Character:
    """The one in use. An NPC counts only if it was chosen, since the table will read its name."""
    character = await roster.choose(call, None)
    if character.npc:
        character = await roster.usual(call, await roster.mine(call), npcs=False) or character
    await roster.require_chosen(call, character, "from")
    return character


def is_stash(name: str) -> bool:
    return fold(name) in (STASH, "thestash")


def is_open(call: Call, character: Character) -> bool:
    """Whether the whole table may read the sheet of this member of the party."""
    return call.campaign is not None and call.campaign.open_sheets and not character.npc


def may_read(call: Call, character: Character) -> bool:
    return beasts.holds(call, character) or call.runs_campaign or is_open(call, character)


def passage_about(
    call: Call, kind: str, text: str, cast: list[Character], secret: bool, **more: Any
) -> Passage:
    """Behind the strictest gate of anyone in it."""
    passage = call.new_passage(kind, text, readers=[] if secret else None, **more)
    for character in cast:
        if passage.system is None or call.system(character.system).adults_only:
            passage.system = character.system
    return passage


async def suggest_own(call: Call) -> list[Suggestion]:
    shared = [Suggestion(each.name, "bestiary") for each in await beasts.names(call)]
    return [Suggestion(each.name) for each in await roster.mine(call)] + shared


async def suggest(call: Call, *words: str) -> list[Suggestion]:
    notes = {EVERYONE: "the whole party", STASH: "shared by the party"}
    usable = [word for word in words if word != STASH or call.campaign is not None]
    names = [Suggestion(each.name) for each in await party(call)]
    return [Suggestion(word, notes.get(word, "spend or drop it")) for word in usable] + names
