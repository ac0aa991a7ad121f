"""Where seats stand on a map, and where they come onto it."""

from bot.engine.fight import AnyFight, AnySeat, Token
from bot.engine.grid import Board, Square, distance
from bot.engine.scene import AnyScene
from bot.errors import Refusal

NO_MAP = "This encounter has no map. Its GM lays one out with `/map set`."
_FIRST_SIDES = ("party", "foes")


def board_of(fight: AnyFight) -> Board:
    if fight.board is None:
        raise Refusal(NO_MAP)
    return fight.board


def token_of(seat: AnySeat) -> Token:
    """Every seat has one while there is a map."""
    if seat.token is None:
        raise Refusal(NO_MAP)
    return seat.token


def in_the_way(scene: AnyScene, mover: AnySeat | None) -> list[AnySeat]:
    """The fallen are stepped over, and the unseen must not be given away."""
    fight, is_beaten = scene.fight, scene.system.is_beaten
    others = [s for s in fight.seats if s is not mover and s.token and s.token.seen]
    return [seat for seat in others if not is_beaten(fight, seat)]


def free_squares(scene: AnyScene, mover: AnySeat | None) -> list[Square]:
    board = board_of(scene.fight)
    closed = board.blocked | {token_of(seat).at for seat in in_the_way(scene, mover)}
    if not (free := [square for square in board.squares() if square not in closed]):
        raise Refusal("The map has no free square left. Make it larger, or unblock some.")
    return free


def nearest_free(scene: AnyScene, seat: AnySeat, wanted: Square) -> Square:
    def rank(square: Square) -> tuple[int, int]:
        return distance(square, wanted), abs(square[0] - wanted[0]) + abs(square[1] - wanted[1])

    return min(free_squares(scene, seat), key=rank)


def enter(scene: AnyScene, seat: AnySeat) -> None:
    """A seat comes on at its side's end, or comes back as near as it can to where it was.

    A hidden NPC is not seen until it is placed, acts or is attacked.
    """
    if scene.fight.board is None:
        seat.token = None
    elif seat.token is None:
        seat.token = Token(at=_at_its_end(scene, seat), seen=not seat.hidden)
    else:
        seat.token.at = nearest_free(scene, seat, seat.token.at)


def _at_its_end(scene: AnyScene, seat: AnySeat) -> Square:
    """The first two sides take the short edges, and others the long ones."""
    fight, board = scene.fight, board_of(scene.fight)
    sides = list(dict.fromkeys(each.side for each in fight.seats))
    if not set(sides).isdisjoint(_FIRST_SIDES):
        usual = [side for side in _FIRST_SIDES if side in sides or len(sides) == 1]
        sides = list(dict.fromkeys([*usual, *sides]))
    place, size = sides.index(seat.side) % 4, (board.width, board.height)
    axis = (place // 2 + (board.height > board.width)) % 2
    edge = size[axis] - 1 if place % 2 else 0

    def rank(square: Square) -> tuple[int, int]:
        return abs(square[axis] - edge), abs(2 * square[1 - axis] + 1 - size[1 - axis])

    return min(free_squares(scene, seat), key=rank)


def reveal(scene: AnyScene, seat: AnySeat) -> None:
    if seat.token is not None and not seat.token.seen:
        seat.token.at, seat.token.seen = nearest_free(scene, seat, seat.token.at), True
