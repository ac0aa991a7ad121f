"""Stored sheets follow a game's latest rule file, and an encounter the one that it opened with."""

from bot.engine import AnySystem
from bot.engine.sheet import AnySheet
from bot.storage.characters import Character
from bot.systems.rulefile import RuledGame
from bot.systems.rulefile.sheet import versions
from bot.systems.rulefile.sheet.sheet import RuledSheet


def is_superseded(system: AnySystem) -> bool:
    return isinstance(system, RuledGame) and system.latest is not None


def latest(system: AnySystem) -> AnySystem:
    return (isinstance(system, RuledGame) and system.latest) or system


def _fits(sheet: AnySheet, system: AnySystem) -> bool:
    return not isinstance(system, RuledGame) or isinstance(sheet, system.sheet_type)


def carried(sheet: AnySheet, source: AnySystem, target: AnySystem) -> AnySheet:
    """The sheet itself, unless these are different versions of a rule file."""
    if _fits(sheet, target):
        return sheet
    assert isinstance(source, RuledGame) and isinstance(target, RuledGame)
    assert isinstance(sheet, RuledSheet)
    if source.digest == target.digest:  # The file was loaded twice.
        return target.sheet_type.model_validate_json(sheet.model_dump_json())
    if source.latest is not None:
        sheet = versions.carry(sheet, source.latest.sheet_type, source.later_keys)[0]
    if target.latest is not None:
        back = versions.reversed_for(target.book, target.later_keys)
        sheet = versions.carry(sheet, target.sheet_type, back)[0]
    return sheet


def carried_back(
    changed: AnySheet, source: AnySystem, original: AnySheet, target: AnySystem
) -> AnySheet:
    """`changed` began as `original`, which keeps whatever the other version has no place for."""
    if _fits(changed, target):
        return changed
    before = carried(carried(original, target, source), source, target)
    after = carried(changed, source, target)
    assert isinstance(original, RuledSheet)
    assert isinstance(before, RuledSheet) and isinstance(after, RuledSheet)
    return versions.with_changes(original, before, after)


def stored_sheet(system: AnySystem, character: Character) -> AnySheet:
    newest = latest(system)
    return carried(newest.sheet_type.model_validate_json(character.sheet), newest, system)


def as_stored(system: AnySystem, character: Character, sheet: AnySheet) -> AnySheet:
    """What to store for a sheet that came from `stored_sheet`."""
    if not is_superseded(system):
        return sheet
    return carried_back(sheet, system, stored_sheet(latest(system), character), latest(system))
