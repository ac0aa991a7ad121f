"""The limit on commands."""

import pytest

from bot.app import create_bot
from bot.config import Settings
from bot.errors import Refusal


@pytest.mark.parametrize(
    ("limits", "burst", "seconds"),
    [({}, 90, 1), ({"command_burst": 60, "commands_per_minute": 7}, 60, 9)],
)
async def test_a_burst_is_allowed_and_earned_back(monkeypatch, limits, burst, seconds):
    async with create_bot(Settings(limits=limits)) as bot:
        admit = bot.throttle.admit
    now = [5000.0]
    monkeypatch.setattr("bot.ui.throttle.time", type("Clock", (), {"monotonic": lambda: now[0]}))
    for _ in range(burst):
        admit(1)
    with pytest.raises(Refusal, match=f"more than {burst} commands.*in {seconds} s"):
        admit(1)
    admit(2)
    now[0] += seconds
    admit(1)
    with pytest.raises(Refusal):
        admit(1)
