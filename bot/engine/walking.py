"""Moving beside a turn's action, in games that give so much movement a turn."""

from typing import Any

from bot.engine import grid
from bot.engine.actions import Move
from bot.engine.fight import AnySeat
from bot.engine.grid import Route
from bot.engine.moving import (
    MOVED,
    Goal,
    close_turns,
    movement_left,
    require_open,
    travel,
    whole_route,
)
from bot.engine.placing import token_of
from bot.engine.prompts import TURN
from bot.engine.reporting import secret
from bot.engine.scene import AnyScene
from bot.errors import Refusal


class Walk(Move[Any, Any]):
    """It ends no turn. What is left can still be used afterwards, until someone else acts."""

    kind = "walk on the map"
    answers = ()
    anytime = True

    goal: Goal
    after: bool | None = None
    """It waits for the end of the turn, since an NPC may then act at once."""

    def _route(self, scene: AnyScene, seat: AnySeat) -> Route:
        left, spell = movement_left(scene, seat), scene.system.spell_distance
        if left is None and (square := self.goal.square) and square != token_of(seat).at:
            require_open(scene, seat, square)
            start = token_of(seat).at
            return Route((start, square), (0, grid.distance(start, square)))
        if left == 0:
            scene.system.check_route(scene, seat, Route((token_of(seat).at,), (0,)))
            raise Refusal(f"{seat} has no movement left this turn.")
        route = whole_route(scene, seat, self.goal, left)
        if left is not None:
            scene.system.check_route(scene, seat, route)
            if route.cost > left:
                there = grid.name_of(route.end)
                raise Refusal(
                    f"The way to {there} is {spell(route.cost)}, and {seat} has {spell(left)} left."
                )
        return route

    def check(self, scene: AnyScene, actor: AnySeat) -> None:
        token, fight = token_of(actor), scene.fight
        if movement_left(scene, actor) is not None:
            if scene.system.is_beaten(fight, actor):
                raise Refusal(f"{actor} is down, and cannot move.")
            if not (token.turn_over or fight.prompt_for(actor.id, [TURN])):
                raise Refusal(
                    f"It is not {actor}'s turn. {fight.waiting_sentence()} "
                    "`/orders queue` leaves a move for when it comes, such as `move B4`."
                )
        self._route(scene, actor)

    def chance(self, scene: AnyScene, actor: AnySeat) -> str:
        route = self._route(scene, actor)
        return f"{scene.system.spell_distance(route.cost)}, to {grid.name_of(route.end)}"

    def postpone(self, scene: AnyScene, actor: AnySeat) -> None:
        leave_for_afterwards(scene, actor, self.goal)
        scene.report(MOVED, "👣 {seat} will move once the turn's action is over.", seat=actor)

    def perform(self, scene: AnyScene, actor: AnySeat) -> None:
        token = token_of(actor)
        if self.after and scene.fight.prompt_for(actor.id, [TURN]) and scene.system.turn_orders:
            self.postpone(scene, actor)
            return
        route = self._route(scene, actor)
        if not token.turn_over:
            close_turns(scene, actor)
        travel(scene, actor, route)
        token.excused = False


def leave_for_afterwards(scene: AnyScene, seat: AnySeat, goal: Goal) -> None:
    token_of(seat).afterwards = Walk(goal=goal).pinned(scene.fight).stored()


def begin_turn(seat: AnySeat) -> None:
    if seat.token is not None:
        seat.token.moved, seat.token.turn_over = 0, False


def end_turn(scene: AnyScene, seat: AnySeat) -> None:
    if (token := seat.token) is None:
        return
    planned, token.afterwards, token.turn_over = token.afterwards, None, True
    if planned is not None:
        walk = Walk.model_validate(planned.data)
        try:
            walk.check(scene, seat)
        except Refusal as refusal:
            line = "👣 {seat} stays put."
            scene.report(MOVED, line + " {reason}", line, seat=seat, reason=secret(refusal, seat))
        else:
            walk.perform(scene, seat)
