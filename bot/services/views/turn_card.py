"""Turn messages: what happened, who is awaited now, and their buttons."""

from collections.abc import Collection, Iterable, Sequence

from bot.engine import PUBLIC, TURN, Event, Phase, Prompt
from bot.engine.checks import CLOSE
from bot.services.encounter.commit import Step
from bot.services.encounter.log_entry import Entry, read
from bot.services.encounter.model import Encounter
from bot.services.reply import MAX_ROWS, Button, Receipt, Reply, mention, private, timestamp
from bot.services.views import piloting, verbs
from bot.services.views.map_view import map_view
from bot.services.views.practice_notes import add_practice_notes
from bot.services.views.status_card import status_card, turn_summary
from bot.services.views.story import tell
from bot.services.views.turn_buttons import add_buttons, add_shared, shown_prompts

_CLOSING_BUDGET = 1300
_MOST_OFFER_LINES = 2


def render(step: Step) -> Reply:
    """For the encounter's channel, with a whisper of what only the caller may read."""
    encounter, whisper = step.encounter, _secrets(step.encounter, step.entry)
    if not step.public:
        return whisper or private("Done.")
    entries = [*map(Entry.of, step.missed), step.entry]
    board = step.moved_on or encounter.fight.phase is Phase.LOBBY
    reply = announcement(encounter, entries, step.versions, board=board)
    if whisper and not (reply.text or reply.closing or step.versions):
        return whisper
    reply.whisper = whisper
    reply.text += f"\n{step.warning}" if step.warning else ""
    return reply


def announcement(
    encounter: Encounter, entries: Sequence[Entry], versions: Iterable[int], *, board: bool = True
) -> Reply:
    """The public post for these log entries, against the fight as it stands now."""
    fight, row = encounter.fight, encounter.row
    events = [event for entry in entries for event in entry.events]
    awaited = {prompt.seat for prompt in fight.awaited()}
    story, versions = tell(encounter.system, events, awaited, in_full=not row.id), tuple(versions)
    reply = Reply(story.text, pings=_pings(encounter, entries))
    card, drawn = status_card(encounter, pinned=True), map_view(encounter)
    if story.summed_up and versions:
        argument = f"{row.id}:{versions[0]}:{versions[-1]}"
        reply.buttons.append(Button("Details", verbs.DETAILS, argument))
    if fight.secret:
        reply.buttons.append(Button("Results", verbs.RESULTS, str(row.id)))
    if board or reply.pings:
        reply.card = turn_summary(encounter, events)
        reply.closing = closing(encounter, reply.pings)
        add_buttons(encounter, reply)
        reply.text = "\n".join(filter(None, [reply.text, _offers_line(encounter)]))
    piloting.add_buttons(encounter, events, reply)
    joined = [fight.has_seat(s) and not fight.seat(s).npc for s in _joined(events)]
    if any(joined) and encounter.system.standing_defence(fight) and len(reply.rows) < MAX_ROWS:
        reply.buttons.append(Button("Standing defence", verbs.ALWAYS, f"{row.id}:defence"))
    unnamed = [mention(user) for user in reply.pings if mention(user) not in reply.closing]
    reply.closing = " ".join(filter(None, [reply.closing, *unnamed]))
    if row.id:
        ended = fight.phase is Phase.ENDED
        reply.receipt = Receipt(
            row.guild_id, row.channel_id, row.id, versions, card, row.tracker_id, ended, drawn
        )
    if fight.practice:
        add_practice_notes(encounter, reply)
    elif encounter.campaign and not fight.aside and any(e.kind == "ended" for e in events):
        reply.buttons.append(Button("Open an encounter", verbs.START, ""))
    if drawn:
        add_shared(reply, Button("Map", verbs.MAP, f"{row.id}:"))
    return reply


def _joined(events: Sequence[Event]) -> list[int]:
    return [seat for e in events if e.kind == "joined" for seat in e.seats.get("seat", [])]


