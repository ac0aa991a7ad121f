"""The two stored halves of a sheet."""

from typing import Annotated

from pydantic import Field

from bot.engine import Model
from bot.systems.efe.sheet import abilities, tables
from bot.systems.efe.sheet.abilities import MAX_ABILITIES, CustomThreshold, Feature, Gear, Special
from bot.systems.efe.sheet.statuses import MAX_STATUSES, Status
from bot.systems.efe.sheet.tables import Garments, Rating, Resource, Threshold

Points = Annotated[int, Field(ge=0, le=tables.MAX_RATING)]
Current = Annotated[int, Field(ge=0, le=tables.MAX_AMOUNT)]
Uses = Annotated[int, Field(ge=0, le=abilities.MAX_USES)]
MAX_WRITTEN_OFF = 24


class Build(Model):
    level: int = Field(default=1, ge=1, le=tables.MAX_LEVEL)
    power: Points = 0
    speed: Points = 0
    health: int = Field(default=1, ge=1, le=tables.MAX_RATING)
    defense: Points = 0
    will: Points = 0
    magic: Points = 0
    garments: Garments = Garments.CASUAL
    features: list[Feature] = Field(default=[], max_length=MAX_ABILITIES)
    specials: list[Special] = Field(default=[], max_length=MAX_ABILITIES)
    gear: list[Gear] = Field(default=[], max_length=MAX_ABILITIES)
    thresholds: list[Threshold] = Field(default=[], max_length=len(Threshold))

    def rating(self, rating: Rating) -> int:
        return int(getattr(self, rating.lower()))

    def bonus(self, rating: Rating) -> int:
        return tables.fifth(self.rating(rating))

    @property
    def unspent(self) -> int:
        return tables.rating_points(self.level) - sum(map(self.rating, Rating))

    @property
    def movement(self) -> int:
        return 3 + self.bonus(Rating.SPEED) + self.garments.movement

    def maximum(self, resource: Resource) -> int:
        breath = 30 + self.level if Threshold.EVEN_BREATHING in self.thresholds else 0
        return {
            Resource.HP: self.health * self.garments.hp + breath,
            Resource.SHIELD: self.bonus(Rating.DEFENSE) * self.garments.shield,
            Resource.SKP: self.will,
            Resource.SP: self.magic,
            Resource.SPECIAL: 1,
        }[resource]


class Condition(Model):
    # A pool that is not given starts above any maximum, and is fitted down to full.
    hp: Current = tables.MAX_AMOUNT
    shield: Current = tables.MAX_AMOUNT
    skp: Current = tables.MAX_AMOUNT
    sp: Current = tables.MAX_AMOUNT
    special: int = Field(default=0, ge=0, le=1)
    statuses: list[Status] = Field(default=[], max_length=MAX_STATUSES)
    used: dict[str, Uses] = {}
    """Uses spent, by the name of the Feature, Special, Gear or Threshold."""
    custom_thresholds: list[CustomThreshold] = Field(default=[], max_length=MAX_ABILITIES)
    """Here because the Judge may approve one in a fight, which writes back the condition alone."""
    written_off: dict[str, Uses] = Field(default={}, max_length=MAX_WRITTEN_OFF)
    """Uses spent, since the last rest, on what was then removed or given fewer."""
    fresh: bool = False
    """Has yet to fight."""
    suspended: list[str] = Field(default=[], max_length=2 * MAX_STATUSES)
    """The titles of immunities that do nothing in this fight until the Judge allows them."""

    def abilities_of(self, build: Build) -> list[Feature | Special | Gear | CustomThreshold]:
        return [*build.features, *build.specials, *build.gear, *self.custom_thresholds]
