"""Makes an event from facts, with the words that the GM and the table may each read."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from bot.engine.events import Audience, Event, Fact
from bot.engine.fields import Pool
from bot.engine.fight import AnySeat, Seat
from bot.text import listing

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Secret(NamedTuple):
    value: object
    hidden_seats: list[int]


def secret(value: object, *seats: AnySeat | None) -> Secret:
    """A fact that only the GM may know if any of these seats is hidden."""
    return Secret(value, [seat.id for seat in seats if seat is not None and seat.hidden])


def make_event(kind: str, wordings: Sequence[str], facts: Mapping[str, object]) -> Event:
    seats: dict[str, list[int]] = {}
    data: dict[str, Fact] = {}
    secrets: dict[str, list[int]] = {}
    words: dict[str, str] = {}
    for name, value in facts.items():
        if type(value) is Secret:
            if value.hidden_seats:
                secrets[name] = value.hidden_seats
            value = value.value
        items: Sequence[Any] = value if isinstance(value, list | tuple) else [value]
        if items and isinstance(items[0], Seat):
            seats[name], words[name] = [seat.id for seat in items], listing(map(str, items))
        elif value is None:
            words[name] = ""
        else:
            data[name] = _datum(value)
            words[name] = ", ".join(map(str, items))
    event = Event(kind=kind, text=_fill(wordings[0], words), seats=seats, data=data, secret=secrets)
    if secrets:
        public = next((w for w in wordings if secrets.keys().isdisjoint(_parts(w)[1::2])), None)
        if public is None:
            event.audience = Audience.GM
        elif public is not wordings[0]:
            event.text, event.unveiled = _fill(public, words), event.text
    return event


def _datum(value: object) -> Fact:
    if isinstance(value, Pool):
        return [value.current, value.maximum]
    if isinstance(value, list | tuple):
        return [each if isinstance(each, int) else str(each) for each in value]
    return value if isinstance(value, int) else str(value)


@lru_cache(maxsize=1024)
def _parts(wording: str) -> list[str]:
    """Text and the names of facts, by turns."""
    return _PLACEHOLDER.split(wording)


def _fill(wording: str, words: Mapping[str, str]) -> str:
    parts = _parts(wording).copy()
    parts[1::2] = [words[name] for name in parts[1::2]]
    return "".join(parts)
