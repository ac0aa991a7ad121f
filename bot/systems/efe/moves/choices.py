"""A turn's buttons, the list of every move, and the answers that standing orders may give."""

from collections.abc import Iterator
from functools import partial
from itertools import zip_longest

from bot.engine import Choice, OrderKind, Pass
from bot.systems.efe.moves import after_roll, effect_dice, follow_ups, responses, ties, using
from bot.systems.efe.moves.base import button
from bot.systems.efe.moves.challenges import ROLL, Challenge
from bot.systems.efe.moves.intentions import BEST, RECOVERIES, Intend
from bot.systems.efe.moves.odd_even import OddOrEven
from bot.systems.efe.rules import blows, costs, deeds, rolling
from bot.systems.efe.sheet.abilities import Ability, Trigger
from bot.systems.efe.sheet.tables import Call, Effect, Rating, Resource, Threshold
from bot.systems.efe.state import Act, Deed, EfeFight, EfeSeat, Plan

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
    """Fight the first opponent, then one move of each other kind, then the rest."""
    sheet, ready = seat.sheet, _ready(fight, seat, Trigger.INTENTION)
    attacks, spells = list(map(_attack, opponents)), []
    if not seat.hidden and sheet.best((*deeds.ATTACK_RATINGS, Rating.MAGIC)) is Rating.MAGIC:
        spell = Deed(act=Act.INTENTION, rating=Rating.MAGIC)
        if costs.attempt(costs.deed_price, fight, seat, spell) is not None:
            spells = list(map(_spell, opponents))
    plain = [one for one in ready if len(opponents) == 1 or not one.harmful][:MAX_ABILITY_BUTTONS]
    aimed = [one for one in ready if len(opponents) > 1 and one.harmful][:MAX_ABILITY_BUTTONS]
    uses = [Intend(using=one.name).offer(f"Use {one.name}") for one in plain]
    uses += [_use(one, foe) for foe in opponents for one in aimed]
    kinds = [kind for kind in (spells, attacks) if kind]
    fights = _fights(fight, seat, opponents)
    choices = [*fights[:1], *uses[: max(1, len(plain))], *_remedies(fight, seat, ready)]
    choices += [kind[0] for kind in kinds[:1]] + _thresholds(fight, seat) + fights
    choices += [one for same_foe in zip_longest(*kinds) for one in same_foe if one] + uses
    return [*{one.label: one for one in choices}.values(), button(Pass, "Pass")]


def _ready(fight: EfeFight, seat: EfeSeat, trigger: Trigger) -> list[Ability]:
    owned, act = [] if seat.hidden else seat.sheet.equipped(trigger), deeds.ACTS[trigger]
    return [one for one in owned if costs.ready_price(fight, seat, one, act) is not None]


def _remedies(fight: EfeFight, seat: EfeSeat, ready: list[Ability]) -> list[Choice]:
    """For a fallen ally, for one's own wounds once they are bad, and to get up or free."""
    sheet, choices = seat.sheet, []
    fallen = [one for one in allies(fight, seat) if one.sheet.down and one is not seat]
    for ally in fallen[:1]:
        cures = [_use(one, ally) for one in ready if heals(one)]
        choices.append(cures[0] if cures else _heal(ally))
    if 2 * sheet.condition.hp <= sheet.build.maximum(Resource.HP):
        tonics = list(filter(heals, _ready(fight, seat, Trigger.FREE)))[:1]
        choices += [using.UseAbility(using=one.name).offer(f"Use {one.name}") for one in tonics]
    return choices + [Intend(action=a).offer(a) for a, s in RECOVERIES.items() if sheet.has(s)]


def _thresholds(fight: EfeFight, seat: EfeSeat) -> list[Choice]:
    if seat.hidden:
        return []
    sheet, choices = seat.sheet, follow_ups.doubling_offers(fight, seat)
    able = sheet.condition.skp > 0 and not fight.state.of(seat).tried_resilience
    if sheet.owns(Threshold.RESILIENCE) and able:
        harmful = [one.name for one in sheet.condition.statuses if one.harmful and not one.unseen]
        choices += map(_resilience, list(dict.fromkeys(harmful))[:MAX_RESILIENCE_BUTTONS])
    return choices


