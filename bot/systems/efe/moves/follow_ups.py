"""What builds on an action just made: a Continuation, Surge and Double Intention.

They lapse when another character acts, and hold up only one that plays itself.
"""

from typing import Annotated

from bot.engine import Ask, Choice, Outside, secret
from bot.engine.actions import Reach
from bot.engine.moving import OutOfReach
from bot.engine.tactics import tactic_of
from bot.errors import Refusal
from bot.systems.efe.moves.base import EfeMove, button, using_param, with_way_out
from bot.systems.efe.moves.intentions import PlannedMove
from bot.systems.efe.moves.veiled import veil
from bot.systems.efe.rules import blows, chances, costs, deeds, reach, refereeing, rolling
from bot.systems.efe.sheet.abilities import Trigger
from bot.systems.efe.sheet.dice import modifier
from bot.systems.efe.sheet.tables import STACK, Rating, Threshold
from bot.systems.efe.state import Act, Deed, EfeFight, EfeScene, EfeSeat, FollowUp, Plan, Stage

FOLLOW_UP = "follow up"


class FollowUpMove(EfeMove):
    answers = (FOLLOW_UP,)
    anytime = True
    outside = Outside.REFUSE


class Continue(FollowUpMove, PlannedMove):
    kind = "continue"

    using: Annotated[str | None, using_param(Trigger.CONTINUATION)] = None

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        pending = scene.state.action_of(actor)
        if pending and pending.deed.act is Act.INTENTION:
            deeds.fill(actor, Act.CONTINUATION, self.pinned(scene.fight))
        else:
            costs.deed_price(scene.fight, actor, _continuation(scene, actor, self))

    def reach(self, scene: EfeScene, actor: EfeSeat) -> Reach | None:
        pending = scene.state.action_of(actor)
        if pending and pending.deed.act is Act.INTENTION:
            return None
        return reach.of(scene.fight, actor, _continuation(scene, actor, self))

    def chance(self, scene: EfeScene, actor: EfeSeat) -> str:
        if scene.state.action_of(actor):
            return ""
        return chances.of_deed(scene, actor, _continuation(scene, actor, self))

    def needs_approval(self, scene: EfeScene, actor: EfeSeat) -> str:
        pending = scene.state.action_of(actor)
        if pending and pending.deed.act is Act.INTENTION:
            deed = deeds.continued(actor, pending.deed, self)
        else:
            deed = _continuation(scene, actor, self)
        return refereeing.request_for(scene.fight, actor, deed)

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        pending = scene.state.action_of(actor)
        if pending and pending.deed.act is Act.INTENTION:
            pending.then = Plan(**dict(self.pinned(scene.fight)))
            scene.report("then", "{seat} will continue if the Intention succeeds.", seat=actor)
        else:
            deeds.declare(scene, actor, _continuation(scene, actor, self))


def play_declared(scene: EfeScene) -> bool:
    """Start a Continuation that was declared with its Intention, if one is due."""
    for seat in scene.fight.seats:
        last = scene.state.of(seat).follow_up
        if last and last.then:
            plan, last.then = last.then, None
            if plan.best:
                _continue_with_best(scene, seat, last.deed)
                return True
            try:
                deed = _continuation(scene, seat, plan.pinned(scene.fight, exact=True))
                if scene.fight.board:
                    costs.deed_price(scene.fight, seat, deed)
                    reach.step_in(scene, seat, deed)
                deeds.declare(scene, seat, deed)
            except Refusal as refusal:
                line, reason = "{seat}'s Continuation does not happen", secret(refusal, seat)
                scene.report("then", line + ": {reason}", line + ".", seat=seat, reason=reason)
            return True
    return False


def _continue_with_best(scene: EfeScene, seat: EfeSeat, before: Deed) -> None:
    """On the same foe or, if that one has fallen, on the next that it can reach."""
    fight = scene.fight
    foes = reach.nearest_first(fight, seat, scene.system.opponents(fight, seat))
    foes.sort(key=lambda foe: (foe.id != before.target, foe.id != seat.aim))
    for foe in foes if fight.board else foes[:1]:
        for deed in blows.continuations(fight, seat, foe, before):
            try:
                reach.step_in(scene, seat, deeds.aim(scene, seat, deed, foe.id))
            except OutOfReach:
                continue
            deeds.declare(scene, seat, deed)
            return


def _continuation(scene: EfeScene, actor: EfeSeat, plan: Plan) -> Deed:
    last = scene.state.of(actor).follow_up
    if not (last and last.may_continue):
        raise Refusal(
            f"{actor} has nothing to continue. One Continuation follows a successful "
            "Intention, before anyone else acts. Declare it ahead with `then`."
        )
    before, target = last.deed, plan.target
    deed = deeds.continued(actor, before, plan)
    aimed = before.harmful or (not before.has_effect and before.target != actor.id)
    if target is None and (not deed.has_effect or deed.harmful == aimed):
        target = before.target
    return deeds.aim(scene, actor, deed, target)


