"""What builds on an action just made: a Continuation, Surge and Double Intention.

None of them holds up the next turn. They lapse when another character acts.
"""

from bot.engine import Ask, Choice
from bot.errors import Refusal
from bot.systems.efe import costs, deeds, rolling
from bot.systems.efe.dice import named
from bot.systems.efe.intentions import aim, declare, is_late
from bot.systems.efe.state import (
    FOLLOW_UP,
    Act,
    EfeFight,
    EfeMove,
    EfeScene,
    EfeSeat,
    FollowUp,
    Plan,
    Stage,
)
from bot.systems.efe.statuses import StatusName
from bot.systems.efe.tables import STACK, Effect, Rating, Threshold
from bot.text import fold


class Continue(Plan, EfeMove):
    kind = "continue"
    answers = (FOLLOW_UP,)
    anytime = True

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        pending, last = scene.state.action_of(actor), scene.state.of(actor).follow_up
        if pending and pending.deed.act is Act.INTENTION:
            ability = deeds.ability_for(actor, self.using, Act.CONTINUATION)
            deeds.fill(actor, Act.CONTINUATION, self, ability)
            pending.then = Plan(**dict(self))
            scene.tell("then", f"{actor} will continue if the Intention succeeds.")
        elif last and last.may_continue:
            _continue(scene, actor, self, last)
        else:
            raise Refusal(
                f"{actor} has nothing to continue. One Continuation follows a successful "
                "Intention, before anyone else acts. Declare it ahead with `then`."
            )


class Surge(EfeMove):
    kind = "surge"
    answers = (FOLLOW_UP,)
    anytime = True

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        costs.require_threshold(actor, Threshold.SURGE)
        fighter = scene.state.of(actor)
        last = fighter.follow_up
        if last is None or not last.may_surge:
            raise Refusal(
                "Surge repeats what you have just done, before anyone else acts, and never "
                f"a repetition. {actor} has nothing to repeat."
            )
        deed = last.deed.model_copy(deep=True)
        if deed.target is not None:
            aim(scene, actor, deed, scene.fight.seat(deed.target).name)
        contest = declare(scene, actor, deed, deeds.ability_of(actor, deed), surge=True)
        contest.sides[0].extra += named("Momentum (Surge)", STACK * last.won)
        contest.may_continue, fighter.follow_up = last.may_continue, None
        if deed.act is Act.RESPONSE:
            contest.sides.append(rolling.judge_side(scene.fight))
            contest.enter(Stage.READY)


class DoubleIntention(EfeMove):
    kind = "double intention"
    answers = (FOLLOW_UP,)
    anytime = True

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        require_doubling(scene.fight, actor)
        fighter = scene.state.of(actor)
        fighter.intentions, fighter.owes_intention = fighter.intentions + 1, True
        scene.tell(
            "threshold",
            f"🌀 {actor} uses **Double Intention**: one more now, and none on their next turn.",
        )


def require_doubling(fight: EfeFight, seat: EfeSeat) -> None:
    costs.require_threshold(seat, Threshold.DOUBLE_INTENTION)
    fighter = fight.state.of(seat)
    if fighter.owes_intention:
        raise Refusal(f"{seat} still owes an Intention for the last Double Intention.")
    just_acted = fighter.follow_up and fighter.follow_up.deed.act is not Act.RESPONSE
    if seat.sheet.down or (is_late(fight, seat) and not just_acted):
        raise Refusal("Double Intention is used on your turn, or before the next character acts.")


def play_declared(scene: EfeScene) -> bool:
    """Start a Continuation that was declared with its Intention, if one is due."""
    for seat in scene.fight.seats:
        last = scene.state.of(seat).follow_up
        if last and last.then:
            plan, last.then = last.then, None
            try:
                _continue(scene, seat, plan, last)
            except Refusal as reason:
                line = f"{seat}'s Continuation does not happen"
                scene.tell("then", f"{line}: {reason}", veiled=f"{line}.", about=[seat])
            return True
    return False


def _continue(scene: EfeScene, actor: EfeSeat, plan: Plan, last: FollowUp) -> None:
    """What is left out is as in the Intention, except its status and its Feature."""
    before, plan = last.deed, Plan(**dict(plan))
    for own in actor.sheet.abilities():
        if plan.using is None and fold(own.name) == fold(plan.action or ""):
            plan.action, plan.using = None, own.name
    ability = deeds.ability_for(actor, plan.using, Act.CONTINUATION)
    if ability is None and not before.ends:
        # One that drops the effect is not taken for a second spell, which would cost SP.
        mundane = plan.effect is Effect.NONE and plan.status is None
        if not (mundane and before.rating is Rating.MAGIC):
            plan.rating = plan.rating or before.rating
        alike = plan.effect is before.effect or (plan.effect is None and plan.status is None)
        if alike and before.effect is not Effect.NONE:
            plan.effect, plan.source = before.effect, plan.source or before.source
            plan.die = plan.die or before.die
    deed = deeds.fill(actor, Act.CONTINUATION, plan, ability)
    target = plan.target
    if target is None and before.target is not None:
        aimed = before.harmful or (not before.has_effect and before.target != actor.id)
        if not deed.has_effect or deed.harmful == aimed:
            target = scene.fight.seat(before.target).name
    aim(scene, actor, deed, target)
    declare(scene, actor, deed, ability)
    scene.state.of(actor).follow_up = None


def asks(fight: EfeFight) -> list[Ask]:
    found = []
    for seat in fight.seats:
        last = fight.state.of(seat).follow_up
        if last and not seat.sheet.down and (choices := _offers(fight, seat, last)):
            text = f"follow up the {last.deed.act}, before anyone else acts"
            found.append(
                Ask(kind=FOLLOW_UP, seat=seat.id, text=text, choices=choices, optional=True)
            )
    return found


def _offers(fight: EfeFight, seat: EfeSeat, last: FollowUp) -> list[Choice]:
    deed, late = last.deed, is_late(fight, seat)
    fallen = deed.harmful and (deed.target is None or fight.seat(deed.target).sheet.down)
    offers = []
    dazed = costs.bears(fight, seat, StatusName.DAZED, late)
    mute = deed.rating is Rating.MAGIC and not (seat.hidden or deeds.can_cast(fight, seat, late))
    if last.may_continue and not (fallen or dazed or mute or deed.ends):
        offers.append(Continue().offer("Continue"))
    if last.may_surge and not fallen:
        able, left = costs.allowed(deeds.repeat_price, fight, seat, deed, late), None
        if able:
            left = costs.left_after(seat, deeds.repeat_price(fight, seat, deed, late))
        if able or seat.hidden:
            offers.append(Surge().offer(Threshold.SURGE, left=left))
    if costs.allowed(require_doubling, fight, seat):
        offers.append(DoubleIntention().offer(Threshold.DOUBLE_INTENTION))
    return offers
