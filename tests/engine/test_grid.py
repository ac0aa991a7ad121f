"""Squares, sight and paths, against calculations that share no code with the grid."""

import random
from fractions import Fraction
from itertools import pairwise, product

import pytest

from bot.engine import grid, mapping, paths
from bot.engine.grid import Board
from bot.engine.paths import Terrain
from bot.errors import Refusal

HALF = Fraction(1, 2)


def sees(blocked, one, other):
    """Clips the line to each blocked square. Two that it touches at one point stop it too."""
    touched = []
    for square in blocked - {one, other}:
        enters, leaves = Fraction(0), Fraction(1)
        for start, end, centre in zip(one, other, square, strict=True):
            if start != end:
                low, high = sorted((centre + h - start) / (end - start) for h in (-HALF, HALF))
                enters, leaves = max(enters, low), min(leaves, high)
            elif start != centre:
                leaves = Fraction(-1)
        if enters < leaves:
            return False
        touched += [enters] if enters == leaves else []
    return len(set(touched)) == len(touched)


def apart(one, other):
    return max(abs(a - b) for a, b in zip(one, other, strict=True))


def step_cost(land, one, to):
    if apart(one, to) != 1 or to in land.barred:
        return None
    if one[0] == to[0] or one[1] == to[1]:
        return 1
    squeezed = (one[0], to[1]) in land.barred and (to[0], one[1]) in land.barred
    return None if squeezed else land.diagonal


def bellman_ford(land, start):
    squares = list(product(range(land.width), range(land.height)))
    edges = [(a, b, cost) for a in squares for b in squares if (cost := step_cost(land, a, b))]
    costs, changed = {start: 0}, True
    while changed:
        changed = False
        for a, b, cost in edges:
            if a in costs and costs[a] + cost < costs.get(b, 999):
                costs[b], changed = costs[a] + cost, True
    return costs


def random_terrain(rng):
    width, height = rng.randint(3, 9), rng.randint(3, 7)
    start, *rest = rng.sample(list(product(range(width), range(height))), width * height)
    blocked, foes, allies = (
        frozenset(rest[5:][: rng.randrange(len(rest) // 2)]),
        rest[:2],
        rest[2:5],
    )
    barred = frozenset() if rng.random() < 0.2 else blocked | {*foes}
    taken = blocked | {*foes, *allies}
    return Terrain(width, height, blocked, barred, taken, rng.choice([1, 2])), start, rest


def assert_walkable(land, route, start, costs):
    assert route.squares[0] == start and route.end not in land.taken
    paid = [after - before for before, after in pairwise(route.costs)]
    assert paid == [step_cost(land, *step) for step in pairwise(route.squares)]
    assert route.cost == costs[route.end]


def test_paths_and_costs_are_those_of_bellman_ford():
    for seed in range(120):
        land, start, squares = random_terrain(rng := random.Random(seed))
        costs = bellman_ford(land, start)
        stops = {square: cost for square, cost in costs.items() if square not in land.taken}
        steps = {to: cost for to in squares if (cost := step_cost(land, start, to))}
        assert dict(land.steps(start)) == steps
        beside = {}
        for goal, reach in product(squares[:2] + squares[-2:], (0, 1, 3)):
            route = paths.toward(land, start, goal, reach)
            assert_walkable(land, route, start, costs)
            near = [s for s in stops if apart(s, goal) <= reach and sees(land.blocked, s, goal)]
            if near:
                assert route.end in near and route.cost == min(map(stops.get, near))
                beside |= {goal: route.cost} if reach == 1 else {}
            else:
                gaps = {s: (max(reach, apart(s, goal)), cost) for s, cost in stops.items()}
                assert gaps[route.end] == min(gaps.values())
            part = land.cut(route, most := rng.randint(0, 4))
            assert_walkable(land, part, start, costs)
            assert part.cost <= most
        route = paths.away(land, start, threat := squares[0], most)
        assert_walkable(land, route, start, costs)
        best = max((apart(s, threat), -cost) for s, cost in stops.items() if cost <= most)
        assert (apart(route.end, threat), -route.cost) == best
        soonest = {goal for goal, cost in beside.items() if cost <= min(beside.values()) + 2}
        assert paths.soonest(land, start, squares[:2] + squares[-2:], 2)[0] == soonest


def test_sight_is_geometric_and_the_same_both_ways():
    for seed in range(150):
        land, _, squares = random_terrain(rng := random.Random(seed))
        for one, other in (rng.sample(squares, 2) for _ in range(8)):
            seen = sees(land.blocked, one, other)
            assert grid.in_sight(land.blocked, one, other) == seen
            assert grid.in_sight(land.blocked, other, one) == seen


def test_a_way_across_open_ground_is_straight():
    land = Terrain(12, 8, frozenset(), frozenset(), frozenset())
    assert paths.toward(land, (0, 3), (11, 3), 1).squares == tuple((x, 3) for x in range(11))


def test_every_square_has_a_name_that_reads_back():
    letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    for (x, column), y in product(enumerate([*letters, *(f"A{c}" for c in letters[:14])]), (0, 39)):
        assert grid.name_of((x, y)) == f"{column}{y + 1}"
        assert grid.read_square(f" {column.lower()} {y + 1}") == (x, y)


@pytest.mark.parametrize("text", ["12x8", "12 X 8", "12×8", "12 by 8", "12*8", "12, 8", "１２ ８"])
def test_sizes_as_typed(text):
    assert mapping.read_size(text) == (12, 8)


@pytest.mark.parametrize("text", ["", "41x8", "1x8", "12x", "-3x4", "big", "9" * 5000])
def test_bad_sizes(text):
    with pytest.raises(Refusal, match=r"no size|2 to 40"):
        mapping.read_size(text)


@pytest.mark.parametrize(
    "text", ["B2-B4", "b4 – b2", "B2:B4", "B2 to B4", "B2…B4", "B 2, B 3 and B 4.", "b2;b3\nb4"]
)
def test_squares_as_typed(text):
    assert mapping.read_squares(Board(width=5, height=5), text) == {(1, 1), (1, 2), (1, 3)}


@pytest.mark.parametrize("text", ["", "B", "4B", "B0", "F1", "A1-A6", "B2-", "A1-B2-C3"])
def test_bad_squares(text):
    with pytest.raises(Refusal, match=r"no square|off the map|lacks a corner"):
        mapping.read_squares(Board(width=5, height=5), text)
