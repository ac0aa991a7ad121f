"""What a sheet of any rule file stores, and its values. It holds only what is not a default."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from bot.engine import Duration, Model, Moment, Pool, Sheet, Timed
from bot.systems.rulefile.format.book import MAX, Book, Known
from bot.systems.rulefile.format.formulas import Lookup, number
from bot.systems.rulefile.format.parts import LIMIT, MAX_ABOUT, MAX_LABEL, Count, Number
from bot.systems.rulefile.format.steps import Step
from bot.text import escape

MAX_OWN_VALUES = 60
MAX_OWN_ACTIONS = 30
MAX_NOTES = 20
MAX_EFFECTS = 40

Name = Annotated[str, Field(min_length=1, max_length=MAX_LABEL)]
Names = Annotated[list[Name], Field(max_length=100)]
Items = tuple[tuple[str, int], ...]
Ending = Literal["turn start", "turn end", "round", "action", "attack", "roll", "fight"]
_MOMENTS = {"turn start": Moment.TURN_START, "turn end": Moment.TURN_END, "round": Moment.ROUND_END}


class Held(Timed):
    """A condition that someone has."""

    name: Name
    ends: Ending | None = None
    left: Annotated[int, Field(ge=1, le=1000)] = 1
    seat: int | None = None
    """Whose turns count, if not its bearer's."""
    save: Name | None = None
    against: Number | None = None
    """The save that its bearer repeats."""
    told: bool = False
    """The table has seen that number, which is no hidden NPC's."""

    def duration(self) -> Duration | None:
        moment = _MOMENTS.get(self.ends or "")
        return moment and Duration(moment, self.left, self.seat)

    def set_left(self, left: int) -> None:
        self.left = left


class Build(Model):
    values: Annotated[dict[Name, Number], Field(max_length=300)] = {}
    """Stats, numbers in place of derived values, and the sizes of pools."""
    learned: Names = []
    actions: Annotated[dict[Name, dict[str, Any]], Field(max_length=MAX_OWN_ACTIONS)] = {}
    """Its own, by their labels, each as a rule file would write it."""
    resist: Names = []
    immune: Names = []
    vulnerable: Names = []
    notes: Annotated[
        list[Annotated[str, Field(max_length=MAX_ABOUT)]], Field(max_length=MAX_NOTES)
    ] = []


class Condition(Model):
    pools: Annotated[dict[Name, Number], Field(max_length=100)] = {}
    effects: Annotated[list[Held], Field(max_length=MAX_EFFECTS)] = []
    used: Annotated[dict[Name, Count], Field(max_length=200)] = {}
    """How often each action with limited uses has been used."""
    successes: Annotated[int, Field(ge=0, le=20)] = 0
    failures: Annotated[int, Field(ge=0, le=20)] = 0
    fate: Literal["stable", "doomed", "dead"] | None = None
    """Someone whom an absence would have killed is doomed, until the GM rules."""


class Values(Lookup):
    """A sheet's values at one moment, under these conditions."""

    def __init__(self, book: Book, given: Items, pools: Items, conditions: tuple[str, ...]) -> None:
        self._rules, self._given, self._pools = book.rules, dict(given), dict(pools)
        self._conditions, self._known = conditions, dict[str, int]()
        self._plain = _values(book, given, pools, ()) if conditions else self

    def __getitem__(self, name: str) -> int:
        if (value := self._known.get(name)) is None:
            value, rules = self._base(name), self._rules
            for key in self._conditions:
                if change := rules.conditions[key].values.get(name):
                    value += number(change, self._plain)
            lowest = 0 if name.removesuffix(MAX) in rules.pools else -LIMIT
            value = self._known[name] = max(lowest, min(LIMIT, value))
        return value

    @cached_property
    def are_out(self) -> bool:
        return any(number(test, self, True) for test in self._rules.out.when)

    def _base(self, name: str) -> int:
        rules, given = self._rules, self._given
        if name in rules.pools:
            if name in self._pools:
                return self._pools[name]
            return 0 if rules.pools[name].fills else self[name + MAX]
        if name in given:
            return given[name]
        if name in rules.stats:
            return rules.stats[name].default
        if name in rules.derived:
            return number(rules.derived[name].formula, self)
        if (pool := name.removesuffix(MAX)) in rules.pools:
            return given[pool] if pool in given else number(rules.pools[pool].max, self)
        return self._pools.get(name, int(name in self._conditions))


_values = lru_cache(maxsize=512)(Values)


