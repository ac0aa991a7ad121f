"""The moves that carry changes and effects. Only `ChangeAndPass` ends a turn."""

from typing import Annotated

from bot.dice.source import SeededDice
from bot.engine import GuestsParam, Scene, SeatParam, SeatRef
from bot.engine.actions import Move, Outside, Ruling
from bot.engine.performing import request_approval
from bot.errors import Refusal
from bot.systems.freeform.affecting import Affect
from bot.systems.freeform.changing import Change
from bot.systems.freeform.sheet import FreeformSheet
from bot.systems.freeform.state import FreeformScene, FreeformSeat, FreeformState


class Adjust(Move[FreeformSheet, FreeformState]):
    """One's own sheet at any time, and another's on one's turn."""

    kind = "adjust"
    answers = ()
    anytime = True
    outside = Outside.ASIDE

    what: Change | Affect
    target: Annotated[SeatRef | None, GuestsParam()] = None
    seats: list[int] | None = None
    """The targets of a request that waits for the GM."""

    def as_ruling(self) -> "GmAdjust | None":
        return GmAdjust(what=self.what, target=self.target) if self.target else None

    def check(self, scene: FreeformScene, actor: FreeformSeat) -> None:
        if _others(scene, actor) and not (scene.by_gm or scene.approved):
            scene.require_turn(actor)
        _rehearse(scene, self.what, self._targets(scene, actor), actor)

    def perform(self, scene: FreeformScene, actor: FreeformSeat) -> None:
        targets = scene.guests = self._targets(scene, actor)
        # Not `needs_approval`, which can store only one target.
        what, fight = self.what, scene.fight
        if scene.is_refereed(actor) and (words := what.to_approve(fight, actor, targets)):
            what = what.read(fight, actor) if isinstance(what, Affect) else what
            stored = Adjust(what=what, seats=[target.id for target in targets])
            request_approval(scene, actor, stored, words)
            return
        if others := _others(scene, actor):
            scene.report("acted", "{seat} acts on {targets}.", seat=actor, targets=others)
        self.what.apply(scene, targets, actor)

    def _targets(self, scene: FreeformScene, actor: FreeformSeat) -> list[FreeformSeat]:
        return [scene.fight.find(seat) for seat in self.seats or []] or scene.guests or [actor]


def _others(scene: FreeformScene, actor: FreeformSeat) -> list[FreeformSeat]:
    return [] if scene.fight.aside else [seat for seat in scene.guests if seat.id != actor.id]


def _rehearse(
    scene: FreeformScene, what: Change | Affect, targets: list[FreeformSeat], actor: FreeformSeat
) -> None:
    """The GM is not asked about, and cannot approve, what would then be refused."""
    if scene.approved or (
        scene.is_refereed(actor) and what.to_approve(scene.fight, actor, targets)
    ):
        trial = Scene(scene.system, scene.fight, SeededDice(0), budget=scene.budget)
        what.apply(trial, [trial.fight.seat(t.id) for t in targets], trial.fight.seat(actor.id))


class GmAdjust(Ruling[FreeformSheet, FreeformState]):
    kind = "gm adjust"
    outside = Outside.ASIDE

    what: Change | Affect
    target: Annotated[SeatRef, GuestsParam()]

    def check(self, scene: FreeformScene) -> None:
        if not scene.guests:
            raise Refusal("Name a `target`.")

    def perform(self, scene: FreeformScene) -> None:
        self.what.apply(scene, scene.guests, None)


class ChangeAndPass(Move[FreeformSheet, FreeformState]):
    """A whole turn in one step, so that it can be queued."""

    kind = "change and pass"

    what: Change
    target: Annotated[SeatRef, SeatParam()]

    def check(self, scene: FreeformScene, actor: FreeformSeat) -> None:
        target = scene.fight.find(self.target)
        if self.what.read_amount()[0] < 0 and target.id != actor.id and target.sheet.down:
            raise Refusal(f"{target} is already down. Change… still reaches them.")
        _rehearse(scene, self.what, [target], actor)

    def needs_approval(self, scene: FreeformScene, actor: FreeformSeat) -> str:
        return self.what.to_approve(scene.fight, actor, [scene.fight.find(self.target)])

    def perform(self, scene: FreeformScene, actor: FreeformSeat) -> None:
        self.what.apply(scene, [scene.fight.find(self.target)], actor)
        scene.system.pass_turn(scene, actor)
