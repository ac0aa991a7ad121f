"""One row of a spreadsheet to an NPC's sheet."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from bot.engine import AnySystem, Archetype, EditContext, filled
from bot.engine.sheet import AnySheet
from bot.errors import Refusal
from bot.services.bestiary.browsing import MAX_NOTES, clean_notes
from bot.services.characters import creation
from bot.services.files import columns, spreadsheet
from bot.services.files.columns import ACTION, ARCHETYPE, FIELD, NAME, NOTES, OPTION, SIZE, Column
from bot.services.files.spreadsheet import Grid
from bot.systems.rulefile.edits.creating import give_value
from bot.systems.rulefile.edits.own_actions import OwnAction, normal_range
from bot.systems.rulefile.sheet.sheet import RuledSheet
from bot.text import clean_name, clip, fold, one_line

_DEFAULTS = Archetype("", "")


class BadCell(Refusal):
    """Its text starts with the column."""

    place: int


class RowReader:
    def __init__(self, system: AnySystem, context: EditContext, grid: Grid) -> None:
        self.system, self.context, self.grid = system, context, grid
        try:
            blank = self._build(_DEFAULTS, {})
        except Refusal:  # The game needs some values.
            blank = self._build(system.archetypes[0], {})
        self.meanings = columns.Reader(system, blank, grid)
        self.columns = [each for each in self.meanings.read() if self._is_usable(each, blank)]
        self._pools = {fold(each.name) for each in blank.pool_fields()}
        known = {grid.name_column, *(each.place for each in self.columns)}
        others = (place for place in range(len(grid.header)) if place not in known)
        self.unread = [place for place in others if any(row[place] for _, row in grid.rows)]
        """The columns that hold something and are no field. They go to the notes."""

    def _is_usable(self, column: Column, blank: AnySheet) -> bool:
        """One that the game does not define must hold nothing but values."""
        if self.meanings.is_defined(column):
            return True
        try:
            for cell in filter(None, {row[column.place] for _, row in self.grid.rows}):
                if not re.fullmatch(r"[+-]?\d+", text := self._cell(column, cell)):
                    self._set(blank.model_copy(deep=True), column.key, text)
        except Refusal:
            return False
        return True

    def without(self, row: list[str], place: int) -> list[str] | None:
        """The row less a bad cell, or its whole action. None if the rest cannot be read alone."""
        column = next((each for each in self.columns if each.place == place), None)
        if column is None or column.role in (ARCHETYPE, SIZE) or not row[place]:
            return None
        gone = {place, *(c.place for c in self.columns if c.action and c.action == column.action)}
        return ["" if each in gone else cell for each, cell in enumerate(row)]

    @contextmanager
    def _at(self, place: int) -> Iterator[None]:
        try:
            yield
        except Refusal as refused:
            bad = BadCell(f"{columns.title(self.grid, place)}: {refused}")
            bad.place = place
            raise bad from None

    def read(self, row: list[str]) -> tuple[str, AnySheet, str]:
        """Its name, sheet and notes."""
        if any(row[len(self.grid.header) :]):
            raise Refusal(
                f"It has more cells than the header. Put quotes around a cell that holds "
                f"`{self.grid.delimiter}`, or give the column a heading."
            )
        with self._at(self.grid.name_column):
            name = clean_name(row[self.grid.name_column])
        cells = {
            each: self._cell(each, row[each.place]) for each in self.columns if row[each.place]
        }
        sheet = self._create(cells)
        self._set_fields(sheet, cells)
        for number in sorted({each.action for each in cells if each.role == ACTION}):
            assert isinstance(sheet, RuledSheet)
            self._add_action(sheet, {c: text for c, text in cells.items() if c.action == number})
        sheet.check_limits(self.context)
        sheet.fit_condition()
        notes = [text for column, text in cells.items() if column.role == NOTES]
        for place in (each for each in self.unread if row[each]):
            notes.append(one_line(f"{self.grid.header[place]}: {row[place]}").removeprefix(": "))
        return name, sheet, clip("\n".join(notes), MAX_NOTES)

    def _cell(self, column: Column, cell: str) -> str:
        with self._at(column.place):
            if column.role == NOTES:
                return clean_notes(cell)
            spreadsheet.refuse_error_cell(cell)
            if column.role == ACTION and column.key == "range":
                cell = normal_range(cell)
            if column.is_number or (column.role == ACTION and column.key not in (NAME, "about")):
                cell = spreadsheet.number(one_line(cell), self.grid.delimiter)
            full = None if self.meanings.sizes_pools else re.fullmatch(r"(\d+)/\1", cell)
            return full[1] if full else one_line(re.sub(r"\s*\n\s*", ", ", cell))

    def _build(self, start: Archetype, values: dict[str, Any]) -> AnySheet:
        start = replace(start, values={**start.values, **values})
        return creation.build(self.system, start, "", self.context, adult=True)

    def _create(self, cells: dict[Column, str]) -> AnySheet:
        start, given = _DEFAULTS, dict[Column, Any]()
        for column, text in cells.items():
            with self._at(column.place):
                if column.role == ARCHETYPE:
                    start = creation.archetype_named(self.system, text) or start
                elif column.role == OPTION:
                    key, param = self.meanings.options[fold(column.key)]
                    given[column] = creation.read_value(key, param, text)
        try:
            return self._build(start, {column.key: value for column, value in given.items()})
        except Refusal as refused:
            for column, value in given.items():  # The one at fault fails alike on its own.
                try:
                    self._build(start, {column.key: value})
                except Refusal as alone:
                    if str(alone) == str(refused):
                        with self._at(column.place):
                            raise
            raise

    def _set_fields(self, sheet: AnySheet, cells: dict[Column, str]) -> None:
        sizes = {fold(each.key): each for each in cells if each.role == SIZE}
        given = {each: text for each, text in cells.items() if each.role == FIELD}
        for word, size in sizes.items():
            column = next((each for each in given if fold(each.key) == word), size)
            given[column] = f"{cells[column]}/{cells[size]}"

        def is_late(column: Column) -> bool:
            """A pool's size, and dice, may follow from the other values."""
            return fold(column.key) in self._pools or "d" in given[column].lower()

        for column in sorted(given, key=is_late):
            with self._at(column.place):
                self._set(sheet, column.key, given[column])

    def _set(self, sheet: AnySheet, key: str, text: str) -> None:
        if isinstance(sheet, RuledSheet):
            give_value(sheet, key, text, self.context)
            return
        pools = {"hp", *(fold(each.name) for each in sheet.pool_fields())}
        if self.meanings.sizes_pools and fold(key) in pools and text.isdigit():
            text = f"{text}/{text}"
        sheet.set_field(key, text, self.context)

    def _add_action(self, sheet: RuledSheet, cells: dict[Column, str]) -> None:
        places, values = {column.key: column.place for column in cells}, {}
        for column, text in cells.items():
            with self._at(column.place):
                values[column.key] = creation.read_value(
                    column.key, columns.ACTION_PARTS[column.key], text
                )
        number = next(iter(cells)).action
        values.setdefault(NAME, "Attack" if number == 1 else f"Attack {number}")
        try:
            filled(OwnAction, values).apply(sheet, self.context)
        except Refusal as refused:
            path = re.match(r"`[^`]*\.(\w+)`", str(refused))
            key = path[1].replace("bonus", "attack") if path else self._part_at_fault(sheet, values)
            with self._at(places.get(key, min(places.values()))):
                raise

    def _part_at_fault(self, sheet: RuledSheet, values: dict[str, Any]) -> str:
        for key in values.keys() & {"save", "cost"}:
            with suppress(Refusal):
                rest = {k: v for k, v in values.items() if k not in (key, "against", "half")}
                filled(OwnAction, rest | {"about": "-"}).apply(sheet, self.context)
                return key
        return NAME
