"""Characters to start from. The game has no budget, so each has 30 points of attributes."""

from bot.engine import Archetype
from bot.systems.enneazatton.character import BUILD_FIELDS
from bot.systems.enneazatton.edits import SetShield, SetWeapon, Train


def _values(*ratings: int, hp: int) -> dict[str, int]:
    """Str, Agi, Dex, For, Ins, Log, Emp and Wil."""
    return dict(zip(BUILD_FIELDS.values(), ratings, strict=True)) | {"hp": hp}


def _training(**points: int) -> list[Train]:
    return [Train(skill=skill, points=each) for skill, each in points.items()]


ARCHETYPES = (
    Archetype(
        "Guard",
        "Sword and shield. Blocks well, and has the stamina for it",
        _values(4, 4, 3, 5, 3, 3, 3, 5, hp=12),
        [SetWeapon(name="Sword", damage=3), SetShield(value=3), *_training(Shields=2, Warfare=2)],
    ),
    Archetype(
        "Duellist",
        "Strikes with two blades, or keeps one back to parry",
        _values(3, 6, 4, 3, 4, 3, 3, 4, hp=10),
        [
            SetWeapon(name="Sword", damage=3),
            SetWeapon(name="Dagger", damage=2, attributes="Dex/Agi/Ins"),
            *_training(Weapons=1, Dodge=2, Acrobatics=1),
        ],
    ),
    Archetype(
        "Scout",
        "A bow and quick feet. Dodges, sneaks and tracks",
        _values(3, 5, 5, 3, 4, 3, 3, 4, hp=10),
        [
            SetWeapon(name="Bow", damage=3, attributes="Dex/Agi/Ins", reach=30),
            *_training(Dodge=3, Stealth=2, Tracking=1),
        ],
    ),
    Archetype(
        "Brute",
        "A heavy maul and plenty of HP. Slow to start",
        _values(6, 3, 3, 6, 3, 2, 3, 4, hp=14),
        [SetWeapon(name="Maul", damage=4), *_training(Dodge=2, Intimidation=2)],
    ),
    Archetype(
        "Envoy",
        "Talks and reasons best. Fights from behind a buckler",
        _values(3, 3, 3, 3, 4, 5, 5, 4, hp=10),
        [
            SetWeapon(name="Mace", damage=3),
            SetShield(value=2),
            *_training(Shields=1, Charm=2, Insight=2),
        ],
    ),
)
