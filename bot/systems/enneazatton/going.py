"""Walking, jogging and sprinting on a map. Each second's way is found as that second resolves."""

from math import ceil
from typing import Annotated, Self

from bot.engine import Param, Reach, Suggestion, grid, moving, paths, placing
from bot.engine.grid import Route
from bot.engine.moving import Goal
from bot.engine.placing import token_of
from bot.errors import Refusal
from bot.systems.enneazatton import gear, trails
from bot.systems.enneazatton.state import (
    EnneaFight,
    EnneaScene,
    EnneaSeat,
    Leg,
    Task,
    Trail,
    seat_state,
)
from bot.systems.enneazatton.steps import BREATH, PACES, Pace, Step, as_planned
from bot.text import escape, plural

WALK, JOG = PACES["walk"][2] or 0, PACES["jog"][2] or 0
SPARE_SECONDS = 3
"""A way is given up after twice the time that it should have taken, and these."""

_METRES = Param(label="Metres", range=(1, 100), words=r"(\d+) ?(?:m|metres?|meters?)")
WHERE = Param(words=r"((?:to|towards?|away from) .+|[a-z]{1,2}\d{1,2})")


def suggest_goals(scene: EnneaScene, actor: EnneaSeat) -> list[Suggestion]:
    return [Suggestion(goal.words(scene.fight)) for goal in moving.goals_for(scene.fight, actor)]


