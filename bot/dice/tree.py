"""A roll as it was understood, with every name already looked up."""

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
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
EXACT_DIVISION = "÷"
"""The sign for a `/` inside a rounding."""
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
    middle: bool = False
    """Drops from both ends instead; an odd one out goes from the top."""

    def survivors(self, size: int) -> range:
        """The places that stay among `size` dice sorted from low to high."""
        kept = max(size - self.count, 0) if self.drop else min(self.count, size)
        if self.middle:
            return range((size - kept) // 2, (size - kept) // 2 + kept)
        return range(size - kept, size) if self.highest != self.drop else range(kept)


@dataclass(frozen=True)
class Explode:
    on: Condition
    compound: bool = False
    once: bool = False
    penalty: int = 0
    """Taken off each extra die."""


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


@dataclass(frozen=True)
class Unique:
    """Rerolls each die that repeats a face. Always a pool's first operator."""


Operator = Keep | Explode | Reroll | Clamp | Unique
FUDGE_FACES = range(-1, 2)
D20_FACES = range(1, 21)


@dataclass(frozen=True)
class Pool:
    count: int
    faces: range
    operators: tuple[Operator, ...] = ()
    success: Condition | None = None
    failure: Condition | None = None
    bare_count: bool = False
    """The counting was read from a bare comparison, which the result must point out."""
    double: Condition | None = None
    count_from: "Node | None" = None
    """What the count was worked out from, kept to be shown."""
    size_from: "Node | None" = None

    @cached_property
    def is_plain(self) -> bool:
        """Numbered dice, simply added up."""
        return not self.operators and self.success is None and self.faces != FUDGE_FACES

    def score(self, value: int) -> int:
        """What a die that stays in the pool adds to the total."""
        if self.success is None:
            return value
        won = value in self.success.values
        twice = won and self.double is not None and value in self.double.values
        return won + twice - bool(self.failure and value in self.failure.values)


@dataclass(frozen=True)
class Number:
    value: int
    name: str = ""
    """The sheet value that it came from."""


@dataclass(frozen=True)
class Chain:
    """Operations of one precedence, left to right. Flat, so that length costs no recursion.

    A comparison of two totals is one too, worth 1 or 0.
    """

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


@dataclass(frozen=True)
class Call:
    function: str
    items: tuple["Node", ...]


@dataclass(frozen=True)
class If:
    test: "Node"
    then: "Node"
    otherwise: "Node"


@dataclass(frozen=True)
class SubRolls:
    """The sum of those totals that are kept."""

    items: tuple["Node", ...]
    keeps: tuple[Keep, ...]


@dataclass(frozen=True)
class RolledCount:
    """As many dice like those of `pool` as `count` comes to."""

    count: "Node"
    pool: Pool


@dataclass(frozen=True)
class Computed:
    """Dice whose count or size is still to be worked out. `settle` replaces it."""

    count: "Node | int"
    size: "Node | range"
    operators: tuple[str, ...]
    """As typed, since what they mean depends on the size."""


@dataclass(frozen=True)
class Variable:
    """A name in a formula, until it is given a value."""

    name: str


Branching = If | SubRolls | RolledCount
"""What these show depends on how their dice fall."""
Node = Pool | Number | Chain | Negative | Group | Call | Branching | Computed | Variable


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
    notes: tuple[str, ...] = ()
    """How text that has another meaning elsewhere was read, as Markdown."""

    @cached_property
    def slots(self) -> tuple[Pool | Branching, ...]:
        """The parts of `node` that each leave one record when rolled, in that order."""
        return tuple(_slots(self.node))

    @cached_property
    def lone_d20(self) -> int | None:
        """The place in `slots` of the only pool of d20s."""
        d20s = [pool for pool in pools_in(self.node) if pool.faces == D20_FACES]
        return self.slots.index(d20s[0]) if len(d20s) == 1 and d20s[0] in self.slots else None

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


def kept_places(size: int, operators: Iterable[Operator]) -> range:
    """Which of `size` sorted dice stay after every keep and drop."""
    places = range(size)
    for keep in operators:
        if isinstance(keep, Keep):
            survivors = keep.survivors(len(places))
            places = places[survivors.start : survivors.stop]
    return places


def _parts(node: Node) -> Iterable[Node]:
    if isinstance(node, Chain):
        return (node.first, *(term for _, term in node.rest))
    if isinstance(node, Group | Negative):
        return (node.inner,)
    if isinstance(node, Call | SubRolls):
        return node.items
    if isinstance(node, If):
        return (node.test, node.then, node.otherwise)
    if isinstance(node, RolledCount):
        return (node.count, node.pool)
    if isinstance(node, Computed):
        return [part for part in (node.count, node.size) if not isinstance(part, int | range)]
    return ()


def with_parts(node: Node, change: Callable[[Node], Node]) -> Node:
    """The node with each of its own parts changed."""
    if isinstance(node, Chain):
        return Chain(change(node.first), tuple((sign, change(term)) for sign, term in node.rest))
    if isinstance(node, Group | Negative):
        return replace(node, inner=change(node.inner))
    if isinstance(node, Call | SubRolls):
        return replace(node, items=tuple(map(change, node.items)))
    if isinstance(node, If):
        return If(*map(change, _parts(node)))
    if isinstance(node, RolledCount):
        return replace(node, count=change(node.count))
    if isinstance(node, Computed):
        count = node.count if isinstance(node.count, int) else change(node.count)
        size = node.size if isinstance(node.size, range) else change(node.size)
        return Computed(count, size, node.operators)
    return node


def walk(node: Node) -> Iterator[Node]:
    yield node
    for part in _parts(node):
        yield from walk(part)


def _slots(node: Node) -> Iterator[Pool | Branching]:
    if isinstance(node, Pool | Branching):
        yield node
    else:
        for part in _parts(node):
            yield from _slots(part)


def has_dice(node: Node) -> bool:
    return any(isinstance(part, Pool | Computed) for part in walk(node))


def pools_in(node: Node) -> Iterator[Pool]:
    """In the order in which they are rolled, with both branches of an `if`."""
    return (part for part in walk(node) if isinstance(part, Pool))
