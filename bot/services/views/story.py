"""What happened, as a turn post tells it: the working in small text, and a long run summed up."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.engine import PUBLIC, AnySystem, Event, Viewer
from bot.engine.moving import MOVED
from bot.engine.summing_up import SUMMED_UP
from bot.text import SPOILER

SMALL = "-# "
MOST_LINES = 9
KEPT_AT_START, HIGHLIGHTS, MOST_NOTICES = 2, 4, 40
_NOTE = f"{SMALL}⏩ Summed up, since much was played automatically. **Details** has it all."
_AUTOMATIC = ("order", "default", "tactic")
_WORKING = ("order", "initiative", "late")
_FALLS = ("down", "up", "dying", "revived", "dead", "died", "defeated", "decided", "ended")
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
    results = [(event, line) for event, own in told for line in own if not line.startswith(SMALL)]
    if len(results) > MOST_LINES:  # The map shows where everyone ended up.
        results[KEPT_AT_START:] = [r for r in results[KEPT_AT_START:] if r[0].kind != MOVED]
    if len(results) <= MOST_LINES:
        return Story("\n".join([*(line for _, line in results), _NOTE]), True)
    opening = [line for _, line in results[:KEPT_AT_START]]
    highlights = _highlights(system, results[KEPT_AT_START:], awaited)
    return Story("\n".join([*opening, _NOTE, *highlights]), True)


def _highlights(
    system: AnySystem, results: list[tuple[Event, str]], awaited: Collection[int | None]
) -> list[str]:
    """Falls and notices, an ending that concerns whoever is up, and the latest harm that fits."""
    kinds = [event.kind for event, _ in results]
    kept = [index for index, kind in enumerate(kinds) if kind in _NEVER_CUT][:MOST_NOTICES]
    if any(seat in awaited for seats in results[-1][0].seats.values() for seat in seats):
        kept.append(len(results) - 1)
    harms = [i for i, kind in enumerate(kinds) if kind in system.harm_events and i not in kept]
    kept += harms[::-1][: max(0, HIGHLIGHTS - len(kept))]
    return [results[index][1] for index in sorted(set(kept))]


def lines_of(system: AnySystem, event: Event, viewer: Viewer = PUBLIC) -> list[str]:
    lines = [line for line in (event.read_by(viewer) or "").split("\n") if line.strip()]
    if event.kind == "say":  # A post that is told late is content, which a notification shows.
        lines = [SPOILER.sub("(spoiler)", line) for line in lines]
    if event.kind in _WORKING or event.kind in system.working_events:
        return [SMALL + line.removeprefix(SMALL) for line in lines]
    return lines
