"""`/campaign export` and `/campaign import`."""

import time
from dataclasses import dataclass
from functools import partial
from itertools import count

from bot import workers
from bot.engine.options import Options, OptionValue, in_force, spell
from bot.engine.sheet import EditContext
from bot.engine.system import AnySystem
from bot.errors import Refusal
from bot.parsing import Path, refusal
from bot.services import campaigns, in_worker
from bot.services.call import Call, Caller, Services
from bot.services.characters import sheets
from bot.services.encounter import roster
from bot.services.encounter.write_back import dump_sheet
from bot.services.files import games, keepers, schemas
from bot.services.files import sheets as sheet_files
from bot.services.files import story as story_files
from bot.services.files.schemas import (
    CAMPAIGN_LIMITS,
    CampaignFile,
    CharacterEntry,
    Draft,
    Member,
    Order,
    naming,
)
from bot.services.games import installing
from bot.services.play import history
from bot.services.reply import Card, File, Reply, attachment, mention
from bot.services.story import page, sight, whole
from bot.storage import campaigns as stored
from bot.storage import characters, goods, importing, macros, portraits, story
from bot.storage.campaigns import Campaign, TableState
from bot.storage.characters import Character
from bot.storage.macros import Holder
from bot.text import MAX_NAME, bold, fold, plural

_BETWEEN = "\n---\n\n"
_PAGE_BY = workers.SECONDS * 2 / 3
"""Seconds into an export at which the page stops growing, so that the worker still finishes."""


async def played_in(call: Call) -> set[int]:
    """The channels and threads that hold this campaign's encounters and its story."""
    told = await story.channels_of(call.tx, campaigns.here(call).id)
    return told | {row.channel_id for row in await sight.fought(call)}


