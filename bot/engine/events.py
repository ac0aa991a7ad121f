"""What happened, and who may know it."""

from dataclasses import dataclass
from enum import StrEnum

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


PUBLIC = Viewer()


class Event(Model):
    kind: str
    text: str
    """Markdown, with users' text escaped."""
    audience: Audience = Audience.EVERYONE
    seat: int | None = None
    unveiled: str = ""
    """What the GM reads instead, when `text` leaves out a hidden NPC's numbers."""

    def read_by(self, viewer: Viewer) -> str | None:
        """The one filter between events and anything that leaves the bot."""
        if self.audience is Audience.OWNER and self.seat not in viewer.seats:
            return None
        if self.audience is Audience.GM and not viewer.gm:
            return None
        return self.unveiled if viewer.gm and self.unveiled else self.text
