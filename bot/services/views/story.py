"""What happened, as a turn post tells it: the working in small text, and a long run summed up."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.engine import PUBLIC, AnySystem, Event, Viewer
from bot.engine.summing_up import SUMMED_UP
from bot.text import SPOILER, plural

SMALL = "-# "
MOST_LINES = 16
KEPT_AT_START, KEPT_AT_END = 3, 6
_AUTOMATIC = ("order", "default", "tactic")
_WORKING = ("order", "initiative", "late")
_FALLS = ("down", "dying", "dead", "died", "defeated", "decided")
_NOTICES = ("tactic", "default", "paused", "queued", "spared", "reminder", "stand-in")
_NEVER_CUT = ("say", "piloting", "silent", SUMMED_UP, *_FALLS, *_NOTICES)


class Story(NamedTuple):
    text: str
    summed_up: bool


def tell(system: AnySystem, events: Sequence[Event], *, in_full: bool = False) -> Story:
    told = [(event, lines_of(system, event)) for event in events]
    automatic = any(event.kind in _AUTOMATIC for event in events)
    lines = [line for _, own in told for line in own]
    if in_full or not automatic or len(lines) <= MOST_LINES:
        return Story("\n".join(lines), False)
    results = [(event, line) for event, own in told for line in own if not line.startswith(SMALL)]
    kept = [line for _, line in results]
    if len(results) > MOST_LINES:
        middle = results[KEPT_AT_START:-KEPT_AT_END]
        between = [line for event, line in middle if event.kind in _NEVER_CUT][:MOST_LINES]
        gap = f"{SMALL}… {plural(len(middle) - len(between), 'more line')} …"
        kept = [*kept[:KEPT_AT_START], *between, gap, *kept[-KEPT_AT_END:]]
    note = f"{SMALL}⏩ Summed up, since much was played automatically. **Details** has it all."
    return Story("\n".join([*kept, note]), True)


def lines_of(system: AnySystem, event: Event, viewer: Viewer = PUBLIC) -> list[str]:
    lines = [line for line in (event.read_by(viewer) or "").split("\n") if line.strip()]
    if event.kind == "say":  # A post that is told late is content, which a notification shows.
        lines = [SPOILER.sub("(spoiler)", line) for line in lines]
    if event.kind in _WORKING or event.kind in system.working_events:
        return [SMALL + line.removeprefix(SMALL) for line in lines]
    return lines
