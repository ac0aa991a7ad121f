"""Making a character, and changing one: training, gear and rest."""

from typing import Annotated

from bot.engine import Creation, Edit, EditContext, Param, Suggestion
from bot.errors import Refusal
from bot.systems.enneazatton import gear, limits, odds, skills
from bot.systems.enneazatton.character import STARTING_WEAPON, Build, Condition, Weapon
from bot.systems.enneazatton.sheet import EnneaSheet
from bot.systems.enneazatton.skills import ATTRIBUTES, FIGHTING_SKILLS, SKILLS, Attribute, Trio
from bot.systems.enneazatton.state import EnneaScene, EnneaSeat
from bot.text import bold, clean_name, fold, plural, whole_number

_TRIOS = ("Str/Agi/Ins", "Dex/Agi/Ins", "Str/Str/For", "Dex/Dex/Ins", "none")
_POINTS = "0 to 15. Each lowers one die by 1, on every roll"
_SKILL_ROLLS = "For a new skill, or Weapons, Dodge or Shields: Str/Agi/Ins. none undoes it"
_DAMAGE = "1 to 99; 0 removes the weapon"
_WEAPON_ROLLS = "What it rolls, such as Dex/Agi/Ins, if not the same as your Weapons skill"
_REACH = "On a map: how many metres it reaches, as for a spear or a bow; 1 unless set"
_SHIELD = "The damage it stops for free; 0 is no shield"


def _rating(short: Attribute) -> Param:
    """The range is an NPC's. `make` holds a player to less."""
    text = f"{short}: 1 to {limits.STARTING_RATING}; 3 if left out"
    return Param(text, label=ATTRIBUTES[short], range=(1, limits.RATING))


class Create(Creation[EnneaSheet]):
    strength: Annotated[int, _rating("Str")] = 3
    agility: Annotated[int, _rating("Agi")] = 3
    dexterity: Annotated[int, _rating("Dex")] = 3
    fortitude: Annotated[int, _rating("For")] = 3
    instinct: Annotated[int, _rating("Ins")] = 3
    logic: Annotated[int, _rating("Log")] = 3
    empathy: Annotated[int, _rating("Emp")] = 3
    willpower: Annotated[int, _rating("Wil")] = 3
    hp: Annotated[int, Param("Hit points; 10 if left out", label="HP", range=(1, limits.HP))] = 10

    def make(self, context: EditContext) -> EnneaSheet:
        most = limits.RATING if context.npc else limits.STARTING_RATING
        for name in ATTRIBUTES.values():
            whole_number(str(getattr(self, name.lower())), name, 1, most)
        return EnneaSheet(build=Build(**self.model_dump()), condition=Condition())


def _trio_or_none(text: str) -> Trio | None:
    return None if fold(text) in ("none", "default") else skills.read_trio(text)


def _suggest_trainable(scene: EnneaScene, actor: EnneaSeat) -> list[Suggestion]:
    return [s for s in odds.suggest_skills(scene, actor) if s.value not in skills.GENERAL_SKILLS]


