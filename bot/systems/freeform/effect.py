"""An effect on a sheet: what it changes, and how long it lasts."""

from collections.abc import Mapping
from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from bot.engine import Duration, Model, Moment, Timed
from bot.systems.freeform.notation import Label, Number
from bot.text import escape, plural

MAX_CHANGES = 6

Count = Annotated[int, Field(ge=1, le=999)]


class Until(Model):
    """The start or end of someone's next turn."""

    at: Literal["start", "end"]
    seat: int | None = None
    """Whose, if not the bearer's."""
    round: int | None = None
    """When that turn is due. If it never comes, the effect ends with this round."""
    begun: bool = False

    def duration(self) -> Duration:
        moment = Moment.TURN_START if self.at == "start" else Moment.TURN_END
        return Duration(moment, 0 if self.begun else 1, self.seat, Moment.TURN_START)

    def words(self, names: Mapping[int, str]) -> str:
        whose = "their" if self.seat is None else f"{escape(names.get(self.seat, 'another'))}'s"
        return f"until {whose} {'' if self.begun else 'next '}turn {self.at}s"


class Effect(Timed):
    name: Annotated[str, Field(min_length=1, max_length=40)]
    rounds: Count | None = None
    turns: Count | None = None
    # Left out when empty: `/sheet undo` knows a sheet by a digest of its dump.
    changes: dict[Label, Number] = Field({}, max_length=MAX_CHANGES, exclude_if=not_)
    """Added to a number, or to a pool's maximum."""
    until: Until | None = Field(None, exclude_if=not_)

    def duration(self) -> Duration | None:
        if self.until:
            return self.until.duration()
        if self.rounds:
            return Duration(Moment.ROUND_END, self.rounds)
        return Duration(Moment.TURN_END, self.turns) if self.turns else None

    def set_left(self, left: int) -> None:
        if self.until:
            self.until.begun = True
        else:
            self.rounds, self.turns = (left, None) if self.rounds else (None, left)

    def words(self, names: Mapping[int, str], *, veiled: bool = False) -> str:
        """`names` are the seats'. Veiled, it leaves out what it changes."""
        parts = [] if veiled else [f"{escape(n)}{by:+}" for n, by in self.changes.items()]
        parts += [plural(n, of) for n, of in ((self.rounds, "round"), (self.turns, "turn")) if n]
        parts += [self.until.words(names)] if self.until else []
        return escape(self.name) + (f" ({', '.join(parts)})" if parts else "")
