"""Putting effects on and taking them off."""

from typing import Annotated

from bot.engine import Model, Param, Suggestion, secret
from bot.errors import Refusal
from bot.systems.freeform.changing import name_on, report_fall, suggest_values
from bot.systems.freeform.effect import MAX_CHANGES, Effect, Until
from bot.systems.freeform.notation import read_changes
from bot.systems.freeform.state import FreeformFight, FreeformScene, FreeformSeat, seat_names
from bot.systems.freeform.until import placed, read_until, suggest_until
from bot.systems.freeform.values import HP, INIT, MAX_EFFECTS
from bot.text import clean_name, escape, find, fold, listing

ROUNDS = "Ends when this many rounds have ended, counting this one"
TURNS = "Ends when its bearer has finished this many turns"
CHANGES = "What it changes while it lasts, such as ac+5, damage-1"
UNTIL = "Ends at the start or end of your next turn, or another's: start, end, end Ogre"
_EFFECTS = ("Blessed", "Frightened", "Hidden", "Poisoned", "Prone", "Slowed", "Stunned")


def _suggest_effects(scene: FreeformScene, actor: FreeformSeat) -> list[Suggestion]:
    seats = scene.fight.seats
    held = [effect.name for seat in seats for effect in seat.sheet.condition.effects]
    return [Suggestion(name) for name in dict.fromkeys([*held, *_EFFECTS])]


def _suggest_changes(scene: FreeformScene, actor: FreeformSeat) -> list[Suggestion]:
    values = dict.fromkeys(each.value for each in suggest_values(scene, actor))
    pools = actor.sheet.build.pools
    numbers = [name for name in values if name not in pools and fold(name) not in (HP, *INIT)]
    return [
        *(Suggestion(f"{name}{by:+}") for by in (2, -2, 1, -1, 5, -5) for name in numbers),
        *(Suggestion(f"{name}{by:+}", "its maximum") for by in (5, -5) for name in pools),
    ]


class Affect(Model):
    name: Annotated[str, Param("Such as Blessed", "Effect", suggest=_suggest_effects)]
    rounds: Annotated[int | None, Param(ROUNDS, range=(1, 999), in_picker=True)] = None
    turns: Annotated[int | None, Param(TURNS, range=(1, 999), in_picker=True)] = None
    remove: Annotated[bool, Param("Take it off")] = False
    changes: Annotated[str | None, Param(CHANGES, suggest=_suggest_changes, commas=True)] = None
    until: Annotated[str | None, Param(UNTIL, suggest=suggest_until)] = None
    ends: Until | None = None
    """`until` as it was read, so that a request that waits for the GM holds a seat's id."""

    def read(self, fight: FreeformFight, actor: FreeformSeat | None) -> "Affect":
        if self.until is None or self.remove:
            return self
        return self.model_copy(update={"until": None, "ends": read_until(fight, self.until, actor)})

    def apply(
        self, scene: FreeformScene, targets: list[FreeformSeat], actor: FreeformSeat | None
    ) -> None:
        name = clean_name(self.name, "effect's name")
        for target in targets:
            if self.remove:
                effects = target.sheet.condition.effects
                found = find(name, effects, f"effect on {target}", lambda effect: effect.name)
                end_effect(scene, target, found)
            else:
                _put_on(scene, target, self._as_typed(scene.fight, actor))

    def to_approve(
        self, fight: FreeformFight, actor: FreeformSeat, targets: list[FreeformSeat]
    ) -> str:
        name, whom = clean_name(self.name, "effect's name"), listing(map(str, targets))
        if self.remove:
            return f"taking {escape(name)} off {whom}"
        effect = self._as_typed(fight, actor)
        adds = any(by > 0 for by in effect.changes.values())
        if not adds and all(target.side != actor.side for target in targets):
            return ""
        return f"{effect.words(seat_names(fight))} on {whom}"

    def _as_typed(self, fight: FreeformFight, actor: FreeformSeat | None) -> Effect:
        lengths = {"rounds": self.rounds, "turns": self.turns, "until": self.until or self.ends}
        if len(given := [f"`{option}`" for option, value in lengths.items() if value]) > 1:
            raise Refusal(f"Give {given[0]} or {given[1]}, not both.")
        changes: dict[str, int] = {}
        for value, by in read_changes(self.changes or ""):
            if fold(value) in map(fold, changes):
                raise Refusal(f"{escape(value)} is given twice.")
            if len(changes) == MAX_CHANGES:
                raise Refusal(f"An effect changes at most {MAX_CHANGES} values.")
            changes[value] = by
        name, until = clean_name(self.name, "effect's name"), self.read(fight, actor).ends
        return Effect(name=name, rounds=self.rounds, turns=self.turns, changes=changes, until=until)


def _put_on(scene: FreeformScene, target: FreeformSeat, typed: Effect) -> None:
    """Of a hidden target's values the table reads only what a player typed."""
    sheet, names, was_down = target.sheet, seat_names(scene.fight), target.sheet.down
    others = [each for each in sheet.condition.effects if fold(each.name) != fold(typed.name)]
    if len(others) >= MAX_EFFECTS:
        raise Refusal(f"{target} has {MAX_EFFECTS} effects, the most allowed.")
    typed.until = typed.until and placed(scene.fight, typed.until, target)
    found = {name_on(target, value, scene.by_gm): by for value, by in typed.changes.items()}
    effect = typed.model_copy(update={"changes": {n: by for n, by in found.items() if n}})
    sheet.set_effects([*others, effect])
    if effect.turns and target.id in scene.state.rounds.started:
        scene.state.fresh.append((target.id, effect.name))
    line = "✨ {target} gains {effect}."
    if not typed.changes:
        scene.report("effect", line, target=target, effect=effect.words(names))
        return
    now = " · ".join(map(sheet.show, effect.changes)) or "It has no such value."
    scene.report(
        "effect",
        line + " {now}",
        "✨ {target} gains {typed}.",
        target=target,
        effect=secret(effect.words(names), target),
        typed=typed.words(names, veiled=scene.by_gm),
        now=secret(now, target),
    )
    report_fall(scene, target, was_down)


def end_effect(scene: FreeformScene, target: FreeformSeat, effect: Effect) -> None:
    sheet, was_down = target.sheet, target.sheet.down
    sheet.set_effects([each for each in sheet.condition.effects if each is not effect])
    line = "{effect} ends on {target}."
    facts = {"target": target, "effect": escape(effect.name), "ended": True}
    changed = [name for name in sheet.values() if fold(name) in map(fold, effect.changes)]
    if changed:
        now = secret(" · ".join(map(sheet.show, changed)), target)
        scene.report("effect", line + " {now}", line, now=now, **facts)
    else:
        scene.report("effect", line, **facts)
    report_fall(scene, target, was_down)
