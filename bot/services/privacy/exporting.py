"""`/privacy export`: one file for every server, with nobody else's secrets in it."""

import base64
import json
from datetime import UTC, datetime
from typing import Any

from bot.engine import AnySeat, Viewer
from bot.services.call import NO_SERVER, Call
from bot.services.encounter.log_entry import Entry, read
from bot.services.reply import Reply, whole_attachment
from bot.storage import encounters, erasure, log, portraits, rule_files, story
from bot.storage.encounters import EncounterRow
from bot.text import plain

FORMAT = 1
FILE_NAME = "turnkeeper-data.json"
MAX_BYTES = 8 << 20

Record = dict[str, Any]


class _Export:
    def __init__(self, call: Call, own_games: set[str]) -> None:
        self.call = call
        self.known = {*call.services.systems, *own_games}
        self.withheld = False
        self.sections: dict[str, list[Record]] = {}

    def shows(self, system_name: str | None, adult: bool = False) -> bool:
        """A game that this program does not know might be one for adults."""
        if system_name is not None:
            adult = adult or system_name not in self.known or self.call.is_for_adults(system_name)
        hidden = adult and not self.call.place.adult
        self.withheld |= hidden
        return not hidden

    def add(self, section: str, guild_id: int, **record: Any) -> None:
        # Ids are text, because many JSON readers round numbers this long.
        server = None if guild_id == NO_SERVER else str(guild_id)
        self.sections.setdefault(section, []).append({"server": server, **record})


