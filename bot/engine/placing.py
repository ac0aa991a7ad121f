"""Where seats stand on a map, and where they come onto it."""

from collections import Counter
from contextlib import suppress

from bot.engine.fight import AnyFight, AnySeat, Token
from bot.engine.grid import Board, Square, distance, name_of
from bot.engine.scene import AnyScene
from bot.errors import Refusal
from bot.text import fold

NO_MAP = "This encounter has no map. Its GM lays one out with `/map set`."
MAPPED = "mapped"
_PARTY, _FOES = "party", "foes"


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
        end = _end_for(scene.fight, seat)
        seat.token = Token(at=_at_end(scene, seat, end), seen=not seat.hidden, end=end)
    else:
        seat.token.at = nearest_free(scene, seat, seat.token.at)


def enter_all(scene: AnyScene, seats: list[AnySeat]) -> None:
    """Of three sides or more, the usual two face each other."""
    for seat in sorted(seats, key=lambda seat: fold(seat.side) not in (_PARTY, _FOES)):
        enter(scene, seat)


def _end_for(fight: AnyFight, seat: AnySeat) -> int:
    """Where most of its side came on, or else the edge that fewest others took."""
    placed = [(each.side, each.token.end) for each in fight.seats if each.token]
    if allies := Counter(end for side, end in placed if side == seat.side):
        return allies.most_common(1)[0][0]
    taken = Counter(end for _, end in set(placed))
    return min((1, 0, 2, 3) if fold(seat.side) == _FOES else range(4), key=lambda end: taken[end])


def _at_end(scene: AnyScene, seat: AnySeat, end: int) -> Square:
    """The first two ends are the short edges."""
    board = board_of(scene.fight)
    size = board.width, board.height
    axis = (end // 2 + (board.height > board.width)) % 2
    edge = size[axis] - 1 if end % 2 else 0

    def rank(square: Square) -> tuple[int, int]:
        return abs(square[axis] - edge), abs(2 * square[1 - axis] + 1 - size[1 - axis])

    return min(free_squares(scene, seat), key=rank)


def reveal(scene: AnyScene, seat: AnySeat) -> None:
    if seat.token is not None and not seat.token.seen:
        seat.token.seen = True
        with suppress(Refusal):  # On a full map it shares a square.
            seat.token.at = nearest_free(scene, seat, seat.token.at)


def step_aside(scene: AnyScene, seat: AnySeat) -> None:
    token = token_of(seat)
    token.at = nearest_free(scene, seat, token.at)
    if token.seen:
        line = "{seat} steps aside, to {square}."
        scene.report(MAPPED, line, seat=seat, square=name_of(token.at))


def make_room(scene: AnyScene) -> None:
    """Someone who was stepped over may get up again."""
    squares = [seat.token.at for seat in scene.fight.seats if seat.token]
    if len(set(squares)) == len(squares):
        return
    held = set[Square]()
    for seat in in_the_way(scene, None):
        if token_of(seat).at in held:
            with suppress(Refusal):
                step_aside(scene, seat)
        held.add(token_of(seat).at)
