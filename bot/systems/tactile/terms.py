"""The terms of a roll: how many dice, how hard, how complicated. And what its chances are."""

import re
from collections.abc import Iterable
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import Annotated

from bot.dice.source import DiceSource
from bot.engine import Model, Param, filled
from bot.errors import Refusal
from bot.text import one_line, plural

SIDES = 6
TOKEN_FACE = 6
SPOILED_FACE = 1
MAX_DICE = 20


class Difficulty(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    VERY_HARD = "very hard"


LOWEST_HIT = {Difficulty.EASY: 3, Difficulty.MEDIUM: 4, Difficulty.HARD: 5, Difficulty.VERY_HARD: 6}

DICE = Param("How many d6", range=(0, MAX_DICE))
DIFFICULTY = Param(", ".join(f"{level} {face}+" for level, face in LOWEST_HIT.items()))
NEEDED = Param("How many dice must hit: 2 or more if it is complicated", range=(1, MAX_DICE))

TYPED = r"""(?:dice:\s?)? (?P<dice>[0-9]{1,3}) \s?(?:d6|dice|die)?
    \s(?:difficulty:\s?)? (?P<difficulty>easy|medium|hard|very\shard)
    (?:\sneed(?:ed|ing)?:?\s? (?P<needed>[0-9]{1,3}))?"""


class GivenTerms(Model):
    """Terms as a command gives them: left out, they are those that the referee has set."""

    dice: Annotated[int | None, DICE] = None
    difficulty: Annotated[Difficulty | None, DIFFICULTY] = None
    needed: Annotated[int | None, NEEDED] = None

    @property
    def left_out(self) -> bool:
        return (self.dice, self.difficulty, self.needed) == (None, None, None)

    def whole_terms(self) -> "Terms | None":
        if self.dice is None or self.difficulty is None:
            return None
        return filled(Terms, dict(self))


class Terms(Model):
    dice: int
    difficulty: Difficulty
    needed: int = 1

    def __str__(self) -> str:
        return f"{self.dice}d6, {self.difficulty}, needing {self.goal}"

    @property
    def goal(self) -> str:
        face = f"{LOWEST_HIT[self.difficulty]}+"
        return face if self.needed == 1 else f"{self.needed} x {face}"

    @property
    def short(self) -> str:
        return f"{self.dice}d6, {self.goal}"

    @property
    def possible(self) -> bool:
        return self.dice >= self.needed

    def is_hit(self, face: int) -> bool:
        return face >= LOWEST_HIT[self.difficulty]

    def hits(self, faces: Iterable[int]) -> int:
        return sum(map(self.is_hit, faces))

    def throw(self, source: DiceSource, tokens: int) -> list[int]:
        """Tokens stand in for the last dice, which are not rolled."""
        return [source.roll(SIDES) for _ in range(self.dice - tokens)] + [TOKEN_FACE] * tokens

    def chance(self, tokens: int = 0, spoiled: int = 0) -> Fraction:
        """The chance of enough hits, even after `spoiled` of them are turned."""
        good = SIDES + 1 - LOWEST_HIT[self.difficulty]
        return _chance(self.dice - tokens, good, max(0, self.needed + spoiled - tokens))

    def why_impossible(self) -> str:
        return f"{plural(self.dice, 'die', 'dice')} cannot succeed when it takes {self.goal}"

    def require_possible(self) -> None:
        if not self.possible:
            raise Refusal(
                f"A pool of {self.why_impossible()}, and a token replaces a die without adding "
                "one. No token was taken. Give more `dice` or a lower `needed`."
            )


@lru_cache(maxsize=1024)
def _chance(rolled: int, good_faces: int, wanted: int) -> Fraction:
    ways = sum(
        comb(rolled, hits) * good_faces**hits * (SIDES - good_faces) ** (rolled - hits)
        for hits in range(wanted, rolled + 1)
    )
    return Fraction(ways, SIDES**rolled)


HOUSE_TERMS = Terms(dice=3, difficulty=Difficulty.HARD)
"""For an attack or a threat made by button, where none are stored."""


def matched_terms(found: re.Match[str]) -> Terms:
    """From a pattern that includes `TYPED`. A number out of range is refused."""
    typed = found.groupdict() | {"difficulty": found["difficulty"].casefold()}
    return filled(Terms, dict(filled(GivenTerms, typed)))


def read_terms(text: str, name: str) -> Terms:
    found = re.fullmatch(TYPED, one_line(text.replace(",", " ")), re.IGNORECASE | re.VERBOSE)
    if found is None:
        raise Refusal(f"Write `{name}` like `3d6 hard`, `4d6 medium needing 2` or `none`.")
    return matched_terms(found)
