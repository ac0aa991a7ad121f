"""A spreadsheet, a file of monsters or a sheet, read into NPCs. It runs in a worker."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from bot import parsing
from bot.engine import AnySystem, EditContext, goods
from bot.engine.grid import column_name
from bot.engine.sheet import AnySheet
from bot.errors import Refusal
from bot.parsing import Limits
from bot.services.bestiary import keeping
from bot.services.call import Call
from bot.services.characters.sheets import GM_NAMES
from bot.services.encounter.write_back import dump_sheet
from bot.services.files import foreign, schemas, spreadsheet
from bot.services.files import sheets as sheet_files
from bot.services.files.keepers import Checked
from bot.services.files.monsters import formats
from bot.services.files.monsters import sheet as monsters
from bot.services.files.rows import BadCell, RowReader
from bot.storage.bestiary import Notes
from bot.storage.characters import Character
from bot.text import MAX_NAME, bold, clean_name, clip, escape, fold, mistyped, one_line, plural

LIMITS = Limits(kilobytes=4096, values=300_000)
MAX_NPCS = 1000
MAX_CELLS = 12_000
MAX_ENTRIES = 6000
"""Actions and traits in a file of monsters."""
_MOST_FAULTS = 10
_ACTIONS = (formats.ACTION, formats.BONUS, formats.REACTION)


@dataclass
class Batch:
    """What a file holds, ready to store."""

    games: dict[str, str]
    """The server's own, as they were when it was read."""
    beasts: list[Checked] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)
    """Markdown."""
    details: list[str] = field(default_factory=list)
    """Plain text."""


async def read_batch(data: bytes, adult: bool, call: Call) -> Batch:
    campaign = keeping.shelf_here(call).campaign
    reader = _Reader(call, sheet_files.importable_system(call, campaign.system, adult))
    foreign.refuse_binary(data)
    try:
        text = parsing.read_text(data, LIMITS)
    except Refusal as refused:
        raise Refusal(str(refused).replace("JSON or TOML", "CSV or JSON")) from None
    is_json = re.match(r"\s*(\{|//|/\*|\[\s*[{\]])", text)
    if not is_json and (grid := spreadsheet.read(text, MAX_NPCS)):
        reader.rows(grid)
    elif is_json and (items := formats.listed(_json(text))):
        reader.monsters(items)
    else:
        foreign.refuse_known(text)
        if not foreign.names_a_game(text):
            raise Refusal(
                "That is not a layout that I know. " + foreign.ADVICE
                if is_json
                else "I find no header in that file. A spreadsheet needs a row of column names, "
                "one of them `name`, and then a row for each NPC."
            )
        reader.sheet(data, adult)
    return reader.finish()


def _json(text: str) -> Any:
    try:
        if not text.lstrip().startswith("["):
            return parsing.parse_text(text, LIMITS)
        return parsing.parse_text(f'{{"monsters": {text}}}', LIMITS)["monsters"]
    except Refusal:
        foreign.refuse_known(text)
        raise


