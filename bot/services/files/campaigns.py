"""`/campaign export` and `/campaign import`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import count

from bot.engine.options import Options, OptionValue, in_force, spell
from bot.engine.sheet import EditContext
from bot.engine.system import AnySystem
from bot.errors import Refusal
from bot.services import campaigns, in_worker
from bot.services.call import Call, Caller, Services
from bot.services.characters import sheets
from bot.services.encounter import model as fights
from bot.services.encounter import roster
from bot.services.encounter.write_back import dump_sheet
from bot.services.files import schemas
from bot.services.files import sheets as sheet_files
from bot.services.files.parse import refusal
from bot.services.files.schemas import CAMPAIGN_LIMITS, CampaignFile, Draft, Member, Order, naming
from bot.services.play import history
from bot.services.reply import Card, File, Reply, attachment, mention
from bot.storage import campaigns as stored
from bot.storage import characters, encounters, importing, macros, portraits
from bot.storage.campaigns import Campaign, TableState
from bot.storage.characters import Character
from bot.storage.encounters import EncounterRow
from bot.storage.macros import Holder
from bot.text import MAX_NAME, bold, fold, plural

_BETWEEN = "\n---\n\n"


async def fought_in(call: Call) -> set[int]:
    """The channels and threads that hold this campaign's encounters."""
    return {row.channel_id for row in await _encounters(call)}


async def export_campaign(call: Call, readable: Mapping[int, bool | None], room: int) -> Reply:
    """`readable` says which channels the caller can read, with None for deleted ones."""
    campaign = campaigns.here(call)
    file = await _file_of(call, campaign)
    data, stem = schemas.write_file(file), schemas.file_name(campaign.name)
    if len(data) > room:
        raise Refusal("These sheets pass this server's upload limit. `/sheet export` takes each.")
    rows = await _encounters(call)
    texts = [t for row in rows if (t := await _transcript(call, row, readable.get(row.channel_id)))]
    packed, kept = pack(stem, texts, room - len(data))
    lines = [
        f"📦 {bold(campaign.name)}: its rules, {plural(len(file.characters), 'sheet')} and "
        f"{plural(kept, 'transcript')}, as far as you may see them.",
        "`/campaign import` reads the JSON file in any server.",
    ]
    if kept < len(texts):
        lines.append(f"The oldest {len(texts) - kept} did not fit: use `/encounter log` in each.")
    if len(texts) < len(rows):
        lines.append(
            f"Left out: {plural(len(rows) - len(texts), 'transcript')} closed to you here."
        )
    if call.runs_campaign:
        lines.append("-# These files hold the GM's secrets too. Read them before you share them.")
    return Reply("\n".join(lines), private=True, files=[File(f"{stem}.json", data), *packed])


