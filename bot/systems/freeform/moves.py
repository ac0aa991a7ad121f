"""Changing values and effects. None of it ends a turn: `/encounter pass` does."""

import re
import unicodedata
from typing import Annotated

from bot import dice
from bot.dice.names import Names
from bot.engine import GuestsParam, Model, Param, SeatParam, SeatRef, Suggestion, secret
from bot.engine.actions import Move, Outside, Ruling
from bot.errors import Refusal
from bot.systems.freeform.sheet import MAX_EFFECTS, Effect, FreeformSheet
from bot.systems.freeform.state import FreeformScene, FreeformSeat, FreeformState
from bot.text import clean_name, clip, escape, find, fold

ROUNDS = "Ends when this many rounds have ended, counting this one"
TURNS = "Ends when its bearer has finished this many turns"
MOST_FACES_KEPT = 100
_SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1, "—": -1, "=": 0}


def _suggest_values(scene: FreeformScene, actor: FreeformSeat) -> list[Suggestion]:
    shown = [seat for seat in scene.fight.seats if scene.by_gm or not seat.hidden]
    return [Suggestion(name) for seat in [actor, *shown] for name in seat.sheet.field_names()]


def _suggest_effects(scene: FreeformScene, actor: FreeformSeat) -> list[Suggestion]:
    seats = scene.fight.seats
    return [Suggestion(effect.name) for seat in seats for effect in seat.sheet.condition.effects]


class Change(Model):
    value: Annotated[str, Param("Which, such as hp", suggest=_suggest_values)]
    amount: Annotated[str, Param("-5, +1d8+2, -2d6+3 (takes 2d6+3) or =7")]

    def apply(
        self, scene: FreeformScene, targets: list[FreeformSeat], actor: FreeformSeat | None
    ) -> None:
        sign, expression = self.read_amount()
        names = [self.name_on(target, scene.by_gm) for target in targets]
        # A roll that sets a value is that value, so it is as secret as its targets.
        amount = _roll_amount(scene, expression, actor, [] if sign else targets)
        if sign:
            amount = max(0, amount)  # A poor roll of 1d4-3 deals nothing; it never heals.
        for target, name in zip(targets, names, strict=True):
            sheet = target.sheet
            was, was_down = sheet.values()[name], sheet.down
            sheet.move_to(name, was + sign * amount if sign else amount)
            scene.report(
                "changed",
                "{target}: {value} {change} → {now}" if sign else "{target}: {value} {was} → {now}",
                "{target}: {value} {change}" if sign else "{target}: {value} is set",
                target=target,
                value=escape(name),
                change=f"{'+' if sign > 0 else '−'}{amount}" if sign else None,
                was=secret(was, target),
                result=secret(sheet.values()[name], target),
                now=secret(sheet.show(name), target),
            )
            if sheet.down != was_down:
                line = "{target} is down." if sheet.down else "{target} is back up."
                scene.report("down", line, target=target, down=sheet.down)

    def read_amount(self) -> tuple[int, str]:
        """The direction, which is 0 for setting, and the number or dice after it."""
        typed = unicodedata.normalize("NFKC", self.amount).strip()
        if typed[:1] not in _SIGNS:
            shown = escape(clip(typed, 40))
            raise Refusal(f"Say which way: -{shown} takes away, +{shown} adds and ={shown} sets.")
        return _SIGNS[typed[0]], typed[1:].strip()

    def name_on(self, target: FreeformSeat, by_gm: bool) -> str:
        try:
            return find(self.value, target.sheet.field_names(), f"value of {target}")
        except Refusal:
            if target.hidden and not by_gm:
                raise Refusal(f"{target} has no value called that. Ask the GM.") from None
            raise


def _roll_amount(
    scene: FreeformScene, expression: str, actor: FreeformSeat | None, about: list[FreeformSeat]
) -> int:
    if re.fullmatch(r"-?[0-9]{1,7}", expression):
        return int(expression)
    drawn = len(scene.dice.drawn)
    result = dice.roll(expression, scene.dice, Names(actor.sheet.values()) if actor else None)
    if len(result.totals) != 1:
        raise Refusal("`amount` takes one roll, not several.")
    about = [actor, *about] if actor and result.used_names else about
    faces = [face for _, face in scene.dice.drawn[drawn:][:MOST_FACES_KEPT]]
    working = secret(result.text(400), *about)
    scene.report("rolled", "🎲 {working}", seat=actor, working=working, faces=secret(faces, *about))
    return result.totals[0]


class Affect(Model):
    name: Annotated[str, Param("Such as Blessed", suggest=_suggest_effects)]
    rounds: Annotated[int | None, Param(ROUNDS, range=(1, 999), in_picker=True)] = None
    turns: Annotated[int | None, Param(TURNS, range=(1, 999), in_picker=True)] = None
    remove: Annotated[bool, Param("Take it off")] = False

    def apply(
        self, scene: FreeformScene, targets: list[FreeformSeat], actor: FreeformSeat | None
    ) -> None:
        if self.rounds and self.turns:
            raise Refusal("Give `rounds` or `turns`, not both.")
        name = clean_name(self.name, "effect's name")
        for target in targets:
            effects = target.sheet.condition.effects
            if self.remove:
                found = find(name, effects, f"effect on {target}", lambda effect: effect.name)
                end_effect(scene, target, found)
                continue
            effects[:] = [effect for effect in effects if fold(effect.name) != fold(name)]
            if len(effects) >= MAX_EFFECTS:
                raise Refusal(f"{target} has {MAX_EFFECTS} effects, the most allowed.")
            effects.append(Effect(name=name, rounds=self.rounds, turns=self.turns))
            if self.turns and target.id in scene.state.rounds.started:
                scene.state.fresh.append((target.id, name))
            scene.report("effect", "✨ {target} gains {effect}.", target=target, effect=effects[-1])


def end_effect(scene: FreeformScene, target: FreeformSeat, effect: Effect) -> None:
    target.sheet.condition.effects.remove(effect)
    line = "{effect} ends on {target}."
    scene.report("effect", line, target=target, effect=escape(effect.name), ended=True)


class Adjust(Move[FreeformSheet, FreeformState]):
    """One's own sheet at any time, and another's on one's turn."""

    kind = "adjust"
    answers = ()
    anytime = True
    outside = Outside.ASIDE

    what: Change | Affect
    target: Annotated[SeatRef | None, GuestsParam()] = None

    def as_ruling(self) -> "GmAdjust | None":
        return GmAdjust(what=self.what, target=self.target) if self.target else None

    def check(self, scene: FreeformScene, actor: FreeformSeat) -> None:
        if _others(scene, actor) and not scene.by_gm:
            scene.require_turn(actor)

    def perform(self, scene: FreeformScene, actor: FreeformSeat) -> None:
        if others := _others(scene, actor):
            scene.report("acted", "{seat} acts on {targets}.", seat=actor, targets=others)
        self.what.apply(scene, scene.guests or [actor], actor)


def _others(scene: FreeformScene, actor: FreeformSeat) -> list[FreeformSeat]:
    return [] if scene.fight.aside else [seat for seat in scene.guests if seat.id != actor.id]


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
            raise Refusal(f"{target} is already down. `/freeform change` still reaches them.")

    def perform(self, scene: FreeformScene, actor: FreeformSeat) -> None:
        self.what.apply(scene, [scene.fight.find(self.target)], actor)
        scene.system.pass_turn(scene, actor)
