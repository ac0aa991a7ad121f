"""What happens by itself as turns and rounds begin and end."""

from typing import Any

from bot.engine import Moment, RoundSystem, secret
from bot.engine.durations import count_down
from bot.systems.efe.rules import absences, charms, movement, rolling
from bot.systems.efe.rules.effects import end_statuses, hit, inflict
from bot.systems.efe.sheet.dice import FACES, total
from bot.systems.efe.sheet.sheet import EfeSheet
from bot.systems.efe.sheet.statuses import SLOWING, TICK_SOURCE, Status, StatusName, Until
from bot.systems.efe.sheet.tables import Rating, Resource, Threshold
from bot.systems.efe.state import EfeFight, EfeScene, EfeSeat, EfeState
from bot.text import bold, listing

INFLUENCE_DICE = 5
_TICKS = {StatusName.BURNING: "🔥 {seat} burns.", StatusName.POISONED: "☠️ {seat} is Poisoned."}
_FORCED_MOVES = {
    StatusName.CHARMED: ("toward", "the charmer"),
    StatusName.FRIGHTENED: ("away from", "what they fear"),
}


class EfeRounds(RoundSystem[EfeSheet, EfeState]):
    renamed = staticmethod(charms.rename)
    speed = staticmethod(movement.speed)
    diagonal_cost = staticmethod(movement.diagonal_cost)
    flies = staticmethod(movement.flies)
    spell_distance = staticmethod(movement.spell_distance)
    check_route = staticmethod(movement.check_route)

    def roll_initiative(self, scene: EfeScene, seat: EfeSeat) -> int:
        face, modifiers = scene.dice.roll(20), seat.sheet.modifiers(Rating.SPEED)
        line, facts = "🎲 {seat} rolls initiative", rolling.roll_facts(20, face, modifiers, seat)
        scene.report("initiative", line + ": {working}", line + " in secret.", seat=seat, **facts)
        return total(face, modifiers)

    def begin(self, scene: EfeScene) -> None:
        for seat in scene.fight.seats:
            self.entering(scene, seat)
        super().begin(scene)

    def joined(self, scene: EfeScene, seat: EfeSeat) -> None:
        self.entering(scene, seat)
        super().joined(scene, seat)
        roll_influence(scene, seat)

    def entering(self, scene: EfeScene, seat: EfeSeat) -> None:
        seat.sheet.condition.fresh = False

    def round_started(self, scene: EfeScene) -> None:
        for record in scene.state.fighters.values():
            record.start_round()

    def turn_started(self, scene: EfeScene, seat: EfeSeat) -> None:
        record = scene.state.edit(seat)
        record.intentions, record.lingering = 1, []
        record.acted = record.tried_resilience = False
        record.ticked, record.turns_since = {}, []
        record.turn_round = scene.state.rounds.number
        for other_id, other in scene.state.fighters.items():
            if other_id not in scene.state.rounds.started and seat.id not in other.turns_since:
                other.turns_since.append(seat.id)
        for name in TICK_SOURCE:
            for status in seat.sheet.statuses(name):
                _tick(scene, seat, name, status.amount)
        super().turn_started(scene, seat)
        if seat.sheet.down:
            return
        _roll_survivor(scene, seat)
        _report_movement(scene, seat)
        if record.owes_intention:
            record.intentions, record.owes_intention = 0, False
            line = "{seat} has no Intention this round, after Double Intention."
            scene.report("robbed", line, seat=seat)

    def turn_ended(self, scene: EfeScene, seat: EfeSeat) -> None:
        scene.state.edit(seat).intentions = 0
        if scene.fight.board:
            movement.obey(scene, seat)
        super().turn_ended(scene, seat)

    def pass_turn(self, scene: EfeScene, seat: EfeSeat) -> None:
        scene.state.lapse_follow_ups()
        scene.state.edit(seat).intentions = 0
        super().pass_turn(scene, seat)

    def effects(self, fight: EfeFight, seat: EfeSeat) -> list[Status]:
        return seat.sheet.condition.statuses

    def expire(self, scene: EfeScene, seat: EfeSeat, effects: list[Status], at: Moment) -> None:
        end_statuses(scene, seat, lambda status: any(status is one for one in effects))
        if at is not Moment.TURN_START:
            scene.state.edit(seat).lingering += effects

    def release(self, sheet: EfeSheet) -> None:
        statuses = sheet.condition.statuses
        sheet.condition.statuses = [one for one in statuses if not one.ends_with_encounter]
        sheet.condition.suspended = []

    def withhold(self, sheet: EfeSheet, stored: EfeSheet) -> str:
        if sheet.condition.special <= stored.condition.special:
            return ""
        sheet.condition.special = stored.condition.special
        return "the Special Point"

    def admit(self, scene: EfeScene, seat: EfeSeat) -> None:
        seat.sheet.refill(Resource.SHIELD)
        seat.sheet.condition.suspended = []

    def set_aside(self, fight: EfeFight, seat: EfeSeat) -> dict[str, Any]:
        belongings = absences.pack(fight, seat).model_dump(mode="json")
        return super().set_aside(fight, seat) | {"belongings": belongings}

    def leaving(self, scene: EfeScene, seat: EfeSeat) -> None:
        absences.leave(scene, seat)
        super().leaving(scene, seat)

    def returned(self, scene: EfeScene, seat: EfeSeat, kept: dict[str, Any]) -> None:
        # First, since taking their place may begin their turn.
        absences.unpack(scene, seat, absences.Belongings.model_validate(kept["belongings"]))
        super().returned(scene, seat, kept)

    def forget(self, fight: EfeFight, name: str) -> None:
        fight.state.departed.pop(name, None)

    def is_dead(self, fight: EfeFight, seat: EfeSeat) -> bool:
        return False

    def is_out(self, fight: EfeFight, seat: EfeSeat) -> bool:
        return seat.sheet.down