async def export_campaign(
    call: Call, readable: sight.Readable, room: int, audiences: story_files.Audiences | None = None
) -> Reply:
    campaign = campaigns.here(call)
    until = time.process_time() + _PAGE_BY
    file = await _file_of(call, campaign)
    data, stem = schemas.write_file(file), schemas.file_name(campaign.name)
    saved = attachment(f"{stem}.json", data, room)
    if len(saved.data) > room:
        raise Refusal("These sheets pass this server's upload limit. `/sheet export` takes each.")
    rows = await sight.fought(call)
    seen = [each for row in rows if (each := await sight.fight(call, row, readable))]
    texts = [await history.transcript(each, each.viewer) for each in seen]
    tale = await whole.gather(call, readable, seen)
    spare = min(room // 3, room - len(saved.data), (CAMPAIGN_LIMITS.kilobytes << 10) - len(data))
    file.story, file_is_cut = story_files.entries(call, tale.told, audiences or {}, spare)
    data = schemas.write_file(file)
    saved = attachment(f"{stem}.json", data, room)
    room -= len(saved.data)
    web = page.build(
        campaign.name,
        tale.told,
        tale.transcripts,
        tale.portraits,
        room * 2 // 3,
        tale.is_cut,
        until,
    )
    pages = [File(f"{stem}-story.html", web.data)] if len(web.data) <= room else []
    packed, kept = pack(stem, texts, room - sum(len(each.data) for each in pages))
    lines = [
        f"📦 {bold(campaign.name)}: its rules, {plural(len(file.characters), 'sheet')} and "
        f"{plural(kept, 'transcript')}, with its story, as far as you may see them.",
        "`/campaign import` reads the JSON file in any server.",
        *await keepers.summary(call, file),
    ]
    if file.rule_files:
        lines.append("It holds its rule file too, which a server manager's import installs.")
    if pages:
        lines.append("Open the HTML file in a browser to read the story.")
    if web.is_cut:
        lines.append("The story is too long for one page, which keeps the newest part.")
    if file_is_cut or tale.is_cut:
        lines.append(f"The JSON file keeps the newest {plural(len(file.story), 'passage')}.")
    if len(data) > CAMPAIGN_LIMITS.kilobytes * 1024:
        lines.append(f"⚠️ An import takes {CAMPAIGN_LIMITS.kilobytes:,} KB, and this holds more.")
    if kept < len(texts):
        lines.append(f"The oldest {len(texts) - kept} did not fit: use `/encounter log` in each.")
    if len(texts) < len(rows):
        lines.append(
            f"Left out: {plural(len(rows) - len(texts), 'transcript')} closed to you here."
        )
    if call.runs_campaign:
        lines.append("-# These files hold the GM's secrets too. Read them before you share them.")
    elif any(each.readers is not None for each in tale.told):
        lines.append("-# The page holds your secrets too. Read it before you share it.")
    return Reply("\n".join(lines), private=True, files=[saved, *packed, *pages])


def pack(stem: str, texts: list[str], room: int) -> tuple[list[File], int]:
    """Markdown if it fits, else zipped, else the newest that do; and how many those are."""
    while texts:
        file = attachment(f"{stem}-transcripts.md", _BETWEEN.join(texts).encode(), room)
        if len(file.data) <= room:
            return [file], len(texts)
        texts = texts[max(1, len(texts) - len(texts) * room // len(file.data)) :]
    return [], 0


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
    beasts = await keepers.beasts_of(call)
    played = [system.name, *(each.system for each in [*members, *beasts])]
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
        open_sheets=campaign.open_sheets,
        stash=await goods.in_stash(call.tx, campaign),
        characters=members,
        clocks=await keepers.clocks_of(call),
        bestiary=beasts,
        rule_files=games.texts_of(call, played),
    )


@dataclass
class _Checked:
    file: CampaignFile
    options: dict[str, OptionValue]
    table: TableState
    drafts: list[Draft]
    kept: keepers.Kept
    plans: list[installing.Plan]
    games: dict[str, str]
    """The server's own, once those plans are carried out."""


async def import_campaign(
    services: Services,
    caller: Caller,
    data: bytes,
    name: str | None = None,
    adult: bool = False,
    rules: games.Version | None = None,
) -> Reply:
    checked = await in_worker.read(services, caller, partial(_check, data, name, adult, rules))
    return await services.write(caller, partial(_store, checked))


async def _check(
    data: bytes, name: str | None, adult: bool, version: games.Version | None, call: Call
) -> _Checked:
    campaigns.require_organiser(call)
    file = schemas.read_file(CampaignFile, data, CAMPAIGN_LIMITS)
    file.name = name or file.name
    plans = await games.check(call, file.rule_files, version)
    named = dict.fromkeys(
        [file.system, *(member.system for member in [*file.characters, *file.bestiary])]
    )
    systems = {typed: sheet_files.importable_system(call, typed, adult) for typed in named}
    system = systems[file.system]
    options = _read_options(system, file.options)
    if (file.table or file.gm_orders) and not system.keeps_table:
        raise Refusal(f"{system.title} has no `table` or `gm_orders`. Take them out.")
    gm_orders = schemas.read_orders(system, file.gm_orders, ("gm_orders",), for_gm=True)
    table = TableState({key.lower(): number for key, number in file.table.items()}, gm_orders)
    schemas.read_macros(file.macros, (), ("macros",))
    story_files.check(file.story)
    file.stash = schemas.read_goods(file.stash, ("stash",))

    def draft(member: CharacterEntry, path: Path) -> Draft:
        game = systems[member.system]
        rules = in_force(game.options, options if game is system else {})
        context = EditContext(rules, member.npc, by_gm=True)
        try:
            return schemas.draft(game, member, context, path)
        except Refusal as refused:
            raise Refusal(f"In the sheet of {bold(member.name)}: {refused}") from None

    drafts = [draft(each, ("characters", index)) for index, each in enumerate(file.characters)]
    kept = keepers.check(call, file, draft)
    return _Checked(file, options, table, drafts, kept, plans, call.server.installed)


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
    for plan in checked.plans:
        await installing.store(call, plan)
    call.require_games(checked.games)
    system = call.find_system(file.system)
    campaign = await campaigns.found(call, file.name, system.name)
    campaign.options = dict(checked.options)
    campaign.open_sheets = file.open_sheets
    await goods.save(call.tx, campaign, file.stash)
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
    await story_files.store(call, file.story)
    drawn = zip(cast, checked.drafts, strict=True)
    await portraits.save(call.tx, {each.id: draft.portrait for (each, _), draft in drawn})
    text = f"📦 {bold(campaign.name)} is imported here, with {mention(call.user_id)} as GM."
    for plan in checked.plans:
        text += f"\n🎲 {bold(plan.game.title)} is installed in this server, from the same file."
    if any(_heir(call, member) for member in file.characters):
        text += "\nPlayers: take your character with `/sheet accept`, then `/sheet use` it here."
    reply = Reply(
        call.with_warning(text),
        card=Card("Characters", public, system.title) if public else None,
        whisper=Reply(private=True, card=Card("Your NPCs", secret)) if secret else None,
    )
    return await keepers.store(call, checked.kept, reply)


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
    character.goods = draft.goods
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
