"""How a seat plays itself.

Aggressive spends all that it has on its blows. Cautious keeps some back, to respond and to heal.
"""

from collections.abc import Iterator

from bot.engine import TURN, Choice, Move, Prompt, Situation, closing, performing
from bot.engine.situation import BADLY_HURT
from bot.errors import Refusal
from bot.systems.efe.moves import after_roll, choices, follow_ups, responses, ties, using
from bot.systems.efe.moves.base import button, contest_of
from bot.systems.efe.moves.intentions import BEST, RECOVERIES, Intend
from bot.systems.efe.moves.veiled import unveil
from bot.systems.efe.options import JUDGE_MODIFIER, UNANSWERED, setting
from bot.systems.efe.rules import blows, chances, costs, deeds, movement, reach, refereeing
from bot.systems.efe.sheet.abilities import Ability, Trigger
from bot.systems.efe.sheet.sheet import EfeSheet
from bot.systems.efe.sheet.statuses import StatusName
from bot.systems.efe.sheet.tables import DEFAULT_DIE, Effect, Rating, Resource, Threshold
from bot.systems.efe.state import Act, Contest, Deed, EfeFight, EfeSeat, EfeState, Plan, Side

EfeSituation = Situation[EfeSheet, EfeState]

RESERVE = 2
"""The SkP, and a healer's SP, that the cautious tactic does not spend on attacks."""
PATIENCE = 10
"""After this many rounds a turn goes on damage alone, so that every fight ends."""
_HINDRANCES = (
    *(StatusName.POISONED, StatusName.BLINDED, StatusName.FROZEN, StatusName.CHARMED),
    *(StatusName.VULNERABLE, StatusName.DAZED, StatusName.SILENCED, StatusName.CONFLICTION),
)
"""The others only limit movement, or end by themselves before they can be removed."""


def answers(situation: EfeSituation, prompt: Prompt) -> Iterator[Choice]:
    refereed = refereeing.binds(situation.fight, situation.seat)
    for choice in _wanted(situation, prompt):
        if not (refereed and _needs_judge(situation, prompt, choice)):
            yield choice
    if prompt.default and not prompt.optional:
        yield prompt.default


def _needs_judge(situation: EfeSituation, prompt: Prompt, choice: Choice) -> bool:
    scene, seat = situation.scene, situation.seat
    move = scene.system.action(choice.action)
    try:
        performing.check(scene, move, seat, prompt, any_distance=True)
    except Refusal:
        return False
    return isinstance(move, Move) and bool(move.needs_approval(scene, seat))


def _wanted(situation: EfeSituation, prompt: Prompt) -> Iterator[Choice]:
    if prompt.kind == TURN:
        yield from _turn(situation)
    elif prompt.kind == follow_ups.FOLLOW_UP:
        yield from _follow_up(situation)
    elif prompt.kind in responses.Respond.answers:
        yield from _response(situation, contest_of(situation.fight, prompt))
    elif prompt.kind == after_roll.AFTER_ROLL:
        yield from _after_roll(situation, prompt, contest_of(situation.fight, prompt))
    elif prompt.kind == ties.TIE:
        # A tie is as good as a win to whoever responded.
        contest = contest_of(situation.fight, prompt)
        if contest.is_action and contest.sides[0].seat == situation.seat.id:
            yield button(ties.Pay, "Pay")
    elif not prompt.optional:
        yield from prompt.choices


def _turn(situation: EfeSituation) -> Iterator[Choice]:
    fight, seat, foe = situation.fight, situation.seat, situation.target
    if foe is None:
        return
    if blows.is_immune(foe, ""):
        others = situation.scene.system.opponents(fight, seat)
        foe = next((other for other in others if not blows.is_immune(other, "")), foe)
    yield from _free_actions(situation, foe)
    if not situation.cautious and _can_strike(situation, foe):
        yield from follow_ups.doubling_offers(fight, seat)
    if fight.state.rounds.number <= PATIENCE:
        yield from _support(situation, foe)
    yield from _attacks(situation, foe)
    if movement.urge_of(fight, seat):
        yield from _when_urged(situation, foe)


