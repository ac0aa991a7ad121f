"""How long an effect lasts, and the one loop that counts it down."""

from abc import abstractmethod
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from bot.engine.model import Model


class Moment(Enum):
    TURN_START = auto()
    TURN_END = auto()
    ROUND_END = auto()


class Duration(NamedTuple):
    ends_at: Moment
    left: int = 1
    """How many more times that moment comes."""
    seat: int | None = None
    """Whose turns count, if not the bearer's."""
    counted_at: Moment | None = None
    """Counts another moment instead, and ends at the first `ends_at` with none left."""


class Timed(Model):
    """An effect that may run out. It stores what is left in fields of its own."""

    @abstractmethod
    def duration(self) -> Duration | None:
        """None if it lasts until it is removed."""

    @abstractmethod
    def set_left(self, left: int) -> None: ...


TimedT = TypeVar("TimedT", bound=Timed)


def count_down(
    effects: Iterable[TimedT], bearer: int, moment: Moment, turn_of: int | None
) -> list[TimedT]:
    """Returns the effects that run out at this moment."""
    expired = []
    for effect in effects:
        duration = effect.duration()
        if duration is None or turn_of not in (None, duration.seat or bearer):
            continue
        counts = duration.left > 0 and moment is (duration.counted_at or duration.ends_at)
        left = duration.left - 1 if counts else duration.left
        if left == 0 and moment is duration.ends_at:
            expired.append(effect)
        elif counts:
            effect.set_left(left)
    return expired
