"""Three dice, each against its own attribute."""

from typing import NamedTuple

from pydantic import Field

from bot.dice.source import DiceSource
from bot.engine import Model, Option
from bot.systems.enneazatton.skills import Attribute, Trio
from bot.text import escape

DICE_NEEDED = Option(
    "dice_needed", 2, "How many of the three dice must pass for a roll to succeed.", limits=(1, 3)
)
MAX_MODIFIER = 10


class Skill(Model):
    """What one character rolls against."""

    name: str
    attributes: Trio
    ratings: tuple[int, int, int]
    points: int = 0
    modifiers: dict[str, int] = Field(default_factory=dict)
    """By name. Each shifts all three attributes."""

    def __str__(self) -> str:
        return "/".join(self.attributes) + (f", training {self.points}" if self.points else "")

    @property
    def targets(self) -> list[int]:
        shift = sum(self.modifiers.values())
        return [max(0, rating + shift) for rating in self.ratings]

    def modified(self, reason: str, amount: int) -> "Skill":
        modifiers = {**self.modifiers, reason: amount}
        return self.model_copy(update={"modifiers": modifiers}) if amount else self

    def roll(self, dice: DiceSource, needed: int) -> "Roll":
        return Roll(skill=self, faces=(dice.roll(6), dice.roll(6), dice.roll(6)), needed=needed)


class Result(NamedTuple):
    """All that matters of a roll when it meets another."""

    success: bool
    quality: int
    ones: int
    sixes: int

    def raised(self, bonus: int) -> "Result":
        return self._replace(quality=self.quality + bonus) if bonus else self


class Roll(Model):
    skill: Skill
    faces: tuple[int, int, int]
    """Natural faces, before training."""
    needed: int

    def trained(self) -> list[tuple[int, bool]]:
        """Each face after training, and whether it passes. A 1 always does, and a 6 never."""
        limits = [min(5, max(1, target)) for target in self.skill.targets]
        faces, points = list(self.faces), self.skill.points
        if points and faces.count(1) < 2 and faces.count(6) < 2:
            # Spending on the dice nearest to passing passes the most.
            for gap, die in sorted((faces[die] - limits[die], die) for die in range(3)):
                if 0 < gap <= points:
                    faces[die] -= gap
                    points -= gap
        return [(face, face <= limit) for face, limit in zip(faces, limits, strict=True)]

    @property
    def result(self) -> Result:
        ones, sixes = self.faces.count(1), self.faces.count(6)
        quality = 3 if ones >= 2 else 0 if sixes >= 2 else sum(ok for _, ok in self.trained())
        return Result(quality >= self.needed, quality, ones, sixes)

    def showing(self, face: int) -> list[Attribute]:
        """The attributes whose dice show this natural face."""
        return [self.skill.attributes[die] for die in range(3) if self.faces[die] == face]

    def working(self) -> str:
        """Two lines: the faces and the outcome, then each die against its attribute."""
        skill, targets, dice = self.skill, self.skill.targets, []
        notes = [f"{why} {amount:+}".replace("-", "−") for why, amount in skill.modifiers.items()]
        notes += [f"training {skill.points}"] if skill.points else []
        name = escape(skill.name) + (f" ({', '.join(notes)})" if notes else "")
        for die, (face, passes) in enumerate(self.trained()):
            shown = face if face == self.faces[die] else f"{self.faces[die]}→{face}"
            mark = "✓" if passes else "✗"
            dice.append(f"{shown} vs {skill.attributes[die]} {targets[die]} {mark}")
        faces = ", ".join(map(str, self.faces))
        return f"{name}: {faces} → {self._verdict()}\n-# ↳ {' · '.join(dice)}"

    def _verdict(self) -> str:
        result = self.result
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
