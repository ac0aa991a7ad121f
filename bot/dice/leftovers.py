"""Refuses text that is left after the notation and cannot be a comment."""

import re

from bot.dice.cursor import DICE, LETTER, SIGN, TERM_END, Cursor
from bot.dice.limits import DiceError
from bot.dice.operators import OPERATORS

_END = re.compile(r" ?(?:$|[;#])")
_NOT_COMMENTS = [
    (re.compile(pattern), advice)
    for pattern, advice in [
        (r" ?\)", "closes a parenthesis that was never opened."),
        (r" ?\}", "closes a brace that was never opened."),
        (r" ?\[", "starts a label. Close it with `]`, as in `1d6[fire]`."),
        (r" ?x ?[0-9]", "has several meanings. `*2` multiplies, `2x 1d6` repeats, `!` explodes."),
        (rf", ?{DICE}", "follows a comma. Put `;` between rolls, as in `1d20; 1d8`."),
        (r"[.,][0-9]", "is not a whole number. Divide instead, as in `3d6*3/2`."),
        (
            rf" ?(?:{SIGN}|!=|≠|(?:vs|under)(?!{LETTER}))",
            "starts a test. A roll takes one, at its end, outside any parentheses.",
        ),
        (
            rf" ?\(*(?:{DICE}|[0-9]+{TERM_END})",
            "needs `+`, `-`, `*` or `/` before it, or `;` for another roll, or `#` for a comment.",
        ),
        (rf" ?{OPERATORS}", "must come straight after dice, as in `4d6kh3+2`."),
        (r" ?[—―±^%&|\\·•⋅⁺⁻] ?[0-9]", "is not arithmetic. Use `+`, `-`, `*` or `/`."),
        (
            r"[^ ]",
            "is not dice notation. Operators look like `kh3`, `!`, `ro1`, `min2` or `cs>=7`; "
            "a comment needs a space or `#` before it.",
        ),
    ]
]


def refuse_notation(cursor: Cursor) -> None:
    if cursor.peek(_END):
        return
    for pattern, advice in _NOT_COMMENTS:
        if cursor.peek(pattern):
            raise DiceError(f"{cursor.next_word()} {advice}")
