"""What happened, as a turn post tells it: the working in small text, and a long run summed up."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.engine import PUBLIC, AnySystem, Event, Viewer
from bot.engine.moving import MOVED
from bot.engine.summing_up import SUMMED_UP
from bot.text import SPOILER, plural

SMALL = "-# "
MOST_LINES = 9
KEPT_AT_START, MOST_OWN, HIGHLIGHTS, MOST_NOTICES = 2, 20, 4, 40
_NOTE = SMALL + "⏩ Summed up{}, since much was played automatically. **Details** has it all."
_AUTOMATIC = ("order", "default", "tactic")
_WORKING = ("order", "initiative", "late")
_RULING = "ruling"
_STRUCK_DOWN = ("down", "dying", "dead", "died", "defeated")
_FALLS = (*_STRUCK_DOWN, "up", "revived", "decided", "ended")
_NOTICES = (
    *("automatic", "tactic", "default", "paused", "queued", "spared", "reminder", "stand-in"),
    *("joined", "left", "edited", "undone", "short", "withheld"),
)
_NEVER_CUT = ("say", "piloting", "silent", SUMMED_UP, *_FALLS, *_NOTICES)


class Story(NamedTuple):
    text: str
    summed_up: bool


def tell(
    system: AnySystem,
    events: Sequence[Event],
    awaited: Collection[int | None] = (),
    *,
    in_full: bool = False,
) -> Story:
    told = [(event, lines_of(system, event)) for event in events]
    automatic = any(event.kind in _AUTOMATIC for event in events)
    lines = [line for _, own in told for line in own]
    if in_full or not automatic or len(lines) <= MOST_LINES:
        return Story("\n".join(lines), False)
    results = [(e, line) for e, own in told for line in own if _is_result(e, line)]
    if len(results) > MOST_LINES:  # The map shows where everyone ended up.
        results = [(event, line) for event, line in results if event.own or event.kind != MOVED]
    if len(results) <= MOST_LINES:
        return Story("\n".join([*(line for _, line in results), _note(0)]), True)
    shown = [event for event, _ in results]
    own = max((n + 1 for n, event in enumerate(shown) if event.own), default=0)
    start = max(KEPT_AT_START, min(own, MOST_OWN))
    kept = _highlights(system, shown, start, awaited)
    left_out = {id(e) for e in shown[start:] if e.kind in system.harm_events}
    left_out -= {id(shown[index]) for index in kept}
    opening = [line for _, line in results[:start]]
    return Story("\n".join([*opening, _note(len(left_out)), *(results[n][1] for n in kept)]), True)


def _is_result(event: Event, line: str) -> bool:
    own_dice = event.own and "faces" in event.data
    return own_dice or event.kind == _RULING or not line.startswith(SMALL)


def _note(blows: int) -> str:
    missing = f", with {plural(blows, 'hit')} left out" if blows else ""
    return _NOTE.format(missing)


def _highlights(
    system: AnySystem, events: list[Event], start: int, awaited: Collection[int | None]
) -> list[int]:
    """Falls and their blows, notices, an ending for whoever is up, and the latest harm."""
    later = range(start, len(events))
    kept = {*[n for n in later if events[n].kind in _NEVER_CUT][:MOST_NOTICES]}
    if any(seat in awaited for seats in events[-1].seats.values() for seat in seats):
        kept.update(later[-1:])
    harms = [n for n in reversed(later) if events[n].kind in system.harm_events]
    for fall in [n for n in kept if events[n].kind in _STRUCK_DOWN]:
        kept.update(
            [n for n in harms if n < fall and _victim(events[n]) == _victim(events[fall])][:1]
        )
    kept.update([n for n in harms if n not in kept][: max(0, HIGHLIGHTS - len(kept))])
    return sorted(kept.union(n for n in later if events[n].kind == _RULING))


def _victim(event: Event) -> list[int] | None:
    return event.seats.get("target") or event.seats.get("seat")


def lines_of(system: AnySystem, event: Event, viewer: Viewer = PUBLIC) -> list[str]:
    lines = [line for line in (event.read_by(viewer) or "").split("\n") if line.strip()]
    if event.kind == "say":  # A post that is told late is content, which a notification shows.
        lines = [SPOILER.sub("(spoiler)", line) for line in lines]
    if event.kind in _WORKING or event.kind in system.working_events:
        return [SMALL + line.removeprefix(SMALL) for line in lines]
    return lines
