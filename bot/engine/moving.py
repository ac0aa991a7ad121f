"""Moving on a map, and what is within reach."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated, Any

from bot.engine import grid, paths
from bot.engine.actions import Aimed, Reach
from bot.engine.fight import AnyFight, AnySeat, SeatRef, seats_named
from bot.engine.grid import Route, Square
from bot.engine.params import SeatParam
from bot.engine.paths import Terrain
from bot.engine.placing import board_of, in_the_way, reveal, token_of
from bot.engine.scene import AnyScene
from bot.errors import Refusal

MOVED = "moved"
FREE_RETREAT = 6
"""How far "away from" goes where nothing limits moving."""
_FAR = 10**6
_DIRECTION = re.compile(r"(?:(towards?|to)|away(?: from)?|from) +(.+)", re.IGNORECASE)


class OutOfReach(Refusal):
    pass


class Goal(Aimed):
    """One of its fields is set."""

    square: Square | None = None
    toward: Annotated[SeatRef | None, SeatParam()] = None
    away: Annotated[SeatRef | None, SeatParam()] = None

    def words(self, fight: AnyFight) -> str:
        """Plain text, as it is typed."""
        if self.square is not None:
            return f"to {grid.name_of(self.square)}"
        seat = fight.find(self.toward or self.away or "")
        return f"toward {seat.name}" if self.toward else f"away from {seat.name}"


def read_goal(fight: AnyFight, text: str) -> Goal:
    """`B4`, `Ogre`, `toward Ogre` or `away from Ogre`."""
    board, text = board_of(fight), text.strip()
    found = None if seats_named(text, fight.seats) else _DIRECTION.fullmatch(text)
    if found and not found[1]:
        return Goal(away=fight.find(found[2]).id)
    name = found[2] if found else text
    square = grid.square_named(name)
    named = seats_named(name, fight.seats)
    # Someone called R2 is meant by `toward R2`, and the square by `R2`.
    if square and not (named and (not board.holds(square) or (found and len(found[1]) > 2))):
        return Goal(square=board.require(square))
    if not (found or named):
        raise Refusal("Say where: a square such as `B4`, `toward` someone, or `away from` them.")
    return Goal(toward=fight.find(name).id)


def goals_for(fight: AnyFight, seat: AnySeat) -> Iterator[Goal]:
    """Toward and away from everyone who can be seen, other sides first."""
    for other in sorted(fight.seats, key=lambda other: other.side == seat.side):
        if other.id != seat.id and other.token and other.token.seen:
            yield from (Goal(toward=other.id), Goal(away=other.id))


def is_bound(fight: AnyFight, seat: AnySeat) -> bool:
    """Whether the map's speeds and reach apply to it now."""
    return bool(fight.board and fight.board.enforced and seat.token and not seat.token.excused)


def apart(one: AnySeat, other: AnySeat) -> int:
    return grid.distance(token_of(one).at, token_of(other).at)


def reaches(fight: AnyFight, square: Square, target: AnySeat, squares: int) -> bool:
    there = token_of(target).at
    if grid.distance(square, there) > squares:
        return False
    return grid.in_sight(board_of(fight).blocked, square, there)


def within(fight: AnyFight, seat: AnySeat, target: AnySeat, squares: int) -> bool:
    """True too wherever reach does not apply."""
    return not is_bound(fight, seat) or reaches(fight, token_of(seat).at, target, squares)


def is_unseen(seat: AnySeat) -> bool:
    return seat.is_unseen


def by_distance(
    seat: AnySeat, others: list[AnySeat], measure: Callable[[AnySeat, AnySeat], Any] = apart
) -> list[AnySeat]:
    """The nearest first. Ties keep their order, and so do the unseen, who go last."""
    seen = [other for other in others if not is_unseen(other)]
    return [*sorted(seen, key=partial(measure, seat)), *filter(is_unseen, others)]


def nearest_first(
    seat: AnySeat, others: list[AnySeat], measure: Callable[[AnySeat, AnySeat], Any] = apart
) -> list[AnySeat]:
    """For an order that players read. It stays as it is with no map, or for a seat unseen."""
    return by_distance(seat, others, measure) if seat.token and seat.token.seen else others


def require_reach(scene: AnyScene, seat: AnySeat, reach: Reach) -> None:
    target, spell = reach.target, scene.system.spell_distance
    if is_unseen(target) and not seat.npc and is_bound(scene.fight, seat):
        raise OutOfReach(f"{target} is not on the map yet. **Close in** to find them.")
    if within(scene.fight, seat, target, reach.squares):
        return
    cause, advice = f"and that reaches {spell(reach.squares)}", reach.advice
    if apart(seat, target) <= reach.squares:
        cause, advice = "behind a blocked square", ""
    raise OutOfReach(
        f"{target} is {spell(apart(seat, target))} from {seat}, {cause}. "
        f"**Close in**, or `/move` first.{advice}"
    )


