"""How a seat plays itself, and what a learner is told."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

from bot.engine import Choice, Prompt
from bot.engine.prompts import TURN
from bot.engine.situation import Situation
from bot.systems.enferia import moves, stripping
from bot.systems.enferia.aiming import within_reach
from bot.systems.enferia.options import FINISHER, is_on
from bot.systems.enferia.rolls import DIE, MAX_BOOST, Attempt, Threshold, declare, declare_attack
from bot.systems.enferia.sheet import EnferiaSheet, defense_for
from bot.systems.enferia.state import EnferiaFight, EnferiaSeat, EnferiaState

Duel = Situation[EnferiaSheet, EnferiaState]
EVEN_CHANCE = 0.5
PENALTY_TO_ESCAPE = {False: 3, True: 2}
"""The lightest hold that is worth a turn, by whether the tactic is cautious."""
_NO_DEFENSE = Threshold("Defense", 0)


def answers(situation: Duel, prompt: Prompt) -> Iterator[Choice]:
    if prompt.kind == stripping.ORDER.when:
        yield from _last_ditch(situation, prompt)
    elif prompt.kind == TURN and situation.target:
        yield from (move.offer(move.kind) for move in _turn(situation, situation.target))


def _reserve(duel: Duel) -> int:
    """The Energy to keep. The last point is worth all of one's Defense."""
    return max(1, duel.seat.sheet.max_energy // 2) if duel.cautious else 1


def _last_ditch(duel: Duel, prompt: Prompt) -> Iterator[Choice]:
    """The choices run from the dearest to Allow. Any price is worth the last garment."""
    *defences, allow = prompt.choices
    keep = 1 if len(duel.seat.sheet.at_stake) > 1 else 0
    if duel.cautious:
        yield from (choice for choice in defences if (choice.left or 0) >= _reserve(duel))
    yield from (choice for choice in reversed(defences) if (choice.left or 0) >= keep)
    yield allow


def _turn(duel: Duel, target: EnferiaSeat) -> Iterator[moves.Roll]:
    """Its reserve is spent, and another opponent is tried, only if nothing else can succeed."""
    fight, seat = duel.fight, duel.seat
    energy, penalty = seat.sheet.energy, fight.state.penalty(seat)
    spare = max(0, energy - _reserve(duel))
    escape = declare(seat, None, 0, Threshold("penalty", penalty))
    tight = penalty >= PENALTY_TO_ESCAPE[duel.cautious]
    if tight and (boosted := _boosted(escape, spare)).chance() >= EVEN_CHANCE:
        yield moves.Escape(boost=boosted.boost)
    others = (foe for foe in duel.scene.system.opponents(fight, seat) if foe is not target)
    for foe in (target, *others):
        for budget in (spare, max(0, energy - 1), energy):
            if move := _attack(fight, seat, foe, budget):
                yield move
    if penalty:
        yield moves.Escape(boost=_boosted(escape, energy).boost)
    if not (target.hidden or declare_attack(fight, target, seat, None, 0).with_enough_boost()):
        # Neither can hit the other until one of them is out of Energy.
        yield moves.Exhaust(target=target.id, boost=min(energy, MAX_BOOST), anyway=True)


def _attack(
    fight: EnferiaFight, seat: EnferiaSeat, target: EnferiaSeat, spare: int
) -> moves.Roll | None:
    attack, id = declare_attack(fight, seat, target, None, 0), target.id
    if target.hidden:  # It is taken for an equal.
        attack = replace(attack, threshold=Threshold("Defense", defense_for(seat.sheet.points)))
    garment = within_reach(fight, target)[0]
    strip = _boosted(replace(attack, needs=garment.cost), spare)
    exhaust = attack if attack.chance() >= EVEN_CHANCE else _boosted(attack, spare)
    if target.hidden:
        # Nobody can tell when its Energy is gone, or whether it must go, so both are tried.
        if not exhaust.chance():
            return None
        drain = fight.state.rounds.number % (4 if strip.chance() >= EVEN_CHANCE else 2) == 0
    elif target.sheet.energy:
        # A hold ends with this turn or soon after, so the plan does not count on one.
        usual = replace(attack, threshold=Threshold("Defense", target.sheet.defense), penalty=0)
        drained = _turns_to_strip(replace(usual, threshold=_NO_DEFENSE), spare)
        slow = _turns_to_drain(exhaust) + drained < _turns_to_strip(usual, spare)
        drain = not strip.chance() or (slow and not fight.state.penalty(target))
    else:
        drain, finisher = False, _boosted(moves.as_finisher(attack), spare)
        if is_on(FINISHER, fight) and finisher.chance() * _turns_to_strip(attack, spare) > 1:
            return moves.Finisher(target=id, boost=finisher.boost)
    if drain:
        return moves.Exhaust(target=id, boost=exhaust.boost) if exhaust.chance() else None
    if target.hidden or strip.chance():
        return moves.Strip(garment=garment.name, target=id, boost=strip.boost)
    return None


def _boosted(attempt: Attempt, spare: int) -> Attempt:
    """As sure as the spare Energy can make it."""
    return replace(attempt, boost=_boost_for(attempt.needs - attempt.margin(1), spare))


def _boost_for(shortfall: int, spare: float) -> int:
    """`shortfall` is by how much a 1 on the die misses. Nothing is spent on a hopeless roll."""
    boost = max(0, min(shortfall, MAX_BOOST, int(spare)))
    return boost if shortfall - boost < DIE else 0


def _turns_to_strip(attack: Attempt, spare: float) -> float:
    """Roughly how long the whole outfit takes, with boosts for as long as they can be paid."""
    turns, least = 0.0, attack.margin(1)
    for garment in sorted(attack.target.sheet.at_stake, key=lambda each: -each.cost):
        for _ in range(garment.security + 1):
            boost = _boost_for(garment.cost - least, spare)
            if (misses := max(0, garment.cost - least - boost)) >= DIE:
                return inf
            tries = DIE / (DIE - misses)
            turns, spare = turns + tries, spare + stripping.REWARD - boost * tries
    return turns


def _turns_to_drain(exhaust: Attempt) -> float:
    least = exhaust.margin(1)
    mean = sum(max(0, least + face) for face in range(DIE)) / DIE
    return max(1, exhaust.target.sheet.energy / mean) if mean else inf


def hint(fight: EnferiaFight, prompt: Prompt) -> str:
    if prompt.kind == stripping.ORDER.when:
        return "Cancel and Downgrade both keep the garment, but at 0 Energy your Defense is 0."
    if prompt.kind != TURN or prompt.seat is None:
        return ""
    seat = fight.seat(prompt.seat)
    if fight.state.penalty(seat):
        return "A hold lowers your rolls and Defense: Escape ends it and earns a free Grapple."
    if any(hold.holder == seat.id for hold in fight.state.holds):
        return "Your hold lowers their Defense for this attack, then ends unless you Grapple again."
    if not seat.sheet.energy:
        return "At 0 Energy your Defense is 0, and a Strip that hits gives some Energy back."
    return _TURN_HINTS[(fight.state.rounds.number - 1) % len(_TURN_HINTS)]


_TURN_HINTS = (
    "A Strip must beat their Defense by the garment's cost, and whoever has none left loses.",
    "A boost adds up to 3 to a roll, for 1 Energy each, hit or miss.",
    "Exhaust takes Energy, and at 0 Energy their Defense is 0.",
)
