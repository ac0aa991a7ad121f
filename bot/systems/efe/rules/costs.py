"""What things cost, whether a character can meet it, and paying."""

from collections import Counter
from collections.abc import Callable

from bot.engine import Pool, secret
from bot.errors import Refusal
from bot.systems.efe.options import RESPONSE_COST, SPELL_COST, setting
from bot.systems.efe.sheet.abilities import Ability, Feature, Special, Theme, Trigger
from bot.systems.efe.sheet.statuses import Status, StatusName
from bot.systems.efe.sheet.tables import Rating, Resource, Threshold, fifth
from bot.systems.efe.state import Act, Deed, EfeFight, EfeScene, EfeSeat
from bot.text import bold, listing

Price = Counter[Resource]
TURN_ACTS = (Act.INTENTION, Act.CONTINUATION)
GAMBLE, CONVICTION = Threshold.GAMBLE, Threshold.CONVICTION
INFLUENCE = Threshold.MASTERFUL_INFLUENCE
_REMEDIES = {
    Resource.SPECIAL: " A natural 1 or 20 earns one.",
    Resource.SP: " Until a rest, act with another `rating` than Magic.",
}


def skp(amount: int) -> Price:
    return +Counter({Resource.SKP: amount})


def _spell(seat: EfeSeat, cost: int) -> Price:
    return +Counter({Resource.SP: cost + seat.sheet.build.garments.surcharge})


def in_words(price: Price) -> str:
    names = {Resource.SPECIAL: "Special Point"}
    return listing(f"{amount} {names.get(pool, pool)}" for pool, amount in price.items())


def ability_price(fight: EfeFight, seat: EfeSeat, ability: Ability, act: Act) -> Price:
    """Refuses an ability that cannot be used now. It does not check that the seat can pay."""
    name = bold(ability.name)
    if isinstance(ability, Feature) and not ability.equipped:
        raise Refusal(f"{name} is not equipped. Turn on the Feature's `equipped` first.")
    if ability.uses and seat.sheet.used(ability) >= ability.uses:
        raise Refusal(f"{name} is used up: Uses 0/{ability.uses}.")
    if isinstance(ability, Special):
        for status in (StatusName.DAZED, StatusName.SILENCED):
            if has_status(fight, seat, status, act):
                raise Refusal(f"{seat} is {status}, and can use no Special.")
        return Counter({Resource.SPECIAL: 1})
    magical = ability.theme is Theme.MAGICAL
    rolls_magic = ability.rating is Rating.MAGIC and ability.trigger is not Trigger.FREE
    if (magical or rolls_magic) and has_status(fight, seat, StatusName.SILENCED, act):
        raise Refusal(f"{seat} is Silenced, and {name} is a spell.")
    cost = ability.cost * 2 ** streak(fight, seat, ability)
    return _spell(seat, cost) if magical else skp(cost)


def streak(fight: EfeFight, seat: EfeSeat, ability: Ability) -> int:
    """House rule: the doubling starts again after a whole round without a use."""
    last = fight.state.of(seat).sustained.get(ability.name)
    if not ability.sustained or not last or last.last_round < fight.state.rounds.number - 1:
        return 0
    return last.activations


def deed_price(fight: EfeFight, seat: EfeSeat, deed: Deed, surge: bool = False) -> Price:
    """Refuses a deed that the seat cannot do or pay for. Surge is 1 SkP and its cost again."""
    ability = ability_of(seat, deed)
    require_standing(seat)
    if deed.act is Act.CONTINUATION and has_status(fight, seat, StatusName.DAZED, deed.act):
        raise Refusal(f"{seat} is Dazed, and can make no Continuation.")
    price = ability_price(fight, seat, ability, deed.act) if ability else Price()
    require_unsilenced(fight, seat, deed)
    # An action rolled with Magic is a spell, unless a Feature's or a Special's price covers it.
    covered = ability and (ability.trigger is not Trigger.FREE or set(price) - {Resource.SKP})
    spell = deed.act in TURN_ACTS and not deed.sure and deed.rating is Rating.MAGIC
    if spell and not covered and (cost := int(setting(fight, SPELL_COST))):
        price += _spell(seat, cost)
    if not surge:
        return affordable(seat, price, bold(ability.name) if ability else "A spell")
    if deed.act is Act.RESPONSE and ability is None:
        price = skp(1 if deed.using else int(setting(fight, RESPONSE_COST)))
    return affordable(seat, skp(1) + price, "Surge")


def ability_of(seat: EfeSeat, deed: Deed) -> Ability | None:
    if deed.using is None or deed.using == Threshold.COUNTER_INTENTION:
        return None
    return seat.sheet.find_ability(deed.using)


def affordable(seat: EfeSeat, price: Price, what: str) -> Price:
    """The price, or a refusal if it cannot be met. Nobody pays with their last HP."""
    for resource, amount in price.items():
        if seat.sheet.current(resource) - (resource is Resource.HP) < amount:
            text = f"{what} costs {in_words(price)}, and {seat} has {seat.sheet.pool(resource)}."
            raise Refusal(text + _REMEDIES.get(resource, ""))
    return price


