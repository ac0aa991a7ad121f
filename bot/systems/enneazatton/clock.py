"""The count-up clock: who acts in each second, and what resolves before anyone is asked."""

from operator import attrgetter
from typing import Annotated, Literal

from bot.engine import Phase, Ruling, SeatParam, SeatRef
from bot.systems.enneazatton import defences, dying, going, impact, limits, plans, state, steps
from bot.systems.enneazatton.sheet import EnneaSheet
from bot.systems.enneazatton.state import EnneaFight, EnneaScene, EnneaSeat

DEATH_DICE, DEADLY_BLOW = "death dice", "deadly blow"
_PLAN, _DUE, _DEATH_ROLL = attrgetter("plan"), attrgetter("due"), attrgetter("death_roll")


def advance(scene: EnneaScene) -> None:
    _drop_plans_if_decided(scene)
    while _step(scene):
        pass


def _step(scene: EnneaScene) -> bool:
    """Do the next thing that needs nobody. False when there is none."""
    fight = scene.fight
    clock = fight.state
    states, up = clock.fighters, _wave_now(clock)
    arrived = [(x.attacker, x.strike) for x in state.late_strikes(fight)] if clock.late else []
    for seat, own in states.items():
        if own.strike and own.strike.landing:
            arrived.append((seat, own.strike))
    if not (up or arrived):
        return _tick(scene)
    if clock.held:  # Assigning to a model is slow, and this runs several times an action.
        clock.held = False
    for attacker, strike in arrived:
        if _land(scene, attacker, strike):
            return True
    # An attack that is still here is waiting for its defence, and plans wait with it.
    waiting, planning = bool(arrived), None
    for seat in up:
        own = states[seat]
        if own.strike:
            if not own.strike.landing and _land(scene, seat, own.strike):
                return True
            waiting = True
        if (task := own.task) and task.leg:
            going.finish(scene, fight.seat(seat), task, task.leg)
        elif task:
            steps.finish_task(scene, fight.seat(seat), task)
        if own.plan:
            planning = planning or seat
    if waiting or planning is None:
        return False
    plans.follow(scene, fight.seat(planning))
    return True


def _wave_now(clock: state.EnneaState) -> list[int]:
    """Drops from the waves whoever is no longer due, and gives the first that is left."""
    states, now, waves = clock.fighters, clock.second, clock.waves
    for wave in waves:
        for seat in wave[:]:
            if states[seat].due != now:
                wave.remove(seat)
    while [] in waves:
        waves.remove([])
    return waves[0] if waves else []


def _land(scene: EnneaScene, attacker: int, strike: state.Strike) -> bool:
    if landed := impact.land(scene, state.attacker_seat(scene.fight, attacker), strike):
        _drop_plans_if_decided(scene)
    return landed


def schedule(fight: EnneaFight, seat: EnneaSeat) -> None:
    """Fit a turn that is due in this very second in among the others, interrupting nobody."""
    clock = fight.state
    if clock.fighters[seat.id].due != clock.second or any(seat.id in w for w in clock.waves):
        return
    for place, wave in enumerate(clock.waves):
        first = fight.seat(wave[0]) if wave else seat
        if (first.npc, first.side) == (seat.npc, seat.side):
            return wave.append(seat.id)
        if place and first.npc and not seat.npc:
            return clock.waves.insert(place, [seat.id])
    clock.waves.append([seat.id])


def _drop_plans_if_decided(scene: EnneaScene) -> None:
    fight = scene.fight
    if any(map(_PLAN, fight.state.fighters.values())) and _just_decided(scene):
        for seat in fight.seats:
            plans.drop(scene, seat, "📋 {seat} has no opponent left, so their plan is dropped.")


def _just_decided(scene: EnneaScene) -> bool:
    """The last opponent has gone, and the table has yet to hear of it."""
    return not scene.fight.decided and scene.system.outcome(scene.fight) is not None


def next_second(fight: EnneaFight) -> int:
    """The standing have a turn due, and the dying a roll."""
    states = fight.state.fighters.values()
    return min([when for own in states if (when := own.due or own.death_roll)])


