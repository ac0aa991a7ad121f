"""Three dice, each against its own attribute."""

from typing import NamedTuple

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
    modifiers: dict[str, int] = {}
    """By name. Each shifts all three attributes."""

    @property
    def targets(self) -> list[int]:
        return [max(0, rating + sum(self.modifiers.values())) for rating in self.ratings]

    def modified(self, reason: str, amount: int) -> "Skill":
        modifiers = {**self.modifiers, reason: amount} if amount else self.modifiers
        return self.model_copy(update={"modifiers": modifiers})

    def roll(self, dice: DiceSource, needed: int) -> "Roll":
        return Roll(skill=self, faces=(dice.roll(6), dice.roll(6), dice.roll(6)), needed=needed)


class Result(NamedTuple):
    """All that matters of a roll when it meets another."""

    success: bool
    quality: int
    ones: int
    sixes: int

    def raised(self, bonus: int) -> "Result":
        return self._replace(quality=self.quality + bonus)


class Roll(Model):
    skill: Skill
    faces: tuple[int, int, int]
    """Natural faces, before training."""
    needed: int

    @property
    def _highest_passing(self) -> list[int]:
        """A 1 always passes and a 6 never does."""
        return [min(5, max(1, target)) for target in self.skill.targets]

    @property
    def adjusted(self) -> list[int]:
        """Training goes to the dice nearest to passing, which passes the most."""
        faces, limits, points = list(self.faces), self._highest_passing, self.skill.points
        if faces.count(1) >= 2 or faces.count(6) >= 2:
            return faces
        for gap, die in sorted((faces[die] - limits[die], die) for die in range(3)):
            if 0 < gap <= points:
                faces[die] -= gap
                points -= gap
        return faces

    @property
    def passes(self) -> list[bool]:
        pairs = zip(self.adjusted, self._highest_passing, strict=True)
        return [face <= limit for face, limit in pairs]

    @property
    def result(self) -> Result:
        ones, sixes = self.faces.count(1), self.faces.count(6)
        quality = 3 if ones >= 2 else 0 if sixes >= 2 else sum(self.passes)
        return Result(quality >= self.needed, quality, ones, sixes)

    def showing(self, face: int) -> list[Attribute]:
        """The attributes whose dice show this natural face."""
        pairs = zip(self.skill.attributes, self.faces, strict=True)
        return [attribute for attribute, natural in pairs if natural == face]

    def working(self) -> str:
        """Two lines: the faces and the outcome, then each die against its attribute."""
        skill = self.skill
        notes = [f"{why} {amount:+}".replace("-", "−") for why, amount in skill.modifiers.items()]
        notes += [f"training {skill.points}"] if skill.points else []
        name = escape(skill.name) + (f" ({', '.join(notes)})" if notes else "")
        faces = ", ".join(map(str, self.faces))
        dice = " · ".join(self._die(die) for die in range(3))
        return f"🎲 {name}: {faces} → {self._verdict()}\n-# ↳ {dice}"

    def _die(self, die: int) -> str:
        natural, adjusted = self.faces[die], self.adjusted[die]
        face = str(natural) if natural == adjusted else f"{natural}→{adjusted}"
        mark = "✓" if self.passes[die] else "✗"
        return f"{face} vs {self.skill.attributes[die]} {self.skill.targets[die]} {mark}"

    def _verdict(self) -> str:
        result = self.result
        word = "success" if result.success else "failure"
        run = max(result.ones, result.sixes)
        if run < 2:
            needed = "" if self.needed == DICE_NEEDED.default else f" ({self.needed} needed)"
            return f"**{word.capitalize()}**, quality {result.quality}{needed}"
        critical = f"{'double' if run == 2 else 'triple'} {1 if result.success else 6}"
        return f"**Critical {word}** ({critical}), quality {result.quality}"


def flags(benefits: list[Attribute], setbacks: list[Attribute]) -> list[str]:
    """What the GM may make of the natural 1s and 6s."""
    kinds = (("✨ Benefit", benefits), ("⚠️ Setback", setbacks))
    return [f"{label}: {', '.join(attributes)}" for label, attributes in kinds if attributes]
