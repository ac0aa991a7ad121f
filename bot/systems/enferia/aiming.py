"""Whom an attack is aimed at, and which of their garments it can reach."""

import re

from bot.errors import Refusal
from bot.systems.enferia.garments import Garment, blockers, called, find_called, spelling
from bot.systems.enferia.state import Duel, DuelScene, Fighter, Waiver
from bot.text import candidates, fold, listing

_WEARER_NAMED = (
    re.compile(r"(?P<garment>.+?) (?:from|on|of) (?P<wearer>.+)", re.IGNORECASE),
    re.compile(r"(?P<wearer>.+)['’]s (?P<garment>.+)", re.IGNORECASE),
)


def choose_target(scene: DuelScene, actor: Fighter, name: str | None) -> Fighter:
    target = scene.target(actor, name)
    if target.id == actor.id:
        raise Refusal(f"{actor} cannot be their own target. Name an opponent.")
    if target.sheet.defeated:
        raise Refusal(f"{target} is already defeated. Name someone who is still in the duel.")
    return target


def part_wearer(fight: Duel, text: str) -> tuple[str, str | None]:
    """`hat from Sophie` and `Sophie's hat` name the wearer too, unless a garment is so called."""
    if not any(fold(text) == fold(worn.name) for seat in fight.seats for worn in seat.sheet.worn):
        for pattern in _WEARER_NAMED:
            found = pattern.fullmatch(text)
            if found and candidates(found["wearer"], fight.seats, lambda seat: seat.name):
                return found["garment"], found["wearer"]
    return text, None


def sole_wearer(seats: list[Fighter], garment: str) -> str | None:
    wearers = [seat for seat in seats if called(garment, seat.sheet.worn)]
    return wearers[0].name if len(wearers) == 1 else None


def find_garment(wearer: Fighter, name: str) -> Garment:
    for lost in wearer.sheet.lost:
        if spelling(lost.name) == spelling(name):
            left = listing(map(str, wearer.sheet.at_stake))
            raise Refusal(f"{wearer} has already lost the {lost}. Still worn: {left}.")
    garment = find_called(name, wearer.sheet.worn, f"garment on {wearer}")
    if not garment.counts:
        raise Refusal(
            f"“{garment}” costs 0: accessories cannot be targeted, and need not be. "
            f"Still at stake: {listing(map(str, wearer.sheet.at_stake))}."
        )
    return garment


def is_within_reach(fight: Duel, wearer: Fighter, garment: Garment) -> bool:
    waived = Waiver(wearer=wearer.id, garment=garment.name) in fight.state.waivers
    return waived or not blockers(garment, wearer.sheet.worn)


def within_reach(fight: Duel, wearer: Fighter) -> list[Garment]:
    """The easiest first."""
    garments = [g for g in wearer.sheet.at_stake if is_within_reach(fight, wearer, g)]
    return sorted(garments, key=lambda garment: (garment.cost, garment.security))


def require_reach(fight: Duel, wearer: Fighter, garment: Garment) -> None:
    if not is_within_reach(fight, wearer, garment):
        over = listing(map(str, blockers(garment, wearer.sheet.worn)))
        reachable = listing(map(str, within_reach(fight, wearer)), "or")
        raise Refusal(
            f"“{garment}” is blocked by {wearer}'s {over}. Aim at {reachable}. "
            "If the duel has a GM, they can `/enferia waive` this."
        )
