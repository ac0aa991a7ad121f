"""`/efe use`: one command for everything on a sheet, sent on to the rule that it belongs to."""

from typing import Annotated

from bot.engine import Outside, Param, SeatParam, SeatRef, Suggestion, filled, performing
from bot.engine.actions import Reach
from bot.engine.legal import chance_of
from bot.errors import Refusal
from bot.systems.efe.moves import after_roll, effect_dice, responses
from bot.systems.efe.moves.base import EfeMove, FreeMove, suggestion
from bot.systems.efe.moves.follow_ups import Continue, DoubleIntention, Surge
from bot.systems.efe.moves.intentions import RECOVERIES, Intend
from bot.systems.efe.rules import chances, costs, deeds, reach, refereeing, rolling
from bot.systems.efe.rules.effects import end_statuses
from bot.systems.efe.sheet.abilities import Ability
from bot.systems.efe.sheet.params import DieOption, RatingOption, StatusOption, read_status
from bot.systems.efe.sheet.statuses import Status
from bot.systems.efe.sheet.tables import Call, Threshold
from bot.systems.efe.state import Act, Deed, EfeFight, EfeScene, EfeSeat, Plan
from bot.text import candidates, find, fold, listing

ALWAYS_ON = (Threshold.SURVIVOR, Threshold.EVEN_BREATHING, Threshold.PRESENCE)
EFFECT_WORDS = tuple(map(fold, ("effect", "effect die", "damage", "healing")))


def usable(seat: EfeSeat) -> dict[str, Ability | Threshold | None]:
    """By name. None is a recovery, such as standing up."""
    sheet = seat.sheet
    recoveries = {name: None for name, status in RECOVERIES.items() if sheet.has(status)}
    abilities = {ability.name: ability for ability in sheet.abilities()}
    return {**recoveries, **abilities, **{str(one): one for one in sheet.build.thresholds}}


def _suggest_usable(scene: EfeScene, actor: EfeSeat) -> list[Suggestion]:
    return [
        suggestion(actor, thing) if thing else Suggestion(name, "takes your Intention")
        for name, thing in usable(actor).items()
        if (thing.trigger in deeds.ACTS if isinstance(thing, Ability) else thing not in ALWAYS_ON)
    ]


class Use(EfeMove):
    kind = "use"
    answers = (after_roll.AFTER_ROLL, *responses.NoResponse.answers)
    anytime = True

    name: Annotated[str, Param("Its name", label="Ability", suggest=_suggest_usable)]
    target: Annotated[SeatRef | None, SeatParam("On whom, or whose die", guest=True)] = None
    rating: RatingOption = None
    die: DieOption = None
    status: StatusOption = None
    call: Annotated[Call | None, Param("Your call")] = None
    amount: Annotated[int | None, Param("Conviction points, or a recorded d20")] = None

    def guests(self) -> list[str]:
        """A Threshold's `target` is a die's owner, who is seated already or is the Judge."""
        return [] if fold(self.name) in map(fold, Threshold) else super().guests()

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        move, own_prompt = self._move(scene, actor), scene.prompt
        if scene.fight.aside and move.outside is Outside.REFUSE:
            raise Refusal("That needs a turn in an encounter. Open one with `/encounter start`.")
        performing.check(scene, move, actor, None)
        scene.prompt = own_prompt

    def chance(self, scene: EfeScene, actor: EfeSeat) -> str:
        return chance_of(scene.system, scene.fight, actor, self._move(scene, actor))

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        performing.perform(scene, self._move(scene, actor), actor, None, None)

    def _move(self, scene: EfeScene, actor: EfeSeat) -> EfeMove:
        own = usable(actor)
        if not candidates(self.name, own) and (listed := candidates(self.name, Threshold)):
            costs.require_threshold(actor, listed[0])
        name = find(self.name, own, "Feature, Special, Gear or Threshold on this sheet")
        thing = own[name]
        if thing is None:
            return Intend(action=name)
        if isinstance(thing, Threshold):
            return self._for_threshold(scene.fight, actor, thing)
        act = deeds.ACTS.get(thing.trigger)
        if act is Act.RESPONSE:
            return responses.Respond(using=name, rating=self.rating)
        target = scene.guests[0].id if scene.guests else self.target
        given = {**dict(self), "using": name, "target": target}
        if act in costs.TURN_ACTS and not scene.fight.aside:
            return filled(Intend, given) if act is Act.INTENTION else filled(Continue, given)
        return filled(UseAbility, given)

    def _for_threshold(self, fight: EfeFight, actor: EfeSeat, name: Threshold) -> EfeMove:
        if name in ALWAYS_ON:
            raise Refusal(f"{name} works by itself: {name.summary}.")
        asked = fight.prompt_for(actor.id, [after_roll.AFTER_ROLL])
        if asked and name in after_roll.THRESHOLDS:
            return after_roll.ChangeRoll(threshold=name, whose=self.target, amount=self.amount)
        if name is Threshold.CONVICTION and fold(str(self.target)) not in EFFECT_WORDS:
            return ReadyConviction(points=1 if self.amount is None else self.amount)
        if name is Threshold.CONVICTION or (name in effect_dice.THRESHOLDS and not fight.aside):
            return effect_dice.ChangeEffectDie(threshold=name, amount=self.amount)
        if name in responses.RESPONDING:
            return responses.Respond(using=name, rating=self.rating, call=self.call)
        if name is Threshold.RESILIENCE:
            return Resilience(status=self.status, call=self.call)
        if name in (Threshold.SURGE, Threshold.DOUBLE_INTENTION):
            return Surge() if name is Threshold.SURGE else DoubleIntention()
        raise Refusal(f"{name} is offered right after a roll whose outcome it could change.")


