"""How long each open prompt has been waiting."""

from collections.abc import Iterable
from enum import IntEnum

from bot.engine import FINISH, AnyFight, Model, Phase, Versioned
from bot.storage.campaigns import Campaign

PASS, REMIND, AUTOPILOT = "pass", "remind", "autopilot"
MISSES_ALLOWED = 2
"""Deadlines that a silent player may cost before they are covered, or the GM is asked."""


class Stage(IntEnum):
    WAITING = 0
    REMINDED = 1
    OVERDUE = 2


class Clock(Model):
    since: int
    stage: Stage = Stage.WAITING


class Clocks(Versioned):
    allowed: int = 0
    """Seconds to answer in. 0 is no deadline."""
    passes: bool = False
    """Whether the default is taken at the deadline."""
    covers: bool = False
    """Whether a silent player's seats are then played for them."""
    paused_at: int | None = None
    prompts: dict[int, Clock] = {}
    returns: dict[int, int] = {}
    """When the absent player of each prompt is back, and can at last be pinged for it."""
    suspended: bool = False
    """Something fell due while the bot could not post."""

    def follow(self, fight: AnyFight, campaign: Campaign | None, now: int) -> None:
        """Start, stop and drop clocks to match the fight. New terms start them afresh."""
        allowed = round((campaign.deadline_hours or 0) * 3600) if campaign else 0
        then = campaign.on_deadline if campaign else REMIND
        terms = allowed, then != REMIND, then == AUTOPILOT
        if fight.phase is Phase.PAUSED:
            self.paused_at = self.paused_at or now
        elif self.paused_at is not None:
            for clock in self.prompts.values():
                clock.since += now - self.paused_at
            self.paused_at = None
        running = self.prompts if terms == (self.allowed, self.passes, self.covers) else {}
        timed = [p.id for p in fight.awaited() if p.kind != FINISH and fight.begun and allowed]
        self.allowed, self.passes, self.covers = terms
        self.prompts = {id: running.get(id) or Clock(since=self.paused_at or now) for id in timed}

    def restart(self, prompt_ids: Iterable[int], now: int) -> None:
        """For prompts whose ping is only now going out: each gets its present stage afresh."""
        for clock in filter(None, map(self.prompts.get, prompt_ids)):
            if clock.stage is not Stage.OVERDUE:
                spent = self.allowed // 2 if clock.stage is Stage.REMINDED else 0
                clock.since = max(clock.since, (self.paused_at or now) - spent)

    def deadline(self, prompt_id: int) -> int | None:
        clock = self.prompts.get(prompt_id)
        return None if clock is None or self.paused_at else clock.since + self.allowed

    def due(self, clock: Clock) -> int | None:
        """When its next stage comes."""
        if self.paused_at or clock.stage is Stage.OVERDUE:
            return None
        return clock.since + (self.allowed // 2 if clock.stage is Stage.WAITING else self.allowed)

    def next_due(self) -> int | None:
        times = [*map(self.due, self.prompts.values()), *self.returns.values()]
        return min(filter(None, times), default=None)
