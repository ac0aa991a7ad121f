"""Says how a roll was read, wherever another dice bot would read the same text differently."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from bot.dice.cursor import DICE, LETTER, quote, tidy
from bot.dice.spelling import describe_faces, spell_operators
from bot.dice.tree import (
    D20_FACES,
    Chain,
    Clamp,
    Explode,
    Keep,
    Negative,
    Node,
    Operator,
    Pool,
    Reroll,
    Roll,
    Target,
    Unique,
    pools_in,
    walk,
)

_USUAL_ORDER = (Clamp, Explode, Reroll, Unique, Keep)
_BARE_EXPLOSION = re.compile(r"e[0-9]*|!+p?[0-9]+")
_SIGNED_DIE = re.compile(r"(?:[0-9]+ )?(([-+])d([0-9]+|%))(?![0-9])")
_KEEP_BY_FACE = re.compile(r"[0-9]k[<>][0-9]")
_COUNT = re.compile(r"(?<![a-z])cs ?[0-9<>=≥≤]")
_LONE_DIVISION = re.compile(r"(?<!/)/(?!/)")
_ADVANTAGE = re.compile(r"\b(adv|dis)(?:antage|advantage)?[0-9]*\b")
_UNROLLED = re.compile(
    rf"(?<![\w']){DICE}(?!{LETTER}{{3}})|(?:[+*]|(?<!\w)[-/]|(?<=[0-9])-) ?[0-9]+"
)
# Words that pick a game's dice elsewhere, and that also make good comments.
_GAME = re.compile(
    r"(?:wit|alien|fudge|plot|conan|daggerheart|mm|(?:cd|ms)[0-9]*|(?:lf|sil|sw)[0-9]+[lf]?)"
    r"(?= ?$| ?[-+*/!#])"
)


def on_operators(pool: Pool, spellings: tuple[str, ...]) -> Iterator[str]:
    top = pool.faces[-1]
    for typed in filter(_BARE_EXPLOSION.fullmatch, spellings):
        face = int(typed.lstrip("e!p") or top)
        if face == top:
            yield f"`{typed}` explodes again and again. To explode once, write `!o`."
        else:
            yield (
                f"`{typed}` explodes on {face} alone, again and again. "
                f"For {face} or more, write `!>={face}`; for once, `!o>={face}`."
            )
    if pool.success and pool.failure and pool.failure.among(pool.success.among(pool.faces)):
        yield "A die that is both a success and a failure counts 0. Give `f` other faces."
    pairs = list(combinations(pool.operators, 2))
    if any(_is_repeat(*pair) for pair in pairs):
        yield "Each operator acts on what the last one left. To act once, use one, as in `ro<3`."
    elif any(_is_unusual(*pair) for pair in pairs):
        usual = replace(pool, operators=tuple(sorted(pool.operators, key=_rank)))
        yield f"Operators apply from left to right. The other order is `{spell_operators(usual)}`."


def _rank(operator: Operator) -> int:
    return _USUAL_ORDER.index(type(operator))


def _is_repeat(first: Operator, second: Operator) -> bool:
    """Avrae merges two operators of a kind, and others apply both to the whole pool."""
    if isinstance(first, Keep) and isinstance(second, Keep):
        return not (first.drop and second.drop and first.highest != second.highest)
    return type(first) is type(second) and not isinstance(first, Clamp)


def _is_unusual(first: Operator, second: Operator) -> bool:
    return _rank(first) > _rank(second) and {type(first), type(second)} != {Keep, Clamp}


def on_notation(text: str, node: Node) -> Iterator[str]:
    """`text` is one roll, tidied, without its comment."""
    if found := _SIGNED_DIE.match(text):
        typed, sign, sides = found.groups()
        # With percentile dice, low is good.
        word = "adv" if (sign == "+") != (sides == "%") else "dis"
        yield f"`{typed}` is one die with a sign. To roll it twice, write `d{sides} {word}`."
    # A lone pool's total is called successes, which is plain unless a d20 suggests a critical.
    if _COUNT.search(text) and (not isinstance(node, Pool) or node.faces == D20_FACES):
        yield "`cs` counts dice, as `t` does, and marks no critical. For the sum, leave it out."
    if _KEEP_BY_FACE.search(text):
        yield "`k` keeps the highest die, and the sign tests it. To count dice, write `cs>3`."
    if _LONE_DIVISION.search(text) and _rounds_early(node):
        yield "Each `/` rounds down at once. To round at the end, use `floor(…)` or `round(…)`."


def _rounds_early(node: Node) -> bool:
    """Whether rounding at the end, or toward zero, could give another total."""
    signs = [sign for part in walk(node) if isinstance(part, Chain) for sign, _ in part.rest]
    if "/" not in signs:
        return False
    if signs.count("/") > 1 or "-" in signs or any(type(part) is Negative for part in walk(node)):
        return True
    return any(map(_multiplies_a_quotient, walk(node)))


def _multiplies_a_quotient(node: Node) -> bool:
    if not isinstance(node, Chain):
        return False
    signs = "".join(sign for sign, _ in node.rest)
    inner = (part for part in walk(node) if part is not node and isinstance(part, Chain))
    return "/*" in signs or ("*" in signs and any(s == "/" for p in inner for s, _ in p.rest))


def on_roll(roll: Roll) -> Iterator[str]:
    pools = list(pools_in(roll.node))
    for pool in pools:
        if pool.bare_count and pool.success:
            yield f"Counted dice showing {describe_faces(pool.success)}. To test the sum, use `vs`."
        if len(pool.faces) in (66, 666) and not pool.size_from:
            sides = len(pool.faces)
            yield f"`d{sides}` has {sides} sides. For a die to each digit, write `dd{sides}`."
    if roll.advantage and isinstance(roll.test, Target) and roll.test.sign[0] == "<":
        yield (
            "`adv` keeps the higher die, which is worse here. For the lower, write `dis`."
            if roll.advantage == "advantage"
            else "`dis` keeps the lower die, which is better here. For the higher, write `adv`."
        )
    yield from _on_comment(roll, pools)


def _on_comment(roll: Roll, pools: list[Pool]) -> Iterator[str]:
    comment = tidy(roll.comment)
    if found := _GAME.match(comment):
        yield f"{quote(found[0])} is only a comment: no game's rule was applied."
    if found := _UNROLLED.search(comment):
        yield (
            f"{quote(found[0])} is in the comment, so it was not rolled. "
            "Put dice and numbers before any words."
        )
    keeps = any(isinstance(each, Keep) for pool in pools for each in pool.operators)
    if (found := _ADVANTAGE.search(comment)) and pools and not keeps:
        yield (
            f"{quote(found[0])} is in the comment, so nothing was rolled twice. "
            f"For two dice, put `{found[1]}` before any words: `1d20+5 {found[1]}`."
        )
