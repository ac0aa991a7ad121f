"""The layouts of the 5e SRD API and of Improved Initiative, read into one stat block."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_pascal

from bot.parsing import refusal
from bot.systems.rulefile.format.parts import key_of

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
ACTION, BONUS, REACTION = "action", "bonus action", "reaction"
TRAIT, LEGENDARY = "trait", "legendary action"
MAX_TEXT = 6000
MAX_ENTRIES = 30


class Entry(NamedTuple):
    kind: str
    name: str
    """With any limit in brackets, as in `Web (Recharge 5-6)`."""
    text: str


@dataclass
class Block:
    name: str
    values: dict[str, int]
    challenge: str
    speeds: list[str]
    defences: dict[str, list[str]]
    """By the sheet's list: `resist`, `immune` or `vulnerable`."""
    facts: list[str]
    """Lines for the GM's notes."""
    entries: list[Entry]


class _Loose(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_max_length=MAX_TEXT)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


class _Named(_Loose):
    name: str


class _Usage(_Loose):
    type: str
    times: int = 1
    min_value: int = 6
    rest_types: list[str] = []

    def __str__(self) -> str:
        rest = f"Recharges after a {' or '.join(self.rest_types)} rest"
        spelt = {"per day": f"{self.times}/Day", "recharge on roll": f"Recharge {self.min_value}"}
        return (spelt | {"recharge after rest": rest}).get(self.type, self.type)


class _Ability(_Named):
    desc: str = ""
    usage: _Usage | None = None


class _Armour(_Loose):
    type: str = ""
    value: int


class _Proficiency(_Loose):
    value: int
    proficiency: _Named


class _Srd(_Named):
    size: str = ""
    type: str = ""
    alignment: str = ""
    armor_class: list[_Armour] | int
    hit_points: int = Field(ge=1)
    speed: dict[str, bool | str] = {}
    strength: int
    dexterity: int
    constitution: int
    intelligence: int
    wisdom: int
    charisma: int
    proficiencies: list[_Proficiency] = []
    damage_vulnerabilities: list[str] = []
    damage_resistances: list[str] = []
    damage_immunities: list[str] = []
    condition_immunities: list[_Named] = []
    senses: dict[str, str] = {}
    languages: str = ""
    challenge_rating: str = ""
    desc: str = ""
    special_abilities: list[_Ability] = Field([], max_length=MAX_ENTRIES)
    actions: list[_Ability] = Field([], max_length=MAX_ENTRIES)
    reactions: list[_Ability] = Field([], max_length=MAX_ENTRIES)
    legendary_actions: list[_Ability] = Field([], max_length=MAX_ENTRIES)

    def block(self) -> Block:
        scores = [self.strength, self.dexterity, self.constitution]
        scores += [self.intelligence, self.wisdom, self.charisma]
        values = dict(zip(ABILITIES, scores, strict=True), hp=self.hit_points)
        armour = self.armor_class
        armour = [_Armour(value=armour)] if isinstance(armour, int) else armour
        temporary = [each for each in armour[1:] if each.type in ("spell", "condition")]
        lasting = [each for each in armour[1:] if each not in temporary]
        if armour:
            values["ac"] = max(each.value for each in armour[:1] + lasting)
        for each in self.proficiencies:
            kind, _, name = each.proficiency.name.rpartition(": ")
            values[key_of(f"{name} save" if kind == "Saving Throw" else name)] = each.value
        kinds = {TRAIT: self.special_abilities, ACTION: self.actions}
        kinds |= {REACTION: self.reactions, LEGENDARY: self.legendary_actions}
        return Block(
            self.name,
            values,
            self.challenge_rating,
            [how if far is True else f"{how} {far}" for how, far in self.speed.items() if far],
            {
                "resist": self.damage_resistances,
                "immune": self.damage_immunities + [c.name for c in self.condition_immunities],
                "vulnerable": self.damage_vulnerabilities,
            },
            [
                f"{self.size} {self.type}, {self.alignment}".strip(" ,"),
                *(f"AC {each.value} under a {each.type}" for each in temporary),
                _line("Senses", [f"{k.replace('_', ' ')} {v}" for k, v in self.senses.items()]),
                _line("Languages", [self.languages]),
                self.desc,
            ],
            [
                _entry(kind, each.name, each.usage, each.desc)
                for kind, listed in kinds.items()
                for each in listed
            ],
        )


