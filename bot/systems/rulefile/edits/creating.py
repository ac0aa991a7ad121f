"""Making a sheet from an archetype and typed values."""

import re
from typing import Annotated, ClassVar

from bot.engine import Creation, EditContext, Param
from bot.errors import Refusal
from bot.systems.rulefile.sheet.sheet import KINDS_OF_HARM, RuledSheet
from bot.text import escape, fold, read_each

_PAIR = re.compile(
    r"[\s,;]*([^\W\d][\w' -]*?)\s*[=:]\s*"
    r"([+-]?\d+(?:\s*/\s*\d+)?%?(?![^\s,;])|[^\W\d][\w-]*(?:,[^\W\d][\w-]*+(?!\s*[=:]))*)"
)


def give_value(sheet: RuledSheet, name: str, value: str, context: EditContext) -> None:
    """As a new sheet reads it: a bare number for a pool that drains is also its size."""
    book, value = sheet.book, value.strip().removesuffix("%")
    pools = [key for key, pool in book.rules.pools.items() if not pool.fills]
    if "/" not in value and any(fold(name) in map(fold, book.spellings(key)) for key in pools):
        value = f"{value}/{value}"
    sheet.set_field(name, value, context)


class NewCharacter(Creation[RuledSheet]):
    """Each game has a subclass that sets `sheet_type`."""

    sheet_type: ClassVar[type[RuledSheet]]

    values: Annotated[str, Param("Optional: name=number for each value")] = ""
    archetype: str | None = None

    def make(self, context: EditContext) -> RuledSheet:
        sheet = self.sheet_type()
        if self.archetype is not None:
            start = sheet.book.rules.archetypes[self.archetype]
            sheet.build.values, sheet.build.learned = dict(start.values), list(start.actions)
            for kind in KINDS_OF_HARM:
                setattr(sheet.build, kind, list(getattr(start, kind)))
        given = set[str]()
        advice = "Write each value as `name=number`, with spaces between."
        for pair in read_each(self.values, _PAIR.match, advice):
            if fold(pair[1]) in given:
                raise Refusal(f"{escape(pair[1])} is given twice.")
            given.add(fold(pair[1]))
            give_value(sheet, pair[1], pair[2], context)
        sheet.fit_condition()
        return sheet
