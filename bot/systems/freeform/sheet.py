"""A sheet of whatever its player names."""

import re
import unicodedata
from typing import Annotated

from pydantic import Field

from bot.engine import Creation, Edit, EditContext, Model, Pool, Section, Sheet
from bot.errors import Refusal
from bot.text import clean_name, clip, escape, find, fold, plural, whole_number

LIMIT = 999_999
MAX_VALUES = 40
MAX_EFFECTS = 20
MAX_NOTES = 10
MAX_LABEL = 24
MAX_NOTE = 200

Label = Annotated[str, Field(min_length=1, max_length=MAX_LABEL)]
Number = Annotated[int, Field(ge=-LIMIT, le=LIMIT)]
Duration = Annotated[int, Field(ge=1, le=999)]

_PAIR = re.compile(r"[\s,;]*([^\W\d][\w' -]*?)\s*[=:]\s*([+-]?\d+(?:\s*/\s*\d+)?)(?![^\s,;])")


class Effect(Model):
    name: Annotated[str, Field(min_length=1, max_length=40)]
    rounds: Duration | None = None
    turns: Duration | None = None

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

    def pools(self) -> list[Pool]:
        current = self.condition.pools
        return [Pool(escape(name), current[name], most) for name, most in self.build.pools.items()]

    def numbers(self) -> dict[str, int]:
        shifts = self.condition.shifts
        return {name: base + shifts.get(name, 0) for name, base in self.build.numbers.items()}

    def values(self) -> dict[str, int]:
        return self.condition.pools | self.numbers()

    def field_names(self) -> list[str]:
        return [*self.build.pools, *self.build.numbers]

    def named(self, wanted: str) -> int | None:
        return next((n for name, n in self.values().items() if fold(name) == wanted), None)

    def number_texts(self) -> list[str]:
        return [self.show(name) for name in self.build.numbers]

    def show(self, name: str) -> str:
        if name in self.build.pools:
            return str(Pool(escape(name), self.condition.pools[name], self.build.pools[name]))
        return f"{escape(name)} {self.numbers()[name]}"

    def sections(self) -> list[Section]:
        return [
            Section("Numbers", " · ".join(self.number_texts())),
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
        same = [name for name in self.field_names() if fold(name) == fold(field)]
        if fold(value) == "none":
            name = find(field, self.field_names(), "value on this sheet")
            self.build.pools.pop(name, None)
            self.build.numbers.pop(name, None)
            self.fit_condition()
            return f"{escape(name)} is removed"
        name = same[0] if same else clean_name(field, "value's name", MAX_LABEL)
        was = f"{self.show(name)} → " if same else ""
        if not same and len(self.field_names()) >= MAX_VALUES:
            raise Refusal(f"A sheet holds at most {MAX_VALUES} values.")
        self._put(name, value)
        return was + self.show(name)

    def _put(self, name: str, text: str) -> None:
        current, slash, most = text.partition("/")
        if slash:
            self.build.numbers.pop(name, None)
            self.build.pools[name] = whole_number(most, f"The maximum of {escape(name)}", 0, LIMIT)
        if name in self.build.pools:
            self.condition.pools[name] = whole_number(
                current, escape(name), 0, self.build.pools[name]
            )
        else:
            self.build.numbers[name] = whole_number(text, escape(name), -LIMIT, LIMIT)
        self.condition.shifts.pop(name, None)

    def fit_condition(self) -> None:
        now, numbers = self.condition, self.build.numbers
        now.pools = {
            n: max(0, min(most, now.pools.get(n, most))) for n, most in self.build.pools.items()
        }
        now.shifts = {
            name: shift for name, shift in now.shifts.items() if shift and name in numbers
        }

    def check_limits(self, context: EditContext) -> None:
        names = [fold(name) for name in self.field_names()]
        for name in self.field_names():
            if names.count(fold(name)) > 1:
                raise Refusal(f"`build` has two values called {escape(name)}.")
        if len(names) > MAX_VALUES:
            raise Refusal(f"`build` holds at most {MAX_VALUES} numbers and pools together.")


class NewCharacter(Creation[FreeformSheet]):
    values: str

    def make(self, context: EditContext) -> FreeformSheet:
        sheet = FreeformSheet()
        rest = unicodedata.normalize("NFKC", self.values).replace("−", "-").strip(" ,;")
        while rest:
            pair = _PAIR.match(rest)
            if pair is None:
                raise Refusal(
                    f"I cannot read “{escape(clip(rest, 40))}”. Write each value as "
                    "`name=number` or `name=current/max`, such as `hp=12/12 ac=15 init=2`."
                )
            if sheet.named(fold(pair[1])) is not None:
                raise Refusal(f"{escape(pair[1])} is given twice.")
            sheet.set_field(pair[1], pair[2], context)
            rest = rest[pair.end() :]
        return sheet


class Note(Edit[FreeformSheet]):
    text: str
    remove: bool = False

    def apply(self, sheet: FreeformSheet, context: EditContext) -> str:
        notes = sheet.build.notes
        if self.remove:
            notes.remove(find(self.text, dict.fromkeys(notes), "note"))
            return "a note is removed"
        if len(notes) >= MAX_NOTES:
            raise Refusal(f"A sheet holds at most {MAX_NOTES} notes. Remove one first.")
        notes.append(clean_name(self.text, "note", MAX_NOTE))
        return f"noted “{escape(notes[-1])}”"
