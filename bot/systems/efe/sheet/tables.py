"""The game's fixed words and figures."""

from enum import StrEnum
from typing import Self

from bot.text import fold

MAX_LEVEL = 25
MAX_RATING = 100
MAX_AMOUNT = 9999
MAX_ROUNDS = 99
STACK = 5
"""What one Momentum adds, and one Confliction takes away."""
EFFECT_DICE = (4, 6, 8, 10, 12)
DEFAULT_DIE = 6


class Word(StrEnum):
    """Read in any case, since sheets are also typed by hand."""

    def __new__(cls, word: str, *details: object) -> Self:
        """What follows a member's word is not part of its value, and goes to `__init__`."""
        member = str.__new__(cls, word)
        member._value_ = word
        return member

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        typed = fold(str(value).replace("-", ""))
        return next((word for word in cls if fold(word.replace("-", "")) == typed), None)


class Rating(Word):
    POWER = "Power"
    SPEED = "Speed"
    HEALTH = "Health"
    DEFENSE = "Defense"
    WILL = "Will"
    MAGIC = "Magic"


class Resource(Word):
    HP = "HP"
    SHIELD = "Shield"
    SKP = "SkP"
    SP = "SP"
    SPECIAL = "Special"


class Effect(Word):
    DAMAGE = "damage"
    HEAL = "heal"
    NONE = "none"


class Call(Word):
    ODD = "Odd"
    EVEN = "Even"


class Garments(Word):
    # HP per Health, Shields per Defense Bonus, added MS, and added SP per spell.
    CASUAL = "Casual", 2, 1, 1, 0
    LIGHT = "Light", 3, 1, 0, 0
    MEDIUM = "Medium", 4, 2, 0, 1
    HEAVY = "Heavy", 5, 3, -1, 2
    HEAVY_PLUS = "Heavy+", 6, 4, -2, 3

    def __init__(self, word: str, hp: int, shield: int, movement: int, surcharge: int) -> None:
        self.hp, self.shield, self.movement, self.surcharge = hp, shield, movement, surcharge


class Threshold(Word):
    DOUBLE_INTENTION = "Double Intention", 10, "two Intentions now, none on your next turn"
    RESILIENCE = "Resilience", 10, "1 SkP, once a turn: a right call sheds a status"
    SURVIVOR = "Survivor", 10, "under half HP, an even chance of Momentum each turn"
    LIBERAL_MOBILITY = "Liberal Mobility", 10, "a Response, 1 SkP: a right call moves half your MS"
    CONVICTION = "Conviction", 15, "points that each add your Will Bonus to a roll"
    SURGE = "Surge", 15, "1 SkP: do again what you just did"
    POISE = "Poise", 15, "1 SkP: a Response past your limit, or win one you lost"
    EVEN_BREATHING = "Even-Breathing", 15, "a free extra Response each round, and more HP"
    GAMBLE = "Gamble", 20, "1, 2, 4… SkP: have a die rolled again"
    COUNTER_INTENTION = "Counter Intention", 20, "a Response, 1 SkP: oppose any foe's Intention"
    PLOT_ARMOR = "Plot Armor", 20, "1 SkP and a Confliction: win a roll you lost"
    MASTERFUL_INFLUENCE = "Masterful Influence", 20, "five d20s an encounter, to swap into rolls"
    PRESENCE = "Presence", 20, "Momentum while you hold a Special Point"

    def __init__(self, word: str, rating: int, summary: str) -> None:
        self.rating, self.summary = rating, summary


def fifth(number: int) -> int:
    """The game divides by five in several places, and always rounds up."""
    return -(-number // 5)


def rating_points(level: int) -> int:
    return 18 + 2 * (min(level, 20) - 1) + 3 * max(level - 20, 0)
