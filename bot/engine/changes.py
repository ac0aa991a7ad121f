"""Edits that every game has besides `SetField`: adding to a number, and taking an edit back."""

import hashlib
import json
from contextlib import suppress
from typing import Any

from bot.engine.fields import NumberField, PoolField, SheetField
from bot.engine.sheet import AnySheet, Edit, EditContext
from bot.errors import Refusal
from bot.text import escape, find_value, fold

_RATINGS = range(31)
CHANGED_SINCE = "The sheet has changed in play since its last edit, so that edit cannot be undone."


def find_field(sheet: AnySheet, name: str) -> SheetField:
    return find_value(name, sheet.named_fields(), "field")


def is_pool(sheet: AnySheet, field: SheetField) -> bool:
    labels = [fold(pool.label) for pool in sheet.pools()]
    return isinstance(field, PoolField) or fold(escape(field.name)) in labels


def number_in(sheet: AnySheet, field: SheetField) -> int | None:
    """What the field stands at, as `/sheet set` would spell it. None if it holds no number."""
    if isinstance(field, PoolField):
        return field.value
    if isinstance(field, NumberField):
        # Play may have moved it from the value that is stored, which setting it would cancel.
        trial = sheet.model_copy(deep=True)
        with suppress(Refusal):
            trial.set_field(field.name, str(field.value), EditContext({}, npc=True, by_gm=True))
        return field.value + sheet.values().get(field.name, 0) - trial.values().get(field.name, 0)
    # A text field cannot be read, so its number is the one whose setting changes nothing.
    for number in _RATINGS:
        trial = sheet.model_copy(deep=True)
        with suppress(Refusal):
            trial.named_fields()[field.name].set(str(number))
            trial.fit_condition()
            if trial == sheet:
                return number
    return None


class ChangeField(Edit[Any]):
    field: str
    amount: int
    working: str = ""
    """The dice that gave the amount, in Markdown."""
    start: int | None = None
    """To count from, if not the field's value."""

    def apply(self, sheet: AnySheet, context: EditContext) -> str:
        field = find_field(sheet, self.field)
        was = number_in(sheet, field) if self.start is None else self.start
        if was is None:
            raise Refusal(f"{escape(field.name)} is not a number. `/sheet set` changes it.")
        wanted = value = was + self.amount
        if isinstance(field, NumberField) and is_pool(sheet, field):
            most = field.pool().maximum if isinstance(field, PoolField) else field.high
            value = max(field.low, min(wanted, max(was, most)))
        change = sheet.set_field(field.name, str(value), context)
        if self.working:
            change += f"\n-# 🎲 {self.working}"
        if value > wanted:
            change += f"\n⚠️ Only {was} {escape(field.name)} was left, so that fell short by "
            change += f"{value - wanted}."
        return change

    def could_help(self, before: AnySheet, after: AnySheet) -> bool:
        return before != after and not before.is_no_help(self.field, after)


def digest(sheet: AnySheet) -> str:
    text = json.dumps(sheet.model_dump(mode="json", exclude={"format"}), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


class TakeBack(Edit[Any]):
    """Puts back the sheet from before an edit, if it is still just as that edit left it."""

    edit_id: int
    before: str
    after: str
    """A `digest`."""
    what: str

    def apply(self, sheet: AnySheet, context: EditContext) -> str:
        if digest(sheet) != self.after:
            raise Refusal(CHANGED_SINCE)
        earlier = type(sheet).model_validate_json(self.before)
        if context.fighting and not context.by_gm:
            _require_settable(sheet, earlier, context)
        sheet.build, sheet.condition = earlier.build, earlier.condition
        return f"undone: ~~{self.what}~~"


def _require_settable(sheet: AnySheet, earlier: AnySheet, context: EditContext) -> None:
    """A game that keeps players from setting a number in a fight keeps them from this too."""
    now = {field.name: field.value for field in sheet.fields() if isinstance(field, NumberField)}
    for field in earlier.fields():
        if isinstance(field, NumberField) and now.get(field.name, field.value) != field.value:
            held = sheet.named_fields()[field.name]
            assert isinstance(held, NumberField)
            value = max(held.low, min(held.high, field.value))
            sheet.model_copy(deep=True).set_field(field.name, str(value), context)
