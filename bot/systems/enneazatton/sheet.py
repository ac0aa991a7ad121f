"""What `/sheet` shows of a character, and the fields that it sets."""

from functools import partial
from typing import Self

from bot.dice.names import Check, PlainPool
from bot.engine import EditContext, NumberField, Options, PoolField, Section, SheetField, TextField
from bot.errors import Refusal
from bot.systems.enneazatton import checks, limits, skills
from bot.systems.enneazatton.character import BUILD_FIELDS, Character, Weapon
from bot.systems.enneazatton.skills import ATTRIBUTES, GENERAL_SKILLS, Attribute
from bot.text import bold, clean_name, escape, fold, whole_number

SHIELD = "shield"
_SKILLS_PER_SECTION = 10
_ADVICE_WHEN_DOWN = {
    "dying": "The GM settles the dice, or `/sheet set field:Death dice` does",
    "stable": "`/ennea recover` heals",
    "dead": "`/sheet set field:HP` undoes that",
}


class EnneaSheet(Character):
    def sections(self) -> list[Section]:
        ratings = [self.describe_attribute(attribute) for attribute in ATTRIBUTES]
        gear = [self.describe_weapon(weapon) for weapon in self.build.weapons]
        gear.append(self.describe_shield())
        trained = map(self.skill, sorted({*self.build.training, *self.build.skills}))
        lines = [f"{escape(s.name)} {s.points} ({'/'.join(s.attributes)})" for s in trained]
        lines = lines or ["None yet"]
        sections = [
            Section("Attributes", f"{' · '.join(ratings[:4])}\n{' · '.join(ratings[4:])}"),
            Section("Gear", "\n".join(gear)),
        ]
        if self.down:
            health = f"{self.describe_health().capitalize()}. {_ADVICE_WHEN_DOWN[self.health]}."
            sections.insert(0, Section("Condition", health))
        for start in range(0, len(lines), _SKILLS_PER_SECTION):
            page = "\n".join(lines[start : start + _SKILLS_PER_SECTION])
            sections.append(Section("More training" if start else "Training", page))
        return sections

    def describe_attribute(self, attribute: Attribute) -> str:
        now, base = self.current(attribute), self.base(attribute)
        drained = f" (drained from {base})" if now < base else ""
        return f"{attribute} {now}{drained}" + (", counts as 0" if now < 0 else "")

    def describe_weapon(self, weapon: Weapon) -> str:
        reach = f", reach {weapon.reach} m" if weapon.reach > 1 else ""
        return f"{bold(weapon.name)}: damage {weapon.damage}{reach}, {self.weapon_skill(weapon)}"

    def describe_shield(self) -> str:
        return f"Shield {self.build.shield}" if self.build.shield else "No shield"

    def is_no_help(self, field: str, after: Self) -> bool:
        """A lower HP starts dying afresh, which can give death dice back."""
        regained = self.down and (after.condition.death_dice or 0) > (
            self.condition.death_dice or 0
        )
        return not regained and super().is_no_help(field, after)

    def values(self) -> dict[str, int]:
        ratings = {name: self.rating(short) for name, short in skills.ATTRIBUTE_SPELLINGS.items()}
        return {p.label: p.current for p in self.pools()} | ratings | {"Shield": self.build.shield}

    def check(self, pool: PlainPool | None, words: str, options: Options) -> Check | None:
        return checks.read_check(self, pool, words, options)

    def check_limits(self, context: EditContext) -> None:
        build = self.build
        _require_distinct("weapons", [weapon.name for weapon in build.weapons])
        _require_distinct("skills", list(build.skills))
        for name in build.skills:
            if name in GENERAL_SKILLS or name in skills.TRAINED_SKILLS:
                raise Refusal(f"`skills`: the attributes of {name} are fixed. Take it out.")
        for name in build.training:
            if name in GENERAL_SKILLS:
                raise Refusal(f"`training`: {name} is a general skill and cannot be trained.")
            if not self.has_skill(name):
                raise Refusal(f"`training`: {bold(name)} is no skill. List it under `skills` too.")

    def pool_fields(self) -> list[PoolField]:
        def describe(before: int, hp: int) -> str:
            health = f", {self.describe_health()}" if min(before, hp) <= 0 else ""
            return f"HP {before} → {hp}{health}"

        hp = PoolField("HP", self, "hp_left", -limits.HP, limits.HP, describe=describe)
        hp.maximum = self.build.hp
        return [hp, PoolField("Stamina", self, "stamina_left", 0, self.max_stamina)]

    def fields(self) -> list[SheetField]:
        (hp, stamina), build, weapon = self.pool_fields(), self.build, self.build.weapons[0]
        shield = NumberField("Shield", build, "shield", 0, limits.DAMAGE)
        shield.describe = lambda was, now: f"Shield {was or 'none'} → {now or 'none'}"
        damage = NumberField("Damage", weapon, "damage", 1, limits.DAMAGE)
        damage.describe = lambda was, now: f"{bold(weapon.name)}: damage {was} → {now}"
        most_hp = NumberField("Max HP", build, "hp", 1, limits.HP)
        death_dice = TextField("Death dice", self._set_death_dice)
        main_weapon = TextField("Main weapon", self._set_main_weapon)
        fields: list[SheetField] = [hp, most_hp, stamina, death_dice, shield, main_weapon, damage]
        for prefix, setter in (("", self._set_attribute), ("Base ", self._set_base)):
            for short, long in ATTRIBUTES.items():
                fields.append(TextField(prefix + long, partial(setter, short), (prefix + short,)))
        taken = {fold(name) for field in fields for name in (field.name, *field.aliases)}
        for name in sorted(set(self.skill_names().values()) - set(GENERAL_SKILLS)):
            if fold(name) not in taken:
                aliases = skills.OTHER_SPELLINGS.get(name, ())
                fields.append(TextField(name, partial(self.train, name), aliases))
        return fields

    def set_field(self, field: str, value: str, context: EditContext) -> str:
        _require_trainable(skills.book_spelling(field))
        stamina, change = self.condition.stamina, super().set_field(field, value, context)
        if self.condition.stamina != stamina and not context.fighting:
            change += ". Joining a fight resets it to Agi."
        return change

    def train(self, name: str, value: str) -> str:
        _require_trainable(name)
        points = whole_number(value, "Training", 0, limits.POINTS)
        if self.has_skill(name):
            before = self.build.training.pop(name, 0)
            if points:
                self.build.training[name] = points
        else:
            weapon = self.find_weapon(name)
            before, weapon.points = weapon.points, points
        return f"{escape(name)} {before} → {points} ({'/'.join(self.skill(name).attributes)})"

    def _set_death_dice(self, value: str) -> str:
        if not self.down:
            raise Refusal("Only a character at 0 HP or less has death dice. Set `HP` first.")
        before, what = self.describe_health(), "Death dice (0 is dead, 4 is stable)"
        number = {"dead": "0", "stable": str(limits.STABLE)}.get(fold(value), value)
        self.condition.death_dice = whole_number(number, what, 0, limits.STABLE)
        return f"{before} → {self.describe_health()}"

    def _set_main_weapon(self, value: str) -> str:
        chosen = self.find_weapon(value)
        self.build.weapons.sort(key=lambda weapon: weapon is not chosen)
        return f"{bold(chosen.name)} is the main weapon"

    def _set_attribute(self, attribute: Attribute, value: str) -> str:
        """Like HP, it is the value of the moment: below the base it is a drain, which heals."""
        before, base = self.current(attribute), self.base(attribute)
        now = whole_number(value, attribute, -limits.RATING, limits.RATING)
        setattr(self.build, BUILD_FIELDS[attribute], max(base, now))
        self.condition.drained[attribute] = max(0, base - now)
        self.condition.rested.pop(attribute, None)
        change = f"{attribute} {before} → {now}"
        if now >= base:
            return change
        penalties = " At 0 only a 1 passes, and other penalties are the GM's." if now <= 0 else ""
        return (
            f"{change}, drained from {base}.{penalties} `/ennea recover` brings it back; "
            f"the field `Base {attribute}` changes it for good."
        )

    def _set_base(self, attribute: Attribute, value: str) -> str:
        """A lower base absorbs the points already drained, so that they are not lost twice."""
        before, base = self.base(attribute), whole_number(value, attribute, 1, limits.RATING)
        setattr(self.build, BUILD_FIELDS[attribute], base)
        drained = self.condition.drained.get(attribute, 0)
        self.condition.drained[attribute] = max(0, drained - max(0, before - base))
        return f"Base {attribute} {before} → {base}"


