"""The chances of a roll, counted over every pair of faces, and a menu's words for them."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from bot.dice.outcomes import percent
from bot.systems.efe.options import UNANSWERED, setting
from bot.systems.efe.rules import costs, deeds, rolling
from bot.systems.efe.rules.live import live_sheet
from bot.systems.efe.sheet.dice import FACES, total, verdict
from bot.systems.efe.sheet.statuses import StatusName
from bot.systems.efe.sheet.tables import STACK
from bot.systems.efe.state import Act, Deed, EfeFight, EfeScene, EfeSeat, Side

EVEN = "50% to call it right"


@lru_cache(maxsize=512)
def chances(own: int, opposing: int) -> Mapping[str, Fraction]:
    """For two d20s with these added. `win` includes `Critical`."""
    count = Counter(verdict(one + own, other + opposing) for one in FACES for other in FACES)
    count["win"] += count["Critical"]
    return {
        one: Fraction(count[one], len(FACES) ** 2) for one in ("win", "Critical", "tie", "lose")
    }


def to_win(own: int, opposing: int) -> str:
    return percent(chances(own, opposing)["win"])


def added(fight: EfeFight, side: Side) -> int:
    """What a declared side's d20 would be given now."""
    modifiers = list(side.extra)
    for seat in rolling.seats_of(fight, side):
        modifiers += rolling.modifiers_for(live_sheet(fight, seat), side.deed.act, side.deed.rating)
    return total(0, modifiers)


def added_once_declared(fight: EfeFight, seat: EfeSeat, deed: Deed) -> int:
    """With what its Feature, Special or Gear would start."""
    side = Side(seat=seat.id, deed=deed, extra=deeds.lingering_modifiers(fight, seat, deed))
    amount = added(fight, side)
    if ability := costs.ability_of(seat, deed):
        active = [status.source for status in seat.sheet.statuses(StatusName.ACTIVE)]
        starts = ability.boosts and ability.rating is deed.rating and ability.name not in active
        amount += STACK * ability.momentum + (ability.bonus if starts else 0)
    return amount


def is_secret(scene: EfeScene, *sides: Side) -> bool:
    return not scene.by_gm and any(seat.hidden for seat in rolling.seats_of(scene.fight, *sides))


def unopposed(fight: EfeFight, seat: EfeSeat, deed: Deed, own: int) -> str:
    aimed = deed.target not in (None, seat.id)
    if deed.sure or (aimed and setting(fight, UNANSWERED) == "succeeds"):
        return "100%"
    return to_win(own, added(fight, rolling.judge_side(fight)))


def of_deed(scene: EfeScene, seat: EfeSeat, deed: Deed, extra: int = 0, surge: bool = False) -> str:
    fight = scene.fight
    own = added_once_declared(fight, seat, deed) + extra
    text = f"{unopposed(fight, seat, deed, own)} to {'hit' if deed.harmful else 'succeed'}"
    if deed.harmful and deed.target is not None and deed.target != seat.id:
        target = fight.seat(deed.target)
        plain = Deed(act=Act.RESPONSE, rating=target.sheet.best(deeds.RESPONSE_RATINGS))
        response = Side(seat=target.id, deed=plain)
        if is_secret(scene, response):
            text += " with no Response"
        elif (opposed := to_win(own, added(fight, response))) not in text.split():
            text += f", {opposed} against a Response"
    price = costs.in_words(costs.deed_price(fight, seat, deed, surge))
    return f"{text} · {price}" if price else text
