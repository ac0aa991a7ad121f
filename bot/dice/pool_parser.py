"""Reads one dice term with its operators, such as `4d6ro1kh3`."""

import re
from dataclasses import replace

from bot.dice.cursor import DICE, KEYWORD, LETTER, SIGN, TERM_END, Cursor, read_number, read_sign
from bot.dice.limits import MAX_DICE, MAX_SIDES, TOO_MANY_DICE, DiceError
from bot.dice.spelling import spell_pool
from bot.dice.tree import FUDGE_FACES, Clamp, Condition, Explode, Keep, Operator, Pool, Reroll

_KEEPS = {  # spelling: (highest, drop)
    "kh": (True, False),
    "kl": (False, False),
    "k": (True, False),
    "dh": (True, True),
    "ph": (True, True),
    "dl": (False, True),
    "pl": (False, True),
    "d": (False, True),
}
_COMMON_DICE = (4, 6, 8, 10, 12, 20, 100)

_CONDITION = rf"(?: ?{SIGN} ?-?[0-9]+|[0-9]+)"
# Letters may not follow an operator that has no number, or `deed` would be four operators.
_NO_NUMBER = rf"(?:(?!{LETTER})|(?={KEYWORD}))"
_ONE_OPERATOR = (
    rf"(?>(?:{'|'.join(_KEEPS)})(?:[0-9]+|{_NO_NUMBER})"
    rf"|(?:min|max|mi|ma)-?[0-9]+"
    rf"|(?:!!|!(?!=)){_CONDITION}?"
    rf"|i?e(?:{_CONDITION}|{_NO_NUMBER})"
    rf"|(?:ro|rr|r|cs|t|f){_CONDITION})"
)
OPERATORS = rf"{_ONE_OPERATOR}++{TERM_END}"

_DICE = re.compile(DICE)
_OPERATOR = re.compile(_ONE_OPERATOR)
_OPERATORS = re.compile(rf"( ?)({OPERATORS})")
_PARTS = re.compile(rf"([a-z]+|!+) ?({SIGN})? ?(-?[0-9]+)?")
_BARE_COMPARISON = re.compile(rf" ?({SIGN}|!=) ?(-?[0-9]++)(?!d[0-9%f])")
_ARITHMETIC = re.compile(r" ?[-+*/]")


def read_pool(cursor: Cursor, *, leads: bool) -> Pool | None:
    """`leads` says that nothing stands before the dice, so a comparison may count them."""
    found = cursor.take(_DICE)
    if not found:
        return None
    count, _, sides = found[0].partition("d")
    pool = Pool(read_number(count or "1"), _faces(sides))
    if pool.count > MAX_DICE:
        raise DiceError(TOO_MANY_DICE)
    pool = _read_operators(cursor, pool)
    if leads and pool.success is None:
        pool = _read_bare_count(cursor, pool)
    if pool.failure and pool.success is None:
        raise DiceError("`f` takes failures from successes, so count those too: `5d10cs>=7f1`.")
    return pool


def _faces(sides: str) -> range:
    if sides == "f":
        return FUDGE_FACES
    number = 100 if sides == "%" else read_number(sides)
    if not 1 <= number <= MAX_SIDES:
        raise DiceError(f"A die has from 1 to {MAX_SIDES:,} sides, not {number:,}.")
    return range(1, number + 1)


def _read_operators(cursor: Cursor, pool: Pool) -> Pool:
    while run := cursor.take(_OPERATORS):
        if "!!!" in run[2]:
            raise DiceError("Use `!` for extra dice, or `!!` to add them into the same die.")
        for found in _OPERATOR.finditer(run[2]):
            before, pool = pool, _with_operator(pool, found[0])
            if run[1] and found.start() == 0:
                _refuse_doubtful_drop(before, pool, found[0])
    return pool