def _can_strike(situation: EfeSituation, foe: EfeSeat) -> bool:
    """Whether its best attack can be made this turn."""
    scene, seat = situation.scene, situation.seat
    if scene.fight.board is None:
        return True
    for choice in _attacks(situation, foe):
        needed = closing.reach_of(scene, seat, scene.system.action(choice.action))
        return needed is None or closing.arrives(scene, seat, needed)
    return False


def _when_urged(situation: EfeSituation, foe: EfeSeat) -> Iterator[Choice]:
    """Charmed or Frightened may keep it from its target."""
    fight, seat = situation.fight, situation.seat
    for other in reach.nearest_first(fight, seat, situation.scene.system.opponents(fight, seat)):
        if other is not foe:
            yield from _attacks(situation, other)
    yield from (Intend(action=a).offer(a) for a, s in RECOVERIES.items() if seat.sheet.has(s))
    if fight.state.rounds.number > PATIENCE:
        # Two who fear each other would never meet.
        yield choices.fight_button(Plan(effect=Effect.DAMAGE, rating=Rating.SPEED), foe)


def _attacks(situation: EfeSituation, foe: EfeSeat) -> Iterator[Choice]:
    fight, seat = situation.fight, situation.seat
    # A Shield stops any hit whole, so the cheapest will do.
    shielded = not foe.hidden and foe.sheet.condition.shield > 0
    for plan, deed, price, _ in blows.against(foe, blows.intentions(fight, seat)):
        wasted = shielded and price and deed.using
        if not wasted and _can_spare(situation, price):
            yield choices.fight_button(plan, foe)


def _is_hurt(situation: EfeSituation) -> bool:
    return situation.health(situation.seat) < BADLY_HURT[situation.cautious]


def _patient(situation: EfeSituation) -> EfeSeat | None:
    hurt = situation.hurt
    friends = choices.allies(situation.fight, situation.seat)
    return hurt if any(hurt is friend for friend in friends) else None


def _free_actions(situation: EfeSituation, foe: EfeSeat) -> Iterator[Choice]:
    """Only those that run out, since they take no turn."""
    fight, seat = situation.fight, situation.seat
    for one in seat.sheet.equipped(Trigger.FREE):
        price = costs.ready_price(fight, seat, one, Act.FREE)
        if price is None or not (price or one.uses):
            continue
        if choices.heals(one):
            target = _patient(situation)
        elif not _can_spare(situation, price):
            continue
        elif one.effect is Effect.DAMAGE:
            target = None if blows.is_immune(foe, one.source) else foe
        else:
            target = _status_target(seat, foe, one)
        if target:
            yield using.UseAbility(using=one.name, target=target.id).offer(one.name)
    if seat.sheet.owns(Threshold.RESILIENCE):
        for status in seat.sheet.condition.statuses:
            if status.name in _HINDRANCES:
                yield using.Resilience(status=status.name).offer(Threshold.RESILIENCE)


def _support(situation: EfeSituation, foe: EfeSeat) -> Iterator[Choice]:
    """Healing when it is needed, and every third round an Intention that only gives a status."""
    fight, seat = situation.fight, situation.seat
    for one in sorted(seat.sheet.equipped(Trigger.INTENTION), key=choices.heals, reverse=True):
        target = None
        if choices.heals(one):
            target = _patient(situation)
        elif one.effect is Effect.NONE and fight.state.rounds.number % 3 == 1:
            target = _status_target(seat, foe, one)
        if target:
            yield Intend(using=one.name, target=target.id, then=BEST).offer(one.name)


def _status_target(seat: EfeSeat, foe: EfeSeat, ability: Ability) -> EfeSeat | None:
    """None if it would add nothing to what is there."""
    if ability.harmful:
        seen = [s.name for s in foe.sheet.condition.statuses if not (foe.hidden and s.unseen)]
        return foe if ability.status in _HINDRANCES and ability.status not in seen else None
    boost = StatusName.ACTIVE if ability.boosts and ability.bonus else None
    gives = ability.status or (StatusName.MOMENTUM if ability.momentum else boost)
    return seat if gives and not seat.sheet.has(gives) else None


