"""A character: attributes, training and gear, and what has befallen them."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, Field

from bot.dice.names import Check, PlainPool
from bot.engine import EditContext, Model, Options, Pool, Section, Sheet
from bot.errors import Refusal
from bot.systems.enneazatton import checks, fields, limits
from bot.systems.enneazatton.rolls import Skill
from bot.systems.enneazatton.skills import (
    ATTRIBUTES,
    GENERAL_SKILLS,
    SKILL_SPELLINGS,
    SKILLS,
    TRAINED_SKILLS,
    WEAPONS,
    Attribute,
    Trio,
    book_spelling,
)
from bot.text import MAX_NAME, bold, clean_name, escape, find, find_value, fold, plural

Rating = Annotated[int, Field(ge=1, le=limits.RATING)]
Points = Annotated[int, Field(ge=0, le=limits.POINTS)]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
SkillName = Annotated[Name, AfterValidator(book_spelling)]

_SKILLS_PER_SECTION = 10
_WAYS_ON = {
    "dying": "The GM settles the dice, or `/sheet set field:Death dice` does",
    "stable": "`/ennea recover` heals",
    "dead": "`/sheet set field:HP` undoes that",
}


class Weapon(Model):
    name: Name
    damage: int = Field(3, ge=1, le=limits.DAMAGE)
    attributes: Trio | None = None
    """None follows the Weapons skill."""
    points: Points = 0
    """Training in this weapon alone."""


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


class Character(Sheet[Build, Condition]):
    def base(self, attribute: Attribute) -> int:
        return int(getattr(self.build, ATTRIBUTES[attribute].lower()))

    def current(self, attribute: Attribute) -> int:
        return self.base(attribute) - self.condition.drained.get(attribute, 0)

    def rating(self, attribute: Attribute) -> int:
        """What counts in play: below 0 is as 0."""
        return max(0, self.current(attribute))

    @property
    def hp(self) -> Pool:
        left = self.condition.hp
        return Pool("HP", self.build.hp if left is None else left, self.build.hp)

    @property
    def stamina(self) -> Pool:
        most, left = self.rating("For") + self.rating("Wil"), self.condition.stamina
        return Pool("Stamina", min(most, self.rating("Agi") if left is None else left), most)

    def gain_stamina(self, amount: int) -> None:
        stamina = self.stamina
        self.condition.stamina = max(0, min(stamina.maximum, stamina.current + amount))

    def set_hp(self, hp: int) -> None:
        """At 0 or less, dying starts afresh."""
        self.condition.hp, self.condition.death_dice = max(-limits.HP, hp), None
        self.fit_condition()

    @property
    def down(self) -> bool:
        return self.hp.current <= 0

    @property
    def dead(self) -> bool:
        return self.condition.death_dice == 0

    @property
    def dying(self) -> bool:
        return 0 < (self.condition.death_dice or 0) < limits.STABLE

    @property
    def fate(self) -> str:
        """In one word, with no number."""
        if not self.down:
            return "standing"
        return "dead" if self.dead else "dying" if self.dying else "stable"

    @property
    def plight(self) -> str:
        dice = plural(self.condition.death_dice or 0, "death die", "death dice")
        return f"dying, with {dice}" if self.dying else self.fate

    def skill_names(self) -> Mapping[str, str]:
        """Each spelling of everything that can be rolled by name, weapons included."""
        own = [*self.build.skills, *(weapon.name for weapon in self.build.weapons)]
        return {name: name for name in own if book_spelling(name) not in SKILLS} | SKILL_SPELLINGS

    def find_skill(self, typed: str) -> str:
        return find_value(typed, self.skill_names(), "skill")

    def find_weapon(self, typed: str) -> Weapon:
        return find(typed, self.build.weapons, "weapon", lambda weapon: weapon.name)

    def has_skill(self, name: str) -> bool:
        return name in SKILLS or name in self.build.skills

    def skill(self, name: str) -> Skill:
        if not self.has_skill(name):
            return self.weapon_skill(self.find_weapon(name))
        attributes = self.build.skills.get(name) or SKILLS[name]
        return self.against(name, attributes, self.build.training.get(name, 0))

    def weapon_skill(self, weapon: Weapon) -> Skill:
        general = self.skill(WEAPONS)
        attributes = weapon.attributes or general.attributes
        return self.against(weapon.name, attributes, max(weapon.points, general.points))

    def against(self, name: str, attributes: Trio, points: int = 0) -> Skill:
        first, second, third = map(self.rating, attributes)
        ratings = (first, second, third)
        return Skill(name=name, attributes=attributes, ratings=ratings, points=points)

    def pools(self) -> list[Pool]:
        return [self.hp, self.stamina]

    def sections(self) -> list[Section]:
        ratings = [self.describe_attribute(attribute) for attribute in ATTRIBUTES]
        gear = [self.describe_weapon(weapon) for weapon in self.build.weapons]
        gear.append(f"Shield {self.build.shield}" if self.build.shield else "No shield")
        names = sorted({*self.build.training, *self.build.skills})
        lines = [self.describe_skill(name) for name in names] or ["None yet: `/ennea train`"]
        sections = [Section("Condition", self._outlook())] if self.down else []
        sections += [
            Section("Attributes", f"{' · '.join(ratings[:4])}\n{' · '.join(ratings[4:])}"),
            Section("Gear", "\n".join(gear)),
        ]
        for start in range(0, len(lines), _SKILLS_PER_SECTION):
            page = "\n".join(lines[start : start + _SKILLS_PER_SECTION])
            sections.append(Section("More training" if start else "Training", page))
        return sections

    def _outlook(self) -> str:
        return f"{self.plight.capitalize()}. {_WAYS_ON[self.fate]}."

    def describe_attribute(self, attribute: Attribute) -> str:
        now, base = self.current(attribute), self.base(attribute)
        return f"{attribute} {now}" + (f" (drained from {base})" if now < base else "")

    def describe_skill(self, name: str) -> str:
        skill = self.skill(name)
        return f"{escape(name)} {skill.points} ({'/'.join(skill.attributes)})"

    def describe_weapon(self, weapon: Weapon) -> str:
        skill = self.weapon_skill(weapon)
        trained = f", training {skill.points}" if skill.points else ""
        return f"{bold(weapon.name)}: damage {weapon.damage}, {'/'.join(skill.attributes)}{trained}"

    def values(self) -> dict[str, int]:
        values = {pool.label: pool.current for pool in self.pools()}
        for short, long in ATTRIBUTES.items():
            values[short] = values[long] = self.rating(short)
        return values | {"Shield": self.build.shield}

    def field_names(self) -> list[str]:
        return fields.names(self)

    def set_field(self, field: str, value: str, context: EditContext) -> str:
        stamina = self.condition.stamina
        change = fields.change(self, field, value)
        if self.condition.stamina != stamina and not context.fighting:
            change += ". Joining a fight resets it to Agi."
        return change

    def check(self, pool: PlainPool | None, words: str, options: Options) -> Check | None:
        return checks.read_check(self, pool, words, options)

    def fit_condition(self) -> None:
        condition = self.condition
        if condition.hp is not None and condition.hp >= self.build.hp:
            condition.hp = None
        if condition.stamina is not None:
            condition.stamina = self.stamina.current
        if not self.down:
            condition.death_dice = None
        elif condition.death_dice is None:
            condition.death_dice = max(0, limits.DEATH_DICE - -self.hp.current // 2)
        condition.drained = {name: lost for name, lost in condition.drained.items() if lost}
        condition.rested = {
            name: days
            for name, days in condition.rested.items()
            if days and name in condition.drained
        }

    def check_limits(self, context: EditContext) -> None:
        build = self.build
        _require_distinct("weapons", [weapon.name for weapon in build.weapons])
        _require_distinct("skills", list(build.skills))
        for name in build.skills:
            if name in GENERAL_SKILLS or name in TRAINED_SKILLS:
                raise Refusal(f"`skills`: the attributes of {name} are fixed. Take it out.")
        for name in build.training:
            if name in GENERAL_SKILLS:
                raise Refusal(f"`training`: {name} is a general skill and cannot be trained.")
            if not self.has_skill(name):
                raise Refusal(f"`training`: {bold(name)} is no skill. List it under `skills` too.")


def _require_distinct(field: str, names: list[str]) -> None:
    folded = [fold(clean_name(name, f"name in `{field}`")) for name in names]
    for name, key in zip(names, folded, strict=True):
        if folded.count(key) > 1:
            raise Refusal(f"`{field}`: {bold(name)} is listed twice. Keep one.")
