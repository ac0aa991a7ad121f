"""Duellists to start from. None sets `adult`, which only its maker may confirm."""

from bot.engine import Archetype

ARCHETYPES = (
    Archetype(
        "Fighter",
        "Body 4, Energy 11, and four middling garments",
        {"body": 4, "outfit": "hat, boots, top, skirt"},
    ),
    Archetype(
        "Mage",
        "Magic 4, Energy 12, and a robe that is hard to remove",
        {"magic": 4, "outfit": "hat, sandals, robe"},
    ),
    Archetype(
        "Trickster",
        "Cunning 4, Energy 9, and six garments that each take a turn to remove",
        {"cunning": 4, "outfit": "hat, shoes, belt, cloak, top, skirt"},
    ),
    Archetype(
        "Sentinel",
        "Body 4, only Energy 7, and Extra Security that takes the first hits",
        {"body": 4, "outfit": "boots+1, jacket, trousers+1"},
    ),
)
