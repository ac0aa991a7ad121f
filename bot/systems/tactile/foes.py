"""NPCs' attacks by button: on their stored terms, or else on the House's."""

from typing import Annotated

from bot.engine import Choice, SeatParam, SeatRef
from bot.engine.prompts import NEXT
from bot.errors import Refusal
from bot.systems.tactile import calls
from bot.systems.tactile.actions import TactileMove, TactileRuling
from bot.systems.tactile.state import Request, TactileFight, TactileScene, TactileSeat
from bot.systems.tactile.terms import HOUSE_TERMS


class Menace(TactileMove):
    """An NPC's turn. With no target it threatens every player on another side."""

    kind = "menace"

    target: Annotated[SeatRef | None, SeatParam()] = None

    def check(self, scene: TactileScene, actor: TactileSeat) -> None:
        if not actor.npc:
            raise Refusal("Only an NPC threatens. A player's character attacks.")
        if not self._victims(scene.fight, actor):
            raise Refusal(f"{actor} has nobody like that to threaten.")

    def perform(self, scene: TactileScene, actor: TactileSeat) -> None:
        seats = self._victims(scene.fight, actor)
        made = [_threaten(scene, actor, seat) for seat in seats]
        scene.state.end_turn(actor.id)
        calls.announce(scene, seats, made[0])

    def _victims(self, fight: TactileFight, npc: TactileSeat) -> list[TactileSeat]:
        named = None if self.target is None else fight.find(self.target).id
        return [seat for seat in _in_reach(fight, npc) if named in (None, seat.id)]


class FoesAttack(TactileRuling):
    """Each NPC threatens one player, so that the threats are spread evenly."""

    kind = "foes attack"
    answers = (NEXT,)
    anytime = False

    def perform(self, scene: TactileScene) -> None:
        fight, threatened = scene.fight, set()
        for npc in attackers(fight):
            if seats := _in_reach(fight, npc):
                # Or the first to join would take the odd threat in every round.
                start = fight.state.handouts % len(seats)
                seat = min(seats[start:] + seats[:start], key=lambda seat: _owed(fight, seat))
                threatened.add(_threaten(scene, npc, seat).seat)
        seats = [seat for seat in fight.seats if seat.id in threatened]
        line = "⚠️ The foes attack {seats}. A failed defence costs a chit.{warnings}"
        scene.report("foes", line, seats=seats, **calls.risk_facts(fight, seats))


def attackers(fight: TactileFight) -> list[TactileSeat]:
    return [s for s in fight.seats if s.npc and not s.sheet.dead and _in_reach(fight, s)]


def threats(fight: TactileFight, npc: TactileSeat) -> list[Choice]:
    """The labels give no terms, which may be hidden."""
    seats = _in_reach(fight, npc)
    everyone = [Menace().offer("Threaten everyone")] if len(seats) > 1 else []
    return everyone + [Menace(target=seat.id).offer(f"Threaten {seat.name}") for seat in seats]


def _owed(fight: TactileFight, seat: TactileSeat) -> int:
    return sum(request.seat == seat.id for request in fight.state.requests)


def _in_reach(fight: TactileFight, npc: TactileSeat) -> list[TactileSeat]:
    players = [s for s in fight.seats if not (s.npc or s.sheet.dead) and s.side != npc.side]
    return [seat for seat in players if _owed(fight, seat) < calls.MAX_OWED]


def _threaten(scene: TactileScene, npc: TactileSeat, seat: TactileSeat) -> Request:
    state, terms = scene.state, npc.sheet.build.threat or HOUSE_TERMS
    request = Request(id=state.new_id(), seat=seat.id, terms=terms, defence=True, against=npc.id)
    state.requests.append(request)
    state.foes_next = False
    return request
