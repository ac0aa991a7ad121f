"""Missed deadlines: count them, and at the second cover the seat or ask the GM."""

from bot.engine import AnyScene, AnySeat, Phase, Prompt, flow
from bot.engine.tactics import held_prompts, tactic_of
from bot.services.encounter.clocks import MISSES_ALLOWED
from bot.services.encounter.log_entry import PILOTING, SILENT
from bot.services.encounter.model import Encounter


def count_misses(encounter: Encounter, overdue: list[Prompt]) -> list[int]:
    """Gives the seats that have just missed one."""
    if encounter.fight.aside:
        return []
    groups = [_charged(encounter, prompt) for prompt in overdue]
    counts = {seat.id: max(s.misses for s in group) + 1 for group in groups for seat in group}
    for seat_id, count in counts.items():
        encounter.fight.seat(seat_id).misses = count
        encounter.fight.rewind = None
    return list(counts)


def _charged(encounter: Encounter, prompt: Prompt) -> list[AnySeat]:
    """Under cover a miss counts for all of a person's seats, so that two are all that they cost."""
    fight, users = encounter.fight, encounter.users_of(prompt.seat)
    if prompt.seat is None:
        return [seat for seat in fight.seats if seat.npc and _is_coverable(encounter, seat)]
    if not _is_coverable(encounter, fight.seat(prompt.seat)):
        return [fight.seat(prompt.seat)]
    theirs = [seat for seat in fight.seats if encounter.users_of(seat.id) == users]
    return [seat for seat in theirs if _is_coverable(encounter, seat)]


def _is_coverable(encounter: Encounter, seat: AnySeat) -> bool:
    allowed = seat.npc or not encounter.system.players_act_alone
    return encounter.clocks.covers and allowed and not encounter.fight.aside


def hand_over(encounter: Encounter, missed: list[int], overdue: list[Prompt]) -> None:
    """Covers those that have missed enough, and lets tactics answer what is overdue."""
    scene, fight = encounter.scene, encounter.fight
    if not (encounter.clocks.covers and missed):
        return
    seats = [seat for seat in map(fight.seat, missed) if _is_coverable(encounter, seat)]
    seats = [seat for seat in seats if seat.misses >= MISSES_ALLOWED]
    if encounter.system.has_attacks:
        seats = [seat for seat in seats if not tactic_of(fight, seat)]
        for seat in seats:
            seat.covered = True
        line = "🤖 Two deadlines missed, so autopilot plays {seats} until their player next acts."
    else:
        seats = [seat for seat in seats if seat.id not in scene.away]
        line = "💤 Two deadlines missed, so defaults play {seats} until their player next acts."
    ids = {seat.id for seat in seats}
    if seats:
        scene.report(PILOTING, line, seats=seats)
        scene.to_ping += ids
        scene.away |= ids
    held = {prompt.seat for prompt in held_prompts(encounter.system, fight) if prompt in overdue}
    if ids or held:
        flow.reconsider(scene, {*ids, *held})


def pause_if_deserted(scene: AnyScene) -> None:
    """Or a fight that tactics cannot finish would be played on at every deadline, for ever."""
    if scene.budget.exhausted and scene.budget.tactics and held_prompts(scene.system, scene.fight):
        scene.fight.phase = Phase.PAUSED
        scene.report("paused", "⏸️ Only autopilot is playing, so the encounter is paused.")


def restart_clocks(encounter: Encounter, overdue: list[Prompt]) -> list[Prompt]:
    """Of first misses that had no default: only a second deadline can bring the cover."""
    again = []
    for prompt in overdue if encounter.system.has_attacks else []:
        seats = [seat for seat in _charged(encounter, prompt) if _is_coverable(encounter, seat)]
        if any(seat.misses < MISSES_ALLOWED for seat in seats):
            del encounter.clocks.prompts[prompt.id]
            again.append(prompt)
    return again


def ask_gm(encounter: Encounter, missed: list[int]) -> None:
    """Once for each silence of a player whom nothing covers."""
    seats = [seat for seat in encounter.fight.seats if seat.id in missed and not seat.npc]
    seats = [s for s in seats if s.misses == MISSES_ALLOWED and not _is_coverable(encounter, s)]
    if seats:
        line = "🔕 A second deadline missed by {seats}. The GM can step in below."
        encounter.scene.report(SILENT, line, seats=seats)
        encounter.scene.to_ping.append(None)
