"""What many simulated fights add up to, in figures and in words."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import NormalDist, fmean
from typing import Any

from bot.dice.outcomes import percent
from bot.engine import AnyFight, AnySystem
from bot.engine.simulation import Result
from bot.services.campaigns import in_hours
from bot.text import bold

USUAL_PACE = 8.0
"""Hours to a wait, at a table with no deadline."""
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Fate:
    name: str
    side: str
    falls: int
    dies: int


@dataclass(frozen=True)
class Spread:
    """Eight fights in ten lie from `low` to `high`."""

    mean: float
    low: int
    high: int

    @classmethod
    def of(cls, values: Sequence[int]) -> "Spread":
        ordered, tenth = sorted(values), len(values) // 10
        return cls(fmean(values), ordered[tenth], ordered[-1 - tenth])

    def text(self, unit: str) -> str:
        usually = f" (mostly {self.low:,} to {self.high:,})" if self.low < self.high else ""
        return _amount(self.mean, unit) + usually


@dataclass(frozen=True)
class Forecast:
    fights: int
    wins: dict[str, int]
    """Every side, in seating order."""
    characters: list[Fate]
    length: Spread
    time_unit: str
    waits: Spread
    deadline_hours: float | None

    @classmethod
    def of(
        cls, system: AnySystem, fight: AnyFight, results: Sequence[Result], hours: float | None
    ) -> "Forecast":
        won = Counter(result.winner for result in results)
        dead = Counter(seat for result in results for seat in result.dead)
        fallen = Counter(seat for result in results for seat in {*result.fallen, *result.dead})
        return cls(
            len(results),
            {seat.side: won[seat.side] for seat in fight.seats},
            [Fate(seat.name, seat.side, fallen[seat.id], dead[seat.id]) for seat in fight.seats],
            Spread.of([result.elapsed for result in results]),
            system.time_unit,
            Spread.of([result.waits for result in results]),
            hours or None,
        )

    @property
    def unfinished(self) -> int:
        return self.fights - sum(self.wins.values())

    @property
    def is_deadly(self) -> bool:
        return any(fate.dies for fate in self.characters)

    @property
    def days(self) -> float:
        return self.waits.mean * (self.deadline_hours or USUAL_PACE) / 24

    def share(self, count: int) -> str:
        return percent(count / self.fights)

    def as_json(self) -> dict[str, Any]:
        intervals = {side: wilson(won, self.fights) for side, won in self.wins.items()}
        more = {"unfinished": self.unfinished, "intervals": intervals, "days": self.days}
        return asdict(self) | more

    def lines(self) -> list[str]:
        lines = ["**Wins**, with 95% confidence intervals"]
        for side, won in self.wins.items():
            low, high = map(percent, wilson(won, self.fights))
            lines.append(f"{bold(side)}: {self.share(won)} ({low} to {high})")
        lines += [f"Drawn or unfinished: {self.share(self.unfinished)}", ""]
        for fate in self.characters:
            dies = f", dies {self.share(fate.dies)}" if self.is_deadly else ""
            lines.append(f"{bold(fate.name)} falls {self.share(fate.falls)}{dies}")
        pace = f"each wait takes {in_hours(USUAL_PACE)} (this table has no deadline)"
        if self.deadline_hours:
            pace = f"each wait takes this table's whole deadline of {in_hours(self.deadline_hours)}"
        return [
            *lines,
            "",
            f"**Length** {self.length.text(self.time_unit)}",
            f"**Waiting for people** {self.waits.text('wait')}",
            f"That is about {_amount(self.days, 'day')}, if {pace}.",
        ]

    def heading(self) -> str:
        return f"{_amount(self.fights, 'fight')} played by tactics"


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """The 95% score interval, which holds near 0 and 1 too."""
    middle, whole = successes + _Z**2 / 2, trials + _Z**2
    reach = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    low = (middle - reach) / whole if successes else 0.0
    return low, (middle + reach) / whole if successes < trials else 1.0


def _amount(value: float, unit: str) -> str:
    figure = f"{value:,.{0 if value >= 10 else 1}f}".removesuffix(".0")
    return f"{figure} {unit}{'' if figure == '1' else 's'}"
