"""A turn's buttons, and moves typed ahead into `/orders`."""

import re
from typing import Any

from bot.engine import Choice, Move, Pass
from bot.errors import Refusal
from bot.systems.enferia import aiming, options
from bot.systems.enferia.garments import called, find_called
from bot.systems.enferia.moves import (
    Attack,
    Damage,
    Escape,
    Exhaust,
    Finisher,
    GarmentAttack,
    Grapple,
    Roll,
    Strip,
)
from bot.systems.enferia.rolls import MAX_BOOST, Attempt
from bot.systems.enferia.sheet import Duellist
from bot.systems.enferia.state import Duel, DuelState, Fighter
from bot.text import candidates, clip, escape, find, one_line, whole_number

MAX_TARGETS = 3
MAX_STRIPS = 4

_MOVES: dict[str, type[Roll]] = {
    move.kind: move for move in (Strip, Grapple, Exhaust, Escape, Damage, Finisher)
}
_ENDINGS = {
    "boost": re.compile(r"(?:\s(?:with )?boost:?\s?\+?|\s?\+)(\d+)$", re.IGNORECASE),
    "stat": re.compile(r"\s(?:with |using |stat:\s?)(body|magic|cunning)$", re.IGNORECASE),
    "part": re.compile(r"\spart:?\s?(\d{1,3})$", re.IGNORECASE),
    "anyway": re.compile(r"\s(anyway)(?::\s?true)?$", re.IGNORECASE),
    "counter": re.compile(r"\s((?:no|without) counter|counter:\s?false)$", re.IGNORECASE),
}
_EXAMPLES = "Type a move such as `strip hat`, `grapple Sophie with magic` or `exhaust +2`."


def likely_moves(fight: Duel, actor: Fighter, opponents: list[Fighter]) -> list[Choice]:
    state = fight.state
    choices = _way_out(fight, actor) if state.penalty(actor) else []
    held_first = sorted(opponents, key=lambda seat: not state.hold_between(actor, seat))
    for target in held_first[:MAX_TARGETS]:
        choices += _attacks_on(fight, actor, target, len(opponents) == 1)
    return [*choices, Pass().offer("Pass")]


def _way_out(fight: Duel, actor: Fighter) -> list[Choice]:
    """An escape with the least boost that gives it a chance, if any does."""
    for attempt in Escape().attempt(fight, actor).boosts():
        if _may_succeed(attempt):
            label = f"Escape with boost {attempt.boost}" if attempt.boost else "Escape"
            return [Escape(boost=attempt.boost).offer(label)]
    return []


def _attacks_on(fight: Duel, actor: Fighter, target: Fighter, alone: bool) -> list[Choice]:
    whose, who = ("", "") if alone else (f" from {target.name}", f" {target.name}")
    strips = [
        Strip(garment=garment.name, target=target.name).offer(f"Strip {garment.name}{whose}")
        for garment in aiming.within_reach(fight, target)
        if _may_succeed(Strip().attempt_on(fight, actor, target, garment))
    ]
    choices = strips[: MAX_STRIPS if alone else 1]
    can_hit = _may_succeed(Grapple().attempt(fight, actor, target))
    drained = not target.hidden and not target.sheet.energy
    if can_hit and alone and options.is_on(options.DAMAGING, fight.options):
        for garment in Damage().choices(fight, target)[:1]:
            damage = Damage(garment=garment.name, target=target.name)
            choices.append(damage.offer(f"Damage {garment.name}"))
    if can_hit or fight.state.hold_between(actor, target):
        choices.append(Grapple(target=target.name).offer(f"Grapple{who}"))
    if can_hit and not drained:
        choices.append(Exhaust(target=target.name).offer(f"Exhaust{who}"))
    finishing = drained and options.is_on(options.FINISHER, fight.options)
    if finishing and _may_succeed(Finisher().attempt(fight, actor, target)):
        choices.append(Finisher(target=target.name).offer(f"Finisher{who}"))
    return choices


def _may_succeed(attempt: Attempt) -> bool:
    """As far as the table knows: leaving a button out must not give hidden numbers away."""
    return attempt.secret or attempt.chance() > 0


def read_move(fight: Duel, opponents: list[Fighter], text: str) -> Move[Duellist, DuelState]:
    text, fields = _read_endings(one_line(text).removeprefix("/").removeprefix("enferia "))
    verb, _, rest = text.partition(" ")
    if not candidates(verb, [*_MOVES, Pass.kind]):
        raise Refusal(f"“{escape(clip(verb, 40))}” is not a move. {_EXAMPLES}")
    move = _MOVES.get(find(verb, [*_MOVES, Pass.kind], "move"))
    if move is None:
        return Pass()
    rest = re.sub(r"^(?:garment:|target:|the )\s*", "", rest, flags=re.IGNORECASE)
    if rest and issubclass(move, GarmentAttack):
        fields |= _read_garment(fight, opponents, re.sub(r" target:\s*", " from ", rest))
    elif rest and issubclass(move, Attack):
        fields["target"] = fight.find(rest).name
    elif rest:
        raise Refusal(f"An escape names nobody. {_EXAMPLES}")
    if stray := fields.keys() - move.model_fields.keys():
        raise Refusal(f"`{move.kind}` takes no `{min(stray)}`. {_EXAMPLES}")
    return move.model_validate(fields)


def _read_endings(text: str) -> tuple[str, dict[str, Any]]:
    for field, pattern in _ENDINGS.items():
        if found := pattern.search(text):
            rest, fields = _read_endings(text[: found.start()].rstrip())
            return rest, {**fields, field: _value(field, found[1])}
    return text, {}


def _value(field: str, typed: str) -> str | int:
    if field == "boost":
        return whole_number(typed, "A boost", 0, MAX_BOOST)
    return {"anyway": True, "counter": False}.get(field, typed.lower())


def _read_garment(fight: Duel, opponents: list[Fighter], text: str) -> dict[str, str]:
    """A slip of the thumb is caught now, not hours later when the turn comes."""
    name, named = aiming.part_wearer(fight, text)
    wearers = [fight.find(named)] if named else opponents
    every = (g for seat in wearers for g in [*seat.sheet.build.outfit, *seat.sheet.worn])
    known = list({garment.name: garment for garment in every}.values())
    if known and not called(name, known):
        if candidates(text, opponents, lambda seat: seat.name):
            return {"target": fight.find(text).name}
        find_called(name, known, "opponent's garment")
    return {"garment": name, "target": wearers[0].name} if named else {"garment": name}
