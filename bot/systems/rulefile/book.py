"""A rule file with its defaults worked out and its names indexed."""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from bot.systems.rulefile.format import ANY, Check, LastChance, Rules, Value
from bot.systems.rulefile.formulas import reads_target
from bot.systems.rulefile.parts import key_of, label_of
from bot.systems.rulefile.steps import FREE, REACTION, Action, Step, Targets

MAX = "_max"


class Checked(NamedTuple):
    """A check, and the value that it is made with, if any."""

    key: str
    check: Check
    value: str | None
    title: str
    """Plain text."""


@dataclass(frozen=True, eq=False)
class Known:
    """An action that a sheet has, from the file or of its own."""

    key: str
    label: str
    action: Action
    step: Step
    takes: str
    targets: Targets
    heals_only: bool
    blows: bool
    """It makes several attacks, which may be shared among targets."""


class Book:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.title = rules.title or label_of(rules.name)
        self.damage_pool = rules.damage.pool or next(iter(rules.pools), "")
        self.layers = tuple(dict.fromkeys(n for pool in rules.pools.values() for n in pool.layers))
        self.turn = {**rules.turn, REACTION: rules.turn.get(REACTION, "1")}
        self.declared: dict[str, Value] = {**rules.stats, **rules.derived, **rules.pools}
        self._own = lru_cache(maxsize=1024)(self._read_own)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """All that a formula may read from a sheet."""
        maxima = (key + MAX for key in self.rules.pools)
        return (*self.declared, *maxima, *self.layers, *self.rules.conditions)

    @cached_property
    def former_keys(self) -> dict[str, str]:
        values = {old: key for key, each in self.declared.items() for old in each.was}
        return values | {old: k for k, each in self.rules.conditions.items() for old in each.was}

    @cached_property
    def attack_check(self) -> str | None:
        """The check that is made against a target's number, in a game that has one."""
        return next((k for k, c in self.rules.checks.items() if reads_target(c.against)), None)

    @cached_property
    def last_chance(self) -> tuple[LastChance, Checked]:
        """For a game that has one."""
        chance = self.rules.out.last_chance
        checked = chance and self.checked(chance.check)
        assert chance is not None and isinstance(checked, Checked)
        return chance, checked

    def label(self, key: str) -> str:
        named = self.declared.get(key) or self.rules.conditions.get(key)
        return (named and named.label) or label_of(key)

    def spellings(self, key: str) -> tuple[str, ...]:
        aliases = self.declared[key].aliases if key in self.declared else ()
        return (self.label(key), key, *aliases)

    def checked(self, key: str) -> Checked | None:
        """A check's own key, or a value that one is made with."""
        checks = self.rules.checks
        if key in checks:
            return Checked(key, checks[key], None, checks[key].label or label_of(key))
        for wanted in (key, ANY):
            for name, check in checks.items():
                if wanted in check.values:
                    return Checked(name, check, key, self.label(key))
        return None

    @cached_property
    def actions(self) -> dict[str, Known]:
        return {k: self.known(a.label or label_of(k), a, k) for k, a in self.rules.actions.items()}

    def own(self, label: str, table: dict[str, Any]) -> Known:
        return self._own(label, json.dumps(table))

    def _read_own(self, label: str, table: str) -> Known:
        return self.known(label, Action.model_validate_json(table), key_of(label))

    def known(self, label: str, action: Action, key: str) -> Known:
        steps = list(action.walk())
        outward = [] if action.on == "self" else [step for step in steps if step.on != "self"]
        targets: Targets = "self"
        if any(step.attack or step.save or step.damage or step.use for step in outward):
            targets = "foe"
        elif any(step.heal for step in outward):
            targets = "ally"
        default = REACTION if action.reaction else next(iter(self.turn), FREE)
        others = any(s.attack or s.save or s.damage or s.use or s.effect for s in steps)
        heals_only = any(step.heal for step in steps) and not others
        attacks = [step for step in steps if step.attack or step.use]
        blows = action.most == 1 and (len(attacks) > 1 or any(step.times for step in attacks))
        aimed, takes = action.targets or targets, action.takes or default
        return Known(key, label, action, action.bare(), takes, aimed, heals_only, blows)
