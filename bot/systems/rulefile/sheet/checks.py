"""All that goes into one check, and rolling it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.dice.formula import Formula, Thrown
from bot.dice.source import DiceSource
from bot.engine.scene import RecordedDice
from bot.systems.rulefile.format.bands import (
    ADVANTAGE,
    DISADVANTAGE,
    FAIL,
    FAILED,
    against_value,
    band_of,
    facts_of,
    roll_of,
    rolls_value,
    with_value_named,
)
from bot.systems.rulefile.format.book import Checked
from bot.systems.rulefile.format.formulas import (
    AverageDice,
    Scope,
    formula,
    number,
    reads_target,
    shown,
    throw,
)
from bot.systems.rulefile.format.parts import within_limit
from bot.systems.rulefile.format.rules import Band
from bot.systems.rulefile.sheet.stats import Stats
from bot.text import ascii_digits, escape

_EDGE = re.compile(r"(?:\bwith +)?\b(adv|dis)(?:antage|advantage)?\b", re.IGNORECASE)
_EDGES = (ADVANTAGE, DISADVANTAGE)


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
        scope = Scope(own.live(), other.live() if other else None, self.scope_and_facts()[1])
        if formula(text).has_dice:
            self.opposed = text, scope
        else:
            self.against = number(text, scope)

    def oppose(self, dice: DiceSource) -> Thrown | None:
        if self.opposed is None:
            return None
        thrown = throw(*self.opposed, dice)
        self.against = within_limit(thrown.total)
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
    def keeps(self) -> int:
        """1 for the higher of two rolls, -1 for the lower, and 0 to roll once."""
        return -self.edge if self.checked.check.low_is_good else self.edge

    @property
    def added(self) -> list[tuple[str, str]]:
        """The changes that are formulas."""
        fixed = (ADVANTAGE, DISADVANTAGE, FAIL)
        return [(cause, each) for cause, each in self.changes if each not in fixed]

    @property
    def fails(self) -> bool:
        return any(change == FAIL for _, change in self.changes)

    @property
    def _named_roll(self) -> str:
        """The roll with the checked value's own name, which the working then shows."""
        key, text = self.checked.value, roll_of(self.checked.check)
        stat = self.sheet.book.rules.stats.get(key or "")
        name = (stat and stat.rolls_as) or key
        return with_value_named(text, name) if name else text

    def scope_and_facts(self) -> tuple[Scope, dict[str, int]]:
        live, key = self.sheet.live(), self.checked.value
        facts = {"value": self.sheet.rolled_value(key, live) if key else 0, "bonus": self.bonus}
        if self.against is not None:
            facts["against"] = self.against
        return Scope(live, self.other.live() if self.other else None, facts), facts

    def roll(self, dice: DiceSource) -> Rolled:
        check, (scope, facts) = self.checked.check, self.scope_and_facts()
        if self.fails:
            return Rolled({}, FAILED, [])
        throws = [(cause, throw(each, scope, dice)) for cause, each in self.added]
        facts["bonus"] += sum(thrown.total for _, thrown in throws)
        thrown = throw(self._named_roll, scope, dice, advantage=self.keeps)
        facts |= facts_of(thrown)
        if opposing := self.oppose(theirs := RecordedDice(dice)):
            facts["against"] = self.against or 0
        band = band_of(check, scope, facts)
        return Rolled(facts, band, [*throws, ("", thrown)], opposing, tuple(theirs.drawn))

    def judge(self, facts: Mapping[str, int]) -> tuple[Band | None, dict[str, int]]:
        """The band of dice that have fallen, against the number as it stands now."""
        scope, now = self.scope_and_facts()
        now.update({name: each for name, each in facts.items() if name != "against"})
        return band_of(self.checked.check, scope, now), now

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
        if self.checked.value and not (rolls_value(check) or against_value(check)):
            bonus = f"{rolled.facts['bonus']:+}" if rolled.facts["bonus"] else ""
            text += f" against {rolled.facts['value']}{bonus}"
        return text + (f" ({'; '.join(notes)})" if notes else "")


def read_modifier(sheet: Stats, text: str | None) -> list[str]:
    """`+2`, `1d4`, `adv` or `dis`, or several of them."""
    edges = [
        ADVANTAGE if word.lower() == "adv" else DISADVANTAGE for word in _EDGE.findall(text or "")
    ]
    if rest := _EDGE.sub("", ascii_digits(text or "")).strip(" ,"):
        Formula(rest, [*sheet.book.names, *sheet.extra_keys()])
        throw(rest, sheet.live(), AverageDice())
        edges.append(rest)
    return edges