def ready_price(fight: EfeFight, seat: EfeSeat, ability: Ability, act: Act) -> Price | None:
    """None if it cannot be used or paid for now."""
    return attempt(lambda: affordable(seat, ability_price(fight, seat, ability, act), ability.name))


def attempt(price: Callable[..., Price], *arguments: object) -> Price | None:
    """None in place of a refusal, for deciding which buttons to offer."""
    try:
        return price(*arguments)
    except Refusal:
        return None


def left_after(seat: EfeSeat, price: Price | None) -> int | None:
    """What would be left after paying, to compare with a standing order's `keep`."""
    return min(seat.sheet.current(pool) - price[pool] for pool in price) if price else None


def pay(scene: EfeScene, seat: EfeSeat, price: Price) -> None:
    for resource, amount in price.items():
        seat.sheet.change(resource, -amount)
    if price:
        scene.report(
            "paid",
            "{seat} pays {price}: {pools}",
            seat=seat,
            price=secret(in_words(price), seat),
            pools=secret(" · ".join(str(seat.sheet.pool(pool)) for pool in price), seat),
            **{pool.lower(): secret(amount, seat) for pool, amount in price.items()},
        )


def threshold_price(fight: EfeFight, seat: EfeSeat, threshold: Threshold) -> Price:
    """Refuses one that cannot be met."""
    cost = 1 if threshold in (Threshold.POISE, Threshold.PLOT_ARMOR) else 0
    if threshold is GAMBLE:
        made, limit = fight.state.of(seat).gambles, seat.sheet.build.bonus(Rating.WILL)
        if made >= limit:
            raise Refusal(f"{seat} has no Gamble left this round: Gambles 0/{limit}.")
        cost = 2**made
    return affordable(seat, skp(cost), threshold)


def conviction(fight: EfeFight, seat: EfeSeat) -> Pool:
    owned = seat.sheet.owns(CONVICTION) and not fight.aside
    given = 1 + fifth(seat.sheet.build.level) if owned else 0
    return Pool("Conviction", max(0, given - fight.state.of(seat).conviction_spent), given)


def conviction_allowed(fight: EfeFight, seat: EfeSeat, already: int) -> int:
    """How many more points may go on a roll that has some `already`."""
    left = conviction(fight, seat).current
    return left if seat.sheet.condition.special else min(left, 1 - already)


def require_amount(
    fight: EfeFight, seat: EfeSeat, threshold: Threshold, amount: int, already: int, sides: int = 20
) -> None:
    """Points of Conviction on a die that has some `already`, or a recorded value as its face."""
    if threshold is CONVICTION:
        pool = conviction(fight, seat)
        if not 1 <= amount <= pool.current:
            raise Refusal(f"{seat} cannot spend {amount}: {pool} this encounter.")
        if amount > conviction_allowed(fight, seat, already):
            raise Refusal("Only one Conviction goes on a roll, unless a Special Point is held.")
    fitting = [one for one in fight.state.of(seat).influence or [] if one <= sides]
    if threshold is INFLUENCE and amount not in fitting:
        held = listing(map(str, fitting), "or") or "nothing"
        raise Refusal(f"The `amount` must be a face of a d{sides} that {seat} still holds: {held}.")


def spend_conviction(scene: EfeScene, seat: EfeSeat, points: int) -> None:
    scene.state.edit(seat).conviction_spent += points
    line, pool = "🔥 {seat} spends Conviction", secret(conviction(scene.fight, seat), seat)
    scene.report("conviction", line + ": {pool}", line + ".", seat=seat, pool=pool)


def buy_face(scene: EfeScene, seat: EfeSeat, threshold: Threshold, value: int, sides: int) -> int:
    """Spends a Gamble on a new roll, or Masterful Influence on `value`."""
    record = scene.state.edit(seat)
    if threshold is GAMBLE:
        record.gambles += 1
        return scene.dice.roll(sides)
    (record.influence or []).remove(value)
    return value


def require_threshold(seat: EfeSeat, threshold: Threshold) -> None:
    if not seat.sheet.owns(threshold):
        raise Refusal(f"{seat} has not claimed {threshold}.")


def require_standing(seat: EfeSeat) -> None:
    if seat.sheet.down:
        raise Refusal(f"{seat} is down, and can do nothing until healed.")


def require_unsilenced(fight: EfeFight, seat: EfeSeat, deed: Deed) -> None:
    """House rule: whatever is rolled with Magic counts as a spell."""
    spell = deed.rating is Rating.MAGIC and not deed.sure
    if spell and has_status(fight, seat, StatusName.SILENCED, deed.act):
        raise Refusal(f"{seat} is Silenced, and cannot use Magic. Choose another `rating`.")


def lingering(fight: EfeFight, seat: EfeSeat, act: Act) -> list[Status]:
    """An action made after the seat's turn still belongs to it, and has what ended with it."""
    record = fight.state.of(seat)
    late = seat.id not in fight.state.rounds.up and (record.follow_up or record.intentions)
    return record.lingering if late and act in TURN_ACTS else []


def has_status(fight: EfeFight, seat: EfeSeat, name: StatusName, act: Act) -> bool:
    return seat.sheet.has(name) or any(one.name is name for one in lingering(fight, seat, act))
