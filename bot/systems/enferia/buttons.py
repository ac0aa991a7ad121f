"""A turn's buttons, and the full list of moves."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from bot.engine import Choice, Pass
from bot.systems.enferia import moves
from bot.systems.enferia.aiming import within_reach
from bot.systems.enferia.options import FINISHER, is_on, stat_points
from bot.systems.enferia.rolls import Attempt, Threshold, declare, declare_attack
from bot.systems.enferia.sheet import defense_for
from bot.systems.enferia.state import EnferiaFight, EnferiaSeat

MAX_TARGETS = 3
MAX_STRIPS = 4
FAIR_CHANCE = Fraction(1, 3)
# Exhaust comes before Grapple because lost Energy stays lost, and a hold is soon escaped.
_BY_USE = ("finisher", "strip", "escape", "exhaust", "grapple", "damage")


class _Try(NamedTuple):
    move: moves.Roll
    attempt: Attempt

    @property
    def possible(self) -> bool:
        """Anything is, where the answer would reveal hidden numbers."""
        return self.attempt.hidden or bool(self.attempt.chance())

    def boosted(self, attempt: Attempt) -> "_Try":
        return _Try(self.move.model_copy(update={"boost": attempt.boost}), attempt)


def for_turn(fight: EnferiaFight, actor: EnferiaSeat, opponents: list[EnferiaSeat]) -> list[Choice]:
    """The recommended move, then one of each other kind, then the rest."""
    # Whoever the actor holds comes first, so that a button can always keep the hold.
    targets = sorted(opponents, key=lambda other: not fight.state.hold_between(actor, other))
    alone = len(targets) == 1
    tries = _usual(fight, actor, targets[:MAX_TARGETS], alone)
    tries += _stopgaps(fight, actor, targets, tries)
    firsts = {each.move.kind: each for each in reversed(tries)}
    ranked = [firsts[kind] for kind in _BY_USE if kind in firsts]
    ranked.sort(key=lambda each: _tier(fight, each))
    ranked += [each for each in tries if each is not firsts[each.move.kind]]
    choices = [_button(each, alone) for each in ranked]
    # All that may be left is a sure miss that keeps a hold, which would stall the duel.
    place = len(choices) if any(each.possible for each in ranked) else 0
    choices.insert(place, Pass().offer("Pass"))
    return choices


def against(
    fight: EnferiaFight, actor: EnferiaSeat, targets: list[EnferiaSeat], alone: bool
) -> list[Choice]:
    usual = [_button(each, alone) for each in _usual(fight, actor, targets, alone)]
    return [*usual, Pass().offer("Pass")]


def every_move(
    fight: EnferiaFight, actor: EnferiaSeat, opponents: list[EnferiaSeat]
) -> Iterator[Choice]:
    """Each move once, with the least boost that gives it a chance. Allies come last."""
    alone, ahead = len(opponents) == 1, {seat.id for seat in [actor, *opponents]}
    usual = _usual(fight, actor, opponents, alone)
    yield from (_button(each, alone) for each in usual)
    listed = [each.move for each in usual]
    for target in [*opponents, *(seat for seat in fight.seats if seat.id not in ahead)]:
        for each in _attacks_on(fight, actor, target):
            if not target.hidden:
                each = each.boosted(each.attempt.with_enough_boost() or each.attempt)
            if each.move not in listed:
                yield each.move.offer(_label(each.move, target.name))
    yield moves.Check().offer("Check")
    yield Pass().offer("Pass")


def _attacks_on(fight: EnferiaFight, actor: EnferiaSeat, target: EnferiaSeat) -> Iterator[_Try]:
    attack, id = declare_attack(fight, actor, target, None, 0), target.id
    for garment in within_reach(fight, target):
        strip = moves.Strip(garment=garment.name, target=id)
        yield _Try(strip, replace(attack, needs=garment.cost))
    for garment in within_reach(fight, target, to_split=True):
        yield _Try(moves.Damage(garment=garment.name, target=id), attack)
    yield _Try(moves.Grapple(target=id), attack)
    drained = not target.hidden and not target.sheet.energy
    if not drained:
        yield _Try(moves.Exhaust(target=id), attack)
    if is_on(FINISHER, fight) and (drained or target.hidden):
        yield _Try(moves.Finisher(target=id), moves.as_finisher(attack))


def _usual(
    fight: EnferiaFight, actor: EnferiaSeat, targets: list[EnferiaSeat], alone: bool
) -> list[_Try]:
    """An escape, and the attacks that can succeed with no boost."""
    tries = []
    if penalty := fight.state.penalty(actor):
        escape = declare(actor, None, 0, Threshold("penalty", penalty))
        if enough := escape if escape.hidden else escape.with_enough_boost():
            tries.append(_Try(moves.Escape(boost=enough.boost), enough))
    for target in targets:
        room = {"strip": MAX_STRIPS if alone else 1, "damage": int(alone)}
        room |= {"grapple": 1, "exhaust": 1, "finisher": int(not target.hidden)}
        for each in _attacks_on(fight, actor, target):
            kind = each.move.kind
            keeps_hold = kind == "grapple" and fight.state.hold_between(actor, target)
            if room[kind] and (each.possible or keeps_hold):
                room[kind] -= 1
                tries.append(each)
    return tries


def _stopgaps(
    fight: EnferiaFight, actor: EnferiaSeat, targets: list[EnferiaSeat], usual: list[_Try]
) -> list[_Try]:
    """Where there is no usual Strip or Exhaust, one on a further target or with a boost."""
    found: list[_Try] = []
    for kind in ("strip", "exhaust"):
        if all(each.move.kind != kind for each in usual):
            tries = [t for seat in targets for t in _attacks_on(fight, actor, seat)]
            tries = [each for each in tries if each.move.kind == kind]
            boosted = (t.boosted(best) for t in tries if (best := t.attempt.with_best_boost()))
            found += ([each for each in tries if each.possible] or list(boosted))[:1]
    return found


def _tier(fight: EnferiaFight, each: _Try) -> int:
    """0 for a move to recommend, 1 for a long shot or a dear one, 2 for one that gains nothing."""
    kind, attempt = each.move.kind, each.attempt
    if kind in ("grapple", "damage"):
        return 2
    if attempt.actor.hidden:
        return 0
    if attempt.target.hidden:
        # Its Defense is guessed. Its Energy may be gone, so a Strip is tried every other round.
        guess = Threshold("Defense", defense_for(stat_points(fight.options)))
        attempt = replace(attempt, threshold=guess)
        if fight.state.holds_on(attempt.target) or fight.state.rounds.number % 2 == 0:
            return 0
    if kind == "escape":
        return 0
    return int(bool(attempt.boost) or (kind != "exhaust" and attempt.chance() < FAIR_CHANCE))


def _button(each: _Try, alone: bool) -> Choice:
    move, attempt = each
    if attempt.actor.hidden:
        move = move.model_copy(update={"adapts": True})
    named = not alone and isinstance(move, moves.Attack)
    return move.offer(_label(move, attempt.target.name if named else ""))


def _label(move: moves.Roll, target: str) -> str:
    """It can be typed into `/orders`."""
    if isinstance(move, moves.GarmentAttack):
        target = f"{move.garment} from {target}" if target else f"{move.garment}"
    label = f"{move.kind.title()} {target}".rstrip()
    return f"{label} with boost {move.boost}" if move.boost else label
