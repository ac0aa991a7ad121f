"""Actions as players type them into plans and orders: `breathe x2, attack Ogre with Axe`."""

import re
from collections.abc import Callable
from functools import partial

from bot.engine.prompts import QueuedMove
from bot.errors import Refusal
from bot.systems.enneazatton import limits
from bot.systems.enneazatton.attacks import ANY_WEAPON, Attack
from bot.systems.enneazatton.state import Battle, Combatant
from bot.systems.enneazatton.steps import (
    HANDLINGS,
    MAX_METRES,
    MAX_ML,
    Breathe,
    Drink,
    Drop,
    Handle,
    Pace,
    Place,
    Step,
    Travel,
)
from bot.text import MAX_NOTE, candidates, clean_name, clip, escape, fold, whole_number

MAX_STEPS = 20
EXAMPLE = "breathe, breathe, attack Ogre"

Reader = Callable[[Battle, Combatant, str], Step]


def _pattern(expression: str) -> re.Pattern[str]:
    return re.compile(expression, re.IGNORECASE)


_BETWEEN_STEPS = _pattern(
    r"[,;]\s*(?:(?:and )?then\b|and\b)?|\s(?:and )?then\s|(?<!\brest) and (?=(?:attack|breathe)\b)"
)
_REPEATED = _pattern(r"(?P<step>.+) [x×] ?(?P<times>\d+)")
_REPEATED_FIRST = _pattern(r"(?P<times>\d+) ?[x×] (?P<step>.+)")
_OFF_HAND = _pattern(r"(?:^| )(?:(?:with|in) )?(?:the )?off[ -]?hand$")
_SECONDARY = _pattern(r"(?:^| )(?:(?:with|and) )?(?:a )?secondary(?: attack)?$")
_FROM = _pattern(r"(?:^| )from (?:the |my )?(belt|container|ground)$")
_WITH = _pattern(r"(?:^| )with ")
_AND = _pattern(r" and ")


def _breathe(fight: Battle, seat: Combatant, rest: str) -> Step:
    goal = _pattern(r"^(?:deep ?)?(?:(?:to|until) )?").sub("", rest)
    if not goal:
        return Breathe()
    if not _pattern(r"\b(?:to|until) ").search(rest):
        raise Refusal("Write `breathe`, `breathe x2`, or `breathe to 6` to reach that stamina.")
    most = 2 * limits.RATING
    return Breathe(until=most if fold(goal) == "full" else whole_number(goal, "Stamina", 1, most))


def _travel(pace: Pace, fight: Battle, seat: Combatant, rest: str) -> Step:
    metres = _pattern(r" ?(?:m|metres?|meters?)$").sub("", rest)
    return Travel(pace=pace, metres=whole_number(metres, "Metres", 1, MAX_METRES) if rest else None)


def _drink(fight: Battle, seat: Combatant, rest: str) -> Step:
    return Drink(ml=whole_number(_pattern(r" ?ml$").sub("", rest), "A drink's ml", 1, MAX_ML))


def _handle(place: Place, fight: Battle, seat: Combatant, rest: str) -> Step:
    return Handle(place=place, item=clean_name(rest, "item's name") if rest else None)


def _retrieve(fight: Battle, seat: Combatant, rest: str) -> Step:
    item, *named = _FROM.split(rest)
    places = [place for place in HANDLINGS if place in map(fold, named)]
    return _handle(places[0] if places else "belt", fight, seat, item)


def _drop(fight: Battle, seat: Combatant, rest: str) -> Step:
    return Drop(item=clean_name(rest, "name of what is dropped"))


def _name_of(seat: Combatant) -> str:
    return seat.name


def _attack(fight: Battle, seat: Combatant, rest: str, rest_first: bool = False) -> Step:
    attack = Attack(rest_first=rest_first)
    name, arms = rest, ""
    if not candidates(rest, fight.seats, _name_of):
        rest, twofold = _SECONDARY.subn("", rest)
        attack.secondary = ANY_WEAPON if twofold else None
        rest, off_hand = _OFF_HAND.subn("", rest)
        attack.hand = "off" if off_hand else "main"
        name, arms = [*_WITH.split(rest, maxsplit=1), ""][:2]
    if not candidates(name, fight.seats, _name_of):
        name = _pattern("^the ").sub("", name)
    attack.anyone = fold(name) == "anyone" and not candidates(name, fight.seats, _name_of)
    if name and not attack.anyone:
        attack.target = fight.find(name).id
    if fold(arms) == "both":
        attack.secondary = ANY_WEAPON
    elif arms:
        whole = candidates(arms, seat.sheet.build.weapons, lambda weapon: weapon.name)
        first, *second = [arms] if whole else _AND.split(arms, maxsplit=1)
        attack.weapon = seat.sheet.find_weapon(first).name
        if second:
            attack.secondary = seat.sheet.find_weapon(second[0]).name
    return attack


# Where one phrase begins another, the longer comes first.
_VERBS: dict[str, Reader] = {
    "rest and attack": partial(_attack, rest_first=True),
    "(?:primary )?attack|hit|strike": _attack,
    "breathe|breath|rest|pass|wait": _breathe,
    "(?:move )?walk": partial(_travel, "walk"),
    "(?:move )?jog": partial(_travel, "jog"),
    "(?:move )?sprint|run": partial(_travel, "sprint"),
    "drink|quaff": _drink,
    "draw|(?:item )?belt": partial(_handle, "belt"),
    "dig out|(?:item )?container": partial(_handle, "container"),
    "pick up|(?:item )?ground": partial(_handle, "ground"),
    "put away|(?:item )?store": partial(_handle, "store"),
    "(?:item )?drop": _drop,
    "retrieve|item": _retrieve,
}


def read_step(fight: Battle, seat: Combatant, text: str) -> Step:
    for verbs, reader in _VERBS.items():
        if found := _pattern(rf"(?:{verbs})(?: (.*))?").fullmatch(text):
            return reader(fight, seat, found[1] or "")
    raise Refusal(
        f"“{escape(clip(text, 60))}” is not an action. Begin with `attack`, `rest and attack`, "
        "`breathe`, `walk`, `jog`, `sprint`, `drink`, `draw`, `dig out`, `pick up`, `put away` "
        f"or `drop`, as in `{EXAMPLE}`."
    )


def read_plan(fight: Battle, seat: Combatant, text: str) -> list[QueuedMove]:
    plan: list[QueuedMove] = []
    for part in _BETWEEN_STEPS.split(clean_name(text, "plan", MAX_NOTE).removesuffix(".")):
        phrase, times = part.strip(), 1
        if found := _REPEATED.fullmatch(phrase) or _REPEATED_FIRST.fullmatch(phrase):
            phrase, times = found["step"], whole_number(found["times"], "A repeat", 1, MAX_STEPS)
        if phrase:
            action = read_step(fight, seat, phrase).stored()
            plan += [QueuedMove(text=phrase, action=action) for _ in range(times)]
    if not 1 <= len(plan) <= MAX_STEPS:
        raise Refusal(f"A plan has from 1 to {MAX_STEPS} steps, as in `{EXAMPLE}`.")
    return plan
