"""What a check rolls, and the band that a roll falls in."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from bot.dice import DiceError
from bot.dice.formula import Thrown, is_valid_name
from bot.systems.rulefile.format.formulas import RESERVED, formula, holds
from bot.systems.rulefile.format.rules import Band, Check
from bot.text import bold, escape

ADVANTAGE, DISADVANTAGE, FAIL = "advantage", "disadvantage", "fail"
_VALUE = re.compile(r"(?<![\w.])value\b", re.IGNORECASE)
_BONUS = re.compile(r"(?<![\w.])bonus\b", re.IGNORECASE)
_COUNTED = re.compile(
    r"(?<![a-z_.\d])(\d*)(?=d(?:\d+|\([^()]*\))[^\s()+*/-]*? ?(?:cs|tl?\d))", re.IGNORECASE
)
FAILED = Band(name="Fails at once")
_PLAIN = {
    low: (Band(name="Success", when=(f"total {sign} against",), success=True), Band(name="Failure"))
    for low, sign in ((False, ">="), (True, "<="))
}


def rolls_value(check: Check) -> bool:
    return bool(_VALUE.search(check.roll))


def against_value(check: Check) -> bool:
    return bool(_VALUE.search(check.against))


def roll_with(check: Check, bonus: str) -> str:
    """For a check that is made with no value."""
    return _BONUS.sub(lambda _: bonus, _VALUE.sub("0", roll_of(check)))


@lru_cache(maxsize=1024)
def roll_of(check: Check) -> str:
    """With the bonus, if the file does not place it: as dice where successes are counted."""
    texts = (check.roll, *(test for band in check.bands for test in band.when))
    if _BONUS.search(" ".join(texts)):
        return check.roll
    roll, added = check.roll, f" {'-' if check.low_is_good else '+'} bonus"
    if (pool := _COUNTED.search(roll)) is None:
        return roll + added
    start, end = pool.span()
    if roll[:end].endswith(")"):
        return roll[: end - 1] + added + roll[end - 1 :]
    return f"{roll[:start]}({pool[1] or 1}{added}){roll[end:]}"


@lru_cache(maxsize=1024)
def with_value_named(text: str, name: str) -> str:
    """As it was, for a name that a formula would read as something else."""
    with suppress(DiceError):
        if is_valid_name(name) and "." not in name and name not in RESERVED:
            spelt = _VALUE.sub(name, text)
            return spelt if name in formula(spelt).names else text
    return text


def facts_of(thrown: Thrown) -> dict[str, int]:
    second, highest = [0, 0, *sorted(thrown.rolled)][-2:]
    lowest = min(thrown.rolled, default=0)
    dice = {"natural": sum(thrown.faces), "highest": highest, "second": second, "lowest": lowest}
    return {"total": thrown.total, **dice}


def bands_of(check: Check) -> tuple[Band, ...]:
    return check.bands or _PLAIN[check.low_is_good]


def needs_number(band: Band) -> bool:
    return any(
        not formula(test, True).names.isdisjoint(("against", "margin")) for test in band.when
    )


def band_of(check: Check, scope: Mapping[str, int], facts: dict[str, int]) -> Band | None:
    """None if the result depends on a number to reach, and there is none. `scope` reads `facts`."""
    if "against" in facts:
        facts["margin"] = (facts["total"] - facts["against"]) * (-1 if check.low_is_good else 1)
    for band in bands_of(check):
        if "against" not in facts and needs_number(band):
            return None
        if holds(band.when, scope):
            return band
    return None


def verdict(band: Band | None) -> str:
    """Markdown, to follow a roll."""
    if band is None:
        return ""
    about = f". {escape(band.about)}" if band.about else ""
    return f" · {'✅' if band.success else '❌'} {bold(band.name)}{about}"
