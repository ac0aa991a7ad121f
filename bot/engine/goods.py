"""Items, money and experience: counted things, by name."""

from collections.abc import Iterable, Mapping

from bot.errors import Refusal
from bot.text import clean_name, escape, fold

Goods = dict[str, int]

MAX_KINDS = 100
MAX_COUNT = 999_999_999
NAME_LENGTH = 50


def read_name(typed: str) -> str:
    return clean_name(typed, "thing's name", NAME_LENGTH)


def spelling(names: Iterable[str], name: str) -> str:
    """As it is written among these, if it is."""
    wanted = fold(name)
    return next((each for each in names if fold(each) == wanted), name)


def count_of(goods: Mapping[str, int], name: str) -> int:
    return goods.get(spelling(goods, name), 0)


def added(goods: Mapping[str, int], name: str, amount: int) -> Goods:
    """Unchecked, so that it also sums changes. What comes to nothing is left out."""
    name = spelling(goods, name)
    return {k: n for k, n in {**goods, name: goods.get(name, 0) + amount}.items() if n}


def counted(names: Iterable[str]) -> Goods:
    goods: Goods = {}
    for name in names:
        goods = added(goods, name, 1)
    return goods


def difference(after: Mapping[str, int], before: Mapping[str, int]) -> Goods:
    """Losses come first, since they make room."""
    change = dict(after)
    for name, count in before.items():
        change = added(change, name, -count)
    return dict(sorted(change.items(), key=lambda pair: pair[1] > 0))


def has_room(goods: Mapping[str, int], name: str, amount: int) -> bool:
    held = count_of(goods, name)
    return held + amount <= MAX_COUNT and (held > 0 or len(goods) < MAX_KINDS)


def changed(goods: Mapping[str, int], name: str, amount: int, holder: str) -> Goods:
    """Refuses a shortfall or an excess. `holder` is Markdown, and starts the sentence."""
    held, shown = count_of(goods, name), escape(spelling(goods, name))
    if held + amount < 0:
        has = f"only {held}" if held else "no"
        raise Refusal(f"{holder} has {has} {shown}: {-amount - held} short.")
    if amount > 0 and not has_room(goods, name, amount):
        limit = f"{MAX_KINDS} kinds of thing" if not held else f"{MAX_COUNT:,} {shown}"
        raise Refusal(f"{holder} can hold at most {limit}.")
    return added(goods, name, amount)


def lot(name: str, count: int) -> str:
    return escape(name) if count == 1 else f"{escape(name)} ×{count}"


def listed(goods: Mapping[str, int]) -> str:
    return ", ".join(lot(name, count) for name, count in goods.items())
