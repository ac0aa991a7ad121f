"""All of the story that the caller may see, for an export."""

from dataclasses import dataclass, field

from bot.services.call import Call
from bot.services.encounter.log_entry import REMINDER, Entry
from bot.services.encounter.model import Encounter
from bot.services.story import sight, summary
from bot.services.views.story import lines_of
from bot.storage import log, portraits, story
from bot.storage.story import Passage

MOST_PASSAGES = 10_000
MOST_PORTRAITS = 200
MOST_TRANSCRIBED = 1_500_000
"""Characters. A page has no time to render more."""
_UNTOLD = (REMINDER, "undone", "undo vote")


@dataclass
class Whole:
    told: list[Passage]
    """In order, with the fights' summaries."""
    is_cut: bool
    transcripts: dict[int, list[str]] = field(default_factory=dict)
    """Each step's Markdown, by the id of the fight's summary, for the newest fights."""
    portraits: dict[int, bytes] = field(default_factory=dict)
    """By character id, for the newest speakers."""


async def gather(call: Call, readable: sight.Readable, fights: list[Encounter]) -> Whole:
    told = await sight.passages(call, readable, MOST_PASSAGES + 1)
    whole = Whole(told[-MOST_PASSAGES:], len(told) > MOST_PASSAGES)
    whole.portraits = await _portraits(call, whole.told)
    posts = {(each.channel_id, each.at, each.user_id) for each in told if each.kind == story.POST}
    room = MOST_TRANSCRIBED
    for encounter in reversed(fights):
        if whole.is_cut and encounter.row.started_at < told[0].at:
            break
        if summed := await summary.sum_up(encounter):
            whole.told.append(summed)
            if room > 0:
                steps = whole.transcripts[summed.id] = await _steps(encounter, posts)
                room -= sum(map(len, steps))
    whole.told.sort(key=lambda each: (each.at, each.kind == story.FIGHT, each.id))
    return whole


async def _portraits(call: Call, told: list[Passage]) -> dict[int, bytes]:
    """Also takes the character off each passage that must show none."""
    for each in told:
        is_adult = each.system is not None and call.system(each.system).adults_only
        if is_adult or each.kind != story.POST or not each.text:
            each.data.pop("character", None)
    ids = dict.fromkeys(each.data["character"] for each in told[::-1] if "character" in each.data)
    return await portraits.of_each(call.tx, list(ids)[:MOST_PORTRAITS])


async def _steps(encounter: Encounter, posts: set[tuple[int, int, int | None]]) -> list[str]:
    """Without what was undone, and without the posts that are passages of their own."""
    steps, viewer = [], encounter.viewer
    async for row in log.every_entry(encounter.call.tx, encounter.row):
        entry = Entry.of(row)
        is_post = not entry.action and (encounter.row.channel_id, row.at, row.actor_id) in posts
        untold = (*_UNTOLD, "say") if is_post else _UNTOLD
        events = [event for event in entry.events if event.kind not in untold]
        lines = [line for event in events for line in lines_of(encounter.system, event, viewer)]
        if lines and not row.undone:
            steps.append("\n".join(lines))
    return steps
