"""A character's numbers: attributes, training, gear, health and stamina."""

from collections.abc import Callable, Mapping
from functools import cache
from operator import attrgetter
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from bot.engine import Model, Pool, Sheet
from bot.errors import Refusal
from bot.systems.enneazatton import limits, skills
from bot.systems.enneazatton.rolls import Skill
from bot.systems.enneazatton.skills import ATTRIBUTES, SKILLS, Attribute, Trio, book_spelling
from bot.text import MAX_NAME, find, find_value, plural

Rating = Annotated[int, Field(ge=1, le=limits.RATING)]
Points = Annotated[int, Field(ge=0, le=limits.POINTS)]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
SkillName = Annotated[Name, AfterValidator(book_spelling)]


class Weapon(Model):
    name: Name
    damage: int = Field(3, ge=1, le=limits.DAMAGE)
    attributes: Trio | None = None
    """None follows the Weapons skill."""
    points: Points = 0
    """Training in this weapon alone."""
    # Left out at 1, because undo knows a sheet by the digest of its dump.
    reach: int = Field(1, ge=1, le=limits.REACH, exclude_if=lambda metres: metres == 1)


BUILD_FIELDS = {short: long.lower() for short, long in ATTRIBUTES.items()}
STARTING_WEAPON = Weapon(name="Basic weapon", damage=3)


class Build(Model):
    strength: Rating = 3
    agility: Rating = 3
    dexterity: Rating = 3
    fortitude: Rating = 3
    instinct: Rating = 3
    logic: Rating = 3
    empathy: Rating = 3
    willpower: Rating = 3
    hp: int = Field(10, ge=1, le=limits.HP)
    weapons: list[Weapon] = Field([STARTING_WEAPON], min_length=1, max_length=limits.WEAPONS)
    """The main weapon first."""
    shield: int = Field(0, ge=0, le=limits.DAMAGE)
    training: dict[SkillName, Points] = Field({}, max_length=len(SKILLS) + limits.OWN_SKILLS)
    skills: dict[SkillName, Trio] = Field({}, max_length=limits.OWN_SKILLS)
    """The table's own skills, and new attributes for Weapons, Dodge or Shields."""


class Condition(Model):
    hp: int | None = Field(None, ge=-limits.HP, le=limits.HP)
    """None is unhurt."""
    stamina: int | None = Field(None, ge=0, le=2 * limits.RATING)
    """None is what a fight starts with."""
    death_dice: int | None = Field(None, ge=0, le=limits.STABLE)
    """Only at 0 HP or less: 0 is dead, 4 is stable."""
    drained: dict[Attribute, Annotated[int, Field(ge=0, le=2 * limits.RATING)]] = {}
    rested: dict[Attribute, Annotated[int, Field(ge=0, le=limits.RATING)]] = {}
    """Days already spent on regaining the next point."""


@cache
def _bases(attributes: Trio) -> Callable[[Build], Any]:
    return attrgetter(*(BUILD_FIELDS[attribute] for attribute in attributes))


