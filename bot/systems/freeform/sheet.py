"""A sheet of whatever its player names: how it is made, shown and set."""

from functools import partial
from typing import Annotated

from pydantic import Field

from bot.engine import Creation, Edit, EditContext, NumberField, Param, Pool, Section
from bot.engine.fields import SheetField, TextField
from bot.errors import Refusal
from bot.systems.freeform import notation
from bot.systems.freeform.notation import LIMIT, MAX_LABEL
from bot.systems.freeform.values import DAMAGE, INIT, MAX_NOTE, MAX_NOTES, MAX_VALUES, Values
from bot.text import ascii_digits, clean_name, escape, find, fold, whole_number

_AVERAGED = (
    "Only an NPC's pools are rolled, so yours take the average. "
    "To use a roll of your own, `/sheet set` the pool to it, as in `9/9`."
)


class FreeformSheet(Values):
    def fields(self) -> list[SheetField]:
        numbers = self.build.numbers
        return [
            *self.pool_fields(),
            *(
                NumberField(name, numbers, name, -LIMIT, LIMIT)
                if isinstance(base, int)
                else TextField(name, partial(self.set_field, name, context=EditContext({})))
                for name, base in numbers.items()
            ),
        ]

    def pool(self, name: str) -> Pool | None:
        return next((field.pool() for field in self.pool_fields() if field.name == name), None)

    def show(self, name: str) -> str:
        if pool := self.pool(name):
            return str(pool)
        base = self.build.numbers[name]
        return f"{escape(name)} {escape(base) if isinstance(base, str) else self.numbers()[name]}"

    def show_changed(self, name: str) -> str:
        """Says why it is not simply the number that was given."""
        by = self.bonus(name)
        return self.show(name) + (f" ({by:+} from effects)" if by else "")

    def seat_names(self) -> dict[int, str]:
        return {}

    def sections(self) -> list[Section]:
        rolled = [f"{escape(name)} {escape(text)}" for name, text in self.pool_dice().items()]
        names = self.seat_names()
        return [
            Section("Dice", " · ".join(rolled)),
            Section("Average", _AVERAGED if rolled else "", budget=True),
            Section("Numbers", " · ".join(map(self.show, self.build.numbers))),
            Section("Effects", ", ".join(each.words(names) for each in self.condition.effects)),
            Section("Notes", "\n".join(f"• {escape(note)}" for note in self.build.notes)),
        ]

    def set_field(self, field: str, value: str, context: EditContext) -> str:
        """An unknown name adds a value; `7/12` or dice make it a pool, and `none` removes it."""
        if fold(value) == "none":
            name = find(field, self.field_names(), "value on this sheet")
            self.build.pools.pop(name, None)
            self.build.numbers.pop(name, None)
            self.check_dice()
            self.fit_condition()
            return f"{escape(name)} is removed"
        known = next((name for name in self.field_names() if fold(name) == fold(field)), None)
        was = f"{self.show(known)} → " if known else ""
        full = [name for name in self.pool_dice() if self.values()[name] == self.maximum(name)]
        name = self.put(known or field, value)
        self.check_dice()
        # Their dice may name the number that was set.
        self.condition.pools |= {pool: self.maximum(pool) for pool in full if pool != name}
        self.fit_condition()
        change = was + self.show_changed(name)
        if name in self.build.pools and notation.has_dice(value):
            change += f", the average of {escape(str(self.build.pools[name]))}"
            change += "" if context.npc else f"\n-# {_AVERAGED}"
        return change

    def put(self, name: str, text: str) -> str:
        """Dice are left unchecked, since they may name a number that is yet to come."""
        numbers, pools = self.build.numbers, self.build.pools
        name = clean_name(name, "value's name", MAX_LABEL)
        if name not in numbers | pools and len(numbers | pools) >= MAX_VALUES:
            raise Refusal(f"A sheet holds at most {MAX_VALUES} values.")
        self.condition.shifts.pop(name, None)
        current, slash, most = text.partition("/")
        if notation.has_dice(text):
            is_number = fold(name) in (*INIT, *DAMAGE) or name in numbers
            dice = clean_name(ascii_digits(text), "roll", notation.MAX_DICE_TEXT)
            (pools if is_number else numbers).pop(name, None)
            (numbers if is_number else pools)[name] = dice
            self.condition.pools.pop(name, None)
        elif slash or name in pools:
            if slash:
                numbers.pop(name, None)
                pools[name] = whole_number(most, f"The maximum of {escape(name)}", 0, LIMIT)
            self.condition.pools[name] = whole_number(current, escape(name), 0, self.maximum(name))
        else:
            numbers[name] = whole_number(text, escape(name), -LIMIT, LIMIT)
        return name

    def check_dice(self) -> None:
        numbers = self.build.plain_numbers()
        for name, text in self.pool_dice().items():
            notation.average(text, numbers)
            notation.check_roll(name, text, numbers)
        for name, base in self.build.numbers.items():
            if isinstance(base, str) and fold(name) not in INIT:
                raise Refusal(
                    f"Dice are for pools and `init`, and {escape(name)} is a number: "
                    "write it as `name=number`."
                )
            if isinstance(base, str):
                notation.check_roll(name, base, dict.fromkeys(self.build.pools, 1) | numbers)

    def check_limits(self, context: EditContext) -> None:
        self.check_dice()
        names = [fold(name) for name in self.field_names()]
        for name in self.field_names():
            if names.count(fold(name)) > 1:
                raise Refusal(f"`build` has two values called {escape(name)}.")
        if len(names) > MAX_VALUES:
            raise Refusal(f"`build` holds at most {MAX_VALUES} numbers and pools together.")


class SeatedSheet(FreeformSheet):
    """To be read, not stored: it can name whose turn an effect waits for."""

    names: dict[int, str] = Field(default={}, exclude=True)

    def seat_names(self) -> dict[int, str]:
        return self.names


class NewCharacter(Creation[FreeformSheet]):
    values: Annotated[str, Param("Such as hp=12/12 ac=15 init=2 damage=4, or hp=2d6+3")] = ""

    def make(self, context: EditContext) -> FreeformSheet:
        sheet = FreeformSheet()
        for name, value in notation.read_values(self.values):
            if fold(name) in map(fold, sheet.build.numbers | sheet.build.pools):
                raise Refusal(f"{escape(name)} is given twice.")
            sheet.put(name, value)
        sheet.check_dice()
        sheet.fit_condition()
        return sheet


class Note(Edit[FreeformSheet]):
    text: Annotated[str, Param("The note, or the start of the one to remove")]
    remove: Annotated[bool, Param("Remove it")] = False

    def apply(self, sheet: FreeformSheet, context: EditContext) -> str:
        notes = sheet.build.notes
        if self.remove:
            notes.remove(find(self.text, dict.fromkeys(notes), "note"))
            return "a note is removed"
        if len(notes) >= MAX_NOTES:
            raise Refusal(f"A sheet holds at most {MAX_NOTES} notes. Remove one first.")
        notes.append(clean_name(self.text, "note", MAX_NOTE))
        return f"noted “{escape(notes[-1])}”"

    def could_help(self, before: FreeformSheet, after: FreeformSheet) -> bool:
        return False


class Rest(Edit[FreeformSheet]):
    def apply(self, sheet: FreeformSheet, context: EditContext) -> str:
        for name in sheet.build.pools:
            sheet.condition.pools[name] = 0 if fold(name) in DAMAGE else sheet.maximum(name)
        return f"rested. {' · '.join(map(str, sheet.pools()))}".strip()