def _can_spare(situation: EfeSituation, price: costs.Price) -> bool:
    sheet = situation.seat.sheet
    if not (situation.cautious and price):
        return True
    healer = any(map(choices.heals, sheet.equipped(Trigger.INTENTION)))
    kept = (Resource.SKP, Resource.SP) if healer else (Resource.SKP,)
    return all(sheet.current(pool) - price[pool] >= RESERVE for pool in kept if price[pool])


def _follow_up(situation: EfeSituation) -> Iterator[Choice]:
    last = situation.fight.state.of(situation.seat).follow_up
    if last is None or not last.deed.harmful:
        return
    if last.may_continue:
        yield button(follow_ups.Continue, "Continue")
        yield follow_ups.Continue(die=min(last.deed.die, DEFAULT_DIE)).offer("Continue")
    price = costs.attempt(costs.deed_price, situation.fight, situation.seat, last.deed, True)
    if last.may_surge and last.won and price and _can_spare(situation, price):
        yield button(follow_ups.Surge, Threshold.SURGE)


def _response(situation: EfeSituation, contest: Contest) -> Iterator[Choice]:
    fight, seat, deed = situation.fight, situation.seat, contest.deed
    respond = button(responses.Respond, "Respond")
    if deed.target is None or not deed.harmful:
        if situation.cautious and deed.has_effect:
            yield respond
        return
    target, own = fight.seat(deed.target), _guard(fight, seat)
    pays = setting(fight, UNANSWERED) == "succeeds" or own > int(setting(fight, JUDGE_MODIFIER))
    if target is not seat:
        if situation.cautious and pays and situation.hurt is target and not target.hidden:
            spent = fight.state.of(target).responses >= target.sheet.responses
            if spent or not target.sheet.condition.skp or own > _guard(fight, target):
                yield respond
        return
    features = seat.sheet.equipped(Trigger.RESPONSE)
    for one in sorted(features, key=lambda one: not one.harmful):
        if one.harmful or one.effect is not Effect.NONE or one.momentum or one.status:
            yield responses.Respond(using=one.name).offer(one.name)
    if pays and (situation.cautious or not _attacks_with_skp(situation)):
        yield respond


def _guard(fight: EfeFight, seat: EfeSeat) -> int:
    deed = Deed(act=Act.RESPONSE, rating=seat.sheet.best(deeds.RESPONSE_RATINGS))
    return chances.added(fight, Side(seat=seat.id, deed=deed))


def _attacks_with_skp(situation: EfeSituation) -> bool:
    """Whether its SkP is better kept for blows. It is not, when a Response is the only defence."""
    fight, seat = situation.fight, situation.seat
    if setting(fight, UNANSWERED) == "succeeds" or _is_hurt(situation):
        return False
    own = (one for one in seat.sheet.equipped(Trigger.INTENTION) if one.harmful)
    prices = (costs.ready_price(fight, seat, one, Act.INTENTION) for one in own)
    return seat.sheet.owns(Threshold.SURGE) or any(p and p[Resource.SKP] for p in prices)


def _after_roll(situation: EfeSituation, prompt: Prompt, contest: Contest) -> Iterator[Choice]:
    """The buttons that a standing order could press. They give no hidden roll away."""
    seat = situation.seat
    attacked = contest.deed.harmful and contest.deed.target == seat.id
    if not contest.is_action or (attacked and contest.verdict() == 0):
        return
    # Plot Armor's Confliction lasts the whole fight, so it is a last resort.
    desperate = attacked and _is_hurt(situation)
    for choice in prompt.choices:
        spared = attacked or not situation.cautious or choice.left is None or choice.left >= RESERVE
        usable = choice.order in after_roll.THRESHOLDS and spared
        if usable and (desperate or choice.order != Threshold.PLOT_ARMOR):
            yield unveil(choice)
