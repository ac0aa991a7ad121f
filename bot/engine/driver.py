"""Plays a fight to its outcome with no services, for simulations, tests and benchmarks."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from bot.dice.source import DiceSource
from bot.engine import flow
from bot.engine.events import Event
from bot.engine.fight import AnyFight, Phase
from bot.engine.legal import LegalMove
from bot.engine.performing import seat_guests
from bot.engine.prompts import FINISH, Prompt
from bot.engine.scene import AnyScene, Scene
from bot.engine.system import AnySystem, Outcome

Policy = Callable[[AnyFight, Prompt], LegalMove]
"""Chooses for the seat of an awaited prompt. A refusal ends the play, so the move must be legal."""


class Played(NamedTuple):
    fight: AnyFight
    outcome: Outcome | None
    """None if it stalled or ran out of moves."""
    moves: int


class SilentScene(Scene[Any, Any]):
    """Nobody reads a simulated fight, and rules only ask which kinds of event have happened."""

    silent = True

    def report(self, kind: str, /, *wordings: str, **facts: object) -> Event:
        self.events.append(event := _blank_event(kind))
        return event


@cache
def _blank_event(kind: str) -> Event:
    return Event(kind=kind, text="")


def play_out(
    system: AnySystem, fight: AnyFight, dice: DiceSource, policy: Policy, max_moves: int = 2000
) -> Played:
    """Plays one copy of a fight that has begun, changing it in place from move to move."""
    fight, moves = system.copy(fight), 0
    while moves < max_moves and fight.phase is Phase.RUNNING and not fight.decided:
        prompt = next((p for p in fight.prompts if not p.optional and p.kind != FINISH), None)
        if prompt is None:
            break
        play(SilentScene(system, fight, dice, copy=False), prompt.seat, policy(fight, prompt))
        moves += 1
    return Played(fight, system.outcome(fight), moves)


def play(scene: AnyScene, seat_id: int | None, move: LegalMove) -> None:
    actor = None if seat_id is None else scene.fight.seat(seat_id)
    action = scene.system.action(move.choice.action)
    scene.by_gm = actor is None or actor.npc
    seat_guests(scene, action)
    flow.act(scene, action, actor, prompt=move.prompt)