def _refuse_doubtful_drop(before: Pool, after: Pool, word: str) -> None:
    """Standing apart, `d6` is as likely a die that lost its plus sign."""
    if word[0] not in "dp":
        return
    dice, drops_all = spell_pool(before), _kept(after) == 0
    if word[0] == "d" and word[1:].isdigit() and (drops_all or int(word[1:]) in _COMMON_DICE):
        raise DiceError(
            f"`{word}` could be a die or a drop. Write `{dice}+{word}` to add a die, "
            f"or `{spell_pool(after)}` to drop the lowest."
        )
    if drops_all:
        raise DiceError(f"`{word}` would drop all of `{dice}`. Put `#` before a comment.")


def _with_operator(pool: Pool, spelling: str) -> Pool:
    parts = _PARTS.fullmatch(spelling)
    assert parts
    word, sign, digits = parts[1], read_sign(parts[2] or ""), parts[3]
    number = read_number(digits) if digits else None
    operator: Operator
    if word in _KEEPS:
        operator = Keep(1 if number is None else number, *_KEEPS[word])
    elif number is None:
        operator = _explode(pool, word, Condition("=", pool.faces[-1]))
    elif word in ("!", "!!", "e", "ie"):
        operator = _explode(pool, word, Condition(sign or (">=" if word == "ie" else "="), number))
    elif word[0] == "m":
        operator = Clamp(number, is_minimum=word[1] == "i")
    elif word[0] == "r":
        operator = _reroll(pool, spelling.replace(" ", ""), Condition(sign or "=", number))
    elif word == "f":
        return _with_failure(pool, sign, number)
    elif pool.success:
        raise DiceError("A pool is counted once. Use one `cs` or `t`.")
    else:
        return replace(pool, success=Condition(sign or (">=" if word == "t" else "="), number))
    return replace(pool, operators=(*pool.operators, operator))


def _explode(pool: Pool, word: str, on: Condition) -> Explode:
    matching = len(on.among(pool.faces))
    if matching == len(pool.faces):
        raise DiceError("Every face would explode, so the roll would never end. Name fewer faces.")
    if not matching and on.sign != "=":
        raise DiceError(
            f"No face is `{on.sign}{on.number}`, so nothing would explode. To test the total, "
            f"write `({spell_pool(pool)}{word}){on.sign}{on.number}`."
        )
    return Explode(on, compound=word == "!!")


def _reroll(pool: Pool, spelling: str, on: Condition) -> Reroll:
    if spelling[1] not in "or":
        raise DiceError(
            f"`{spelling}` differs between dice bots. Write `ro{spelling[1:]}` to reroll once, "
            f"or `rr{spelling[1:]}` to reroll until it is clear."
        )
    once = spelling[1] == "o"
    if not once and len(on.among(pool.faces)) == len(pool.faces):
        raise DiceError("Every face would be rerolled for ever. Name fewer faces, or use `ro`.")
    return Reroll(on, once)


def _with_failure(pool: Pool, sign: str, number: int) -> Pool:
    if pool.failure:
        raise DiceError("Failures are counted once. Use one `f`, such as `f<=2`.")
    if not sign and number > pool.faces[0]:
        # The dialect that writes `t7` means "or less" here; the others mean the face alone.
        if pool.success is None or pool.success.sign != ">=" or pool.bare_count:
            raise DiceError(
                f"`f{number}` differs between dice bots. Write `f<={number}` or `f={number}`."
            )
        sign = "<="
    return replace(pool, failure=Condition(sign or "=", number))


def _kept(pool: Pool) -> int:
    """How many dice stay when none explodes."""
    size = pool.count
    for operator in pool.operators:
        if isinstance(operator, Keep):
            size = len(operator.survivors(size))
    return size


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
    counted = _read_operators(cursor, counted)
    if size == 2 or cursor.peek(_ARITHMETIC):
        also = "" if " vs " in total else " (`vs` tests for at least a number)"
        raise DiceError(
            f"`{dice}{sign}{number}` has two meanings here. Write `{dice}cs{sign}{number}` to "
            f"count dice, or `{total}` to test the total{also}."
        )
    return counted