def _tick(scene: EnneaScene) -> bool:
    """Move to the next second in which anything happens, or stop before a death roll for the GM."""
    fight, clock = scene.fight, scene.state
    states = clock.fighters.values()
    if not any(map(_DUE, states)):
        clock.held = bool(dying.dying_seats(fight))
        return False
    second = next_second(fight)
    death_roll = second in map(_DEATH_ROLL, states)
    held = death_roll and (clock.held or scene.timed_out or _just_decided(scene))
    if held != clock.held:
        clock.held = held
    if not held:
        _start_second(scene, second)
    return not held


def _start_second(scene: EnneaScene, second: int) -> None:
    fight, clock = scene.fight, scene.state
    clock.second = second
    if not scene.silent:
        scene.drop_if_last("second")
        scene.report("second", "\n⏱️ **Second {second}**", second=second)
    states, due = clock.fighters, []
    for seat in fight.seats:
        own = states[seat.id]
        if own.death_roll == second:
            dying.roll_death_dice(scene, seat)
        elif own.due == second:
            due.append(seat)
    teams: dict[tuple[bool, str, int | None], list[EnneaSeat]] = {}
    at_odds = _fighting_own_side(fight) if len(due) > 1 else ()
    for seat in due:
        alone = seat.id if seat.id in at_odds else None
        teams.setdefault((seat.npc, seat.side, alone), []).append(seat)
    ordered = sorted(teams.values(), key=_precedence) if len(teams) > 1 else teams.values()
    clock.waves[:] = [[seat.id for seat in team] for team in ordered]


def _fighting_own_side(fight: EnneaFight) -> set[int]:
    """Seats that attack, or are attacked by, their own side. Each takes its turn alone."""
    seats, sides = set(), {seat.id: seat.side for seat in fight.seats}
    for attacker, own in fight.state.fighters.items():
        if own.strike and own.strike.target and sides[own.strike.target] == sides[attacker]:
            seats |= {attacker, own.strike.target}
    return seats


def _precedence(team: list[EnneaSeat]) -> tuple[bool, int, int]:
    """Players before NPCs, then the lowest stamina, then joining order."""
    return team[0].npc, min([seat.sheet.stamina_left for seat in team]), team[0].id


class LetLand(Ruling[EnneaSheet, state.EnneaState]):
    kind = "let land"
    answers = (DEADLY_BLOW,)
    anytime = False

    def perform(self, scene: EnneaScene) -> None:
        next(t.strike for t in defences.threats(scene.fight) if t.strike.held).held = False


class SettleDying(Ruling[EnneaSheet, state.EnneaState]):
    """The GM rolls or waives the death dice, while the clock is held or after the end."""

    kind = "settle dying"
    answers = (DEATH_DICE,)
    anytime = False

    how: Literal["roll", "stabilise", "leave"]
    seat: Annotated[SeatRef | None, SeatParam()] = None
    """None is everyone seated who is dying."""

    def perform(self, scene: EnneaScene) -> None:
        fight, clock, named = scene.fight, scene.state, self.pinned(scene.fight).seat
        seats = [seat for seat in dying.dying_seats(fight) if named in (None, seat.id)]
        leavers = [seat for seat in dying.dying_leavers(fight) if named == seat.id]
        seats += leavers
        if self.how == "leave":
            clock.left_dying |= not leavers
            clock.leavers_left_dying += [seat.id for seat in leavers]
            line = "🩸 Left dying: {seats}. `/sheet set field:Death dice` settles it later."
            scene.report("dying", line, seats=seats)
        elif self.how == "stabilise":
            for seat in seats:
                seat.sheet.condition.death_dice = limits.STABLE
                dying.report_health(scene, seat)
        elif fight.phase is Phase.ENDED or all(seat.sheet.down for seat in fight.seats):
            for seat in seats:
                dying.roll_death_dice(scene, seat, until_settled=True)
        else:
            clock.held = False
            _start_second(scene, next_second(fight))
