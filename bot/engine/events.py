"""What happened, and who may know it."""

from dataclasses import dataclass
from enum import StrEnum

from pydantic import Field, SkipValidation

from bot.engine.model import Model


class Audience(StrEnum):
    EVERYONE = "everyone"
    OWNER = "owner"
    GM = "gm"


@dataclass(frozen=True)
class Viewer:
    """Someone's standing in one fight. The default is the public."""

    seats: frozenset[int] = frozenset()
    gm: bool = False
    on_loan: frozenset[int] = frozenset()
    """Those of the seats that are only lent to them."""


PUBLIC = Viewer()

Fact = bool | int | str | list[int | str]


class Event(Model):
    """Code reads its kind, seats and data. The text is only shown, or rewritten by an erasure."""

    kind: str
    text: str
    """Markdown, with users' text escaped."""
    audience: Audience = Audience.EVERYONE
    seat: int | None = None
    unveiled: str = ""
    """What the GM reads instead, when `text` leaves out a hidden NPC's numbers."""
    # Only `make_event` fills these, and validating them would double the cost of an event.
    seats: SkipValidation[dict[str, list[int]]] = Field(default_factory=dict)
    """Who took part, by role. Like `data`, it is empty in events from `Scene.tell`."""
    data: SkipValidation[dict[str, Fact]] = Field(default_factory=dict)
    """A pool is its current and its maximum value. Any event that shows a roll has `faces`."""
    secret: SkipValidation[dict[str, list[int]]] = Field(default_factory=dict)
    """The facts that only the GM may know, each with the hidden seats that make it so."""

    own: bool = Field(default=False, exclude_if=lambda own: not own)
    """It came of a person's move, before any turn was played automatically."""

    def keep_for(self, audience: Audience, seat: int | None = None) -> None:
        self.audience, self.seat = audience, seat

    def read_by(self, viewer: Viewer) -> str | None:
        """The one filter between events and anything that leaves the bot."""
        if self.audience is Audience.OWNER and self.seat not in viewer.seats:
            return None
        if self.audience is Audience.OWNER and self.kind == "order" and self.seat in viewer.on_loan:
            return None
        if self.audience is Audience.GM and not viewer.gm:
            return None
        return self.unveiled if viewer.gm and self.unveiled else self.text
