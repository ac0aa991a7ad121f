"""What a combatant has to hand: weapons, a shield and stamina."""

from bot.engine import Suggestion, secret
from bot.errors import Refusal
from bot.systems.enneazatton.character import Weapon
from bot.systems.enneazatton.sheet import SHIELD, EnneaSheet, LiveSheet
from bot.systems.enneazatton.state import EnneaFight, EnneaScene, EnneaSeat, seat_state


def out_of_hand(fight: EnneaFight, seat: EnneaSeat) -> dict[str, str]:
    """What became of each such item, by name."""
    own = seat_state(fight, seat)
    return dict.fromkeys(own.dropped, "dropped") | dict.fromkeys(own.stored, "stored")


def live_sheet(fight: EnneaFight, seat: EnneaSeat) -> EnneaSheet:
    sheet, away = seat.sheet, out_of_hand(fight, seat)
    return LiveSheet(build=sheet.build, condition=sheet.condition, away=away) if away else sheet


def held_weapons(fight: EnneaFight, seat: EnneaSeat) -> list[Weapon]:
    weapons, own = seat.sheet.build.weapons, seat_state(fight, seat)
    away = own.dropped + own.stored
    return [weapon for weapon in weapons if weapon.name not in away] if away else weapons


def no_weapon(seat: EnneaSeat) -> str:
    return f"{seat} holds no weapon. Draw or pick one up first."


def free_weapons(fight: EnneaFight, seat: EnneaSeat) -> list[Weapon]:
    """Those with no attack pending."""
    held, strike = held_weapons(fight, seat), seat_state(fight, seat).strike
    if strike is None:
        return held
    swinging = [blow.roll.skill.name for blow in strike.blows]
    return [weapon for weapon in held if weapon.name not in swinging]


def has_shield(fight: EnneaFight, seat: EnneaSeat) -> bool:
    if not seat.sheet.build.shield:
        return False
    own = seat_state(fight, seat)
    return SHIELD not in own.dropped and SHIELD not in own.stored


def held_items(fight: EnneaFight, seat: EnneaSeat) -> list[str]:
    shield = [SHIELD] if has_shield(fight, seat) else []
    return [weapon.name for weapon in held_weapons(fight, seat)] + shield


def held_weapon(fight: EnneaFight, seat: EnneaSeat, typed: str) -> Weapon:
    weapon = seat.sheet.find_weapon(typed)
    live_sheet(fight, seat).require_in_hand(weapon.name)
    return weapon


def suggest_weapons(scene: EnneaScene, actor: EnneaSeat) -> list[Suggestion]:
    held = held_weapons(scene.fight, actor)
    return [Suggestion(weapon.name, f"damage {weapon.damage}") for weapon in held]


def suggest_items(scene: EnneaScene, actor: EnneaSeat) -> list[Suggestion]:
    away = [Suggestion(name, how) for name, how in out_of_hand(scene.fight, actor).items()]
    shield = [Suggestion(SHIELD)] if has_shield(scene.fight, actor) else []
    return away + suggest_weapons(scene, actor) + shield


def require_stamina(seat: EnneaSeat, cost: int, what: str) -> None:
    if seat.sheet.stamina_left < cost:
        stamina = seat.sheet.stamina
        advice = "Breathe first." if stamina.maximum >= cost else "That takes more For or Wil."
        raise Refusal(f"{what} costs {cost} stamina, and {seat} has {stamina}. {advice}")


def report_stamina(
    scene: EnneaScene, seat: EnneaSeat, kind: str, line: str, **facts: object
) -> None:
    """An event about `{seat}` that ends with their stamina, unless they are hidden."""
    if not scene.silent:
        stamina = secret(seat.sheet.stamina, seat)
        scene.report(kind, line + " {stamina}", line, seat=seat, stamina=stamina, **facts)
