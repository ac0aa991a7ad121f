"""The exact odds of a roll, and their summary."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Any

from bot.dice.outcomes import percent
from bot.dice.result import MESSAGE_LIMIT
from bot.text import clip, listing, plain

_SHORT_FRACTION = 10_000


@dataclass(frozen=True)
class Distribution:
    title: str
    """How the roll was read, as Markdown."""
    weights: dict[int, int]
    """The ways to reach each total, ascending."""
    successes: dict[int, int] | None = None
    """How many of those ways pass the test, when there is one."""
    depth: int | None = None
    """The most extra dice that one die was allowed, when dice explode."""
    times: int = 1
    """How often the roll is repeated. The odds are those of one repeat."""
    others: tuple["Distribution", ...] = ()
    """The rolls after the first semicolon."""
    notes: tuple[str, ...] = ()
    """How text that has another meaning elsewhere was read."""

    @cached_property
    def ways(self) -> int:
        return sum(self.weights.values())

    @cached_property
    def outcomes(self) -> dict[int, Fraction]:
        return {total: Fraction(weight, self.ways) for total, weight in self.weights.items()}

    @cached_property
    def mean(self) -> Fraction:
        return Fraction(sum(total * weight for total, weight in self.weights.items()), self.ways)

    @cached_property
    def chance(self) -> Fraction | None:
        if self.successes is None:
            return None
        return Fraction(sum(self.successes.values()), self.ways)

    def central(self, tail: Fraction) -> tuple[int, int]:
        """The totals that remain when at most `tail` of the rolls is left out at each end."""
        totals, running = list(self.weights), list(accumulate(self.weights.values()))
        spare = int(tail * self.ways)
        return totals[bisect_left(running, spare + 1)], totals[
            bisect_left(running, self.ways - spare)
        ]

    def as_json(self) -> dict[str, Any]:
        """Chances are exact fractions, written as text."""
        data: dict[str, Any] = {
            "outcomes": {str(total): _ratio(chance) for total, chance in self.outcomes.items()},
            "mean": float(self.mean),
        }
        extras = {
            "chance": self.chance is not None and _ratio(self.chance),
            "explosion_depth": self.depth,
            "times": self.times > 1 and self.times,
            "notes": [*map(plain, self.notes)],
            "others": [other.as_json() for other in self.others],
        }
        return data | {key: value for key, value in extras.items() if value}

    def __str__(self) -> str:
        rolls = (self, *self.others)
        text = "\n\n".join(roll.summary() for roll in rolls)
        if len(text) <= MESSAGE_LIMIT:
            return text
        depths = [roll.depth for roll in rolls if roll.depth]
        cut = f"\n-# Explosions are cut at depth {min(depths)} or later." if depths else ""
        notes = [*dict.fromkeys(note for roll in rolls for note in roll.notes)]
        cut += "".join(f"\n-# {note}" for note in notes[:1])
        figures = [roll._figures() for roll in rolls]
        room = (MESSAGE_LIMIT - len(cut) - sum(map(len, figures))) // len(rolls) - 3
        lines = [f"{clip(r.title, max(room, 2))}: {f}" for r, f in zip(rolls, figures, strict=True)]
        return "\n".join(lines) + cut

    def summary(self) -> str:
        """Markdown about this roll, without the `others`."""
        lines = [f"Odds of {clip(self.title, 200)}"]
        if self.times > 1:
            lines[0] += f", for each of {self.times} rolls"
        if self.chance is not None:
            exact = not self.depth and 1 < self.chance.denominator <= _SHORT_FRACTION
            fraction = f" ({self.chance})" if exact else ""
            lines.append(f"Chance of success **{self.chance_text()}**{fraction}")
            if self.times > 1:
                miss = 1 - self.chance
                once, always = 1 - miss**self.times, self.chance**self.times
                lines.append(f"At least once {percent(once)} · every time {percent(always)}")
        lines += self._spread()
        if self.depth:
            lines.append(
                f"-# Explosions are cut at depth {self.depth}: no die explodes more often."
            )
        return "\n".join([*lines, *(f"-# {note}" for note in self.notes)])

    def chance_text(self) -> str:
        """With explosions cut short, neither 0% nor 100% is known to be true."""
        if self.depth and self.chance in (0, 1):
            return ">99.9%" if self.chance else "<0.1%"
        return percent(self.chance or 0)

    def mean_text(self) -> str:
        return f"{float(round(self.mean, 2)):.2f}".rstrip("0").rstrip(".")

    def _figures(self) -> str:
        chance = "" if self.chance is None else f", success **{self.chance_text()}**"
        return f"mean **{self.mean_text()}**{chance}"

    def _spread(self) -> list[str]:
        low, high = min(self.weights), max(self.weights)
        if low == high:
            return [f"Always **{low}**"]
        lines = [f"Mean **{self.mean_text()}** · range {low} to {high}"]
        most = max(self.weights.values())
        modes = [str(total) for total, weight in self.weights.items() if weight == most]
        each = percent(Fraction(most, self.ways)) + (" each" if len(modes) > 1 else "")
        if len(modes) == len(self.weights):
            return [*lines, f"Every total is as likely: {each}"]
        if len(modes) <= 3:
            lines.append(f"Most likely {listing(modes, 'or')} ({each})")
        first, last = self.central(Fraction(1, 20))
        if first < last and (first, last) != (low, high):
            lines.append(f"At least 9 rolls in 10 give {first} to {last}")
        return lines


def _ratio(chance: Fraction) -> str:
    return f"{chance.numerator}/{chance.denominator}"
