"""Autocomplete for `/freeform`."""

from bot.engine import Suggestion
from bot.systems.freeform.moves import FreeformScene, FreeformSeat


def values(scene: FreeformScene, actor: FreeformSeat) -> list[Suggestion]:
    shown = [seat for seat in scene.fight.seats if scene.by_gm or not seat.hidden]
    return [Suggestion(name) for seat in [actor, *shown] for name in seat.sheet.field_names()]


def effects(scene: FreeformScene, actor: FreeformSeat) -> list[Suggestion]:
    seats = scene.fight.seats
    return [Suggestion(effect.name) for seat in seats for effect in seat.sheet.condition.effects]
