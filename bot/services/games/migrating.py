"""Fits a game's stored sheets to another version of its rule file, or says why it cannot."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import beasts
from bot.services.encounter.write_back import dump_sheet
from bot.storage import rule_files
from bot.storage.characters import Character
from bot.systems.rulefile import RuledGame
from bot.systems.rulefile.sheet import versions
from bot.systems.rulefile.sheet.versions import Loss
from bot.text import bold, listing, plural

MAX_SHEETS = 5000
MAX_MEGABYTES = 8
MOST_LATE = 25
"""Sheets that changed while the worker ran, which the writer fits itself."""
_MOST_FAULTS, _MOST_NAMED = 8, 3
_CURES = {
    versions.GONE: '`{key}` is not in the file, but is used by {who}. Add `was = "{key}"` to '
    'the value or condition that replaces it, or `dropped = ["{key}"]` at the top to let it go.',
    versions.RANGE: "`{key}` is outside its limits for {who}. Widen `min` or `max`, or add "
    '`dropped = ["{key}"]` at the top to bring them within the limits.',
    versions.SIZE: "`{key}` would be too small for what is marked on it by {who}. Change that "
    'with `/sheet set`, or add `dropped = ["{key}"]` at the top to cut it to fit.',
    versions.TWICE: "`{key}` would become a value that is held already by {who}. Take it out of "
    '`was`, and add `dropped = ["{key}"]` at the top.',
    versions.ACTION: "`{key}`, an action added by {who}, does not work under this file. Change "
    'it with `/sheet action`, or add `dropped = ["{key}"]` at the top to let it go.',
}


@dataclass
class Migration:
    """It is made in a worker, and stored by the writer."""

    old: RuledGame
    new: RuledGame
    fitted: dict[int, tuple[str, str | None]]
    """By character: the fingerprint that was read, and the new sheet if it differs."""

    @property
    def renamed(self) -> dict[str, str]:
        return versions.renames(self.old.book, self.new.book)

    def fit(self, call: Call, characters: Iterable[Character]) -> None:
        renamed, dropped = self.renamed, self.new.book.rules.dropped
        faults: dict[Loss, list[Character]] = {}
        for each in characters:
            sheet = self.old.sheet_type.model_validate_json(each.sheet)
            try:
                made, lost = versions.carry(sheet, self.new.sheet_type, renamed)
            except Refusal as refusal:
                who = _who(call, [each])
                raise Refusal(f"The file's formulas fail for {who}. {refusal}") from None
            for loss in dict.fromkeys(lost):
                if loss.key not in dropped:
                    faults.setdefault(loss, []).append(each)
            text = dump_sheet(made)
            self.fitted[each.id] = each.fingerprint, None if text == each.sheet else text
        if faults:
            raise Refusal(_explained(call, faults))

    async def store(self, call: Call) -> None:
        found = await _sheets(call, self.new)
        late = [c for c in found if self.fitted.get(c.id, ("",))[0] != c.fingerprint]
        if len(late) > MOST_LATE:
            raise Refusal("Many of its sheets changed while I read the file. Send it again.")
        self.fit(call, late)
        changed = [(each, text) for each in found if (text := self.fitted[each.id][1])]
        await rule_files.rewrite_sheets(call.tx, call.guild_id, self.new.name, changed)


async def prepare(call: Call, old: RuledGame, new: RuledGame) -> Migration:
    migration = Migration(old, new, {})
    migration.fit(call, await _sheets(call, new))
    return migration


async def _sheets(call: Call, game: RuledGame) -> list[Character]:
    count, length = await rule_files.measure_sheets(call.tx, call.guild_id, game.name)
    if count > MAX_SHEETS or length > MAX_MEGABYTES << 20:
        raise Refusal(
            f"A new version takes along at most {MAX_SHEETS:,} sheets, of {MAX_MEGABYTES} MB in "
            f"all, and {game.title} has more here. Install it under another `name` and `title`."
        )
    return await rule_files.sheets(call.tx, call.guild_id, game.name)


def _explained(call: Call, faults: dict[Loss, list[Character]]) -> str:
    lines = ["The sheets in this server do not fit this version."]
    for loss, characters in list(faults.items())[:_MOST_FAULTS]:
        key = loss.key.replace("`", "'")
        lines.append(_CURES[loss.kind].format(key=key, who=_who(call, characters)))
    if len(faults) > _MOST_FAULTS:
        lines.append(f"…and {plural(len(faults) - _MOST_FAULTS, 'more key')}.")
    return "\n".join(lines)


def _who(call: Call, characters: list[Character]) -> str:
    """A manager may be a player, so other people's NPCs and deleted sheets are only counted."""
    named = [
        bold(each.name)
        for each in characters
        if each.deleted_at is None and (not each.npc or beasts.holds(call, each))
    ][:_MOST_NAMED]
    if rest := len(characters) - len(named):
        named.append(plural(rest, "other sheet" if named else "NPC or deleted sheet"))
    return listing(named)