class _Reader:
    def __init__(self, call: Call, system: AnySystem) -> None:
        self.call, self.system, self.batch = call, system, Batch(call.server.installed)
        self.context = EditContext(call.options(system), npc=True, by_gm=True)
        self.faults: list[str] = []
        self.places: dict[str, str] = {}

    @contextmanager
    def _at(self, place: str) -> Iterator[None]:
        """Gathers a few faults, so that one upload shows several."""
        try:
            yield
        except Refusal as refused:
            joint = "," if isinstance(refused, BadCell) else ":"
            self.faults.append(clip(f"{place}{joint} {refused}", 350))
            if len(self.faults) == _MOST_FAULTS:
                raise Refusal("\n".join([*self.faults, "There may be more."])) from None

    def _keep(self, place: str, name: str, sheet: AnySheet, notes: str) -> Character:
        if fold(name) in GM_NAMES:
            raise Refusal(f"The name {bold(name)} would read as the GM's own words.")
        if (first := self.places.setdefault(fold(name), place)) != place:
            raise Refusal(f"{bold(name)} is also the name in {first.lower()}. Rename one.")
        beast = Character(self.call.guild_id, 0, self.system.name, name, True, dump_sheet(sheet))
        beast.goods = goods.counted(sheet.listed_goods())
        self.batch.beasts.append(Checked(beast, {}, Notes.of(notes), None))
        return beast

    def finish(self) -> Batch:
        if self.faults:
            raise Refusal("\n".join(self.faults))
        if not self.batch.beasts:
            raise Refusal("The file has a header but no NPC. Give each a row, with some values.")
        return self.batch

    def rows(self, grid: spreadsheet.Grid) -> None:
        reader, details = RowReader(self.system, self.context, grid), self.batch.details
        known = [each.place for each in reader.columns]
        if sum(bool(row[place]) for _, row in grid.rows for place in known) > MAX_CELLS:
            raise Refusal(f"The file has over {MAX_CELLS:,} values, the limit. Split it.")
        fields = [each.name for each in reader.meanings.fields.values()]
        if reader.unread and not known:
            some = escape(", ".join(list(dict.fromkeys(["archetype", *fields]))[:9]))
            raise Refusal(
                f"No column but the name is a field of {self.system.title}. Use some of {some}."
            )
        for place in reader.unread:
            name = one_line(grid.header[place])
            near = "".join(f" Did you mean {each}?" for each in mistyped(name, fields)[:1])
            column = f"Column {column_name(place)} ({clip(name, 40)})"
            details.append(f"{column} is no field, so it goes to the notes.{near}")
        for number, row in grid.rows:
            name = row[grid.name_column]
            if (known and sum(map(bool, row)) == 1 and (name or row[0])) or fold(name) == "total":
                words = clip(one_line(name or row[0]), 40)
                details.append(
                    f"Row {number} ({words}) reads as a heading or total, so it is left out."
                )
                continue
            self._row(reader, f"Row {number}", row)
        if reader.columns:
            read = ", ".join(
                spreadsheet.heading(grid.header[each.place]) for each in reader.columns
            )
            self.batch.summary.append(f"Columns taken: {escape(clip(read, 300))}.")

    def _row(self, reader: RowReader, place: str, row: list[str], is_whole: bool = True) -> None:
        """After a bad cell it reads the rest, whose other faults may come only of the gap."""
        rest = None
        with self._at(place):
            try:
                self._keep(place, *reader.read(row))
            except BadCell as bad:
                rest = reader.without(row, bad.place)
                raise
            except Refusal:
                if is_whole:
                    raise
        if rest:
            self._row(reader, place, rest, is_whole=False)

    def monsters(self, items: list[Any]) -> None:
        if not monsters.fits(self.system):
            raise Refusal(
                f"Those are Fifth Edition monsters, and this campaign plays {self.system.title}. "
                "Import them in a `5e` campaign, or send a spreadsheet as CSV."
            )
        if len(items) > MAX_NPCS:
            raise Refusal(f"The file has over {MAX_NPCS:,} monsters, the limit. Split it.")
        blocks = {}
        for number, item in enumerate(items, 1):
            name = clip(one_line(formats.name_of(item)), MAX_NAME)
            place = f"Monster {number}" + (f" ({escape(name)})" if name else "")
            with self._at(place):
                blocks[place] = formats.read(item)
        if sum(len(block.entries) for block in blocks.values()) > MAX_ENTRIES:
            raise Refusal(f"The file has over {MAX_ENTRIES:,} actions and traits. Split it.")
        outcomes = []
        for place, block in blocks.items():
            with self._at(place):
                made = monsters.make(self.system, block, self.context)
                name = self._keep(place, clean_name(block.name), made.sheet, made.notes).name
                outcomes += made.outcomes
                self.batch.details += _left_to_gm(name, made.outcomes)
        self.batch.summary += _tally(outcomes)

    def sheet(self, data: bytes, adult: bool) -> None:
        with suppress(Refusal):
            if fold(str(parsing.parse(data, LIMITS).get("turnkeeper"))) == "campaign":
                self.faults.append(
                    "That is a campaign's file. `/campaign import` brings its bestiary."
                )
                return
        file = schemas.read_file(schemas.SheetFile, data, schemas.SHEET_LIMITS)
        self.system = sheet_files.importable_system(self.call, file.system, adult)
        context = EditContext(self.call.options(self.system), npc=True, by_gm=True)
        draft = schemas.draft(self.system, file, context)
        beast = self._keep("", clean_name(file.name), draft.sheet, "")
        beast.goods, beast.orders = draft.goods, draft.orders
        self.batch.beasts = [Checked(beast, draft.macros, Notes.of(""), draft.portrait)]
        if draft.adjustments:
            self.batch.summary.append(f"Brought within the build: {', '.join(draft.adjustments)}.")


def _left_to_gm(name: str, outcomes: list[monsters.Outcome]) -> list[str]:
    lines = [f"- {each.name}, {each.grade}: {each.left}" for each in outcomes if each.left]
    if rest := [each.name for each in outcomes if each.grade == monsters.NOT and not each.left]:
        lines.append(f"- Not automated: {', '.join(rest)}")
    return [name, *lines] if lines else []


def _tally(outcomes: list[monsters.Outcome]) -> list[str]:
    grades = Counter(each.grade for each in outcomes if each.kind in _ACTIONS)
    counts = [
        f"{grades[grade]} {grade}" for grade in (monsters.FULLY, monsters.PARTLY, monsters.NOT)
    ]
    kinds = Counter(each.kind for each in outcomes if each.kind not in _ACTIONS)
    lines = [f"Actions: {', '.join(counts)}."]
    if kinds:
        lines.append(f"Left to you: {', '.join(plural(n, kind) for kind, n in kinds.items())}.")
    if any(each.grade != monsters.FULLY for each in outcomes):
        lines.append("-# `/bestiary show` has the words of what is not automated.")
    return lines
