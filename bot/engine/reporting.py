"""Makes an event from facts, with the words that the GM and the table may each read."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.engine.events import Audience, Event, Fact
from bot.engine.fields import Pool
from bot.engine.fight import AnySeat, Seat
from bot.text import listing

_PLACEHOLDER = re.compile(r"\{(\w+)")


class Secret(NamedTuple):
    value: object
    hidden_seats: list[int]


def secret(value: object, *seats: AnySeat | None) -> object:
    """A fact that only the GM may know if any of these seats is hidden."""
    for seat in seats:
        if seat is not None and seat.hidden:
            return Secret(value, [each.id for each in seats if each is not None and each.hidden])
    return value


def make_event(kind: str, wordings: Sequence[str], facts: Mapping[str, object]) -> Event:
    seats: dict[str, list[int]] = {}
    data: dict[str, Fact] = {}
    secrets: dict[str, list[int]] = {}
    words: dict[str, str] = {}
    for name, value in facts.items():
        if type(value) is Secret:
            value, secrets[name] = value
        if type(value) is str:
            data[name] = words[name] = value
        elif isinstance(value, int):
            data[name], words[name] = value, str(value)
        elif isinstance(value, Pool):
            data[name], words[name] = [value.current, value.maximum], str(value)
        elif isinstance(value, Seat):
            seats[name], words[name] = [value.id], str(value)
        elif value is None:
            words[name] = ""
        elif not isinstance(value, list | tuple):
            data[name] = words[name] = str(value)
        elif value and isinstance(value[0], Seat):
            seats[name], words[name] = [seat.id for seat in value], listing(map(str, value))
        else:
            data[name] = [each if isinstance(each, int) else str(each) for each in value]
            words[name] = ", ".join(map(str, value))
    text = wordings[0].format_map(words)
    event = Event(kind=kind, text=text, seats=seats, data=data, secret=secrets)
    if secrets:
        safe = (each for each in wordings if secrets.keys().isdisjoint(_PLACEHOLDER.findall(each)))
        public = next(safe, None)
        if public is None:
            event.audience = Audience.GM
        elif public is not wordings[0]:
            event.text, event.unveiled = public.format_map(words), event.text
    return event
