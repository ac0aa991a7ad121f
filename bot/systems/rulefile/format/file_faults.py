"""What is wrong with a rule file that has the right shape: each fault with its key and a remedy."""

import re
from collections.abc import Collection, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from bot.dice.formula import is_valid_name
from bot.parsing import Path
from bot.systems.rulefile.format import tables
from bot.systems.rulefile.format.action_faults import TYPE, ActionFaults, choices
from bot.systems.rulefile.format.bands import ADVANTAGE, DISADVANTAGE, FAIL
from bot.systems.rulefile.format.book import MAX
from bot.systems.rulefile.format.formulas import CHECK_NAMES, DICE_NAMES, RESERVED
from bot.systems.rulefile.format.parts import LIMIT, key_of
from bot.systems.rulefile.format.rules import ANY, Archetype, Band, Check, Condition, Table
from bot.systems.rulefile.format.steps import ALL, FREE, MAX_ALLOWED
from bot.text import fold

MAX_CHAIN = 20
"""Derived values, each made from the one before."""
_BAD_NAME = (
    "cannot be used in a formula. Start with a letter, use a to z, digits and `_`, "
    "and avoid dice such as `d6`."
)
_FIELDS = ("conditions", "actions", "resist", "immune", "vulnerable", "side", "initiative")


def _looks_successful(band: Band, check: Check) -> bool:
    """It asks for a good roll, and does not say whether that succeeds."""
    good, bad = "<>" if check.low_is_good else "><"
    reaches = rf"total *{good}|{bad}=? *total|margin *>=? *[^-= ]"
    is_silent = "success" not in band.model_fields_set
    return is_silent and any(re.search(reaches, test.lower()) for test in band.when)


