"""The eight attributes, and which three of them each skill rolls."""

import re
from typing import Literal

from bot.errors import Refusal
from bot.text import find_value, fold

Attribute = Literal["Str", "Agi", "Dex", "For", "Ins", "Log", "Emp", "Wil"]
Trio = tuple[Attribute, Attribute, Attribute]

ATTRIBUTES: dict[Attribute, str] = {
    "Str": "Strength",
    "Agi": "Agility",
    "Dex": "Dexterity",
    "For": "Fortitude",
    "Ins": "Instinct",
    "Log": "Logic",
    "Emp": "Empathy",
    "Wil": "Willpower",
}
ATTRIBUTE_SPELLINGS: dict[str, Attribute] = {
    spelling: short for short, long in ATTRIBUTES.items() for spelling in (short, long)
}

GENERAL_SKILLS: dict[str, Trio] = {
    "Physical": ("Str", "Agi", "Ins"),
    "Social": ("Emp", "Emp", "Wil"),
    "Mental": ("Log", "Log", "Wil"),
    "Combat": ("Str", "Agi", "Ins"),
}
TRAINED_SKILLS: dict[str, Trio] = {
    "Acrobatics": ("Agi", "Agi", "Str"),
    "Athletics": ("Str", "Agi", "For"),
    "Brute Force": ("Str", "Str", "For"),
    "Climbing": ("Str", "Agi", "Wil"),
    "Dancing": ("Agi", "Dex", "Emp"),
    "Legerdemain": ("Dex", "Dex", "Log"),
    "Stealth": ("Agi", "Dex", "Dex"),
    "Swimming": ("Str", "Agi", "For"),
    "Tolerance": ("Wil", "For", "For"),
    "Tracking": ("Agi", "Dex", "Wil"),
    "Argue": ("Log", "Emp", "Wil"),
    "Charm": ("Ins", "Emp", "Wil"),
    "Disguise": ("Dex", "Ins", "Emp"),
    "Etiquette": ("Log", "Ins", "Emp"),
    "Insight": ("Log", "Ins", "Emp"),
    "Intimidation": ("Ins", "Emp", "Wil"),
    "Resist": ("Ins", "Wil", "Wil"),
    "Seduction": ("Ins", "Emp", "Emp"),
    "Singing": ("For", "Emp", "Emp"),
    "Streetwise": ("Log", "Ins", "Emp"),
    "Bearings": ("Log", "Ins", "Ins"),
    "Bushcraft": ("Agi", "For", "Wil"),
    "History": ("Log", "Log", "Log"),
    "Law": ("Log", "Log", "Emp"),
    "Legends": ("Log", "Log", "Ins"),
    "Math": ("Log", "Log", "Log"),
    "Mechanics": ("Log", "Log", "Ins"),
    "Religion": ("Log", "Emp", "Emp"),
    "Ropes": ("Str", "Dex", "Log"),
    "Warfare": ("Log", "Ins", "Wil"),
}
WEAPONS, DODGE, SHIELDS = "Weapons", "Dodge", "Shields"
FIGHTING_SKILLS = dict.fromkeys((WEAPONS, DODGE, SHIELDS), GENERAL_SKILLS["Combat"])
SKILLS = GENERAL_SKILLS | TRAINED_SKILLS | FIGHTING_SKILLS

OTHER_SPELLINGS = {"Etiquette": ("Ettiquette",)}  # As the rulebook has it.
SKILL_SPELLINGS = {each: name for name in SKILLS for each in (name, *OTHER_SPELLINGS.get(name, ()))}
_BY_FOLD = {fold(spelling): name for spelling, name in SKILL_SPELLINGS.items()}


def book_spelling(name: str) -> str:
    """A built-in skill's own name, however it was typed. Other names pass unchanged."""
    return _BY_FOLD.get(fold(name), name)


def read_trio(text: str) -> Trio:
    """`Str/Agi/Ins`, or one attribute for all three dice."""
    words = [word for word in re.split(r"[\s/,]+", text) if word]
    if len(words) not in (1, 3):
        raise Refusal("Name three attributes, one for each die, as in `Str/Agi/Ins`.")
    found = [find_value(word, ATTRIBUTE_SPELLINGS, "attribute") for word in words]
    first, second, third = found if len(found) == 3 else found * 3
    return first, second, third
