"""Changing values and effects. None of it ends a turn: `/encounter pass` does."""

import re
import unicodedata

from bot import dice
from bot.dice.names import Names
from bot.engine import Model, Move, Outside, RoundState, Ruling, Scene, Seat
from bot.errors import Refusal
from bot.systems.freeform.sheet import MAX_EFFECTS, Effect, FreeformSheet
from bot.text import bold, clean_name, clip, escape, find, fold, listing


class State(RoundState):
    fresh: list[tuple[int, str]] = []
    """Effects that seats gained in their own open turn, which that turn does not count against."""


FreeformScene = Scene[FreeformSheet, State]
FreeformSeat = Seat[FreeformSheet]

_SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1, "—": -1, "=": 0}


class Change(Model):
    value: str
    amount: str

    def apply(
        self, scene: FreeformScene, targets: list[FreeformSeat], actor: FreeformSeat | None
    ) -> None:
        sign, expression = self.read_amount()
        names = [self.name_on(target, scene.by_gm) for target in targets]
        # A roll that sets a value is that value, so it is as secret as its targets.
        amount = _amount(scene, expression, actor, [] if sign else targets)
        if sign:
            amount = max(0, amount)  # A poor roll of 1d4-3 deals nothing; it never heals.
        for target, name in zip(targets, names, strict=True):
            sheet, was_down = target.sheet, is_down(target.sheet)
            was = sheet.values()[name]
            sheet.move_to(name, was + sign * amount if sign else amount)
            how = f"{'+' if sign > 0 else '−'}{amount}" if sign else "is set"
            asked = f"{target}: {escape(name)} {how}"
            working = asked if sign else f"{target}: {escape(name)} {was}"
            scene.tell("changed", f"{working} → {sheet.show(name)}", veiled=asked, about=[target])
            if is_down(sheet) != was_down:
                scene.tell("down", f"{target} is {'back up' if was_down else 'down'}.")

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


def _amount(
    scene: FreeformScene, expression: str, actor: FreeformSeat | None, about: list[FreeformSeat]
) -> int:
    if re.fullmatch(r"-?[0-9]{1,7}", expression):
        return int(expression)
    result = dice.roll(expression, scene.dice, Names(actor.sheet.values()) if actor else None)
    if len(result.totals) != 1:
        raise Refusal("`amount` takes one roll, not several.")
    secret = [actor] if actor and result.used_names else []
    scene.tell("rolled", f"🎲 {result.text(400)}", about=secret + about)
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
        # By its whole name: once Goblin has gone, the move must not fall on Goblin 2.
        target = next((seat for seat in scene.fight.seats if seat.name == self.target), None)
        if target is None:
            raise Refusal(f"{bold(self.target)} is no longer in the encounter.")
        if self.what.read_amount()[0] < 0 and target.id != actor.id and is_down(target.sheet):
            raise Refusal(f"{target} is already down. `/freeform change` still reaches them.")
        self.what.apply(scene, [target], actor)
        scene.system.pass_turn(scene, actor)