class Surge(FollowUpMove):
    kind = "surge"

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        costs.require_threshold(actor, Threshold.SURGE)
        last = scene.state.of(actor).follow_up
        if last is None or not last.may_surge:
            raise Refusal(
                "Surge repeats what you have just done, before anyone else acts, and never "
                f"a repetition. {actor} has nothing to repeat."
            )
        if last.deed.target is not None:
            deeds.aim(scene, actor, last.deed.model_copy(), last.deed.target)
        costs.deed_price(scene.fight, actor, last.deed, surge=True)

    def reach(self, scene: EfeScene, actor: EfeSeat) -> Reach | None:
        last = scene.state.of(actor).follow_up
        return reach.of(scene.fight, actor, last.deed) if last else None

    def chance(self, scene: EfeScene, actor: EfeSeat) -> str:
        last = scene.state.of(actor).follow_up
        assert last is not None
        if last.deed.act is Act.RESPONSE:
            return ""
        return chances.of_deed(scene, actor, last.deed, STACK if last.won else 0, surge=True)

    def needs_approval(self, scene: EfeScene, actor: EfeSeat) -> str:
        last = scene.state.of(actor).follow_up
        assert last is not None
        what = refereeing.request_for(scene.fight, actor, last.deed)
        return what and f"a Surge of {what}"

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        last = scene.state.of(actor).follow_up
        assert last is not None
        contest = deeds.declare(scene, actor, last.deed, surge=True)
        contest.sides[0].extra += modifier("Momentum (Surge)", STACK if last.won else 0)
        contest.may_continue = last.may_continue
        if last.deed.act is Act.RESPONSE:
            contest.sides.append(rolling.judge_side(scene.fight))
            contest.enter(Stage.READY)


class DoubleIntention(FollowUpMove):
    kind = "double intention"

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        costs.require_threshold(actor, Threshold.DOUBLE_INTENTION)
        if scene.state.of(actor).owes_intention:
            raise Refusal(f"{actor} still owes an Intention for the last Double Intention.")
        if not doubling_offers(scene.fight, actor):
            raise Refusal(
                "Double Intention is used on your turn, or before the next character acts."
            )

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        record = scene.state.edit(actor)
        record.intentions, record.owes_intention = record.intentions + 1, True
        line = "🌀 {seat} uses **{threshold}**: one more now, and none on their next turn."
        scene.report("threshold", line, seat=actor, threshold=Threshold.DOUBLE_INTENTION)


class Done(EfeMove):
    kind = "done"
    answers = (FOLLOW_UP,)

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        scene.state.edit(actor).follow_up = None
        scene.report("done", "{seat} is done.", seat=actor)


def doubling_offers(fight: EfeFight, seat: EfeSeat) -> list[Choice]:
    """The Double Intention button, if it may be used now."""
    record = fight.state.of(seat)
    able = seat.sheet.owns(Threshold.DOUBLE_INTENTION) and not seat.sheet.down
    just_acted = record.follow_up and record.follow_up.deed.act is not Act.RESPONSE
    due = (seat.id in fight.state.rounds.up or just_acted) and not record.owes_intention
    return [button(DoubleIntention, Threshold.DOUBLE_INTENTION)] if able and due else []


def asks(fight: EfeFight) -> list[Ask]:
    found = []
    for seat in fight.seats:
        last = fight.state.of(seat).follow_up
        if last and not seat.sheet.down and (choices := _offers(fight, seat, last)):
            text = "act again, before anyone else does"
            ask = Ask(kind=FOLLOW_UP, seat=seat.id, text=text, choices=choices, optional=True)
            if _would_be_cut_off(fight, seat, last, choices):
                done = button(Done, "Done")
                ask.text, ask.optional = "act again?", False
                ask.choices, ask.default = with_way_out(choices, done), done
            found.append(ask)
    return found


def _would_be_cut_off(fight: EfeFight, seat: EfeSeat, last: FollowUp, offers: list[Choice]) -> bool:
    """A tactic would act at once, leaving no time to a person who has only just moved."""
    if fight.decided or tactic_of(fight, seat) or not fight.state.of(seat).in_person:
        return False
    if last.deed.act is Act.RESPONSE or any(order.when == FOLLOW_UP for order in seat.orders):
        return False
    # Double Intention is also a button of the turn itself.
    wanted = any(offer.label != Threshold.DOUBLE_INTENTION for offer in offers)
    return wanted and any(tactic_of(fight, fight.seat(up)) for up in fight.state.rounds.up)


def _can_continue(fight: EfeFight, seat: EfeSeat, before: Deed) -> bool:
    if fight.board is None or seat.hidden:
        return True
    return reach.holds(fight, seat, deeds.continued(seat, before, Plan()), before.target)


def _offers(fight: EfeFight, seat: EfeSeat, last: FollowUp) -> list[Choice]:
    deed, offers = last.deed, []
    fallen = deed.harmful and (deed.target is None or fight.seat(deed.target).sheet.down)
    if last.may_continue and not (fallen or deed.ends) and _can_continue(fight, seat, deed):
        # A hidden seat's button must not tell whether it can pay for a spell.
        alike = Deed(act=Act.CONTINUATION, rating=Rating.POWER if seat.hidden else deed.rating)
        if costs.attempt(costs.deed_price, fight, seat, alike) is not None:
            offers.append(veil(seat, button(Continue, "Continue")))
    if last.may_surge and not fallen and (seat.hidden or reach.holds(fight, seat, deed)):
        price = costs.attempt(costs.deed_price, fight, seat, deed, True)
        if price or seat.hidden:
            surge = Surge().offer(Threshold.SURGE, left=costs.left_after(seat, price))
            offers.append(veil(seat, surge))
    return offers if seat.hidden else offers + doubling_offers(fight, seat)