class UseAbility(Plan, FreeMove):
    """A free ability at any time, or outside a fight one that would take a turn."""

    kind = "use ability"

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        costs.deed_price(scene.fight, actor, deed := self._deed(scene, actor))
        # On a turn, a tactic leaves reach to closing in, which only an Intention does.
        reach.require(scene, actor, deed)

    def reach(self, scene: EfeScene, actor: EfeSeat) -> Reach | None:
        return reach.of(scene.fight, actor, self._deed(scene, actor))

    def chance(self, scene: EfeScene, actor: EfeSeat) -> str:
        return chances.of_deed(scene, actor, self._deed(scene, actor))

    def needs_approval(self, scene: EfeScene, actor: EfeSeat) -> str:
        return refereeing.request_for(scene.fight, actor, self._deed(scene, actor))

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        deeds.declare(scene, actor, self._deed(scene, actor))

    def _deed(self, scene: EfeScene, actor: EfeSeat) -> Deed:
        act = deeds.ACTS.get(actor.sheet.find_ability(self.using or "").trigger, Act.FREE)
        deed = deeds.fill(actor, act, self)
        at_nobody = self.target is None and scene.fight.aside and deed.harmful
        return deed if at_nobody else deeds.aim(scene, actor, deed, self.target)


class ReadyConviction(FreeMove):
    kind = "ready conviction"
    outside = Outside.REFUSE

    points: int = 1

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        readied = scene.state.of(actor).conviction_readied
        costs.require_amount(scene.fight, actor, Threshold.CONVICTION, self.points, readied)

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        costs.spend_conviction(scene, actor, self.points)
        scene.state.edit(actor).conviction_readied += self.points
        scene.report("conviction", "It goes on {seat}'s next d20 total.", seat=actor, readied=True)


class Resilience(FreeMove):
    kind = "resilience"

    status: str | None = None
    call: Call | None = None

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        costs.require_threshold(actor, Threshold.RESILIENCE)
        costs.require_standing(actor)
        if scene.state.of(actor).tried_resilience:
            raise Refusal(f"Resilience is once a turn. {actor} may try again on their next.")
        self._chosen(actor)
        costs.affordable(actor, costs.skp(1), Threshold.RESILIENCE)

    def chance(self, scene: EfeScene, actor: EfeSeat) -> str:
        return chances.EVEN

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        chosen, line = self._chosen(actor), "🌀 {seat} uses **{threshold}** against {status}."
        scene.report("threshold", line, seat=actor, threshold="Resilience", status=chosen.name)
        costs.pay(scene, actor, costs.skp(1))
        scene.state.edit(actor).tried_resilience = True
        if rolling.roll_call(scene, actor, self.call):
            end_statuses(scene, actor, lambda status: status is chosen)

    def _chosen(self, actor: EfeSeat) -> Status:
        statuses = [status for status in actor.sheet.condition.statuses if not status.unseen]
        if self.status is not None:
            name, source, _ = read_status(self.status)
            statuses = [s for s in statuses if s.name is name and (not source or s.covers(source))]
        else:
            statuses = [status for status in statuses if status.harmful] or statuses
        if not statuses:
            raise Refusal(f"{actor} has no such status to remove. Stacks do not count as one.")
        if len({status.name for status in statuses}) > 1:
            raise Refusal(f"Say which `status`: {listing((s.title for s in statuses), 'or')}.")
        return statuses[0]
