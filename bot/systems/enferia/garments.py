"""Garments: what they cost, what they cover, and which lie over which."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from pydantic import Field, field_validator, model_validator

from bot.engine import Model
from bot.text import candidates, escape, find, fold

MAX_COST = 6
MAX_SECURITY = 10
MAX_GARMENTS = 20
MAX_GARMENT_NAME = 28  # With the longest character name, it still fits on a button.


class Zone(StrEnum):
    UPPER = "upper"
    LOWER = "lower"
    LEGS = "legs"
    FEET = "feet"
    HANDS = "hands"
    HEAD = "head"


class Layer(StrEnum):
    INNER = "inner"
    OUTER = "outer"
    OUTERMOST = "outermost"
    LOOSE = "loose"


SCORING_ZONES = (Zone.UPPER, Zone.LOWER)
_UNDER = {Layer.OUTER: (Layer.INNER,), Layer.OUTERMOST: (Layer.INNER, Layer.OUTER)}


class Preset(NamedTuple):
    cost: int
    covers: tuple[Zone, ...] = ()
    layer: Layer = Layer.INNER


CATALOGUE = {
    "gloves": Preset(0, (Zone.HANDS,)),
    "necklace": Preset(0),
    "ribbon": Preset(0),
    "diadem": Preset(0, (Zone.HEAD,)),
    "sandals": Preset(1, (Zone.FEET,), Layer.OUTER),
    "shoes": Preset(1, (Zone.FEET,), Layer.OUTER),
    "socks": Preset(1, (Zone.FEET,)),
    "hat": Preset(1, (Zone.HEAD,)),
    "belt": Preset(1),
    "light bra": Preset(1, (Zone.UPPER,)),
    "light panties": Preset(1, (Zone.LOWER,)),
    "bra": Preset(2, (Zone.UPPER,)),
    "panties": Preset(2, (Zone.LOWER,)),
    "loincloth": Preset(2, (Zone.LOWER,)),
    "stockings": Preset(2, (Zone.LEGS,)),
    "boots": Preset(2, (Zone.FEET,), Layer.OUTER),
    "cloak": Preset(2, SCORING_ZONES, Layer.LOOSE),
    "cape": Preset(2, SCORING_ZONES, Layer.LOOSE),
    "top": Preset(3, (Zone.UPPER,), Layer.OUTER),
    "corset": Preset(3, (Zone.UPPER,), Layer.OUTER),
    "skirt": Preset(3, (Zone.LOWER,), Layer.OUTER),
    "open jacket": Preset(3, (Zone.UPPER,), Layer.OUTERMOST),
    "trousers": Preset(4, (Zone.LOWER, Zone.LEGS), Layer.OUTER),
    "jacket": Preset(4, (Zone.UPPER,), Layer.OUTERMOST),
    "robe": Preset(6, SCORING_ZONES, Layer.OUTER),
    "dress": Preset(6, SCORING_ZONES, Layer.OUTER),
    "coveralls": Preset(6, (*SCORING_ZONES, Zone.LEGS), Layer.OUTER),
    "leather armor": Preset(6, (*SCORING_ZONES, Zone.LEGS), Layer.OUTER),
}
_SAME_AS = {"skimpy": "light", "unbuttoned": "open", "armour": "armor"}


def fold_name(name: str) -> str:
    """Hyphens matter no more than spaces do: `loin-cloth` is `loincloth`."""
    return fold(name).replace("-", "")


def _endings(name: str) -> list[str]:
    """The whole name, then less and less of it: `tall black boots`, `black boots`, `boots`."""
    # The slice bounds the work, since an imported name has not had its length checked yet.
    words = [_SAME_AS.get(word, word) for word in name.lower().split()[-MAX_GARMENT_NAME:]]
    return [fold_name(" ".join(words[start:])) for start in range(len(words))]


def find_preset(name: str) -> Preset | None:
    """The catalogue entry that a name ends in, so that players can describe what they wear."""
    presets = {fold_name(known): preset for known, preset in CATALOGUE.items()}
    return next((presets[ending] for ending in _endings(name) if ending in presets), None)


class Garment(Model):
    name: str = Field(min_length=1, max_length=MAX_GARMENT_NAME)
    cost: int = Field(ge=0, le=MAX_COST)
    covers: list[Zone] = Field(default=[], max_length=len(Zone))
    layer: Layer = Layer.INNER
    security: int = Field(default=0, ge=0, le=MAX_SECURITY)

    @model_validator(mode="before")
    @classmethod
    def _from_catalogue(cls, data: Any) -> Any:
        """A hand-typed sheet may give a catalogue garment by its name alone."""
        if isinstance(data, str):
            data = {"name": data}
        if isinstance(data, dict) and "cost" not in data:
            preset = find_preset(str(data.get("name")))
            return {**preset._asdict(), **data} if preset else data
        return data

    @field_validator("covers")
    @classmethod
    def _in_order(cls, covers: list[Zone]) -> list[Zone]:
        return [zone for zone in Zone if zone in covers]

    @property
    def counts(self) -> bool:
        """Accessories cannot be targeted, so they must not cover or block anything either."""
        return self.cost > 0

    @property
    def price(self) -> int:
        """What it takes from maximum Energy."""
        return self.cost + self.security * ((self.cost + 1) // 2)

    def blocks(self, other: "Garment") -> bool:
        above = other.layer in _UNDER.get(self.layer, ())
        return above and self.counts and any(zone in other.covers for zone in self.covers)

    def changed(self, **fields: Any) -> "Garment":
        return Garment.model_validate({**self.model_dump(), **fields})

    def figures(self) -> str:
        return f"cost {self.cost}" + (f", security {self.security}" if self.security else "")

    def details(self) -> str:
        placing = f"; {', '.join(self.covers)}; {self.layer}" if self.covers else ""
        return self.figures() + placing

    def brief(self) -> str:
        return f"{self} {self.cost}{'🔒' * self.security}"

    def __str__(self) -> str:
        return escape(self.name)


def matching(typed: str, garments: Sequence[Garment]) -> list[Garment]:
    """Matches a whole name or its start, or else its last words: `boots` for `black boots`."""
    found = candidates(typed, garments, lambda garment: garment.name)
    whole = _endings(typed)[:1]
    return found or [g for g in garments if any(name in _endings(g.name) for name in whole)]


def find_named(typed: str, garments: Sequence[Garment], what: str) -> Garment:
    found = matching(typed, garments)
    return found[0] if len(found) == 1 else find(typed, found or garments, what, lambda g: g.name)


def exposed(worn: Iterable[Garment]) -> list[Zone]:
    covered = {zone for garment in worn if garment.counts for zone in garment.covers}
    return [zone for zone in SCORING_ZONES if zone not in covered]


def exposed_by_losing(lost: Sequence[Garment], worn: Sequence[Garment]) -> list[Zone]:
    after = exposed(garment for garment in worn if garment not in lost)
    return [zone for zone in after if zone not in exposed(worn)]


def split(garment: Garment, part: int, others: Iterable[Garment]) -> list[Garment]:
    """Two parts whose costs add up. The dearer keeps the first zone, the other any further ones."""
    cheaper, dearer = sorted((part, garment.cost - part))
    first, rest = garment.covers[:1], garment.covers[1:]
    used = {fold(other.name) for other in others}
    name = _part_name(garment.name, first[0], used) if rest else garment.name
    other_name = _part_name(garment.name, rest[0] if rest else "scrap", used | {fold(name)})
    return [
        garment.changed(name=name, cost=dearer, covers=first),
        garment.changed(name=other_name, cost=cheaper, covers=rest),
    ]


def _part_name(whole: str, word: str, used: set[str]) -> str:
    stem, _, last = whole.rpartition(" ")
    if not stem or last not in ("scrap", *Zone):
        stem = whole
    ending, number = word, 1
    while fold(name := f"{stem[: MAX_GARMENT_NAME - len(ending) - 1].rstrip()} {ending}") in used:
        number += 1
        ending = f"{word} {number}"
    return name
