"""Keeps one user from crowding out the rest."""

import math
import time

from bot.errors import Refusal

_ROUNDING = 0.001


class Throttle:
    """Each user has a bucket of commands that refills steadily."""

    def __init__(self, burst: int, per_minute: int, enabled: bool = True) -> None:
        self._burst = burst
        self._interval = 60 / per_minute
        self._enabled = enabled
        self._full_at: dict[int, float] = {}
        self._prune_above = 1000

    def admit(self, user_id: int) -> None:
        if not self._enabled:
            return
        now = time.monotonic()
        full_at = max(now, self._full_at.get(user_id, now)) + self._interval
        if (wait := full_at - now - self._burst * self._interval) > _ROUNDING:
            raise Refusal(
                f"That is more than {self._burst} commands in a burst. "
                f"Try again in {math.ceil(wait)} s."
            )
        self._full_at[user_id] = full_at
        if len(self._full_at) > self._prune_above:
            self._full_at = {user: at for user, at in self._full_at.items() if at > now}
            self._prune_above = 1000 + 2 * len(self._full_at)
