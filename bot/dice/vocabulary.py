"""Finds the sheet value or macro that the next words name."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from bot.dice.cursor import DICE, KEYWORD, LETTER, PUNCTUATION, Cursor, quote, tidy
from bot.dice.limits import MAX_NUMBER, TOO_MANY_DIGITS, DiceError
from bot.dice.names import Check, CheckResult, Names, PlainPool
from bot.dice.tree import Number
from bot.text import MAX_NAME, bold, fold, hint, listing

_WORD = rf"[^{PUNCTUATION}]+"
_WORDS = re.compile(rf"{_WORD}(?: (?!{KEYWORD}){_WORD})*")
_LISTED_WORDS = re.compile(_WORDS.pattern.replace(_WORD, rf"[^,}}{PUNCTUATION}]+"))
_VALUE = re.compile(rf"{LETTER}++(?![0-9(])")
_VALUE_BEFORE_DICE = re.compile(rf"(?:{LETTER}| )++(?:[-+*/][^;#]*?{DICE}|[^;#]*?\)d[0-9%f(])")
_HYPHENATED = re.compile(rf"{LETTER}++(?:-{LETTER}++(?![0-9])){{1,4}}")
_WORD_END = re.compile(rf"(?<=[^ ])(?=$|[,}}{PUNCTUATION}])")


@dataclass(frozen=True)
class Macro:
    name: str
    text: str


Entry = Number | Macro
_Tables = list[dict[str, Entry]]


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    return fold(tidy(name))


class Vocabulary:
    def __init__(self, names: Names) -> None:
        self._names = names

    @cached_property
    def _values(self) -> dict[str, Entry]:
        return {name_key(name): Number(value, name) for name, value in self._names.values.items()}

    @cached_property
    def _macros(self) -> dict[str, Entry]:
        return {name_key(name): Macro(name, text) for name, text in self._names.macros.items()}

    @cached_property
    def _keys(self) -> list[str]:
        return sorted([*self._values, *self._macros])

    def check(self, pool: PlainPool | None, words: str) -> Check | None:
        return self._names.check(pool, words)

    def has(self, name: str) -> bool:
        return name_key(name) in self._keys

    def read(self, cursor: Cursor, expanding: Sequence[str], *, leads: bool) -> Entry:
        """A name that `leads` a roll is a macro before it is a value; elsewhere the reverse."""
        tables = [self._macros, self._values] if leads else [self._values, self._macros]
        entry = self._exact(cursor, tables, expanding) or self._hyphenated(cursor)
        entry = entry or self._inexact(cursor, tables, expanding)
        if isinstance(entry, Number) and abs(entry.value) > MAX_NUMBER:
            raise DiceError(TOO_MANY_DIGITS)
        return entry

    def _exact(self, cursor: Cursor, tables: _Tables, expanding: Sequence[str]) -> Entry | None:
        """The longest wins, and may hold punctuation, as `Two-Handed` does."""
        for end, key in self._phrases(cursor, len(cursor.text)):
            entries = [table[key] for table in tables if key in table]
            if entries:
                cursor.position = end
                return min(entries, key=lambda entry: _is_expanding(entry, expanding))
        return None

    def _hyphenated(self, cursor: Cursor) -> Entry | None:
        """`sang-froid` for `sang froid`. Tried after exact names, so `str-mod` subtracts."""
        found = cursor.peek(_HYPHENATED)
        parts = found[0].split("-") if found else []
        for count in range(len(parts), 1, -1):
            if entry := self._values.get(fold("".join(parts[:count]))):
                cursor.position += len("-".join(parts[:count]))
                return entry
        return None

    def _inexact(self, cursor: Cursor, tables: _Tables, expanding: Sequence[str]) -> Entry:
        words = cursor.peek(_words(cursor))
        assert words
        for end, key in self._phrases(cursor, words.end()):
            for table in tables:
                begun = [
                    entry
                    for name, entry in table.items()
                    if name.startswith(key) and not _is_expanding(entry, expanding)
                ]
                if begun:
                    typed, cursor.position = cursor.typed[cursor.position : end], end
                    return _only(typed, begun)
        raise self._unknown(cursor, words)

    def _phrases(self, cursor: Cursor, stop: int) -> list[tuple[int, str]]:
        """Where a name could end, and its key if it did; the longest first."""
        start = cursor.position
        last = min(stop, start + 2 * MAX_NAME)
        phrases = []
        for found in _WORD_END.finditer(cursor.text, start + 1):
            key = fold(cursor.text[start : found.end()])
            place = bisect_left(self._keys, key)
            if found.end() > last or not "".join(self._keys[place : place + 1]).startswith(key):
                break
            phrases.append((found.end(), key))
        return phrases[::-1]

    def _unknown(self, cursor: Cursor, words: re.Match[str]) -> DiceError:
        typed = cursor.typed[words.start() : words.end()]
        known = [*self._names.values, *self._names.macros]
        # Only a word that stands where a number would is likely to be a sheet value.
        is_value = cursor.peek(_VALUE if cursor.follows_dice else _VALUE_BEFORE_DICE)
        advice = "Put `#` before a comment." if is_value else "Dice look like `1d20+5`."
        if self._names.values or (known and is_value):
            needs = "" if self._names.values else " Sheet values need a character."
            return DiceError(
                f"There is no sheet value or macro called {quote(typed)}."
                f"{hint(typed, known)}{needs} {advice}"
            )
        if is_value:
            return DiceError(
                f"{quote(typed)} is not dice or a macro, and a sheet value needs a character: "
                f"create or choose one first. {advice}"
            )
        return DiceError(
            f"{quote(typed)} is not dice that I know, a macro or a sheet value."
            f"{hint(typed, known)} {advice}"
        )


class AnySheet(Vocabulary):
    """For a macro being saved: whoever rolls it may have any values, and any game."""

    def check(self, pool: PlainPool | None, words: str) -> Check | None:
        if pool is None:  # Games check plain dice; with others, the words name a value.
            return None
        return Check(words, lambda source: CheckResult(0, True, words))

    def _inexact(self, cursor: Cursor, tables: _Tables, expanding: Sequence[str]) -> Entry:
        words = cursor.take(_words(cursor))
        assert words
        return Number(1, words[0])


def _words(cursor: Cursor) -> re.Pattern[str]:
    """Outside brackets, a name may hold a comma."""
    return _LISTED_WORDS if cursor.brackets else _WORDS


def _is_expanding(entry: Entry, expanding: Sequence[str]) -> bool:
    return isinstance(entry, Macro) and entry.name in expanding


def _only(typed: str, entries: list[Entry]) -> Entry:
    longest = max(entries, key=lambda entry: len(entry.name))
    if all(_abbreviates(entry, longest) for entry in entries):
        return longest
    names = listing((bold(entry.name) for entry in entries[:8]), "or")
    raise DiceError(f"{quote(typed)} could be {names}. Type more of the name.")


def _abbreviates(short: Entry, long: Entry) -> bool:
    """A sheet may offer one value as both `Agi` and `Agility`."""
    if isinstance(short, Number) and isinstance(long, Number):
        return short.value == long.value and name_key(long.name).startswith(name_key(short.name))
    return short is long
