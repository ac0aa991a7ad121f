"""Faults in formulas, names and actions, which rule files and sheets both have."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

from bot.dice import DiceError
from bot.dice.formula import Formula
from bot.parsing import Path, spell_path
from bot.systems.rulefile.format.bands import against_value, bands_of, needs_number
from bot.systems.rulefile.format.book import Book, Checked
from bot.systems.rulefile.format.formulas import RESERVED, STEP_NAMES, TARGET, AverageDice, throw
from bot.systems.rulefile.format.parts import did_you_mean, key_of
from bot.systems.rulefile.format.rules import Check
from bot.systems.rulefile.format.steps import ALL, FREE, MAX_TIMES, Action, Step, Steps
from bot.text import bold, fold, listing, quoted

MAX_STEPS = 30
"""In one action, not counting those that it uses."""
MAX_FAULTS = 30
TYPE = "kind of damage in `damage.types`"
_NEEDS = {
    "bonus": ("attack", "save"),
    "against": ("attack", "save"),
    "otherwise": ("attack", "save"),
    "bands": ("attack", "save"),
    "half": ("attack", "save"),
    "type": ("damage",),
    "pierce": ("damage",),
    "pool": ("damage", "heal"),
    "rounds": ("effect",),
    "turns": ("effect",),
    "until": ("effect",),
    "save_ends": ("save",),
}
_CLASHES = (("attack", "save"), ("damage", "heal"), ("rounds", "turns"), ("rounds", "until"))
_ROLLED_BY_HAND = ". A player may `/roll`, and put the result in its place with `/sheet set`."
_BUTTONS = ("Pass", "End turn", "No reaction")
_BESIDE_USE = {"use", "times", "when", "on", "then"}


def choices(book: Book, name: str) -> tuple[str, list[str]]:
    """What one of a sheet's lists holds, and the keys that it may."""
    rules = book.rules
    if name == "learned":
        return "action to learn", list(rules.actions)
    if name == "conditions":
        return "condition", list(rules.conditions)
    if name == "immune":
        return "kind of damage or condition", [*rules.damage.types, *rules.conditions]
    return "kind of damage", list(rules.damage.types)


def _hint(key: str, keys: Collection[str]) -> str:
    few = f" Choose from {listing(map(bold, keys), 'or')}." if 0 < len(keys) <= 16 else ""
    return did_you_mean(key, keys) or few


