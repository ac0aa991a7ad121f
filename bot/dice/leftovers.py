"""Refuses text that is left after the notation and cannot be a comment."""

import re

from bot.dice.cursor import DICE, LETTER, SIGN, TERM_END, Cursor
from bot.dice.limits import DiceError
from bot.dice.operators import ONE_OPERATOR, OPERATORS, WORDS_FOLLOW

_END = re.compile(rf" ?(?:$|[;#])| !{WORDS_FOLLOW}")
# Other bots' operators and games. One that has no number may also begin a sentence.
_NUMBERED = (
    rf"(?:adv|dis|i|b|ra|(?:ra|ro|rr|e)[hl])(?:{SIGN})?[0-9]+"
    rf"|(?:rr|ro|ra|mi|ma) [0-9]+"
    rf"|(?:aliens|bnw|conan|fitd|tdh|vtm|wng|wwc?)[0-9]\w*"
)
_BARE = r"cpr|fitd|gbs?|hs[nkh]|mnm|wng[a-z]?|ww|tdh|ds|ra|[ibc](?!-[a-z]{2}|, [a-z]{2})"
_FOREIGN = (
    rf" (?:(?=[a-z]+[0-9]|!){ONE_OPERATOR})*(?:"
    rf"(?:{_NUMBERED})(?:{_NUMBERED}|{_BARE}|{ONE_OPERATOR})*+{TERM_END}"
    rf"|(?:{_BARE})(?:{_NUMBERED}|{ONE_OPERATOR})*+{TERM_END}"
    rf"(?!(?! (?:{_NUMBERED}|(?:{_BARE}){TERM_END}|! )){WORDS_FOLLOW}))"
)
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
        (
            r" (?:adv|dis)[0-9]",
            "is another bot's spelling. Write `adv` or `dis` alone, or roll more dice and keep "
            "some, as in `3d6kh2` or `3d6kl2`.",
        ),
        (
            _FOREIGN,
            "is another bot's rule, which I do not roll. Operators look like `kh3`, `!`, `ro1` or "
            "`t7f1`. Put `#` before a comment.",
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
