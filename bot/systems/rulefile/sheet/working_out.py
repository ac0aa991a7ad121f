"""A formula as a player reads it, with the sheet's numbers in place of names: `1d8+3`."""

import re
from collections.abc import Iterator, Mapping

from bot.dice import DiceError
from bot.systems.rulefile.format.formulas import is_fixed, number, reads_target

_BRACKETS = re.compile(r"(?:(?<![a-z_])|(?<=[\d)]d)|(?<=\bd))\(([^()]+)\)")


def worked(text: str, values: Mapping[str, int]) -> str:
    """What depends on a roll or a target keeps its name."""

    def filled(found: re.Match[str]) -> str:
        return found[0] if (value := _fixed(found[1], values)) is None else str(max(0, value))

    total, shown = 0, ""
    for term in _terms(text):
        if (value := _fixed(term, values)) is not None:
            total += value
        else:
            shown += re.sub(r"^([+-]) ", r"\1", _BRACKETS.sub(filled, term))
    shown += f"{total:+}" if total or (text and not shown) else ""
    return shown.removeprefix("+").replace("target.", "their ").replace("_", " ")


def _fixed(text: str, values: Mapping[str, int]) -> int | None:
    try:
        return number(text, values) if is_fixed(text) and not reads_target(text) else None
    except DiceError:
        return None


def _terms(text: str) -> Iterator[str]:
    """The parts of a sum, each with its sign."""
    start = depth = 0
    for place, sign in enumerate(text):
        depth += (sign in "([{") - (sign in ")]}")
        before = text[start:place].strip()
        if sign in "+-" and not depth and before and before[-1] not in "+-*/%<>=":
            yield before
            start = place
    if text:
        yield text[start:].strip()
