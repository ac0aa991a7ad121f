"""What each operator after a pool's dice means, such as `kh3` or `t7`."""

import re
from dataclasses import replace

from bot.dice.cursor import KEYWORD, LETTER, SIGN, TERM_END, read_number, read_sign
from bot.dice.limits import DiceError
from bot.dice.spelling import spell_pool
from bot.dice.tree import Clamp, Condition, Explode, Keep, Operator, Pool, Reroll, Unique

_KEEPS = {  # spelling: (highest, drop, middle)
    "kh": (True, False),
    "kl": (False, False),
    "k": (True, False),
    "dh": (True, True),
    "ph": (True, True),
    "dl": (False, True),
    "pl": (False, True),
    "d": (False, True),
    "km": (True, False, True),
}
_REROLLS = {"ir": ("<=", False), "rg": (">=", True), "irg": (">=", False)}  # (sign, once)
_COUNTS = {"cs": "=", "t": ">=", "tl": "<="}

_CONDITION = rf"(?: ?{SIGN} ?-?[0-9]+|[0-9]+)"
# Letters may not follow an operator that has no number, or `deed` would be four operators.
_NO_NUMBER = rf"(?:(?!{LETTER})|(?={KEYWORD}))"
ONE_OPERATOR = (
    rf"(?>(?:km|tl|ds|{'|'.join(_REROLLS)})[0-9]+"
    rf"|(?:k[hl]?|d[hl]?|p[hl])(?:[0-9]+|{_NO_NUMBER})"
    rf"|(?<! )u(?:(?![0-9]|{SIGN}){_NO_NUMBER}|(?=[kdtcm][a-z]*[0-9<>=]))"
    rf"|(?:min|max|mi|ma)-?[0-9]+"
    rf"|(?:!!|!(?!=))(?:o|p(?![hl]))?{_CONDITION}?"
    rf"|i?e(?:{_CONDITION}|{_NO_NUMBER})"
    rf"|(?:ro|rr|r|cs|t|f){_CONDITION})"
)
OPERATORS = rf"{ONE_OPERATOR}++{TERM_END}"
WORDS_FOLLOW = rf" (?!{KEYWORD}|{OPERATORS}|{SIGN}|[0-9]+{TERM_END}|[-+*/\[#;),}}])"

_PARTS = re.compile(rf"([a-z]+|!+[op]?) ?({SIGN})? ?(-?[0-9]+)?")


def with_operator(pool: Pool, spelling: str) -> Pool:
    parts = _PARTS.fullmatch(spelling)
    assert parts
    word, sign, digits = parts[1], read_sign(parts[2] or ""), parts[3]
    number = read_number(digits) if digits else None
    operator: Operator
    if word in _KEEPS:
        operator = Keep(1 if number is None else number, *_KEEPS[word])
    elif word == "u":
        operator = Unique()
    elif number is None:
        operator = _explode(pool, word, Condition("=", pool.faces[-1]))
    elif word[0] == "!" or word in ("e", "ie"):
        operator = _explode(pool, word, Condition(sign or (">=" if word == "ie" else "="), number))
    elif word[0] == "m":
        operator = Clamp(number, is_minimum=word[1] == "i")
    elif word in _REROLLS:
        sign, once = _REROLLS[word]
        operator = _reroll(pool, Condition(sign, number), once=once)
    elif word == "r":
        faces = spelling.replace(" ", "")[1:]
        raise DiceError(
            f"`r{faces}` differs between dice bots. Write `ro{faces}` to reroll once, "
            f"or `rr{faces}` to reroll until it is clear."
            + ("" if sign or number < 2 else f" For {number} or less, write `ro<={number}`.")
        )
    elif word[0] == "r":
        operator = _reroll(pool, Condition(sign or "=", number), once=word == "ro")
    elif word == "ds":
        return _with_double(pool, number)
    elif word == "f":
        return _with_failure(pool, sign, number)
    elif pool.success:
        raise DiceError("A pool is counted once. Use one `cs` or `t`.")
    else:
        return replace(pool, success=Condition(sign or _COUNTS[word], number))
    earlier = pool.operators
    if (earlier and operator == Unique()) or (
        Unique() in earlier and isinstance(operator, Explode | Reroll)
    ):
        raise DiceError("`u` goes first, as in `4d10ukh3`, and its dice cannot explode or reroll.")
    return replace(pool, operators=(*earlier, operator))


def _explode(pool: Pool, word: str, on: Condition) -> Explode:
    matching = len(on.among(pool.faces))
    once = word[-1] == "o"
    if matching == len(pool.faces) and not once:
        raise DiceError("Every face would explode, so the roll would never end. Name fewer faces.")
    if not matching and on.sign != "=":
        raise DiceError(
            f"No face is `{on.sign}{on.number}`, so nothing would explode. To test the total, "
            f"write `({spell_pool(pool)}{word}){on.sign}{on.number}`."
        )
    return Explode(on, compound="!!" in word, once=once, penalty=int(word[-1] == "p"))


def _reroll(pool: Pool, on: Condition, *, once: bool) -> Reroll:
    if not once and len(on.among(pool.faces)) == len(pool.faces):
        raise DiceError("Every face would be rerolled for ever. Name fewer faces, or use `ro`.")
    return Reroll(on, once)


def _with_double(pool: Pool, number: int) -> Pool:
    if pool.double or pool.success is None or pool.success.sign == "=":
        raise DiceError("`ds` comes once, after the target: `5d10t7ds10` or `5d10tl4ds1`.")
    return replace(pool, double=Condition(pool.success.sign[0] + "=", number))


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