class ActionFaults:
    def __init__(
        self, book: Book, extras: Iterable[str] = (), own: Mapping[str, Action] | None = None
    ) -> None:
        """`extras` and `own` are the values and actions that a sheet adds."""
        self.book, self.found = book, list[str]()
        self.values = [*book.declared, *extras]
        self.pools = [*book.rules.pools, *book.layers]
        self._known = {*book.names, *self.values}
        self._with_target = self._known | {TARGET + name for name in self._known}
        self._actions = {**book.rules.actions, **(own or {})}

    def add(self, path: Path, problem: str) -> None:
        self.found.append(f"{spell_path(path)} {problem}")

    def formula(
        self,
        path: Path,
        text: str,
        facts: Iterable[str] = (),
        *,
        dice: bool = False,
        target: bool = False,
        is_test: bool = False,
    ) -> frozenset[str]:
        """Returns the names that it reads."""
        if not text or len(self.found) >= MAX_FAULTS:
            return frozenset()
        known = (self._with_target if target else self._known).union(facts)
        try:
            compiled = Formula(text, known, is_test=is_test)
        except DiceError as error:
            self.add(path, f"cannot be worked out. {error}")
            return frozenset()
        if compiled.has_dice and not dice:
            cure = _ROLLED_BY_HAND if path[0] in ("pools", "derived") else "."
            self.add(path, f"cannot roll dice. Use numbers and values alone{cure}")
        elif not compiled.names:
            try:
                throw(text, {}, AverageDice(), is_test)
            except DiceError as error:
                self.add(path, f"cannot be worked out. {error}")
        return compiled.names

    def tests(
        self, path: Path, tests: Iterable[str], facts: Iterable[str] = (), **may: bool
    ) -> frozenset[str]:
        read = [self.formula(path, test, facts, is_test=True, **may) for test in tests]
        return frozenset().union(*read)

    def at_most(self, path: Path, text: str, most: int) -> None:
        """A formula is held to it in play, but a plain number is a mistake."""
        if text.isdecimal() and int(text) > most:
            self.add(path, f"is over {most}, the limit. Lower it.")

    def refers(self, path: Path, key: str | None, keys: Collection[str], what: str) -> bool:
        if key is None or key in keys:
            return key is not None
        if len(self.found) < MAX_FAULTS:
            cure = _hint(key, keys) or " Declare it, or correct the name."
            if what == "pool" and key in self.book.declared:
                cure = " To spend or damage it, put it under the heading `[pools]`."
            self.add(path, f"names {quoted(key)}, which is no {what}.{cure}")
        return False

    def each_refers(
        self, path: Path, named: Iterable[str], keys: Collection[str], what: str
    ) -> None:
        for key in named:
            self.refers(path, key, keys, what)

    def checked(self, path: Path, key: str | None) -> Checked | None:
        if key is None:
            return None
        keys = [*self.book.rules.checks, *filter(self.book.checked, self.values)]
        is_known = self.refers(path, key, keys, "check, nor a value that one is made with")
        return self.book.checked(key) if is_known else None

    def wants_number(self, check: Check) -> bool:
        with suppress(DiceError):  # That has a fault of its own.
            return any(map(needs_number, bands_of(check)))
        return False

    def against_value(self, key: str, value: int) -> str:
        """Why a sheet cannot hold it, or nothing."""
        book, stat = self.book, self.book.rules.stats.get(key)
        if stat is not None and not stat.min <= value <= stat.max:
            return f"must be from {stat.min} to {stat.max}, not {value}."
        if key in book.rules.pools and value < 0:
            return "is the size of a pool, which cannot be negative."
        if key in book.declared:
            return ""
        if not book.rules.open_sheets:
            return f"is no value of {book.title}.{_hint(key, book.declared)}"
        if key in RESERVED or key in book.names or key in book.rules.checks:
            return "has a name that means something else here. Choose another."
        return ""

    def action(self, path: Path, action: Action) -> None:
        book, rules = self.book, self.book.rules
        if sum(1 for _ in action.walk()) > MAX_STEPS:
            self.add(path, f"has more than {MAX_STEPS} steps, the limit. Simplify it.")
            return
        self.refers((*path, "takes"), action.takes, [*book.turn, FREE], "allowance in `turn`")
        for pool, cost in action.cost.items():
            self.refers((*path, "cost", pool), pool, self.pools, "pool")
            self.formula((*path, "cost", pool), cost)
        for name in ("range", "spread"):
            self.formula((*path, name), getattr(action, name))
        self.refers((*path, "back_after"), action.back_after, rules.rests, "rest")
        self.formula((*path, "recharge"), action.recharge, dice=True, is_test=True)
        if action.area and action.most == 1:
            self.add(path, "is an `area`, so it needs `most`: how many it usually catches.")
        if (action.recharge or action.back_after) and not action.uses:
            self.add(path, "has no `uses` to bring back. Add `uses = 1`.")
        self.tests((*path, "requires"), action.requires, STEP_NAMES if action.reaction else ())
        for name in () if action.reaction in ("attacked", "hit") else ("cancel", "reduce"):
            if any(getattr(step, name) for step in action.walk()):
                self.add(path, f'can `{name}` only as a reaction. Add `reaction = "hit"`.')
        if action.unasked and not action.reaction:
            self.add(path, 'can be `unasked` only as a reaction. Add `reaction = "hit"`.')
        if fold(action.label or str(path[-1])) in map(fold, _BUTTONS):
            self.add(path, "has the name of one of the bot's own buttons. Rename it.")
        self._step(path, action)

    def steps(self, path: Path, steps: Steps) -> None:
        for place, step in enumerate(steps):
            if sum(1 for _ in step.walk()) > MAX_STEPS:
                self.add(path, f"has more than {MAX_STEPS} steps, the limit. Simplify it.")
            else:
                self._step((*path, place), step)

    def _step(self, path: Path, step: Step) -> None:
        rules = self.book.rules
        self._fit(path, step)
        self.tests((*path, "when"), step.when, STEP_NAMES, dice=True, target=True)
        for name in ("times", "damage", "heal", "reduce"):
            self.formula((*path, name), getattr(step, name), STEP_NAMES, dice=True, target=True)
        self.at_most((*path, "times"), step.times, MAX_TIMES)
        self.formula((*path, "bonus"), step.bonus, target=True)
        self.formula((*path, "against"), step.against, dice=True, target=True)
        if step.pierce != ALL:
            self.formula((*path, "pierce"), step.pierce, STEP_NAMES)
        self.formula((*path, "move"), step.move)
        self.refers((*path, "type"), step.type, rules.damage.types, TYPE)
        self.refers((*path, "pool"), step.pool, self.pools, "pool")
        self.refers((*path, "effect"), step.effect, rules.conditions, "condition")
        self.each_refers((*path, "remove"), step.remove, rules.conditions, "condition")
        self.refers((*path, "table"), step.table, rules.tables, "table")
        if (step.damage or step.heal) and not self.pools:
            self.add(path, "has no pool to change. Add one under the heading `[pools]`.")
        self.refers((*path, "use"), step.use, self._actions, "action")
        if (used := self._actions.get(step.use or "")) and any(each.use for each in used.walk()):
            self.add((*path, "use"), "names an action that itself has `use`. Name its parts.")
        rolled = "attack" if step.attack else "save"
        if checked := self.checked((*path, rolled), step.attack or step.save):
            check = checked.check
            if checked.value is None and not step.against and against_value(check):
                self.add(
                    (*path, rolled), "names a check that needs a value. Name the value instead."
                )
            if not (step.against or check.against) and self.wants_number(check):
                self.add(path, 'has no number to reach. Give it `against`, such as "12".')
            bands = [key_of(band.name) for band in bands_of(check)]
            self.each_refers((*path, "bands"), step.bands, bands, "band of its check")
            if not any(band.success for band in bands_of(check)):
                self.add(
                    (*path, rolled),
                    "names a check that cannot succeed. Give a band `success = true`.",
                )
        for below, each in step.branches():
            self._step((*path, *below), each)

    def _fit(self, path: Path, step: Step) -> None:
        given = {
            name
            for name, field in Step.model_fields.items()
            if getattr(step, name) != field.default
        }
        for name, partners in _NEEDS.items():
            if name in given and given.isdisjoint(partners):
                wanted = " or ".join(f"`{each}`" for each in partners)
                self.add((*path, name), f"means nothing without {wanted} in the same step.")
        for one, other in _CLASHES:
            if {one, other} <= given:
                self.add(
                    path, f"has both `{one}` and `{other}`. Keep one, or move one under `then`."
                )
        if step.use and (extra := sorted(given - _BESIDE_USE)):
            self.add((*path, extra[0]), "cannot stand beside `use`. Move it under `then`.")
