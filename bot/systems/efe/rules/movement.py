"""How far a character moves on a map, and which way its statuses make it go."""

from typing import NamedTuple

from bot.engine import grid, moving, paths
from bot.engine.actions import Reach
from bot.engine.grid import Route, Square
from bot.engine.moving import Goal
from bot.engine.placing import board_of, reveal, token_of
from bot.errors import Refusal
from bot.systems.efe.rules import charms
from bot.systems.efe.sheet.sheet import EfeSheet
from bot.systems.efe.sheet.statuses import BY_CHARACTER, SLOWING, Status, StatusName
from bot.systems.efe.sheet.tables import Threshold
from bot.systems.efe.state import EfeFight, EfeScene, EfeSeat
from bot.text import listing, plural


class Urge(NamedTuple):
    """The way that a status makes its bearer go."""

    status: StatusName
    sources: list[EfeSeat]
    """The charmer, or all who are feared with the nearest first."""

    def __str__(self) -> str:
        way = "toward" if self.status is StatusName.CHARMED else "away from"
        return f"is {self.status}, and must move {way} {listing(map(str, self.sources))}"


def spell_distance(squares: int) -> str:
    return plural(squares, "space")


def _mover(fight: EfeFight, seat: EfeSeat) -> EfeSheet:
    """Movement left over from a turn is still under the statuses that ended with it."""
    sheet, ended = seat.sheet, fight.state.of(seat).lingering
    if not (ended and token_of(seat).turn_over):
        return sheet
    condition = sheet.condition.model_copy(update={"statuses": ended + sheet.condition.statuses})
    return sheet.model_copy(update={"condition": condition})


def speed(fight: EfeFight, seat: EfeSeat) -> int:
    return _mover(fight, seat).movement


def diagonal_cost(fight: EfeFight, seat: EfeSeat) -> int:
    return 1 if seat.sheet.owns(Threshold.LIBERAL_MOBILITY) else 2


def flies(fight: EfeFight, seat: EfeSeat) -> bool:
    return _mover(fight, seat).has(StatusName.FLYING)


def _sources(fight: EfeFight, seat: EfeSeat, status: Status) -> list[EfeSeat]:
    ids = charms.source_ids(fight, seat, [status])
    return [fight.seat(each) for each in ids if fight.has_seat(each)]


def urge_of(fight: EfeFight, seat: EfeSeat, sheet: EfeSheet | None = None) -> Urge | None:
    """House rule: the newer of Charmed and Frightened leads, while its source stands in view."""
    if not moving.is_bound(fight, seat):
        return None
    found = [
        (status.name, source)
        for status in (sheet or seat.sheet).condition.statuses
        if status.name in BY_CHARACTER
        for source in _sources(fight, seat, status)
        if source.id != seat.id and token_of(source).seen and not source.sheet.down
    ]
    if not found:
        return None
    newest, source = found[-1]
    if newest is StatusName.CHARMED:
        return Urge(newest, [source])
    feared = [source for name, source in found if name is newest]
    return Urge(newest, sorted(feared, key=lambda one: moving.apart(seat, one)))


def _is_nearer_a_fear(urge: Urge, start: Square, square: Square) -> bool:
    places = (token_of(source).at for source in urge.sources)
    return any(grid.distance(square, at) < grid.distance(start, at) for at in places)


def _require_obedience(scene: EfeScene, seat: EfeSeat, urge: Urge | None, route: Route) -> None:
    if urge is None or not route.cost:
        return
    start, there = route.squares[0], token_of(urge.sources[0]).at
    if urge.status is StatusName.CHARMED:
        land = moving.terrain(scene, seat)
        before, after = (paths.toward(land, one, there, 1).cost for one in (start, route.end))
        arrives = before and moving.reaches(scene.fight, route.end, urge.sources[0], 1)
        obeys = arrives or route.cost + after <= before
    else:
        nearer = any(_is_nearer_a_fear(urge, start, square) for square in route.squares)
        obeys = not nearer and grid.distance(route.end, there) > grid.distance(start, there)
    if not obeys:
        raise Refusal(f"{seat} {urge}.")


