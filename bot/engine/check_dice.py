"""What a few typed words mean as a roll for one character."""

from contextlib import suppress
from typing import Any

from bot.dice.names import Check, Names
from bot.dice.parser import parse
from bot.dice.tree import Request
from bot.engine.options import Options
from bot.engine.sheet import Sheet
from bot.errors import Refusal
from bot.text import quoted


def names_of(sheet: Sheet[Any, Any], options: Options, macros: dict[str, str]) -> Names:
    return Names(sheet.values(), macros, lambda pool, words: sheet.check(pool, words, options))


def in_full(text: str, names: Names, check_dice: str) -> str:
    """`stealth` is `3d6 vs stealth`, if it means nothing else and is a check."""
    with suppress(Refusal):
        parse(text, names)
        return text
    with suppress(Refusal):
        if _as_check(text, names, check_dice):
            return f"{check_dice} vs {text}"
    return text


def read_asked(text: str, names: Names, check_dice: str) -> Request:
    """As `/roll` reads it, except that a bare value is rolled with the game's dice."""
    try:
        request = parse(text, names)
    except Refusal:
        # For a word, the game's refusal is the better one: it knows the skills.
        if text[:1].isalpha() and (check := _as_check(text, names, check_dice)):
            return check
        raise
    if request.rolls[0].pools():
        return request
    if not (check_dice and request.used_names):
        raise Refusal(f"{quoted(text)} rolls no dice. A number to reach goes in `against`.")
    return _as_check(text, names, check_dice) or parse(f"{check_dice}+{text}", names)


def _as_check(text: str, names: Names, check_dice: str) -> Request | None:
    request = parse(f"{check_dice} vs {text}", names) if check_dice else None
    return request if request and isinstance(request.rolls[0].test, Check) else None
