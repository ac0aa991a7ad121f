"""What players write for themselves: Features, Specials, Gear and custom Thresholds."""

from typing import ClassVar, Self

from pydantic import Field, field_validator, model_validator

from bot.engine import Model
from bot.engine.grid import MAX_SIDE
from bot.systems.efe.sheet.statuses import HELPFUL, Amount, Source, StatusName, new_status
from bot.systems.efe.sheet.tables import DEFAULT_DIE, EFFECT_DICE, MAX_ROUNDS, Effect, Rating, Word
from bot.text import MAX_NAME, bold, escape, plural

MAX_ABILITIES = 6
"""Of each kind on one sheet, whatever its level."""
MAX_TEXT = 200
MAX_COST = 20
MAX_BONUS = 20
MAX_MOMENTUM = 5
MAX_USES = 99
MAX_REACH = MAX_SIDE
GEAR_USES = 3


class Trigger(Word):
    INTENTION = "intention", "as an Intention"
    CONTINUATION = "continuation", "as a Continuation"
    RESPONSE = "response", "as a Response"
    CRITICAL = "critical", "on a Critical"
    FREE = "free", "at any time"
    PASSIVE = "passive", "always on"

    def __init__(self, word: str, when: str) -> None:
        self.when = when


class Theme(Word):
    PHYSICAL = "physical"
    MAGICAL = "magical"


class GearKind(Word):
    CONSUMABLE = "Consumable"
    REUSABLE = "Reusable"
    PASSIVE = "Passive"
    SIGNATURE = "Signature"


class Ability(Model):
    noun: ClassVar[str]

    name: str = Field(min_length=1, max_length=MAX_NAME)
    text: str = Field(default="", max_length=MAX_TEXT)
    trigger: Trigger = Trigger.INTENTION
    theme: Theme = Theme.PHYSICAL
    cost: int = Field(default=0, ge=0, le=MAX_COST)
    sustained: bool = False
    rating: Rating | None = None
    bonus: int = Field(default=0, ge=0, le=MAX_BONUS)
    momentum: int = Field(default=0, ge=0, le=MAX_MOMENTUM)
    die: int | None = None
    effect: Effect = Effect.NONE
    source: Source = ""
    status: StatusName | None = None
    amount: Amount = 1
    rounds: int | None = Field(default=None, ge=1, le=MAX_ROUNDS)
    uses: int | None = Field(default=None, ge=1, le=MAX_USES)
    reach: int | None = Field(default=None, ge=1, le=MAX_REACH, exclude_if=lambda far: far is None)
    """In spaces. None is left out of a dump, whose digest `/sheet undo` compares."""

    @field_validator("die")
    @classmethod
    def _is_an_effect_die(cls, die: int | None) -> int | None:
        if die is not None and die not in EFFECT_DICE:
            raise ValueError("die must be 4, 6, 8, 10 or 12")
        return die

    @property
    def harmful(self) -> bool:
        return self.effect is Effect.DAMAGE or self.status not in (None, *HELPFUL)

    @property
    def boosts(self) -> bool:
        """Its bonus holds for a while after it is used, instead of all the time."""
        return False

    def tags(self) -> list[str]:
        pool = "SP" if self.theme is Theme.MAGICAL else "SkP"
        doubling = ", doubling" if self.sustained else ""
        return [f"{self.cost} {pool}{doubling}"] if self.cost else []

    def summary(self, used: int = 0) -> str:
        parts = [self.trigger.when, *self.tags()]
        if self.effect is not Effect.NONE:
            words = (f"d{self.die or DEFAULT_DIE}", escape(self.source), self.effect)
            parts.append(" ".join(filter(None, words)))
        if self.status is StatusName.BURNING:
            parts.append(self.status)
        elif self.status:
            parts.append(new_status(self.status, self.source, self.amount).title)
        if self.rating:
            parts.append(f"+{self.bonus} {self.rating}" if self.bonus else self.rating)
        if self.momentum:
            parts.append(f"Momentum {self.momentum}")
        if self.rounds:
            parts.append(plural(self.rounds, "round"))
        if self.reach:
            parts.append(f"Reach {self.reach}")
        if self.uses:
            parts.append(f"Uses {self.uses - used}/{self.uses}")
        return " · ".join(parts)

    def describe(self, used: int = 0) -> str:
        words = f"\n“{escape(self.text)}”" if self.text else ""
        return f"{bold(self.name)}: {self.summary(used)}{words}"


class Feature(Ability):
    noun = "Feature"

    cost: int = Field(default=1, ge=0, le=MAX_COST)
    equipped: bool = True

    def tags(self) -> list[str]:
        return super().tags() + ([] if self.equipped else ["not equipped"])


class Giftable(Ability):
    gift: bool = False
    """From the Judge, so outside the level's allowance."""

    def tags(self) -> list[str]:
        return super().tags() + (["from the Judge"] if self.gift else [])


class Special(Giftable):
    noun = "Special"

    @property
    def boosts(self) -> bool:
        return True

    def tags(self) -> list[str]:
        return ["1 Special Point", *super().tags()]


class Gear(Giftable):
    noun = "Gear"

    kind: GearKind = GearKind.REUSABLE

    @model_validator(mode="after")
    def _limit_by_default(self) -> Self:
        """For a file typed by hand. Stored Gear with no limit says so, with `uses` null."""
        if "uses" not in self.model_fields_set:
            self.uses = self.usual_uses
        return self

    @property
    def usual_uses(self) -> int | None:
        if self.kind is GearKind.PASSIVE or self.trigger is Trigger.PASSIVE:
            return None
        return 1 if self.kind is GearKind.CONSUMABLE else GEAR_USES

    @property
    def boosts(self) -> bool:
        return self.kind is GearKind.CONSUMABLE

    def tags(self) -> list[str]:
        return [self.kind, *super().tags()]


class CustomThreshold(Ability):
    noun = "Threshold"

    trigger: Trigger = Trigger.FREE
