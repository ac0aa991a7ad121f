"""Leaving a fight and coming back. A leaver's own time stands still, and nothing is forgotten."""

from typing import Any

from bot.engine import Model
from bot.systems.enneazatton import clock
from bot.systems.enneazatton.state import EnneaFight, EnneaScene, EnneaSeat, SeatState


class Absence(Model):
    since: int
    own: SeatState


def set_aside(fight: EnneaFight, seat: EnneaSeat) -> dict[str, Any]:
    absence = Absence(since=fight.state.second, own=fight.state.fighters[seat.id])
    return absence.model_dump(mode="json")


def leaving(scene: EnneaScene, seat: EnneaSeat) -> None:
    del scene.state.fighters[seat.id]
    scene.state.remove_from_waves([seat.id])
    _aim_strikes(scene.fight)


def returned(scene: EnneaScene, seat: EnneaSeat, kept: dict[str, Any]) -> None:
    absence, now = Absence.model_validate(kept), scene.state.second
    own, missed = absence.own, now - absence.since
    scene.state.fighters[seat.id] = own
    if own.due is not None:
        own.due, own.shown = own.due + missed, own.shown + missed
    if own.entered is not None:
        own.entered += missed
    if own.strike:
        own.strike.announced += missed
    if own.death_roll is not None:
        own.death_roll = max(own.death_roll, now + 1)  # Staying away must not put it off further.
    _aim_strikes(scene.fight)
    clock.schedule(scene.fight, seat)


def _aim_strikes(fight: EnneaFight) -> None:
    """Each pending attack has its target as `target` while they are here, else as `absent`."""
    fighters = fight.state.fighters
    for strike in filter(None, [own.strike for own in fighters.values()]):
        meant = strike.target or strike.absent
        if meant in fighters:
            strike.target, strike.absent = meant, None
        else:
            strike.target, strike.absent, strike.held = None, meant, False