def pack(stem: str, texts: list[str], room: int) -> tuple[list[File], int]:
    """Markdown if it fits, else zipped, else the newest that do; and how many those are."""
    while texts:
        file = attachment(f"{stem}-transcripts.md", _BETWEEN.join(texts).encode(), room)
        if len(file.data) <= room:
            return [file], len(texts)
        texts = texts[max(1, len(texts) - len(texts) * room // len(file.data)) :]
    return [], 0


async def _encounters(call: Call) -> list[EncounterRow]:
    channels = await stored.channels(call.tx, campaigns.here(call))
    return await encounters.fought_under(call.tx, call.guild_id, channels)


async def _transcript(call: Call, row: EncounterRow, readable: bool | None) -> str | None:
    if readable is False or not call.allows(row.system):
        return None
    encounter = await fights.load(call, row)
    # Nobody can tell who could read a deleted channel, so only those who took part get it.
    if readable is None and not (encounter.viewer.seats or row.starter_id == call.user_id):
        return None
    return await history.transcript(encounter, encounter.viewer)


async def _file_of(call: Call, campaign: Campaign) -> CampaignFile:
    system = call.system(campaign.system)
    cast = [
        c for c in await roster.brought(call) if call.runs_campaign or c.owner_id == call.user_id
    ]
    if call.runs_campaign:
        cast += [each for each in await roster.mine(call, system) if each.npc]
    table = await stored.table_state(call.tx, call.guild_id, call.scope, system.name)
    [shared] = await macros.held_by(call.tx, Holder("campaign", campaign.id, call.guild_id))
    members = [
        Member(**vars(await sheet_files.entry_of(call, each)), owner=str(each.owner_id))
        for each in cast
    ]
    # Unchecked, so that a campaign past the import's limits can still be saved.
    return CampaignFile.model_construct(
        name=campaign.name,
        system=system.name,
        options=dict(call.options(system)),
        deadline_hours=campaign.deadline_hours,
        then=campaign.on_deadline,  # type: ignore[arg-type]
        macros=shared,
        table=table.numbers,
        gm_orders=[Order.of(order) for order in table.gm_orders if call.user_id in campaign.gm_ids],
        characters=members,
    )


@dataclass
class _Checked:
    file: CampaignFile
    options: dict[str, OptionValue]
    table: TableState
    drafts: list[Draft]


async def import_campaign(
    services: Services, caller: Caller, data: bytes, name: str | None = None, adult: bool = False
) -> Reply:
    checked = await in_worker.read(services, caller, partial(_check, data, name, adult))
    return await services.write(caller, partial(_store, checked))


async def _check(data: bytes, name: str | None, adult: bool, call: Call) -> _Checked:
    campaigns.require_organiser(call)
    file = schemas.read_file(CampaignFile, data, CAMPAIGN_LIMITS)
    file.name = name or file.name
    named = dict.fromkeys([file.system, *(member.system for member in file.characters)])
    systems = {typed: sheet_files.importable_system(call, typed, adult) for typed in named}
    system = systems[file.system]
    options = _read_options(system, file.options)
    if (file.table or file.gm_orders) and not system.keeps_table:
        raise Refusal(f"{system.title} has no `table` or `gm_orders`. Take them out.")
    gm_orders = schemas.read_orders(system, file.gm_orders, ("gm_orders",), for_gm=True)
    table = TableState({key.lower(): number for key, number in file.table.items()}, gm_orders)
    schemas.read_macros(file.macros, (), ("macros",))
    drafts = []
    for index, member in enumerate(file.characters):
        game = systems[member.system]
        rules = in_force(game.options, options if game is system else {})
        context = EditContext(rules, member.npc, by_gm=True)
        try:
            drafts.append(schemas.draft(game, member, context, ("characters", index)))
        except Refusal as refused:
            raise Refusal(f"In the sheet of {bold(member.name)}: {refused}") from None
    return _Checked(file, options, table, drafts)


def _read_options(system: AnySystem, typed: Options) -> dict[str, OptionValue]:
    options = {}
    for name, value in typed.items():
        with naming(("options", name)):
            option = system.find_option(name)
            chosen = option.read(spell(value))
        if option.name in options:
            raise refusal(("options", option.name), "is given twice. Keep one.")
        options[option.name] = chosen
    return options


async def _store(checked: _Checked, call: Call) -> Reply:
    file = checked.file
    system = call.find_system(file.system)
    campaign = await campaigns.found(call, file.name, system.name)
    campaign.options = dict(checked.options)
    with naming(("deadline_hours",)):
        await campaigns.set_deadline(call, file.deadline_hours or 0, file.then)
    await macros.add(call.tx, Holder("campaign", campaign.id, call.guild_id), file.macros)
    if system.keeps_table:
        await stored.save_table_state(
            call.tx, call.guild_id, call.scope, system.name, checked.table
        )
    owned = await characters.owned_by(call.tx, call.guild_id, call.user_id)
    if len(owned) + len(file.characters) > sheets.MAX_SHEETS:
        raise Refusal(
            f"That would give you more than {sheets.MAX_SHEETS} sheets, the most allowed."
        )
    taken = {fold(each.name) for each in owned}
    latest = max((each.chosen for each in owned), default=0)
    public: list[str] = []
    secret: list[str] = []
    cast = []
    for member, draft in zip(file.characters, checked.drafts, strict=True):
        character = _character(call, member, draft, _unused(member.name, taken))
        if character.offered_to is None:
            character.chosen = latest = latest + 1
        cast.append((character, draft.macros))
        (secret if member.npc else public).append(_line(character, member, draft))
    await importing.add_characters(call.tx, cast, call.scope)
    drawn = zip(cast, checked.drafts, strict=True)
    await portraits.save(call.tx, {each.id: draft.portrait for (each, _), draft in drawn})
    text = f"📦 {bold(campaign.name)} is imported here, with {mention(call.user_id)} as GM."
    if any(_heir(call, member) for member in file.characters):
        text += "\nPlayers: take your character with `/sheet accept`, then `/sheet use` it here."
    return Reply(
        call.with_warning(text),
        card=Card("Characters", public, system.title) if public else None,
        whisper=Reply(private=True, card=Card("Your NPCs", secret)) if secret else None,
    )


def _heir(call: Call, member: Member) -> int | None:
    owner = int(member.owner or call.user_id)
    return None if member.npc or owner == call.user_id else owner


def _character(call: Call, member: Member, draft: Draft, name: str) -> Character:
    """A file can name anyone, so the importer holds each sheet until its player accepts it."""
    if fold(name) in sheets.GM_NAMES:
        raise Refusal(f"The name {bold(name)} would read as the GM's own words. Choose another.")
    system, sheet = call.find_system(member.system).name, dump_sheet(draft.sheet)
    character = Character(call.guild_id, call.user_id, system, name, member.npc, sheet)
    character.orders, character.offered_to = draft.orders, _heir(call, member)
    return character


def _unused(name: str, taken: set[str]) -> str:
    numbered = (f"{name[: MAX_NAME - 4].rstrip()} {number}" for number in count(2))
    if fold(name) in taken:
        name = next(each for each in numbered if fold(each) not in taken)
    taken.add(fold(name))
    return name


def _line(character: Character, member: Member, draft: Draft) -> str:
    notes = [f"renamed from {bold(member.name)}"] if character.name != member.name else []
    if character.offered_to is not None:
        notes.append(f"on offer to {mention(character.offered_to)}")
    return " · ".join([bold(character.name), *notes, *draft.adjustments])
