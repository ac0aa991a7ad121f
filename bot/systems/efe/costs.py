"""What things cost, whether a character can meet it, and paying."""

from collections import Counter
from collections.abc import Callable

from bot.errors import Refusal
from bot.systems.efe.abilities import Ability, Feature, Special, Theme, Trigger
from bot.systems.efe.options import SPELL_COST, setting
from bot.systems.efe.state import Act, Deed, EfeFight, EfeScene, EfeSeat, Streak
from bot.systems.efe.statuses import StatusName
from bot.systems.efe.tables import FORTITUDE, Rating, Resource, Threshold
from bot.text import bold, escape, listing

Price = Counter[Resource]
_REMEDIES = {
    Resource.SPECIAL: " A natural 1 or 20 earns one.",
    Resource.SP: " Until a rest, act with another `rating` than Magic.",
}


def skp(amount: int) -> Price:
    return +Counter({Resource.SKP: amount})


def spelt(price: Price) -> str:
    names = {Resource.SPECIAL: "Special Point"}
    return listing(f"{amount} {names.get(pool, pool)}" for pool, amount in price.items())


def price_of(fight: EfeFight, seat: EfeSeat, ability: Ability) -> Price:
    if isinstance(ability, Special):
        return Counter({Resource.SPECIAL: 1})
    cost = ability.cost << _streak(fight, seat, ability)
    if ability.theme is Theme.MAGICAL:
        return _spell(seat, cost)
    return skp(cost)


def price_of_deed(fight: EfeFight, seat: EfeSeat, deed: Deed, ability: Ability | None) -> Price:
    """An action rolled with Magic is a spell, unless a Feature's or a Special's price covers it."""
    price = price_of(fight, seat, ability) if ability else Price()
    covered = ability and (ability.trigger is not Trigger.FREE or set(price) - {Resource.SKP})
    rolled = deed.act in (Act.INTENTION, Act.CONTINUATION) and not deed.sure
    cost = int(setting(fight, SPELL_COST))
    if cost and rolled and deed.rating is Rating.MAGIC and not covered:
        price += _spell(seat, cost)
    return price


def _spell(seat: EfeSeat, cost: int) -> Price:
    return +Counter({Resource.SP: cost + FORTITUDE[seat.sheet.build.garments].surcharge})


def shortfall(seat: EfeSeat, price: Price, what: str) -> str | None:
    """Why the price cannot be met, if it cannot. Nobody pays with their last HP."""
    for resource, amount in price.items():
        if seat.sheet.current(resource) - (resource is Resource.HP) < amount:
            text = f"{what} costs {spelt(price)}, and {seat} has {seat.sheet.pool(resource)}."
            return text + _REMEDIES.get(resource, "")
    return None


def left_after(seat: EfeSeat, price: Price) -> int | None:
    """What a standing order's reserve is held against."""
    return min((seat.sheet.current(pool) - amount for pool, amount in price.items()), default=None)


def require(hindrance: str | None) -> None:
    if hindrance:
        raise Refusal(hindrance)


def allowed(check: Callable[..., object], *arguments: object) -> bool:
    """Whether a check that changes nothing passes, for deciding which buttons to offer."""
    try:
        check(*arguments)
    except Refusal:
        return False
    return True


def pay(scene: EfeScene, seat: EfeSeat, price: Price, what: str) -> None:
    require(shortfall(seat, price, what))
    for resource, amount in price.items():
        seat.sheet.change(resource, -amount)
    if price:
        pools = " · ".join(str(seat.sheet.pool(resource)) for resource in price)
        scene.tell("paid", f"{seat} pays {spelt(price)}: {pools}", about=[seat])


def require_threshold(seat: EfeSeat, threshold: Threshold) -> None:
    if not seat.sheet.owns(threshold):
        raise Refusal(f"{seat} has not claimed {threshold}. See `/efe threshold`.")


def bears(fight: EfeFight, seat: EfeSeat, name: StatusName, late: bool = False) -> bool:
    """`late` is for a follow-up, which still belongs to the turn that has just ended."""
    lingering = fight.state.of(seat).lingering if late else []
    return seat.sheet.has(name) or any(status.name is name for status in lingering)


def unusable(fight: EfeFight, seat: EfeSeat, ability: Ability, late: bool = False) -> str | None:
    """Why it cannot be used now, its price apart."""
    name = bold(ability.name)
    if isinstance(ability, Feature) and not ability.equipped:
        return f"{name} is not equipped. Equip it with `/efe feature` and `equipped:True`."
    if ability.uses and seat.sheet.used(ability) >= ability.uses:
        return f"{name} is used up: Uses 0/{ability.uses}."
    if isinstance(ability, Special):
        for status in (StatusName.DAZED, StatusName.SILENCED):
            if bears(fight, seat, status, late):
                return f"{seat} is {status}, and can use no Special."
    rolls_magic = ability.rating is Rating.MAGIC and ability.trigger is not Trigger.FREE
    spell = ability.theme is Theme.MAGICAL or rolls_magic
    if spell and bears(fight, seat, StatusName.SILENCED, late):
        return f"{seat} is Silenced, and {name} is a spell."
    return None


def is_ready(fight: EfeFight, seat: EfeSeat, ability: Ability) -> bool:
    price = price_of(fight, seat, ability)
    return not (unusable(fight, seat, ability) or shortfall(seat, price, ability.name))


def count_use(scene: EfeScene, seat: EfeSeat, ability: Ability) -> None:
    if ability.sustained:
        scene.state.of(seat).sustained[ability.name] = Streak(
            activations=_streak(scene.fight, seat, ability) + 1,
            last_round=scene.state.rounds.number,
        )
    if ability.uses:
        used = seat.sheet.condition.used[ability.name] = seat.sheet.used(ability) + 1
        left = f"Uses {ability.uses - used}/{ability.uses}"
        scene.tell("used", f"{escape(ability.name)}: {left}", about=[seat])


def _streak(fight: EfeFight, seat: EfeSeat, ability: Ability) -> int:
    """House: the doubling starts afresh once a whole round goes by without it."""
    streak = fight.state.of(seat).sustained.get(ability.name)
    if not ability.sustained or not streak or streak.last_round < fight.state.rounds.number - 1:
        return 0
    return streak.activations
