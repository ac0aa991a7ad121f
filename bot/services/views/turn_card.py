"""Turn messages: what happened, who is awaited now, and their buttons."""

import zlib
from collections.abc import Iterable, Sequence
from itertools import pairwise

from bot.engine.events import PUBLIC
from bot.engine.fight import AnyFight, Phase
from bot.engine.prompts import TURN, Choice, Prompt
from bot.services.encounter.log_entry import Entry, read
from bot.services.encounter.model import Encounter
from bot.services.reply import Button, Receipt, Reply, mention, private, timestamp
from bot.services.views.status_card import status_card

ANSWER, JOIN, BEGIN, RESUME = "answer", "join", "begin", "resume"

_CLOSING_BUDGET = 1300
_ARGUMENT_BUDGET = 85


def announcement(
    encounter: Encounter, entries: Sequence[Entry], versions: Iterable[int], *, board: bool = True
) -> Reply:
    """The public post for these log entries, against the fight as it stands now."""
    fight, row = encounter.fight, encounter.row
    events = [event for entry in entries for event in entry.events]
    reply = Reply("\n".join(read(events, PUBLIC)), pings=_pings(encounter, entries))
    card = None if fight.aside else status_card(encounter)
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


def secrets(encounter: Encounter, entry: Entry) -> Reply | None:
    """What the caller may read of an entry that the table may not."""
    stepped_in = not encounter.is_player and any(e.kind == "stand-in" for e in entry.events)
    viewer = encounter.powers if stepped_in else encounter.viewer
    own = [event for event in entry.events if event.read_by(viewer) != event.read_by(PUBLIC)]
    return private("\n".join(read(own, viewer))) if own else None


def closing(encounter: Encounter) -> str:
    fight = encounter.fight
    if fight.phase is Phase.LOBBY:
        return "" if fight.seats else "-# Players join, then whoever runs it presses Begin."
    if fight.phase is Phase.PAUSED:
        return "⏸️ Paused."
    groups: dict[tuple[bool, str, int | None], list[Prompt]] = {}
    for prompt in _shown(fight):
        key = prompt.optional, prompt.text, encounter.clocks.deadline(prompt.id)
        groups.setdefault(key, []).append(prompt)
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
    deadline = encounter.clocks.deadline(first.id)
    due = f" · due {timestamp(deadline)}" if deadline else ""
    away = " · 💤 away, and this waits" * all(encounter.is_away(p.seat) for p in prompts)
    return f"⏳ {who}: {first.text}{due}{away}"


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
    offers: dict[str, dict[tuple[int, ...], Prompt]] = {}
    leading = set()
    for prompt in _shown(fight):
        users = tuple(encounter.users_of(prompt.seat))
        for choice in prompt.choices:
            # A user's first prompt only, or a double click would also answer their second.
            offers.setdefault(choice.label, {}).setdefault(users, prompt)
        if prompt.choices and not prompt.optional:
            leading.add(prompt.choices[0].label)
    return [
        Button(label, ANSWER, _argument(id, label, prompts.values()), label in leading)
        for label, prompts in offers.items()
    ]


def _argument(encounter_id: str, label: str, prompts: Iterable[Prompt]) -> str:
    """`ENCOUNTER:LABEL:IDS`, each id as its distance from the one before, to fit a whole side."""
    ids = sorted(prompt.id for prompt in prompts)
    steps = ".".join(str(later - earlier) for earlier, later in pairwise([0, *ids]))
    argument = f"{encounter_id}:{_digest(label)}:{steps}"
    if len(argument) <= _ARGUMENT_BUDGET:
        return argument
    return argument[:_ARGUMENT_BUDGET].rpartition(".")[0]


def _digest(label: str) -> str:
    return f"{zlib.crc32(label.encode()):x}"


def is_label(choice: Choice, digest: str) -> bool:
    return _digest(choice.label) == digest
