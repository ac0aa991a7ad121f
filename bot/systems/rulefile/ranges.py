"""Speed and range, for a fight on a map."""

from bot.engine import Reach, moving
from bot.engine.placing import token_of
from bot.systems.rulefile.book import Known
from bot.systems.rulefile.formulas import number
from bot.systems.rulefile.state import RuledFight, RuledSeat
from bot.systems.rulefile.stats import Stats


def in_squares(sheet: Stats, text: str) -> int:
    """A length in the file's own unit, cut to whole squares."""
    return int(number(text, sheet.live()) / sheet.book.rules.map.square)


def range_of(sheet: Stats, known: Known) -> int | None:
    """In squares. An action made of others has the shortest of theirs, so that all can land."""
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
    return None if squares is None else Reach(target, squares)


def is_in_range(fight: RuledFight, actor: RuledSeat, known: Known, target: RuledSeat) -> bool:
    reach = reach_for(actor, known, target) if fight.board else None
    return reach is None or moving.within(fight, actor, *reach)


def nearest_first(fight: RuledFight, actor: RuledSeat, seats: list[RuledSeat]) -> list[RuledSeat]:
    """Otherwise in the order given."""
    if not moving.is_bound(fight, actor):
        return seats
    return sorted(
        seats, key=lambda s: (1, 0) if moving.is_unseen(s) else (0, moving.apart(actor, s))
    )


def caught(
    fight: RuledFight, actor: RuledSeat, known: Known, seats: list[RuledSeat]
) -> list[RuledSeat]:
    """Whom an action on several takes unasked. On a map, the nearest and those that go with it."""
    action = known.action
    if not (seats and moving.is_bound(fight, actor)):
        return seats[: action.most]
    first, *others = nearest_first(fight, actor, seats)
    others = [s for s in others if not moving.is_unseen(s) and is_in_range(fight, actor, known, s)]
    if action.spread and not moving.is_unseen(first):
        squares = in_squares(actor.sheet, action.spread)
        others = [s for s in others if moving.reaches(fight, token_of(first).at, s, squares)]
    return [first, *others][: None if action.area and action.spread else action.most]