def every_move(fight: EfeFight, seat: EfeSeat, foes: list[EfeSeat]) -> Iterator[Choice]:
    """Beyond the prompts' own buttons. The commands reach other targets and other options."""
    sheet, friends = seat.sheet, allies(fight, seat)
    for one in sheet.equipped(Trigger.INTENTION, Trigger.CONTINUATION, Trigger.FREE):
        has_button = one.trigger is Trigger.INTENTION and not seat.hidden
        for target in foes if one.harmful else friends:
            if not (has_button and (len(foes) == 1 if one.harmful else target is seat)):
                yield _use(one, target)
    yield from _fights(fight, seat, foes)
    yield from (offer(foe) for offer in (_attack, _spell) for foe in foes)
    yield from map(_heal, friends)
    for foe in foes:
        yield follow_ups.Continue(target=foe.id).offer(f"Continue on {foe.name}")
    for one in sheet.equipped(Trigger.RESPONSE, Trigger.FREE):
        yield responses.Respond(using=one.name).offer(f"Respond with {one.name}")
    for rating in Rating:
        yield responses.Respond(rating=rating).offer(f"Respond with {rating}")
    for name in filter(sheet.owns, (Threshold.GAMBLE, Threshold.MASTERFUL_INFLUENCE)):
        for target in fight.seats:
            change = after_roll.ChangeRoll(threshold=name, whose=target.id)
            yield change.offer(f"{name} on {target.name}")
    for name in filter(sheet.owns, effect_dice.THRESHOLDS):
        yield effect_dice.ChangeEffectDie(threshold=name).offer(f"{name}: effect die")
    for name in (Threshold.CONVICTION, Threshold.POISE):
        yield using.Use(name=name).offer(f"Use {name}")
    yield button(follow_ups.DoubleIntention, Threshold.DOUBLE_INTENTION)
    yield from map(_resilience, dict.fromkeys(one.name for one in sheet.condition.statuses))
    for rating in Rating:
        yield Challenge(rating=rating).offer(f"{rating} Challenge")
    for call in Call:
        yield OddOrEven(call=call).offer(f"Call {call}")


def allies(fight: EfeFight, seat: EfeSeat) -> list[EfeSeat]:
    """With the seat itself. When all are on one side, each fights alone."""
    own = [other for other in fight.seats if other.side == seat.side]
    return [seat] if fight.most_sides <= 1 and len(own) == len(fight.seats) else own


def heals(ability: Ability) -> bool:
    return ability.effect is Effect.HEAL and not ability.harmful


def _use(ability: Ability, target: EfeSeat) -> Choice:
    label = f"Use {ability.name} on {target.name}"
    if ability.trigger is Trigger.INTENTION:
        return Intend(using=ability.name, target=target.id).offer(label)
    return using.Use(name=ability.name, target=target.id).offer(label)


def _heal(ally: EfeSeat) -> Choice:
    return Intend(effect=Effect.HEAL, target=ally.id).offer(f"Heal {ally.name}")


def _fights(fight: EfeFight, seat: EfeSeat, foes: list[EfeSeat]) -> list[Choice]:
    """A hidden seat's buttons must not tell what it owns or can pay for."""
    able = [] if seat.hidden else blows.intentions(fight, seat)
    return [fight_button(blows.against(f, able)[0].plan if able else blows.ATTACK, f) for f in foes]


def fight_button(plan: Plan, foe: EfeSeat) -> Choice:
    """An attack with its Continuation declared, which nobody's next move can cut off."""
    means = plan.using or plan.rating
    move = Intend(**vars(plan) | {"target": foe.id, "then": BEST})
    return move.offer(f"Fight {foe.name} with {means}" if means else f"Fight {foe.name}")


def _attack(foe: EfeSeat) -> Choice:
    return Intend(effect=Effect.DAMAGE, target=foe.id).offer(f"Attack {foe.name}")


def _spell(foe: EfeSeat) -> Choice:
    spell = Intend(effect=Effect.DAMAGE, rating=Rating.MAGIC, target=foe.id)
    return spell.offer(f"Spell on {foe.name}")


def _resilience(status: str) -> Choice:
    return using.Resilience(status=status).offer(f"Resilience: {status}")
