"""The one live picture of a fight, with whatever the viewer may not know left out."""

from dataclasses import dataclass
from typing import Any

from bot.engine.events import Viewer
from bot.engine.fight import AnyFight
from bot.engine.sheet import Sheet
from bot.engine.system import AnySystem, Standing


@dataclass(frozen=True)
class SeatView:
    id: int
    name: str
    side: str
    hidden: bool
    guest: bool
    awaited: bool
    out: bool
    standing: Standing
    sheet: Sheet[Any, Any] | None
    """With the fight's effects on it. None if its numbers are hidden from the viewer."""


@dataclass(frozen=True)
class FightView:
    headline: str
    seats: list[SeatView]
    """In the order of play."""
    footnotes: list[str]


def view(system: AnySystem, fight: AnyFight, viewer: Viewer) -> FightView:
    begun, seats = fight.begun, []
    awaited = {prompt.seat for prompt in fight.awaited()}
    for seat in system.lineup(fight) if begun else fight.seats:
        standing, sheet = system.standing(fight, seat), None
        if viewer.gm or not seat.hidden:
            sheet = system.live_sheet(fight, seat)
        else:
            standing = Standing(notes=standing.notes)
        public = seat.id, seat.name, seat.side, seat.hidden, seat.guest, seat.id in awaited
        seats.append(SeatView(*public, begun and system.is_out(fight, seat), standing, sheet))
    if not begun:
        return FightView("", seats, [])
    return FightView(system.headline(fight), seats, system.footnotes(fight))
