"""From what a player typed to a deed: filling the gaps, and setting an ability to work."""

from bot.errors import Refusal
from bot.systems.efe import costs
from bot.systems.efe.abilities import WHEN, Ability, Special, Theme, Trigger
from bot.systems.efe.dice import Modifier, named
from bot.systems.efe.effects import inflict
from bot.systems.efe.options import RESPONSE_COST, setting
from bot.systems.efe.state import Act, Deed, EfeFight, EfeScene, EfeSeat, Plan
from bot.systems.efe.statuses import (
    BY_CHARACTER,
    Status,
    StatusName,
    new_status,
    read_source,
    read_status,
)
from bot.systems.efe.tables import (
    DEFAULT_DIE,
    EFFECT_DICE,
    MAX_ROUNDS,
    STACK,
    Effect,
    Rating,
    Threshold,
)
from bot.text import bold, clean_name, escape, find, whole_number

MAX_ACTION = 200
ATTACK_RATINGS = (Rating.POWER, Rating.SPEED)
"""Magic costs SP, so it is rolled only when named."""
RESPONSE_RATINGS = (Rating.SPEED, Rating.DEFENSE)
ACTS = {
    Trigger.INTENTION: Act.INTENTION,
    Trigger.CONTINUATION: Act.CONTINUATION,
    Trigger.RESPONSE: Act.RESPONSE,
    Trigger.FREE: Act.FREE,
}


def find_ability(seat: EfeSeat, name: str) -> Ability:
    what = "Feature, Special or Gear on this sheet"
    return find(name, seat.sheet.abilities(), what, lambda ability: ability.name)


def ability_for(seat: EfeSeat, name: str | None, act: Act) -> Ability | None:
    if name is None:
        return None
    ability = find_ability(seat, name)
    if ability.trigger not in ACTS:
        raise Refusal(f"{bold(ability.name)} works by itself: it is {WHEN[ability.trigger]}.")
    if ACTS[ability.trigger] not in (act, Act.FREE):
        raise Refusal(f"{bold(ability.name)} is used {WHEN[ability.trigger]}, so not here.")
    return ability


def fill(actor: EfeSeat, act: Act, plan: Plan, ability: Ability | None) -> Deed:
    """Everything but the target. What was typed comes first, then what the ability says."""
    if plan.die is not None and plan.die not in EFFECT_DICE:
        raise Refusal("An effect die is a d4, d6, d8, d10 or d12.")
    source = read_source(plan.source) or (ability.source if ability else "")
    status = _status(actor, plan, ability, source)
    effect = plan.effect or (ability.effect if ability else Effect.NONE)
    burning = status is not None and status.name is StatusName.BURNING
    if plan.effect is None and effect is Effect.NONE and (plan.die or burning):
        effect = Effect.DAMAGE
    words = clean_name(plan.action, "action", MAX_ACTION) if plan.action is not None else ""
    return Deed(
        act=act,
        words=words,
        rating=plan.rating or _rating(actor, act, ability, effect),
        effect=effect,
        die=plan.die or (ability.die if ability else None) or DEFAULT_DIE,
        source=source or ("fire" if burning else ""),
        status=status,
        doubles=effect is Effect.NONE and bool(plan.rounds or duration(actor, ability)),
        using=ability.name if ability else None,
        sure=act is Act.FREE,
    )


def duration(actor: EfeSeat, ability: Ability | None) -> int | None:
    """A Special with no rounds of its own lasts for its Rating's Bonus."""
    if isinstance(ability, Special) and ability.rounds is None:
        build = actor.sheet.build
        return max(1, build.bonus(ability.rating or max(Rating, key=build.rating)))
    return ability.rounds if ability else None


def silenced(fight: EfeFight, actor: EfeSeat, deed: Deed, late: bool = False) -> str | None:
    """House: whatever is rolled with Magic counts as a spell."""
    spell = deed.rating is Rating.MAGIC and not deed.sure
    if spell and costs.bears(fight, actor, StatusName.SILENCED, late):
        return f"{actor} is Silenced, and cannot use Magic. Choose another `rating`."
    return None


def activate(
    scene: EfeScene, actor: EfeSeat, ability: Ability | None, rolled: bool
) -> list[Modifier]:
    """Count the use and start what lasts. Returns what it adds to this roll alone."""
    if ability is None:
        return []
    costs.count_use(scene, actor, ability)
    rounds = duration(actor, ability)
    if isinstance(ability, Special) or (ability.boosts and ability.bonus):
        inflict(scene, actor, new_status(StatusName.ACTIVE, ability.name, rounds=rounds or 1))
    if rolled and rounds is None:
        return named(f"Momentum ({escape(ability.name)})", STACK * ability.momentum)
    if ability.momentum:
        inflict(scene, actor, new_status(StatusName.MOMENTUM, "", ability.momentum, rounds or 1))
    return []


def repeat_price(fight: EfeFight, seat: EfeSeat, deed: Deed, late: bool = False) -> costs.Price:
    """What Surge costs: 1 SkP, and the deed's own cost again."""
    costs.require(silenced(fight, seat, deed, late))
    if ability := ability_of(seat, deed):
        costs.require(costs.unusable(fight, seat, ability, late))
    price = costs.skp(1) + costs.price_of_deed(fight, seat, deed, ability)
    if deed.act is Act.RESPONSE and ability is None:
        price += costs.skp(1 if deed.using else int(setting(fight, RESPONSE_COST)))
    costs.require(costs.shortfall(seat, price, "Surge"))
    return price


def can_cast(fight: EfeFight, seat: EfeSeat, late: bool = False) -> bool:
    """Whether a plain action rolled with Magic would be allowed."""
    deed = Deed(act=Act.INTENTION, rating=Rating.MAGIC)
    price = costs.price_of_deed(fight, seat, deed, None)
    return not (silenced(fight, seat, deed, late) or costs.shortfall(seat, price, "A spell"))


def ability_of(seat: EfeSeat, deed: Deed) -> Ability | None:
    if deed.using in (None, Threshold.COUNTER_INTENTION):
        return None
    return find_ability(seat, str(deed.using))


def title(deed: Deed) -> str:
    """As in `“Slash” with Cleave`."""
    words = f"“{escape(deed.words)}”" if deed.words else ""
    return " with ".join(filter(None, (words, bold(deed.using) if deed.using else "")))


def _rating(actor: EfeSeat, act: Act, ability: Ability | None, effect: Effect) -> Rating:
    sheet = actor.sheet
    if ability and ability.rating:
        return ability.rating
    if ability and ability.theme is Theme.MAGICAL:
        return Rating.MAGIC
    if act is Act.RESPONSE:
        return sheet.best(RESPONSE_RATINGS)
    return Rating.WILL if effect is Effect.HEAL else sheet.best(ATTACK_RATINGS)


def _status(actor: EfeSeat, plan: Plan, ability: Ability | None, source: str) -> Status | None:
    if plan.status is not None:
        name, own_source, amount = read_status(plan.status)
    elif ability and ability.status:
        name, own_source, amount = ability.status, "", ability.amount
    else:
        return None
    if plan.rounds is not None:
        whole_number(str(plan.rounds), "`rounds`", 1, MAX_ROUNDS)
    source = actor.name if name in BY_CHARACTER else own_source or source
    rounds = plan.rounds or duration(actor, ability)
    if name is StatusName.MOMENTUM or name is StatusName.CONFLICTION:
        rounds = rounds or 1
    return new_status(name, source, amount or 1, rounds)
