"""The slash commands, and the moves typed into `/orders`."""

import re

from bot.engine import Command, Pass, Phrase
from bot.systems.enferia import dressing, moves
from bot.systems.enferia.garments import matching
from bot.systems.enferia.odds import Odds
from bot.systems.enferia.state import EnferiaFight, EnferiaSeat
from bot.text import candidates, find, one_line

_ATTACK = "target stat boost anyway"
COMMANDS = (
    Command(
        "strip",
        "Attack a garment: the margin must reach its cost",
        moves.Strip,
        "garment target stat boost anyway",
        required="garment",
    ),
    Command("grapple", "Take a hold: the margin is their penalty", moves.Grapple, _ATTACK),
    Command("exhaust", "Attack Energy: they lose the margin", moves.Exhaust, _ATTACK),
    Command(
        "escape",
        "Break a hold: the roll must reach its penalty",
        moves.Escape,
        "stat boost counter anyway",
    ),
    Command("enferia create", "Make an adult character, with 4 points of stats", dressing.Create),
    Command(
        "enferia wear", "Add garments to your outfit, paying for them in Energy", dressing.Wear
    ),
    Command(
        "enferia unwear",
        "Drop garments from your outfit, for their Energy",
        dressing.Unwear,
        label="Take off",
    ),
    Command("enferia rest", "Restore your Energy and your outfit, between duels", dressing.Rest),
    Command(
        "enferia damage",
        "Split a garment into two cheaper parts (the damaging variant)",
        moves.Damage,
        "garment target stat boost part anyway",
        required="garment",
    ),
    Command(
        "enferia finisher",
        "Defeat a target at 0 Energy in one attack (the finisher variant)",
        moves.Finisher,
        _ATTACK,
    ),
    Command(
        "enferia check",
        "Outside a duel: d6 + a stat, against the GM's number",
        moves.Check,
        "stat difficulty boost anyway",
    ),
    Command("enferia odds", "Privately, the chance of each of your moves, or of a check", Odds),
    Command(
        "enferia waive",
        "GM: let the next attack on a garment ignore the layers over it",
        moves.Waive,
        label="Waive layers",
    ),
)

PHRASES = (
    Phrase("strip", moves.Strip, "garment"),
    Phrase("grapple", moves.Grapple, "target"),
    Phrase("exhaust", moves.Exhaust, "target"),
    Phrase("escape", moves.Escape),
    Phrase("damage", moves.Damage, "garment"),
    Phrase("finisher", moves.Finisher, "target"),
    Phrase("pass(?: .*)?", Pass),
)
_OPENING = re.compile(r"^/?(?:enferia )?([^ +]+) ?(?:garment:|target:|the )? ?", re.IGNORECASE)


def as_phrase(text: str) -> str:
    """A move may be typed as its slash command is, and its verb may be cut short."""
    kinds = [phrase.move.kind for phrase in PHRASES]
    opening = _OPENING.match(text := one_line(text))
    if opening is None or not candidates(opening[1], kinds):
        return text
    rest = text[opening.end() :].replace(" target:", " from ")
    return f"{find(opening[1], kinds, 'move')} {rest}"


def checked_garment(
    fight: EnferiaFight, opponents: list[EnferiaSeat], typed: moves.GarmentAttack
) -> moves.GarmentAttack:
    """A mistyped garment is caught now, not hours later. An opponent's name may stand for one."""
    move = typed.pinned(fight)
    wearers = [fight.find(move.target)] if move.target else opponents
    known = {g.name: g for seat in wearers for g in [*seat.sheet.build.outfit, *seat.sheet.worn]}
    if move.garment and known and not matching(move.garment, list(known.values())):
        if candidates(typed.garment or "", opponents, lambda seat: seat.name):
            return move.model_copy(update={"garment": None, "target": typed.garment}).pinned(fight)
        find(move.garment, known, "opponent's garment")
    return move
