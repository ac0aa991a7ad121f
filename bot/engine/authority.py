"""Which seat a person acts for, and whether they may."""

import re
from collections.abc import Collection

from bot.engine.events import Viewer
from bot.engine.fight import AnyFight, AnySeat
from bot.engine.system import AnySystem
from bot.errors import Refusal
from bot.text import fold, listing


def may_act_for(system: AnySystem, seat: AnySeat, viewer: Viewer) -> bool:
    if seat.id in viewer.seats:
        return True
    return viewer.gm and (seat.npc or not system.players_act_alone)


def require_control(system: AnySystem, seat: AnySeat, viewer: Viewer) -> None:
    if may_act_for(system, seat, viewer):
        return
    if viewer.gm:
        raise Refusal(f"In this game only {seat}'s own player acts for them.")
    raise Refusal(f"{seat} is not your character. Only their player or the GM acts for them.")


def own_seats(fight: AnyFight, viewer: Viewer) -> list[AnySeat]:
    """One's own characters and, for any GM, the NPCs."""
    return [seat for seat in fight.seats if seat.id in viewer.seats or (seat.npc and viewer.gm)]


def choose_actor(
    system: AnySystem, fight: AnyFight, viewer: Viewer, name: str | None, kinds: Collection[str]
) -> AnySeat:
    """The seat named, else one's own that owes a prompt of these kinds, else one's only seat."""
    if name is not None:
        # The owner of a second Kira, seated as Kira 2, still calls her Kira.
        allowed = [seat for seat in fight.seats if may_act_for(system, seat, viewer)]
        seat = fight.find(name)
        numbered = re.compile(rf"{re.escape(fold(seat.name))}\d+")
        namesakes = [each for each in allowed if numbered.fullmatch(fold(each.name))]
        if seat not in allowed and len(namesakes) == 1:
            return namesakes[0]
        require_control(system, seat, viewer)
        return seat
    own = {seat.id: seat for seat in own_seats(fight, viewer)}
    owing = [p for p in fight.prompts if p.seat is not None and p.seat in own]
    for prompt in sorted(owing, key=lambda prompt: (prompt.kind not in kinds, prompt.optional)):
        if prompt.seat is not None and (prompt.kind in kinds or not prompt.optional):
            return own[prompt.seat]
    players = [seat for seat in own.values() if not seat.npc]
    if len(own) == 1 or len(players) == 1:
        return (players or list(own.values()))[0]
    if own:
        names = listing([str(seat) for seat in own.values()][:10], "or")
        raise Refusal(f"Say which character with `as`: {names}. {fight.waiting_sentence()}")
    how = "Act for someone with `as`" if viewer.gm else "Take one with `/encounter join`"
    raise Refusal(f"You have no seat in this encounter. {how}. {fight.waiting_sentence()}")
