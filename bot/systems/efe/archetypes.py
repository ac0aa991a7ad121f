"""Level 1 characters to start from, each with every point spent."""

from bot.engine import Archetype, filled
from bot.systems.efe.sheet.drafts import WriteFeature, WriteGear
from bot.systems.efe.sheet.tables import Garments, Rating


def _values(garments: Garments, *points: int) -> dict[str, object]:
    """The points are for Power, Speed, Health, Defense, Will and Magic."""
    return {**dict(zip(map(str.lower, Rating), points, strict=True)), "garments": garments}


def _feature(name: str, **options: object) -> WriteFeature:
    return filled(WriteFeature, {"name": name, **options})


def _gear(name: str, **options: object) -> WriteGear:
    return filled(WriteGear, {"name": name, **options})


_TONIC = _gear("Tonic", kind="Consumable", die=8, effect="heal", reach=1)

ARCHETYPES = (
    Archetype(
        "Fighter",
        "Hits hard and can take a beating. The simplest to play",
        _values(Garments.MEDIUM, 6, 1, 6, 1, 4, 0),
        (_feature("Cleave", rating="Power", die=10), _TONIC),
    ),
    Archetype(
        "Mage",
        "Sets foes on fire, while the spell points last",
        _values(Garments.LIGHT, 1, 1, 6, 1, 3, 6),
        (
            _feature("Ember", theme="magical", die=10, source="fire", status="Burning", reach=8),
            _TONIC,
        ),
    ),
    Archetype(
        "Duelist",
        "Quick: answers two attacks a round, and strikes back",
        _values(Garments.LIGHT, 0, 6, 5, 1, 6, 0),
        (
            _feature("Riposte", trigger="response", rating="Speed", die=6, reach=1),
            _gear("Knives", rating="Speed", die=8, reach=4),
        ),
    ),
    Archetype(
        "Healer",
        "Gets fallen allies back on their feet with magic",
        _values(Garments.LIGHT, 1, 1, 5, 1, 4, 6),
        (
            _feature("Mend", theme="magical", die=10, effect="heal", reach=6),
            _gear("Amulet", kind="Passive", rating="Magic", bonus=1),
        ),
    ),
    Archetype(
        "Guardian",
        "Slow and armoured: shrugs off six hits, and steps in for allies",
        _values(Garments.HEAVY, 1, 1, 5, 6, 5, 0),
        (
            _feature("Bash", rating="Defense", die=6, status="Knocked Down", reach=1),
            _gear("Tower Shield", kind="Passive", rating="Defense", bonus=1),
        ),
    ),
)
