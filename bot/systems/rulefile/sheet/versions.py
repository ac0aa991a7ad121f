"""Carries a sheet between two versions of a rule file."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from bot.systems.rulefile.format.action_faults import ActionFaults, choices
from bot.systems.rulefile.format.book import MAX, Book
from bot.systems.rulefile.format.parts import key_of
from bot.systems.rulefile.format.respelling import WORD, respelt
from bot.systems.rulefile.format.steps import Action
from bot.systems.rulefile.sheet.sheet import KINDS_OF_HARM, RuledSheet

Renamed = Mapping[str, str]
"""New keys by old ones. One that maps to nothing has no counterpart."""

GONE, RANGE, TWICE, ACTION, SIZE = "gone", "range", "twice", "action", "size"


class Loss(NamedTuple):
    kind: str
    key: str
    """For an `ACTION`, the sheet's own action that no longer works."""


def renames(old: Book, new: Book) -> dict[str, str]:
    """By `was`, or else by an alias."""
    aliased = {alias: key for key, each in new.declared.items() for alias in each.aliases}
    found = {was: key for was, key in aliased.items() if was in old.names and was not in new.names}
    for was, key in new.former_keys.items():
        if key not in old.names or was not in new.names:
            found[was] = key
    return found | {was + MAX: key + MAX for was, key in found.items() if was in old.rules.pools}


def chained(first: Renamed, then: Renamed) -> dict[str, str]:
    return {**then, **{was: then.get(key, key) for was, key in first.items()}}


def reversed_for(old: Book, renamed: Renamed) -> dict[str, str]:
    """The way back to a version, from what later ones call its keys."""
    own = {was: key for was, key in renamed.items() if was in old.names}
    added = {was: key for was, key in renamed.items() if key not in old.names}
    return dict.fromkeys(own, "") | {key: was for was, key in (added | own).items()}


def carry(
    sheet: RuledSheet, kind: type[RuledSheet], renamed: Renamed
) -> tuple[RuledSheet, list[Loss]]:
    """The nearest sheet that the other version allows, and what was lost. Full pools stay full."""
    book, lost = kind.book, list[Loss]()
    made = kind.model_validate_json(sheet.model_dump_json())
    build, now = made.build, made.condition

    def moved(table: Mapping[str, Any], known: Any = None) -> dict[str, Any]:
        kept = {}
        for was, value in table.items():
            key = renamed.get(was, was)
            if key in kept:
                lost.append(Loss(TWICE, was))
            elif not key or (known is not None and key not in known):
                lost.append(Loss(GONE, was))
            else:
                kept[key] = value
        return kept

    build.values, faults = {}, ActionFaults(book)
    for key, value in moved(sheet.build.values).items():
        problem, stat = faults.against_value(key, value), book.rules.stats.get(key)
        if key not in book.declared and (problem or key in book.rules.dropped):
            lost.append(Loss(GONE, key))
            continue
        if problem:
            lost.append(Loss(RANGE, key))
            value = max(stat.min, min(stat.max, value)) if stat else 0
        build.values[key] = value
    for name in ("learned", *KINDS_OF_HARM):
        known = choices(book, name)[1]
        held = getattr(build, name)
        setattr(build, name, [key for key in held if key in known])
        getattr(build, name).extend(moved({k: k for k in held if k not in known}, known))
    lost += _carry_actions(made, sheet.book, renamed)
    untouched = sheet.model_copy(update={"condition": now.model_copy(update={"pools": {}})}).live()
    drawn = {key: value for key, value in now.pools.items() if value != untouched[key]}
    now.pools = moved(drawn, faults.pools)
    effects = moved({each.name: each for each in now.effects}, book.rules.conditions)
    for key, each in effects.items():
        each.name, save = key, renamed.get(each.save or "", each.save)
        each.save = save if save and book.checked(save) else None
    now.effects = list(effects.values())
    held = dict(now.pools)
    made.fit_condition()
    live, falls = made.live(), made.down and not sheet.down
    for key, value in held.items():
        if live[key] != value or (falls and value and not made.room(key, live)):
            lost.append(Loss(SIZE, key))
    return made, lost


def _carry_actions(sheet: RuledSheet, old: Book, renamed: Renamed) -> list[Loss]:
    book, lost = sheet.book, list[Loss]()
    tables = {label: respelt(table, renamed) for label, table in sheet.build.actions.items()}
    own = {label: Action.model_validate(table) for label, table in tables.items()}
    while True:  # One that goes may take with it another that uses it.
        by_key = {key_of(label): action for label, action in own.items()}
        for label, action in own.items():
            faults = ActionFaults(book, sheet.extra_keys(), by_key)
            faults.action((label,), action)
            if faults.found:
                break
        else:
            sheet.build.actions = {label: tables[label] for label in own}
            return lost
        words = set(WORD.findall(str(_without_prose(tables[label])).lower()))
        missing = words & _keys(old) - _keys(book)
        lost += [Loss(GONE, key) for key in sorted(missing)] or [Loss(ACTION, key_of(label))]
        del own[label]


def _keys(book: Book) -> set[str]:
    rules = book.rules
    named = rules.checks, rules.tables, rules.actions, rules.rests, rules.turn, rules.damage.types
    return set(book.names).union(*named)


def _without_prose(step: Any) -> Any:
    if isinstance(step, list):
        return [*map(_without_prose, step)]
    if not isinstance(step, dict):
        return step
    kept = [
        _without_prose(v) for k, v in step.items() if k not in ("label", "about", "say", "ruling")
    ]
    return [*kept, *step.get("cost", ())]


def with_changes(base: RuledSheet, before: RuledSheet, after: RuledSheet) -> RuledSheet:
    """All of one version. What `before` lacks of `base` is kept."""
    made = type(base).model_validate(_merged(*(s.model_dump() for s in (base, before, after))))
    made.condition.effects = list({each.name: each for each in made.condition.effects}.values())
    made.fit_condition()
    return made


def _merged(base: Any, before: Any, after: Any) -> Any:
    if before == after:
        return base
    if all(isinstance(each, dict) for each in (base, before, after)):
        kept = {key: value for key, value in base.items() if key in after or key not in before}
        changed = (key for key in after if key not in before or before[key] != after[key])
        return kept | {k: _merged(base.get(k), before.get(k), after[k]) for k in changed}
    if all(isinstance(each, list) for each in (base, before, after)):
        return [each for each in base if each not in before and each not in after] + after
    return after
