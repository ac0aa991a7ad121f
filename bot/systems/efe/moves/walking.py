"""Where moving on a map meets the Intention."""

from bot.engine import Choice, closing, moving, performing
from bot.engine.actions import Reach
from bot.engine.moving import Goal
from bot.engine.placing import token_of
from bot.engine.walking import Walk, leave_for_afterwards
from bot.errors import Refusal
from bot.systems.efe.moves.intentions import RECOVERIES, Intend
from bot.systems.efe.rules import movement
from bot.systems.efe.state import EfeFight, EfeScene, EfeSeat


class Stride(Walk):
    """One made while its own action awaits an answer follows that action."""

    kind = "stride"

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        if self.after and token_of(actor).turn_over and scene.state.of(actor).intentions:
            raise Refusal(f"{actor}'s turn is over. Move now, or once the Intention is made.")
        if _is_in_mid_action(scene, actor):
            self._route(scene, actor)
        else:
            super().check(scene, actor)

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        if _is_in_mid_action(scene, actor):
            self.postpone(scene, actor)
        else:
            super().perform(scene, actor)


def walk(fight: EfeFight, seat: EfeSeat, goal: Goal) -> Stride:
    return Stride(goal=goal)


def _is_in_mid_action(scene: EfeScene, seat: EfeSeat) -> bool:
    on_turn = seat.id in scene.state.rounds.started and moving.is_bound(scene.fight, seat)
    return on_turn and scene.state.action_of(seat) is not None


def may_approach(scene: EfeScene, seat: EfeSeat, choice: Choice) -> bool:
    """False for a button whose target Charmed or Frightened keeps out of reach."""
    try:
        if needed := closing.reach_of(scene, seat, scene.system.action(choice.action)):
            movement.require_approach(scene, seat, needed)
    except Refusal:
        return False
    return True


def fall_short(scene: EfeScene, seat: EfeSeat, reach: Reach) -> bool:
    """An Intention with nobody in reach goes on getting up or free, and the walk goes on."""
    recovery = next((name for name, s in reversed(RECOVERIES.items()) if seat.sheet.has(s)), None)
    if recovery is None:
        scene.system.pass_turn(scene, seat)
        return False
    if seat.id in scene.state.rounds.started and not token_of(seat).afterwards:
        leave_for_afterwards(scene, seat, Goal(toward=reach.target.id))
    performing.perform(scene, Intend(action=recovery), seat, None, scene.prompt)
    return True
