"""Rolling a check, and the band that it falls in."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb, prod
from typing import NamedTuple

from bot.dice import DiceError
from bot.dice.formula import Formula, Thrown, is_valid_name
from bot.dice.source import DiceSource
from bot.engine.scene import RecordedDice
from bot.errors import Refusal
from bot.systems.rulefile.book import Checked
from bot.systems.rulefile.format import Band, Check
from bot.systems.rulefile.formulas import (
    RESERVED,
    Middling,
    Scope,
    formula,
    holds,
    number,
    reads_target,
    shown,
    throw,
)
from bot.systems.rulefile.parts import LIMIT
from bot.systems.rulefile.stats import Stats
from bot.text import ascii_digits, bold, escape

ADVANTAGE, DISADVANTAGE, FAIL = "advantage", "disadvantage", "fail"
_EDGE = re.compile(r"(?:\bwith +)?\b(adv|dis)(?:antage|advantage)?\b", re.IGNORECASE)
_VALUE = re.compile(r"(?<![\w.])value\b", re.IGNORECASE)
_BONUS = re.compile(r"(?<![\w.])bonus\b", re.IGNORECASE)
_COUNTED = re.compile(
    r"(?<![a-z_.\d])(\d*)(?=d(?:\d+|\([^()]*\))[^\s()+*/-]*? ?(?:cs|tl?\d))", re.IGNORECASE
)
_EDGES = (ADVANTAGE, DISADVANTAGE)
_MOST_BONUSES = 24
_QUICK_WAYS = 900
"""Enough for a d20 with advantage and a d4."""
_MOST_KEPT = 2048
_QUICK: dict[Hashable, float | None] = {}
_FAILED = Band(name="Fails at once")
_PLAIN = {
    low: (Band(name="Success", when=(f"total {sign} against",), success=True), Band(name="Failure"))
    for low, sign in ((False, ">="), (True, "<="))
}


class Rolled(NamedTuple):
    facts: dict[str, int]
    band: Band | None
    throws: list[tuple[str, Thrown]]
    """The check's own last, each with what it is for."""
    opposing: Thrown | None = None
    opposing_dice: tuple[tuple[int, int], ...] = ()
    """Sides and faces, for judging it again."""

    @property
    def faces(self) -> list[int]:
        return [face for _, thrown in self.throws for face in thrown.rolled]


