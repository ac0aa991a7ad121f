"""What the Thresholds that change a die cost, and how much of each is left."""

from bot.engine import Pool, secret
from bot.errors import Refusal
from bot.systems.efe.rules import costs
from bot.systems.efe.sheet.tables import Rating, Threshold, fifth
from bot.systems.efe.state import EfeFight, EfeScene, EfeSeat
from bot.text import listing

GAMBLE, CONVICTION = Threshold.GAMBLE, Threshold.CONVICTION
INFLUENCE = Threshold.MASTERFUL_INFLUENCE


def price_of(fight: EfeFight, seat: EfeSeat, threshold: Threshold) -> costs.Price:
    """Refuses one that cannot be met."""
    cost = 1 if threshold in (Threshold.POISE, Threshold.PLOT_ARMOR) else 0
    if threshold is GAMBLE:
        made, limit = fight.state.of(seat).gambles, seat.sheet.build.bonus(Rating.WILL)
        if made >= limit:
            raise Refusal(f"{seat} has no Gamble left this round: Gambles 0/{limit}.")
        cost = 2**made
    return costs.affordable(seat, costs.skp(cost), threshold)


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


def new_face(scene: EfeScene, seat: EfeSeat, threshold: Threshold, value: int, sides: int) -> int:
    """Spends a Gamble on a new roll, or Masterful Influence on `value`."""
    record = scene.state.edit(seat)
    if threshold is GAMBLE:
        record.gambles += 1
        return scene.dice.roll(sides)
    (record.influence or []).remove(value)
    return value
