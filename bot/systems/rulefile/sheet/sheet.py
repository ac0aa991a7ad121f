"""A sheet as the rest of the bot sees it: what is shown, and what `/sheet set` changes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from bot.dice.names import Check, PlainPool
from bot.engine import EditContext, NumberField, Options, PoolField, Section, SheetField, TextField
from bot.errors import Refusal
from bot.systems.rulefile.format.action_faults import ActionFaults, choices
from bot.systems.rulefile.format.book import MAX
from bot.systems.rulefile.format.parts import LIMIT, MAX_LABEL, key_of
from bot.systems.rulefile.sheet import describing, faults, names
from bot.systems.rulefile.sheet.stats import MAX_OWN_VALUES, Held, Stats
from bot.text import clean_name, escape, find_value, fold, whole_number

NONE = "none"
KINDS_OF_HARM = ("resist", "immune", "vulnerable")


@dataclass
class _Entry:
    """A number that may not be stored yet."""

    table: dict[str, int]
    key: str
    read: Callable[[str], int]

    @property
    def value(self) -> int:
        return self.table[self.key] if self.key in self.table else self.read(self.key)

    @value.setter
    def value(self, value: int) -> None:
        self.table[self.key] = value


class RuledSheet(Stats):
    def pool_fields(self) -> Sequence[PoolField]:
        return [field for field in self._pools() if field.pool().maximum]

    def _pools(self) -> list[PoolField]:
        book, live, found = self.book, self.live(), []
        for key in (*book.rules.pools, *book.layers):
            label, *aliases = book.spellings(key)
            field = PoolField(
                label, _Entry(self.condition.pools, key, live.__getitem__), "value", 0, LIMIT
            )
            field.aliases = tuple(aliases)
            if key in book.layers:
                field.maximum = live[key]
            else:
                field.high = live[key + MAX]
            found.append(field)
        return found

    def fields(self) -> Sequence[SheetField]:
        """Pools of no size, and quiet values that the sheet leaves alone, go last."""
        book, plain, pools = self.book, self.under(), self._pools()
        rules, rare = book.rules, list[SheetField](pool for pool in pools if not pool.high)
        found = list[SheetField](pool for pool in pools if pool.high)
        for key in (*rules.stats, *self.extra_keys(), *rules.derived):
            label, *aliases = book.spellings(key)
            if "_" in key and key not in book.declared:  # It may have been typed with hyphens.
                aliases = [key.replace("_", "-")]
            stat, entry = rules.stats.get(key), _Entry(self.build.values, key, plain.__getitem__)
            low, high = (stat.min, stat.max) if stat else (-LIMIT, LIMIT)
            field = NumberField(label, entry, "value", low, high, aliases=tuple(aliases))
            (rare if self.is_quiet(key) else found).append(field)
        if rules.conditions:
            found.append(TextField("conditions", self._set_conditions))
        if any(action.learned for action in rules.actions.values()):
            found.append(TextField("actions", partial(self._set_list, "learned")))
        for kind in KINDS_OF_HARM if rules.damage.types else ():
            found.append(TextField(kind, partial(self._set_list, kind)))
        return found + rare

    def set_field(self, field: str, value: str, context: EditContext) -> str:
        """`7/12` also sizes a pool, and `none` gives a value back to the file's rule."""
        book, found = self.book, self._find(field, value)
        if not isinstance(found, NumberField):
            return found.set(value)
        assert isinstance(found.holder, _Entry)
        key, (current, slash, most) = found.holder.key, value.partition("/")
        if fold(value) == NONE and key not in book.layers:
            self.build.values.pop(key, None)
            return f"{escape(found.name)} " + ("is reset" if key in book.declared else "is removed")
        if key not in book.rules.pools or not (slash or found.high == 0):
            return ". ".join(filter(None, [found.set(value), describing.filled(self, key)]))
        was, what = self.pool(key), f"The maximum of {escape(found.name)}"
        found.high = self.build.values[key] = whole_number(most or current, what, 0, LIMIT)
        found.set(current)
        return f"{was} → {self.pool(key)}"

    def _find(self, name: str, value: str) -> SheetField:
        """On an open sheet, a name that is not spelt out in full adds a value."""
        named = self.named_fields()
        name = names.as_named(name, named)
        is_known = fold(name) in map(fold, named)
        if is_known or fold(value) == NONE or not self.book.rules.open_sheets:
            return find_value(name, named, "field")
        key = key_of(clean_name(name, "value's name", MAX_LABEL))
        if problem := ActionFaults(self.book).against_value(key, 0):
            raise Refusal(f"{escape(name)} {problem}")
        if len(self.extra_keys()) >= MAX_OWN_VALUES:
            raise Refusal(f"A sheet adds at most {MAX_OWN_VALUES} values of its own.")
        entry = _Entry(self.build.values, key, lambda _: 0)
        return NumberField(self.book.label(key), entry, "value", -LIMIT, LIMIT)

    def _set_conditions(self, text: str) -> str:
        held = {each.name: each for each in self.condition.effects}
        keys = self._read_list("conditions", list(held), text)
        self.condition.effects = [held.get(key) or Held(name=key) for key in keys]
        return f"conditions: {describing.labels(self.book, keys) or NONE}"

    def _set_list(self, name: str, text: str) -> str:
        keys = self._read_list(name, getattr(self.build, name), text)
        setattr(self.build, name, keys)
        field = "actions" if name == "learned" else name
        return f"{field}: {describing.labels(self.book, keys) or NONE}"

    def _read_list(self, name: str, held: list[str], text: str) -> list[str]:
        """`a, b` replaces the list, `+a` adds to it, and `-a` takes from it."""
        book, items = self.book, [each.strip() for each in text.split(",") if each.strip()]
        if fold(text) == NONE:
            return []
        what, keys = choices(book, name)
        named = {spelt: key for key in keys for spelt in (describing.label(book, key), key)}
        kept = dict.fromkeys(held if text.strip().startswith(("+", "-", "−")) else ())
        for item in items:
            key = find_value(item.lstrip("+-− "), named, what)
            if item.startswith(("-", "−")):
                kept.pop(key, None)
            else:
                kept[key] = None
        return list(kept)

    def is_no_help(self, field: str, after: Self) -> bool:
        was, now = self.live(), after.live()
        pools = (*self.book.rules.pools, *self.book.layers)
        same = self.build == after.build and self.condition.effects == after.condition.effects
        return same and all(after.room(key, now) <= self.room(key, was) for key in pools)

    def check_limits(self, context: EditContext) -> None:
        faults.tidy(self)
        if problems := faults.of_sheet(self):
            raise Refusal("\n".join(problems[:5]))

    def sections(self) -> list[Section]:
        return describing.sections(self)

    def check(self, pool: PlainPool | None, words: str, options: Options) -> Check | None:
        return names.as_dice_check(self, pool, words)
