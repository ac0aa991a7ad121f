"""Responses: who is asked, what one costs, and making it."""

from typing import Annotated

from bot.engine import Ask, Choice, Param, moving, secret
from bot.engine.actions import Reach
from bot.engine.moving import Goal, read_goal
from bot.engine.placing import reveal
from bot.errors import Refusal
from bot.systems.efe.moves.base import EfeMove, ask, asked_about, button, using_param, with_way_out
from bot.systems.efe.moves.veiled import veil
from bot.systems.efe.options import RESPONSE_COST, setting
from bot.systems.efe.rules import (
    chances,
    charms,
    costs,
    deeds,
    movement,
    reach,
    refereeing,
    rolling,
)
from bot.systems.efe.rules.costs import Price
from bot.systems.efe.sheet.abilities import Ability, Special, Trigger
from bot.systems.efe.sheet.statuses import StatusName
from bot.systems.efe.sheet.tables import Call, Rating, Threshold
from bot.systems.efe.state import Act, Contest, Deed, EfeFight, EfeScene, EfeSeat, Plan, Side, Stage
from bot.text import candidates

ATTACKED, ALLY_ATTACKED, COUNTER = "attacked", "ally attacked", "counter"
COUNTER_INTENTION, LIBERAL_MOBILITY = Threshold.COUNTER_INTENTION, Threshold.LIBERAL_MOBILITY
RESPONDING = (COUNTER_INTENTION, LIBERAL_MOBILITY, Threshold.POISE)
ANY_FEATURE = "Feature"

Means = Ability | Threshold | None


class Respond(EfeMove):
    kind = "respond"
    answers = (ATTACKED, COUNTER, ALLY_ATTACKED)

    action: Annotated[str | None, Param("What you do", suggest=("Dodge", "Block", "Parry"))] = None
    rating: Annotated[Rating | None, Param("Speed or Defense if left out")] = None
    using: Annotated[str | None, using_param(Trigger.RESPONSE, *RESPONDING)] = None
    call: Call | None = None
    to: Annotated[str | None, Param("Liberal Mobility's square")] = None

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        fight, contest = scene.fight, asked_about(scene)
        deed = self._read(fight, contest, actor)[0]
        if goal := self._goal(fight):
            if deed.using != LIBERAL_MOBILITY:
                raise Refusal("Only Liberal Mobility moves in a Response. Leave out `to`.")
            movement.dodge_route(scene, actor, rolling.actor_of(fight, contest), goal)
        if far := _too_far(fight, contest, actor, deed):
            moving.require_reach(scene, actor, far)

    def chance(self, scene: EfeScene, actor: EfeSeat) -> str:
        fight, contest = scene.fight, asked_about(scene)
        deed, price, _ = self._read(fight, contest, actor)
        if deed.using == LIBERAL_MOBILITY:
            text = chances.EVEN
        elif chances.is_secret(scene, contest.sides[0]):
            text = ""
        else:
            own = chances.added_once_declared(fight, actor, deed)
            text = f"{chances.to_win(own, chances.added(fight, contest.sides[0]))} to win"
        return " · ".join(filter(None, [text, costs.in_words(price)]))

    def needs_approval(self, scene: EfeScene, actor: EfeSeat) -> str:
        deed = self._read(scene.fight, asked_about(scene), actor)[0]
        return refereeing.request_for(scene.fight, actor, deed) if deed.has_effect else ""

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        contest = asked_about(scene)
        deed, price, note = self._read(scene.fight, contest, actor)
        what, facts = deeds.title(deed)
        line = "↩️ {seat} responds: " + what if what else "↩️ {seat} responds"
        lines = line + " ({note}).", line + "."
        scene.report("response", *lines, seat=actor, note=secret(note, actor), **facts)
        costs.pay(scene, actor, price)
        scene.state.edit(actor).responses += 1
        if deed.using != LIBERAL_MOBILITY:
            reveal(scene, actor)
            extra = deeds.activate(scene, actor, costs.ability_of(actor, deed), rolled=True)
            contest.sides.append(Side(seat=actor.id, deed=deed, extra=extra))
            return contest.enter(Stage.READY)
        right, fight = rolling.roll_call(scene, actor, self.call), scene.fight
        if right and fight.board:
            movement.dodge(scene, actor, rolling.actor_of(fight, contest), self._goal(fight))
        elif right:
            spaces = actor.sheet.movement // 2
            line = "💨 {seat} moves up to {spaces} " + ("space" if spaces == 1 else "spaces")
            lines = line + " at once.", "💨 {seat} moves at once."
            scene.report("moved", *lines, seat=actor, spaces=secret(spaces, actor))
        contest.answered.append(actor.id)

    def _goal(self, fight: EfeFight) -> Goal | None:
        return None if self.to is None else read_goal(fight, self.to)

    def _means(self, fight: EfeFight, contest: Contest, actor: EfeSeat) -> Means:
        if self.using is None and self.to is not None:
            return LIBERAL_MOBILITY
        if self.using is None:
            return None if _defends(fight, contest, actor) else COUNTER_INTENTION
        own = candidates(self.using, actor.sheet.abilities(), lambda ability: ability.name)
        if not own and (listed := candidates(self.using, RESPONDING)):
            return listed[0]
        return deeds.ability_for(actor, self.using, Act.RESPONSE)

    def _read(self, fight: EfeFight, contest: Contest, actor: EfeSeat) -> tuple[Deed, Price, str]:
        means = self._means(fight, contest, actor)
        price, note = _cost(fight, contest, actor, means)
        plan = Plan(action=self.action, rating=self.rating)
        deed = deeds.fill(actor, Act.RESPONSE, plan, means if isinstance(means, Ability) else None)
        deed.target = contest.sides[0].seat if deed.harmful else actor.id
        if means is COUNTER_INTENTION or means is LIBERAL_MOBILITY:
            deed.using = str(means)
        if means is COUNTER_INTENTION and self.rating is None:
            deed.rating = actor.sheet.best((Rating.WILL, *deeds.RESPONSE_RATINGS))
        costs.require_unsilenced(fight, actor, deed)
        return deed, price, note


