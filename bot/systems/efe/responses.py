"""Responses: who is asked, what one costs, and making it."""

from bot.engine import Ask, Choice, Outside
from bot.errors import Refusal
from bot.systems.efe import costs, deeds, rolling
from bot.systems.efe.abilities import Ability, Special, Trigger
from bot.systems.efe.options import RESPONSE_COST, setting
from bot.systems.efe.state import (
    ALLY_ATTACKED,
    ATTACKED,
    COUNTER,
    Act,
    Contest,
    EfeFight,
    EfeMove,
    EfeScene,
    EfeSeat,
    Plan,
    Side,
    Stage,
)
from bot.systems.efe.statuses import StatusName
from bot.systems.efe.tables import Call, Rating, Threshold
from bot.text import candidates, plural

COUNTER_INTENTION, LIBERAL_MOBILITY = Threshold.COUNTER_INTENTION, Threshold.LIBERAL_MOBILITY
POISE = Threshold.POISE
RESPONDING = (COUNTER_INTENTION, LIBERAL_MOBILITY, POISE)
ANY_FEATURE = "Feature"

Means = Ability | Threshold | None


class Respond(EfeMove):
    kind = "respond"
    answers = (ATTACKED, COUNTER, ALLY_ATTACKED)
    outside = Outside.ASIDE

    action: str | None = None
    rating: Rating | None = None
    using: str | None = None
    call: Call | None = None

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        fight, contest = scene.fight, rolling.asked_about(scene)
        means = self._means(fight, contest, actor)
        price, note = terms(fight, contest, actor, means)
        ability = means if isinstance(means, Ability) else None
        plan = Plan(action=self.action, rating=self.rating)
        deed = deeds.fill(actor, Act.RESPONSE, plan, ability)
        deed.target = contest.sides[0].seat if deed.harmful else actor.id
        if means is COUNTER_INTENTION or means is LIBERAL_MOBILITY:
            deed.using = str(means)
        if means is COUNTER_INTENTION and self.rating is None:
            deed.rating = actor.sheet.best((Rating.WILL, *deeds.RESPONSE_RATINGS))
        costs.require(deeds.silenced(fight, actor, deed))

        line = f"↩️ {actor} responds{': ' if deed.words or deed.using else ''}{deeds.title(deed)}"
        scene.tell("response", f"{line}{note}.", veiled=f"{line}.", about=[actor])
        costs.pay(scene, actor, price, "That Response")
        scene.state.of(actor).responses += 1
        if means is LIBERAL_MOBILITY:
            self._slip_away(scene, actor)
            contest.answered.append(actor.id)
        else:
            extra = deeds.activate(scene, actor, ability, rolled=True)
            contest.sides.append(Side(seat=actor.id, deed=deed, extra=extra))
            contest.enter(Stage.READY)
        rolling.play_on(scene)

    def _means(self, fight: EfeFight, contest: Contest, actor: EfeSeat) -> Means:
        if self.using is None:
            return None if _defends(fight, contest, actor) else COUNTER_INTENTION
        own = candidates(self.using, actor.sheet.abilities(), lambda ability: ability.name)
        if not own and (listed := candidates(self.using, RESPONDING)):
            return listed[0]
        return deeds.ability_for(actor, self.using, Act.RESPONSE)

    def _slip_away(self, scene: EfeScene, actor: EfeSeat) -> None:
        if rolling.try_fate(scene, actor, self.call):
            line = f"💨 {actor} moves up to {plural(actor.sheet.movement // 2, 'space')} at once."
            veiled = f"💨 {actor} moves at once."
            scene.tell("moved", line, veiled=veiled, about=[actor])


class NoResponse(EfeMove):
    kind = "no response"
    answers = (ATTACKED, COUNTER)
    outside = Outside.ASIDE

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        fight, contest = scene.fight, rolling.asked_about(scene)
        if fight.aside and actor.guest:
            scene.tell("no response", f"That needs the word of {actor}'s own player.")
            return rolling.call_off(scene, contest)
        line = barred(fight, contest, actor) or f"{actor} makes no Response."
        if not actor.hidden and is_attack(fight, contest):
            try:
                terms(fight, contest, actor, None)
            except Refusal as reason:
                line = str(reason)
        scene.tell("no response", line)
        contest.answered.append(actor.id)
        rolling.play_on(scene)


def barred(fight: EfeFight, contest: Contest, seat: EfeSeat) -> str | None:
    """What anyone could see rules out a Response."""
    attacker = rolling.seats_of(fight, contest.sides[0])[0]
    if seat.sheet.down:
        return f"{seat} is down, and cannot respond."
    if seat.sheet.has(StatusName.FROZEN):
        return f"{seat} is Frozen, and cannot respond."
    if seat.sheet.has(StatusName.CHARMED, attacker.name):
        return f"{seat} is Charmed, and cannot respond to {attacker}."
    return None


