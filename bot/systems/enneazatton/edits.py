"""Making a character, and changing one between blows: training, gear and rest."""

from bot.engine import Creation, Edit, EditContext
from bot.errors import Refusal
from bot.systems.enneazatton import fields, limits
from bot.systems.enneazatton.sheet import STARTING_WEAPON, Build, Character, Condition, Weapon
from bot.systems.enneazatton.skills import (
    ATTRIBUTES,
    FIGHTING_SKILLS,
    SKILLS,
    Attribute,
    read_trio,
)
from bot.text import bold, clean_name, fold, plural, whole_number

MAX_DAYS = 3650
_NONE = ("none", "default")


class Create(Creation[Character]):
    strength: int = 3
    agility: int = 3
    dexterity: int = 3
    fortitude: int = 3
    instinct: int = 3
    logic: int = 3
    empathy: int = 3
    willpower: int = 3
    hp: int = 10

    def make(self, context: EditContext) -> Character:
        most = limits.RATING if context.npc else limits.STARTING_RATING
        for name in ATTRIBUTES.values():
            whole_number(str(getattr(self, name.lower())), name, 1, most)
        whole_number(str(self.hp), "HP", 1, limits.HP)
        return Character(build=Build(**self.model_dump()), condition=Condition())


class Train(Edit[Character]):
    """With `attributes` it adds a skill, or changes what Weapons, Dodge or Shields roll."""

    skill: str
    points: int
    attributes: str | None = None

    def apply(self, sheet: Character, context: EditContext) -> str:
        if self.attributes is None:
            return fields.train(self._known(sheet), sheet, str(self.points))
        spellings = {fold(spelling): name for spelling, name in sheet.skill_names().items()}
        spellings |= {"weapon": "Weapons", "shield": "Shields"}
        name = spellings.get(fold(self.skill)) or clean_name(self.skill, "skill's name")
        if name in SKILLS and name not in FIGHTING_SKILLS:
            raise Refusal(
                f"{name} always rolls {'/'.join(SKILLS[name])}. "
                "Leave out `attributes`, or give your own skill a new name."
            )
        trio = None if fold(self.attributes) in _NONE else read_trio(self.attributes)
        skills = sheet.build.skills
        if not sheet.has_skill(name) and fold(name) in spellings:
            sheet.find_weapon(name).attributes = trio
        elif trio is not None:
            if name not in skills and len(skills) >= limits.OWN_SKILLS:
                raise Refusal(
                    f"A sheet holds at most {limits.OWN_SKILLS} skills of its own. "
                    "`attributes:none` removes one."
                )
            skills[name] = trio
        elif name in FIGHTING_SKILLS:
            skills.pop(name, None)
        else:
            if skills.pop(name, None) is None:
                raise Refusal(f"There is no added skill called {bold(name)} to remove.")
            sheet.build.training.pop(name, None)
            return f"the skill {bold(name)} is removed"
        return fields.train(name, sheet, str(self.points))

    def _known(self, sheet: Character) -> str:
        try:
            return sheet.find_skill(self.skill)
        except Refusal as refusal:
            raise Refusal(f"{refusal} To add a new skill, give its `attributes`.") from None


class SetWeapon(Edit[Character]):
    """Adds or changes a weapon. Damage 0 removes it."""

    name: str
    damage: int
    attributes: str | None = None

    def apply(self, sheet: Character, context: EditContext) -> str:
        whole_number(str(self.damage), "Damage", 0, limits.DAMAGE)
        if self.damage == 0:
            return self._remove(sheet)
        name, weapons = clean_name(self.name, "weapon's name"), sheet.build.weapons
        weapon = next((held for held in weapons if fold(held.name) == fold(name)), None)
        note = ""
        if weapon is None:
            if weapons == [STARTING_WEAPON]:
                weapons.clear()
                note = ", in place of the basic weapon"
            if len(weapons) >= limits.WEAPONS:
                raise Refusal(
                    f"A sheet holds at most {limits.WEAPONS} weapons. `damage:0` removes one."
                )
            weapons.append(weapon := Weapon(name=name, damage=self.damage))
        weapon.damage = self.damage
        if self.attributes is not None:
            plain = fold(self.attributes) in _NONE
            weapon.attributes = None if plain else read_trio(self.attributes)
        return sheet.describe_weapon(weapon) + note

    def _remove(self, sheet: Character) -> str:
        weapon = sheet.find_weapon(self.name)
        if len(sheet.build.weapons) == 1:
            raise Refusal(
                "A character keeps at least one weapon, if only fists. Add another first."
            )
        sheet.build.weapons.remove(weapon)
        return f"{bold(weapon.name)} is removed"


class SetShield(Edit[Character]):
    value: int

    def apply(self, sheet: Character, context: EditContext) -> str:
        return fields.change(sheet, "Shield", str(self.value))


class Recover(Edit[Character]):
    days: int

    def apply(self, sheet: Character, context: EditContext) -> str:
        whole_number(str(self.days), "Days", 1, MAX_DAYS)
        if context.fighting:
            raise Refusal("Nobody rests for days in mid-fight. Recover once the encounter is over.")
        if sheet.dead:
            raise Refusal("The dead do not recover. If the table allows it, `/sheet set` their HP.")
        if sheet.dying:
            raise Refusal(
                "The dying cannot rest until the GM has settled their death dice. "
                "If they were saved, say so with `/sheet set field:Death dice value:stable`."
            )
        before = sheet.model_copy(deep=True)
        for _ in range(self.days):
            _rest_one_day(sheet)
        return f"{plural(self.days, 'day')} of rest. {_gains(before, sheet)}"


def _days_for_next_point(sheet: Character, attribute: Attribute) -> int:
    return max(1, sheet.current(attribute) + 1)


def _rest_one_day(sheet: Character) -> None:
    condition = sheet.condition
    condition.hp = sheet.hp.current + sheet.rating("For")
    for attribute in condition.drained:
        days = condition.rested.pop(attribute, 0) + 1
        if days >= _days_for_next_point(sheet, attribute):
            condition.drained[attribute] -= 1
        else:
            condition.rested[attribute] = days
    sheet.fit_condition()


def _gains(before: Character, after: Character) -> str:
    lines = [f"{after.hp} (+{after.hp.current - before.hp.current})"]
    if before.down:
        lines.append("Still down." if after.down else "Back on their feet.")
    for attribute in before.condition.drained:
        line = f"{attribute} {before.current(attribute)} → {after.current(attribute)}"
        if attribute in after.condition.drained:
            left = _days_for_next_point(after, attribute) - after.condition.rested.get(attribute, 0)
            line += f", next point in {plural(left, 'day')}"
        lines.append(line)
    return "\n".join(lines)
