"""`/efe use`: one command for everything on a sheet, sent on to the rule that it belongs to."""

from bot.engine import Outside
from bot.engine.performing import perform
from bot.errors import Refusal
from bot.systems.efe import after_roll, bending, costs, deeds, effect_dice, responses, rolling
from bot.systems.efe.abilities import Ability
from bot.systems.efe.challenges import one_named
from bot.systems.efe.effects import end_statuses
from bot.systems.efe.follow_ups import Continue, DoubleIntention, Surge
from bot.systems.efe.intentions import RECOVERIES, Intend, aim, declare
from bot.systems.efe.state import AFTER_ROLL, Act, EfeMove, EfeScene, EfeSeat, Plan
from bot.systems.efe.statuses import STACKING, Status, StatusName, read_status
from bot.systems.efe.tables import THRESHOLDS, Call, Rating, Threshold
from bot.text import candidates, find, fold, listing

ALWAYS_ON = (Threshold.SURVIVOR, Threshold.EVEN_BREATHING, Threshold.PRESENCE)
EFFECT_WORDS = tuple(map(fold, ("effect", "effect die", "damage", "healing")))


class Use(EfeMove):
    kind = "use"
    answers = (AFTER_ROLL, *responses.NoResponse.answers)
    anytime = True
    outside = Outside.ASIDE

    name: str
    target: str | None = None
    rating: Rating | None = None
    die: int | None = None
    status: str | None = None
    call: Call | None = None
    amount: int | None = None

    def guests(self) -> list[str]:
        """A Threshold's `target` is a die's owner, who is seated already or is the Judge."""
        return [] if fold(self.name) in map(fold, Threshold) else one_named(self.target)

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        thing = self._find(actor)
        if isinstance(thing, Ability):
            move = self._for_ability(scene, actor, thing)
        elif isinstance(thing, Threshold):
            move = self._for_threshold(scene, actor, thing)
        else:
            move = Intend(action=thing)
        if move is None:
            return
        if scene.fight.aside and move.outside is Outside.REFUSE:
            raise Refusal("That needs a turn in an encounter. Open one with `/encounter start`.")
        perform(scene, move, actor, None, None)

    def _find(self, actor: EfeSeat) -> Ability | Threshold | str:
        own = usable(actor)
        if not candidates(self.name, own) and (listed := candidates(self.name, Threshold)):
            costs.require_threshold(actor, listed[0])
        return own[find(self.name, own, "Feature, Special, Gear or Threshold on this sheet")]

    def _for_ability(self, scene: EfeScene, actor: EfeSeat, ability: Ability) -> EfeMove | None:
        act = deeds.ACTS.get(ability.trigger, Act.FREE)
        deeds.ability_for(actor, ability.name, act)
        target = scene.guests[0].name if scene.guests else self.target
        plan = Plan(
            using=ability.name, target=target, rating=self.rating, die=self.die, status=self.status
        )
        if act is Act.RESPONSE:
            return responses.Respond(using=ability.name, rating=self.rating)
        if act is not Act.FREE and not scene.fight.aside:
            return Intend(**dict(plan)) if act is Act.INTENTION else Continue(**dict(plan))
        deed = deeds.fill(actor, act, plan, ability)
        if target is not None or not (scene.fight.aside and deed.harmful):
            aim(scene, actor, deed, target)
        declare(scene, actor, deed, ability)
        return None

    def _for_threshold(self, scene: EfeScene, actor: EfeSeat, name: Threshold) -> EfeMove | None:
        if name in ALWAYS_ON:
            raise Refusal(f"{name} works by itself: {THRESHOLDS[name].summary}.")
        if name in after_roll.BENDS and scene.fight.prompt_for(actor.id, [AFTER_ROLL]):
            return after_roll.Bend(threshold=name, whose=self.target, amount=self.amount)
        ahead = name is Threshold.CONVICTION and fold(self.target or "") not in EFFECT_WORDS
        if name in effect_dice.BENDS and not (ahead or scene.fight.aside):
            return effect_dice.BendEffect(threshold=name, amount=self.amount)
        if name in responses.RESPONDING:
            return responses.Respond(using=name, rating=self.rating, call=self.call)
        moves: dict[Threshold, EfeMove] = {
            Threshold.RESILIENCE: Resilience(status=self.status, call=self.call),
            Threshold.CONVICTION: ReadyConviction(points=1 if self.amount is None else self.amount),
            Threshold.SURGE: Surge(),
            Threshold.DOUBLE_INTENTION: DoubleIntention(),
        }
        if name not in moves:
            raise Refusal(f"{name} is offered right after a roll whose outcome it could change.")
        return moves[name]


def usable(seat: EfeSeat) -> dict[str, Ability | Threshold | str]:
    sheet = seat.sheet
    things: dict[str, Ability | Threshold | str] = {
        name: name for name, status in RECOVERIES.items() if sheet.has(status)
    }
    things |= {ability.name: ability for ability in sheet.abilities()}
    return things | {str(threshold): threshold for threshold in sheet.build.thresholds}


class ReadyConviction(EfeMove):
    kind = "ready conviction"
    answers = ()
    anytime = True

    points: int = 1

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        fighter = scene.state.of(actor)
        bending.spend_conviction(scene, actor, self.points, fighter.conviction_readied)
        fighter.conviction_readied += self.points
        scene.tell("conviction", f"It goes on {actor}'s next d20 total.")


class Resilience(EfeMove):
    kind = "resilience"
    answers = ()
    anytime = True
    outside = Outside.ASIDE

    status: str | None = None
    call: Call | None = None

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        costs.require_threshold(actor, Threshold.RESILIENCE)
        fighter = scene.state.of(actor)
        if actor.sheet.down:
            raise Refusal(f"{actor} is down, and can do nothing until healed.")
        if fighter.tried_resilience:
            raise Refusal(f"Resilience is once a turn. {actor} may try again on their next.")
        chosen = self._chosen(actor)
        scene.tell("threshold", f"🌀 {actor} uses **Resilience** against {chosen.name}.")
        costs.pay(scene, actor, costs.skp(1), Threshold.RESILIENCE)
        fighter.tried_resilience = True
        if rolling.try_fate(scene, actor, self.call):
            end_statuses(scene, actor, lambda status: status is chosen)

    def _chosen(self, actor: EfeSeat) -> Status:
        statuses = sheddable(actor)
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


def sheddable(seat: EfeSeat) -> list[Status]:
    kept = (*STACKING, StatusName.ACTIVE)
    return [status for status in seat.sheet.condition.statuses if status.name not in kept]
