"""`/recap`: what has happened in the campaign since the caller last took part."""

from bot.services import campaigns
from bot.services.call import Call
from bot.services.play import history
from bot.services.reply import Button, Card, Reply, channel_link, panel, timestamp
from bot.services.story import sight, summary
from bot.services.views import verbs
from bot.storage import campaigns as stored
from bot.storage import encounters, log, rolls, story
from bot.storage.encounters import EncounterRow
from bot.storage.story import Passage
from bot.text import bold, clip, escape, listing

MOST_PASSAGES = 200
MOST_FIGHTS = 10
PAGE_SIZE = 2500
"""Characters. A longer post has a page to itself."""
MOST_LINES = 40
MOST_AWAITED = 5
_LATEST = "0:-1"


async def channels(call: Call, argument: str = "") -> set[int]:
    """Those that `show` may draw on."""
    if call.campaign is None:
        return set()
    since, _ = await _position(call, argument)
    rows = [*await _fights(call, since), *await encounters.not_over(call.tx, call.guild_id)]
    told = await story.latest_channels(call.tx, call.campaign.id, MOST_PASSAGES, since)
    return told | {row.channel_id for row in rows}


async def show(call: Call, readable: set[int], argument: str = "") -> Reply:
    """The argument is empty, or `SINCE:PAGE`. Pages below 0 count from the end."""
    if call.campaign is None:
        return await history.recap(call)
    campaign = campaigns.here(call)
    since, number = await _position(call, argument)
    told, is_cut = await _told(call, dict.fromkeys(readable, True), since)
    pages = _pages(call, told, from_end=not since)
    index = max(0, min(number, len(pages) - 1) if since else len(pages) + min(number, -1))
    number = index if since else index - len(pages)
    lines = pages[index] if pages else ["Nothing has happened."]
    if is_cut and index == 0:
        lines.insert(0, "-# Only the latest part. `/campaign export` has the whole story.")
    buttons = []
    if index > 0:
        buttons.append(Button("Earlier", verbs.STORY, f"{since}:{number - 1}"))
    elif since:
        buttons.append(Button("The story so far", verbs.STORY, _LATEST))
    if index < len(pages) - 1:
        buttons.append(Button("Later", verbs.STORY, f"{since}:{number + 1}", primary=True))
    heading = f"**Since you last took part**, {timestamp(since)}" if since else "**So far**"
    footer = f"Page {index + 1} of {len(pages)}" if len(pages) > 1 else ""
    text = "\n".join([f"📖 {heading}", *await _awaiting(call, readable)])
    return panel(text, Card(campaign.name, lines, footer), buttons=buttons)


async def _position(call: Call, argument: str) -> tuple[int, int]:
    """A button holds its own start, so that taking part does not shift its pages."""
    if argument:
        since, number = map(int, argument.split(":"))
        return since, number
    tx, campaign, user = call.tx, campaigns.here(call), call.user_id
    since = max(
        await story.last_time_of(tx, campaign.id, user),
        await rolls.last_time_of(tx, call.guild_id, campaign.id, user),
        await log.last_time_of(tx, await _fight_ids(call), user),
    )
    return since, 0


async def _fights(call: Call, since: int) -> list[EncounterRow]:
    """One more than are shown, if there are more."""
    ids = (await log.moved_since(call.tx, await _fight_ids(call), since))[-MOST_FIGHTS - 1 :]
    return [row for id in ids if (row := await encounters.by_id(call.tx, call.guild_id, id))]


async def _fight_ids(call: Call) -> list[int]:
    linked = await stored.channels(call.tx, campaigns.here(call))
    return await encounters.ids_fought_under(call.tx, call.guild_id, linked)


async def _told(call: Call, readable: sight.Readable, since: int) -> tuple[list[Passage], bool]:
    """And whether earlier ones are left out."""
    told = await sight.passages(call, readable, MOST_PASSAGES, since)
    rows = await _fights(call, since)
    is_cut = len(told) == MOST_PASSAGES or len(rows) > MOST_FIGHTS
    own = [n for n, each in enumerate(told) if (each.user_id, each.at) == (call.user_id, since)]
    told = told[own[-1] + 1 :] if own else told
    for row in rows[-MOST_FIGHTS:]:
        encounter = await sight.fight(call, row, readable)
        if encounter and (summed := await summary.sum_up(encounter)):
            told.append(summed)
    return sorted(told, key=lambda each: each.at), is_cut


async def _awaiting(call: Call, readable: set[int]) -> list[str]:
    card, links = (await history.waiting(call)).card, tuple(map(channel_link, readable))
    lines = [clip(line, 250) for line in (card.lines if card else []) if line.startswith(links)]
    if not lines:
        return ["-# Nothing awaits you."]
    more = ["-# `/waiting` has the rest."] if len(lines) > MOST_AWAITED else []
    return ["⏳ **Waiting for you**", *lines[:MOST_AWAITED], *more]


def _pages(call: Call, told: list[Passage], from_end: bool) -> list[list[str]]:
    """The page that opens first is a full one."""
    step = -1 if from_end else 1
    groups: list[list[Passage]] = []
    room = 0
    for passage in told[::step]:
        size = len(_text(passage)) + 30
        if size > room:
            groups.append([])
            room = PAGE_SIZE
        groups[-1].append(passage)
        room -= size
    return [_page(call, group[::step]) for group in groups[::step]]


def _page(call: Call, told: list[Passage]) -> list[str]:
    blocks, channel_id = [], call.place.channel_id
    for passage in told:
        moved = f"-# In {channel_link(passage.channel_id)}\n" * (passage.channel_id != channel_id)
        blocks.append(moved + _text(passage))
        channel_id = passage.channel_id
    return "\n\n".join(blocks).split("\n")


def _text(passage: Passage) -> str:
    """What a user typed, or a file claims, is quoted, so it cannot pass for the bot's own lines."""
    hearers = listing(map(bold, passage.data.get("to", [])))
    lock = f"🔒 whispered to {hearers}" if hearers else "🔒 secret"
    notes = [lock] * (passage.readers is not None)
    notes += ["📦 imported, not verified"] * passage.imported
    note = [f"-# {' · '.join(notes)}"] if notes else []
    if passage.kind == story.SCENE:
        return "\n".join([f"### 🎬 {escape(passage.text)}", *note])
    is_post = passage.kind == story.POST
    speaker = [bold(passage.speaker or "Someone")] if is_post else []
    voiced = passage.note.splitlines()
    if passage.imported:
        claimed = "\n".join([*voiced, passage.shown, *passage.rolls])
        return "\n".join([*note, *speaker, _quoted(claimed)])
    text = _quoted(passage.shown) if is_post else passage.text
    return "\n".join([*note, *speaker, *voiced, text, *passage.rolls])


def _quoted(text: str) -> str:
    lines = text.splitlines()
    lines[MOST_LINES:] = [" ".join(lines[MOST_LINES:])] if len(lines) > MOST_LINES else []
    # A fence left open would run on past the quote, into the next passage.
    return "\n".join(f"> {line}" for line in lines).replace("```", "`\u200b`\u200b`")
