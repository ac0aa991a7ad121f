"""A d20 with its named modifiers, and how two of them compare."""

from collections.abc import Iterable

from bot.engine import Model
from bot.systems.efe.sheet.tables import Call

FACES = range(1, 21)
CRITICAL = 20
"""The lowest winning total that is a Critical."""


class Modifier(Model):
    label: str
    """Markdown."""
    amount: int

    def __str__(self) -> str:
        return f"{'−' if self.amount < 0 else '+'} {abs(self.amount)} {self.label}"


def modifier(label: str, amount: int) -> list[Modifier]:
    """Nothing at all when the amount is 0, to keep the working short."""
    return [Modifier(label=label, amount=amount)] if amount else []


def total(face: int, modifiers: Iterable[Modifier]) -> int:
    return face + sum(modifier.amount for modifier in modifiers)


def working(sides: int, face: int, modifiers: list[Modifier]) -> str:
    terms = " ".join([f"d{sides} ({face})", *map(str, modifiers)])
    return f"{terms} = **{total(face, modifiers)}**"


def verdict(own: int, opposing: int) -> str:
    """No natural face wins or loses by itself."""
    if own > opposing:
        return "Critical" if own >= CRITICAL else "win"
    return "tie" if own == opposing else "lose"


def is_right(call: Call | None, natural: int) -> bool:
    return (natural % 2 == 1) == (call is Call.ODD)
