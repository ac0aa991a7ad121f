"""A sheet of whatever its player names."""

import re
import unicodedata
from typing import Annotated

from pydantic import Field

from bot.engine import (
    Creation,
    Duration,
    Edit,
    EditContext,
    Model,
    Moment,
    NumberField,
    Param,
    Pool,
    PoolField,
    Section,
    Sheet,
    Timed,
)
from bot.errors import Refusal
from bot.text import clean_name, escape, find, fold, plural, quoted, whole_number

HP = "hp"
DAMAGE = ("damage", "dmg")
LIMIT = 999_999
MAX_VALUES = 40
MAX_EFFECTS = 20
MAX_NOTES = 10
MAX_LABEL = 24
MAX_NOTE = 200

Label = Annotated[str, Field(min_length=1, max_length=MAX_LABEL)]
Number = Annotated[int, Field(ge=-LIMIT, le=LIMIT)]
Count = Annotated[int, Field(ge=1, le=999)]

_PAIR = re.compile(r"[\s,;]*([^\W\d][\w' -]*?)\s*[=:]\s*([+-]?\d+(?:\s*/\s*\d+)?)(?![^\s,;])")


class Effect(Timed):
    name: Annotated[str, Field(min_length=1, max_length=40)]
    rounds: Count | None = None
    turns: Count | None = None

    def duration(self) -> Duration | None:
        if self.rounds:
            return Duration(Moment.ROUND_END, self.rounds)
        return Duration(Moment.TURN_END, self.turns) if self.turns else None

    def set_left(self, left: int) -> None:
        self.rounds, self.turns = (left, None) if self.rounds else (None, left)

    def __str__(self) -> str:
        left = [plural(n, unit) for n, unit in ((self.rounds, "round"), (self.turns, "turn")) if n]
        return escape(self.name) + "".join(f" ({each})" for each in left)


class Build(Model):
    numbers: dict[Label, Number] = Field(default={}, max_length=MAX_VALUES)
    pools: dict[Label, Annotated[int, Field(ge=0, le=LIMIT)]] = Field({}, max_length=MAX_VALUES)
    """Each pool's maximum."""
    notes: list[Annotated[str, Field(max_length=MAX_NOTE)]] = Field([], max_length=MAX_NOTES)


class Condition(Model):
    pools: dict[Label, Number] = Field(default={}, max_length=MAX_VALUES)
    shifts: dict[Label, Annotated[int, Field(ge=-2 * LIMIT, le=2 * LIMIT)]] = {}
    """How far play has moved each number from its built value."""
    effects: list[Effect] = Field(default=[], max_length=MAX_EFFECTS)