class FileFaults(ActionFaults):
    def find(self) -> list[str]:
        rules = self.book.rules
        self._names()
        self._values()
        for key, check in rules.checks.items():
            self._check(("checks", key), check)
        for key, table in rules.tables.items():
            self._table(("tables", key), table)
        for key, condition in rules.conditions.items():
            self._condition(("conditions", key), condition)
        for key, action in rules.actions.items():
            self.action(("actions", key), action)
        for key, archetype in rules.archetypes.items():
            self._archetype(("archetypes", key), archetype)
        self._fights()
        self._rests()
        self._own_actions()
        return self.found

    def _names(self) -> None:
        book, rules, taken = self.book, self.book.rules, dict[str, str]()
        sections: dict[str, Iterable[str]] = {
            "stats": rules.stats,
            "derived": rules.derived,
            "pools": [*rules.pools, *book.layers],
            "conditions": rules.conditions,
        }
        for section, keys in sections.items():
            for key in keys:
                if key in RESERVED or key in _FIELDS:
                    self.add(
                        (section, key), "has a name that means something else here. Rename it."
                    )
                elif not is_valid_name(key) or "." in key:
                    self.add((section, key), _BAD_NAME)
                elif key.endswith(MAX) and key.removesuffix(MAX) in rules.pools:
                    self.add((section, key), "is already the size of a pool. Rename it.")
                for name in dict.fromkeys(map(fold, book.spellings(key))):
                    if (owner := taken.setdefault(name, f"{section}.{key}")) != f"{section}.{key}":
                        self.add((section, key), f"shares a name with `{owner}`. Rename one.")
        for old, key in book.former_keys.items():
            if old in book.names:
                section = next(name for name, keys in sections.items() if key in keys)
                self.add(
                    (section, key, "was"), f"lists `{old}`, which is still in use. Take it out."
                )
        labels = [fold(known.label) for known in book.actions.values()]
        for key, known in book.actions.items():
            if labels.count(fold(known.label)) > 1:
                self.add(("actions", key), "shares its label with another action. Rename one.")

    def _values(self) -> None:
        rules, needs = self.book.rules, dict[str, Collection[str]]()
        for key, stat in rules.stats.items():
            if not stat.min <= stat.default <= stat.max:
                self.add(("stats", key, "default"), f"must be from {stat.min} to {stat.max}.")
            self.refers(("stats", key, "rolls_as"), stat.rolls_as, self.book.declared, "value")
        for key, derived in rules.derived.items():
            needs[key] = self.formula(("derived", key), derived.formula)
        for key, pool in rules.pools.items():
            needs[key + MAX] = self.formula(("pools", key, "max"), pool.max)
            needs[key] = [key + MAX]
        self._order(needs)

    def _order(self, needs: Mapping[str, Collection[str]]) -> None:
        depth: dict[str, int] = {}
        try:
            for key in TopologicalSorter(needs).static_order():
                depth[key] = 1 + max((depth[each] for each in needs.get(key, ())), default=-1)
        except CycleError as error:
            circle = error.args[1][::-1]
            self.add(
                self._place(circle[0]),
                f"depends on itself: `{' → '.join(circle)}`. Break the circle.",
            )
        if max(depth.values(), default=0) > MAX_CHAIN:
            deepest = max(depth, key=depth.__getitem__)
            self.add(
                self._place(deepest), f"rests on a chain of over {MAX_CHAIN} values. Shorten it."
            )

    def _place(self, key: str) -> Path:
        if key in self.book.rules.derived:
            return "derived", key
        return "pools", key.removesuffix(MAX)

    def _check(self, path: Path, check: Check) -> None:
        faults = len(self.found)
        reads = self.formula((*path, "roll"), check.roll, CHECK_NAMES, dice=True, target=True)
        given = ("value",) if check.values else ()
        reads |= self.formula((*path, "against"), check.against, given, dice=True, target=True)
        self.formula((*path, "range"), check.range)
        self.refers((*path, "counts_as"), check.counts_as, self.book.rules.checks, "check")
        self.each_refers((*path, "values"), check.values, [*self.values, ANY], "value")
        for place, band in enumerate(check.bands):
            here = (*path, "bands", place)
            reads |= self.tests(
                (*here, "when"), band.when, (*CHECK_NAMES, *DICE_NAMES), target=True
            )
            if _looks_successful(band, check):
                self.add(
                    here, "is a good roll that fails. Add `success = true`, or `success = false`."
                )
            if not band.when and place < len(check.bands) - 1:
                self.add(here, "has no `when`, so the bands after it never come up. Put it last.")
        if check.bands and check.bands[-1].when:
            self.add(
                (*path, "bands"), "must end with a band that has no `when`, for all other rolls."
            )
        if len({key_of(band.name) for band in check.bands}) < len(check.bands):
            self.add((*path, "bands"), "has two bands of one name. Rename one.")
        if check.values and len(self.found) == faults and reads and "value" not in reads:
            self.add(
                (*path, "roll"),
                'never uses the value that is checked. Add it, as in "2d6 + value", '
                'or roll under it with `against = "value"` and `low_is_good = true`.',
            )

    def _table(self, path: Path, table: Table) -> None:
        self.formula((*path, "roll"), table.roll, dice=True)
        for key in table.rows:
            if tables.span_of(key) is None:
                self.add(
                    (*path, "rows", key), 'must be a total or a range, such as "4", "1-3" or "9+".'
                )
        spans = tables.spans(table)
        for (before, _), (after, key) in pairwise(spans):
            if before.stop > after.start:
                self.add(
                    (*path, "rows", key), "overlaps the row before it. Give each total one row."
                )
            elif before.stop < after.start and not table.roll:
                self.add(
                    (*path, "rows"), f"has no row for {before.stop}. Add one, or give a `roll`."
                )
        if spans and (spans[0][0].start != 1 or LIMIT in spans[-1][0]) and not table.roll:
            self.add(
                path, 'does not run from 1 to a last total, so it needs a `roll`, such as "2d6".'
            )
        if path[-1] in self.book.rules.checks or path[-1] in self.book.declared:
            self.add(path, "shares its name with a check or a value. Rename one.")

    def _condition(self, path: Path, condition: Condition) -> None:
        book, rules = self.book, self.book.rules
        changeable = [*rules.stats, *rules.derived, *(key + MAX for key in rules.pools)]
        for key, change in condition.values.items():
            self.refers((*path, "values", key), key, changeable, "stat, derived value or maximum")
            self.formula((*path, "values", key), change)
        for name in ("rolls", "rolls_against"):
            for key, change in getattr(condition, name).items():
                self.refers(
                    (*path, name, key), key, [*rules.checks, *book.declared], "check or value"
                )
                if change not in (ADVANTAGE, DISADVANTAGE, FAIL):
                    self.formula((*path, name, key), change, dice=True)
        self.each_refers((*path, "resist"), condition.resist, [*rules.damage.types, ALL], TYPE)
        self.steps((*path, "each_turn"), condition.each_turn)

    def _archetype(self, path: Path, archetype: Archetype) -> None:
        rules = self.book.rules
        for key, value in archetype.values.items():
            if problem := self.against_value(key, value):
                self.add((*path, "values", key), problem)
        self.each_refers((*path, "actions"), archetype.actions, rules.actions, "action")
        for name in ("resist", "immune", "vulnerable"):
            what, keys = choices(self.book, name)
            self.each_refers((*path, name), getattr(archetype, name), keys, what)

    def _fights(self) -> None:
        book, rules = self.book, self.book.rules
        self.formula(("initiative", "roll"), rules.initiative.roll, dice=True)
        if not rules.initiative.roll and (
            rules.initiative.each_round or rules.initiative.by != "seat"
        ):
            self.add(("initiative",), 'needs a `roll`, such as "1d6".')
        for key, count in rules.turn.items():
            self.formula(("turn", key), count)
            self.at_most(("turn", key), count, MAX_ALLOWED)
        if FREE in rules.turn:
            self.add(("turn", FREE), "needs no allowance. Take it out.")
        self.refers(("damage", "pool"), rules.damage.pool, rules.pools, "pool")
        self.formula(("map", "speed"), rules.map.speed)
        self.formula(("damage", "reduce"), rules.damage.reduce, dice=True)
        self.tests(("out", "when"), rules.out.when)
        self.tests(("out", "dies_when"), rules.out.dies_when, ("dealt", "excess"))
        self.refers(("out", "condition"), rules.out.condition, rules.conditions, "condition")
        self.refers(("out", "leaves"), rules.out.leaves, rules.conditions, "condition")
        self.steps(("out", "then"), rules.out.then)
        if chance := rules.out.last_chance:
            path = ("out", "last_chance")
            self.formula((*path, "revive"), chance.revive, dice=True)
            if chance.revive and not book.damage_pool:
                self.add((*path, "revive"), "has no pool to heal. Add one under `pools`.")
            checked = self.checked((*path, "check"), chance.check)
            if checked and not checked.check.against and self.wants_number(checked.check):
                self.add(
                    (*path, "check"),
                    "has no number to reach. Give that check `against` or `bands`.",
                )

    def _own_actions(self) -> None:
        usual, known = self.book.rules.own_actions, [*self.values, *self.book.rules.damage.types]
        for name in ("times", "bonus", "against"):
            self.formula(("own_actions", name), getattr(usual, name), dice=name == "against")
        self.each_refers(("own_actions", "once"), usual.once, known, "value or kind of damage")

    def _rests(self) -> None:
        rules = self.book.rules
        for key, rest in rules.rests.items():
            for pool, amount in rest.restore.items():
                self.refers(("rests", key, "restore", pool), pool, self.pools, "pool")
                if amount != ALL:
                    self.formula(("rests", key, "restore", pool), amount, dice=True)
            self.each_refers(
                ("rests", key, "remove"), rest.remove, [*rules.conditions, ALL], "condition"
            )
