"""Hit: a turn by one tap, for a sheet that has a number named `damage`."""

from typing import Annotated

from bot.engine import Move, RoundSystem, SeatParam, SeatRef
from bot.errors import Refusal
from bot.systems.freeform.changing import Change
from bot.systems.freeform.sheet import FreeformSheet
from bot.systems.freeform.state import FreeformScene, FreeformSeat, FreeformState
from bot.systems.freeform.values import HP


def damage_of(actor: FreeformSeat) -> int:
    if actor.sheet.damage is None:
        raise Refusal(f"A hit takes a number named `damage`, and {actor}'s sheet has none.")
    return actor.sheet.damage


def can_be_hit(target: FreeformSeat) -> bool:
    return target.sheet.named(HP) is not None and not target.sheet.down


class Hit(Move[FreeformSheet, FreeformState]):
    kind = "hit"

    target: Annotated[SeatRef, SeatParam()]

    def check(self, scene: FreeformScene, actor: FreeformSeat) -> None:
        damage_of(actor)
        if not can_be_hit(target := scene.fight.find(self.target)):
            raise Refusal(f"{target} has no hp to lose.")

    def chance(self, scene: FreeformScene, actor: FreeformSeat) -> str:
        return f"Takes {damage_of(actor)} hp and ends the turn"

    def perform(self, scene: FreeformScene, actor: FreeformSeat) -> None:
        target = scene.fight.find(self.target)
        scene.report(self.kind, "⚔️ {seat} hits {target}.", seat=actor, target=target)
        Change(value=HP, amount=f"-{damage_of(actor)}").apply(scene, [target], actor)
        assert isinstance(scene.system, RoundSystem)
        scene.system.end_turn(scene, actor)
