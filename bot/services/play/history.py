"""Catching up: the status, a recap, the transcript, and what awaits someone."""

from datetime import UTC, datetime

from bot.engine import Phase, Viewer
from bot.services.call import Call
from bot.services.encounter import lapsing
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.log_entry import REMINDER, Entry, read
from bot.services.encounter.missed_posts import take_over
from bot.services.encounter.model import Encounter
from bot.services.play.autopilot import note_presence
from bot.services.play.calling import missing_players
from bot.services.reply import Button, Card, Reply, channel_link, private, whole_attachment
from bot.services.views import verbs
from bot.services.views.status_card import status_card
from bot.services.views.turn_card import announcement, closing, owed_text, render
from bot.storage import encounters, log
from bot.storage.log import LogRow


async def status(call: Call) -> Reply:
    """Reposts the open prompts, and whatever failed to be posted."""
    rows = await encounters.awaiting(call.tx, call.guild_id, call.place.channel_id)
    encounter = await fights.load(call, await fights.live_row(call) or next(iter(rows), None))
    if await lapsing.lapse(encounter):
        return render(await commit(encounter, undoable=False))
    if encounter.row.live and any(seat.misses or seat.covered for seat in encounter.fight.seats):
        await note_presence(encounter)
    missed, warning = await take_over(encounter) if encounter.row.trouble else ([], None)
    reply = announcement(encounter, [*map(Entry.of, missed)], [m.version for m in missed])
    reply.card = status_card(encounter)
    reply.text += f"\n{warning}" if warning else ""
    if encounter.viewer.gm and any(seat.hidden for seat in encounter.fight.seats):
        card = status_card(encounter, encounter.viewer)
        reply.whisper = Reply("With the hidden numbers, for you alone:", private=True, card=card)
    return reply


async def recap(call: Call) -> Reply:
    row = await encounters.latest_in(call.tx, call.guild_id, call.place.channel_id, call.user_id)
    if row is None and call.campaign and call.allows(call.campaign.system):
        text = "There is no encounter in this channel. `/recap` tells the campaign's story."
        return Reply(text, private=True, buttons=[Button("Recap", verbs.STORY, "", primary=True)])
    encounter = await fights.load(call, row)
    since = await log.last_move_of(call.tx, encounter.row, call.user_id)
    rows = await log.entries(call.tx, encounter.row, after=since, newest=True)
    lines = [line for row in rows for line in _lines(row, encounter.viewer)]
    heading = "**Since your last move**" if since else "**So far**"
    if rows and rows[0].version > since + 1:
        heading += "\n-# Only the latest steps. `/encounter log` has them all."
    return Reply(
        "\n".join([heading, *(lines or ["Nothing has happened."])]),
        private=True,
        card=status_card(encounter, encounter.viewer),
        closing=closing(encounter),
    )


async def details(call: Call, argument: str) -> Reply:
    """All that a post summed up."""
    encounter_id, first, last = map(int, argument.split(":"))
    encounter = await fights.of_button(call, encounter_id)
    rows = [r for r in await log.entries(call.tx, encounter.row, first - 1) if r.version <= last]
    lines = [line for row in rows for line in _lines(row, encounter.viewer)]
    return private("\n".join(lines) or "Nothing of that is left.")


async def show_log(call: Call, room: int) -> Reply:
    encounter = await fights.latest(call)
    text = await transcript(encounter, encounter.viewer)
    file = whole_attachment(f"encounter-{encounter.row.id}.md", text.encode(), room)
    return Reply("📖 The transcript, as far as you may see it.", private=True, files=[file])


async def transcript(encounter: Encounter, viewer: Viewer) -> str:
    parts, day = [f"# {encounter.system.title}: encounter {encounter.row.id}"], None
    async for row in log.every_entry(encounter.call.tx, encounter.row):
        if lines := _lines(row, viewer):
            at = datetime.fromtimestamp(row.at, UTC)
            if at.date() != day:
                day = at.date()
                parts.append(f"## {day}")
            parts += [f"*{at:%H:%M} UTC{', undone' if row.undone else ''}*", *lines]
    return "\n\n".join(parts) + "\n"


def _lines(row: LogRow, viewer: Viewer) -> list[str]:
    events = [event for event in Entry.of(row).events if event.kind != REMINDER]
    lines = [line.removeprefix("-# ") for text in read(events, viewer) for line in text.split("\n")]
    if not row.undone:
        return lines
    return [f"~~{line.removeprefix('> ').replace('~~', '')}~~" for line in lines if line]


def _falls_to(encounter: Encounter, seat_id: int | None) -> bool:
    """The caller's own prompts and, for a GM, those that an absent player has left open."""
    own = encounter.call.user_id in encounter.users_of(seat_id)
    return own or (encounter.is_gm and encounter.is_away(seat_id))


async def _wanted_in(encounter: Encounter) -> list[str]:
    """What the encounter wants of the caller."""
    fight, user = encounter.fight, encounter.call.user_id
    referees = encounter.users_of(None)
    if fight.phase is Phase.PAUSED:
        return ["is paused until you `/encounter resume`"] if user in referees else []
    owed = [prompt for prompt in fight.awaited() if _falls_to(encounter, prompt.seat)]
    lines = [f"{fight.addressee(prompt)}: {owed_text(encounter, prompt)}" for prompt in owed]
    if fight.phase is Phase.LOBBY:
        # A duel is begun by its starter or, once they have left, by anyone in it.
        if user in ([gm for gm in encounter.gm_ids if gm in referees] or referees):
            lines.append("has a lobby that waits for you to press **Begin**")
        elif user in await missing_players(encounter):
            lines.append("has a lobby that you can **Join**")
    return lines


async def waiting(call: Call) -> Reply:
    lines, shut = [], False
    for row in await encounters.not_over(call.tx, call.guild_id):
        encounter = await fights.load(call, row, leaving=True)
        await lapsing.lapse(encounter)
        wanted = await _wanted_in(encounter)
        if call.allows(row.system):
            lines += [f"{channel_link(row.channel_id)} {line}" for line in wanted]
        elif wanted:
            shut = True
    if lines:
        return Reply(private=True, card=Card("Waiting for you", lines))
    return private("Nothing that can be shown here awaits you." if shut else "Nothing awaits you.")
