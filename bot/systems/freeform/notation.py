"""Values as people write them: `ac=15`, `hp=7/12`, `hp=2d6+3` and `ac+5`."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated

from pydantic import Field, PlainValidator, TypeAdapter

from bot import dice
from bot.dice.names import Names
from bot.dice.source import SeededDice
from bot.errors import Refusal
from bot.text import clean_name, escape, fold, quoted, read_each, whole_number

LIMIT = 999_999
MAX_LABEL = 24
MAX_DICE_TEXT = 60

_NAME = r"[\s,;]*([^\W\d][\w' -]*?)\s*"
_PAIR = re.compile(_NAME + r"[=:]\s*([+-]?\d+(?:\s*/\s*\d+)?)(?![^\s,;])")
_TERM = r"[^\s,;=:+-]+"
_DICE_PAIR = re.compile(_NAME + rf"[=:]\s*(\+?{_TERM}(?:\s*[+-]\s*{_TERM})*)(?![^\s,;])")
_CHANGE = re.compile(_NAME + r"([+-])\s*(\d+)(?![^\s,;])")
_ANY_DIE = re.compile(r"(?<![^\W\d])d(?:\d|%|f\b)", re.IGNORECASE)
_PLAIN_DICE = re.compile(r"([0-9]*)d([0-9]+)")


def has_dice(text: str) -> bool:
    return bool(_ANY_DIE.search(text))


def _or_dice(low: int) -> PlainValidator:
    """A plain union would report each fault twice, once for each of its halves."""
    number: TypeAdapter[int] = TypeAdapter(Annotated[int, Field(ge=low, le=LIMIT, strict=True)])
    text: TypeAdapter[str] = TypeAdapter(Annotated[str, Field(max_length=MAX_DICE_TEXT)])
    return PlainValidator(
        lambda v: (text if isinstance(v, str) and has_dice(v) else number).validate_python(v)
    )


Label = Annotated[str, Field(min_length=1, max_length=MAX_LABEL)]
Number = Annotated[int, Field(ge=-LIMIT, le=LIMIT)]
NumberOrDice = Annotated[int | str | None, _or_dice(-LIMIT)]
"""Never None: a file's null is let through only to be refused as no whole number."""
MaximumOrDice = Annotated[int | str, _or_dice(0)]


def _match_value(text: str) -> re.Match[str] | None:
    pair = _DICE_PAIR.match(text)
    return pair if pair and has_dice(pair[2]) else _PAIR.match(text)


def read_values(text: str) -> Iterator[tuple[str, str]]:
    advice = (
        "Write each value as `name=number`, `name=current/max` or `name=dice`, "
        "such as `hp=12/12 ac=15 init=1d10`."
    )
    return ((pair[1], pair[2]) for pair in read_each(text, _match_value, advice))


def read_changes(text: str) -> Iterator[tuple[str, int]]:
    advice = "Write each change as a name, a sign and a whole number, such as `ac+5 damage-1`."
    for change in read_each(text, _CHANGE.match, advice):
        name = clean_name(change[1], "value's name", MAX_LABEL)
        amount = change[2] + change[3]
        yield name, whole_number(amount, f"The change to {escape(name)}", -LIMIT, LIMIT)


def check_roll(name: str, text: str, values: Mapping[str, int]) -> None:
    try:
        totals = dice.roll(text, SeededDice(0), Names(values)).totals
    except Refusal as refusal:
        raise Refusal(f"{escape(name)} {escape(text)} could not be rolled. {refusal}") from None
    if len(totals) != 1:
        raise Refusal(f"{escape(name)} takes one roll, not several.")


def average(text: str, numbers: Mapping[str, int]) -> int:
    """Rounded down. Only a sum is taken, since the exact mean of other rolls can take seconds."""
    known, doubled = {fold(name): number for name, number in numbers.items()}, 0
    parts = ["+", *re.split("([+-])", text.removeprefix("+"))]
    for sign, term in zip(parts[::2], map(fold, parts[1::2]), strict=True):
        if pool := _PLAIN_DICE.fullmatch(term):
            twice = int(pool[1] or 1) * (int(pool[2]) + 1)
        elif term.isdecimal() or term in known:
            twice = 2 * (int(term) if term.isdecimal() else known[term])
        else:
            raise Refusal(
                "A pool's dice add up plain dice and the sheet's numbers, as in `2d6+3` or "
                f"`3d8+con`. In {escape(text)}, {quoted(term, 40)} is neither."
            )
        doubled += twice if sign == "+" else -twice
    return doubled // 2
