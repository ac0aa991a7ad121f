"""Dice notation as the formula language of rule files: read once, worked out many times."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from bot.dice import limits
from bot.dice.cursor import DICE, quote
from bot.dice.distribution import Distribution
from bot.dice.exact.counting import distributions
from bot.dice.expressions import COMPARISON, FUNCTIONS, Allowance, ExpressionParser
from bot.dice.limits import DiceError
from bot.dice.operators import OPERATORS
from bot.dice.pool_parser import DIGIT_DICE
from bot.dice.result import bare_working
from bot.dice.rewriting import multiplied, with_any_advantage
from bot.dice.roller import Dice, Outcome, Rolled, Roller, constant
from bot.dice.settling import settle
from bot.dice.source import DiceSource
from bot.dice.throws import every_throw
from bot.dice.tree import (
    Chain,
    Group,
    Negative,
    Node,
    Number,
    Pool,
    Roll,
    Variable,
    has_dice,
    walk,
    with_parts,
)
from bot.text import bold, hint, listing, mistyped

_CACHED = 256
"""Sets of values remembered by each formula."""
_MOST_THROWS = 3_100
"""Enough for a pool of ten six-sided dice."""
_ODDS_BUDGET = 400_000
_NAME = re.compile(r"[a-z][a-z0-9_]*(?:\.[a-z][a-z0-9_]*)?")
_DICE = re.compile(rf"{DICE}(?:{OPERATORS})?|{DIGIT_DICE}")
_CALL = re.compile(r" ?\(")
_END = re.compile(r" ?$")
_NOT_IN_FORMULAS = [
    (re.compile(pattern), advice)
    for pattern, advice in [
        (r" ?;", "A formula is one roll, so it cannot hold `;`. Add the parts with `+`."),
        (r" ?#", "A formula cannot hold a comment. Leave out the `#` and what follows it."),
        (r" ?x(?![a-ce-z_])", "A formula cannot repeat with `x`. To multiply, use `*`."),
        (r" ?(?:vs|under)\b", "A formula cannot hold `vs` or `under`. A test uses `>=` or `<=`."),
        (
            r" ?(?:adv|dis)(?:antage|advantage)?\b",
            "A formula cannot hold `adv` or `dis`. Write `2d20kh1` or `2d20kl1`.",
        ),
        (
            COMPARISON.pattern,
            "A comparison stands only as a whole test, or first in `if(test, a, b)`. "
            "To count dice, write `5d10cs>=7`.",
        ),
    ]
]
_WORD = re.compile(r" ?[a-z]| ! ")


def is_valid_name(name: str) -> bool:
    """Whether a formula could use it."""
    name = name.lower()
    return bool(_NAME.fullmatch(name)) and not _DICE.fullmatch(name)


class Thrown:
    """One roll of a formula."""

    __slots__ = ("_outcome", "total")

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self.total = outcome.total

    @property
    def faces(self) -> list[int]:
        """The dice that were kept, in the order rolled."""
        return [*_dice(self._outcome.pools, dropped=False)]

    @property
    def rolled(self) -> list[int]:
        """Every die, dropped ones too."""
        return [*_dice(self._outcome.pools, dropped=True)]

    def text(self, limit: int = 300) -> str:
        """The working as Markdown, ending in the total."""
        return bare_working(self._outcome, limit)


class Formula:
    def __init__(self, text: str, known: Collection[str], *, is_test: bool = False) -> None:
        self.text = text
        self._is_test = is_test
        self._node = _Parser(text, known).whole(is_test=is_test)
        self.names = frozenset(part.name for part in walk(self._node) if isinstance(part, Variable))
        self.has_dice = has_dice(self._node)
        self._order = sorted(self.names)
        self._values: dict[tuple[int, ...], int] = {}
        self._rolls: dict[tuple[int, ...], Roll] = {}

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    def value(self, values: Mapping[str, int]) -> int:
        """For a formula with no dice."""
        key = tuple([values[name] for name in self._order])
        value = self._values.get(key)
        if value is None:
            if self.has_dice:
                raise DiceError(f"{quote(self.text)} rolls dice, so it has no fixed value.")
            if len(self._values) >= _CACHED:
                self._values.clear()
            value = self._values[key] = constant(self._bound(key))
        return value

    def roll(
        self,
        values: Mapping[str, int],
        dice: DiceSource,
        *,
        advantage: int = 0,
        dice_times: int = 1,
    ) -> Thrown:
        return Thrown(Roller(dice).outcome(self._roll(values, advantage, dice_times)))

    def odds(
        self, values: Mapping[str, int], *, advantage: int = 0, dice_times: int = 1
    ) -> Distribution:
        """Refused unless it is quick. A test's odds have its `chance`."""
        [odds] = distributions([self._roll(values, advantage, dice_times)], _ODDS_BUDGET)
        if not self._is_test:
            return odds
        return replace(odds, successes={total: n for total, n in odds.weights.items() if total})

    def every_throw(
        self, values: Mapping[str, int], *, advantage: int = 0
    ) -> Iterator[tuple[Thrown, Fraction]]:
        """For odds that depend on the faces, though not on their order. Refused unless quick."""
        roll = self._roll(values, advantage, 1)
        yield from every_throw(lambda dice: Thrown(Roller(dice).outcome(roll)), roll, _MOST_THROWS)

    def _roll(self, values: Mapping[str, int], advantage: int, dice_times: int) -> Roll:
        key = (advantage, dice_times, *[values[name] for name in self._order])
        roll = self._rolls.get(key)
        if roll is None:
            node = multiplied(self._bound(key[2:]), dice_times)
            word = ""
            if advantage and has_dice(node):
                word = "advantage" if advantage > 0 else "disadvantage"
                node = with_any_advantage(node, word)
            if len(self._rolls) >= _CACHED:
                self._rolls.clear()
            roll = self._rolls[key] = Roll(node, advantage=word)
        return roll

    def _bound(self, key: tuple[int, ...]) -> Node:
        if any(abs(value) > limits.MAX_NUMBER for value in key):
            raise DiceError(limits.TOO_MANY_DIGITS)
        node = _as_plain_dice(settle(_bind(self._node, dict(zip(self._order, key, strict=True)))))
        while isinstance(node, Group) and not (node.label or node.macro):
            node = node.inner
        return node