def _urged_route(scene: EfeScene, seat: EfeSeat, urge: Urge, most: int) -> Route:
    if urge.status is StatusName.CHARMED:
        return moving.route_to(scene, seat, Goal(toward=urge.sources[0].id), most)
    land, start = moving.terrain(scene, seat), token_of(seat).at
    squares = (one for one in board_of(scene.fight).squares() if grid.distance(one, start) <= most)
    too_near = {square for square in squares if _is_nearer_a_fear(urge, start, square)}
    land = land._replace(barred=land.barred | too_near)
    return paths.away(land, start, token_of(urge.sources[0]).at, most)


def check_route(scene: EfeScene, seat: EfeSeat, route: Route) -> None:
    sheet = _mover(scene.fight, seat)
    if sheet.has(StatusName.ENSNARED):
        free = " **Break free** first." if seat.sheet.has(StatusName.ENSNARED) else ""
        raise Refusal(f"{seat} is Ensnared, and cannot move this turn.{free}")
    _require_obedience(scene, seat, urge_of(scene.fight, seat, sheet), route)
    left, slowing = moving.movement_left(scene, seat), list(filter(sheet.has, SLOWING))
    if slowing and left is not None and (not left or route.cost > left):
        way = f"The way to {grid.name_of(route.end)} is {spell_distance(route.cost)}. "
        raise Refusal(
            f"{way if left else ''}{seat} is {listing(slowing)}, so has MS {sheet.movement}, "
            f"with {spell_distance(left)} left."
        )


def require_approach(scene: EfeScene, seat: EfeSeat, needed: Reach) -> None:
    """Refuses a target that Charmed or Frightened keeps out of reach."""
    urge = urge_of(scene.fight, seat)
    if not (urge and token_of(needed.target).seen):
        return
    if moving.within(scene.fight, seat, needed.target, needed.squares):
        return
    route = moving.route_to(scene, seat, Goal(toward=needed.target.id), None, needed.squares)
    try:
        _require_obedience(scene, seat, urge, route)
    except Refusal as refusal:
        far = spell_distance(moving.apart(seat, needed.target))
        raise moving.OutOfReach(f"{needed.target} is out of reach, {far} away. {refusal}") from None


def obey(scene: EfeScene, seat: EfeSeat) -> None:
    """As a turn ends, the Charmed use up their movement, and the Frightened who stood flee."""
    urge = None if seat.sheet.down else urge_of(scene.fight, seat)
    if urge is None or (urge.status is StatusName.FRIGHTENED and token_of(seat).moved):
        return
    route = _urged_route(scene, seat, urge, moving.movement_left(scene, seat) or 0)
    if route.cost:
        event = scene.report("urged", "🧭 {seat} {urge}.", seat=seat, urge=str(urge))
        event.seats["sources"] = [source.id for source in urge.sources]
        moving.travel(scene, seat, route)


def dodge_route(scene: EfeScene, seat: EfeSeat, attacker: EfeSeat, goal: Goal | None) -> Route:
    """Liberal Mobility's half MS: where its player says, or a status, or else from the attacker."""
    most, urge = seat.sheet.movement // 2, urge_of(scene.fight, seat)
    if goal is None and urge:
        return _urged_route(scene, seat, urge, most)
    if goal is None:
        return moving.route_to(scene, seat, Goal(away=attacker.id), most)
    route = moving.whole_route(scene, seat, goal, most)
    _require_obedience(scene, seat, urge, route)
    if route.cost > most:
        raise Refusal(
            f"The way to {grid.name_of(route.end)} is {spell_distance(route.cost)}, and "
            f"Liberal Mobility moves {seat} {spell_distance(most)}."
        )
    return route


def dodge(scene: EfeScene, seat: EfeSeat, attacker: EfeSeat, goal: Goal | None) -> None:
    """It uses none of a turn's movement."""
    reveal(scene, seat)
    route, token = dodge_route(scene, seat, attacker, goal), token_of(seat)
    moving.travel(scene, seat, route)
    token.moved -= route.cost
    line = "💨 {seat} slips away" if route.cost else "💨 {seat} has nowhere to go"
    scene.report("dodged", line + ", and the attack goes on.", seat=seat)