def roll_influence(scene: EfeScene, seat: EfeSeat) -> None:
    """Once an encounter, as soon as the seat has the Threshold."""
    record = scene.state.edit(seat)
    if seat.sheet.owns(Threshold.MASTERFUL_INFLUENCE) and record.influence is None:
        record.influence = [scene.dice.roll(20) for _ in range(INFLUENCE_DICE)]
        line = "🌀 {seat} records Masterful Influence: {faces}"
        scene.report("influence", line, seat=seat, faces=secret(record.influence, seat))


def reroll_secrets(scene: EfeScene) -> None:
    """A hidden seat's recorded values, and its open d20s. Who is winning is public, and stays."""
    hidden = {seat.id: seat for seat in scene.fight.seats if seat.hidden}
    for record in map(scene.state.of, hidden.values()):
        if record.influence:
            record.influence = [scene.dice.roll(20) for _ in record.influence]
    for contest in scene.state.contests:
        for side in contest.sides:
            if side.seat in hidden and side.natural and not contest.is_odd_or_even:
                lead = contest.lead(side)
                faces = [face for face in FACES if contest.lead(side, side, face) == lead]
                side.natural = faces[scene.dice.pick(len(faces))]


def _tick(scene: EfeScene, seat: EfeSeat, name: StatusName, amount: int) -> None:
    if amount > 0 and not seat.sheet.down:
        ticked = scene.state.edit(seat).ticked
        ticked[name] = ticked.get(name, 0) + amount
        scene.report("tick", _TICKS[name], seat=seat, status=name)
        hit(scene, seat, amount, TICK_SOURCE[name], past_shields=name is StatusName.POISONED)


def catch_up(scene: EfeScene, actor: EfeSeat, target: EfeSeat, gained: list[Status]) -> None:
    """What an action inflicts after the actor's turn goes as if it had come within that turn."""
    record, over = scene.state.of(actor), []
    for status in gained:
        if status.name in TICK_SOURCE and target.id in record.turns_since:
            # It would have replaced its like, so what that one dealt counts towards it.
            taken = scene.state.of(target).ticked.get(status.name, 0)
            _tick(scene, target, status.name, status.amount - taken)
            over += count_down([status], target.id, Moment.TURN_START, target.id)
            scene.state.last_effect = None
        if 0 < record.turn_round < scene.state.rounds.number:
            over += count_down([status], target.id, Moment.ROUND_END, None)
    end_statuses(scene, target, lambda status: any(status is one for one in over))


def _roll_survivor(scene: EfeScene, seat: EfeSeat) -> None:
    hp = seat.sheet.pool(Resource.HP)
    if seat.sheet.owns(Threshold.SURVIVOR) and 2 * hp.current < hp.maximum:
        survivor = secret(Threshold.SURVIVOR, seat)
        scene.report("threshold", "🌀 {seat} is a **{threshold}**.", seat=seat, threshold=survivor)
        if rolling.roll_call(scene, seat, None, unasked=True):
            inflict(scene, seat, Status(name=StatusName.MOMENTUM, until=Until.NEXT_TURN))


def _report_movement(scene: EfeScene, seat: EfeSeat) -> None:
    """With no map, this reminder is all that enforces these statuses."""
    sheet = seat.sheet
    notes = [f"is {name} (half MS)" for name in SLOWING if sheet.has(name)]
    if sheet.has(StatusName.ENSNARED):
        notes.append("is Ensnared and cannot move")
    forcing = [status for name in _FORCED_MOVES for status in sheet.statuses(name)]
    for status in forcing:
        way, unnamed = _FORCED_MOVES[status.name]
        notes.append(f"must move {way} {bold(status.source) if status.source else unnamed}")
    if sheet.has(StatusName.FLYING):
        notes.append("is Flying")
    if notes:
        line, ms = "🧭 {seat} {notes}.", secret(sheet.movement, seat)
        facts = {"seat": seat, "notes": listing(notes), "ms": ms}
        event = scene.report("reminder", line + " MS {ms}", line, **facts)
        event.seats["sources"] = charms.source_ids(scene.fight, seat, forcing)
