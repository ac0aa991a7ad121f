"""Gamble, Masterful Influence and Conviction on an effect die.

Nobody waits for them: the effect lands at once, and is worked out again if one is used before
anything else is rolled.
"""

from bot.engine import Ask, Choice
from bot.errors import Refusal
from bot.systems.efe import bending, costs
from bot.systems.efe.after_roll import CONVICTION, GAMBLE, INFLUENCE
from bot.systems.efe.effects import apply_roll, pass_on_status
from bot.systems.efe.state import EFFECT_DIE, EfeFight, EfeMove, EfeScene, EfeSeat, EffectRoll
from bot.systems.efe.statuses import STACKING
from bot.systems.efe.tables import Rating, Threshold

BENDS = (GAMBLE, INFLUENCE, CONVICTION)


class BendEffect(EfeMove):
    kind = "bend effect"
    answers = (EFFECT_DIE,)
    anytime = True

    threshold: Threshold
    amount: int | None = None

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        fight, roll = scene.fight, _open_roll(scene.fight)
        if roll is None:
            raise Refusal(f"{self.threshold} is used right after a roll that it could change.")
        price = _price(fight, roll, actor, self.threshold)
        scene.tell("threshold", f"🌀 {actor} uses **{self.threshold}** on the effect die.")
        costs.pay(scene, actor, price, self.threshold)
        if self.threshold is GAMBLE:
            scene.state.of(actor).gambles += 1
            roll.face = scene.dice.roll(roll.deed.die)
        elif self.threshold is INFLUENCE:
            value = _best_influence(fight, roll, actor) if self.amount is None else self.amount
            roll.face = bending.spend_influence(scene, actor, value, roll.deed.die)
        else:
            points = 1 if self.amount is None else self.amount
            bending.spend_conviction(scene, actor, points, roll.conviction)
            roll.conviction += points
        _land_again(scene, roll)


def _land_again(scene: EfeScene, roll: EffectRoll) -> None:
    assert roll.deed.target is not None
    target, status = scene.fight.seat(roll.deed.target), roll.deed.status
    was_down = target.sheet.down
    target.sheet.condition.hp = roll.hp_before
    scene.tell("effect", "This takes the place of the last result:")
    landed = apply_roll(scene, roll)
    if was_down and not target.sheet.down:
        scene.tell("up", f"{target} is not down after all.")
    # A status replaces its like, which is how Burning follows the new face. A stack would add up.
    if landed and status and status.harmful and (was_down or status.name not in STACKING):
        pass_on_status(scene, roll.deed, roll.face, roll.critical)


def _open_roll(fight: EfeFight) -> EffectRoll | None:
    """It closes once the target's HP has changed again, as it could no longer be taken back."""
    roll = fight.state.last_effect
    if roll is None or roll.deed.target is None:
        return None
    if not (fight.has_seat(roll.seat) and fight.has_seat(roll.deed.target)):
        return None
    return roll if fight.seat(roll.deed.target).sheet.condition.hp == roll.hp_after else None


def _price(fight: EfeFight, roll: EffectRoll, seat: EfeSeat, threshold: Threshold) -> costs.Price:
    costs.require_threshold(seat, threshold)
    just_felled = seat.id == roll.deed.target and roll.hp_before > 0
    if seat.sheet.down and not just_felled:
        raise Refusal(f"{seat} is down, and can do nothing until healed.")
    if threshold is CONVICTION and seat.id != roll.seat:
        raise Refusal("Conviction works on one's own roll only.")
    if threshold is INFLUENCE and fight.seat(roll.seat).hidden and not seat.hidden:
        raise Refusal("That die was rolled in secret, so no value can be put in its place.")
    return bending.price_of(fight, seat, threshold)


def _wants_more(fight: EfeFight, roll: EffectRoll, seat: EfeSeat) -> bool:
    if seat.id == roll.deed.target:
        return not roll.deed.harmful
    return seat.side == fight.seat(roll.seat).side


def _best_influence(fight: EfeFight, roll: EffectRoll, seat: EfeSeat) -> int | None:
    values = fight.state.of(seat).influence or []
    if _wants_more(fight, roll, seat):
        return max((value for value in values if roll.face < value <= roll.deed.die), default=None)
    return min((value for value in values if value < roll.face), default=None)


def asks(fight: EfeFight) -> list[Ask]:
    """A hidden seat gets no buttons, which would tell what it owns, and uses `/efe use`."""
    roll = _open_roll(fight)
    if roll is None:
        return []
    text = "change the effect die, before the next roll"
    return [
        Ask(
            kind=EFFECT_DIE,
            seat=seat.id,
            text=text,
            choices=offers,
            key=str(roll.id),
            optional=True,
        )
        for seat in fight.seats
        if seat.sheet.build.thresholds and not seat.hidden
        if (offers := _offers(fight, roll, seat))
    ]


def _offers(fight: EfeFight, roll: EffectRoll, seat: EfeSeat) -> list[Choice]:
    able = [one for one in BENDS if costs.allowed(_price, fight, roll, seat, one)]
    offers = []
    low, more = 2 * roll.face <= roll.deed.die, _wants_more(fight, roll, seat)
    if GAMBLE in able and (fight.seat(roll.seat).hidden or low == more):
        offers.append(BendEffect(threshold=GAMBLE).offer(f"{GAMBLE}: effect die"))
    if INFLUENCE in able and (value := _best_influence(fight, roll, seat)):
        bend = BendEffect(threshold=INFLUENCE, amount=value)
        offers.append(bend.offer(f"{INFLUENCE}: effect {value}"))
    bonus = seat.sheet.build.bonus(Rating.WILL)
    if (
        CONVICTION in able
        and bonus
        and bending.conviction_allowed(fight, seat, roll.conviction) > 0
    ):
        offers.append(BendEffect(threshold=CONVICTION).offer(f"{CONVICTION}: effect +{bonus}"))
    return offers