class FreeformSheet(Sheet[Build, Condition]):
    build: Build = Build()
    condition: Condition = Condition()

    def pool_fields(self) -> list[PoolField]:
        current = self.condition.pools
        return [PoolField(name, current, name, 0, most) for name, most in self.build.pools.items()]

    def fields(self) -> list[NumberField]:
        numbers = self.build.numbers
        return [*self.pool_fields(), *(NumberField(n, numbers, n, -LIMIT, LIMIT) for n in numbers)]

    def numbers(self) -> dict[str, int]:
        shifts = self.condition.shifts
        return {name: base + shifts.get(name, 0) for name, base in self.build.numbers.items()}

    def values(self) -> dict[str, int]:
        return self.condition.pools | self.numbers()

    def named(self, wanted: str) -> int | None:
        return next((n for name, n in self.values().items() if fold(name) == wanted), None)

    @property
    def down(self) -> bool:
        hit_points = self.named(HP)
        return hit_points is not None and hit_points <= 0

    @property
    def damage(self) -> int | None:
        """Never a pool, which by that name would count wounds taken."""
        numbers = {fold(name): number for name, number in self.numbers().items()}
        return next((max(0, numbers[name]) for name in DAMAGE if name in numbers), None)

    def pool(self, name: str) -> Pool | None:
        return next((field.pool() for field in self.pool_fields() if field.name == name), None)

    def show(self, name: str) -> str:
        return str(self.pool(name) or f"{escape(name)} {self.numbers()[name]}")

    def sections(self) -> list[Section]:
        return [
            Section("Numbers", " · ".join(map(self.show, self.build.numbers))),
            Section("Effects", ", ".join(map(str, self.condition.effects))),
            Section("Notes", "\n".join(f"• {escape(note)}" for note in self.build.notes)),
        ]

    def move_to(self, name: str, value: int) -> None:
        """A change in play. A pool stays between 0 and its maximum."""
        if name in self.build.pools:
            self.condition.pools[name] = value
        else:
            self.condition.shifts[name] = max(-LIMIT, min(LIMIT, value)) - self.build.numbers[name]
        self.fit_condition()

    def set_field(self, field: str, value: str, context: EditContext) -> str:
        """An unknown name adds a value; `7/12` makes it a pool, and `none` removes it."""
        names = self.field_names()
        if fold(value) == "none":
            name = find(field, names, "value on this sheet")
            self.build.pools.pop(name, None)
            self.build.numbers.pop(name, None)
            self.fit_condition()
            return f"{escape(name)} is removed"
        known = next((name for name in names if fold(name) == fold(field)), None)
        name = known or clean_name(field, "value's name", MAX_LABEL)
        if not known and len(names) >= MAX_VALUES:
            raise Refusal(f"A sheet holds at most {MAX_VALUES} values.")
        was = f"{self.show(name)} → " if known else ""
        self._put(name, value)
        return was + self.show(name)

    def _put(self, name: str, text: str) -> None:
        current, slash, most = text.partition("/")
        if slash:
            self.build.numbers.pop(name, None)
            self.build.pools[name] = whole_number(most, f"The maximum of {escape(name)}", 0, LIMIT)
            self.condition.pools[name] = 0
        elif name not in self.build.pools:
            self.build.numbers[name] = 0
        next(field for field in self.fields() if field.name == name).set(current)
        self.condition.shifts.pop(name, None)

    def fit_condition(self) -> None:
        now, numbers, pools = self.condition, self.build.numbers, self.build.pools.items()
        now.pools = {name: max(0, min(most, now.pools.get(name, most))) for name, most in pools}
        now.shifts = {name: by for name, by in now.shifts.items() if by and name in numbers}

    def check_limits(self, context: EditContext) -> None:
        names = [fold(name) for name in self.field_names()]
        for name in self.field_names():
            if names.count(fold(name)) > 1:
                raise Refusal(f"`build` has two values called {escape(name)}.")
        if len(names) > MAX_VALUES:
            raise Refusal(f"`build` holds at most {MAX_VALUES} numbers and pools together.")


class NewCharacter(Creation[FreeformSheet]):
    values: Annotated[str, Param("Such as hp=12/12 ac=15 init=2 damage=4")] = ""

    def make(self, context: EditContext) -> FreeformSheet:
        sheet = FreeformSheet()
        rest = unicodedata.normalize("NFKC", self.values).replace("−", "-").strip(" ,;")
        while rest:
            pair = _PAIR.match(rest)
            if pair is None:
                raise Refusal(
                    f"I cannot read {quoted(rest, 40)}. Write each value as "
                    "`name=number` or `name=current/max`, such as `hp=12/12 ac=15 init=2`."
                )
            if sheet.named(fold(pair[1])) is not None:
                raise Refusal(f"{escape(pair[1])} is given twice.")
            sheet.set_field(pair[1], pair[2], context)
            rest = rest[pair.end() :]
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
        for name, most in sheet.build.pools.items():
            sheet.condition.pools[name] = 0 if fold(name) in DAMAGE else most
        return f"rested. {' · '.join(map(str, sheet.pools()))}".strip()
