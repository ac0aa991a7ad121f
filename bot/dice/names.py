"""What the words in a roll mean. The caller supplies this; the dice know no game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from bot.dice.source import DiceSource


@dataclass(frozen=True)
class PlainPool:
    """The left side of `vs` when it is no more than `NdS` plus a number."""

    count: int
    sides: int
    modifier: int = 0


@dataclass(frozen=True)
class CheckResult:
    total: int
    success: bool
    text: str
    """Markdown that shows the whole working: dice, modifiers, target and outcome."""


@dataclass(frozen=True)
class Check:
    """A game's own reading of `3d6 vs Agi`."""

    title: str
    """Plain text, shown in odds and inline rolls."""
    roll: Callable[[DiceSource], CheckResult]
    comment: str = ""
    """The words after `vs` that were not part of the name."""


def _no_checks(pool: PlainPool | None, words: str) -> Check | None:
    return None


@dataclass(frozen=True)
class Names:
    values: Mapping[str, int] = field(default_factory=dict)
    macros: Mapping[str, str] = field(default_factory=dict)
    check: Callable[[PlainPool | None, str], Check | None] = _no_checks
    """Asked first about the words after `vs`. On None, they must name one of `values`."""
