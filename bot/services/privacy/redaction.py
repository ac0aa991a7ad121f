"""Takes one person out of an encounter's log, and leaves the others' story readable."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from bot.engine.events import Event
from bot.services.entry import Entry
from bot.storage import erasure, log
from bot.storage.database import Transaction
from bot.storage.encounters import EncounterRow
from bot.storage.log import LogRow
from bot.text import bold, escape, plain

SOMEONE = "someone"
ERASED = Event(kind="erased", text="-# (erased at a player's request)")

_BOLD = re.compile(r"\*\*((?:\\.|[^*\\])+)\*\*")
_QUOTING_A_STEP = ("undone", "undo vote")
_QUOTED_STEP = re.compile(r"~~.*~~")


@dataclass
class Traces:
    """How one user shows in one encounter."""

    user_id: int
    seats: set[int]
    names: set[str] = field(default_factory=set)
    """Every name that their seats have borne. Complete it before the first use."""

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        forms = {form for name in self.names for form in (name, escape(name))}
        # Word boundaries mean nothing in scripts that are written without spaces.
        spelt = [
            rf"(?<![^\W_]){re.escape(form)}(?![^\W_])" if form.isascii() else re.escape(form)
            for form in sorted(forms, key=len, reverse=True)
        ]
        return re.compile("|".join([*spelt, str(self.user_id)]))

    def blank(self, text: str) -> str:
        return self._pattern.sub(SOMEONE, text)

    def is_about(self, event: Event) -> bool:
        """Their own words and secrets, and the bot's account of what their characters did."""
        if event.seat in self.seats:
            return True
        told = event.text + event.unveiled
        return event.kind != "say" and any(bold(name) in told for name in self.names)


async def redact(tx: Transaction, row: EncounterRow, traces: Traces, others: set[str]) -> None:
    """`others` are the names of those who stay, which are not the user's to erase."""
    steps = [(step, Entry.of(step)) for step in await log.entries(tx, row)]
    own = [(step, entry) for step, entry in steps if step.actor_id == traces.user_id]
    last_held = own[-1][0].version if own else 0
    async for version, snapshot in erasure.snapshots(tx, row):
        fight = json.loads(snapshot)
        seated = {seat["name"] for seat in fight["seats"] if seat["id"] in traces.seats}
        traces.names |= seated
        if seated or _remembers(fight["state"], traces.names):
            last_held = max(last_held, version)
    # Someone else's erasure may have dropped the snapshots that held a former name.
    for event in (event for _, entry in own for event in entry.events):
        if event.kind in ("joined", "renamed"):
            traces.names.update(map(plain, _BOLD.findall(event.text)))
    traces.names -= others
    # Earlier ones go too: undo must not leap over the gap.
    await erasure.drop_snapshots(tx, row, last_held)
    await erasure.rewrite_entries(tx, row, dict(_rewritten(traces, steps)))


def _remembers(state: object, names: set[str]) -> bool:
    """A game may keep something under the name of one who has left."""
    stored = json.dumps(state)
    return any(json.dumps(name) in stored for name in names)


def _rewritten(traces: Traces, steps: list[tuple[LogRow, Entry]]) -> Iterator[tuple[int, str]]:
    """A run of erased steps is marked once."""
    in_gap = False
    for step, entry in steps:
        kept = _without(traces, step, entry)
        if kept.events == [ERASED] and in_gap and step.post_after is None:
            kept.events = []
        elif kept.events:
            in_gap = kept.events[-1] == ERASED
        if kept != entry:
            yield step.version, kept.model_dump_json()


def _without(traces: Traces, step: LogRow, entry: Entry) -> Entry:
    theirs = step.actor_id == traces.user_id or entry.seat in traces.seats
    events: list[Event] = []
    for event in entry.events:
        by_another = event.kind == "say" and event.seat not in (None, entry.seat)
        if not traces.is_about(event) and (by_another or not theirs):
            events.append(_blanked(traces, event))
        elif ERASED not in events[-1:]:
            events.append(ERASED)
    action = entry.action.model_dump_json() if entry.action else ""
    kept = entry.model_copy(update={"events": events})
    if theirs or events != entry.events or traces.blank(action) != action:
        kept.action, kept.drawn = None, []
    return kept


def _blanked(traces: Traces, event: Event) -> Event:
    text = event.text
    if event.kind in _QUOTING_A_STEP:
        text = _QUOTED_STEP.sub("a step", text)
    texts = {"text": traces.blank(text), "unveiled": traces.blank(event.unveiled)}
    return event.model_copy(update=texts)
