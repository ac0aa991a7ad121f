"""The layout of exported files, and the checks that turn one character's entry into a sheet."""

import base64
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NewType, TypeVar

from pydantic import Field

from bot import parsing, validation
from bot.dice.vocabulary import name_key
from bot.engine import goods, orders
from bot.engine.model import Model, Versioned
from bot.engine.options import OptionValue
from bot.engine.prompts import StandingOrder
from bot.engine.sheet import AnySheet, EditContext
from bot.engine.system import AnySystem
from bot.errors import Refusal
from bot.parsing import Limits, Path, refusal, spell_path
from bot.services.bestiary.keeping import MAX_BEASTS
from bot.services.characters import pictures, portraits
from bot.services.characters.sheets import MAX_SHEETS
from bot.services.games.installing import MAX_GAMES
from bot.services.progress_clocks import MAX_CLOCKS, MAX_SEGMENTS, MIN_SEGMENTS
from bot.services.rolls import macros
from bot.text import MAX_NAME, fold

SHEET_LIMITS = Limits(kilobytes=512, values=10_000, advice="Monsters go to `/bestiary import`.")
CAMPAIGN_LIMITS = Limits(kilobytes=24_576, values=600_000, zipped=True)
MAX_PASSAGES = 5000
MAX_TOLD = 4500
"""A post's 4,000 characters, with its rolls' results in their places."""
MAX_ROLLS = 20
MAX_NOTE = 400
MAX_BEAST_PORTRAITS = 100
"""An import checks and shrinks each one, within a worker's time."""

Prose = NewType("Prose", str)
"""Text whose line breaks are kept."""
Macros = Annotated[dict[str, str], Field(max_length=macros.MAX_MACROS)]
Counts = Annotated[
    dict[str, Annotated[int, Field(ge=1, le=goods.MAX_COUNT)]], Field(max_length=goods.MAX_KINDS)
]


class Order(Model):
    when: str
    do: list[str]
    keep: int | None = Field(default=None, ge=0, le=9999)

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Order":
        order = StandingOrder.model_validate(stored)
        return cls(when=order.when, do=order.answers, keep=order.keep)


class CharacterEntry(Model):
    system: str
    name: str = Field(min_length=1, max_length=MAX_NAME)
    npc: bool = False
    sheet_format: int | None = None
    """The version of the game's `build` and `condition`. None is the current one."""
    build: dict[str, Any] = {}
    condition: dict[str, Any] = {}
    goods: Counts = {}
    macros: Macros = {}
    orders: list[Order] = Field(default=[], max_length=50)
    portrait: str | None = None
    """A picture, in Base64."""


class SheetFile(CharacterEntry, Versioned):
    turnkeeper: Literal["sheet"] = "sheet"


class Member(CharacterEntry):
    owner: str | None = Field(default=None, pattern=r"^([1-9][0-9]{0,17}|[1-8][0-9]{18})$")
    """A Discord id, as text because other tools round such large numbers."""


class Told(Model):
    """A passage of the story."""

    kind: str = Field(max_length=20)
    at: int = Field(ge=0)
    speaker: str | None = Field(default=None, max_length=MAX_NAME)
    text: Prose = Field(max_length=MAX_TOLD)
    rolls: list[Prose] = Field(default=[], max_length=MAX_ROLLS)
    note: Prose = Field(default=Prose(""), max_length=MAX_NOTE)
    """Says that a GM wrote this post."""
    secret: bool = False
    adult: bool = False
    system: str | None = Field(default=None, max_length=MAX_NAME)
    """The game whose gate it is behind, if not the campaign's."""


class Beast(CharacterEntry):
    npc: bool = True
    notes: Prose = Prose("")


class ClockEntry(Model):
    name: str = Field(min_length=1, max_length=MAX_NAME)
    segments: int = Field(ge=MIN_SEGMENTS, le=MAX_SEGMENTS)
    filled: int = Field(default=0, ge=0)
    secret: bool = False


class CampaignFile(Versioned):
    turnkeeper: Literal["campaign"] = "campaign"
    name: str
    system: str
    options: dict[str, OptionValue] = {}
    deadline_hours: float | None = Field(default=None, allow_inf_nan=False)
    then: Literal["remind", "pass", "autopilot"] = "remind"
    macros: Macros = {}
    table: dict[str, Annotated[int, Field(ge=0, le=999_999)]] = Field(default={}, max_length=20)
    gm_orders: list[Order] = Field(default=[], max_length=50)
    open_sheets: bool = False
    stash: Counts = {}
    characters: list[Member] = Field(default=[], max_length=MAX_SHEETS)
    story: list[Told] = Field(default=[], max_length=MAX_PASSAGES)
    clocks: list[ClockEntry] = Field(default=[], max_length=MAX_CLOCKS)
    bestiary: list[Beast] = Field(default=[], max_length=MAX_BEASTS)
    rule_files: list[Prose] = Field(default=[], max_length=MAX_GAMES)
    """Of the server's own games that it uses."""


F = TypeVar("F", SheetFile, CampaignFile)


def read_file(model: type[F], data: bytes, limits: Limits) -> F:
    tree = parsing.parse(data, limits)
    other = "campaign" if model is SheetFile else "sheet"
    if any(fold(key) == "turnkeeper" and fold(str(tree[key])) == other for key in tree):
        raise Refusal(f"That is a {other}'s file. Use `/{other} import` for it.")
    key = next((key for key in tree if validation.field_key(key) == "format"), "format")
    version = validation.whole(tree.pop(key, None))
    tree = _upgraded(model, tree, version, ("format",))
    return validation.validate(model, validation.conform(model, tree))


