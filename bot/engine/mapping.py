"""The GM lays a map out and changes it. Call `flow.settle` afterwards."""

import re

from bot.engine import grid, placing
from bot.engine.fight import AnySeat, Phase
from bot.engine.grid import MAX_SIDE, MIN_SIDE, Board, Square
from bot.engine.moving import require_open
from bot.engine.placing import MAPPED as MAPPED
from bot.engine.scene import AnyScene
from bot.errors import Refusal
from bot.text import ascii_digits, plural, quoted

_SIZE = re.compile(r"([0-9]{1,4})(?: *(?:[x×*,]|by| ) *([0-9]{1,4}))?")
_SPAN = re.compile(r" *(?:[-—:]+|\.{2,}|\bto\b) *")
_SPLIT_NAME = re.compile(r"(?<=[a-z]) (?=[0-9])")


def read_size(text: str) -> tuple[int, int]:
    if (found := _SIZE.fullmatch(ascii_digits(text).lower())) is None:
        raise Refusal(f"{quoted(text)} is no size. Give columns and rows, as in `12x8`.")
    width, height = int(found[1]), int(found[2] or found[1])
    if not (MIN_SIDE <= width <= MAX_SIDE and MIN_SIDE <= height <= MAX_SIDE):
        raise Refusal(
            f"Each side of a map has {MIN_SIDE} to {MAX_SIDE} squares, not {width}x{height}."
        )
    return width, height


def read_squares(board: Board, text: str) -> frozenset[Square]:
    """`B4, C2-C6`: a span is the rectangle between two corners."""
    found = set[Square]()
    text = _SPLIT_NAME.sub("", _SPAN.sub("-", ascii_digits(text).lower())).replace(" and ", " ")
    for part in dict.fromkeys(re.split(r"[,;\s]+", text.strip(",;. ").upper())):
        first, dash, last = part.partition("-")
        if dash and not (first and last):
            raise Refusal(f"{quoted(part)} lacks a corner. Give both, as in `C2-C6`.")
        corners = [board.require(grid.read_square(each)) for each in (first, last or first)]
        (left, right), (top, bottom) = (sorted(axis) for axis in zip(*corners, strict=True))
        found |= {(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)}
    return frozenset(found)


def lay_out(scene: AnyScene, width: int, height: int) -> Board:
    """A new size keeps what still fits."""
    fight, system, earlier = scene.fight, scene.system, scene.fight.board
    system.require_map()
    if fight.aside:
        raise Refusal("A roll outside a fight has no map. Open an encounter first.")
    if fight.phase is Phase.ENDED:
        raise Refusal("That encounter is over.")
    board = Board(width=width, height=height)
    if earlier is not None:
        board.image, board.enforced = earlier.image, earlier.enforced
        board.set_blocked(earlier.blocked)
    fight.board = board
    placing.enter_all(scene, [s for s in fight.seats if not (s.token and board.holds(s.token.at))])
    line = "🗺️ The map is {width} by {height}."
    line += "" if earlier else " The sides start at opposite ends."
    scene.report(MAPPED, line, width=width, height=height)
    return board


def line_up(scene: AnyScene, seats: list[AnySeat]) -> None:
    placing.board_of(scene.fight)
    tokens = [placing.token_of(seat) for seat in seats]
    for seat in seats:
        seat.token = None
    placing.enter_all(scene, seats)
    for seat, token in zip(seats, tokens, strict=True):
        token.end = placing.token_of(seat).end
        token.at = placing.nearest_free(scene, seat, placing.token_of(seat).at)
        seat.token = token
    scene.report(MAPPED, "🗺️ The GM lines {seats} up at their side's end.", seats=seats)


def place(scene: AnyScene, seats: list[AnySeat], square: Square) -> None:
    """Of several, the first takes the square and the rest gather round it."""
    for seat in seats:
        placing.token_of(seat).seen = False
    require_open(scene, seats[0], square)
    for seat in seats:
        token = placing.token_of(seat)
        token.at, token.seen = placing.nearest_free(scene, seat, square), True
    line = "🗺️ The GM places {seats} " + ("on {square}." if len(seats) == 1 else "around {square}.")
    scene.report(MAPPED, line, seats=seats, square=grid.name_of(square))


def conceal(scene: AnyScene, seats: list[AnySeat]) -> None:
    for seat in seats:
        if not seat.hidden:
            raise Refusal(f"Only a hidden NPC can be kept off the picture, and {seat} is not one.")
        placing.token_of(seat).seen = False
    scene.report(MAPPED, "🗺️ The GM takes {seats} off the picture.", seats=seats)


def block(scene: AnyScene, squares: frozenset[Square], blocked: bool = True) -> None:
    """Whoever stands there steps aside."""
    board = placing.board_of(scene.fight)
    board.set_blocked(board.blocked | squares if blocked else board.blocked - squares)
    line = "🗺️ The GM blocks {count}." if blocked else "🗺️ The GM opens {count}."
    scene.report(MAPPED, line, count=plural(len(squares), "square"))
    for seat in scene.fight.seats:
        if placing.token_of(seat).at in board.blocked:
            placing.step_aside(scene, seat)


def excuse(scene: AnyScene, seats: list[AnySeat]) -> None:
    for seat in seats:
        placing.token_of(seat).excused = True
    scene.report(MAPPED, "🗺️ The GM lets the next move of {seats} ignore distance.", seats=seats)


def enforce(scene: AnyScene, enforced: bool) -> None:
    placing.board_of(scene.fight).enforced = enforced
    line = "🗺️ Speed and reach " + ("apply." if enforced else "no longer apply: the GM judges them.")
    scene.report(MAPPED, line)


def clear(scene: AnyScene) -> None:
    fight = scene.fight
    placing.board_of(fight)
    fight.board = None
    for seat in (*fight.seats, *(each.seat for each in fight.departures)):
        seat.token = None
    scene.report(MAPPED, "🗺️ The GM puts the map away.")
