"""What a log row records."""

from collections.abc import Iterable

from bot.engine import Event, Versioned, Viewer
from bot.engine.prompts import StoredAction
from bot.storage.log import LogRow

REMINDER = "reminder"
PILOTING = "piloting"
"""The kind of event that says who plays a seat from now on. No undo takes that back."""
SILENT = "silent"
"""The kind of event whose post asks the GM what to do about its seats."""


class Entry(Versioned):
    events: list[Event]
    action: StoredAction | None = None
    seat: int | None = None
    drawn: list[tuple[int, int]] = []
    """Dice and cards, as (sides, face)."""
    ping_prompts: list[int] = []
    """Whoever answers these is pinged, if they are still open when the row is posted."""
    ping_seats: list[int | None] = []
    """Pinged regardless. None is the GM."""
    changed_table: dict[str, int] | None = None
    """The table's numbers afterwards, if this step changed them."""

    @classmethod
    def of(cls, row: LogRow) -> "Entry":
        return cls.model_validate_json(row.entry)


def read(events: Iterable[Event], viewer: Viewer) -> list[str]:
    return [line for event in events if (line := event.read_by(viewer))]