def _upgraded(
    model: type[Versioned], data: dict[str, Any], version: Any, path: Path
) -> dict[str, Any]:
    """Runs before validation, as other formats have other fields. None is the current one."""
    current = len(model.upgrades) + 1
    version = current if version is None else version
    if type(version) is not int or version < 1:
        raise refusal(path, "must be a whole number, 1 or more.")
    if version > current:
        newer = f"from a newer Turnkeeper: this one reads up to {current}"
        raise refusal(path, f"is {version}, {newer}.")
    for upgrade in model.upgrades[version - 1 :]:
        data = upgrade(data)
    return data


def write_file(file: SheetFile | CampaignFile) -> bytes:
    heading = {"turnkeeper": file.turnkeeper, "format": file.format}
    tree: dict[str, Any] = heading | file.model_dump(mode="json")
    if not tree.get("rule_files"):
        tree.pop("rule_files", None)  # An earlier release would refuse the field.
    # One line each, since indenting would double the size of a large bestiary.
    beasts = [json.dumps(each, ensure_ascii=False) for each in tree.pop("bestiary", [])]
    text = json.dumps(tree, indent=2, ensure_ascii=False)
    if beasts:
        lines = ",\n    ".join(beasts)
        text = text.removesuffix("\n}") + f',\n  "bestiary": [\n    {lines}\n  ]\n}}'
    return f"{text}\n".encode()


def file_name(name: str) -> str:
    """Discord drops other characters from an attachment's name."""
    words = (re.sub(r"[^a-z0-9]", "", fold(word)) for word in name.split())
    return "-".join(filter(None, words)) or "turnkeeper"


@dataclass
class Draft:
    """A character that has passed every check which needs no database."""

    sheet: AnySheet
    macros: dict[str, str]
    orders: list[dict[str, Any]]
    adjustments: list[str]
    goods: goods.Goods
    portrait: bytes | None


def draft(system: AnySystem, entry: CharacterEntry, context: EditContext, path: Path = ()) -> Draft:
    data = {"build": entry.build, "condition": entry.condition}
    data = _upgraded(system.sheet_type, data, entry.sheet_format, (*path, "sheet_format"))
    data = validation.conform(system.sheet_type, data, path)
    data["condition"] = _respelled(data["condition"], set(_words(data["build"])))
    sheet: AnySheet = validation.validate(system.sheet_type, data, path)
    with naming(path):
        sheet.check_limits(context)
    given = sheet.condition.model_dump(mode="json", include=set(data["condition"]))
    sheet.fit_condition()
    return Draft(
        sheet,
        read_macros(entry.macros, sheet.values(), (*path, "macros")),
        read_orders(system, entry.orders, (*path, "orders"), for_gm=False),
        list(_changes(given, sheet.condition.model_dump(mode="json"), (*path, "condition"))),
        read_goods(entry.goods, (*path, "goods"), sheet.listed_goods()),
        _read_portrait(system, entry.portrait, (*path, "portrait")) if entry.portrait else None,
    )


def read_goods(typed: dict[str, int], path: Path, listed: Iterable[str] = ()) -> goods.Goods:
    held = goods.counted(listed)
    for name, count in typed.items():
        with naming(path):
            held = goods.changed(held, goods.read_name(name), count, "It")
    return held


def _read_portrait(system: AnySystem, text: str, path: Path) -> bytes:
    try:
        data = base64.b64decode(text)
    except ValueError:
        raise refusal(path, "is not Base64. Take it out, and use `/sheet portrait`.") from None
    with naming(path):
        portraits.require_allowed(system)
        return pictures.shrink(data)


def read_macros(typed: dict[str, str], values: Iterable[str], path: Path) -> dict[str, str]:
    if len(set(map(name_key, typed))) < len(typed):
        raise refusal(path, "has two names that mean the same. Keep one.")
    for name, text in typed.items():
        with naming((*path, name)):
            macros.checked(name, text, typed, values)
    return typed


def read_orders(
    system: AnySystem, typed: list[Order], path: Path, *, for_gm: bool
) -> list[dict[str, Any]]:
    read: dict[str, StandingOrder] = {}
    for index, order in enumerate(typed):
        with naming((*path, index)):
            kind = orders.find_kind(system, order.when)
            if kind.for_gm != for_gm:
                raise Refusal(f"`{kind.when}` is not asked of {'the GM' if for_gm else 'players'}.")
            if kind.when in read:
                raise Refusal(f"There are two orders for `{kind.when}`. Keep one.")
            read[kind.when] = orders.read_order(kind, ",".join(order.do), order.keep)
    return [order.model_dump() for order in read.values()]


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Puts the place in the file before a refusal from code that knows of no file."""
    try:
        yield
    except Refusal as refused:
        raise Refusal(f"{spell_path(path)}: {refused}" if path else str(refused)) from None


def _words(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _words(item)


def _respelled(condition: dict[str, Any], built: set[str]) -> dict[str, Any]:
    """A condition's tables refer to things in the build, and take their spelling from there."""
    spellings = {fold(word): word for word in sorted(built)}

    def respell(table: dict[str, Any]) -> dict[str, Any]:
        return {k if k in built else spellings.get(fold(k), k): v for k, v in table.items()}

    return {name: respell(v) if isinstance(v, dict) else v for name, v in condition.items()}


def _changes(given: dict[str, Any], fitted: dict[str, Any], path: Path) -> Iterator[str]:
    """The values that fitting changed. One that it dropped is taken for a typo and refused."""
    for key, value in given.items():
        if key not in fitted:
            if value != 0:
                raise refusal((*path, key), "fits nothing in `build`. Check it, or take it out.")
        elif isinstance(value, dict):
            yield from _changes(value, fitted[key], (*path, key))
        elif isinstance(value, int) and fitted[key] not in (value, None):
            yield f"{spell_path((*path, key))} {value} → {fitted[key]}"