@dataclass
class Terms:
    """All that goes into one check."""

    checked: Checked
    sheet: Stats
    other: Stats | None = None
    against: int | None = None
    bonus: int = 0
    changes: list[tuple[str, str]] = field(default_factory=list)
    """Each with its cause: advantage, disadvantage, failure, or a formula to add."""
    drawn_on: list[tuple[Stats, str]] = field(default_factory=list)
    """The conditions behind those changes, with their bearers."""
    opposed: tuple[str, Scope] | None = None
    """A number to reach that has yet to be rolled."""

    def aim(self, text: str = "", own: Stats | None = None, other: Stats | None = None) -> None:
        """At a step's number, which its actor's values decide, or else at the check's."""
        if not text or own is None:
            text, own, other = self.checked.check.against, self.sheet, self.other
        if not text or (other is None and reads_target(text)):
            return
        scope = Scope(own.live(), other.live() if other else None, self._scope()[1])
        if formula(text).has_dice:
            self.opposed = text, scope
        else:
            self.against = number(text, scope)

    def oppose(self, dice: DiceSource) -> Thrown | None:
        if self.opposed is None:
            return None
        thrown = throw(*self.opposed, dice)
        self.against = max(-LIMIT, min(LIMIT, thrown.total))
        return thrown

    def add_conditions(self, attacked: Stats | None = None) -> None:
        book, checked = self.sheet.book, self.checked
        keys = (checked.value, checked.key, checked.check.counts_as)
        known = book.rules.conditions
        tables = [(self.sheet, name, known[name].rolls) for name in self.sheet.conditions()]
        if attacked is not None:
            tables += [(attacked, n, known[n].rolls_against) for n in attacked.conditions()]
        for bearer, name, table in tables:
            if (key := next((key for key in keys if key in table), None)) and table[key] != "0":
                self.changes.append((book.label(name), table[key]))
                self.drawn_on.append((bearer, name))

    def add_typed(self, modifier: str | None) -> None:
        self.changes += [("", each) for each in read_modifier(self.sheet, modifier)]

    @property
    def edge(self) -> int:
        """Advantage and disadvantage cancel, however many there are of each."""
        kinds = [change for _, change in self.changes]
        return (ADVANTAGE in kinds) - (DISADVANTAGE in kinds)

    @property
    def _keeps(self) -> int:
        return -self.edge if self.checked.check.low_is_good else self.edge

    @property
    def _added(self) -> list[tuple[str, str]]:
        fixed = (ADVANTAGE, DISADVANTAGE, FAIL)
        return [(cause, each) for cause, each in self.changes if each not in fixed]

    @property
    def fails(self) -> bool:
        return any(change == FAIL for _, change in self.changes)

    @property
    def _spelt_out(self) -> str:
        """The roll with the checked value's own name, which the working then shows."""
        key, text = self.checked.value, roll_of(self.checked.check)
        stat = self.sheet.book.rules.stats.get(key or "")
        name = (stat and stat.rolls_as) or key
        return _spelt_out(text, name) if name else text

    def _scope(self) -> tuple[Scope, dict[str, int]]:
        live, key = self.sheet.live(), self.checked.value
        facts = {"value": self.sheet.rolled_value(key, live) if key else 0, "bonus": self.bonus}
        if self.against is not None:
            facts["against"] = self.against
        return Scope(live, self.other.live() if self.other else None, facts), facts

    def roll(self, dice: DiceSource) -> Rolled:
        check, (scope, facts) = self.checked.check, self._scope()
        if self.fails:
            return Rolled({}, _FAILED, [])
        throws = [(cause, throw(each, scope, dice)) for cause, each in self._added]
        facts["bonus"] += sum(thrown.total for _, thrown in throws)
        thrown = throw(self._spelt_out, scope, dice, advantage=self._keeps)
        facts |= _facts_of(thrown)
        if opposing := self.oppose(theirs := RecordedDice(dice)):
            facts["against"] = self.against or 0
        band = _band(check, scope, facts)
        return Rolled(facts, band, [*throws, ("", thrown)], opposing, tuple(theirs.drawn))

    def judge(self, facts: Mapping[str, int]) -> tuple[Band | None, dict[str, int]]:
        """The band of dice that have fallen, against the number as it stands now."""
        scope, now = self._scope()
        now.update({name: each for name, each in facts.items() if name != "against"})
        return _band(self.checked.check, scope, now), now

    def working(self, rolled: Rolled) -> str:
        """Markdown, without what it is against."""
        if not rolled.throws:
            return ", ".join(escape(cause) for cause, each in self.changes if each == FAIL)
        *added, (_, own) = rolled.throws
        causes = [escape(cause) for cause, each in self.changes if cause and each in _EDGES]
        word = {1: ADVANTAGE, -1: DISADVANTAGE}.get(self.edge, "they cancel")
        notes = [f"{', '.join(causes)}: {word}"] if causes else []
        notes += [
            f"{escape(cause)} {shown(each, 80) if each.rolled else format(each.total, '+')}".strip()
            for cause, each in added
            if each.rolled or cause
        ]
        text, check = shown(own, 300), self.checked.check
        if self.checked.value and not (_VALUE.search(check.roll) or against_value(check)):
            bonus = f"{rolled.facts['bonus']:+}" if rolled.facts["bonus"] else ""
            text += f" against {rolled.facts['value']}{bonus}"
        return text + (f" ({'; '.join(notes)})" if notes else "")

    def quick_chance(self) -> float | None:
        """Of success. None if there is no number to reach, or it would take long to count."""
        scope, facts = self._scope()
        names = _names_in(self.checked.check, *(each for _, each in self._added))
        key: tuple[Hashable, ...] = (
            self.checked.check,
            *self.changes,
            *facts.items(),
            *[scope[n] for n in names],
        )
        if self.opposed:
            text, theirs = self.opposed
            key += (text, *[theirs[name] for name in formula(text).names])
        if (chance := _QUICK.get(key, -1.0)) == -1.0:
            if len(_QUICK) >= _MOST_KEPT:
                _QUICK.clear()
            chance = _QUICK[key] = self._count_success()
        return chance

    def _count_success(self) -> float | None:
        try:
            replace(self).roll(trial := RecordedDice(Middling()))
            pools = Counter(sides for sides, _ in trial.drawn).items()
            if prod(comb(sides + count - 1, count) for sides, count in pools) > _QUICK_WAYS:
                return None
            chances = self.chances()
        except Refusal:
            return None
        made = sum(float(chance) for band, chance in chances.items() if band and band.success)
        return None if None in chances else made

    def chances(self) -> dict[Band | None, Fraction]:
        """Raises a `DiceError` where there are too many ways to count."""
        if self.fails:
            return {_FAILED: Fraction(1)}
        check, (scope, facts) = self.checked.check, self._scope()
        bonuses, found = {self.bonus: Fraction(1)}, defaultdict[Band | None, Fraction](Fraction)
        for _, each in self._added:
            sums, odds = defaultdict[int, Fraction](Fraction), formula(each).odds(scope).outcomes
            for (so_far, chance), (total, own) in product(bonuses.items(), odds.items()):
                sums[so_far + total] += chance * own
            if len(bonuses := sums) > _MOST_BONUSES:
                break
        numbers = [(dict[str, int](), Fraction(1))]
        if self.opposed:
            odds = formula(self.opposed[0]).odds(self.opposed[1]).outcomes
            numbers = [({"against": total}, chance) for total, chance in odds.items()]
        if len(bonuses) * len(numbers) > _MOST_BONUSES:
            raise Refusal("That has too many ways to fall to count them here.")
        values = tuple((name, scope[name]) for name in _names_in(check))
        for (bonus, chance), (against, share) in product(bonuses.items(), numbers):
            known = tuple((facts | against | {"bonus": bonus}).items())
            for band, own in _chances(check, values + known, self._keeps).items():
                found[band] += chance * share * own
        return dict(found)


