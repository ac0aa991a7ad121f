"""Dice, tokens and chits drawn as emoji. The plain number always stands beside them."""

from dataclasses import dataclass

from bot.engine import Pool

TOKEN = "🪙"
CHIT = "❤️"
LOST_CHIT = "🖤"
DIE_FACES = "⚀⚁⚂⚃⚄⚅"
_LONGEST_ROW = 10


@dataclass(frozen=True)
class DrawnPool(Pool):
    pieces: str

    def __str__(self) -> str:
        return f"{super().__str__()} {self.pieces}".rstrip()


def draw_tokens(count: int) -> str:
    return TOKEN * count if count <= _LONGEST_ROW else f"{TOKEN}×{count}"


def draw_chits(count: int, maximum: int) -> str:
    if max(count, maximum) > _LONGEST_ROW:
        return f"{CHIT}×{count}" if count else LOST_CHIT
    return CHIT * count + LOST_CHIT * (maximum - count)
