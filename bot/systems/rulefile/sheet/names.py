"""The check or action that a typed name means."""

from collections.abc import Iterable

from bot.dice import names as dice_names
from bot.dice.source import DiceSource
from bot.engine.scene import RecordedDice
from bot.errors import Refusal
from bot.systems.rulefile.format.bands import bands_of, needs_number, verdict
from bot.systems.rulefile.format.book import Checked, Known
from bot.systems.rulefile.format.formulas import AverageDice
from bot.systems.rulefile.format.parts import key_of
from bot.systems.rulefile.format.rules import ANY
from bot.systems.rulefile.sheet.checks import Terms
from bot.systems.rulefile.sheet.stats import Stats
from bot.text import bold, candidates, find_value, fold


def named_checks(sheet: Stats) -> dict[str, Checked]:
    """By every spelling, each check's title first."""
    book, checks = sheet.book, sheet.book.rules.checks
    keys = [key for check in checks.values() for key in check.values if key != ANY]
    if any(ANY in check.values for check in checks.values()):
        keys = [
            *sheet.extra_keys(),
            *book.rules.stats,
            *keys,
            *book.rules.derived,
            *book.rules.pools,
        ]
    found = [(key, checked) for key in (*keys, *checks) if (checked := book.checked(key))]
    named: dict[str, Checked] = {}
    for key, each in found:
        others = (name for name in book.spellings(key)[1:] if fold(name) != fold(each.title))
        named |= dict.fromkeys((each.title, *others), each)
    return named


def as_named(typed: str, names: Iterable[str]) -> str:
    """A key keeps no hyphen, so `sang-froid` is also `sang froid`."""
    return typed if candidates(typed, names) else typed.replace("-", " ")


def find_check(sheet: Stats, typed: str) -> Checked:
    named = named_checks(sheet)
    return find_value(as_named(typed, named), named, "check")


def as_dice_check(
    sheet: Stats, pool: dice_names.PlainPool | None, words: str
) -> dice_names.Check | None:
    """`1d100 vs Dodge`, for a check that needs no number to reach."""
    named = {fold(name): each for name, each in named_checks(sheet).items()}
    checked = named.get(fold(words)) or named.get(fold(key_of(words)))
    if checked is None or any(map(needs_number, bands_of(checked.check))):
        return None
    terms = Terms(checked, sheet, bonus=pool.modifier if pool else 0)
    terms.roll(trial := RecordedDice(AverageDice()))
    if pool is None or [pool.sides] * pool.count != [sides for sides, _ in trial.drawn]:
        raise Refusal(f"{bold(checked.title)} has dice of its own. Roll it with `/check`.")
    terms.add_conditions()

    def roll(dice: DiceSource) -> dice_names.CheckResult:
        rolled = terms.roll(dice)
        text = f"{bold(checked.title)}: {terms.working(rolled)}{verdict(rolled.band)}"
        success = bool(rolled.band and rolled.band.success)
        return dice_names.CheckResult(rolled.facts.get("total", 0), success, text)

    return dice_names.Check(checked.title, roll)


def find_action(sheet: Stats, typed: str) -> Known:
    actions = sheet.actions()
    if typed in actions:
        return actions[typed]
    named, known = {each.label: each for each in actions.values()}, sheet.book.actions.values()
    if not candidates(typed, named) and (new := candidates(typed, known, lambda k: k.label)):
        raise Refusal(f"{bold(new[0].label)} is not on the sheet. `/sheet action` adds it.")
    return find_value(typed, named, "action")