class NoResponse(EfeMove):
    kind = "no response"
    answers = (ATTACKED, COUNTER)

    def chance(self, scene: EfeScene, actor: EfeSeat) -> str:
        fight, contest = scene.fight, asked_about(scene)
        if actor.guest or chances.is_secret(scene, contest.sides[0]):
            return ""
        attacker, added = rolling.actor_of(fight, contest), chances.added(fight, contest.sides[0])
        return f"{chances.unopposed(fight, attacker, contest.deed, added)} that it succeeds"

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        fight, contest = scene.fight, asked_about(scene)
        if actor.guest:
            scene.report("no response", "That needs the word of {seat}'s own player.", seat=actor)
            return rolling.call_off(scene, contest)
        reason = barred(fight, contest, actor)
        if not actor.hidden and is_attack(fight, contest):
            try:
                _cost(fight, contest, actor, None)
            except Refusal as refusal:
                reason = str(refusal)
        line = "{reason}" if reason else "{seat} makes no Response."
        attacker = rolling.actor_of(fight, contest)
        scene.report("no response", line, seat=actor, attacker=attacker, reason=reason)
        contest.answered.append(actor.id)


def barred(fight: EfeFight, contest: Contest, seat: EfeSeat) -> str | None:
    """What anyone could see rules out a Response."""
    attacker, charmed = rolling.actor_of(fight, contest), seat.sheet.statuses(StatusName.CHARMED)
    if seat.sheet.down:
        return f"{seat} is down, and cannot respond."
    if seat.sheet.has(StatusName.FROZEN):
        return f"{seat} is Frozen, and cannot respond."
    by_anyone = any(not status.source for status in charmed)
    if by_anyone or attacker.id in charms.source_ids(fight, seat, charmed):
        return f"{seat} is Charmed, and cannot respond to {attacker}."
    return None


def _too_far(fight: EfeFight, contest: Contest, seat: EfeSeat, deed: Deed) -> Reach | None:
    """A blow must reach the attacker. Cover for an ally must reach either of them."""
    attacker, attacked = contest.sides[0].seat, contest.deed.target or contest.sides[0].seat
    ends = [attacker] if deed.harmful else [attacker, attacked]
    if any(reach.holds(fight, seat, deed, end) for end in ends):
        return None
    return reach.of(fight, seat, deed, ends[-1])


def _cost(fight: EfeFight, contest: Contest, seat: EfeSeat, means: Means) -> tuple[Price, str]:
    """The price of this Response and a note on how it is counted, or a refusal."""
    if reason := barred(fight, contest, seat):
        raise Refusal(reason)
    price = _base_price(fight, contest, seat, means)
    sheet, made = seat.sheet, fight.state.of(seat).responses
    needs_poise = made >= sheet.responses or (means is None and price.total() > 1)
    if made == 0 and sheet.owns(Threshold.EVEN_BREATHING) and not isinstance(means, Special):
        price, note = Price(), "free, by Even-Breathing"
    elif sheet.owns(Threshold.POISE) and (means is Threshold.POISE or needs_poise):
        price, note = costs.skp(1) + (price if means else Price()), "by Poise"
    elif made >= sheet.responses:
        raise Refusal(f"{seat} has no Response left this round: Responses 0/{sheet.responses}.")
    else:
        note = f"Responses {sheet.responses - made - 1}/{sheet.responses}"
    return costs.affordable(seat, price, "A Response"), note


