"""Reads arithmetic: terms, brackets and functions. Rolls and formulas add their own names."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bot.dice import limits
from bot.dice.arithmetic import OF_MANY, OF_ONE, ROUNDINGS
from bot.dice.cursor import SIGN, TERM_END, Cursor, quote, read_number, read_sign
from bot.dice.leftovers import refuse_notation
from bot.dice.limits import DiceError
from bot.dice.pool_parser import read_computed, read_digit_dice, read_keeps, read_pool
from bot.dice.tree import (
    EXACT_DIVISION,
    Call,
    Chain,
    Group,
    If,
    Negative,
    Node,
    Number,
    SubRolls,
    has_dice,
)

PRODUCT = re.compile(r" ?(//|[*/])")
LABEL = re.compile(r" ?\[([^\[\]]*)\]")
COMPARISON = re.compile(rf" ?({SIGN}|!=|≠)")
FUNCTIONS = (*OF_MANY, *OF_ONE, "if")

_SUM = re.compile(r" ?([-+])")
_SIGNS = re.compile(r"[-+ ]*")
_NUMBER = re.compile(r"[0-9]+")
_OPEN = re.compile(rf"({'|'.join(FUNCTIONS)})?\(|\{{")
_CLOSE = {")": re.compile(r" ?\)"), "}": re.compile(r" ?\}")}
_COMMA = re.compile(r" ?,")
_COMPUTED_SIZE = re.compile(r"([0-9]*)d(?=\()")
_SIZE = re.compile(r"d(?=[0-9%f(])")
_TERM_END = re.compile(TERM_END)


class Allowance:
    """How deep and how long one request has grown, its macros included."""

    def __init__(self) -> None:
        self.depth = 0
        self.terms = 0

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > limits.MAX_NESTING:
            raise DiceError(
                f"Parentheses and macros are limited to {limits.MAX_NESTING} levels of nesting. "
                "Use fewer."
            )
        yield
        self.depth -= 1

    def count_term(self) -> None:
        self.terms += 1
        if self.terms > limits.MAX_TERMS:
            raise DiceError(
                f"Those macros hold more than {limits.MAX_TERMS} terms, the limit. Use fewer."
            )


class ExpressionParser(ABC):
    """`leads` says that nothing stands before a term, so a comparison may count its dice."""

    counts_by_comparison = True

    def __init__(self, text: str, allowance: Allowance) -> None:
        self.cursor = Cursor(text)
        self._allowance = allowance
        self._exact = False

    @abstractmethod
    def _named_term(self) -> Node | None:
        """The name that comes next, if one does."""

    def _sum(self, first: Node | None = None, *, leads: bool = False) -> Node:
        return self._chain(self._product(first or self._term(leads=leads)), _SUM, self._product)

    def _comparison(self) -> Node:
        """A sum, or two whose totals are compared."""
        left = self._sum()
        found = self.cursor.take(COMPARISON)
        return Chain(left, ((read_sign(found[1]), self._sum()),)) if found else left

    def _product(self, first: Node | None = None) -> Node:
        return self._chain(first or self._term(), PRODUCT, self._term)

    def _chain(self, first: Node, signs: re.Pattern[str], operand: Callable[[], Node]) -> Node:
        rest = []
        while found := self.cursor.take(signs):
            sign = EXACT_DIVISION if self._exact and found[1] == "/" else found[1][0]
            rest.append((sign, operand()))
        return Chain(first, tuple(rest)) if rest else first

    def _term(self, *, leads: bool = False) -> Node:
        signs = self.cursor.take(_SIGNS)
        negations = signs[0].count("-") if signs else 0
        leads = leads and not negations and self.counts_by_comparison
        node = self._suffixes(self._atom(leads=leads))
        return Negative(node) if negations % 2 else node

    def _atom(self, *, leads: bool) -> Node:
        cursor = self.cursor
        if found := cursor.take(_COMPUTED_SIZE):
            return self._computed(read_number(found[1] or "1"), leads=leads)
        if cursor.peek(_OPEN):
            node = self._bracketed(leads=leads)
            return self._computed(node, leads=leads) if cursor.take(_SIZE) else node
        if term := self._named_term() or read_pool(cursor, leads=leads) or read_digit_dice(cursor):
            return term
        if found := cursor.take(_NUMBER):
            return Number(read_number(found[0]))
        before = cursor.typed[: cursor.position].strip()
        place = f"after {quote(before[-30:])}" if before else f"before {cursor.next_word()}"
        raise DiceError(f"Dice or a number must come {place}, as in `1d20+5`.")

    def _at_bracket(self) -> bool:
        return bool(self.cursor.peek(_OPEN) or self.cursor.peek(_COMPUTED_SIZE))

    def _computed(self, count: Node | int, *, leads: bool) -> Node:
        size = self._bracketed() if self.cursor.text.startswith("(", self.cursor.position) else None
        if size and has_dice(size):
            raise DiceError("A die's size cannot be rolled. Use numbers and names: `1d(4+2)`.")
        return read_computed(self.cursor, count, size, leads=leads)

    def _bracketed(self, *, leads: bool = False) -> Node:
        found = self.cursor.take(_OPEN)
        assert found
        function, closing = found[1], "}" if found[0] == "{" else ")"
        items = self._items(function, closing)
        if function:
            return _call(function, items)
        if len(items) == 1 and closing == ")":
            return Group(items[0])
        keeps = read_keeps(self.cursor, len(items), braces=closing == "}", leads=leads)
        return SubRolls(items, keeps)

    def _items(self, function: str | None, closing: str) -> tuple[Node, ...]:
        cursor, was_exact = self.cursor, self._exact
        self._exact |= function in ROUNDINGS
        cursor.brackets += 1
        with self._allowance.nested():
            items = [self._comparison() if function == "if" else self._sum(leads=True)]
            while cursor.take(_COMMA):
                items.append(self._sum(leads=True))
        if not cursor.take(_CLOSE[closing]):
            self._refuse_leftover()
            what = "parenthesis" if closing == ")" else "brace"
            raise DiceError(f"A {what} is never closed. Add `{closing}` before any comment.")
        cursor.brackets -= 1
        self._exact = was_exact
        return tuple(items)

    def _suffixes(self, node: Node) -> Node:
        self._allowance.count_term()
        if not self.cursor.peek(_TERM_END):
            self._refuse_leftover()
        labels = []
        while self.cursor.peek(LABEL):
            labels.append(self.cursor.take_typed(LABEL))
        label = ", ".join(filter(None, labels))
        return Group(node, label=label) if label else node

    def _refuse_leftover(self) -> None:
        refuse_notation(self.cursor)


def _call(function: str, items: tuple[Node, ...]) -> Node:
    if function == "if":
        if len(items) != 3:
            raise DiceError("`if` takes a test and two results, as in `if(1d6>=5, 2d8, 0)`.")
        return If(*items)
    if function in OF_ONE and len(items) != 1:
        raise DiceError(f"`{function}` takes one value, as in `{function}(1d6/2)`.")
    if function in OF_MANY and len(items) < 2:
        keep = "kh" if function == "max" else "kl"
        raise DiceError(
            f"`{function}` takes two or more values, as in `{function}(1, 1d4-1)`. "
            f"For one die of several, write `2d6{keep}1`."
        )
    return Call(function, items)
