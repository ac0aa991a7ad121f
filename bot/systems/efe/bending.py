"""What the Thresholds that bend a die cost, and how much of each is left."""

from bot.errors import Refusal
from bot.systems.efe import costs
from bot.systems.efe.state import EfeFight, EfeScene, EfeSeat
from bot.systems.efe.tables import Rating, Threshold, fifth
from bot.text import listing


def price_of(fight: EfeFight, seat: EfeSeat, threshold: Threshold) -> costs.Price:
    """Refuses one that cannot be met."""
    price = costs.skp(1 if threshold in (Threshold.POISE, Threshold.PLOT_ARMOR) else 0)
    if threshold is Threshold.GAMBLE:
        made, limit = fight.state.of(seat).gambles, seat.sheet.build.bonus(Rating.WILL)
        if made >= limit:
            raise Refusal(f"{seat} has no Gamble left this round: Gambles 0/{limit}.")
        price = costs.skp(2**made)
    costs.require(costs.shortfall(seat, price, threshold))
    return price


def conviction(fight: EfeFight, seat: EfeSeat) -> tuple[int, int]:
    """What is left, and what the encounter began with."""
    if fight.aside or not seat.sheet.owns(Threshold.CONVICTION):
        return 0, 0
    given = 1 + fifth(seat.sheet.build.level)
    return max(0, given - fight.state.of(seat).conviction_spent), given


def conviction_allowed(fight: EfeFight, seat: EfeSeat, already: int) -> int:
    """How many more points may go on a roll that has some `already`."""
    left = conviction(fight, seat)[0]
    return left if seat.sheet.condition.special else min(left, 1 - already)


def spend_conviction(scene: EfeScene, seat: EfeSeat, points: int, already: int) -> None:
    left, given = conviction(scene.fight, seat)
    if not 1 <= points <= left:
        raise Refusal(f"{seat} cannot spend {points}: Conviction {left}/{given} this encounter.")
    if points > conviction_allowed(scene.fight, seat, already):
        raise Refusal("Only one Conviction goes on a roll, unless a Special Point is held.")
    scene.state.of(seat).conviction_spent += points
    line = f"🔥 {seat} spends Conviction"
    full = f"{line}: Conviction {left - points}/{given}"
    scene.tell("conviction", full, veiled=f"{line}.", about=[seat])


def spend_influence(scene: EfeScene, seat: EfeSeat, value: int | None, sides: int = 20) -> int:
    values = scene.state.of(seat).influence or []
    fitting = [one for one in values if one <= sides]
    if value is None or value not in fitting:
        held = listing(map(str, fitting), "or") or "nothing"
        raise Refusal(f"The `amount` must be a face of a d{sides} that {seat} still holds: {held}.")
    values.remove(value)
    return value
