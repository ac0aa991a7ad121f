"""Changing a seat from outside the rules: its owner's edits, and the GM's overrides."""

from dataclasses import replace
from typing import Any

from bot.dice.source import SeededDice
from bot.engine import flow
from bot.engine.actions import Move
from bot.engine.fight import AnySeat
from bot.engine.performing import request_approval
from bot.engine.prompts import StoredAction
from bot.engine.reporting import secret
from bot.engine.scene import AnyScene, Scene, SeatEdit
from bot.engine.sheet import AnySheet, Edit, EditContext
from bot.errors import Refusal


class SetField(Edit[Any]):
    field: str
    value: str

    def apply(self, sheet: AnySheet, context: EditContext) -> str:
        return sheet.set_field(self.field, self.value, context)

    def could_help(self, before: AnySheet, after: AnySheet) -> bool:
        return before != after and not before.is_no_help(self.field, after)


class ApprovedEdit(Move[Any, Any]):
    kind = "approved edit"
    answers = ()
    anytime = True

    edit: StoredAction

    def check(self, scene: AnyScene, actor: AnySeat) -> None:
        trial = actor.sheet.model_copy(deep=True)
        scene.system.edit(self.edit).apply(trial, scene.edit_context(actor))

    def perform(self, scene: AnyScene, actor: AnySeat) -> None:
        _edit_both(scene, actor, scene.system.edit(self.edit), None)


class ApprovedInitiative(Move[Any, Any]):
    kind = "approved initiative"
    answers = ()
    anytime = True

    total: int

    def check(self, scene: AnyScene, actor: AnySeat) -> None:
        trial = Scene(scene.system, scene.fight, SeededDice(0))
        self.perform(trial, trial.fight.seat(actor.id))

    def perform(self, scene: AnyScene, actor: AnySeat) -> None:
        actor.initiative = self.total
        scene.system.reorder(scene, actor)
        scene.report("edited", "✏️ {seat}: initiative {total}", seat=actor, total=self.total)


def request_initiative(scene: AnyScene, seat: AnySeat, total: int) -> None:
    """A latecomer plays on their roll meanwhile. Where the number means nothing, none is asked."""
    move = ApprovedInitiative(total=total)
    try:
        move.check(scene, seat)
    except Refusal:
        return
    request_approval(scene, seat, move, f"initiative {total}")


def edit_seat(scene: AnyScene, seat: AnySeat, edit: Edit[Any], by: str | None) -> None:
    """Changes the fight's copy alone. `by` is None for the seat's own player."""
    _edit_copy(scene, seat, edit, by)
    flow.settle(scene)


def edit_character(scene: AnyScene, seat: AnySeat, edit: Edit[Any], by: str | None) -> None:
    """As `edit_seat`, for an edit that also goes into `scene.edits`, once it is approved."""
    if by is not None or not (scene.is_refereed(seat) and _was_requested(scene, seat, edit)):
        _edit_both(scene, seat, edit, by)
    flow.settle(scene)


def _was_requested(scene: AnyScene, seat: AnySeat, edit: Edit[Any]) -> bool:
    trial = seat.sheet.model_copy(deep=True)
    what = edit.apply(trial, replace(scene.edit_context(seat), approved=True))
    trial.fit_condition()
    if not edit.could_help(seat.sheet, trial):
        return False
    data = edit.model_dump(mode="json", exclude_unset=True)
    stored = StoredAction(kind=type(edit).__name__, data=data)
    request_approval(scene, seat, ApprovedEdit(edit=stored), what)
    return True


def _edit_both(scene: AnyScene, seat: AnySeat, edit: Edit[Any], by: str | None) -> None:
    before = seat.sheet.model_copy(deep=True)
    _edit_copy(scene, seat, edit, by)
    # The stored build changes too, which no undo reaches, so undo must leave the copy alone.
    rebuilt = seat.sheet.build != before.build
    seat.build_edits += rebuilt
    scene.edits.append(SeatEdit(seat.id, edit, scene.edit_context(seat), before, rebuilt))


def _edit_copy(scene: AnyScene, seat: AnySeat, edit: Edit[Any], by: str | None) -> None:
    change = edit.apply(seat.sheet, scene.edit_context(seat))
    seat.sheet.fit_condition()
    whose = "✏️ {by} changes {seat}" if by else "✏️ {seat}"
    lines = whose + ": {change}", whose + "."
    scene.report("edited", *lines, by=by, seat=seat, change=secret(change, seat))
    if scene.fight.begun:
        scene.system.overridden(scene, seat)
