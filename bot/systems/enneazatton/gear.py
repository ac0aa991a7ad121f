"""What a combatant has to hand."""

from bot.errors import Refusal
from bot.systems.enneazatton.sheet import Weapon
from bot.systems.enneazatton.state import Battle, Combatant, fighter
from bot.text import bold

SHIELD = "shield"


def held_weapons(fight: Battle, seat: Combatant) -> list[Weapon]:
    dropped = fighter(fight, seat).dropped
    return [weapon for weapon in seat.sheet.build.weapons if weapon.name not in dropped]


def free_weapons(fight: Battle, seat: Combatant) -> list[Weapon]:
    """Those with no attack pending."""
    strike = fighter(fight, seat).strike
    swinging = [blow.weapon for blow in strike.blows] if strike else []
    return [weapon for weapon in held_weapons(fight, seat) if weapon.name not in swinging]


def has_shield(fight: Battle, seat: Combatant) -> bool:
    return seat.sheet.build.shield > 0 and SHIELD not in fighter(fight, seat).dropped


def held_weapon(fight: Battle, seat: Combatant, typed: str) -> Weapon:
    weapon = seat.sheet.find_weapon(typed)
    if weapon not in held_weapons(fight, seat):
        raise Refusal(f"{seat} dropped {bold(weapon.name)}. Pick it up with `/ennea item`.")
    return weapon


def require_stamina(seat: Combatant, cost: int, what: str) -> None:
    stamina = seat.sheet.stamina
    if stamina.current < cost:
        advice = "Breathe first." if stamina.maximum >= cost else "That takes more For or Wil."
        raise Refusal(f"{what} costs {cost} stamina, and {seat} has {stamina}. {advice}")