class Character(Sheet[Build, Condition]):
    def base(self, attribute: Attribute) -> int:
        return int(getattr(self.build, BUILD_FIELDS[attribute]))

    def current(self, attribute: Attribute) -> int:
        return self.base(attribute) - self.condition.drained.get(attribute, 0)

    def rating(self, attribute: Attribute) -> int:
        """What counts in play: below 0 is as 0."""
        return max(0, self.current(attribute))

    @property
    def hp(self) -> Pool:
        return Pool("HP", self.hp_left, self.build.hp)

    @property
    def hp_left(self) -> int:
        left = self.condition.hp
        return self.build.hp if left is None else left

    @hp_left.setter
    def hp_left(self, hp: int) -> None:
        """At 0 or less, dying starts afresh."""
        if hp > self.build.hp:
            raise Refusal(f"HP cannot pass its maximum of {self.build.hp}. Raise `Max HP` first.")
        self.condition.hp, self.condition.death_dice = max(-limits.HP, hp), None
        self.fit_condition()

    @property
    def stamina(self) -> Pool:
        return Pool("Stamina", self.stamina_left, self.max_stamina)

    @property
    def max_stamina(self) -> int:
        if self.condition.drained:
            return self.rating("For") + self.rating("Wil")
        return self.build.fortitude + self.build.willpower

    @property
    def stamina_left(self) -> int:
        left = self.condition.stamina  # `fit_condition` keeps it within the maximum.
        return min(self.max_stamina, self.rating("Agi")) if left is None else left

    @stamina_left.setter
    def stamina_left(self, stamina: int) -> None:
        self.condition.stamina = stamina

    def gain_stamina(self, amount: int) -> None:
        stamina = self.stamina_left + amount
        # Past the model's own assignment, which costs more than the rest of a breath.
        vars(self.condition)["stamina"] = (
            min(self.max_stamina, stamina) if amount > 0 else max(0, stamina)
        )

    @property
    def down(self) -> bool:
        hp = self.condition.hp
        return hp is not None and hp <= 0

    @property
    def dead(self) -> bool:
        return self.condition.death_dice == 0

    @property
    def dying(self) -> bool:
        return 0 < (self.condition.death_dice or 0) < limits.STABLE

    @property
    def health(self) -> str:
        """In one word, with no number."""
        if not self.down:
            return "standing"
        return "dead" if self.dead else "dying" if self.dying else "stable"

    def describe_health(self) -> str:
        dice = plural(self.condition.death_dice or 0, "death die", "death dice")
        return f"dying, with {dice}" if self.dying else self.health

    def skill_names(self) -> Mapping[str, str]:
        """Each spelling of everything that can be rolled by name, weapons included."""
        own = [*self.build.skills, *(weapon.name for weapon in self.build.weapons)]
        return {n: n for n in own if book_spelling(n) not in SKILLS} | skills.SKILL_SPELLINGS

    def find_skill(self, typed: str) -> str:
        return find_value(typed, self.skill_names(), "skill")

    def find_weapon(self, typed: str) -> Weapon:
        return find(typed, self.build.weapons, "weapon", lambda weapon: weapon.name)

    def require_in_hand(self, name: str) -> None:
        """Only a fight takes a weapon out of hand."""

    def has_skill(self, name: str) -> bool:
        return name in SKILLS or name in self.build.skills

    def skill(self, name: str) -> Skill:
        if not self.has_skill(name):
            return self.weapon_skill(self.find_weapon(name))
        attributes = self.build.skills.get(name) or SKILLS[name]
        return self.skill_from(name, attributes, self.build.training.get(name, 0))

    def weapon_skill(self, weapon: Weapon) -> Skill:
        build = self.build
        general = build.skills.get(skills.WEAPONS) or SKILLS[skills.WEAPONS]
        points = max(weapon.points, build.training.get(skills.WEAPONS, 0))
        return self.skill_from(weapon.name, weapon.attributes or general, points)

    def skill_from(self, name: str, attributes: Trio, points: int = 0) -> Skill:
        if not self.condition.drained:
            return Skill(name, attributes, _bases(attributes)(self.build), points)
        first, second, third = map(self.rating, attributes)
        return Skill(name, attributes, (first, second, third), points)

    def fit_condition(self) -> None:
        condition = self.condition
        if condition.hp is not None and condition.hp >= self.build.hp:
            condition.hp = None
        if condition.stamina is not None:
            condition.stamina = min(condition.stamina, self.max_stamina)
        if not self.down:
            condition.death_dice = None
        elif condition.death_dice is None:
            condition.death_dice = max(0, limits.DEATH_DICE - abs(self.hp_left) // 2)
        if condition.drained or condition.rested:
            drained, rested = condition.drained.items(), condition.rested.items()
            condition.drained = {name: points for name, points in drained if points}
            condition.rested = {name: n for name, n in rested if n and name in condition.drained}
