"""What each column of a spreadsheet means in one game."""

import re
from typing import NamedTuple

from bot.engine import AnySystem, NumberField
from bot.engine.grid import column_name
from bot.engine.params import parameters
from bot.engine.sheet import AnySheet
from bot.errors import Refusal
from bot.services.characters import creation
from bot.services.files.spreadsheet import Grid, heading
from bot.systems.rulefile.edits.own_actions import OwnAction
from bot.systems.rulefile.sheet.sheet import RuledSheet
from bot.text import fold, quoted

NAME, ARCHETYPE, NOTES = "name", "archetype", "notes"
OPTION, FIELD, SIZE, ACTION = "option", "field", "size", "action"
ACTION_PARTS = {k: p for k, p in parameters(OwnAction).items() if k != "remove"}
_PARTS = {key: key for key in ACTION_PARTS if key != NAME} | {
    "action": NAME,
    "actionname": NAME,
    "tohit": "attack",
    "attackbonus": "attack",
    "damagetype": "type",
    "dc": "against",
    "reach": "range",
}
_SYNONYMS = {
    "hitpoints": "hp",
    "armorclass": "ac",
    "armourclass": "ac",
    "initiative": "init",
    "resistances": "resist",
    "immunities": "immune",
    "vulnerabilities": "vulnerable",
    "note": NOTES,
}


class Column(NamedTuple):
    place: int
    role: str
    key: str
    action: int = 0
    """Which of the row's actions it belongs to."""
    is_number: bool = False


def title(grid: Grid, place: int) -> str:
    named = place < len(grid.header) and grid.header[place]
    return f"column {column_name(place)}" + (f" ({quoted(named, 40)})" if named else "")


class Reader:
    def __init__(self, system: AnySystem, blank: AnySheet, grid: Grid) -> None:
        options = creation.options_of(system)
        self.grid, self.is_ruled = grid, isinstance(blank, RuledSheet)
        self.sizes_pools = creation.OWN_VALUES in options
        """A sheet of this game takes `7/12` for a pool."""
        self.options = {fold(k): (k, p) for k, p in options.items() if k != creation.OWN_VALUES}
        self.fields = {fold(name): each for name, each in blank.named_fields().items()}
        self.is_open = self.sizes_pools
        if isinstance(blank, RuledSheet):
            self.is_open = blank.book.rules.open_sheets

    def read(self) -> list[Column]:
        """Those that it knows."""
        grid = self.grid
        names = [heading(cell) for cell in grid.header]
        names[grid.name_column] = ""
        parts = self._action_columns(names) if self.is_ruled else {}
        found = [parts.get(place) or self._column(place, name) for place, name in enumerate(names)]
        seen: dict[object, Column] = {}
        for column in filter(None, found):
            first = seen.setdefault((column.role, fold(column.key), column.action), column)
            if first is not column:
                both = f"{title(grid, first.place)} and {title(grid, column.place)}"
                raise Refusal(f"The header has one field twice: {both}. Keep one.")
        return list(seen.values())

    def is_defined(self, column: Column) -> bool:
        """If not, only the look of its cells made it a value."""
        return column.role != FIELD or fold(column.key) in (*self.fields, *_SYNONYMS.values())

    def _action_columns(self, names: list[str]) -> dict[int, Column]:
        """An unnumbered one belongs to the `action` on its left, or else to the first."""
        found: dict[int, Column] = {}
        loose, current = [], 0
        for place, name in enumerate(names):
            numbers = re.findall(r"\d+", name)
            word = fold(re.sub(r"[\d#.-]+", " ", name))
            part = _PARTS.get(word) or _PARTS.get(word.removeprefix("action"))
            is_field = fold(name) in self.fields
            if part is None or len(numbers) > 1 or (is_field and place - 1 not in found):
                continue
            if part == NAME:
                current = int(numbers[0]) if numbers else current + 1
            if action := int(numbers[0]) if numbers else current:
                found[place] = Column(place, ACTION, part, action)
            else:
                loose.append(Column(place, ACTION, part, 1))
        first = {each.key for each in found.values() if each.action == 1}
        if first or any(each.key in ("attack", "damage") for each in loose):
            found |= {each.place: each for each in loose if each.key not in first}
        return found

    def _column(self, place: int, name: str) -> Column | None:
        word = fold(name)
        if word not in self.fields:
            word = _SYNONYMS.get(word, word)
        if word in (ARCHETYPE, NOTES):
            return Column(place, word, word)
        field = self.fields.get(word)
        if option := self.options.get(fold(field.name) if field else word):
            return Column(place, OPTION, option[0], is_number=option[1].type is int)
        if field:
            is_number = isinstance(field, NumberField) or not self.is_ruled
            return Column(place, FIELD, field.name, is_number=is_number)
        pool = re.sub(r"(?i)^max(imum)?\.?[ _]+|[ _]+max(imum)?$", "", name)
        if self.sizes_pools and pool != name and (sized := self._column(place, pool)):
            return sized._replace(role=SIZE) if sized.is_number else None
        cells = (row[place] for _, row in self.grid.rows)
        if name and self.is_open and any(re.match(r"[+−-]?d?\d", cell) for cell in cells):
            key = _SYNONYMS.get(fold(name), name)
            return Column(place, FIELD, key, is_number=True)
        return None
