"""Tree to rolled dice, under one budget for the whole request."""

import math
from bisect import bisect_left, insort
from dataclasses import dataclass, replace

from bot.dice import limits
from bot.dice.arithmetic import OF_MANY, OF_ONE, calculate
from bot.dice.budget import BudgetedDice, DiceBudget
from bot.dice.limits import DiceError
from bot.dice.names import Check
from bot.dice.source import DiceSource, SystemDice
from bot.dice.tree import (
    COMPARISONS,
    Branching,
    Call,
    Chain,
    Clamp,
    Explode,
    Group,
    If,
    Keep,
    Negative,
    Node,
    Number,
    Pool,
    Request,
    Reroll,
    Roll,
    RolledCount,
    SubRolls,
    Unique,
    kept_places,
)


class Dice:
    """A pool under its operators. A die is its index in `values`, which are in the order rolled."""

    __slots__ = ("exploded", "kept", "pool", "stories", "values")

    def __init__(self, pool: Pool, values: list[int]) -> None:
        self.pool = pool
        self.values = values
        self.kept: list[int] = []
        """The dice that were neither dropped nor rerolled."""
        self.exploded: set[int] = set()
        self.stories: dict[int, str] = {}
        """How a die came by a value that is not its face: `6+4`, `1→2`."""


@dataclass(slots=True)
class Branches:
    """The parts of a branching node that were rolled, each with its own dice."""

    node: Branching
    parts: list[tuple[Node, list["Rolled"]]]
    dropped: frozenset[int] = frozenset()
    """The places in `parts` that are not added to the total."""


Rolled = Dice | Branches | list[int]
"""A pool with no operators needs only its faces."""


@dataclass(slots=True)
class Outcome:
    roll: Roll
    total: int
    pools: list[Rolled]
    success: bool | None = None
    target: int = 0
    working: str = ""
    """A game's own account of its check."""


