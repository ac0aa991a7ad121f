"""A rule file's text to a game."""

import hashlib
from functools import lru_cache
from typing import Annotated, Any

from bot import parsing
from bot.engine import Archetype, Command, Param
from bot.engine.rounds import GM, INITIATIVE, SIDES
from bot.errors import Refusal
from bot.systems.rulefile import system
from bot.systems.rulefile.edits.creating import NewCharacter
from bot.systems.rulefile.format.action_faults import MAX_FAULTS
from bot.systems.rulefile.format.book import Book
from bot.systems.rulefile.format.file_faults import FileFaults
from bot.systems.rulefile.format.parts import label_of
from bot.systems.rulefile.format.rules import Rules
from bot.systems.rulefile.help import help_of
from bot.systems.rulefile.sheet.names import named_checks
from bot.systems.rulefile.sheet.sheet import RuledSheet
from bot.systems.rulefile.system import RuledGame
from bot.text import clip
from bot.validation import validated

LIMITS = parsing.Limits(kilobytes=64, values=5000, refused="Nothing was installed.")
MOST_KEPT = 64


def read(data: bytes) -> RuledGame:
    """An uploaded file. A refusal has one line for each fault."""
    text = parsing.read_text(data, LIMITS)
    if faults := FileFaults(load(text).book).find():
        raise Refusal("\n".join(faults[:MAX_FAULTS]))
    return load(text)


@lru_cache(maxsize=MOST_KEPT)
def load(text: str) -> RuledGame:
    """Text that `read` has accepted. It is not judged again, so that later releases play it."""
    book = Book(validated(Rules, parsing.parse_text(text, LIMITS), (), MAX_FAULTS))
    rules, own = book.rules, {"__module__": __name__}
    sheet: Any = type("Sheet", (RuledSheet,), own)
    sheet.book = book
    sheet.__reduce__ = lambda self: (_sheet_of, (text, self.model_dump_json()))
    values = Annotated[str, Param(_values_help(book))]
    creation: Any = type(
        "New", (NewCharacter,), own | {"__annotations__": {"values": values}, "values": ""}
    )
    creation.sheet_type = sheet
    commands = [
        Command("sheet create", "Make a character", creation),
        system.USE,
        system.OWN_ACTION,
    ]
    commands += [system.CHECK] if rules.checks or rules.tables else []
    commands += [system.CONDITION] if rules.conditions else []
    by_seat = rules.initiative.roll and rules.initiative.by != "side"
    members = {
        "__reduce__": lambda self: (load, (text,)),
        "text": text,
        "digest": hashlib.sha256(text.encode()).hexdigest()[:16],
        "book": book,
        "name": rules.name,
        "title": book.title,
        "help": help_of(book),
        "sheet_type": sheet,
        "commands": tuple(commands),
        "archetypes": _archetypes(book),
        "order_kinds": system.order_kinds(rules.out.last_chance is not None),
        "turn_orders": (INITIATIVE, SIDES, GM) if by_seat else (SIDES, GM),
        "has_attacks": bool(rules.pools or rules.out.when),
        "rest_names": tuple(rules.rests),
        "check_examples": tuple(dict.fromkeys(c.title for c in named_checks(sheet()).values())),
    }
    game: RuledGame = type("Game", (RuledGame,), own | members)()
    return game


def _sheet_of(text: str, stored: str) -> RuledSheet:
    return load(text).sheet_type.model_validate_json(stored)


def _values_help(book: Book) -> str:
    pairs = [f"{key}={stat.default}" for key, stat in book.rules.stats.items()]
    return clip(
        f"Optional, such as {' '.join(pairs[:6])}" if pairs else "Optional: name=number", 100
    )


def _archetypes(book: Book) -> tuple[Archetype, ...]:
    """With none in the file, the defaults are one, so that `/practice` has someone to seat."""
    found = [
        Archetype(each.label or label_of(key), each.about, {"archetype": key})
        for key, each in book.rules.archetypes.items()
    ]
    return tuple(found) or (Archetype("Standard", "The game's defaults"),)
