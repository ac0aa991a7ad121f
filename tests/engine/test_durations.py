"""The one loop that counts effects down."""

import pytest

from bot.engine import Duration, Moment, Timed
from bot.engine.durations import count_down

START, END, ROUND_END = Moment.TURN_START, Moment.TURN_END, Moment.ROUND_END
# Seat 1 bears the effect, and seat 2 acts after it.
ROUND = [(START, 1), (END, 1), (START, 2), (END, 2), (ROUND_END, None)]


class Effect(Timed):
    lasts: Duration | None

    def duration(self):
        return self.lasts

    def set_left(self, left):
        self.lasts = self.lasts._replace(left=left)


@pytest.mark.parametrize(
    ("duration", "ends"),
    [
        (Duration(ROUND_END, 2), (2, ROUND_END, None)),
        (Duration(START), (1, START, 1)),
        (Duration(END, 3), (3, END, 1)),
        (Duration(START, seat=2), (1, START, 2)),
        (Duration(END, 2, seat=2), (2, END, 2)),
        (Duration(END, 2, counted_at=START), (2, END, 1)),
        (None, None),
    ],
)
def test_an_effect_ends_at_its_moment(duration, ends):
    effect = Effect(lasts=duration)
    moments = ((number, *moment) for number in (1, 2, 3, 4) for moment in ROUND)
    assert next((m for m in moments if count_down([effect], 1, *m[1:])), None) == ends