class Stats(Sheet[Build, Condition]):
    book: ClassVar[Book]
    """Each game has a subclass that sets it."""

    build: Build = Field(default_factory=Build)
    condition: Condition = Field(default_factory=Condition)

    def _held(self) -> list[str]:
        known = self.book.rules.conditions
        return [each.name for each in self.condition.effects if each.name in known]

    def conditions(self) -> list[str]:
        held, when_out = self._held(), self.book.rules.out.condition
        return [*held, when_out] if when_out and when_out not in held and self.down else held

    def under(self, conditions: Sequence[str] = ()) -> Values:
        given, pools = tuple(self.build.values.items()), tuple(self.condition.pools.items())
        return _values(self.book, given, pools, tuple(conditions))

    def live(self) -> Values:
        return self.under(self.conditions())

    @property
    def down(self) -> bool:
        rules, key = self.book.rules, self.book.damage_pool
        if rules.out.when:
            return self.under(self._held()).are_out
        if not key:
            return False
        if rules.pools[key].fills or key not in self.condition.pools:
            return self.room(key, self.under(self._held())) <= 0
        return self.condition.pools[key] <= 0

    @property
    def is_dying(self) -> bool:
        """If it is a player's: an NPC has no last chances."""
        has_chance = self.book.rules.out.last_chance is not None
        return has_chance and self.condition.fate is None and self.down

    @property
    def helpless(self) -> bool:
        known = self.book.rules.conditions
        return self.down or any(known[name].skips_turn for name in self._held())

    def room(self, pool: str, values: Values) -> int:
        """How much more it can lose or spend."""
        declared = self.book.rules.pools.get(pool)
        return values[pool + MAX] - values[pool] if declared and declared.fills else values[pool]

    def draw(self, pool: str, amount: int) -> int:
        """Spends it, or with a negative amount restores it, within the pool. Returns how much."""
        values, declared = self.live(), self.book.rules.pools.get(pool)
        room, most = self.room(pool, values), values[pool + MAX] if declared else LIMIT
        left = max(0, min(most, room - amount))
        self.condition.pools[pool] = most - left if declared and declared.fills else left
        return room - left

    def is_felled_by(self, cost: Mapping[str, str]) -> bool:
        """Whether paying it would put them out."""
        if not (cost and (self.book.rules.out.when or self.book.damage_pool in cost)) or self.down:
            return False
        condition = self.condition.model_copy(update={"pools": dict(self.condition.pools)})
        trial = self.model_copy(update={"condition": condition})
        trial.pay(cost)
        return trial.down

    def pay(self, cost: Mapping[str, str]) -> None:
        live = self.live()
        for pool, text in cost.items():
            self.draw(pool, max(0, number(text, live)))

    def actions(self) -> Mapping[str, Known]:
        return self.book.actions_of(self.build.learned, self.build.actions)

    def used_by(self, step: Step) -> Known | None:
        """The action that the step's `use` names, learned or not."""
        if step.use is None:
            return None
        return self.actions().get(step.use) or self.book.actions.get(step.use)

    def extra_keys(self) -> list[str]:
        """The values that an open sheet has added."""
        return [key for key in self.build.values if key not in self.book.declared]

    def is_quiet(self, key: str) -> bool:
        declared = self.book.declared.get(key)
        return declared is not None and declared.quiet and key not in self.build.values

    def values(self) -> dict[str, int]:
        book, live = self.book, self.live()
        keys = [*book.declared, *book.layers, *self.extra_keys()]
        return {key.replace("_", " "): self.rolled_value(key, live) for key in keys}

    def pool(self, key: str) -> Pool:
        """A layer has no size, so it always reads as full."""
        live = self.live()
        most = live[key if key in self.book.layers else key + MAX]
        return Pool(escape(self.book.label(key)), live[key], most)

    def rolled_value(self, key: str, live: Values) -> int:
        stat = self.book.rules.stats.get(key)
        return live[(stat and stat.rolls_as) or key]

    def fit_condition(self) -> None:
        book, now = self.book, self.condition
        if renamed := book.former_keys:
            now.pools = {renamed.get(key, key): value for key, value in now.pools.items()}
            for held in now.effects:
                held.name = renamed.get(held.name, held.name)
        now.effects = [held for held in now.effects if held.name in book.rules.conditions]
        live, layers = self.live(), {key: now.pools.get(key, 0) for key in book.layers}
        sizes = {key: live[key + MAX] for key in book.rules.pools}
        now.pools = {key: max(0, min(most, live[key])) for key, most in sizes.items() if most}
        now.pools |= {key: value for key, value in layers.items() if value > 0}
        if not self.down:
            now.successes, now.failures, now.fate = 0, 0, None
