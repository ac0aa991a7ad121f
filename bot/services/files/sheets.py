"""`/sheet export` and `/sheet import`."""

import base64
from dataclasses import replace
from functools import partial

from bot.engine.sheet import AnySheet, EditContext
from bot.engine.system import AnySystem
from bot.errors import Refusal
from bot.services import in_worker
from bot.services.call import Call, Caller, Services
from bot.services.characters import sheets
from bot.services.encounter import beasts, roster
from bot.services.encounter.versions import as_stored, stored_sheet
from bot.services.encounter.write_back import dump_sheet
from bot.services.files import foreign, schemas
from bot.services.files.schemas import SHEET_LIMITS, CharacterEntry, Draft, Order, SheetFile
from bot.services.reply import File, Reply
from bot.storage import characters, encounters, goods, macros, portraits
from bot.storage.characters import Character
from bot.storage.macros import Holder
from bot.text import bold, clean_name, fold


async def export_sheet(call: Call, name: str | None = None) -> Reply:
    character = await roster.choose(call, name, as_gm=True)
    data = schemas.write_file(SheetFile(**vars(await entry_of(call, character))))
    return Reply(
        f"📄 {bold(character.name)}. `/sheet import` reads this file in any server.",
        private=True,
        files=[File(f"{schemas.file_name(character.name)}.json", data)],
    )


async def entry_of(call: Call, character: Character) -> CharacterEntry:
    live = await roster.live_character(call, character)
    sheet = live.sheet
    if live.encounter is not None and live.encounter.fight.exhibition:
        sheet = stored_sheet(live.system, character)  # An exhibition's wounds are not kept.
    sheet = as_stored(live.system, character, sheet)
    sheet.listed_goods().clear()  # What they started with is counted among their goods.
    entry = entry_from(live.system, character.name, character.npc, sheet)
    entry.goods = character.goods
    [entry.macros] = await macros.held_by(call.tx, _holder(character))
    if image := await portraits.of(call.tx, character.id):
        entry.portrait = base64.b64encode(image).decode()
    if beasts.holds(call, character):
        entry.orders = [Order.of(order) for order in character.orders]
    return entry


def entry_from(system: AnySystem, name: str, npc: bool, sheet: AnySheet) -> CharacterEntry:
    data = sheet.model_dump(mode="json")
    return CharacterEntry(
        system=system.name, name=name, npc=npc, sheet_format=data.pop("format"), **data
    )


async def import_sheet(
    services: Services,
    caller: Caller,
    data: bytes,
    name: str | None = None,
    overwrite: bool = False,
    adult: bool = False,
) -> Reply:
    """A worker reads and checks the file, and only then is the write lock taken."""
    checked = await in_worker.read(services, caller, partial(_check, data, name, adult))
    return await services.write(caller, partial(_store, *checked, overwrite))


async def _check(
    data: bytes, name: str | None, adult: bool, call: Call
) -> tuple[SheetFile, Draft, dict[str, str]]:
    try:
        file = schemas.read_file(SheetFile, data, SHEET_LIMITS)
    except Refusal:
        foreign.refuse_as_sheet(data)
        raise
    file.name = file.name if name is None else clean_name(name)
    system = importable_system(call, file.system, adult)
    context = EditContext(call.options(system), file.npc, call.runs_campaign)
    return file, schemas.draft(system, file, context), call.server.installed


def importable_system(call: Call, typed: str, adult: bool) -> AnySystem:
    system = call.find_system(typed)
    if system.adults_only and not adult:
        raise Refusal(
            "Characters in this game are adults. Confirm that with `adult:True` to import the file."
        )
    return system


async def _store(
    file: SheetFile, draft: Draft, games: dict[str, str], overwrite: bool, call: Call
) -> Reply:
    call.require_games(games)
    system = call.find_system(file.system)
    owned = await characters.owned_by(call.tx, call.guild_id, call.user_id)
    character = next((each for each in owned if fold(each.name) == fold(file.name)), None)
    if character is None:
        character = await sheets.store_new(call, system, file.name, draft.sheet, file.npc)
        await goods.save(call.tx, character, draft.goods)
        lines = [f"📄 {bold(character.name)} is imported."]
    else:
        await _require_replaceable(call, character, system, file.npc, overwrite)
        await _keep_as_deleted(call, character)
        await characters.save_sheet(call.tx, character, dump_sheet(draft.sheet))
        lines = [
            f"📄 {bold(character.name)} is replaced by the file.",
            "-# To have the old sheet back: `/sheet rename` this one, then `/sheet restore`.",
        ]
        if draft.goods != character.goods:
            lines.append("-# They keep the possessions that they have, and not the file's.")
    character.orders = draft.orders
    await characters.save(call.tx, character)
    await macros.add(call.tx, _holder(character), draft.macros)
    if draft.portrait:
        await portraits.save(call.tx, {character.id: draft.portrait})
    if draft.adjustments:
        lines.append(f"Brought within the build: {', '.join(draft.adjustments)}.")
    card = sheets.sheet_card(await roster.live_character(call, character))
    return Reply("\n".join(lines), private=character.npc, card=card, portrait=draft.portrait)


async def _require_replaceable(
    call: Call, character: Character, system: AnySystem, npc: bool, overwrite: bool
) -> None:
    taken = f"You already have a character called {bold(character.name)}"
    if (character.system, character.npc) != (system.name, npc):
        raise Refusal(f"{taken}, of another kind. Import this one under another `name`.")
    if not overwrite:
        raise Refusal(f"{taken}. Give another `name`, or `replace:True` to overwrite them.")
    if await encounters.live_seat(call.tx, call.guild_id, character.id):
        raise Refusal(f"{bold(character.name)} is in an encounter. `/encounter leave` it first.")


async def _keep_as_deleted(call: Call, character: Character) -> None:
    """The old sheet is deleted as a copy, so the character keeps its id and its campaigns."""
    old = replace(character, id=0, offered_to=None, lent_to=None, deleted_at=call.now)
    await characters.save(call.tx, old)
    await portraits.save(call.tx, {old.id: await portraits.of(call.tx, character.id)})
    [held] = await macros.held_by(call.tx, _holder(character))
    await macros.remove(call.tx, _holder(character), *held)
    await macros.add(call.tx, _holder(old), held)


def _holder(character: Character) -> Holder:
    return Holder("character", character.id, character.guild_id)
