"""Which attack hits hardest, for the recommended button and for tactics."""

from typing import NamedTuple

from bot.systems.efe.rules import costs, deeds, refereeing
from bot.systems.efe.sheet.abilities import Ability, Feature, Trigger
from bot.systems.efe.sheet.dice import total
from bot.systems.efe.sheet.statuses import StatusName
from bot.systems.efe.sheet.tables import DEFAULT_DIE, Effect, Rating
from bot.systems.efe.state import Act, Deed, EfeFight, EfeSeat, Plan

ATTACK = Plan(effect=Effect.DAMAGE)
SPELL = Plan(effect=Effect.DAMAGE, rating=Rating.MAGIC)


class Blow(NamedTuple):
    plan: Plan
    deed: Deed
    price: costs.Price
    worth: float


def intentions(fight: EfeFight, seat: EfeSeat) -> list[Blow]:
    own = filter(_damages, seat.sheet.equipped(Trigger.INTENTION))
    plans = [ATTACK, SPELL, *(Plan(effect=Effect.DAMAGE, using=one.name) for one in own)]
    return _open_to(fight, seat, [(p, deeds.fill(seat, Act.INTENTION, p)) for p in plans])


def continuations(fight: EfeFight, seat: EfeSeat, foe: EfeSeat, before: Deed) -> list[Deed]:
    """The hardest first. It spends no Special or Gear unasked."""
    own = [one for one in seat.sheet.equipped(Trigger.CONTINUATION) if isinstance(one, Feature)]
    plans = [ATTACK, *(Plan(using=one.name) for one in own if _damages(one))]
    found = [(plan, deeds.fill(seat, Act.CONTINUATION, plan)) for plan in plans]
    if before.effect is Effect.DAMAGE:
        alike = (Plan(), Plan(die=DEFAULT_DIE))
        found += [(plan, deeds.continued(seat, before, plan)) for plan in alike]
    return [blow.deed for blow in against(foe, _open_to(fight, seat, found))]


def _damages(ability: Ability) -> bool:
    burns = ability.effect is Effect.NONE and ability.status is StatusName.BURNING
    return burns or ability.effect is Effect.DAMAGE


def is_immune(foe: EfeSeat, source: str) -> bool:
    """By a status that anyone can see."""
    seen = foe.sheet.condition.statuses
    return any(one.name is StatusName.IMMUNE and one.covers(source) for one in seen)


def against(foe: EfeSeat, blows: list[Blow]) -> list[Blow]:
    """The hardest first. Among equals, the order given."""
    return sorted(blows, key=lambda blow: (is_immune(foe, blow.deed.source), -blow.worth))


def _open_to(fight: EfeFight, seat: EfeSeat, found: list[tuple[Plan, Deed]]) -> list[Blow]:
    """Those that it can pay for, and make without the Judge."""
    refereed, blows = refereeing.binds(fight, seat), []
    for plan, deed in found:
        price = costs.attempt(costs.deed_price, fight, seat, deed)
        if price is not None and not (refereed and refereeing.request_for(fight, seat, deed)):
            worth = deed.die / 2 + total(0, seat.sheet.bonuses(deed.rating)) + bool(deed.status)
            blows.append(Blow(plan, deed, price, worth))
    return blows
