"""The pools and other fields that a sheet declares, for `/sheet set` and `/encounter set`."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from bot.text import escape, whole_number

_BAR = 5


@dataclass(frozen=True)
class Pool:
    label: str
    """Markdown: escape it if a user chose it."""
    current: int
    maximum: int

    def __str__(self) -> str:
        return f"{self.label} {self.current}/{self.maximum}"

    def bar(self) -> str:
        """Never looks empty while something is left, nor full once something is gone."""
        if self.current <= 0 or self.maximum <= 0:
            return "▱" * _BAR
        if self.current >= self.maximum:
            return "▰" * _BAR
        filled = min(_BAR - 1, max(1, round(_BAR * self.current / self.maximum)))
        return "▰" * filled + "▱" * (_BAR - filled)


@dataclass
class TextField:
    name: str
    set: Callable[[str], str]
    """Takes typed text, and describes the change."""
    aliases: tuple[str, ...] = ()


@dataclass
class NumberField:
    """A whole number, kept in an attribute, a property or a key of `holder`."""

    name: str
    holder: object
    key: str
    low: int
    high: int
    _: KW_ONLY
    aliases: tuple[str, ...] = ()
    label: str = ""
    """What a refusal calls it, if not its name."""
    describe: Callable[[int, int], str] | None = None
    """Words for a change from one value to another, if not `HP 7 → 3`."""

    @property
    def value(self) -> int:
        holder = self.holder
        return int(holder[self.key] if isinstance(holder, dict) else getattr(holder, self.key))

    def set(self, text: str) -> str:
        before, name = self.value, escape(self.name)
        value = whole_number(text, self.label or name, self.low, self.high)
        if isinstance(self.holder, dict):
            self.holder[self.key] = value
        else:
            setattr(self.holder, self.key, value)
        return self.describe(before, value) if self.describe else f"{name} {before} → {value}"


@dataclass
class PoolField(NumberField):
    maximum: int | None = None
    """If it is not `high`, because the pool may be overfilled."""

    def pool(self) -> Pool:
        most = self.high if self.maximum is None else self.maximum
        return Pool(escape(self.name), self.value, most)


SheetField = TextField | NumberField
