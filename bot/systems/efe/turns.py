"""What happens by itself as turns and rounds begin and end."""

from bot.systems.efe import rolling
from bot.systems.efe.effects import end_statuses, hit, inflict
from bot.systems.efe.state import EfeScene, EfeSeat
from bot.systems.efe.statuses import TICK_SOURCE, Status, StatusName, Until
from bot.systems.efe.tables import Resource, Threshold
from bot.text import bold, listing

INFLUENCE_DICE = 5
_TICKS = {StatusName.BURNING: "🔥 {seat} burns.", StatusName.POISONED: "☠️ {seat} is Poisoned."}
_SLOWING = (StatusName.FROZEN, StatusName.KNOCKED_DOWN)


def roll_influence(scene: EfeScene, seat: EfeSeat) -> None:
    fighter = scene.state.of(seat)
    if seat.sheet.owns(Threshold.MASTERFUL_INFLUENCE) and fighter.influence is None:
        fighter.influence = [scene.dice.roll(20) for _ in range(INFLUENCE_DICE)]
        faces = ", ".join(map(str, fighter.influence))
        scene.tell("influence", f"🌀 {seat} records Masterful Influence: {faces}", about=[seat])


def start_round(scene: EfeScene) -> None:
    absent = [departure.fighter for departure in scene.state.departed.values()]
    for fighter in [*scene.state.fighters.values(), *absent]:
        fighter.responses = fighter.gambles = fighter.intentions = 0


def end_round(scene: EfeScene) -> None:
    for seat in scene.fight.seats:
        ended = end_statuses(scene, seat, lambda status: status.until is Until.ROUND_END)
        scene.state.of(seat).lingering += ended


def start_turn(scene: EfeScene, seat: EfeSeat) -> None:
    fighter = scene.state.of(seat)
    fighter.intentions, fighter.lingering = 1, []
    fighter.acted = fighter.tried_resilience = False
    for status in seat.sheet.condition.statuses:
        if status.rounds:
            status.rounds -= 1
    _tick(scene, seat)
    end_statuses(scene, seat, lambda status: status.until is Until.NEXT_TURN)
    if seat.sheet.down:
        return
    _survive(scene, seat)
    _remind(scene, seat)
    if fighter.owes_intention:
        fighter.intentions, fighter.owes_intention = 0, False
        scene.tell("robbed", f"{seat} has no Intention this round, after Double Intention.")


def end_turn(scene: EfeScene, seat: EfeSeat) -> None:
    fighter = scene.state.of(seat)
    fighter.intentions = 0
    fighter.lingering += end_statuses(scene, seat, lambda status: status.rounds == 0)


def _tick(scene: EfeScene, seat: EfeSeat) -> None:
    for name, source in TICK_SOURCE.items():
        for status in seat.sheet.statuses(name):
            if not seat.sheet.down:
                scene.tell("tick", _TICKS[name].format(seat=seat))
                hit(scene, seat, status.amount, source, past_shields=name is StatusName.POISONED)


def _survive(scene: EfeScene, seat: EfeSeat) -> None:
    hp = seat.sheet.pool(Resource.HP)
    if seat.sheet.owns(Threshold.SURVIVOR) and 2 * hp.current < hp.maximum:
        scene.tell("threshold", f"🌀 {seat} is a **Survivor**.", about=[seat])
        if rolling.try_fate(scene, seat, None, secret=True):
            inflict(scene, seat, Status(name=StatusName.MOMENTUM, until=Until.NEXT_TURN))


def _remind(scene: EfeScene, seat: EfeSeat) -> None:
    """The bot keeps no map, so what concerns position is the player's to honour."""
    sheet = seat.sheet
    notes = [f"is {name} (half MS)" for name in _SLOWING if sheet.has(name)]
    if sheet.has(StatusName.ENSNARED):
        notes.append("is Ensnared and cannot move")
    for name, way, unnamed in (
        (StatusName.CHARMED, "toward", "the charmer"),
        (StatusName.FRIGHTENED, "away from", "what they fear"),
    ):
        for status in sheet.statuses(name):
            notes.append(f"must move {way} {bold(status.source) if status.source else unnamed}")
    if sheet.has(StatusName.FLYING):
        notes.append("is Flying")
    if notes:
        line = f"🧭 {seat} {listing(notes)}."
        scene.tell("reminder", f"{line} MS {sheet.movement}", veiled=line, about=[seat])