class Go(Step):
    """One second of the way. The rest follows as a plan."""

    kind = "go"

    to: Annotated[str | None, WHERE] = None
    """As typed. Pinning turns it into `goal`."""
    goal: Goal | None = None
    pace: Pace | None = None
    """None jogs, and walks where that is as quick."""
    metres: Annotated[int | None, _METRES] = None
    closing: int | None = None
    """The reach of the attack that it closes in for."""
    seconds: int | None = None
    """Once under way: how many it has left."""

    def pinned(self, fight: EnneaFight, *, exact: bool = False) -> Self:
        if self.goal is not None:
            return super().pinned(fight, exact=exact)
        return self.model_copy(update={"goal": self._goal(fight), "to": None})

    def _goal(self, fight: EnneaFight) -> Goal:
        placing.board_of(fight)
        return self.goal.pinned(fight) if self.goal else moving.read_goal(fight, self.to or "")

    def is_done(self, scene: EnneaScene, actor: EnneaSeat) -> bool:
        fight, goal = scene.fight, self._goal(scene.fight)
        if self.closing and goal.toward:
            target = fight.find(goal.toward)
            return target.sheet.down or moving.within(fight, actor, target, self.closing)
        return _is_there(fight, actor, goal, 1)

    def _route(self, scene: EnneaScene, actor: EnneaSeat) -> Route:
        goal = self._goal(scene.fight)
        if not self.closing:
            most = (self.metres or JOG) if goal.away else None
            return moving.whole_route(scene, actor, goal, most)
        if not (route := moving.route_to(scene, actor, goal, reach=self.closing)).cost:
            raise Refusal(f"{actor} can get no nearer to {scene.fight.find(goal.toward or '')}.")
        return route

    def _pace(self, actor: EnneaSeat, route: Route) -> Pace:
        if self.pace == "sprint" and self.seconds is not None and not actor.sheet.stamina_left:
            return "jog"
        return self.pace or ("walk" if min(route.cost, self.metres or JOG) <= WALK else "jog")

    def check_on_turn(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        route = self._route(scene, actor)
        pace = self._pace(actor, route)
        gear.require_stamina(actor, -PACES[pace][1], "Sprinting")
        if self.seconds == 0:
            raise Refusal(f"{actor} has taken twice as long as the way should, and gives it up.")
        speed = PACES[pace][2] or 6 + actor.sheet.rating("Agi")
        land, most = moving.terrain(scene, actor), min(speed, self.metres or speed)
        if moving.is_bound(scene.fight, actor) and not land.cut(route, most).cost:
            raise Refusal(f"{actor} has no free square to stop on within {most} m that way.")

    def chance(self, scene: EnneaScene, actor: EnneaSeat) -> str:
        route = self._route(scene, actor)
        time = plural(self._seconds(actor, route), "second")
        return f"{route.cost} m, to {grid.name_of(route.end)} · {time}"

    def _seconds(self, actor: EnneaSeat, route: Route) -> int:
        """A sprint counts as a jog, which it may fall back to."""
        return ceil(route.cost / (WALK if self._pace(actor, route) == "walk" else JOG))

    def perform(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        if self.seconds is None:
            trails.announce(scene, actor)
        self.set_out(scene, actor, whole_way=True)

    def set_out(self, scene: EnneaScene, actor: EnneaSeat, whole_way: bool) -> None:
        fight, route, goal = scene.fight, self._route(scene, actor), self._goal(scene.fight)
        pace = self._pace(actor, route)
        doing, stamina, speed = PACES[pace]
        faces = [] if speed else [scene.dice.roll(6)]
        most = speed or faces[0] + actor.sheet.rating("Agi")
        if not moving.is_bound(fight, actor):
            most, token_of(actor).excused = max(most, route.cost), False
        most = min(most, self.metres or most)
        left = self.metres and self.metres - most
        goes_on = bool(left) or (left is None and goal.away is None)
        if goes_on and whole_way:
            seconds = self.seconds or 2 * self._seconds(actor, route) + SPARE_SECONDS
            rest = self.model_copy(update={"metres": left, "seconds": seconds - 1})
            # No name, which would outlast a rename or an erasure.
            rest.plan_next(scene, actor, f"{self.pace or 'move'} the rest of the way")
        if actor.hidden and self.pace:  # Slowing down would tell its stamina.
            doing = PACES[self.pace][0]
        leg = Leg(goal, pace, most, self.closing or 1, goes_on)
        _start(scene, actor, Task(doing, faces=faces, stamina=stamina, leg=leg))


def _is_there(fight: EnneaFight, seat: EnneaSeat, goal: Goal, reach: int) -> bool:
    here = token_of(seat).at
    if goal.toward is not None:
        return moving.reaches(fight, here, fight.find(goal.toward), reach)
    return here == goal.square


def _still_leads_somewhere(fight: EnneaFight, goal: Goal) -> bool:
    return fight.board is not None and all(fight.has_seat(int(ref)) for ref in goal.targets())


def activity(fight: EnneaFight, task: Task) -> str:
    """Made afresh, since a name may change."""
    if task.leg is None or not _still_leads_somewhere(fight, task.leg.goal):
        return task.doing
    return f"{task.doing} {escape(task.leg.goal.words(fight))}"


def _start(scene: EnneaScene, seat: EnneaSeat, task: Task) -> None:
    """Only the first second of a way is announced, and any that a person has just chosen."""
    own = seat_state(scene.fight, seat)
    seat.sheet.gain_stamina(min(0, task.stamina))
    task.stamina = max(0, task.stamina)
    own.task, own.entered = task, None
    own.due = own.shown = scene.state.second + 1
    if own.trail is None or not scene.events:
        line = "👣 {seat} is {doing}" + as_planned(scene) + "."
        scene.report("announced", line, seat=seat, doing=activity(scene.fight, task))


def finish(scene: EnneaScene, seat: EnneaSeat, task: Task, leg: Leg) -> None:
    fight, own = scene.fight, seat_state(scene.fight, seat)
    own.task = None
    seat.sheet.gain_stamina(task.stamina)
    if not _still_leads_somewhere(fight, leg.goal):
        return trails.announce(scene, seat)
    placing.reveal(scene, seat)
    token = token_of(seat)
    if own.trail and own.trail.end != token.at:  # The GM has moved it.
        trails.announce(scene, seat)
    trail = own.trail = own.trail or Trail(token.at, token.at)
    if leg.pace is None:
        return None
    route = moving.route_to(scene, seat, leg.goal, leg.metres, leg.reach)
    token.at = trail.end = route.end
    trail.metres += route.cost
    trail.faces += task.faces
    if leg.pace not in trail.paces:
        trail.paces.append(leg.pace)
    if not leg.goes_on or _is_there(fight, seat, leg.goal, leg.reach):
        if not trail.metres:
            line = "👣 {seat} stays on {square}."
            scene.report(moving.MOVED, line, seat=seat, square=grid.name_of(token.at))
        trails.announce(scene, seat)
    return None


def closing_in(reach: Reach) -> Go:
    return Go(goal=Goal(toward=reach.target.id), closing=reach.squares)


def fall_short(scene: EnneaScene, seat: EnneaSeat, reach: Reach) -> bool:
    """A tactic chooses afresh each second. An order would be posted each time, so it goes on."""
    go = closing_in(reach)
    try:
        go.check_on_turn(scene, seat)
    except Refusal:
        _wait_for_a_way(scene, seat, reach)
        return False
    if (trail := seat_state(scene.fight, seat).trail) and not trail.metres:
        trails.announce(scene, seat)
    go.set_out(scene, seat, whole_way=scene.by_order)
    return True


def _wait_for_a_way(scene: EnneaScene, seat: EnneaSeat, reach: Reach) -> None:
    """It breathes. Others may step aside or fall, but a wall takes a person's decision."""
    if (trail := seat_state(scene.fight, seat).trail) and trail.metres:
        trails.announce(scene, seat)
    leg = Leg(Goal(toward=reach.target.id), None, 0, reach.squares, goes_on=True)
    _start(scene, seat, Task("waiting for a way", stamina=BREATH, leg=leg))
    if seat.focus and _is_walled_off(scene, seat, reach):
        seat.focus = None
        line = "✋ {seat} has no way to {target}, and chooses what to do."
        scene.report("tactic", line, seat=seat, target=reach.target)


def _is_walled_off(scene: EnneaScene, seat: EnneaSeat, reach: Reach) -> bool:
    land = moving.terrain(scene, seat)
    empty = land._replace(barred=land.blocked, taken=land.blocked)
    route = paths.toward(empty, token_of(seat).at, token_of(reach.target).at, reach.squares)
    scene.budget.squares += route.work
    return not moving.reaches(scene.fight, route.end, reach.target, reach.squares)
