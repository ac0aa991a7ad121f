"""Three dice, each against its own attribute."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from bot.dice.source import DiceSource
from bot.engine import Option
from bot.systems.enneazatton.skills import Attribute, Trio
from bot.text import escape

DICE_NEEDED = Option(
    "dice_needed", 2, "How many of the three dice must pass for a roll to succeed.", limits=(1, 3)
)
MAX_MODIFIER = 10


@dataclass(slots=True)
class Skill:
    """What one character rolls against."""

    name: str
    attributes: Trio
    ratings: tuple[int, int, int]
    points: int = 0
    modifiers: dict[str, int] = field(default_factory=dict)
    """By name. Each shifts all three attributes, unless `only_die` is set."""
    only_die: int | None = None

    def __str__(self) -> str:
        return "/".join(self.attributes) + (f", training {self.points}" if self.points else "")

    @property
    def targets(self) -> tuple[int, int, int]:
        if not (shift := self.modifiers and sum(self.modifiers.values())):
            return self.ratings
        targets = list(self.ratings)
        for die in (0, 1, 2) if self.only_die is None else (self.only_die,):
            targets[die] = max(0, targets[die] + shift)
        return targets[0], targets[1], targets[2]

    def modified(self, reason: str, amount: int, only_die: int | None = None) -> "Skill":
        if not amount:
            return self
        modifiers, die = {**self.modifiers, reason: amount}, self.only_die
        die = die if only_die is None else only_die
        return Skill(self.name, self.attributes, self.ratings, self.points, modifiers, die)

    def roll(self, dice: DiceSource, needed: int) -> "Roll":
        return Roll(self, (dice.roll(6), dice.roll(6), dice.roll(6)), needed)


class Result(NamedTuple):
    """What is compared when an attack meets a defence."""

    success: bool
    quality: int
    ones: int
    sixes: int
    total: int
    """Of the natural faces."""

    def raised(self, bonus: int) -> "Result":
        return self._replace(quality=self.quality + bonus) if bonus else self


@lru_cache(maxsize=4096)
def _read_dice(
    natural: tuple[int, ...], targets: tuple[int, ...], points: int, needed: int
) -> tuple[Result, list[int], list[bool]]:
    """The result, each face after training, and whether it passes. A 1 always does, a 6 never."""
    limits = [min(5, max(1, target)) for target in targets]
    faces, ones, sixes = list(natural), natural.count(1), natural.count(6)
    if points and ones < 2 and sixes < 2:
        # Spending on the dice nearest to passing passes the most.
        for gap, die in sorted((faces[die] - limits[die], die) for die in range(3)):
            if 0 < gap <= points:
                faces[die] -= gap
                points -= gap
    passes = [faces[die] <= limits[die] for die in range(3)]
    quality = 3 if ones >= 2 else 0 if sixes >= 2 else sum(passes)
    return Result(quality >= needed, quality, ones, sixes, sum(natural)), faces, passes


@dataclass(slots=True)
class Roll:
    skill: Skill
    faces: tuple[int, int, int]
    """Natural faces, before training."""
    needed: int

    @property
    def result(self) -> Result:
        return _read_dice(self.faces, self.skill.targets, self.skill.points, self.needed)[0]

    def showing(self, face: int) -> list[Attribute]:
        """The attributes whose dice show this natural face."""
        if face not in self.faces:
            return []
        return [self.skill.attributes[die] for die in range(3) if self.faces[die] == face]

    def working(self) -> str:
        """Two lines: the faces and the outcome, then each die against its attribute."""
        skill, natural, targets, dice = self.skill, self.faces, self.skill.targets, []
        result, faces, passes = _read_dice(natural, targets, skill.points, self.needed)
        notes = [f"{why} {amount:+}".replace("-", "−") for why, amount in skill.modifiers.items()]
        notes += [f"training {skill.points}"] if skill.points else []
        name = escape(skill.name) + (f" ({', '.join(notes)})" if notes else "")
        for die, attribute in enumerate(skill.attributes):
            face = faces[die] if faces[die] == natural[die] else f"{natural[die]}→{faces[die]}"
            dice.append(f"{face} vs {attribute} {targets[die]} {'✓' if passes[die] else '✗'}")
        rolled = ", ".join(map(str, natural))
        return f"{name}: {rolled} → {self._verdict(result)}\n-# ↳ {' · '.join(dice)}"

    def _verdict(self, result: Result) -> str:
        word = "success" if result.success else "failure"
        run = max(result.ones, result.sixes)
        if run < 2:
            needed = "" if self.needed == DICE_NEEDED.default else f" ({self.needed} needed)"
            return f"**{word.capitalize()}**, quality {result.quality}{needed}"
        critical = f"{'double' if run == 2 else 'triple'} {1 if result.success else 6}"
        return f"**Critical {word}** ({critical}), quality {result.quality}"


def benefits_and_setbacks(ones: list[Attribute], sixes: list[Attribute]) -> list[str]:
    """What the GM may make of the natural 1s and 6s."""
    kinds = (("✨ Benefit", ones), ("⚠️ Setback", sixes))
    return [f"{label}: {', '.join(attributes)}" for label, attributes in kinds if attributes]
