"""An action from its announcement, through reactions, to the end of the turn."""

from bot.engine import Reach, RoundSystem, moving, secret
from bot.engine.moving import Goal
from bot.engine.placing import token_of
from bot.engine.situation import BADLY_HURT
from bot.systems.rulefile.format.book import Known
from bot.systems.rulefile.format.steps import FREE
from bot.systems.rulefile.play import allowance, harm, ranges, running, weighing
from bot.systems.rulefile.state import RuledScene, RuledSeat, Run, Task
from bot.text import bold, escape


def standing_foes(scene: RuledScene, seat: RuledSeat) -> list[RuledSeat]:
    foes = [] if scene.fight.aside else scene.system.opponents(scene.fight, seat)
    return [foe for foe in foes if not foe.sheet.down]


def dash(scene: RuledScene, actor: RuledSeat, reach: Reach) -> bool:
    """With an action that gives movement and costs nothing else, if it has one."""
    for known in allowance.usable(scene.fight, actor):
        action, token = known.action, token_of(actor)
        gained = ranges.in_squares(actor.sheet, action.move) if action.move else 0
        if gained > 0 and known.takes != FREE and not (action.cost or action.uses or action.when):
            token.moved -= gained
            goal, left = Goal(toward=reach.target.id), moving.movement_left(scene, actor)
            if (route := moving.route_to(scene, actor, goal, left, reach.squares)).cost:
                pay_and_announce(scene, actor, known, [])
                moving.travel(scene, actor, route)
                return True
            token.moved += gained
    return False


def pay_and_announce(
    scene: RuledScene, actor: RuledSeat, known: Known, others: list[RuledSeat]
) -> None:
    was_down = actor.sheet.down
    left, action = allowance.pay(scene, actor, known), known.action
    is_plain = not (action.cost or action.uses or action.when or action.reaction)
    if is_plain and action.attack and weighing.blows(actor, known):
        return  # Its roll says all of this.
    line = "⚔️ {seat} uses {action}" + (" on {targets}" if others else "")
    line = "↩️ {seat} reacts with {action}" if action.reaction else line
    line = "⚔️ {seat} adds {action}" if action.reaction == "hits" else line
    by_hand = action.about and known.by_hand
    scene.report(
        "used",
        line + "{left}." + (" {about}" if by_hand else ""),
        line + ".",
        seat=actor,
        targets=others or None,
        action=bold(known.label),
        left=left,
        about=secret(escape(action.about), actor) if by_hand else None,
    )
    harm.note_change(scene, actor, was_down)
    for pool in action.cost:
        harm.note_filled(scene, actor, pool)


def react(scene: RuledScene, run: Run, known: Known | None) -> None:
    task = run.tasks[-1]
    task.asks, run.pauses = None, run.pauses + 1
    if known is not None:
        assert task.target is not None
        pay_and_announce(scene, actor := scene.fight.seat(task.target), known, [])
        target = actor.id if known.targets in ("self", "ally") else task.actor
        answer = Task(actor=actor.id, target=target, step=known.step, label=known.label, calm=True)
        answer.facts = task.facts | ({} if known.action.reaction == "hits" else {"critical": 0})
        run.tasks.append(answer)


def continue_run(scene: RuledScene, run: Run) -> None:
    """Once the action is over, so is the turn, unless something worth doing is left."""
    fight, system = scene.fight, scene.system
    while not running.resume(scene, run):
        offered = allowance.reactions(fight, run.tasks[-1], on_trust=True)
        if not all(each.action.unasked for each in offered):
            return
        react(scene, run, allowance.usual_reaction(fight, run.tasks[-1]))
    if run.actor not in fight.state.rounds.up:
        return
    actor = fight.seat(run.actor)
    if run.ends_turn or actor.sheet.helpless or not (run.keeps_turn or _has_more(scene, actor)):
        assert isinstance(system, RoundSystem)
        system.end_turn(scene, actor)


def _has_more(scene: RuledScene, seat: RuledSeat) -> bool:
    fight = scene.fight
    if allowance.has_left(fight, seat, seat.sheet.book.main):
        return True
    kinds = {each.takes for each in allowance.usable(fight, seat)} - {FREE}
    if not kinds or not (foes := standing_foes(scene, seat)):
        return False
    plans = weighing.plans(fight, seat, foes, len(foes), BADLY_HURT[True])
    return any(plan.worth and plan.known.takes in kinds for plan in plans)
