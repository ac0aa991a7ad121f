"""A turn's buttons, the list of every move, and the answers that standing orders may give."""

from collections.abc import Iterator
from functools import partial

from bot.engine import Choice, OrderKind, Pass
from bot.systems.efe.moves import after_roll, effect_dice, follow_ups, responses, ties, using
from bot.systems.efe.moves.base import button
from bot.systems.efe.moves.challenges import ROLL, Challenge
from bot.systems.efe.moves.intentions import RECOVERIES, Intend
from bot.systems.efe.moves.odd_even import OddOrEven
from bot.systems.efe.rules import costs, deeds, rolling
from bot.systems.efe.sheet.abilities import Trigger
from bot.systems.efe.sheet.tables import Call, Effect, Rating, Threshold
from bot.systems.efe.state import Act, Deed, EfeFight, EfeSeat

MAX_ABILITY_BUTTONS = 3
MAX_RESILIENCE_BUTTONS = 2

_paid = partial(OrderKind, reserve="SkP")
_COUNTER, _MOBILITY = Threshold.COUNTER_INTENTION, Threshold.LIBERAL_MOBILITY
ORDER_KINDS = (
    _paid(
        responses.ATTACKED,
        ("Respond", "No response", responses.ANY_FEATURE, _COUNTER, _MOBILITY),
        "An action is aimed at you",
    ),
    _paid(responses.ALLY_ATTACKED, ("Respond", _COUNTER), "An action is aimed at an ally"),
    _paid(
        responses.COUNTER,
        (_COUNTER, "No response"),
        "A foe's Intention attacks nobody, and you have Counter Intention",
    ),
    _paid(ties.TIE, ("Pay", "Concede"), "A roll of yours is tied"),
    OrderKind(rolling.CALL, tuple(Call), "You must call Odd or Even"),
    _paid(
        after_roll.AFTER_ROLL,
        (*after_roll.THRESHOLDS, after_roll.LET_IT_STAND),
        "One of your Thresholds could change a roll",
    ),
    _paid(
        follow_ups.FOLLOW_UP,
        ("Continue", Threshold.SURGE, Threshold.DOUBLE_INTENTION),
        "You may build on what you just did",
    ),
    OrderKind(ROLL, ("Roll",), "The Judge asks you for a Challenge"),
)


def turn_buttons(fight: EfeFight, seat: EfeSeat, opponents: list[EfeSeat]) -> list[Choice]:
    sheet, choices = seat.sheet, [_attack(foe) for foe in opponents]
    if not seat.hidden and sheet.best((*deeds.ATTACK_RATINGS, Rating.MAGIC)) is Rating.MAGIC:
        spell = Deed(act=Act.INTENTION, rating=Rating.MAGIC)
        if costs.attempt(costs.deed_price, fight, seat, spell) is not None:
            choices += map(_spell, opponents)
    ready = [
        ability
        for ability in ([] if seat.hidden else sheet.equipped(Trigger.INTENTION))
        if (len(opponents) == 1 or not ability.harmful)
        and costs.ready_price(fight, seat, ability, Act.INTENTION) is not None
    ]
    choices += [Intend(using=a.name).offer(f"Use {a.name}") for a in ready[:MAX_ABILITY_BUTTONS]]
    choices += [Intend(action=a).offer(a) for a, status in RECOVERIES.items() if sheet.has(status)]
    choices += [] if seat.hidden else follow_ups.doubling_offers(fight, seat)
    able = not seat.hidden and sheet.condition.skp > 0
    if sheet.owns(Threshold.RESILIENCE) and able and not fight.state.of(seat).tried_resilience:
        harmful = [one.name for one in sheet.condition.statuses if one.harmful and not one.unseen]
        choices += map(_resilience, list(dict.fromkeys(harmful))[:MAX_RESILIENCE_BUTTONS])
    return [*choices, button(Pass, "Pass")]


def every_move(fight: EfeFight, seat: EfeSeat) -> Iterator[Choice]:
    """Beyond the prompts' own buttons. A move's other parameters are left at their defaults."""
    sheet, others = seat.sheet, [other for other in fight.seats if other is not seat]
    yield from (offer(other) for offer in (_attack, _spell) for other in others)
    for target in fight.seats:
        yield Intend(effect=Effect.HEAL, target=target.id).offer(f"Heal {target.name}")
        yield follow_ups.Continue(target=target.id).offer(f"Continue on {target.name}")
        for one in sheet.equipped(Trigger.INTENTION, Trigger.CONTINUATION, Trigger.FREE):
            use = using.Use(name=one.name, target=target.id)
            yield use.offer(f"Use {one.name} on {target.name}")
        for name in filter(sheet.owns, (Threshold.GAMBLE, Threshold.MASTERFUL_INFLUENCE)):
            change = after_roll.ChangeRoll(threshold=name, whose=target.id)
            yield change.offer(f"{name} on {target.name}")
    for rating in Rating:
        yield responses.Respond(rating=rating).offer(f"Respond with {rating}")
    for one in sheet.equipped(Trigger.RESPONSE, Trigger.FREE):
        yield responses.Respond(using=one.name).offer(f"Respond with {one.name}")
    for name in filter(sheet.owns, effect_dice.THRESHOLDS):
        yield effect_dice.ChangeEffectDie(threshold=name).offer(f"{name}: effect die")
    for name in (Threshold.CONVICTION, Threshold.POISE, Threshold.DOUBLE_INTENTION):
        yield using.Use(name=name).offer(f"Use {name}")
    yield from map(_resilience, dict.fromkeys(one.name for one in sheet.condition.statuses))
    for opponent, against in [(None, ""), *((o.id, f" against {o.name}") for o in others)]:
        for rating in Rating:
            yield Challenge(rating=rating, target=opponent).offer(f"{rating} Challenge{against}")
        for call in Call:
            yield OddOrEven(call=call, against=opponent).offer(f"Call {call}{against}")


def _attack(foe: EfeSeat) -> Choice:
    return Intend(effect=Effect.DAMAGE, target=foe.id).offer(f"Attack {foe.name}")


def _spell(foe: EfeSeat) -> Choice:
    spell = Intend(effect=Effect.DAMAGE, rating=Rating.MAGIC, target=foe.id)
    return spell.offer(f"Spell on {foe.name}")


def _resilience(status: str) -> Choice:
    return using.Resilience(status=status).offer(f"Resilience: {status}")
