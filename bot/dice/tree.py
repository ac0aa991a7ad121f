"""A roll as it was understood, with every name already looked up."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from bot.dice.names import Check

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
    "!=": operator.ne,
}
_FAR = 10**18


@dataclass(frozen=True)
class Condition:
    """Which faces an operator acts on."""

    sign: str
    number: int

    @cached_property
    def values(self) -> range:
        low = {">": self.number + 1, "<": -_FAR, "<=": -_FAR}.get(self.sign, self.number)
        high = {"<": self.number - 1, ">": _FAR, ">=": _FAR}.get(self.sign, self.number)
        return range(low, high + 1)

    def among(self, faces: range) -> range:
        values = self.values
        return range(max(values.start, faces.start), min(values.stop, faces.stop))


@dataclass(frozen=True)
class Keep:
    """Keeps, or with `drop` drops, the `count` highest or lowest dice."""

    count: int
    highest: bool
    drop: bool = False

    def survivors(self, size: int) -> range:
        """The places that stay among `size` dice sorted from low to high."""
        kept = max(size - self.count, 0) if self.drop else min(self.count, size)
        return range(size - kept, size) if self.highest != self.drop else range(kept)


@dataclass(frozen=True)
class Explode:
    on: Condition
    compound: bool = False


@dataclass(frozen=True)
class Reroll:
    on: Condition
    once: bool


@dataclass(frozen=True)
class Clamp:
    bound: int
    is_minimum: bool

    def apply(self, value: int) -> int:
        return max(value, self.bound) if self.is_minimum else min(value, self.bound)


Operator = Keep | Explode | Reroll | Clamp
FUDGE_FACES = range(-1, 2)


@dataclass(frozen=True)
class Pool:
    count: int
    faces: range
    operators: tuple[Operator, ...] = ()
    success: Condition | None = None
    failure: Condition | None = None
    bare_count: bool = False
    """The counting was read from a bare comparison, which the result must point out."""

    @cached_property
    def is_plain(self) -> bool:
        """Numbered dice, simply added up."""
        return not self.operators and self.success is None and self.faces != FUDGE_FACES

    def score(self, value: int) -> int:
        """What a die that stays in the pool adds to the total."""
        if self.success is None:
            return value
        return (value in self.success.values) - bool(self.failure and value in self.failure.values)


@dataclass(frozen=True)
class Number:
    value: int
    name: str = ""
    """The sheet value that it came from."""


@dataclass(frozen=True)
class Chain:
    """Operations of one precedence, left to right. Flat, so that length costs no recursion."""

    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]

    @property
    def is_sum(self) -> bool:
        return self.rest[0][0] in "+-"


@dataclass(frozen=True)
class Negative:
    inner: "Node"


@dataclass(frozen=True)
class Group:
    """Parentheses, a macro used as a term, or a term with a `[label]`."""

    inner: "Node"
    macro: str = ""
    label: str = ""


Node = Pool | Number | Chain | Negative | Group


@dataclass(frozen=True)
class Target:
    """What the total is tested against."""

    sign: str
    node: Node


@dataclass(frozen=True)
class Roll:
    """One part between semicolons."""

    node: Node
    test: Target | Check | None = None
    times: int = 1
    advantage: str = ""
    """Already applied to `node`; kept to be shown."""
    macro: str = ""
    comment: str = ""
    wording: dict[str, str] = field(default_factory=dict, compare=False, repr=False)
    """Text that is the same whatever is rolled, kept here by `result` once worked out."""

    def pools(self) -> list[Pool]:
        target = pools_in(self.test.node) if isinstance(self.test, Target) else ()
        return [*pools_in(self.node), *target]


@dataclass(frozen=True)
class Request:
    rolls: tuple[Roll, ...]
    expanded: int
    """Characters of macros, counting each use."""
    used_names: bool

    @cached_property
    def sequence(self) -> tuple[Roll, ...]:
        """The rolls, each as many times as it is repeated."""
        return tuple(roll for roll in self.rolls for _ in range(roll.times))


def pools_in(node: Node) -> Iterator[Pool]:
    """In the order in which they are rolled."""
    if isinstance(node, Pool):
        yield node
    elif isinstance(node, Chain):
        yield from pools_in(node.first)
        for _, term in node.rest:
            yield from pools_in(term)
    elif not isinstance(node, Number):
        yield from pools_in(node.inner)
