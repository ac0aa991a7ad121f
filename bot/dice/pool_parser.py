"""Reads one dice term with its operators, such as `4d6ro1kh3`."""

import re
from dataclasses import replace
from functools import reduce

from bot.dice.cursor import DICE, SIGN, Cursor, read_number, read_sign
from bot.dice.limits import MAX_DICE, MAX_SIDES, TOO_FEW_FACES, TOO_MANY_DICE, DiceError
from bot.dice.notes import on_operators
from bot.dice.operators import ONE_OPERATOR, OPERATORS, WORDS_FOLLOW, with_operator
from bot.dice.spelling import spell_pool
from bot.dice.tree import (
    FUDGE_FACES,
    Chain,
    Computed,
    Condition,
    Group,
    Keep,
    Node,
    Number,
    Pool,
    Unique,
    kept_places,
)

DIGIT_DICE = r"dd[1-9]{2,3}(?![0-9])"

_COMMON_DICE = (4, 6, 8, 10, 12, 20, 100)
_DICE = re.compile(DICE)
_DIGIT_DICE = re.compile(DIGIT_DICE)
_SIDES = re.compile(r"[0-9]+|[%f]")
_OPERATOR = re.compile(ONE_OPERATOR)
_OPERATORS = re.compile(rf"(?! !{WORDS_FOLLOW})( ?)({OPERATORS})")
_COMMENT_MARK = re.compile(rf" !{WORDS_FOLLOW}")
_KEEP = re.compile(r"(?:k[hlm]?|d[hl]?|p[hl])[0-9]*")
_BARE_KEEP = re.compile(r"[kd][0-9]*")
_BARE_COMPARISON = re.compile(rf" ?({SIGN}|!=) ?(-?[0-9]++)(?!d[0-9%f(])")
_ARITHMETIC = re.compile(r" ?[-+*/]")


def read_pool(cursor: Cursor, *, leads: bool) -> Pool | None:
    """`leads` says that nothing stands before the dice, so a comparison may count them."""
    found = cursor.take(_DICE)
    if not found:
        return None
    cursor.follows_dice = True
    count, _, sides = found[0].partition("d")
    pool = build_pool(read_number(count or "1"), _faces(sides))
    pool, _ = _read_operators(cursor, pool)
    if cursor.peek(_COMMENT_MARK) and not pool.operators and not pool.success:
        cursor.notes.append(f"` ! ` starts a comment. To explode, write `{spell_pool(pool)}!`.")
    if leads and pool.success is None:
        pool = _read_bare_count(cursor, pool)
    return _checked(pool)


def read_computed(cursor: Cursor, count: Node | int, size: Node | None, *, leads: bool) -> Computed:
    """The rest of a pool whose count or size is in brackets, from after the `d` or that size."""
    if size is None:
        found = cursor.take(_SIDES)
        assert found
        faces = _faces(found[0])
    else:
        faces = faces_of(MAX_SIDES)
    # A stand-in, to refuse now what would be wrong whatever the values.
    pool = build_pool(count if isinstance(count, int) else MAX_DICE, faces)
    pool = replace(pool, count_from=None if isinstance(count, int) else count, size_from=size)
    pool, spellings = _read_operators(cursor, pool)
    found = cursor.peek(_BARE_COMPARISON)
    if leads and found and not pool.success and _kept(pool) > 1 and read_number(found[2]) in faces:
        raise DiceError(
            f"`{found[0].strip()}` has two meanings here. Write `cs{found[1]}{found[2]}` to count "
            "dice, or use `vs` or `under` to test the total."
        )
    _checked(replace(pool, count=0))
    return Computed(count, size or faces, spellings)


def read_digit_dice(cursor: Cursor) -> Node | None:
    """`dd66`: one die for each digit."""
    found = cursor.take(_DIGIT_DICE)
    if not found:
        return None
    terms: list[Node] = []
    for power, digit in enumerate(reversed(found[0][2:])):
        die = Pool(1, faces_of(int(digit)))
        terms.insert(0, Chain(die, (("*", Number(10**power)),)) if power else die)
    return Group(Chain(terms[0], tuple(("+", term) for term in terms[1:])), macro=found[0])