def _base_price(fight: EfeFight, contest: Contest, seat: EfeSeat, means: Means) -> Price:
    if isinstance(means, Threshold):
        costs.require_threshold(seat, means)
    if means is COUNTER_INTENTION:
        if contest.deed.act is not Act.INTENTION:
            raise Refusal("Counter Intention opposes Intentions only. Use a plain Response.")
        return costs.skp(1)
    if not _defends(fight, contest, seat):
        raise Refusal(f"Nobody on {seat}'s side is attacked, so only Counter Intention applies.")
    if means is LIBERAL_MOBILITY:
        if fight.board and seat.sheet.has(StatusName.ENSNARED):
            raise Refusal(f"{seat} is Ensnared, and cannot use Liberal Mobility.")
        if contest.deed.target != seat.id or seat.sheet.has(StatusName.ENSNARED):
            raise Refusal("Liberal Mobility is for the one attacked, who must be free to move.")
        return costs.skp(1)
    if isinstance(means, Ability):
        return costs.ability_price(fight, seat, means, Act.RESPONSE)
    return costs.skp(0 if means else int(setting(fight, RESPONSE_COST)))


def is_attack(fight: EfeFight, contest: Contest) -> bool:
    """Whether the target is asked. In an aside they always are, as the sheet is theirs."""
    deed, actor = contest.deed, rolling.actor_of(fight, contest)
    if deed.target is None or deed.target == actor.id:
        return False
    at_a_foe = not deed.has_effect and _opposed(fight, actor, fight.seat(deed.target))
    return fight.aside or deed.harmful or at_a_foe


def asks(fight: EfeFight, contest: Contest) -> list[Ask]:
    actor, deed = rolling.actor_of(fight, contest), contest.deed
    others = [s for s in fight.seats if s.id != actor.id and s.id not in contest.answered]
    what = f"{actor}'s {'attack' if deed.harmful else deed.act}"
    decline = button(NoResponse, "No response")
    if deed.target is None or not is_attack(fight, contest):
        return [
            ask(contest, COUNTER, seat, f"oppose {what}?", [*offers, decline])
            for seat in others
            if _opposed(fight, actor, seat)
            and (offers := _offers(fight, contest, seat, [COUNTER_INTENTION]))
        ]
    if deed.target in contest.answered:
        return []
    target = fight.seat(deed.target)
    # Allies come first, so that their standing orders are heard before the target's closes it.
    found = []
    for seat in [] if fight.aside else [other for other in others if other is not target]:
        means: list[Means] = [None] if seat.side == target.side else []
        means += [COUNTER_INTENTION] if _opposed(fight, actor, seat) else []
        if offers := _offers(fight, contest, seat, means):
            more = {"optional": True, "open_ended": True, "default": None}
            found.append(ask(contest, ALLY_ATTACKED, seat, f"step in for {target}", offers, **more))
    features = [] if target.hidden else target.sheet.equipped(Trigger.RESPONSE)
    # One that strikes back is worth more than a plain Response.
    first = features[:1] if features and features[0].harmful else []
    means = [*first, None, *features[len(first) :], COUNTER_INTENTION, LIBERAL_MOBILITY]
    offers = _offers(fight, contest, target, means)
    welcome = deed.has_effect and not deed.harmful
    text = f"accept {what} with No response, or resist it" if welcome else f"respond to {what}?"
    choices = [decline, *offers] if welcome else with_way_out(offers, decline)
    return [
        *found,
        ask(contest, ATTACKED, target, text, choices, default=decline, open_ended=fight.aside),
    ]


def _offers(fight: EfeFight, contest: Contest, seat: EfeSeat, means: list[Means]) -> list[Choice]:
    """A hidden seat is offered the same whatever it has left."""
    owned = [one for one in means if not isinstance(one, Threshold) or seat.sheet.owns(one)]
    if not owned or barred(fight, contest, seat):
        return []
    offers = []
    for one in owned:
        try:
            left = costs.left_after(seat, _cost(fight, contest, seat, one)[0])
        except Refusal:
            left = None
            if not seat.hidden or costs.attempt(_base_price, fight, contest, seat, one) is None:
                continue
        if fight.board and not seat.hidden:
            own = one if isinstance(one, Ability) else None
            if _too_far(fight, contest, seat, deeds.fill(seat, Act.RESPONSE, Plan(), own)):
                continue
        if isinstance(one, Ability):
            # A standing order would only ask the Judge again after each refusal.
            order = "-" if refereeing.needs_judge(fight, seat, one) else ANY_FEATURE
            offer = Respond(using=one.name).offer(f"Use {one.name}", order=order, left=left)
        elif one:
            offer = Respond(using=one).offer(one, left=left)
        else:
            label = "Respond" if seat.id == contest.deed.target else "Step in"
            plain = button(Respond, label).action
            offer = Choice(label=label, action=plain, order="Respond", left=left)
        offers.append(veil(seat, offer))
    return offers


def _defends(fight: EfeFight, contest: Contest, seat: EfeSeat) -> bool:
    return is_attack(fight, contest) and fight.seat(contest.deed.target or 0).side == seat.side


def _opposed(fight: EfeFight, one: EfeSeat, other: EfeSeat) -> bool:
    return one.side != other.side or all(seat.side == one.side for seat in fight.seats)