def against_value(check: Check) -> bool:
    return bool(_VALUE.search(check.against))


def roll_with(check: Check, bonus: str) -> str:
    """For a check that is made with no value."""
    return _BONUS.sub(lambda _: bonus, _VALUE.sub("0", roll_of(check)))


@lru_cache(maxsize=1024)
def roll_of(check: Check) -> str:
    """With the bonus, if the file does not place it: as dice where successes are counted."""
    texts = (check.roll, *(test for band in check.bands for test in band.when))
    if _BONUS.search(" ".join(texts)):
        return check.roll
    roll, added = check.roll, f" {'-' if check.low_is_good else '+'} bonus"
    if (pool := _COUNTED.search(roll)) is None:
        return roll + added
    start, end = pool.span()
    if roll[:end].endswith(")"):
        return roll[: end - 1] + added + roll[end - 1 :]
    return f"{roll[:start]}({pool[1] or 1}{added}){roll[end:]}"


@lru_cache(maxsize=1024)
def _spelt_out(text: str, name: str) -> str:
    """As it was, for a name that a formula would read as something else."""
    with suppress(DiceError):
        if is_valid_name(name) and "." not in name and name not in RESERVED:
            spelt = _VALUE.sub(name, text)
            return spelt if name in formula(spelt).names else text
    return text


@lru_cache(maxsize=1024)
def _names_in(check: Check, *added: str) -> list[str]:
    """The sheets' values that decide it."""
    tests = [formula(test, True) for band in bands_of(check) for test in band.when]
    read = [*map(formula, (check.roll, *added)), *tests]
    return sorted({name for each in read for name in each.names} - RESERVED)


@lru_cache(maxsize=_MOST_KEPT)
def _chances(
    check: Check, known: tuple[tuple[str, int], ...], advantage: int
) -> dict[Band | None, Fraction]:
    values, found = dict(known), dict[Band | None, Fraction]()
    for thrown, chance in formula(roll_of(check)).every_throw(values, advantage=advantage):
        facts = values | _facts_of(thrown)
        band = _band(check, facts, facts)
        found[band] = found.get(band, Fraction(0)) + chance
    return found


def _facts_of(thrown: Thrown) -> dict[str, int]:
    *_, second, highest = 0, 0, *sorted(thrown.rolled)
    lowest = min(thrown.rolled, default=0)
    dice = {"natural": sum(thrown.faces), "highest": highest, "second": second, "lowest": lowest}
    return {"total": thrown.total, **dice}


def bands_of(check: Check) -> tuple[Band, ...]:
    return check.bands or _PLAIN[check.low_is_good]


def needs_number(band: Band) -> bool:
    return any(
        not formula(test, True).names.isdisjoint(("against", "margin")) for test in band.when
    )


def _band(check: Check, scope: Mapping[str, int], facts: dict[str, int]) -> Band | None:
    """None if the result depends on a number to reach, and there is none. `scope` reads `facts`."""
    if "against" in facts:
        facts["margin"] = (facts["total"] - facts["against"]) * (-1 if check.low_is_good else 1)
    for band in bands_of(check):
        if "against" not in facts and needs_number(band):
            return None
        if holds(band.when, scope):
            return band
    return None


def verdict(band: Band | None) -> str:
    """Markdown, to follow a roll."""
    if band is None:
        return ""
    about = f". {escape(band.about)}" if band.about else ""
    return f" · {'✅' if band.success else '❌'} {bold(band.name)}{about}"


def read_modifier(sheet: Stats, text: str | None) -> list[str]:
    """`+2`, `1d4`, `adv` or `dis`, or several of them."""
    edges = [
        ADVANTAGE if word.lower() == "adv" else DISADVANTAGE for word in _EDGE.findall(text or "")
    ]
    if rest := _EDGE.sub("", ascii_digits(text or "")).strip(" ,"):
        Formula(rest, [*sheet.book.names, *sheet.extra_keys()])
        throw(rest, sheet.live(), Middling())
        edges.append(rest)
    return edges
