"""How far apart seats are on a map, in words. Nothing depends on where the unseen stand."""

from bot.engine import TURN, AnySeat
from bot.engine.grid import name_of
from bot.engine.moving import apart, is_unseen, movement_left
from bot.services.encounter.model import Encounter
from bot.text import escape


def whereabouts(encounter: Encounter, seat: AnySeat) -> str:
    """Its square. On its turn, also the nearest opponent and what is left of a move begun."""
    fight, system, token = encounter.fight, encounter.system, seat.token
    if token is None or not token.seen:
        return ""
    parts = [f"on {name_of(token.at)}"]
    if fight.prompt_for(seat.id, [TURN]) and not fight.decided:
        foes = system.opponents(fight, seat)
        foes = [foe for foe in foes if not (is_unseen(foe) or system.is_beaten(fight, foe))]
        if foe := min(foes, key=lambda foe: apart(seat, foe), default=None):
            far = apart(seat, foe)
            way = f"{system.spell_distance(far)} from" if far > 1 else "next to"
            parts.append(f"{way} {escape(foe.name)}")
        left = movement_left(encounter.scene, seat) if token.moved and not seat.hidden else None
        if left is not None:
            parts.append(f"{system.spell_distance(left)} left to move")
    return ", ".join(parts)


def from_seat(encounter: Encounter, seat: AnySeat) -> dict[int, str]:
    """To every other seat, by its id."""
    spell = encounter.system.spell_distance
    others = (other for other in encounter.fight.seats if other is not seat)
    return {other.id: spell(apart(seat, other)) for other in others}