def terrain(scene: AnyScene, seat: AnySeat) -> Terrain:
    """It passes its own side and stops at others, unless it flies over all."""
    system, fight, board = scene.system, scene.fight, board_of(scene.fight)
    others = in_the_way(scene, seat)
    taken = board.blocked | {token_of(each).at for each in others}
    barred = board.blocked | {token_of(each).at for each in others if each.side != seat.side}
    if system.flies(fight, seat):
        barred = frozenset()
    diagonal = system.diagonal_cost(fight, seat)
    return Terrain(board.width, board.height, board.blocked, barred, taken, diagonal)


def route_to(
    scene: AnyScene, seat: AnySeat, goal: Goal, most: int | None = None, reach: int = 1
) -> Route:
    """As far as `most` squares of movement go. With no way there, it gets as near as it can."""
    land, start, fight = terrain(scene, seat), token_of(seat).at, scene.fight
    if goal.away is not None:
        threat = token_of(fight.find(goal.away)).at
        route = paths.away(land, start, threat, FREE_RETREAT if most is None else most)
    elif goal.toward is not None:
        route = paths.toward(land, start, token_of(fight.find(goal.toward)).at, reach)
    else:
        route = paths.toward(land, start, board_of(fight).require(goal.square or start), 0)
    scene.budget.squares += route.work
    return land.cut(route, _FAR if most is None else most)


def soonest(scene: AnyScene, seat: AnySeat, others: list[AnySeat], slack: int) -> list[AnySeat]:
    """Those that it can get beside for at most `slack` squares more than any."""
    squares = [token_of(other).at for other in others]
    found, work = paths.soonest(terrain(scene, seat), token_of(seat).at, squares, slack)
    scene.budget.squares += work
    return [other for other in others if token_of(other).at in found]


def require_open(scene: AnyScene, seat: AnySeat, square: Square) -> None:
    board, name = board_of(scene.fight), grid.name_of(square)
    if board.require(square) in board.blocked:
        raise Refusal(f"{name} is blocked.")
    for other in in_the_way(scene, seat):
        if token_of(other).at == square:
            raise Refusal(f"{other} stands on {name}.")


def whole_route(scene: AnyScene, seat: AnySeat, goal: Goal, most: int | None = None) -> Route:
    """As `route_to`, but it refuses a goal that leads nowhere. A square is routed in full."""
    fight, here = scene.fight, token_of(seat).at
    if goal.square is not None:
        if goal.square == here:
            raise Refusal(f"{seat} is on {grid.name_of(here)} already.")
        require_open(scene, seat, goal.square)
        if (route := route_to(scene, seat, goal)).end != goal.square:
            raise Refusal(f"{seat} has no way through to {grid.name_of(goal.square)}.")
        return route
    other = fight.find(goal.toward or goal.away or "")
    if other.id == seat.id:
        raise Refusal("Name someone else to move toward or away from.")
    if is_unseen(other):
        raise Refusal(f"{other} is not on the map yet. Name a square, or someone else.")
    if not (route := route_to(scene, seat, goal, most)).cost:
        way = "nearer to" if goal.toward else "farther from"
        raise Refusal(f"{seat} can get no {way} {other}.")
    return route


def travel(scene: AnyScene, seat: AnySeat, route: Route) -> None:
    """Moves it and tells the table. The rules have checked that it may."""
    if not route.cost:
        return
    token = token_of(seat)
    token.at, token.seen, token.moved = route.end, True, token.moved + route.cost
    squares = {"start": grid.name_of(route.squares[0]), "end": grid.name_of(route.end)}
    far = scene.system.spell_distance(route.cost)
    line = "👣 {seat} moves {far}, {start} → {end}."
    scene.report(MOVED, line, seat=seat, far=far, cost=route.cost, **squares)


def movement_left(scene: AnyScene, seat: AnySeat) -> int | None:
    """None where nothing limits it."""
    speed = scene.system.speed(scene.fight, seat) if is_bound(scene.fight, seat) else None
    return None if speed is None else max(0, speed - token_of(seat).moved)


def note_move(scene: AnyScene, seat: AnySeat, targets: list[AnySeat]) -> None:
    """A turn's move shows those who take part."""
    for each in (seat, *targets):
        reveal(scene, each)
    close_turns(scene, seat)


def close_turns(scene: AnyScene, seat: AnySeat) -> None:
    """Once it acts, those whose turns are over can move no more."""
    for other in (*scene.fight.seats, *(each.seat for each in scene.fight.departures)):
        if other.token and other.token.turn_over and other is not seat:
            other.token.turn_over = False
