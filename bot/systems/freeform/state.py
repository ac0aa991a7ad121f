"""What a Freeform fight keeps beside its rounds."""

from bot.engine import Fight, RoundState, Scene, Seat
from bot.systems.freeform.sheet import FreeformSheet


class FreeformState(RoundState):
    fresh: list[tuple[int, str]] = []
    """Seat ids and effects gained in that seat's open turn. That turn is not counted."""


FreeformFight = Fight[FreeformSheet, FreeformState]
FreeformScene = Scene[FreeformSheet, FreeformState]
FreeformSeat = Seat[FreeformSheet]


def seat_names(fight: FreeformFight) -> dict[int, str]:
    """Of those who may return, too."""
    return {seat.id: seat.name for seat in [*fight.seats, *(d.seat for d in fight.departures)]}