class Roller:
    """Also a dice source itself, so that a game's check spends from the same budget."""

    __slots__ = ("_budget", "_pools", "_source")

    def __init__(self, source: DiceSource) -> None:
        self._source = source
        self._budget = source.budget if isinstance(source, BudgetedDice) else DiceBudget()
        self._pools: list[Rolled] = []

    def roll(self, sides: int) -> int:
        return self._throw(1, range(1, sides + 1))[0]

    def pick(self, count: int) -> int:
        return self._source.pick(count)

    def outcomes(self, request: Request) -> list[Outcome]:
        self._budget.expanded += request.expanded
        if self._budget.expanded > limits.MAX_EXPANDED:
            raise DiceError(limits.TOO_MANY_MACROS)
        return [*map(self.outcome, request.sequence)]

    def outcome(self, roll: Roll) -> Outcome:
        test = roll.test
        pools = self._pools = []
        if test is None:
            return Outcome(roll, self._value(roll.node), pools)
        if isinstance(test, Check):
            result = test.roll(self)
            return Outcome(roll, result.total, pools, result.success, working=result.text)
        total, target = self._value(roll.node), self._value(test.node)
        return Outcome(roll, total, pools, COMPARISONS[test.sign](total, target), target)

    def _throw(self, count: int, faces: range) -> list[int]:
        self._budget.dice += count
        if self._budget.dice > limits.MAX_DICE:
            raise DiceError(limits.TOO_MANY_DICE)
        source = self._source
        if type(source) is SystemDice:
            values = source.roll_many(count, len(faces))
        else:
            values = [source.roll(len(faces)) for _ in range(count)]
        return values if faces.start == 1 else [faces[value - 1] for value in values]

    def _value(self, node: Node) -> int:
        if type(node) is Pool:
            values = self._throw(node.count, node.faces)
            if not node.is_plain:
                return self._operated(Dice(node, values))
            self._pools.append(values)
            return sum(values)
        if type(node) is Chain:
            value = self._value(node.first)
            for sign, term in node.rest:
                operand = term.value if type(term) is Number else self._value(term)
                value = calculate(sign, value, operand)
            return value
        if isinstance(node, Number):
            return node.value
        if isinstance(node, Group):
            return self._value(node.inner)
        if isinstance(node, Negative):
            return -self._value(node.inner)
        if isinstance(node, Call):
            function = OF_ONE.get(node.function) or OF_MANY[node.function]
            return function(*map(self._value, node.items))
        assert isinstance(node, If | SubRolls | RolledCount)
        return self._branching(node)

    def _branching(self, node: Branching) -> int:
        branches, outer = Branches(node, []), self._pools
        outer.append(branches)

        def part(item: Node) -> int:
            self._pools = []
            branches.parts.append((item, self._pools))
            return self._value(item)

        if isinstance(node, If):
            total = part(node.then if part(node.test) else node.otherwise)
        elif isinstance(node, RolledCount):
            total = part(replace(node.pool, count=max(math.floor(part(node.count)), 0)))
        else:
            totals = [*map(part, node.items)]
            order = sorted(range(len(totals)), key=totals.__getitem__)
            kept = [order[place] for place in kept_places(len(order), node.keeps)]
            branches.dropped = frozenset(order).difference(kept)
            total = 0
            for place in kept:
                total = calculate("+", total, totals[place])
        self._pools = outer
        return total

    def _operated(self, dice: Dice) -> int:
        self._pools.append(dice)
        dice.kept = self._operate(dice)
        values = map(dice.values.__getitem__, dice.kept)
        total = sum(values) if dice.pool.success is None else sum(map(dice.pool.score, values))
        if not -limits.MAX_NUMBER <= total <= limits.MAX_NUMBER:
            raise DiceError(limits.TOO_MANY_DIGITS)
        return total

    def _operate(self, dice: Dice) -> list[int]:
        kept = list(range(len(dice.values)))
        by_value = False
        for operator in dice.pool.operators:
            if isinstance(operator, Keep):
                # A run of keeps sorts once.
                if not by_value:
                    kept.sort(key=dice.values.__getitem__)
                    by_value = True
                places = operator.survivors(len(kept))
                kept = kept[places.start : places.stop]
                continue
            self._spend_steps(len(kept))
            if by_value:
                kept.sort()
                by_value = False
            if isinstance(operator, Clamp):
                _clamp(dice, kept, operator)
            elif isinstance(operator, Reroll):
                kept = self._reroll(dice, kept, operator)
            elif isinstance(operator, Unique):
                kept = self._unique(dice)
            elif operator.compound:
                self._compound(dice, kept, operator)
            else:
                self._explode(dice, kept, operator)
        return kept

    def _spend_steps(self, steps: int) -> None:
        self._budget.operator_steps += steps
        if self._budget.operator_steps > limits.MAX_STEPS:
            raise DiceError(
                f"Those operators pass the limit of {limits.MAX_STEPS:,} steps of work. "
                "Use fewer dice or fewer operators."
            )

    def _add_die(self, dice: Dice) -> int:
        dice.values += self._throw(1, dice.pool.faces)
        return len(dice.values) - 1

    def _reroll(self, dice: Dice, kept: list[int], reroll: Reroll) -> list[int]:
        matching, rolled_before = reroll.on.values, len(dice.values)
        staying = []
        for die in kept:  # Grows as it goes.
            if dice.values[die] in matching and not (reroll.once and die >= rolled_before):
                kept.append(self._add_die(dice))
            else:
                staying.append(die)
        return staying

    def _unique(self, dice: Dice) -> list[int]:
        """A repeat is rerolled among the faces that are free, which always ends."""
        faces, values = dice.pool.faces, dice.values
        if len(values) > len(faces):
            raise DiceError(limits.TOO_FEW_FACES)
        first = {value: die for die, value in reversed([*enumerate(values)])}
        kept, taken = sorted(first.values()), sorted(first)
        for _ in range(len(values) - len(first)):
            [free] = self._throw(1, faces[: len(faces) - len(taken)])
            face = free + bisect_left(range(len(taken)), free + 1, key=lambda n: taken[n] - n)
            insort(taken, face)
            kept.append(len(values))
            values.append(face)
        return kept

    def _explode(self, dice: Dice, kept: list[int], explode: Explode) -> None:
        matching, values, rolled_before = explode.on.values, dice.values, len(dice.values)
        for die in kept[:] if explode.once else kept:  # Grows as it goes.
            if values[die] in matching:
                dice.exploded.add(die)
                kept.append(self._add_die(dice))
        if explode.penalty:
            for die in range(rolled_before, len(values)):
                dice.stories[die] = f"{values[die]}→{values[die] - explode.penalty}"
                values[die] -= explode.penalty

    def _compound(self, dice: Dice, kept: list[int], explode: Explode) -> None:
        matching = explode.on.values
        for die in kept:
            if dice.values[die] not in matching:
                continue
            extras = self._throw(1, dice.pool.faces)
            while extras[-1] in matching and not explode.once:
                extras += self._throw(1, dice.pool.faces)
            extras = [extra - explode.penalty for extra in extras]
            story = dice.stories.get(die, str(dice.values[die]))
            dice.stories[die] = story + "".join(f"{extra:+}" for extra in extras)
            dice.values[die] += sum(extras)


def constant(node: Node) -> int:
    """The value of a settled tree with no dice."""
    return Roller(SystemDice()).outcome(Roll(node)).total


def _clamp(dice: Dice, kept: list[int], clamp: Clamp) -> None:
    values, stories, bound, ending = dice.values, dice.stories, clamp.bound, f"→{clamp.bound}"
    for die in kept:
        # Not `clamp.apply`: a call for each die would be most of the time.
        if values[die] < bound if clamp.is_minimum else values[die] > bound:
            stories[die] = (stories.get(die) or str(values[die])) + ending
            values[die] = bound
