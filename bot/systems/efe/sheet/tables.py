"""The game's fixed words and figures."""

from enum import StrEnum
from typing import NamedTuple, Self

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
    CASUAL = "Casual"
    LIGHT = "Light"
    MEDIUM = "Medium"
    HEAVY = "Heavy"
    HEAVY_PLUS = "Heavy+"


class GarmentValues(NamedTuple):
    hp: int
    shield: int
    movement: int
    surcharge: int


GARMENTS = {
    Garments.CASUAL: GarmentValues(hp=2, shield=1, movement=1, surcharge=0),
    Garments.LIGHT: GarmentValues(hp=3, shield=1, movement=0, surcharge=0),
    Garments.MEDIUM: GarmentValues(hp=4, shield=2, movement=0, surcharge=1),
    Garments.HEAVY: GarmentValues(hp=5, shield=3, movement=-1, surcharge=2),
    Garments.HEAVY_PLUS: GarmentValues(hp=6, shield=4, movement=-2, surcharge=3),
}


class Threshold(Word):
    DOUBLE_INTENTION = "Double Intention"
    RESILIENCE = "Resilience"
    SURVIVOR = "Survivor"
    LIBERAL_MOBILITY = "Liberal Mobility"
    CONVICTION = "Conviction"
    SURGE = "Surge"
    POISE = "Poise"
    EVEN_BREATHING = "Even-Breathing"
    GAMBLE = "Gamble"
    COUNTER_INTENTION = "Counter Intention"
    PLOT_ARMOR = "Plot Armor"
    MASTERFUL_INFLUENCE = "Masterful Influence"
    PRESENCE = "Presence"


class Listing(NamedTuple):
    rating: int
    summary: str


THRESHOLDS = {
    Threshold.DOUBLE_INTENTION: Listing(10, "two Intentions now, none on your next turn"),
    Threshold.RESILIENCE: Listing(10, "1 SkP, once a turn: a right call sheds a status"),
    Threshold.SURVIVOR: Listing(10, "under half HP, an even chance of Momentum each turn"),
    Threshold.LIBERAL_MOBILITY: Listing(10, "a Response, 1 SkP: a right call moves half your MS"),
    Threshold.CONVICTION: Listing(15, "points that each add your Will Bonus to a roll"),
    Threshold.SURGE: Listing(15, "1 SkP: do again what you just did"),
    Threshold.POISE: Listing(15, "1 SkP: a Response past your limit, or win one you lost"),
    Threshold.EVEN_BREATHING: Listing(15, "a free extra Response each round, and more HP"),
    Threshold.GAMBLE: Listing(20, "1, 2, 4… SkP: have a die rolled again"),
    Threshold.COUNTER_INTENTION: Listing(20, "a Response, 1 SkP: oppose any foe's Intention"),
    Threshold.PLOT_ARMOR: Listing(20, "1 SkP and a Confliction: win a roll you lost"),
    Threshold.MASTERFUL_INFLUENCE: Listing(20, "five d20s an encounter, to swap into rolls"),
    Threshold.PRESENCE: Listing(20, "Momentum while you hold a Special Point"),
}


def fifth(number: int) -> int:
    """The game divides by five in several places, and always rounds up."""
    return -(-number // 5)


def rating_points(level: int) -> int:
    return 18 + 2 * (min(level, 20) - 1) + 3 * max(level - 20, 0)