def terms(
    fight: EfeFight, contest: Contest, seat: EfeSeat, means: Means
) -> tuple[costs.Price, str]:
    """The price of this Response and a note on how it is counted, or a refusal."""
    costs.require(barred(fight, contest, seat))
    price = _own_price(fight, contest, seat, means)
    sheet, made = seat.sheet, fight.state.of(seat).responses
    dear = means is None and price.total() > 1
    if made == 0 and sheet.owns(Threshold.EVEN_BREATHING) and not isinstance(means, Special):
        price, note = costs.Price(), " (free, by Even-Breathing)"
    elif sheet.owns(POISE) and (means is POISE or dear or made >= sheet.responses):
        price, note = costs.skp(1) + (price if means else costs.Price()), " (by Poise)"
    elif made >= sheet.responses:
        raise Refusal(f"{seat} has no Response left this round: Responses 0/{sheet.responses}.")
    else:
        note = f" (Responses {sheet.responses - made - 1}/{sheet.responses})"
    costs.require(costs.shortfall(seat, price, "A Response"))
    return price, note


def _own_price(fight: EfeFight, contest: Contest, seat: EfeSeat, means: Means) -> costs.Price:
    if isinstance(means, Threshold):
        costs.require_threshold(seat, means)
    if means is COUNTER_INTENTION:
        if contest.deed.act is not Act.INTENTION:
            raise Refusal("Counter Intention opposes Intentions only. Use a plain Response.")
        return costs.skp(1)
    if not _defends(fight, contest, seat):
        raise Refusal(f"Nobody on {seat}'s side is attacked, so only Counter Intention applies.")
    if means is LIBERAL_MOBILITY:
        if contest.deed.target != seat.id or seat.sheet.has(StatusName.ENSNARED):
            raise Refusal("Liberal Mobility is for the one attacked, who must be free to move.")
        return costs.skp(1)
    if isinstance(means, Ability):
        costs.require(costs.unusable(fight, seat, means))
        return costs.price_of(fight, seat, means)
    return costs.skp(0 if means else int(setting(fight, RESPONSE_COST)))


def is_attack(fight: EfeFight, contest: Contest) -> bool:
    """Whether the target is asked. In an aside they always are, as the sheet is theirs."""
    deed, actor = contest.deed, rolling.seats_of(fight, contest.sides[0])[0]
    if deed.target is None or deed.target == actor.id:
        return False
    at_a_foe = not deed.has_effect and _opposed(fight, actor, fight.seat(deed.target))
    return fight.aside or deed.harmful or at_a_foe


def asks(fight: EfeFight, contest: Contest) -> list[Ask]:
    actor, deed = rolling.seats_of(fight, contest.sides[0])[0], contest.deed
    others = [s for s in fight.seats if s.id not in (actor.id, deed.target, *contest.answered)]
    what = f"{actor}'s {deed.act}"
    if deed.target is None or not is_attack(fight, contest):
        watchers = [s for s in fight.seats if s.id != actor.id and s.id not in contest.answered]
        return [
            rolling.ask(contest, COUNTER, seat, f"counter {what}?", [*offers, _decline()], False)
            for seat in watchers
            if _opposed(fight, actor, seat)
            and (offers := _offers(fight, contest, seat, [COUNTER_INTENTION]))
        ]
    if deed.target in contest.answered:
        return []
    target = fight.seat(deed.target)
    # Allies come first, so that their standing orders are heard before the target's closes it.
    found = []
    for seat in [] if fight.aside else others:
        means: list[Means] = [None, COUNTER_INTENTION] if _opposed(fight, actor, seat) else [None]
        if offers := _offers(fight, contest, seat, means):
            offer = rolling.ask(contest, ALLY_ATTACKED, seat, f"step in for {target}", offers, True)
            found.append(offer.model_copy(update={"optional": True, "default": None}))
    features = [one for one in target.sheet.equipped() if one.trigger is Trigger.RESPONSE]
    own: list[Means] = [None, COUNTER_INTENTION, LIBERAL_MOBILITY]
    offers = _offers(fight, contest, target, own if target.hidden else [*own, *features])
    welcome = deed.has_effect and not deed.harmful
    text = f"accept {what} with No response, or resist it" if welcome else f"respond to {what}?"
    return [
        *found,
        rolling.ask(contest, ATTACKED, target, text, [*offers, _decline()], fight.aside),
    ]


def _decline() -> Choice:
    return NoResponse().offer("No response")


def _offers(fight: EfeFight, contest: Contest, seat: EfeSeat, means: list[Means]) -> list[Choice]:
    """A hidden seat is offered the same whatever it has left, and refused in private."""
    if barred(fight, contest, seat):
        return []
    offers = []
    for one in means:
        if isinstance(one, Threshold) and not seat.sheet.owns(one):
            continue
        try:
            left = costs.left_after(seat, terms(fight, contest, seat, one)[0])
        except Refusal:
            left = None
            if not (seat.hidden and costs.allowed(_own_price, fight, contest, seat, one)):
                continue
        if isinstance(one, Ability):
            offer = Respond(using=one.name).offer(f"Use {one.name}", order=ANY_FEATURE, left=left)
        elif one:
            offer = Respond(using=one).offer(one, left=left)
        else:
            label = "Respond" if seat.id == contest.deed.target else "Step in"
            offer = Respond().offer(label, order="Respond", left=left)
        offers.append(offer)
    return offers


def _defends(fight: EfeFight, contest: Contest, seat: EfeSeat) -> bool:
    target = contest.deed.target
    return target is not None and is_attack(fight, contest) and fight.seat(target).side == seat.side


def _opposed(fight: EfeFight, one: EfeSeat, other: EfeSeat) -> bool:
    return one.side != other.side or all(seat.side == one.side for seat in fight.seats)
