"""One blow against one defence: who wins, and how much damage it does."""

from dataclasses import dataclass
from enum import StrEnum

from bot.engine import Option
from bot.systems.enneazatton.rolls import Result, Roll
from bot.systems.enneazatton.skills import Attribute

ASK_DEFENCE = Option(
    "ask_defence",
    "always",
    "`always` defends blind against every attack; `on_hit` skips misses, for fewer waits.",
    choices=("always", "on_hit"),
)
DEFENCES = Option(
    "defences",
    "strict",
    "With `even`, Dodge's −1 is on one die, and Dodge and Parry win a tie with the lower total.",
    choices=("strict", "even"),
)
_DAMAGE_TRIGGERS: tuple[Attribute, ...] = ("Str", "For")
TRIGGERS: dict[Attribute, str] = {
    **dict.fromkeys(_DAMAGE_TRIGGERS, "+1 damage"),
    "Agi": "1 second sooner",
    "Dex": "+1 quality",
    "Ins": "+1 to defences while pending",
}


class Defence(StrEnum):
    DODGE = "Dodge"
    PARRY = "Parry"
    BLOCK = "Block"
    TAKE_IT = "Take it"


class Outcome(StrEnum):
    MISS = "miss"
    STOPPED = "stopped"
    HIT = "hit"


@dataclass(slots=True)
class Blow:
    """One weapon's attack. Its roll is secret until it lands."""

    roll: Roll
    damage: int
    rerolled: int | None = None
    """In a secondary attack, the place of the one new die."""
    defence: Defence | None = None
    parry_with: str | None = None
    reach: int | None = None
    """None if distance did not bind its attacker when it was announced."""

    @property
    def weapon(self) -> str:
        return self.roll.skill.name

    def showing(self, face: int) -> list[Attribute]:
        """The attributes whose dice show this face, leaving out dice that were reused."""
        if self.rerolled is None:
            return self.roll.showing(face)
        new = self.roll.faces[self.rerolled] == face
        return [self.roll.skill.attributes[self.rerolled]] if new else []

    @property
    def result(self) -> Result:
        """Dexterity raises the quality of a hit, never of a miss."""
        result = self.roll.result
        lucky = result.success and result.ones
        return result.raised(self.showing(1).count("Dex")) if lucky else result

    def total_damage(self) -> tuple[int, str]:
        """The total, and its working."""
        doubled = self.roll.faces.count(1) == 3
        extras = [f"1 {one}" for one in self.showing(1) if one in _DAMAGE_TRIGGERS]
        total = self.damage * (2 if doubled else 1) + len(extras)
        terms = " + ".join([f"{self.damage} × 2" if doubled else str(self.damage), *extras])
        return total, f"**{total} damage**" + (f" ({terms})" if total != self.damage else "")

    def worst_damage(self) -> int:
        """What three 1s would do. The real faces are secret, so they play no part."""
        return 2 * self.damage + sum(one in _DAMAGE_TRIGGERS for one in self.roll.skill.attributes)


def decide(attack: Result, how: Defence, defence: Result | None, even: bool = False) -> Outcome:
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
    wins_tie = how is Defence.BLOCK or (even and defence.total < attack.total)
    to_beat = attack.quality - 1 if wins_tie else attack.quality
    return Outcome.STOPPED if defence.quality > to_beat else Outcome.HIT
