"""Whether a sheet fits its rule file: one that is imported, or kept from an earlier version."""

import json
from typing import Any

from bot.errors import Refusal
from bot.parsing import Path
from bot.systems.rulefile.format.action_faults import ActionFaults, choices
from bot.systems.rulefile.format.parts import key_of
from bot.systems.rulefile.format.respelling import respelt
from bot.systems.rulefile.format.steps import Action
from bot.systems.rulefile.sheet.stats import MAX_OWN_VALUES, Stats
from bot.text import fold
from bot.validation import validated

MAX_SHEET = 30_000
"""Characters of a build as it is stored. A fight holds a copy for each seat."""
_LISTS = ("learned", "resist", "immune", "vulnerable")


def _own_actions(sheet: Stats) -> dict[str, Action]:
    path = ("build", "actions")
    return {key_of(n): validated(Action, t, (*path, n)) for n, t in sheet.build.actions.items()}


def read_action(sheet: Stats, label: str, table: dict[str, Any]) -> dict[str, Any]:
    """The table as a sheet stores it, or a refusal that names what is wrong with it."""
    path: Path = (label,)
    action = validated(Action, table, path)
    own = _own_actions(sheet) | {key_of(label): action}
    faults = ActionFaults(sheet.book, sheet.extra_keys(), own)
    faults.action(path, action)
    if faults.found:
        raise Refusal("\n".join(faults.found[:5]))
    stored = action.as_table()
    if len(sheet.build.model_dump_json()) + len(json.dumps(stored)) > MAX_SHEET:
        raise Refusal(f"A sheet holds at most {MAX_SHEET:,} characters. Remove an action first.")
    return stored


def tidy(sheet: Stats) -> None:
    """Spells its names as the file now does, and drops those that the file lets it lose."""
    book, build, now = sheet.book, sheet.build, sheet.condition
    named = {fold(name): key for key in book.names for name in book.spellings(key)}
    named |= {fold(old): key for old, key in book.former_keys.items()}
    dropped = set(book.rules.dropped) - {*book.names, *book.rules.actions, *book.rules.damage.types}

    def spelt(name: str) -> str:
        return named.get(fold(name), key_of(name))

    for table in (build.values, now.pools):
        if len(keys := {spelt(name): value for name, value in table.items()}) < len(table):
            raise Refusal("The sheet has two names for one value. Keep one.")
        table.clear()
        table |= {key: value for key, value in keys.items() if key not in dropped}
    for name in _LISTS:
        read = spelt if name == "immune" else key_of
        kept = dict.fromkeys(map(read, getattr(build, name)))
        setattr(build, name, [key for key in kept if key not in dropped])
    for held in now.effects:
        held.name = spelt(held.name)
    now.effects = list(
        {held.name: held for held in now.effects if held.name not in dropped}.values()
    )
    former = {old: key for old, key in book.former_keys.items() if old not in book.names}
    for label, action in zip(list(build.actions), _own_actions(sheet).values(), strict=False):
        build.actions[label] = respelt(action.as_table(), former)


def of_sheet(sheet: Stats) -> list[str]:
    """Call `tidy` first."""
    book, build, own = sheet.book, sheet.build, _own_actions(sheet)
    faults = ActionFaults(book, sheet.extra_keys(), own)
    for key, value in build.values.items():
        if problem := faults.against_value(key, value):
            faults.add(("build", "values", key), problem)
    if len(sheet.extra_keys()) > MAX_OWN_VALUES:
        faults.add(("build", "values"), f"adds more than {MAX_OWN_VALUES} values, the limit.")
    for name in _LISTS:
        what, keys = choices(book, name)
        faults.each_refers(("build", name), getattr(build, name), keys, what)
    if len(own) < len(build.actions):
        faults.add(("build", "actions"), "has two actions of one name. Rename one.")
    for key, action in own.items():
        faults.action(("build", "actions", key), action)
    if len(build.model_dump_json()) > MAX_SHEET:
        faults.add(("build",), f"holds more than {MAX_SHEET:,} characters, the limit.")
    faults.each_refers(("condition", "pools"), sheet.condition.pools, faults.pools, "pool")
    held = [each.name for each in sheet.condition.effects]
    faults.each_refers(("condition", "effects"), held, book.rules.conditions, "condition")
    return faults.found