def read_keeps(cursor: Cursor, size: int, *, braces: bool, leads: bool) -> tuple[Keep, ...]:
    """What follows `size` sub-rolls."""
    run = cursor.take(_OPERATORS)
    if run and size == 1:
        raise DiceError("Put commas between the rolls, as in `{1d8,1d6}kh1`, or write `4d6kh3`.")
    # Avrae's `k3` keeps the threes, and a `d6` that stands apart may be a die.
    doubtful = run and _BARE_KEEP.fullmatch(run[2]) and (not braces or run[1])
    if run and (doubtful or not _KEEP.fullmatch(run[2])):
        raise DiceError("Sub-rolls take one of `kh`, `kl`, `km`, `dh` and `dl`: `{1d8,1d6}kh1`.")
    if braces and leads and cursor.peek(_BARE_COMPARISON):
        raise DiceError("Sub-rolls cannot be counted. To test their total, use `vs` or `under`.")
    pool = build_pool(size, faces_of(1), (run[2],) if run else ())
    return tuple(keep for keep in pool.operators if isinstance(keep, Keep))


def build_pool(count: int, faces: range, spellings: tuple[str, ...] = ()) -> Pool:
    if count > MAX_DICE:
        raise DiceError(TOO_MANY_DICE)
    return _checked(reduce(with_operator, spellings, Pool(count, faces)))


def _checked(pool: Pool) -> Pool:
    if pool.failure and pool.success is None:
        raise DiceError("`f` takes failures from successes, so count those too: `5d10cs>=7f1`.")
    if Unique() in pool.operators and pool.count > len(pool.faces):
        raise DiceError(TOO_FEW_FACES)
    return pool


def faces_of(sides: int) -> range:
    if not 1 <= sides <= MAX_SIDES:
        raise DiceError(f"A die has from 1 to {MAX_SIDES:,} sides, not {sides:,}.")
    return range(1, sides + 1)


def _faces(sides: str) -> range:
    return FUDGE_FACES if sides == "f" else faces_of(100 if sides == "%" else read_number(sides))


def _read_operators(cursor: Cursor, pool: Pool) -> tuple[Pool, tuple[str, ...]]:
    """The pool with them, and their spellings."""
    spellings = []
    while run := cursor.take(_OPERATORS):
        if "!!!" in run[2]:
            raise DiceError("Use `!` for extra dice, or `!!` to add them into the same die.")
        for found in _OPERATOR.finditer(run[2]):
            before, pool = pool, with_operator(pool, found[0])
            spellings.append(found[0])
            if run[1] and found.start() == 0:
                _refuse_doubtful_drop(before, pool, found[0])
    if spellings:
        cursor.notes += on_operators(pool, tuple(spellings))
    return pool, tuple(spellings)


def _refuse_doubtful_drop(before: Pool, after: Pool, word: str) -> None:
    """Standing apart, `d6` is as likely a die that lost its plus sign."""
    if word[0] not in "dp" or word[:2] == "ds":
        return
    dice, drops_all = spell_pool(before), _kept(after) == 0
    if word[0] == "d" and word[1:].isdigit() and (drops_all or int(word[1:]) in _COMMON_DICE):
        raise DiceError(
            f"`{word}` could be a die or a drop. Write `{dice}+{word}` to add a die, "
            f"or `{spell_pool(after)}` to drop the lowest."
        )
    if drops_all:
        raise DiceError(f"`{word}` would drop all of `{dice}`. Put `#` before a comment.")


def _kept(pool: Pool) -> int:
    """How many dice stay when none explodes."""
    return len(kept_places(pool.count, pool.operators))


def _read_bare_count(cursor: Cursor, pool: Pool) -> Pool:
    """A comparison that is left unread here tests the total."""
    found = cursor.peek(_BARE_COMPARISON)
    if not found or (number := read_number(found[2])) not in pool.faces:
        return pool
    sign, dice, size = read_sign(found[1]), spell_pool(pool), _kept(pool)
    total = {">=": f"{dice} vs {number}", "<=": f"{dice} under {number}"}.get(
        sign, f"{dice} vs {number + 1}" if sign == ">" else f"({dice}){sign}{number}"
    )
    if sign == "!=":
        raise DiceError(f"Write `{dice}e{number}` to explode, or `{total}` to test the total.")
    if size < 2:
        return pool
    cursor.position = found.end()
    counted = replace(pool, success=Condition(sign, number), bare_count=True)
    counted, _ = _read_operators(cursor, counted)
    if size == 2 or cursor.peek(_ARITHMETIC):
        also = "" if " vs " in total else " (`vs` tests for at least a number)"
        raise DiceError(
            f"`{dice}{sign}{number}` has two meanings here. Write `{dice}cs{sign}{number}` to "
            f"count dice, or `{total}` to test the total{also}."
        )
    return counted
