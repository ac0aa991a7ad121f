"""A contest's stages. Each ends as soon as nobody owes it an answer."""

from bot.engine import Ask
from bot.systems.efe.moves import after_roll, approvals, challenges, odd_even, responses, ties
from bot.systems.efe.moves.outcomes import resolve
from bot.systems.efe.options import UNANSWERED, setting
from bot.systems.efe.rules import rolling
from bot.systems.efe.state import Contest, EfeFight, EfeScene, Stage

_ASKS = {
    Stage.CALLS: odd_even.asks,
    Stage.ASKED: challenges.asks,
    Stage.RESPONSE: responses.asks,
    Stage.AFTER_ROLL: after_roll.asks,
    Stage.TIE: ties.asks,
}


def asks(fight: EfeFight, contest: Contest) -> list[Ask]:
    if contest.stage is Stage.APPROVAL:
        actor = rolling.actor_of(fight, contest)
        return [approvals.ask_judge(contest.id, f"{actor}'s Odd or Even")]
    return [] if contest.stage is Stage.READY else _ASKS[contest.stage](fight, contest)


def proceed(scene: EfeScene) -> None:
    # An effect of one contest can end another, or leave nobody able to answer it.
    while True:
        _call_off_for_the_fallen(scene)
        due = next((c for c in scene.state.contests if not _is_awaited(scene.fight, c)), None)
        if due is None:
            return
        _leave_stage(scene, due)


def _is_awaited(fight: EfeFight, contest: Contest) -> bool:
    """Without building the prompts, where the answer is plain."""
    if contest.stage is Stage.RESPONSE and responses.is_attack(fight, contest):
        return contest.deed.target not in contest.answered
    return bool(asks(fight, contest))


def _call_off_for_the_fallen(scene: EfeScene) -> None:
    fight = scene.fight
    for contest in [contest for contest in fight.state.contests if contest.is_action]:
        deed = contest.deed
        if rolling.actor_of(fight, contest).sheet.down:
            rolling.call_off(scene, contest)
        elif deed.harmful and deed.target is not None and fight.seat(deed.target).sheet.down:
            rolling.call_off(scene, contest)
            if not contest.rolls:
                rolling.return_intention(scene, contest)


def _leave_stage(scene: EfeScene, contest: Contest) -> None:
    if contest.stage is Stage.RESPONSE and not contest.deed.sure:
        aimed = contest.deed.target not in (None, contest.sides[0].seat)
        if not (aimed and setting(scene.fight, UNANSWERED) == "succeeds"):
            contest.sides.append(rolling.judge_side(scene.fight))
        contest.enter(Stage.READY)
    elif contest.stage in (Stage.CALLS, Stage.READY):
        contest.rolls += 1
        for side in contest.sides:
            rolling.roll_side(scene, side)
        contest.enter(Stage.AFTER_ROLL)
        if scene.fight.secret:
            # A Threshold's prompt, a tie's or a Special Point would each tell of the dice.
            contest.earns = False
            resolve(scene, contest)
    elif contest.stage is Stage.AFTER_ROLL and contest.verdict() == 0:
        scene.report("tie", "🟰 A **tie**.")
        contest.enter(Stage.TIE)
    else:
        resolve(scene, contest)
