"""The count-up clock: whose second it is, and what happens in it before anyone is asked."""

from typing import Annotated, Literal

from bot.engine import Phase, SeatParam, SeatRef
from bot.systems.enneazatton import dying, impact, limits, plans, state, steps
from bot.systems.enneazatton.state import EnneaFight, EnneaScene, EnneaSeat, seat_state

DEATH_DICE = "death dice"


def step(scene: EnneaScene) -> bool:
    """Do the next thing that needs nobody. False when there is none."""
    fight, clock = scene.fight, scene.state
    states, now = clock.fighters, clock.second
    still_due = ([seat for seat in group if states[seat].due == now] for group in clock.waves)
    clock.waves = [group for group in still_due if group]
    if any(own.plan for own in states.values()) and _just_decided(scene):
        for seat in fight.seats:
            plans.drop(scene, seat, "📋 {seat} has no opponent left, so their plan is dropped.")
    if not clock.waves:
        return _tick(scene)
    clock.held = False
    if busy := [seat for seat in clock.up if states[seat].busy]:
        return any(_resolve(scene, fight.seat(seat)) for seat in busy)
    if planners := [seat for seat in clock.up if states[seat].plan]:
        plans.follow(scene, fight.seat(planners[0]))
    return bool(planners)


def _resolve(scene: EnneaScene, seat: EnneaSeat) -> bool:
    if strike := seat_state(scene.fight, seat).strike:
        return impact.land(scene, seat, strike)
    steps.finish_task(scene, seat)
    return True


def _just_decided(scene: EnneaScene) -> bool:
    """The last opponent has gone, and the table has yet to hear of it."""
    return not scene.fight.decided and scene.system.outcome(scene.fight) is not None


def _next_second(fight: EnneaFight) -> int:
    moments = (when for own in fight.state.fighters.values() for when in (own.due, own.death_roll))
    return min(when for when in moments if when is not None)


def _tick(scene: EnneaScene) -> bool:
    """Move to the next second in which anything happens, but never to a death unasked."""
    fight, clock = scene.fight, scene.state
    if all(seat.sheet.down for seat in fight.seats):
        clock.held = bool(dying.dying_seats(fight))
        return False
    second = _next_second(fight)
    death_roll = any(own.death_roll == second for own in clock.fighters.values())
    clock.held = death_roll and (clock.held or scene.timed_out or _just_decided(scene))
    if not clock.held:
        _start_second(scene, second)
    return not clock.held


def _start_second(scene: EnneaScene, second: int) -> None:
    fight, clock = scene.fight, scene.state
    clock.second = second
    scene.report("second", "\n⏱️ **Second {second}**", second=second)
    teams: dict[tuple[bool, str, int | None], list[EnneaSeat]] = {}
    at_odds = _fighting_own_side(fight)
    for seat in fight.seats:
        own = clock.fighters[seat.id]
        if own.death_roll == second:
            dying.roll_death_dice(scene, seat)
        elif own.due == second:
            alone = seat.id if seat.id in at_odds else None
            teams.setdefault((seat.npc, seat.side, alone), []).append(seat)
    clock.waves = [[seat.id for seat in team] for team in sorted(teams.values(), key=_precedence)]


def _fighting_own_side(fight: EnneaFight) -> set[int]:
    """Two with an attack pending between them are no team-mates, even on one side."""
    seats, sides = set(), {seat.id: seat.side for seat in fight.seats}
    for attacker, own in fight.state.fighters.items():
        if own.strike and own.strike.target and sides[own.strike.target] == sides[attacker]:
            seats |= {attacker, own.strike.target}
    return seats


def _precedence(team: list[EnneaSeat]) -> tuple[bool, int, int]:
    """Players before NPCs, then the lowest stamina, then joining order."""
    return team[0].npc, min(seat.sheet.stamina.current for seat in team), team[0].id


class SettleDying(state.EnneaRuling):
    """The GM's word on death dice that are owed while nobody is playing on."""

    kind = "settle dying"
    answers = (DEATH_DICE,)
    anytime = False

    how: Literal["roll", "stabilise", "leave"]
    seat: Annotated[SeatRef | None, SeatParam()] = None
    """None is everyone who is dying."""

    def perform(self, scene: EnneaScene) -> None:
        fight, clock, named = scene.fight, scene.state, self.pinned(scene.fight).seat
        seats = [seat for seat in dying.dying_seats(fight) if named in (None, seat.id)]
        if self.how == "leave":
            clock.left_dying = True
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
            _start_second(scene, _next_second(fight))
