"""What happens by itself as turns and rounds begin and end, and as characters come and go."""

from bot.engine import Moment, RoundSystem, secret
from bot.systems.efe.rules import charms, rolling
from bot.systems.efe.rules.effects import end_statuses, hit, inflict
from bot.systems.efe.sheet.dice import total
from bot.systems.efe.sheet.sheet import EfeSheet
from bot.systems.efe.sheet.statuses import MAX_STATUSES, TICK_SOURCE, Status, StatusName, Until
from bot.systems.efe.sheet.tables import Rating, Resource, Threshold
from bot.systems.efe.state import Act, Departure, EfeFight, EfeScene, EfeSeat, EfeState
from bot.text import bold, listing

INFLUENCE_DICE = 5
_TICKS = {StatusName.BURNING: "🔥 {seat} burns.", StatusName.POISONED: "☠️ {seat} is Poisoned."}
_SLOWING = (StatusName.FROZEN, StatusName.KNOCKED_DOWN)
_FORCED_MOVES = {
    StatusName.CHARMED: ("toward", "the charmer"),
    StatusName.FRIGHTENED: ("away from", "what they fear"),
}


class EfeRounds(RoundSystem[EfeSheet, EfeState]):
    renamed = staticmethod(charms.rename)

    def roll_initiative(self, scene: EfeScene, seat: EfeSeat) -> int:
        face, modifiers = scene.dice.roll(20), seat.sheet.modifiers(Rating.SPEED)
        line, facts = "🎲 {seat} rolls initiative", rolling.roll_facts(20, face, modifiers, seat)
        scene.report("initiative", line + ": {working}", line + " in secret.", seat=seat, **facts)
        return total(face, modifiers)

    def joined(self, scene: EfeScene, seat: EfeSeat) -> None:
        super().joined(scene, seat)
        roll_influence(scene, seat)

    def round_started(self, scene: EfeScene) -> None:
        absent = [departure.fighter for departure in scene.state.departed.values()]
        for record in [*scene.state.fighters.values(), *absent]:
            record.responses = record.gambles = record.intentions = 0

    def turn_started(self, scene: EfeScene, seat: EfeSeat) -> None:
        record = scene.state.edit(seat)
        record.intentions, record.lingering = 1, []
        record.acted = record.tried_resilience = False
        _tick(scene, seat)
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

    def admit(self, scene: EfeScene, seat: EfeSeat) -> None:
        """Leaving and joining again must refresh nothing."""
        state, condition = scene.state, seat.sheet.condition
        seat.sheet.refill(Resource.SHIELD)
        earlier = None if seat.npc else state.departed.pop(seat.name, None)
        if earlier is not None:
            state.fighters[seat.id] = earlier.fighter
            condition.shield = min(condition.shield, earlier.shield)
            self.release(seat.sheet)
            condition.statuses = (condition.statuses + earlier.statuses)[:MAX_STATUSES]
            for absent, status in charms.naming(scene.fight, seat.name):
                absent.pop(status.title, None)

    def leaving(self, scene: EfeScene, seat: EfeSeat) -> None:
        state, condition = scene.state, seat.sheet.condition
        _call_off_rolls_with(scene, seat)
        for absent, status in charms.naming(scene.fight, seat.name):
            absent.setdefault(status.title, seat.id)
        record = state.of(seat)
        state.fighters.pop(seat.id, None)
        if not seat.npc:
            record.intentions, record.follow_up = 0, None
            timed = [status for status in condition.statuses if status.ends_with_encounter]
            departure = Departure(fighter=record, shield=condition.shield, statuses=timed)
            state.departed[seat.name] = departure
        super().leaving(scene, seat)
        state.proposals = [one for one in state.proposals if one.seat != seat.id]
        for other in state.fighters.values():
            if other.follow_up and other.follow_up.deed.target == seat.id:
                other.follow_up.deed.target, other.follow_up.may_surge = None, False

    def forget(self, fight: EfeFight, name: str) -> None:
        fight.state.departed.pop(name, None)

    def is_dead(self, fight: EfeFight, seat: EfeSeat) -> bool:
        return False

    def is_out(self, fight: EfeFight, seat: EfeSeat) -> bool:
        return seat.sheet.down


def _call_off_rolls_with(scene: EfeScene, seat: EfeSeat) -> None:
    for contest in list(scene.state.contests):
        acting = contest.sides[0].seat == seat.id
        if not (contest.side_of(seat.id) or contest.deed.target == seat.id):
            continue
        if not acting and len(contest.sides) > 2:
            contest.sides = [side for side in contest.sides if side.seat != seat.id]
            continue
        rolling.call_off(scene, contest)
        if not acting and contest.deed.act is Act.INTENTION and not contest.sides[0].surged:
            scene.state.edit(rolling.actor_of(scene.fight, contest)).intentions += 1


def roll_influence(scene: EfeScene, seat: EfeSeat) -> None:
    """Once an encounter, as soon as the seat has the Threshold."""
    record = scene.state.edit(seat)
    if seat.sheet.owns(Threshold.MASTERFUL_INFLUENCE) and record.influence is None:
        record.influence = [scene.dice.roll(20) for _ in range(INFLUENCE_DICE)]
        line = "🌀 {seat} records Masterful Influence: {faces}"
        scene.report("influence", line, seat=seat, faces=secret(record.influence, seat))


def _tick(scene: EfeScene, seat: EfeSeat) -> None:
    for name, source in TICK_SOURCE.items():
        for status in seat.sheet.statuses(name):
            if not seat.sheet.down:
                scene.report("tick", _TICKS[name], seat=seat, status=name)
                hit(scene, seat, status.amount, source, past_shields=name is StatusName.POISONED)


def _roll_survivor(scene: EfeScene, seat: EfeSeat) -> None:
    hp = seat.sheet.pool(Resource.HP)
    if seat.sheet.owns(Threshold.SURVIVOR) and 2 * hp.current < hp.maximum:
        survivor = secret(Threshold.SURVIVOR, seat)
        scene.report("threshold", "🌀 {seat} is a **{threshold}**.", seat=seat, threshold=survivor)
        if rolling.roll_call(scene, seat, None, seat):
            inflict(scene, seat, Status(name=StatusName.MOMENTUM, until=Until.NEXT_TURN))


def _report_movement(scene: EfeScene, seat: EfeSeat) -> None:
    """The bot keeps no map, so it reminds the player of what limits their movement."""
    sheet = seat.sheet
    notes = [f"is {name} (half MS)" for name in _SLOWING if sheet.has(name)]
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
