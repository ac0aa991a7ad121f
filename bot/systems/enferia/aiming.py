"""Whom an attack is aimed at, and which of their garments it can reach."""

import re
from dataclasses import replace
from functools import partial
from typing import Annotated

from bot.dice.outcomes import percent
from bot.engine import Param, SeatParam, SeatRef, Suggestion
from bot.errors import Refusal
from bot.systems.enferia.garments import Garment, find_named, fold_name, matching
from bot.systems.enferia.options import DAMAGING, is_on
from bot.systems.enferia.rolls import MAX_BOOST, Attempt, declare_attack
from bot.systems.enferia.sheet import Stat
from bot.systems.enferia.state import EnferiaFight, EnferiaScene, EnferiaSeat
from bot.text import candidates, fold, listing

LEAST_COST_TO_SPLIT = 2
_WEARER_NAMED = (
    re.compile(r"(?P<garment>.+?) (?:from|on|of) (?P<wearer>.+)", re.IGNORECASE),
    re.compile(r"(?P<wearer>.+)['’]s (?P<garment>.+)", re.IGNORECASE),
)


def choose_target(scene: EnferiaScene, actor: EnferiaSeat, name: SeatRef | None) -> EnferiaSeat:
    target = scene.target(actor, name)
    if target.id == actor.id:
        raise Refusal(f"{actor} cannot be their own target. Name an opponent.")
    if target.sheet.defeated:
        raise Refusal(f"{target} is already defeated. Name someone who is still in the duel.")
    return target


def split_off_wearer(fight: EnferiaFight, text: str) -> tuple[str, str | None]:
    """`hat from Sophie` and `Sophie's hat` name the wearer too, unless a garment is so called."""
    worn = (fold(garment.name) for seat in fight.seats for garment in seat.sheet.worn)
    for pattern in _WEARER_NAMED:
        found = pattern.fullmatch(text)
        if found and candidates(found["wearer"], fight.seats, lambda seat: seat.name):
            return (text, None) if fold(text) in worn else (found["garment"], found["wearer"])
    return text, None


def garment_and_wearer(
    fight: EnferiaFight, text: str, target: SeatRef | None, among: list[EnferiaSeat]
) -> tuple[str, SeatRef | None]:
    """The wearer is the target, else whoever the text names, else the only one who wears it."""
    name, named = split_off_wearer(fight, text)
    wearers = [seat.id for seat in among if not target and matching(name, seat.sheet.worn)]
    return name, target or named or (wearers[0] if len(wearers) == 1 else None)


def find_garment(wearer: EnferiaSeat, name: str) -> Garment:
    left = listing(map(str, wearer.sheet.at_stake))
    for lost in wearer.sheet.lost:
        if fold_name(lost.name) == fold_name(name):
            raise Refusal(f"{wearer} has already lost the {lost}. Still worn: {left}.")
    garment = find_named(name, wearer.sheet.worn, f"garment on {wearer}")
    if not garment.counts:
        raise Refusal(
            f"“{garment}” costs 0: accessories cannot be targeted, and need not be. "
            f"Still at stake: {left}."
        )
    return garment


def _waived(fight: EnferiaFight, wearer: EnferiaSeat) -> list[str]:
    return [waiver.garment for waiver in fight.state.waivers if waiver.wearer == wearer.id]


def blockers(fight: EnferiaFight, wearer: EnferiaSeat, garment: Garment) -> list[Garment]:
    waived = _waived(fight, wearer)
    return [] if garment.name in waived else [g for g in wearer.sheet.worn if g.blocks(garment)]


def within_reach(fight: EnferiaFight, wearer: EnferiaSeat, to_split: bool = False) -> list[Garment]:
    """The easiest first or, for Damage, the dearest."""
    if to_split and not is_on(DAMAGING, fight):
        return []
    worn, waived = wearer.sheet.at_stake, _waived(fight, wearer)
    garments = [g for g in worn if g.name in waived or not any(over.blocks(g) for over in worn)]
    garments.sort(key=lambda garment: (garment.cost, garment.security))
    if not to_split:
        return garments
    return [garment for garment in reversed(garments) if garment.cost >= LEAST_COST_TO_SPLIT]


def suggest_opponents(scene: EnferiaScene, actor: EnferiaSeat) -> list[Suggestion]:
    found = scene.system.opponents(scene.fight, actor)
    return [Suggestion(seat.name, "" if seat.side == seat.name else seat.side) for seat in found]


def suggest_garments(
    scene: EnferiaScene, actor: EnferiaSeat, *typed: object, to_split: bool = False
) -> list[Suggestion]:
    """`typed` is the options filled in so far, which Discord has not yet checked."""
    fight, (target, stat, boost) = scene.fight, typed
    named = candidates(str(target or ""), fight.seats, lambda seat: seat.name)
    wearers = [seat for seat in named if seat.id != actor.id]
    wearers = wearers or scene.system.opponents(fight, actor)
    stat = next((known for known in Stat if known == stat), None)
    boost = max(0, min(boost, MAX_BOOST, actor.sheet.energy)) if isinstance(boost, int) else 0
    suggestions = []
    for wearer in wearers:
        whose = f" from {wearer.name}" if len(wearers) > 1 else ""
        attack = declare_attack(fight, actor, wearer, stat, boost)
        for garment in within_reach(fight, wearer, to_split):
            attempt = attack if to_split else replace(attack, needs=garment.cost)
            chance = "" if attempt.hidden and not scene.by_gm else f", {_chance_note(attempt)}"
            suggestions.append(Suggestion(garment.name + whose, garment.figures() + chance))
    return suggestions


def _chance_note(attempt: Attempt) -> str:
    if not attempt.chance() and (better := attempt.with_enough_boost()):
        return f"0% ({percent(better.chance())} with boost {better.boost})"
    return percent(attempt.chance())


def suggest_blocked(scene: EnferiaScene, actor: None) -> list[Suggestion]:
    return [
        Suggestion(f"{garment.name} from {seat.name}", garment.figures())
        for seat in scene.fight.seats
        for garment in seat.sheet.at_stake
        if blockers(scene.fight, seat, garment)
    ]


_WHO = "Who, if you have several opponents"
Target = Annotated[SeatRef | None, SeatParam(_WHO, suggest=suggest_opponents)]
TO_STRIP = Param("Which garment", suggest=suggest_garments, using=("target", "stat", "boost"))
TO_SPLIT = replace(TO_STRIP, suggest=partial(suggest_garments, to_split=True))
