"""Movement on a map is told once for a whole way, so that posts stay short."""

from bot.engine import secret
from bot.engine.grid import name_of
from bot.engine.moving import MOVED
from bot.systems.enneazatton.state import EnneaScene, EnneaSeat, seat_state
from bot.text import listing


def announce(scene: EnneaScene, seat: EnneaSeat) -> None:
    """Whatever it has covered since the table was last told."""
    own = seat_state(scene.fight, seat)
    trail, own.trail = own.trail, None
    if trail is None or not trail.metres or scene.silent:
        return
    line = "👣 {seat} {paces} {cost} m, {start} → {end}."
    line += " 🎲 {faces}, each + Agi." if len(trail.faces) > 1 else ""
    line += " 🎲 {faces} + Agi." if len(trail.faces) == 1 else ""
    line += "" if trail.paces == ["jog"] else " {stamina}"
    numbers = {
        "paces": listing(f"{pace}s" for pace in trail.paces),
        "cost": trail.metres,
        "faces": trail.faces,
        "stamina": seat.sheet.stamina,
    }
    facts = {name: secret(number, seat) for name, number in numbers.items()}
    facts |= {"start": name_of(trail.start), "end": name_of(trail.end)}
    scene.report(MOVED, line, "👣 {seat} moves, {start} → {end}.", seat=seat, **facts)
