"""Leaving an encounter and joining it again, which must refresh nothing."""

from bot.systems.efe.state import Departure, EfeScene, EfeSeat
from bot.systems.efe.statuses import MAX_STATUSES
from bot.systems.efe.tables import MAX_AMOUNT, Resource


def depart(scene: EfeScene, seat: EfeSeat) -> None:
    state, condition = scene.state, seat.sheet.condition
    fighter = state.of(seat)
    del state.fighters[seat.id]
    if seat.npc:
        return
    fighter.intentions, fighter.follow_up = 0, None
    state.departed[seat.name] = Departure(
        fighter=fighter,
        shield=condition.shield,
        statuses=[status for status in condition.statuses if status.ends_with_encounter],
    )


def arrive(scene: EfeScene, seat: EfeSeat) -> None:
    state, sheet = scene.state, seat.sheet
    sheet.change(Resource.SHIELD, MAX_AMOUNT)
    earlier = None if seat.npc else state.departed.pop(seat.name, None)
    if earlier is not None:
        state.fighters[seat.id] = earlier.fighter
        sheet.condition.shield = min(sheet.condition.shield, earlier.shield)
        lasting = [status for status in sheet.condition.statuses if not status.ends_with_encounter]
        sheet.condition.statuses = (lasting + earlier.statuses)[:MAX_STATUSES]
    state.of(seat)