class Train(Edit[EnneaSheet]):
    """With `attributes` it adds a skill, or changes what Weapons, Dodge or Shields roll."""

    skill: Annotated[str, Param("A skill, or one of your weapons", suggest=_suggest_trainable)]
    points: Annotated[int, Param(_POINTS, label="Training", range=(0, limits.POINTS))]
    attributes: Annotated[str | None, Param(_SKILL_ROLLS, suggest=_TRIOS)] = None

    def apply(self, sheet: EnneaSheet, context: EditContext) -> str:
        if self.attributes is None:
            return sheet.train(self._known(sheet), str(self.points))
        spellings = {fold(spelling): name for spelling, name in sheet.skill_names().items()}
        spellings |= {"weapon": "Weapons", "shield": "Shields"}
        name = spellings.get(fold(self.skill)) or clean_name(self.skill, "skill's name")
        if name in SKILLS and name not in FIGHTING_SKILLS:
            raise Refusal(
                f"{name} always rolls {'/'.join(SKILLS[name])}. "
                "Leave out `attributes`, or give your own skill a new name."
            )
        trio, own = _trio_or_none(self.attributes), sheet.build.skills
        if not sheet.has_skill(name) and fold(name) in spellings:
            sheet.find_weapon(name).attributes = trio
        elif trio is not None:
            if name not in own and len(own) >= limits.OWN_SKILLS:
                raise Refusal(
                    f"A sheet holds at most {limits.OWN_SKILLS} skills of its own. "
                    "`attributes:none` removes one."
                )
            own[name] = trio
        elif name in FIGHTING_SKILLS:
            own.pop(name, None)
        elif own.pop(name, None) is None:
            raise Refusal(f"There is no added skill called {bold(name)} to remove.")
        else:
            sheet.build.training.pop(name, None)
            return f"the skill {bold(name)} is removed"
        return sheet.train(name, str(self.points))

    def _known(self, sheet: EnneaSheet) -> str:
        try:
            return sheet.find_skill(self.skill)
        except Refusal as refusal:
            raise Refusal(f"{refusal} To add a new skill, give its `attributes`.") from None


class SetWeapon(Edit[EnneaSheet]):
    """Adds or changes a weapon. Damage 0 removes it."""

    name: Annotated[str, Param("Such as Sword", label="Weapon", suggest=gear.suggest_weapons)]
    damage: Annotated[int, Param(_DAMAGE, label="Damage", range=(0, limits.DAMAGE))]
    attributes: Annotated[str | None, Param(_WEAPON_ROLLS, suggest=_TRIOS)] = None
    reach: Annotated[int | None, Param(_REACH, label="Reach", range=(1, limits.REACH))] = None

    def apply(self, sheet: EnneaSheet, context: EditContext) -> str:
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
        weapon.damage, weapon.reach = self.damage, self.reach or weapon.reach
        if self.attributes is not None:
            weapon.attributes = _trio_or_none(self.attributes)
        return sheet.describe_weapon(weapon) + note

    def _remove(self, sheet: EnneaSheet) -> str:
        weapon = sheet.find_weapon(self.name)
        if len(sheet.build.weapons) == 1:
            raise Refusal(
                "A character keeps at least one weapon, if only fists. Add another first."
            )
        sheet.build.weapons.remove(weapon)
        return f"{bold(weapon.name)} is removed"


class SetShield(Edit[EnneaSheet]):
    value: Annotated[int, Param(_SHIELD, label="Shield", range=(0, limits.DAMAGE))]

    def apply(self, sheet: EnneaSheet, context: EditContext) -> str:
        return sheet.set_field("Shield", str(self.value), context)


class Recover(Edit[EnneaSheet]):
    days: Annotated[int, Param("How many days", label="Days", range=(1, 3650))]

    def apply(self, sheet: EnneaSheet, context: EditContext) -> str:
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


def _days_for_next_point(sheet: EnneaSheet, attribute: Attribute) -> int:
    return max(1, sheet.current(attribute) + 1)


def _rest_one_day(sheet: EnneaSheet) -> None:
    condition = sheet.condition
    condition.hp = sheet.hp_left + sheet.rating("For")
    for attribute in condition.drained:
        days = condition.rested.pop(attribute, 0) + 1
        if days >= _days_for_next_point(sheet, attribute):
            condition.drained[attribute] -= 1
        else:
            condition.rested[attribute] = days
    sheet.fit_condition()


def _gains(before: EnneaSheet, after: EnneaSheet) -> str:
    healed = after.hp.current - before.hp.current
    lines = [f"{after.hp} (+{healed})" if healed else str(after.hp)]
    if before.down:
        lines.append("Still down." if after.down else "Back on their feet.")
    for attribute in before.condition.drained:
        line = f"{attribute} {before.current(attribute)} → {after.current(attribute)}"
        if attribute in after.condition.drained:
            left = _days_for_next_point(after, attribute) - after.condition.rested.get(attribute, 0)
            line += f", next point in {plural(left, 'day')}"
        lines.append(line)
    return "\n".join(lines)