async def export(call: Call, room: int) -> Reply:
    guild_ids = await erasure.guilds_of(call.tx, call.user_id)
    found = _Export(call, await rule_files.names_in(call.tx, guild_ids))
    rows = await erasure.rows_of(call.tx, call.user_id)
    _add_sheets(found, rows["characters"], rows["macros"], rows["sheet_edits"])
    images = await portraits.owned_by(call.tx, call.user_id)
    for row in rows["characters"]:
        if image := images.get(row["id"]):
            webp = base64.b64encode(image).decode()
            found.add("portraits", row["guild_id"], character=row["name"], webp=webp)
    _add_backgrounds(found, rows["backgrounds"], room // 3)
    _add_rolls(found, rows["rolls"])
    await _add_story(found, rows["story"])
    for row in rows["absences"]:
        found.add("absences", row["guild_id"], until=_time(row["until"]))
    for guild_id, system, name in await erasure.borrowed_by(call.tx, call.user_id):
        if found.shows(system):
            found.add("lent_to_you", guild_id, name=name, system=system)
    for row in rows["drafts"]:
        if found.shows(row["system"]):
            found.add("unsent_commands", row["guild_id"], **json.loads(row["data"]))
    await _add_campaigns(found, rows["sheet_changes"])
    for guild_id, encounter_id in await erasure.encounters_of(call.tx, call.user_id):
        encounter = await encounters.by_id(call.tx, guild_id, encounter_id)
        if encounter is not None and found.shows(encounter.system):
            await _add_encounter(found, encounter)
    heading = {"format": FORMAT, "user": str(call.user_id), "exported": _time(call.now)}
    text = "📦 What I store about you, in every server."
    if found.withheld:
        text += (
            "\n-# Some of it can only be exported in an age-restricted channel, and is left out."
        )
    elif not found.sections:
        text = "📦 I store nothing about you."
    data = json.dumps(heading | found.sections, ensure_ascii=False, indent=1).encode()
    return Reply(text, private=True, files=[whole_attachment(FILE_NAME, data, room)])


def _add_sheets(
    found: _Export, characters: list[Record], macros: list[Record], edits: list[Record]
) -> None:
    undoable: dict[int, list[Record]] = {}
    for edit in edits:
        undoable.setdefault(edit["character_id"], []).append(
            {
                "at": _time(edit["at"]),
                "text": plain(edit["text"]),
                "before": json.loads(edit["before"]),
            }
        )
    held: dict[int | None, dict[str, str]] = {}
    for macro in macros:
        held.setdefault(macro["character_id"], {})[macro["name"]] = macro["dice"]
    for name, dice in held.get(None, {}).items():
        found.add("macros", NO_SERVER, name=name, dice=dice)
    for row in characters:
        if found.shows(row["system"]):
            found.add(
                "characters",
                row["guild_id"],
                **{key: row[key] for key in ("name", "system", "npc", "orders", "goods")},
                deleted=_time(row["deleted_at"]),
                lent_to=row["lent_to"] and str(row["lent_to"]),
                sheet=json.loads(row["sheet"]),
                macros=held.get(row["id"], {}),
                edits=undoable.get(row["id"], []),
            )


def _add_backgrounds(found: _Export, rows: list[Record], room: int) -> None:
    """The older ones are listed without their images if the file would be too large."""
    for row in reversed(rows):
        room -= len(row["image"])
        jpeg = base64.b64encode(row["image"]).decode() if room >= 0 else None
        found.add("map_backgrounds", row["guild_id"], jpeg=jpeg)


def _add_rolls(found: _Export, rolls: list[Record]) -> None:
    for row in rolls:
        if found.shows(row["system"], row["adult"]):
            found.add(
                "rolls",
                row["guild_id"],
                channel=str(row["channel_id"]),
                at=_time(row["at"]),
                character=row["speaker"],
                secrecy=row["secrecy"],
                text=plain(row["text"]),
            )


async def _add_story(found: _Export, own: list[Record]) -> None:
    for each in (story.Passage(**row) for row in own):
        if found.shows(each.system, each.adult):
            typed = each.kind in (story.POST, story.SCENE)
            found.add(
                "story",
                each.guild_id,
                channel=str(each.channel_id),
                at=_time(each.at),
                kind=each.kind,
                character=each.speaker,
                text=each.text if typed else plain(each.text),
                rolls=[plain(line) for line in each.rolls],
                secret=each.readers is not None,
                undone=each.undone,
            )
    for each in await story.shared_with(found.call.tx, found.call.user_id):
        if found.shows(each.system, each.adult):
            where = str(each.channel_id)
            found.add("secrets_told_to_you", each.guild_id, channel=where, at=_time(each.at))


async def _add_campaigns(found: _Export, changes: list[Record]) -> None:
    tx = found.call.tx
    for each in await erasure.campaigns_of(tx, found.call.user_id):
        if found.shows(each.system):
            found.add("campaigns_run", each.guild_id, name=each.name, system=each.system)
    for change in changes:
        if found.shows(await erasure.system_of(tx, change["character_id"])):
            text = plain(change["text"])
            found.add("changes_as_gm", change["guild_id"], at=_time(change["at"]), text=text)


async def _add_encounter(found: _Export, row: EncounterRow) -> None:
    """Read as a player, even for a GM, and without the log's raw dice, which may be hidden."""
    tx, user_id = found.call.tx, found.call.user_id
    seats = await encounters.seats_of(tx, row)
    viewer = Viewer(frozenset(id for id, seat in seats.items() if seat.user_id == user_id))
    steps = []
    async for step in log.every_entry(tx, row):
        events = Entry.of(step).events
        own = [event for event in events if step.actor_id == user_id or event.seat in viewer.seats]
        if lines := read(own, viewer):
            text = plain("\n".join(lines))
            steps.append({"at": _time(step.at), "undone": step.undone, "text": text})
    system = await found.call.system_of(row, leaving=True)
    fight = system.fight_type.model_validate_json(row.state)
    found.add(
        "encounters",
        row.guild_id,
        channel=str(row.channel_id),
        system=row.system,
        started=_time(row.started_at),
        started_by_you=row.starter_id == user_id,
        seats=[_seat(seat) for seat in fight.seats if seat.id in viewer.seats],
        steps=steps,
    )


def _seat(seat: AnySeat) -> Record:
    """Another GM may have changed an NPC copy in secret since."""
    if seat.npc:
        return {"name": seat.name}
    queued = seat.queued and {"move": seat.queued.text, "say": seat.queued.say}
    return {"name": seat.name, "sheet": seat.sheet.model_dump(mode="json"), "queued": queued}


def _time(at: int | None) -> str | None:
    return None if at is None else datetime.fromtimestamp(at, UTC).isoformat()
