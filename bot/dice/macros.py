"""Whether a macro may be saved."""

import re
from collections.abc import Iterable, Mapping

from bot.dice.cursor import DICE, KEYWORD, PUNCTUATION, quote, tidy
from bot.dice.limits import DiceError
from bot.dice.names import Names
from bot.dice.operators import OPERATORS
from bot.dice.parser import parse_with
from bot.dice.vocabulary import AnySheet
from bot.text import clean_name

_NOTATION = re.compile(rf"[0-9{PUNCTUATION}]|{DICE}|{KEYWORD}$|(?=..){OPERATORS}$")
_SIGN = re.compile(rf"(?![ -])[{PUNCTUATION}]")


def check_macro(
    name: str, text: str, macros: Mapping[str, str], values: Iterable[str] = ()
) -> None:
    """Refuses a macro that could never be rolled. `macros` are the others that it may use.

    `values` names the sheet values known to exist, so that a macro may share a name with one.
    """
    tidied = tidy(clean_name(name, "macro name"))
    if _NOTATION.match(tidied) or _SIGN.search(tidied):
        raise DiceError(
            f"{quote(name)} reads as dice notation, so it cannot name a macro. "
            "Use words that start with a letter, such as `sword`."
        )
    # Last, so that it wins over an older macro whose name differs only in spelling.
    names = Names(dict.fromkeys(values, 1), {**macros, name: text})
    parse_with(text, AnySheet(names), saved_as=name)
