"""A roll's stages. Each ends as soon as nobody owes it an answer."""

from collections.abc import Callable

from bot.engine import Ask
from bot.systems.efe import after_roll, approvals, challenges, odd_even, responses, rolling, ties
from bot.systems.efe.options import UNANSWERED, setting
from bot.systems.efe.outcomes import resolve
from bot.systems.efe.state import Act, Contest, EfeFight, EfeScene, EfeSeat, Stage


def asks(fight: EfeFight, contest: Contest) -> list[Ask]:
    return _ASKS[contest.stage](fight, contest)


def proceed(scene: EfeScene) -> None:
    # An effect of one contest can leave another with nobody able to answer, so look afresh.
    while due := next((c for c in scene.state.contests if not asks(scene.fight, c)), None):
        _NEXT[due.stage](scene, due)


def drop_those_of(scene: EfeScene, seat: EfeSeat, as_target: bool) -> None:
    """Call off the seat's own actions and, if it is going, every roll that it is part of."""
    state = scene.state
    for contest in list(state.contests):
        acting = contest.sides[0].seat == seat.id
        involved = contest.side_of(seat.id) or contest.deed.target == seat.id
        if not ((acting and contest.is_action) or (as_target and involved)):
            continue
        if not acting and len(contest.sides) > 2:
            contest.sides = [side for side in contest.sides if side.seat != seat.id]
            continue
        rolling.call_off(scene, contest)
        if not acting and contest.deed.act is Act.INTENTION and not contest.sides[0].surged:
            state.of(rolling.seats_of(scene.fight, contest.sides[0])[0]).intentions += 1


def _approval_asks(fight: EfeFight, contest: Contest) -> list[Ask]:
    return [approvals.ask(contest.id, f"{rolling.name_of(fight, contest.sides[0])}'s Odd or Even")]


def _go_unanswered(scene: EfeScene, contest: Contest) -> None:
    if contest.deed.sure:
        return resolve(scene, contest)
    aimed = contest.deed.target not in (None, contest.sides[0].seat)
    if not (aimed and setting(scene.fight, UNANSWERED) == "succeeds"):
        contest.sides.append(rolling.judge_side(scene.fight))
    contest.enter(Stage.READY)


def _roll(scene: EfeScene, contest: Contest) -> None:
    contest.rolls += 1
    for side in contest.sides:
        rolling.throw(scene, side)
    contest.enter(Stage.AFTER_ROLL)


def _compare(scene: EfeScene, contest: Contest) -> None:
    if contest.verdict() == 0:
        scene.tell("tie", "🟰 A **tie**.")
        contest.enter(Stage.TIE)
    else:
        resolve(scene, contest)


_ASKS: dict[Stage, Callable[[EfeFight, Contest], list[Ask]]] = {
    Stage.APPROVAL: _approval_asks,
    Stage.CALLS: odd_even.asks,
    Stage.ASKED: challenges.asks,
    Stage.RESPONSE: responses.asks,
    Stage.READY: lambda fight, contest: [],
    Stage.AFTER_ROLL: after_roll.asks,
    Stage.TIE: ties.asks,
}
_NEXT: dict[Stage, Callable[[EfeScene, Contest], None]] = {
    Stage.CALLS: _roll,
    Stage.RESPONSE: _go_unanswered,
    Stage.READY: _roll,
    Stage.AFTER_ROLL: _compare,
    Stage.TIE: resolve,
}
