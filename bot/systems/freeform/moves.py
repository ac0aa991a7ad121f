"""Changing values and effects. None of it ends a turn: `/encounter pass` does."""

import re
import unicodedata
from typing import Annotated

from bot import dice
from bot.dice.names import Names
from bot.dice.source import SeededDice
from bot.engine import GuestsParam, Model, Param, Scene, SeatParam, SeatRef, Suggestion, secret
from bot.engine.actions import Move, Outside, Ruling
from bot.engine.performing import request_approval
from bot.errors import Refusal
from bot.systems.freeform.sheet import HP, MAX_EFFECTS, Effect, FreeformSheet
from bot.systems.freeform.state import FreeformScene, FreeformSeat, FreeformState
from bot.text import candidates, clean_name, clip, escape, find, fold, listing, one_line

ROUNDS = "Ends when this many rounds have ended, counting this one"
TURNS = "Ends when its bearer has finished this many turns"
MOST_FACES_KEPT = 100
MOST_QUOTED = 400
_SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1, "—": -1, "=": 0}
_EFFECTS = ("Blessed", "Frightened", "Hidden", "Poisoned", "Prone", "Slowed", "Stunned")
_AMOUNTS = [
    *(Suggestion(f"-{n}", "take away") for n in (1, 2, 3, 4, 5, 6, 8, 10)),
    *(Suggestion(f"+{n}", "add") for n in (1, 2, 3, 5, 10)),
    *(Suggestion(f"-{d}", "roll, take away") for d in ("1d4", "1d6", "1d8", "1d10", "2d6")),
    *(Suggestion(f"+{d}", "roll, add") for d in ("1d4", "1d6", "1d8")),
    Suggestion("=0", "set"),
]


def _suggest_values(scene: FreeformScene, actor: FreeformSeat) -> list[Suggestion]:
    shown = [seat for seat in scene.fight.seats if scene.by_gm or not seat.hidden]
    names = [name for seat in [actor, *shown] for name in seat.sheet.field_names()]
    return [Suggestion(name) for name in sorted(names, key=lambda name: fold(name) != HP)]


def _suggest_effects(scene: FreeformScene, actor: FreeformSeat) -> list[Suggestion]:
    seats = scene.fight.seats
    held = [effect.name for seat in seats for effect in seat.sheet.condition.effects]
    return [Suggestion(name) for name in dict.fromkeys([*held, *_EFFECTS])]


class Change(Model):
    value: Annotated[str, Param("Which, such as hp", suggest=_suggest_values)]
    amount: Annotated[str, Param("-5, +1d8+2, -2d6+3 (takes 2d6+3) or =7", suggest=_AMOUNTS)]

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
            self._change(scene, target, name, sign, amount)

    def _change(
        self, scene: FreeformScene, target: FreeformSeat, name: str | None, sign: int, amount: int
    ) -> None:
        """Of a hidden target the table reads only what was typed, whether or not it has `name`."""
        sheet, was, result, pool = target.sheet, None, None, None
        was_down, now = sheet.down, "no such value, so nothing changes"
        if name is not None:
            was, pool = sheet.values()[name], sheet.pool(name)
            sheet.move_to(name, was + sign * amount if sign else amount)
            result, now = sheet.values()[name], sheet.show(name)
        typed = escape(clip(one_line(self.value), 40))
        change = f"{'+' if sign > 0 else '−'}{amount}" if sign else None
        veiled = "{target}: {typed} {change}" if sign else "{target}: {typed} is set"
        guessed = fold(self.value) != HP
        private = [target] if guessed and scene.by_gm else []
        scene.report(
            "changed",
            "{target}: {value} {change} → {now}" if sign else "{target}: {value} {was} → {now}",
            veiled + (", if it has such a value" if guessed else ""),
            "{target}: a value changes",
            target=target,
            value=secret(typed if name is None else escape(name), target),
            typed=secret(typed, *private),
            change=secret(change, *private),
            was=secret(was, target),
            result=secret(result, target),
            now=secret(now, target),
        )
        if sheet.down != was_down:
            line = "{target} is down." if sheet.down else "{target} is back up."
            scene.report("down", line, target=target, down=sheet.down)
        elif pool and sign < 0:
            scene.report_shortfall(target, pool, amount)

    def to_approve(self, actor: FreeformSeat, targets: list[FreeformSeat]) -> str:
        if self.read_amount()[0] < 0:
            return ""
        words = one_line(f"{self.value} {self.amount}")
        if len(words) > MOST_QUOTED:
            raise Refusal(f"A request to the GM takes at most {MOST_QUOTED} characters.")
        return f"{escape(words)} on {listing(map(str, targets))}"

    def read_amount(self) -> tuple[int, str]:
        """The direction, which is 0 for setting, and the number or dice after it."""
        typed = unicodedata.normalize("NFKC", self.amount).strip()
        if typed[:1] not in _SIGNS:
            shown = escape(clip(typed, 40))
            raise Refusal(f"Say which way: -{shown} takes away, +{shown} adds and ={shown} sets.")
        return _SIGNS[typed[0]], typed[1:].strip()

    def name_on(self, target: FreeformSeat, by_gm: bool) -> str | None:
        """None in place of a refusal that would tell a player what a hidden target has."""
        names = target.sheet.field_names()
        if target.hidden and not by_gm:
            found = candidates(self.value, names)
            return found[0] if len(found) == 1 else None
        return find(self.value, names, f"value of {target}")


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
    name: Annotated[str, Param("Such as Blessed", "Effect", suggest=_suggest_effects)]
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

    def to_approve(self, actor: FreeformSeat, targets: list[FreeformSeat]) -> str:
        name, whom = clean_name(self.name, "effect's name"), listing(map(str, targets))
        if self.remove:
            return f"taking {escape(name)} off {whom}"
        if all(target.side != actor.side for target in targets):
            return ""
        return f"{Effect(name=name, rounds=self.rounds, turns=self.turns)} on {whom}"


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
        if scene.is_refereed(actor) and (words := self.what.to_approve(actor, targets)):
            stored = Adjust(what=self.what, seats=[target.id for target in targets])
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
    if scene.approved or (scene.is_refereed(actor) and what.to_approve(actor, targets)):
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
        return self.what.to_approve(actor, [scene.fight.find(self.target)])

    def perform(self, scene: FreeformScene, actor: FreeformSeat) -> None:
        self.what.apply(scene, [scene.fight.find(self.target)], actor)
        scene.system.pass_turn(scene, actor)
