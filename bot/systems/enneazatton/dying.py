"""Falling, death dice, and the GM's say over rolls that nobody asked for."""

from bot.dice.source import DiceSource
from bot.systems.enneazatton import limits
from bot.systems.enneazatton.state import Battle, Combatant, Moment, fighter, tell

SECONDS_BETWEEN_ROLLS = 10
_SIGNS = {"dying": "🩸", "stable": "🩹", "dead": "💀"}


def the_dying(fight: Battle) -> list[Combatant]:
    return [seat for seat in fight.seats if seat.sheet.dying]


def death_roll(dice: DiceSource, pool: int) -> tuple[list[int], int]:
    """The faces, and the pool they leave."""
    faces = [dice.roll(6) for _ in range(pool)]
    return faces, min(limits.STABLE, pool + faces.count(1) - faces.count(6))


def roll_once(scene: Moment, seat: Combatant) -> None:
    condition = seat.sheet.condition
    faces, condition.death_dice = death_roll(scene.dice, condition.death_dice or 0)
    fighter(scene.fight, seat).death_roll = None
    line = f"🎲 Death dice of {seat}: {', '.join(map(str, faces))}"
    scene.tell("death dice", line, about=[seat])
    tell_fate(scene, seat)


def roll_out(scene: Moment, seat: Combatant) -> None:
    """Every roll still owed, until the character is stable or dead."""
    condition, rolls = seat.sheet.condition, []
    while seat.sheet.dying:
        faces, condition.death_dice = death_roll(scene.dice, condition.death_dice or 0)
        rolls.append(", ".join(map(str, faces)))
    scene.tell("death dice", f"🎲 Death dice of {seat}: {' · '.join(rolls)}", about=[seat])
    tell_fate(scene, seat)


def stabilise(scene: Moment, seat: Combatant) -> None:
    seat.sheet.condition.death_dice = limits.STABLE
    tell_fate(scene, seat)


def tell_fate(scene: Moment, seat: Combatant) -> None:
    sheet = seat.sheet
    start = f"{_SIGNS[sheet.fate]} {seat} is"
    scene.tell(
        sheet.fate, f"{start} {sheet.plight}.", veiled=f"{start} {sheet.fate}.", about=[seat]
    )
    follow_health(scene, seat)


def follow_health(scene: Moment, seat: Combatant) -> None:
    """Take the fallen off the timeline, put the revived back on, and time the death rolls."""
    now, own = scene.state.second, fighter(scene.fight, seat)
    if not seat.sheet.dying:
        own.death_roll = None
    elif own.death_roll is None:
        own.death_roll = now + SECONDS_BETWEEN_ROLLS
    if seat.sheet.down:
        if own.busy:
            tell(scene, seat, "lost", f"{seat}'s pending action is lost.")
        own.due, own.strike, own.task, own.plan = None, None, None, []
    elif own.due is None:
        own.due = own.shown = now + 1
        tell(scene, seat, "revived", f"{seat} is back up, and acts at second {own.due}.")
