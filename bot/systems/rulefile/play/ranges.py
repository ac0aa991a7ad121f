"""Speed and range, for a fight on a map."""

from bot.engine import Reach, moving
from bot.engine.placing import token_of
from bot.systems.rulefile.format.book import Known
from bot.systems.rulefile.format.formulas import number
from bot.systems.rulefile.sheet.stats import Stats
from bot.systems.rulefile.state import RuledFight, RuledSeat

_MOST_CENTRES = 8


def in_squares(sheet: Stats, text: str) -> int:
    """A length in the file's own unit, cut to whole squares."""
    return int(number(text, sheet.live()) / sheet.book.rules.map.square)


def range_of(sheet: Stats, known: Known) -> int | None:
    """In squares. An action that uses others has the shortest of their ranges."""
    used = [each for step in known.steps if (each := sheet.used_by(step))]
    texts = [
        text
        for each in ([known] if known.action.range else [known, *used])
        if (text := _given(sheet, each))
    ]
    return max(1, min(in_squares(sheet, text) for text in texts)) if texts else None


def _given(sheet: Stats, known: Known) -> str:
    rolled = (sheet.book.checked(step.attack) for step in known.steps if step.attack)
    return known.action.range or next((each.check.range for each in rolled if each), "")


def reach_for(actor: RuledSeat, known: Known, target: RuledSeat) -> Reach | None:
    squares = None if target is actor else range_of(actor.sheet, known)
    plain = not (known.action.cost or known.action.uses)
    return None if squares is None else Reach(target, squares, plain=plain)


def reach_for_all(
    fight: RuledFight, actor: RuledSeat, known: Known, target: RuledSeat
) -> Reach | None:
    """Closing in for an area goes near enough for those who stand with the target too."""
    reach, action = reach_for(actor, known, target), known.action
    if reach is None or not (action.area and action.spread) or moving.is_unseen(target):
        return reach
    standing = [s for s in fight.seats if s.side == target.side and not s.sheet.down]
    width = max(
        (moving.apart(target, s) for s in _around(fight, actor, known, target, standing)), default=0
    )
    return reach._replace(best=max(1, reach.squares - width)) if width else reach


def _around(
    fight: RuledFight, actor: RuledSeat, known: Known, first: RuledSeat, seats: list[RuledSeat]
) -> list[RuledSeat]:
    """Those of them who are seen within its `spread` of the first."""
    squares, centre = in_squares(actor.sheet, known.action.spread), token_of(first).at
    return [
        s for s in seats if not moving.is_unseen(s) and moving.reaches(fight, centre, s, squares)
    ]


def is_in_range(fight: RuledFight, actor: RuledSeat, known: Known, target: RuledSeat) -> bool:
    reach = reach_for(actor, known, target) if fight.board else None
    return reach is None or moving.within(fight, actor, target, reach.squares)


def nearest_first(fight: RuledFight, actor: RuledSeat, seats: list[RuledSeat]) -> list[RuledSeat]:
    """All within one move count as equally near, and stay in the order given."""
    if not moving.is_bound(fight, actor):
        return seats
    speed = "" if actor.hidden else actor.sheet.book.rules.map.speed
    least = 1 + in_squares(actor.sheet, speed) if speed else 0
    return moving.nearest_first(
        actor, seats, lambda one, other: max(least, moving.apart(one, other))
    )


def caught(
    fight: RuledFight, actor: RuledSeat, known: Known, seats: list[RuledSeat]
) -> list[RuledSeat]:
    """Whom an action on several takes unasked. On a map, the largest group within range."""
    action = known.action
    if not (seats and moving.is_bound(fight, actor)):
        return seats[: action.most]
    ordered = moving.by_distance(actor, seats)
    near = [s for s in ordered if not moving.is_unseen(s) and is_in_range(fight, actor, known, s)]
    if not (near and action.spread):
        return near[: action.most] or ordered[:1]
    groups = (
        moving.by_distance(each, _around(fight, actor, known, each, near))
        for each in near[:_MOST_CENTRES]
    )
    return max(groups, key=len)[: None if action.area else action.most]