def _secrets(encounter: Encounter, entry: Entry) -> Reply | None:
    """What the caller may read of an entry that the table may not."""
    stepped_in = any(e.kind == "stand-in" for e in entry.events) and not encounter.is_player
    viewer = encounter.powers if stepped_in and not encounter.fight.asked else encounter.viewer
    own = [event for event in entry.events if event.read_by(viewer) != event.read_by(PUBLIC)]
    return private("\n".join(read(own, viewer))) if own else None


def closing(encounter: Encounter, pinged: Collection[int] = ()) -> str:
    """Who is up and why. Those being pinged come first, since a notification shows one line."""
    fight = encounter.fight
    if fight.phase is Phase.LOBBY:
        return ""
    if fight.phase is Phase.PAUSED:
        return "⏸️ Paused."
    groups: dict[str, list[Prompt]] = {}
    for prompt in sorted(
        fight.awaited(), key=lambda p: not {*encounter.users_of(p.seat)} & {*pinged}
    ):
        groups.setdefault(owed_text(encounter, prompt), []).append(prompt)
    text = "\n".join(_wait_line(encounter, prompts) for prompts in groups.values())
    if len(text) <= _CLOSING_BUDGET:
        return text
    users = dict.fromkeys(user for p in fight.awaited() for user in encounter.users_of(p.seat))
    return f"⏳ Awaited, and marked ▶ below: {' '.join(map(mention, users))}"


def _wait_line(encounter: Encounter, prompts: list[Prompt]) -> str:
    names = _names(encounter, prompts)
    users = dict.fromkeys(user for prompt in prompts for user in encounter.users_of(prompt.seat))
    who = f"{names} ({' '.join(map(mention, users))})" if users else names
    away = " · 💤 away, and this waits" if all(encounter.is_away(p.seat) for p in prompts) else ""
    return f"⏳ {who}: {owed_text(encounter, prompts[0])}{away}"


def _offers_line(encounter: Encounter) -> str:
    fight = encounter.fight
    if fight.phase is Phase.LOBBY and not fight.seats:
        return "-# Players press Join, then whoever runs it presses Begin."
    groups: dict[str, list[Prompt]] = {}
    for prompt in shown_prompts(fight) if fight.phase is not Phase.PAUSED else []:
        if prompt.optional and prompt.kind != CLOSE:
            groups.setdefault("a turn" if prompt.kind == TURN else prompt.text, []).append(prompt)
    lines = [f"-# Optional for {_names(encounter, each)}: {text}" for text, each in groups.items()]
    return "\n".join(lines[:_MOST_OFFER_LINES])


def _names(encounter: Encounter, prompts: list[Prompt]) -> str:
    referee = "**Anyone in the fight**" if encounter.has_no_gm else "**GM**"
    fight = encounter.fight
    return ", ".join(referee if p.seat is None else str(fight.seat(p.seat)) for p in prompts)


def owed_text(encounter: Encounter, prompt: Prompt) -> str:
    deadline = encounter.clocks.deadline(prompt.id)
    return f"{prompt.text} · due {timestamp(deadline)}" if deadline else prompt.text


def _pings(encounter: Encounter, entries: Sequence[Entry]) -> list[int]:
    fight = encounter.fight
    wanted = {prompt for entry in entries for prompt in entry.ping_prompts}
    awaited = [] if fight.phase is Phase.PAUSED else fight.awaited()
    seats = [prompt.seat for prompt in awaited if prompt.id in wanted]
    held_up = any(map(encounter.is_away, seats))
    seats += [seat for entry in entries for seat in entry.ping_seats]
    users = dict.fromkeys(user for seat in seats for user in encounter.users_of(seat))
    users |= dict.fromkeys(
        piloting.owners_needed(encounter, [p for p in awaited if p.id in wanted])
    )
    if held_up:
        # An absent player's prompt has no default, so the GM must learn that the table waits.
        users |= dict.fromkeys(gm for gm in encounter.gm_ids if gm != encounter.call.caller.user_id)
    return [user for user in users if user not in encounter.away]
