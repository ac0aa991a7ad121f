"""A fight's map as one viewer may see it: who is drawn, how, and on which part of it."""

import re
import unicodedata
from collections import Counter
from itertools import count, pairwise

from bot.engine import PUBLIC, AnySeat, Phase, Viewer
from bot.engine.grid import Square, square_named
from bot.services.encounter.model import Encounter
from bot.services.reply import Figure, MapView

WHOLE = "whole"
LEGIBLE = 20
"""The most squares across whose initials can be read on a phone."""
CLOSE_SIDE = 12
_MARGIN = 2
_LEAST_GAP = 8
_NUMBERED = re.compile(r"(.*?) *([0-9]{1,2})?")


def map_view(encounter: Encounter, viewer: Viewer = PUBLIC, part: str = "") -> MapView | None:
    """`part` is WHOLE, or a square to look closely at. By default it follows the combatants."""
    fight, board = encounter.fight, encounter.fight.board
    if board is None or fight.phase is Phase.ENDED:
        return None
    labels, awaited = initials(fight.seats), {prompt.seat for prompt in fight.awaited()}
    sides = list(dict.fromkeys(["party", "foes", *(seat.side for seat in fight.seats)]))
    if all(seat.side not in sides[:2] for seat in fight.seats):
        sides = sides[2:]
    figures = tuple(
        Figure(
            seat=seat.id,
            name=seat.name,
            label=labels[seat.id],
            side=seat.side,
            style=sides.index(seat.side),
            at=seat.token.at,
            up=seat.id in awaited,
            fallen=fight.begun and encounter.system.is_beaten(fight, seat),
            unseen=not seat.token.seen,
            portrait_of=_portrait_of(encounter, seat, viewer),
        )
        for seat in fight.seats
        if seat.token and (seat.token.seen or viewer.gm)
    )
    size = board.width, board.height
    runs: list[tuple[range, ...]]
    if centre := square_named(part):
        runs = [(_around(centre[n], centre[n], size[n]),) for n in (0, 1)]
    else:
        squares = [] if part == WHOLE else [figure.at for figure in figures]
        runs = [_occupied(squares, axis, size[axis]) for axis in (0, 1)]
    (columns, rows), blocked = runs, tuple(sorted(board.blocked))
    return MapView(
        encounter.row.id, *size, columns, rows, blocked, figures, board.image, board.enforced
    )


def _portrait_of(encounter: Encounter, seat: AnySeat, viewer: Viewer) -> int | None:
    if seat.hidden and not viewer.gm:
        return None
    return seat.copy_of or encounter.seats[seat.id].character_id


def _occupied(squares: list[Square], axis: int, length: int) -> tuple[range, ...]:
    """Along one axis. Where that is still too long to read, its widest empty stretch is cut."""
    places = sorted(square[axis] for square in squares)
    if length <= LEGIBLE or not places:
        return (range(length),)
    whole = _around(places[0] - _MARGIN, places[-1] + _MARGIN, length)
    if len(whole) > LEGIBLE:
        before, after = max(pairwise(places), key=lambda pair: pair[1] - pair[0])
        spare = max(_MARGIN, (LEGIBLE - len(whole) + after - before - 1) // 2)
        stop, start = before + spare + 1, after - spare
        if start - stop >= _LEAST_GAP:
            return range(whole.start, stop), range(start, whole.stop)
    return (whole,)


def _around(first: int, last: int, length: int) -> range:
    first, last = max(first, 0), min(last, length - 1)
    size = min(length, max(CLOSE_SIDE, last - first + 1))
    start = max(0, min((first + last + 1 - size) // 2, length - size))
    return range(start, start + size)


def initials(seats: list[AnySeat]) -> dict[int, str]:
    """By seat, all different. They are ASCII, which is all that the picture's font has.

    `K`; `Ka` and `Ki` where two names begin alike; `G1` and `G2` for copies; and a number for a
    name with no Latin letter.
    """
    parts = {seat.id: _stem_and_number(seat.name) for seat in seats}
    copies = Counter(stem for stem, _ in parts.values())
    letters = {stem: _letters(stem) for stem in copies}
    firsts = Counter(each[:1] for each in letters.values())
    labels: dict[int, str] = {}
    for id, (stem, number) in parts.items():
        first, rest = letters[stem][:1], letters[stem][1:]
        number = number or ("1" if copies[stem] > 1 else "")
        starts = [first] if number or firsts[first] == 1 else []
        starts += [first + letter for letter in rest]
        wanted = [start + number for start in starts if first]
        free = (each for each in wanted if each not in labels.values())
        numbers = (str(n) for n in count(1) if str(n) not in labels.values())
        labels[id] = next(free, None) or next(numbers)
    return labels


def _stem_and_number(name: str) -> tuple[str, str]:
    found = _NUMBERED.fullmatch(name)
    return (found[1], found[2] or "") if found else (name, "")


def _letters(stem: str) -> str:
    return "".join(re.findall("[A-Za-z]", unicodedata.normalize("NFKD", stem))).capitalize()
