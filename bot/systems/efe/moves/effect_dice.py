"""Gamble, Masterful Influence and Conviction on an effect die.

Nobody waits for them: the effect lands at once, and is worked out again if one is used before
anything else is rolled.
"""

from bot.engine import Ask, Choice, Outside
from bot.errors import Refusal
from bot.systems.efe.moves.base import EfeMove
from bot.systems.efe.rules import costs
from bot.systems.efe.rules.costs import CONVICTION, GAMBLE, INFLUENCE
from bot.systems.efe.rules.effects import apply_roll, pass_on_status
from bot.systems.efe.sheet.statuses import STACKING
from bot.systems.efe.sheet.tables import Rating, Threshold
from bot.systems.efe.state import EfeFight, EfeScene, EfeSeat, EffectRoll

EFFECT_DIE = "effect die"
THRESHOLDS = (GAMBLE, INFLUENCE, CONVICTION)


class ChangeEffectDie(EfeMove):
    kind = "bend effect"
    answers = (EFFECT_DIE,)
    anytime = True
    outside = Outside.REFUSE

    threshold: Threshold
    amount: int | None = None

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        roll, _, amount = self._read(scene.fight, actor)
        already, sides = roll.conviction, roll.deed.die
        costs.require_amount(scene.fight, actor, self.threshold, amount, already, sides)

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        roll, price, amount = self._read(scene.fight, actor)
        line = "🌀 {seat} uses **{threshold}** on the effect die."
        scene.report("threshold", line, seat=actor, threshold=self.threshold)
        costs.pay(scene, actor, price)
        if self.threshold is CONVICTION:
            costs.spend_conviction(scene, actor, amount)
            roll.conviction += amount
        else:
            roll.face = costs.buy_face(scene, actor, self.threshold, amount, roll.deed.die)
        _apply_again(scene, roll)

    def _read(self, fight: EfeFight, actor: EfeSeat) -> tuple[EffectRoll, costs.Price, int]:
        roll = _open_roll(fight)
        if roll is None:
            raise Refusal(f"{self.threshold} is used right after a roll that it could change.")
        usual = _best_influence(fight, roll, actor) if self.threshold is INFLUENCE else 1
        amount = usual if self.amount is None else self.amount
        return roll, _price(fight, roll, actor, self.threshold), amount


def _apply_again(scene: EfeScene, roll: EffectRoll) -> None:
    assert roll.deed.target is not None
    target, status = scene.fight.seat(roll.deed.target), roll.deed.status
    was_down = target.sheet.down
    target.sheet.condition.hp = roll.hp_before
    scene.report("effect", "This takes the place of the last result:", replaces=True)
    landed = apply_roll(scene, roll)
    if was_down and not target.sheet.down:
        scene.report("up", "{seat} is not down after all.", seat=target)
    # A status replaces its like, which is how Burning follows the new face. A stack would add up.
    if landed and status and status.harmful and (was_down or status.name not in STACKING):
        pass_on_status(scene, roll)


def _open_roll(fight: EfeFight) -> EffectRoll | None:
    """It closes once the target's HP has changed again, as it could no longer be taken back."""
    roll = fight.state.last_effect
    if roll is None or not (fight.has_seat(roll.seat) and fight.has_seat(roll.deed.target)):
        return None
    return roll if fight.seat(roll.deed.target or 0).sheet.condition.hp == roll.hp_after else None


def _price(fight: EfeFight, roll: EffectRoll, seat: EfeSeat, threshold: Threshold) -> costs.Price:
    costs.require_threshold(seat, threshold)
    just_felled = seat.id == roll.deed.target and roll.hp_before > 0
    if not just_felled:
        costs.require_standing(seat)
    if threshold is CONVICTION and seat.id != roll.seat:
        raise Refusal("Conviction works on one's own roll only.")
    if threshold is INFLUENCE and fight.seat(roll.seat).hidden and not seat.hidden:
        raise Refusal("That die was rolled in secret, so no value can be put in its place.")
    return costs.threshold_price(fight, seat, threshold)


def _wants_more(fight: EfeFight, roll: EffectRoll, seat: EfeSeat) -> bool:
    if seat.id == roll.deed.target:
        return not roll.deed.harmful
    return seat.side == fight.seat(roll.seat).side


def _best_influence(fight: EfeFight, roll: EffectRoll, seat: EfeSeat) -> int:
    """0 if no value held would help."""
    values = fight.state.of(seat).influence or []
    if _wants_more(fight, roll, seat):
        return max((value for value in values if roll.face < value <= roll.deed.die), default=0)
    return min((value for value in values if value < roll.face), default=0)


def asks(fight: EfeFight) -> list[Ask]:
    """A hidden seat gets no buttons, which would tell what it owns."""
    roll = _open_roll(fight)
    if roll is None:
        return []
    text, key = "change the damage or healing die", str(roll.id)
    return [
        Ask(kind=EFFECT_DIE, seat=seat.id, text=text, choices=offers, key=key, optional=True)
        for seat in fight.seats
        if not seat.hidden and (offers := _offers(fight, roll, seat))
    ]


def _offers(fight: EfeFight, roll: EffectRoll, seat: EfeSeat) -> list[Choice]:
    owned, offers = filter(seat.sheet.owns, THRESHOLDS), []
    able = [one for one in owned if costs.attempt(_price, fight, roll, seat, one) is not None]
    low, more = 2 * roll.face <= roll.deed.die, _wants_more(fight, roll, seat)
    if GAMBLE in able and (fight.seat(roll.seat).hidden or low == more):
        offers.append(ChangeEffectDie(threshold=GAMBLE).offer(f"{GAMBLE}: effect die"))
    if INFLUENCE in able and (value := _best_influence(fight, roll, seat)):
        move = ChangeEffectDie(threshold=INFLUENCE, amount=value)
        offers.append(move.offer(f"{INFLUENCE}: effect {value}"))
    bonus = seat.sheet.build.bonus(Rating.WILL) if CONVICTION in able else 0
    if bonus and costs.conviction_allowed(fight, seat, roll.conviction) > 0:
        offers.append(ChangeEffectDie(threshold=CONVICTION).offer(f"{CONVICTION}: effect +{bonus}"))
    return offers
