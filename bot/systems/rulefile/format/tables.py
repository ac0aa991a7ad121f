"""Random tables."""

import re

from bot.systems.rulefile.format.parts import LIMIT
from bot.systems.rulefile.format.rules import Table
from bot.text import ascii_digits

_SPAN = re.compile(r"(-?[0-9]{1,6})(?: ?- ?(-?[0-9]{1,6})|( ?\+| or more)|( ?-| or less))?")


def span_of(key: str) -> range | None:
    """`3`, `1-3`, `9+` or `2-`."""
    if (found := _SPAN.fullmatch(ascii_digits(key))) is None:
        return None
    first, last, upward, downward = found.groups()
    low, high = -LIMIT if downward else int(first), LIMIT if upward else int(last or first)
    return range(low, high + 1) or None


def spans(table: Table) -> list[tuple[range, str]]:
    found = [(span, key) for key in table.rows if (span := span_of(key))]
    return sorted(found, key=lambda each: each[0].start)


def dice_of(table: Table) -> str:
    return table.roll or f"1d{spans(table)[-1][0][-1]}"


def row_for(table: Table, total: int) -> str:
    """A total past either end takes the row at that end."""
    ordered = spans(table)
    return table.rows[next((key for span, key in ordered if total < span.stop), ordered[-1][1])]
