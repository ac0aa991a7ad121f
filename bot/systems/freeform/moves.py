"""Changing values and effects. None of it ends a turn: `/encounter pass` does."""

import re

from bot import dice
from bot.dice.names import Names
from bot.engine import Model, Move, Outside, RoundState, Ruling, Scene, Seat
from bot.errors import Refusal
from bot.systems.freeform.sheet import MAX_EFFECTS, Effect, FreeformSheet
from bot.text import clean_name, escape, find, fold, listing


class State(RoundState):
    fresh: list[tuple[int, str]] = []
    """Effects that seats gained in their own open turn, which that turn does not count against."""


FreeformScene = Scene[FreeformSheet, State]
FreeformSeat = Seat[FreeformSheet]

_SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1, "=": 0}


class Change(Model):
    value: str
    amount: str

    def apply(
        self, scene: FreeformScene, targets: list[FreeformSeat], actor: FreeformSeat | None
    ) -> None:
        typed = self.amount.strip()
        if typed[:1] not in _SIGNS:
            shown = escape(typed[:40])
            raise Refusal(f"Say which way: -{shown} takes away, +{shown} adds and ={shown} sets.")
        sign, expression = _SIGNS[typed[0]], typed[1:].strip()
        names = [self._name_on(scene, target) for target in targets]
        amount = _amount(scene, expression, actor)
        for target, name in zip(targets, names, strict=True):
            sheet = target.sheet
            sheet.move_to(name, sheet.values()[name] + sign * amount if sign else amount)
            asked = f"{target}: {escape(name)} {f'{sign * amount:+}' if sign else 'is set'}"
            scene.tell("changed", f"{asked} → {sheet.show(name)}", veiled=asked, about=[target])
            if is_down(sheet) and fold(name) == "hp":
                scene.tell("down", f"{target} is down.")

    def _name_on(self, scene: FreeformScene, target: FreeformSeat) -> str:
        try:
            return find(self.value, target.sheet.field_names(), f"value of {target}")
        except Refusal:
            if target.hidden and not scene.by_gm:
                raise Refusal(f"{target} has no value called that. Ask the GM.") from None
            raise


def _amount(scene: FreeformScene, expression: str, actor: FreeformSeat | None) -> int:
    if re.fullmatch(r"-?[0-9]{1,7}", expression):
        return int(expression)
    result = dice.roll(expression, scene.dice, Names(actor.sheet.values()) if actor else None)
    if len(result.totals) != 1:
        raise Refusal("`amount` takes one roll, not several.")
    secret = [actor] if actor and result.used_names else []
    scene.tell("rolled", f"🎲 {result.text(400)}", about=secret)
    return result.totals[0]


def is_down(sheet: FreeformSheet) -> bool:
    hit_points = sheet.named("hp")
    return hit_points is not None and hit_points <= 0


class Affect(Model):
    name: str
    rounds: int | None = None
    turns: int | None = None
    remove: bool = False

    def apply(
        self, scene: FreeformScene, targets: list[FreeformSeat], actor: FreeformSeat | None
    ) -> None:
        if self.rounds and self.turns:
            raise Refusal("Give `rounds` or `turns`, not both.")
        name = clean_name(self.name, "effect's name")
        for target in targets:
            effects = target.sheet.condition.effects
            if self.remove:
                ended = find(name, effects, f"effect on {target}", lambda effect: effect.name)
                effects.remove(ended)
                scene.tell("effect", f"{escape(ended.name)} ends on {target}.")
                continue
            effects[:] = [effect for effect in effects if fold(effect.name) != fold(name)]
            if len(effects) >= MAX_EFFECTS:
                raise Refusal(f"{target} has {MAX_EFFECTS} effects, the most allowed.")
            effects.append(Effect(name=name, rounds=self.rounds, turns=self.turns))
            if self.turns and target.id in scene.state.rounds.started:
                scene.state.fresh.append((target.id, name))
            scene.tell("effect", f"✨ {target} gains {effects[-1]}.")


def _names(target: str | None) -> list[str]:
    return [name for name in (target or "").split(",") if name.strip()]


class Adjust(Move[FreeformSheet, State]):
    """One's own sheet at any time, and another's on one's turn."""

    kind = "adjust"
    answers = ()
    anytime = True
    outside = Outside.ASIDE

    what: Change | Affect
    target: str | None = None

    def guests(self) -> list[str]:
        return _names(self.target)

    def perform(self, scene: FreeformScene, actor: FreeformSeat) -> None:
        targets = scene.guests or [actor]
        others = [target for target in targets if target.id != actor.id]
        if others and not scene.fight.aside:
            if not scene.by_gm:
                scene.require_turn(actor)
            scene.tell("acted", f"{actor} acts on {listing(map(str, others))}.")
        self.what.apply(scene, targets, actor)


class GmAdjust(Ruling[FreeformSheet, State]):
    kind = "gm adjust"
    outside = Outside.ASIDE

    what: Change | Affect
    target: str

    def guests(self) -> list[str]:
        return _names(self.target)

    def perform(self, scene: FreeformScene) -> None:
        if not scene.guests:
            raise Refusal("Name a `target`.")
        self.what.apply(scene, scene.guests, None)


class ChangeAndPass(Move[FreeformSheet, State]):
    """A whole turn in one step, so that it can be queued."""

    kind = "change and pass"

    what: Change
    target: str

    def perform(self, scene: FreeformScene, actor: FreeformSeat) -> None:
        self.what.apply(scene, [scene.fight.find(self.target)], actor)
        scene.system.pass_turn(scene, actor)
