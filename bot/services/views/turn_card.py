"""Turn messages: what happened, who is awaited now, and their buttons."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from bot.engine import PUBLIC, TURN, AnyFight, Phase, Prompt
from bot.services.encounter.commit import Step
from bot.services.encounter.log_entry import Entry, read
from bot.services.encounter.model import Encounter
from bot.services.reply import Button, Receipt, Reply, mention, private, timestamp
from bot.services.views.status_card import status_card

CHOOSE, JOIN, BEGIN, RESUME = "choose", "join", "begin", "resume"

_CLOSING_BUDGET = 1300
_ARGUMENT_BUDGET = 85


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
    reply = Reply("\n".join(read(events, PUBLIC)), pings=_pings(encounter, entries))
    card = status_card(encounter)
    if board or reply.pings:
        reply.card = card if fight.seats or encounter.system.options else None
        reply.closing = closing(encounter)
        reply.buttons = buttons(encounter)
    unnamed = [mention(user) for user in reply.pings if mention(user) not in reply.closing]
    reply.closing = "\n".join(filter(None, [" ".join(unnamed), reply.closing]))
    if row.id:
        ended = fight.phase is Phase.ENDED
        reply.receipt = Receipt(
            row.guild_id, row.channel_id, row.id, tuple(versions), card, row.tracker_id, ended
        )
    return reply


def _secrets(encounter: Encounter, entry: Entry) -> Reply | None:
    """What the caller may read of an entry that the table may not."""
    stepped_in = any(e.kind == "stand-in" for e in entry.events) and not encounter.is_player
    viewer = encounter.powers if stepped_in else encounter.viewer
    own = [event for event in entry.events if event.read_by(viewer) != event.read_by(PUBLIC)]
    return private("\n".join(read(own, viewer))) if own else None


def closing(encounter: Encounter) -> str:
    fight = encounter.fight
    if fight.phase is Phase.LOBBY:
        return "" if fight.seats else "-# Players join, then whoever runs it presses Begin."
    if fight.phase is Phase.PAUSED:
        return "⏸️ Paused."
    groups: dict[tuple[bool, str], list[Prompt]] = {}
    for prompt in _shown(fight):
        groups.setdefault((prompt.optional, owed_text(encounter, prompt)), []).append(prompt)
    text = "\n".join(_wait_line(encounter, prompts) for prompts in groups.values())
    if len(text) <= _CLOSING_BUDGET:
        return text
    users = dict.fromkeys(user for p in fight.awaited() for user in encounter.users_of(p.seat))
    return f"⏳ Awaited, and marked ▶ below: {' '.join(map(mention, users))}"


def _shown(fight: AnyFight) -> list[Prompt]:
    """What is owed, then the offers, except to a seat that must react first: they would confuse."""
    owed = fight.awaited()
    reacting = {prompt.seat for prompt in owed if prompt.kind != TURN} - {None}
    return owed + [p for p in fight.prompts if p.optional and p.seat not in reacting]


def _wait_line(encounter: Encounter, prompts: list[Prompt]) -> str:
    first = prompts[0]
    referee = "**Anyone in the fight**" if encounter.has_no_gm else "**GM**"
    names = ", ".join(
        referee if prompt.seat is None else str(encounter.fight.seat(prompt.seat))
        for prompt in prompts
    )
    if first.optional:
        return f"-# Optional for {names}: {first.text}"
    users = dict.fromkeys(user for prompt in prompts for user in encounter.users_of(prompt.seat))
    who = f"{names} ({' '.join(map(mention, users))})" if users else names
    away = " · 💤 away, and this waits" if all(encounter.is_away(p.seat) for p in prompts) else ""
    return f"⏳ {who}: {owed_text(encounter, first)}{away}"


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
    if held_up:
        # An absent player's prompt has no default, so the GM must learn that the table waits.
        users |= dict.fromkeys(gm for gm in encounter.gm_ids if gm != encounter.call.caller.user_id)
    return [user for user in users if user not in encounter.away]


def buttons(encounter: Encounter) -> list[Button]:
    """One button per label, shared by all who are offered it, so four defenders see one Roll."""
    fight, id = encounter.fight, str(encounter.row.id)
    if fight.phase is Phase.LOBBY:
        return [Button("Join", JOIN, id, primary=True), Button("Begin", BEGIN, id)]
    if fight.phase is Phase.PAUSED:
        return [Button("Resume", RESUME, id)]
    offers: dict[str, dict[tuple[int, ...], tuple[int, str]]] = {}
    leading = set()
    for prompt in _shown(fight):
        users = tuple(encounter.users_of(prompt.seat))
        for choice in prompt.choices:
            # A user's first prompt only, or a double click would also answer their second.
            offers.setdefault(choice.label, {}).setdefault(users, (prompt.id, choice.id))
        if prompt.choices and not prompt.optional:
            leading.add(prompt.choices[0].label)
    # Numbered, because Discord refuses equal ids and two labels may do the same thing.
    return [
        Button(label, CHOOSE, f"{number}:{_argument(id, choices.values())}", label in leading)
        for number, (label, choices) in enumerate(offers.items())
    ]


def _argument(encounter_id: str, choices: Iterable[tuple[int, str]]) -> str:
    """`ENCOUNTER:PROMPT-CHOICE.PROMPT…`, kept short enough for a whole side.

    A prompt's id is given as its distance from the one before, and a repeated choice is left out.
    """
    parts = [
        f"{prompt - earlier}" + ("" if choice == previous else f"-{choice}")
        for (earlier, previous), (prompt, choice) in pairwise([(0, ""), *sorted(choices)])
    ]
    argument = f"{encounter_id}:{'.'.join(parts)}"
    if len(argument) <= _ARGUMENT_BUDGET:
        return argument
    return argument[:_ARGUMENT_BUDGET].rpartition(".")[0]