class LiveSheet(EnneaSheet):
    """In a fight, with something out of hand. It is never stored."""

    away: dict[str, str]
    """`dropped` or `stored`, by name."""

    def describe_weapon(self, weapon: Weapon) -> str:
        return super().describe_weapon(weapon) + self._note(weapon.name)

    def describe_shield(self) -> str:
        return super().describe_shield() + self._note(SHIELD)

    def values(self) -> dict[str, int]:
        return super().values() | ({"Shield": 0} if SHIELD in self.away else {})

    def require_in_hand(self, name: str) -> None:
        if how := self.away.get(name):
            advice = "Pick it up" if how == "dropped" else "Draw it"
            raise Refusal(f"{bold(name)} is {how}. {advice} first.")

    def _note(self, name: str) -> str:
        return f" ({self.away[name]})" if name in self.away else ""


def _require_trainable(name: str) -> None:
    if name in GENERAL_SKILLS:
        raise Refusal(f"{name} is a general skill and cannot be trained. Pick a narrower one.")


def _require_distinct(field: str, names: list[str]) -> None:
    folded = [fold(clean_name(name, f"name in `{field}`")) for name in names]
    for name, key in zip(names, folded, strict=True):
        if folded.count(key) > 1:
            raise Refusal(f"`{field}`: {bold(name)} is listed twice. Keep one.")
