"""An attack against a defence: who wins, and by how much it hurts."""

from enum import Enum, auto

from bot.systems.enneazatton.rolls import Result
from bot.systems.enneazatton.skills import Attribute
from bot.systems.enneazatton.state import Blow, Defence

_DAMAGE_TRIGGERS = ("Str", "For")
TRIGGERS: dict[Attribute, str] = {
    "Str": "+1 damage",
    "Agi": "1 second sooner",
    "Dex": "+1 quality",
    "For": "+1 damage",
    "Ins": "+1 to defences while pending",
}


class Outcome(Enum):
    MISS = auto()
    STOPPED = auto()
    HIT = auto()


def attack_result(blow: Blow) -> Result:
    """Dexterity sharpens a hit, and cannot rescue a miss."""
    result = blow.roll.result
    return result.raised(blow.fresh(1).count("Dex")) if result.success else result


def judge(attack: Result, how: Defence, defence: Result | None) -> Outcome:
    """In order of precedence: triples, then doubles, then quality."""
    if defence is None:
        return Outcome.HIT if attack.success else Outcome.MISS
    if defence.ones == 3:
        return Outcome.STOPPED if attack.success else Outcome.MISS
    if attack.sixes == 3:
        return Outcome.MISS
    if attack.ones == 3 or defence.sixes == 3:
        return Outcome.HIT
    if not attack.success:
        return Outcome.MISS
    if defence.sixes == 2:
        return Outcome.HIT
    to_beat = attack.quality - 1 if how is Defence.BLOCK else attack.quality
    return Outcome.STOPPED if defence.quality > to_beat else Outcome.HIT


def damage(blow: Blow) -> tuple[int, str]:
    """The total, and its working."""
    doubled = blow.roll.result.ones == 3
    extras = [attribute for attribute in blow.fresh(1) if attribute in _DAMAGE_TRIGGERS]
    total = blow.damage * (2 if doubled else 1) + len(extras)
    terms = [f"{blow.damage} × 2" if doubled else str(blow.damage), *(f"1 {a}" for a in extras)]
    return total, f"**{total} damage**" + (
        f" ({' + '.join(terms)})" if total != blow.damage else ""
    )


def worst_damage(blow: Blow) -> int:
    """What three 1s would do. The real faces are secret, so they play no part."""
    roll = blow.roll.model_copy(update={"faces": (1, 1, 1)})
    return damage(Blow(roll=roll, damage=blow.damage))[0]
