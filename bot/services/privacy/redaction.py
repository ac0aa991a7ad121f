"""Takes one person out of an encounter's log, and leaves the others' story readable."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.engine import Event
from bot.services.encounter.log_entry import Entry
from bot.storage import erasure, log, story
from bot.storage.database import Transaction
from bot.storage.encounters import EncounterRow
from bot.storage.log import LogRow
from bot.text import bold, escape, plain

SOMEONE = "someone"
ERASED = Event(kind="erased", text="-# (erased at a player's request)")

_BOLD = re.compile(r"\*\*((?:\\.|[^*\\])+)\*\*")
_ONLY_BLANKED = ("say", "left", "decided")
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
        if event.kind in _ONLY_BLANKED:
            return False
        if event.seats:
            return any(self.seats.intersection(seats) for seats in event.seats.values())
        # Old logs, and games that use `Scene.tell`, give only words.
        return any(bold(name) in event.text + event.unveiled for name in self.names)


class Redaction:
    """Goes a page at a time, so that other people's writes can come between two pages.

    It reads the whole log for the user's former names before it rewrites any of it.
    """

    def __init__(self, row: EncounterRow, traces: Traces, others: set[str]) -> None:
        self.row, self.traces = row, traces
        self.others = others
        """The names of those who stay, which are not the user's to erase."""
        self._snapshots_read = self._entries_read = self._last_held = 0
        self._rewritten = self._dropped = 0
        self._in_gap = False

    async def advance(self, tx: Transaction) -> bool:
        """False once it has caught up with the log."""
        return (
            await self._read_snapshots(tx)
            or await self._read_entries(tx)
            or await self._rewrite(tx)
        )

    async def _read_snapshots(self, tx: Transaction) -> bool:
        traces = self.traces
        snapshots = await erasure.snapshots(tx, self.row, self._snapshots_read)
        for version, snapshot in snapshots:
            fight = json.loads(snapshot)
            seats = [*fight["seats"], *(each["seat"] for each in fight.get("departures", []))]
            seats += [{"id": each["seat"]} | each for each in fight.get("newcomers", [])]
            seated = {seat["name"] for seat in seats if seat["id"] in traces.seats}
            traces.names |= seated
            if seated or _remembers(fight["state"], traces.names):
                self._last_held = max(self._last_held, version)
            self._snapshots_read = version
        return bool(snapshots)

    async def _read_entries(self, tx: Transaction) -> bool:
        steps = await log.entries(tx, self.row, self._entries_read)
        for step in steps:
            self._entries_read = step.version
            if step.actor_id == self.traces.user_id:
                self._last_held = max(self._last_held, step.version)
                # Someone else's erasure may have dropped the snapshots that held a former name.
                for event in Entry.of(step).events:
                    if event.kind in ("joined", "renamed"):
                        self.traces.names.update(_names_in(event))
        return bool(steps)

    async def _rewrite(self, tx: Transaction) -> bool:
        steps = await log.entries(tx, self.row, self._rewritten)
        if not steps:
            return False
        traces, changed = replace(self.traces, names=self.names), {}
        for step in steps:
            entry = Entry.of(step)
            kept = _without(traces, step, entry)
            for event in entry.events:
                if event.kind == "say" and isinstance(post_id := event.data.get("post"), int):
                    await _blank_post(tx, self.row.guild_id, post_id, traces)
            if kept.events == [ERASED] and self._in_gap and step.post_after is None:
                kept.events = []  # A run of erased steps is marked once.
            elif kept.events:
                self._in_gap = kept.events[-1] == ERASED
            if kept != entry:
                changed[step.version] = kept.model_dump_json()
        await erasure.rewrite_entries(tx, self.row, changed)
        # Earlier snapshots go too: undo must not leap over the gap.
        through = min(self._last_held, steps[-1].version)
        await erasure.drop_snapshots(tx, self.row, self._dropped, through)
        self._rewritten, self._dropped = steps[-1].version, through
        return True

    @property
    def names(self) -> set[str]:
        return self.traces.names - self.others


async def _blank_post(tx: Transaction, guild_id: int, post_id: int, traces: Traces) -> None:
    """A post made in the fight is also in the story, from which an edit rewrites the log."""
    post = await story.by_id(tx, guild_id, post_id)
    if post is None or post.user_id == traces.user_id:
        return
    data = dict(post.data)
    for key in data.keys() & {"typed", "note"}:
        data[key] = traces.blank(data[key])
    for key in data.keys() & {"to", "rolls"}:
        data[key] = [*map(traces.blank, data[key])]
    speaker = traces.blank(post.speaker or "")
    if speaker != post.speaker:
        data.pop("character", None)
    blanked = replace(post, text=traces.blank(post.text), speaker=speaker, data=data)
    if blanked != post:
        await story.save(tx, blanked)


def _names_in(event: Event) -> Iterable[str]:
    names = event.data.get("names")
    return map(str, names) if isinstance(names, list) else map(plain, _BOLD.findall(event.text))


def _remembers(state: object, names: set[str]) -> bool:
    """A game may keep something under the name of one who has left."""
    stored = json.dumps(state)
    return any(json.dumps(name) in stored for name in names)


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
    facts = " ".join(
        str(each) for v in event.data.values() for each in (v if isinstance(v, list) else [v])
    )
    untouched = text == event.text and traces.blank(facts) == facts
    return event.model_copy(update=texts | {"data": event.data if untouched else {}})
