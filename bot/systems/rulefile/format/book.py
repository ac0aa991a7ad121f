"""A rule file with its defaults worked out and its names indexed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from bot.systems.rulefile.format.formulas import formula, reads_target
from bot.systems.rulefile.format.parts import key_of, label_of
from bot.systems.rulefile.format.rules import ANY, Check, LastChance, Rules, Value
from bot.systems.rulefile.format.steps import FREE, REACTION, Action, Step, Targets

MAX = "_max"
_NAMES_A_STAGE = 200
_LETTERS_A_STEP = 30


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
    steps: tuple[Step, ...]
    """All that its tree holds."""
    heals_only: bool
    by_hand: bool
    """It has no steps, so the GM rules on it."""

    @cached_property
    def effort(self) -> int:
        """The work of weighing it, in steps."""
        own = (text for s in self.steps for text in (*s.when, s.bonus, s.damage, s.heal))
        texts = (*own, *self.action.requires, *self.action.cost.values())
        return len(self.steps) + sum(map(len, texts)) // _LETTERS_A_STEP


class Book:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.title = rules.title or label_of(rules.name)
        self.damage_pool = rules.damage.pool or next(iter(rules.pools), "")
        layers = (key for pool in rules.pools.values() for key in pool.layers)
        self.layers = tuple(dict.fromkeys(key for key in layers if key not in rules.pools))
        """Those that are not pools in their own right."""
        self.turn = {**rules.turn, REACTION: rules.turn.get(REACTION, "1")}
        self.declared: dict[str, Value] = {**rules.stats, **rules.derived, **rules.pools}
        self.main = next(iter(self.turn))
        """The allowance that an action takes unless it names another."""
        self._actions_of = lru_cache(maxsize=256)(self._read_actions)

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

    @cached_property
    def stage_cost(self) -> int:
        """Each change to a sheet has its values worked out again, which some files make slow."""
        changes = (text for each in self.rules.conditions.values() for text in each.values.values())
        texts = (*(each.formula for each in self.rules.derived.values()), *changes)
        return 1 + sum(len(formula(text).names) for text in texts) // _NAMES_A_STAGE

    def label(self, key: str) -> str:
        named = self.declared.get(key) or self.rules.conditions.get(key)
        if named and named.label:
            return named.label
        words = label_of(key).split(" ")
        capitals = {word: each.label for word in words if (each := self.declared.get(word))}
        return " ".join(w.upper() if capitals.get(w) == w.upper() else w for w in words)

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

    def actions_of(self, learned: list[str], own: dict[str, dict[str, Any]]) -> Mapping[str, Known]:
        """A sheet's, its own first."""
        return self._actions_of(tuple(learned), to_json(own))

    def _read_actions(self, learned: tuple[str, ...], tables: bytes) -> dict[str, Known]:
        own = {
            key_of(label): self.known(label, Action.model_validate(table), key_of(label))
            for label, table in from_json(tables).items()
        }
        taught = {key: self.actions[key] for key in learned if key in self.actions}
        common = {key: each for key, each in self.actions.items() if not each.action.learned}
        return own | taught | common | own

    def known(self, label: str, action: Action, key: str) -> Known:
        steps, step = tuple(action.walk()), action.bare()
        outward = [] if action.on == "self" else [step for step in steps if step.on != "self"]
        targets: Targets = "self"
        if any(step.attack or step.save or step.damage or step.use for step in outward):
            targets = "foe"
        elif any(step.heal for step in outward):
            targets = "ally"
        default = FREE if action.reaction == "hits" else REACTION if action.reaction else self.main
        others = any(s.attack or s.save or s.damage or s.use or s.effect for s in steps)
        heals_only = any(step.heal for step in steps) and not others
        aimed, takes, by_hand = action.targets or targets, action.takes or default, step == Step()
        return Known(key, label, action, step, takes, aimed, steps, heals_only, by_hand)
