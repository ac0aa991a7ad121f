"""The marks and buttons for seats that someone, or something, other than their owner plays."""

from collections.abc import Sequence

from bot.engine import AnySeat, Event, Phase, Prompt
from bot.engine.closing import is_closing_in
from bot.engine.legal import finality_of
from bot.engine.situation import AGGRESSIVE, OFF
from bot.engine.tactics import held_prompts, tactic_of
from bot.services.encounter.clocks import MISSES_ALLOWED
from bot.services.encounter.log_entry import SILENT
from bot.services.encounter.model import Encounter
from bot.services.reply import Button, Reply, mention
from bot.services.views import verbs

ANYONE = "anyone"
"""Ends the argument of a Run autopilot button that every player may press."""
_MOST_SILENT = 20


def marks(encounter: Encounter, seat_id: int) -> list[str]:
    fight, borrower = encounter.fight, encounter.seats[seat_id].lent_to
    if fight.phase is Phase.ENDED:
        return []
    seat = fight.seat(seat_id)
    piloted = ["🤖 autopilot"] if tactic_of(fight, seat) else ["pressing on"] if seat.focus else []
    piloted = piloted or (["closing in"] if is_closing_in(seat) else [])
    return piloted + ([f"lent to {mention(borrower)}"] if borrower else [])


def add_buttons(encounter: Encounter, events: Sequence[Event], reply: Reply) -> None:
    fight, id = encounter.fight, encounter.row.id
    npcs = [seat for seat in fight.seats if seat.npc]
    if fight.phase is Phase.LOBBY and npcs and encounter.system.has_attacks and reply.rows:
        piloted = all(tactic_of(fight, npc) for npc in npcs)
        label, tactic = ("GM plays NPCs", OFF) if piloted else ("NPCs play themselves", AGGRESSIVE)
        reply.buttons.append(Button(label, verbs.PILOT_NPCS, f"{id}:{tactic}"))
    ran_out = any(event.kind == "automatic" for event in events)
    if (reply.rows or ran_out) and (held := held_prompts(encounter.system, fight)):
        argument = f"{id}:{held[0].id}:{ANYONE if ran_out else ''}"
        reply.buttons.insert(0, Button("Run autopilot", verbs.PLAY_ON, argument, primary=True))
        reply.text = f"{reply.text}\n-# Autopilot waits until you press **Run autopilot**.".strip()
    asked = [seat for event in events if event.kind == SILENT for seat in event.seats["seats"]]
    if seats := still_silent(encounter, asked)[:_MOST_SILENT]:
        argument = f"{id}:{'.'.join(str(seat.id) for seat in seats)}"
        free = not encounter.system.players_act_alone
        if free and encounter.system.has_attacks:
            reply.buttons.append(Button("Autopilot", verbs.COVER, argument))
        if free:
            reply.buttons.append(Button("Lend", verbs.LEND, argument))
        reply.buttons.append(Button("Bench", verbs.BENCH, argument))


def still_silent(encounter: Encounter, seat_ids: Sequence[int]) -> list[AnySeat]:
    seats = encounter.fight.seats if encounter.row.live else []
    return [seat for seat in seats if seat.id in seat_ids and seat.misses >= MISSES_ALLOWED]


def piloted_seats(encounter: Encounter) -> list[AnySeat]:
    """The caller's characters that play without them."""
    fight = encounter.fight
    own = [seat for seat in fight.seats if seat.id in encounter.viewer.seats and not seat.npc]
    absent = encounter.call.user_id in encounter.away
    return [
        seat
        for seat in own
        if seat.focus
        or is_closing_in(seat)
        or tactic_of(fight, seat)
        or (encounter.is_away(seat.id) and not absent)
    ]


def take_back_buttons(encounter: Encounter) -> list[Button]:
    """For the caller's menu."""
    row, buttons = encounter.row, []
    if row.live and piloted_seats(encounter):
        buttons.append(Button("Take back control", verbs.TAKE_BACK, str(row.id), primary=True))
    own = [s for s in encounter.seats.values() if s.live and s.user_id == encounter.call.user_id]
    if lent := [seat for seat in own if seat.lent_to]:
        buttons.append(Button("End the loan", verbs.UNLEND, str(lent[0].character_id)))
    return buttons


def owners_needed(encounter: Encounter, prompts: list[Prompt]) -> list[int]:
    """The owners of lent seats that face a choice which no borrower may make."""
    rows = [(prompt, encounter.seats[prompt.seat]) for prompt in prompts if prompt.seat]
    return [
        row.user_id
        for prompt, row in rows
        if row.lent_to and row.user_id
        if any(finality_of(encounter.system, encounter.fight, prompt, c) for c in prompt.choices)
    ]
