"""Works out before the roll whatever no die decides: names, counts, sizes and branches."""

import math
from collections.abc import Callable
from dataclasses import replace

from bot.dice.limits import MAX_SIDES
from bot.dice.pool_parser import build_pool, faces_of
from bot.dice.roller import constant
from bot.dice.tree import (
    Call,
    Chain,
    Computed,
    Group,
    If,
    Node,
    Number,
    RolledCount,
    has_dice,
    walk,
    with_parts,
)


def settle(node: Node, *, guessing: bool = False) -> Node:
    """With `guessing`, names hold stand-ins, and nothing is refused for their values."""

    def inner(part: Node) -> Node:
        return settle(part, guessing=guessing)

    def known(part: Node, guess: int) -> int:
        named = guessing and any(isinstance(each, Number) and each.name for each in walk(part))
        return guess if named else constant(part)

    if isinstance(node, Computed):
        return _pool(node, inner, known)
    if isinstance(node, If):
        test = inner(node.test)
        if has_dice(test):
            return If(test, inner(node.then), inner(node.otherwise))
        branch = inner(node.then if known(test, 1) else node.otherwise)
        return Group(branch) if isinstance(branch, Chain) else branch
    return with_parts(node, inner)


def _pool(node: Computed, inner: Callable[[Node], Node], known: Callable[[Node, int], int]) -> Node:
    size_from = count_from = None
    if isinstance(node.size, range):
        faces = node.size
    else:
        size_from = inner(node.size)
        faces = faces_of(math.floor(known(size_from, MAX_SIDES)))
    if isinstance(node.count, int):
        count = node.count
    else:
        count_from = inner(node.count)
        if not isinstance(count_from, Group | Call):
            count_from = Group(count_from)
        if has_dice(count_from):
            pool = build_pool(0, faces, node.operators)
            return RolledCount(count_from, replace(pool, size_from=size_from))
        count = max(math.floor(known(count_from, 1)), 0)
    pool = build_pool(count, faces, node.operators)
    return replace(pool, count_from=count_from, size_from=size_from)