class _Pascal(_Loose):
    model_config = ConfigDict(alias_generator=to_pascal)


class _Value(_Pascal):
    value: int = Field(ge=1)


class _Modifier(_Pascal):
    name: str
    modifier: int


class _Power(_Pascal):
    name: str
    content: str = ""
    usage: str = ""


class _Improved(_Pascal):
    name: str
    type: str = ""
    hp: _Value = Field(alias="HP")
    ac: _Value = Field(alias="AC")
    initiative_modifier: int = 0
    """On top of Dexterity."""
    speed: list[str] = []
    abilities: dict[str, int]
    damage_vulnerabilities: list[str] = []
    damage_resistances: list[str] = []
    damage_immunities: list[str] = []
    condition_immunities: list[str] = []
    saves: list[_Modifier] = []
    skills: list[_Modifier] = []
    senses: list[str] = []
    languages: list[str] = []
    challenge: str = ""
    description: str = ""
    traits: list[_Power] = Field([], max_length=MAX_ENTRIES)
    actions: list[_Power] = Field([], max_length=MAX_ENTRIES)
    bonus_actions: list[_Power] = Field([], max_length=MAX_ENTRIES)
    reactions: list[_Power] = Field([], max_length=MAX_ENTRIES)
    legendary_actions: list[_Power] = Field([], max_length=MAX_ENTRIES)
    mythic_actions: list[_Power] = Field([], max_length=MAX_ENTRIES)

    def block(self) -> Block:
        values = {key_of(name)[:3]: score for name, score in self.abilities.items()}
        values |= {"hp": self.hp.value, "ac": self.ac.value}
        values |= {f"{key_of(each.name)[:3]}_save": each.modifier for each in self.saves}
        values |= {key_of(each.name): each.modifier for each in self.skills}
        if self.initiative_modifier:
            values["init"] = (values.get("dex", 10) - 10) // 2 + self.initiative_modifier
        kinds = {TRAIT: self.traits, ACTION: self.actions, BONUS: self.bonus_actions}
        kinds |= {REACTION: self.reactions, LEGENDARY: self.legendary_actions + self.mythic_actions}
        return Block(
            self.name,
            values,
            self.challenge,
            self.speed,
            {
                "resist": self.damage_resistances,
                "immune": self.damage_immunities + self.condition_immunities,
                "vulnerable": self.damage_vulnerabilities,
            },
            [
                self.type,
                _line("Senses", self.senses),
                _line("Languages", self.languages),
                self.description,
            ],
            [
                _entry(kind, each.name, each.usage, each.content)
                for kind, listed in kinds.items()
                for each in listed
            ],
        )


def _entry(kind: str, name: str, usage: object, text: str) -> Entry:
    return Entry(kind, f"{name} ({usage})" if usage else name, text)


def _line(title: str, items: list[str]) -> str:
    return f"{title}: {', '.join(items)}" if any(items) else ""


def _layout(item: Any) -> type[_Srd | _Improved] | None:
    if not isinstance(item, dict):
        return None
    if len(item.keys() & {"HP", "AC", "Abilities"}) > 1:
        return _Improved
    has_numbers = bool(item.keys() & {"hit_points", "armor_class"})
    return _Srd if has_numbers and item.keys() & {"index", "proficiencies"} else None


def listed(tree: Any) -> list[Any]:
    """The file's monsters, still unchecked. Empty if it has another layout."""
    if _layout(tree):
        return [tree]
    if isinstance(tree, dict):  # Improved Initiative's export of a whole library.
        tree = [item for key, item in tree.items() if re.match(r"(\w+\.)?Creatures\.", key)]
    return tree if isinstance(tree, list) and any(map(_layout, tree)) else []


def name_of(item: Any) -> str:
    return str(item.get("name") or item.get("Name") or "") if isinstance(item, dict) else ""


def read(item: Any) -> Block:
    if (layout := _layout(item)) is None:
        raise refusal(("hit_points",), "is missing, so this is no monster.")
    try:
        return layout.model_validate(item).block()
    except ValidationError as error:
        fault = error.errors()[0]
        path = tuple(part for part in fault["loc"] if "[" not in str(part))
        cause = "has the wrong layout" if fault["type"] == "model_type" else fault["msg"].lower()
        problem = "is missing." if fault["type"] == "missing" else f"cannot be read: {cause}."
        raise refusal(path, problem) from None
