"""A place in the text being read, and the spellings that every part of the parser shares."""

import re

from bot.dice.limits import MAX_CHARACTERS, MAX_DIGITS, TOO_MANY_DIGITS, DiceError
from bot.text import one_line, quoted

# One character for one, so that a position means the same in the typed and the tidied text.
_TIDY = {
    **{code: chr(code).lower() for code in range(0x41, 0x5B)},
    **{code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "−–‐‑‒﹣➖"), "-"),
    **dict.fromkeys(map(ord, "﹢➕"), "+"),
    **dict.fromkeys(map(ord, "×✕✖∗"), "*"),
    **dict.fromkeys(map(ord, "÷∕➗"), "/"),
}
_SIGN_SPELLINGS = {"≥": ">=", "=>": ">=", "≤": "<=", "=<": "<=", "==": "=", "≠": "!="}

LETTER = r"[^\W\d]"
# Discord sends mentions and custom emoji as `<@1>`, `<#1>`, `<:name:1>` and `<a:name:1>`.
SIGN = r"(?:>=|<=|=>|=<|==|[=>≥≤]|<(?![@#:]|a:))"
KEYWORD = rf"(?:advantage|adv|disadvantage|dis|vs|under)(?!{LETTER})"
PUNCTUATION = r" +\-*/()\[\];#<>=≥≤≠!"
TERM_END = rf"(?=$|[ +\-*/()\[;#<>=≥≤≠,}}]|!=|{KEYWORD})"
# Without a count, `df` may be the start of a name.
DICE = rf"(?:[0-9]*d(?:[0-9]+|%)|[0-9]+df|df(?!{LETTER})|df(?=[a-z]{{1,3}}[0-9<>]))"


class Cursor:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise DiceError(
                f"That roll has {len(text):,} characters; the limit is {MAX_CHARACTERS}. "
                "Shorten it."
            )
        self.typed = one_line(text)
        self.text = tidy(self.typed)
        self.position = 0
        self.brackets = 0
        """How many are open here."""
        self.follows_dice = False
        self.notes: list[str] = []
        """How doubtful text was read, in the roll that is being read."""

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.position)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = self.peek(pattern)
        if found:
            self.position = found.end()
        return found

    def take_typed(self, pattern: re.Pattern[str]) -> str:
        """The pattern's first group in the user's own letters, or nothing."""
        found = self.take(pattern)
        return self.typed[found.start(1) : found.end(1)].strip() if found else ""

    def next_word(self) -> str:
        """Quoted, for an error message."""
        return quote(self.typed[self.position :].strip().partition(" ")[0])


def tidy(text: str) -> str:
    return text.translate(_TIDY)


def quote(text: str) -> str:
    return quoted(text, 40)


def read_number(digits: str) -> int:
    if len(digits.lstrip("-0")) > MAX_DIGITS:
        raise DiceError(TOO_MANY_DIGITS)
    return int(digits)


def read_sign(spelling: str) -> str:
    return _SIGN_SPELLINGS.get(spelling, spelling)
