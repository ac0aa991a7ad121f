"""What `/sheet set` and `/encounter set` can change."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from bot.errors import Refusal
from bot.systems.enneazatton import limits
from bot.systems.enneazatton.skills import ATTRIBUTES, GENERAL_SKILLS, Attribute
from bot.text import bold, escape, find_value, fold, whole_number

if TYPE_CHECKING:
    from bot.systems.enneazatton.sheet import Character

Setter = Callable[["Character", str], str]


def _hp(sheet: "Character", value: str) -> str:
    before, was_down = sheet.hp, sheet.down
    hp = whole_number(value, "HP", -limits.HP, limits.HP)
    if hp > before.maximum:
        raise Refusal(f"HP cannot pass its maximum of {before.maximum}. Raise `Max HP` first.")
    sheet.set_hp(hp)
    plight = f", {sheet.plight}" if sheet.down or was_down else ""
    return f"HP {before.current} → {hp}{plight}"


def _max_hp(sheet: "Character", value: str) -> str:
    before, sheet.build.hp = sheet.build.hp, whole_number(value, "Max HP", 1, limits.HP)
    return f"Max HP {before} → {sheet.build.hp}"


def _stamina(sheet: "Character", value: str) -> str:
    before = sheet.stamina
    sheet.condition.stamina = whole_number(value, "Stamina", 0, before.maximum)
    return f"Stamina {before.current} → {sheet.stamina.current}"


def _death_dice(sheet: "Character", value: str) -> str:
    if not sheet.down:
        raise Refusal("Only a character at 0 HP or less has death dice. Set `HP` first.")
    before = sheet.plight
    named = {"dead": 0, "stable": limits.STABLE}.get(fold(value))
    what = "Death dice (0 is dead, 4 is stable)"
    dice = whole_number(value, what, 0, limits.STABLE) if named is None else named
    sheet.condition.death_dice = dice
    return f"{before} → {sheet.plight}"


def _shield(sheet: "Character", value: str) -> str:
    before, sheet.build.shield = sheet.build.shield, whole_number(value, "Shield", 0, limits.DAMAGE)
    return f"Shield {before or 'none'} → {sheet.build.shield or 'none'}"


def _damage(sheet: "Character", value: str) -> str:
    weapon = sheet.build.weapons[0]
    before, weapon.damage = weapon.damage, whole_number(value, "Damage", 1, limits.DAMAGE)
    return f"{bold(weapon.name)}: damage {before} → {weapon.damage}"


def _main_weapon(sheet: "Character", value: str) -> str:
    chosen = sheet.find_weapon(value)
    sheet.build.weapons.sort(key=lambda weapon: weapon is not chosen)
    return f"{bold(chosen.name)} is the main weapon"


def _attribute(attribute: Attribute, sheet: "Character", value: str) -> str:
    """Like HP, it is the value of the moment: below the base it is a drain, which heals."""
    before, base = sheet.current(attribute), sheet.base(attribute)
    now = whole_number(value, attribute, -limits.RATING, limits.RATING)
    setattr(sheet.build, ATTRIBUTES[attribute].lower(), max(base, now))
    sheet.condition.drained[attribute] = max(0, base - now)
    sheet.condition.rested.pop(attribute, None)
    change = f"{attribute} {before} → {now}"
    if now >= base:
        return change
    penalties = " At 0 only a 1 passes, and other penalties are the GM's." if now <= 0 else ""
    return (
        f"{change}, drained from {base}.{penalties} `/ennea recover` brings it back; "
        f"the field `Base {attribute}` changes it for good."
    )


def _base(attribute: Attribute, sheet: "Character", value: str) -> str:
    """A lower base takes in the points already drained, rather than losing them twice."""
    before, base = sheet.base(attribute), whole_number(value, attribute, 1, limits.RATING)
    setattr(sheet.build, ATTRIBUTES[attribute].lower(), base)
    drained = sheet.condition.drained.get(attribute, 0)
    sheet.condition.drained[attribute] = max(0, drained - max(0, before - base))
    return f"Base {attribute} {before} → {base}"


def train(name: str, sheet: "Character", value: str) -> str:
    if name in GENERAL_SKILLS:
        raise Refusal(f"{name} is a general skill and cannot be trained. Pick a narrower one.")
    points = whole_number(value, "Training", 0, limits.POINTS)
    if sheet.has_skill(name):
        before = sheet.build.training.pop(name, 0)
        if points:
            sheet.build.training[name] = points
    else:
        weapon = sheet.find_weapon(name)
        before, weapon.points = weapon.points, points
    return f"{escape(name)} {before} → {points} ({'/'.join(sheet.skill(name).attributes)})"


_FIELDS: dict[str, Setter] = {
    "HP": _hp,
    "Max HP": _max_hp,
    "Stamina": _stamina,
    "Death dice": _death_dice,
    "Shield": _shield,
    "Main weapon": _main_weapon,
    "Damage": _damage,
    **{long: partial(_attribute, short) for short, long in ATTRIBUTES.items()},
    **{f"Base {long}": partial(_base, short) for short, long in ATTRIBUTES.items()},
}
_SHORT: dict[str, Setter] = {
    f"{prefix}{short}": _FIELDS[f"{prefix}{long}"]
    for short, long in ATTRIBUTES.items()
    for prefix in ("", "Base ")
}


def names(sheet: "Character") -> list[str]:
    skills = sorted(set(sheet.skill_names().values()) - set(GENERAL_SKILLS))
    return [*_FIELDS, *skills]


def change(sheet: "Character", field: str, value: str) -> str:
    fixed = _FIELDS | _SHORT
    taken = set(map(fold, fixed))
    skills: dict[str, Setter] = {
        spelling: partial(train, name)
        for spelling, name in sheet.skill_names().items()
        if fold(spelling) not in taken
    }
    return find_value(field, fixed | skills, "field")(sheet, value)
