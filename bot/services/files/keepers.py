"""The bestiary and the clocks in a campaign's file."""

import base64
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from bot.errors import Refusal
from bot.parsing import Path, refusal
from bot.services import campaigns, progress_clocks
from bot.services.bestiary.browsing import clean_notes
from bot.services.call import Call
from bot.services.characters.sheets import GM_NAMES
from bot.services.encounter import beasts
from bot.services.encounter.versions import stored_sheet
from bot.services.encounter.write_back import dump_sheet
from bot.services.files import sheets as sheet_files
from bot.services.files.schemas import (
    MAX_BEAST_PORTRAITS,
    Beast,
    CampaignFile,
    CharacterEntry,
    ClockEntry,
    Draft,
    Order,
    Prose,
    naming,
)
from bot.services.reply import Reply
from bot.storage import bestiary, importing, portraits
from bot.storage import progress_clocks as stored_clocks
from bot.storage.bestiary import Notes
from bot.storage.characters import Character
from bot.storage.progress_clocks import Clock
from bot.text import fold, plural


class Checked(NamedTuple):
    character: Character
    macros: dict[str, str]
    notes: Notes
    portrait: bytes | None


async def beasts_of(call: Call) -> list[Beast]:
    if (shelf := beasts.shelf(call)) is None:
        return []
    kept, entries = await bestiary.whole(call.tx, shelf), []
    drawn = await portraits.ids_owned_by(call.tx, bestiary.owner_id(shelf.campaign))
    ids = [each.id for each, _, _ in kept if each.id in drawn]
    images = await portraits.of_each(call.tx, ids[:MAX_BEAST_PORTRAITS])
    for each, macros, notes in kept:
        system = call.system(each.system)
        sheet = stored_sheet(system, each)
        sheet.listed_goods().clear()  # What it started with is counted among its goods.
        entry = sheet_files.entry_from(system, each.name, True, sheet)
        entry.goods = each.goods
        if image := images.get(each.id):
            entry.portrait = base64.b64encode(image).decode()
        entry.macros, entry.orders = macros, [Order.of(order) for order in each.orders]
        entries.append(Beast(**vars(entry), notes=Prose(notes)))
    return entries


async def clocks_of(call: Call) -> list[ClockEntry]:
    return [
        ClockEntry(name=each.name, segments=each.segments, filled=each.filled, secret=each.secret)
        for each in await progress_clocks.visible(call)
    ]


async def summary(call: Call, file: CampaignFile) -> list[str]:
    shelf = beasts.shelf(call)
    if shelf is None or not (kept := await bestiary.size(call.tx, shelf.campaign)):
        return []
    shut = kept - len(file.bestiary)
    left_out = f" Left out: {shut} of a game that is shut here." if shut else ""
    if _portraits_in(file) == MAX_BEAST_PORTRAITS:
        left_out += f" Only the first {MAX_BEAST_PORTRAITS} portraits are kept."
    return [f"It holds {plural(len(file.bestiary), 'NPC')} of the bestiary.{left_out}"]


def _portraits_in(file: CampaignFile) -> int:
    return sum(bool(each.portrait) for each in file.bestiary)


@dataclass
class Kept:
    """Ready to store, so that the writer has no sheet to dump and no text to fold."""

    beasts: list[Checked]
    clocks: list[ClockEntry]


def check(call: Call, file: CampaignFile, draft: Callable[[CharacterEntry, Path], Draft]) -> Kept:
    _require_distinct("clocks", (each.name for each in file.clocks))
    _require_distinct("bestiary", (each.name for each in file.bestiary))
    for index, clock in enumerate(file.clocks):
        if clock.filled > clock.segments:
            raise refusal(("clocks", index, "filled"), "is more than its `segments`.")
    if _portraits_in(file) > MAX_BEAST_PORTRAITS:
        raise refusal(("bestiary",), f"has over {MAX_BEAST_PORTRAITS} portraits. Take some out.")
    checked = []
    for index, beast in enumerate(file.bestiary):
        with naming(("bestiary", index)):
            if fold(beast.name) in GM_NAMES or not beast.npc:
                raise Refusal("It must be an NPC, with a name that does not read as the GM's.")
            notes = Notes.of(clean_notes(beast.notes))
        made, system = draft(beast, ("bestiary", index)), call.find_system(beast.system).name
        sheet = dump_sheet(made.sheet)
        character = Character(call.guild_id, 0, system, beast.name, True, sheet, made.orders)
        character.goods = made.goods
        checked.append(Checked(character, made.macros, notes, made.portrait))
    file.bestiary = []  # Or it would be sent back from the worker twice.
    return Kept(checked, file.clocks)


def _require_distinct(key: str, names: Iterable[str]) -> None:
    seen = set()
    for index, name in enumerate(map(fold, names)):
        if name in seen:
            raise refusal((key, index, "name"), "is given twice. Rename one.")
        seen.add(name)


async def store(call: Call, kept: Kept, reply: Reply) -> Reply:
    """Adds what only the importer may hear to the import's reply."""
    campaign = campaigns.here(call)
    for clock in kept.clocks:
        await stored_clocks.save(call.tx, Clock(call.guild_id, campaign.id, **vars(clock)))
    if kept.beasts:
        await shelve(call, kept.beasts)
        reply.whisper = reply.whisper or Reply(private=True)
        reply.whisper.text = f"📖 The bestiary has {plural(len(kept.beasts), 'NPC')}."
    return reply


async def shelve(call: Call, checked: list[Checked]) -> None:
    for character, *_ in checked:
        call.system(character.system)
        character.owner_id = bestiary.owner_id(campaigns.here(call))
    await importing.add_characters(call.tx, [(b.character, b.macros) for b in checked], None)
    await bestiary.save_notes(call.tx, [(b.character, b.notes) for b in checked])
    await portraits.save(call.tx, {b.character.id: b.portrait for b in checked})