class _Parser(ExpressionParser):
    counts_by_comparison = False

    def __init__(self, text: str, known: Collection[str]) -> None:
        super().__init__(text, Allowance())
        self._known = known

    def whole(self, *, is_test: bool) -> Node:
        if not self.cursor.text:
            raise DiceError("The formula is empty. Write a number, a name or dice.")
        node = self._comparison() if is_test else self._sum()
        if not self.cursor.peek(_END):
            self._refuse_leftover()
            raise DiceError(f"{self.cursor.next_word()} is left over. Take it out.")
        return node

    def _named_term(self) -> Node | None:
        cursor = self.cursor
        found = cursor.peek(_NAME)
        if not found or cursor.text.startswith("d%", cursor.position) or _DICE.fullmatch(found[0]):
            return None
        name, cursor.position = found[0], found.end()
        if cursor.peek(_CALL) and name not in self._known:
            functions = listing(f"`{function}(`" for function in FUNCTIONS)
            raise DiceError(f"{quote(name)} starts no function. They are written {functions}.")
        if name not in self._known:
            near = listing(map(bold, mistyped(name, sorted(self._known))[:3]), "or")
            advice = f" Did you mean {near}?" if near else hint(name, sorted(self._known))
            raise DiceError(f"There is no value called {quote(name)} here.{advice}")
        return Variable(name)

    def _refuse_leftover(self) -> None:
        for pattern, advice in _NOT_IN_FORMULAS:
            if self.cursor.peek(pattern):
                raise DiceError(advice)
        if self.cursor.peek(_WORD):
            raise DiceError(
                f"{self.cursor.next_word()} is left over, and a formula holds no comment. "
                "Put `+`, `-`, `*` or `/` before it, or take it out."
            )
        super()._refuse_leftover()


def _bind(node: Node, values: dict[str, int]) -> Node:
    """Puts values for names, and leaves out of each sum the names that are worth 0."""
    if isinstance(node, Variable):
        return Number(int(values[node.name]), node.name.replace("_", " "))
    node = with_parts(node, lambda part: _bind(part, values))
    if not (isinstance(node, Chain) and node.is_sum):
        return node
    terms = [
        (sign, term)
        for sign, term in (("+", node.first), *node.rest)
        if not (isinstance(term, Number) and term.name and not term.value)
    ]
    (sign, first), *rest = terms or [("+", Number(0))]
    if sign == "-":
        first = Negative(Group(first) if isinstance(first, Chain) else first)
    return Chain(first, tuple(rest)) if rest else first


def _as_plain_dice(node: Node) -> Node:
    """A file's `(level)d6` reads `3d6`: nobody at the table typed it, so nobody needs it traced."""
    if isinstance(node, Pool):
        return replace(node, count_from=None, size_from=None)
    return with_parts(node, _as_plain_dice)


def _dice(pools: list[Rolled], *, dropped: bool) -> Iterator[int]:
    for rolled in pools:
        if isinstance(rolled, list):
            yield from rolled
        elif isinstance(rolled, Dice):
            values = rolled.values
            yield from values if dropped else (values[die] for die in sorted(rolled.kept))
        else:
            for place, (_, inner) in enumerate(rolled.parts):
                if dropped or place not in rolled.dropped:
                    yield from _dice(inner, dropped=dropped)
