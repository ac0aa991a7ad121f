"""Falling, death dice, and getting back up."""

from bot.dice.source import DiceSource
from bot.engine import placing, secret
from bot.systems.enneazatton import limits, trails
from bot.systems.enneazatton.state import EnneaFight, EnneaScene, EnneaSeat, seat_state

SECONDS_BETWEEN_ROLLS = 10
_SIGNS = {"dying": "🩸", "stable": "🩹", "dead": "💀"}


def dying_seats(fight: EnneaFight) -> list[EnneaSeat]:
    return [seat for seat in fight.seats if seat.sheet.dying and seat.id not in fight.lapsed]


def dying_leavers(fight: EnneaFight) -> list[EnneaSeat]:
    """Those whom the GM has yet to rule on. A guest's sheet was never touched."""
    seats, ruled = [each.seat for each in fight.departures], fight.state.leavers_left_dying
    return [seat for seat in seats if seat.sheet.dying and not seat.guest and seat.id not in ruled]


def death_roll(dice: DiceSource, pool: int) -> tuple[list[int], int]:
    """The faces, and how many death dice are left."""
    faces = [dice.roll(6) for _ in range(pool)]
    return faces, min(limits.STABLE, pool + faces.count(1) - faces.count(6))


def roll_death_dice(scene: EnneaScene, seat: EnneaSeat, *, until_settled: bool = False) -> None:
    condition, every_face, rolls = seat.sheet.condition, [], list[str]()
    while not rolls or (until_settled and seat.sheet.dying):
        faces, condition.death_dice = death_roll(scene.dice, condition.death_dice or 0)
        every_face += faces
        rolls.append(", ".join(map(str, faces)))
    seat_state(scene.fight, seat).death_roll = None
    facts = {"working": secret(" · ".join(rolls), seat), "faces": secret(every_face, seat)}
    scene.report("death dice", "🎲 Death dice of {seat}: {working}", seat=seat, **facts)
    report_health(scene, seat)


def report_health(scene: EnneaScene, seat: EnneaSeat) -> None:
    if scene.silent:
        return update_timeline(scene, seat)
    sheet, health = seat.sheet, seat.sheet.health
    lines = _SIGNS[health] + " {seat} is {detail}.", _SIGNS[health] + " {seat} is {health}."
    detail, dice = secret(sheet.describe_health(), seat), secret(sheet.condition.death_dice, seat)
    scene.report(health, *lines, seat=seat, health=health, detail=detail, death_dice=dice)
    update_timeline(scene, seat)


def update_timeline(scene: EnneaScene, seat: EnneaSeat) -> None:
    """Take the fallen off the timeline, put the revived back on, and time the death rolls."""
    now, own = scene.state.second, seat_state(scene.fight, seat)
    if not seat.sheet.dying:
        own.death_roll = None
    elif own.death_roll is None:
        own.death_roll = now + SECONDS_BETWEEN_ROLLS
    if seat.sheet.down:
        if own.trail:
            trails.announce(scene, seat)
        if own.busy:
            scene.report("lost", "{seat}'s pending action is lost.", seat=seat)
        own.due, own.strike, own.task, own.plan = None, None, None, []
        own.entered = None
    elif own.due is None:
        own.due = own.shown = now + 1
        placing.enter(scene, seat)  # Someone may stand where it fell.
        line = "{seat} is back up, and acts at second {second}."
        scene.report("revived", line, seat=seat, second=own.due)
