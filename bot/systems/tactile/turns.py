"""The order of actions, which is the referee's to choose, and the moves of a turn."""

import re
from collections.abc import Iterator
from functools import lru_cache

from bot.engine import TURN, Ask, Choice, GiveTurn, Pass, SeatRef, filled
from bot.engine.prompts import NEXT
from bot.errors import Refusal
from bot.systems.tactile import foes
from bot.systems.tactile.calls import CallAgain
from bot.systems.tactile.rolls import Roll, terms_to_hit
from bot.systems.tactile.state import TactileFight, TactileSeat
from bot.systems.tactile.terms import HOUSE_TERMS, TYPED, Difficulty, matched_terms
from bot.text import candidates, find, fold, one_line

MOST_NAME_BUTTONS = 12
ALL, FOES = "all", "foes"
_BY_HAND = "by hand"
"""No standing order has this answer, whatever a character is called."""
_PASS = Pass().offer("Pass")

_SPENDING = r"(?:\s(?:with|spend(?:ing)?|tokens:)\s? (?P<tokens>[0-9]{1,3}) (?:\stokens?)?)?"
# The engine's clauses go in any order, but here place decides: `with 3` is dice before the
# difficulty, and tokens after it.
_TYPED_ROLL = re.compile(
    rf"""(?:roll\s | attack\s(?P<attacked>.+?)(?:\swith)?\s)? {TYPED} {_SPENDING}
    (?:\s(?:at\s|on\s|against\s|target:\s?) (?P<target>.+))?""",
    re.IGNORECASE | re.VERBOSE,
)
_TYPED_ATTACK = re.compile(rf"attack\s(?P<target>.+?) {_SPENDING}", re.IGNORECASE | re.VERBOSE)


class RepeatedRoll(Roll):
    """A seat's latest action roll, made anew. It is stored as a plain roll."""

    def targets(self) -> set[SeatRef]:
        """The word `again` names nobody, so a turn order reads it afresh on every turn."""
        return set()


def moves(fight: TactileFight, seat: TactileSeat) -> list[Choice]:
    """Pass comes third, so that a row shows it however many foes there are."""
    choices = foes.threats(fight, seat) if seat.npc else _attacks(fight, seat)
    choices.insert(2, _PASS)
    return list({choice.label: choice for choice in choices}.values())


def _opponents(fight: TactileFight, seat: TactileSeat) -> list[TactileSeat]:
    """Those whose stored terms are on show come first."""
    standing = [other for other in fight.seats if other.side != seat.side and not other.sheet.dead]
    return sorted(
        standing, key=lambda foe: (foe.is_unseen, foe.hidden or terms_to_hit(foe) is None)
    )


def _attacks(fight: TactileFight, seat: TactileSeat) -> list[Choice]:
    choices, last = [], fight.state.last_actions.get(seat.id)
    opponents = _opponents(fight, seat)
    for foe in opponents:
        terms = terms_to_hit(foe) or HOUSE_TERMS
        if foe.hidden:
            choices.append(_roll_choice(f"Attack {foe.name}", foe.id))
        elif not (last and last.target == foe.id and last.terms == terms):
            choices.append(_roll_choice(f"Attack {foe.name}: {terms.short}", foe.id))
    if last:
        at = f" at {fight.seat(last.target).name}" if last.target else ""
        again = _roll_choice(f"Again: {last.terms.short}{at}", last.target, **vars(last.terms))
        place = 0 if any(foe.id == last.target for foe in opponents) else len(choices)
        choices.insert(place, again)
    return choices


@lru_cache(maxsize=1024)
def _roll_choice(label: str, target: int | None, **terms: int | Difficulty) -> Choice:
    """Every open turn is asked afresh after each move."""
    return Roll.model_validate({"target": target, **terms}).offer(label)


def all_rolls(fight: TactileFight, seat: TactileSeat) -> Iterator[Choice]:
    """Attacks with a token. Then the roll that is owed, or else the latest, in every variant."""
    owed = fight.state.first_request(seat.id)
    for foe in [] if owed else _opponents(fight, seat):
        yield Roll(target=foe.id, tokens=1).offer(f"Attack {foe.name}, spend 1")
    for ally in [] if owed else fight.seats:
        if ally.side == seat.side and not ally.hidden and terms_to_hit(ally):
            yield Roll(target=ally.id).offer(f"Attack {ally.name}")
    request = owed or fight.state.last_actions.get(seat.id)
    if request is None:
        return
    terms = {} if owed else dict(request.terms)
    for spent in range(min(seat.sheet.tokens, request.terms.dice) + 1):
        label = f"Roll {request.terms.short}" + (f", spend {spent}" if spent else "")
        yield Roll(**terms, tokens=spent).offer(label)
        for target in fight.seats:
            yield Roll(**terms, tokens=spent, target=target.id).offer(f"{label} at {target.name}")


def read_move(fight: TactileFight, seat: TactileSeat, text: str) -> Roll | Pass | foes.Menace:
    if fold(text) == "pass":
        return Pass()
    if fold(text).startswith("again") and (last := fight.state.last_actions.get(seat.id)):
        return RepeatedRoll(**dict(last.terms), target=last.target)
    if seat.npc and fold(text).startswith("threaten"):
        choice = find(text, foes.threats(fight, seat), "threat", lambda choice: choice.label)
        return foes.Menace.model_validate(choice.action.data)
    for choice in _attacks(fight, seat):
        if fold(choice.label) == fold(text):
            return Roll.model_validate(choice.action.data)
    text = one_line(text.replace(",", " "))
    if (found := _TYPED_ROLL.fullmatch(text)) is None:
        attack = _TYPED_ATTACK.fullmatch(text)
        if attack and candidates(attack["target"], [each.name for each in fight.seats]):
            return filled(Roll, attack.groupdict()).pinned(fight)
        raise Refusal(
            "Write a move like `roll 3 hard`, `attack Ogre with 3d6 hard`, "
            "`roll 4 medium needing 2 spend 1 at Ogre` or `pass`."
        )
    typed = found.groupdict() | {"target": found["attacked"] or found["target"]}
    terms = matched_terms(found)
    terms.require_possible()
    return filled(Roll, typed | dict(terms)).pinned(fight)


def asks(fight: TactileFight) -> list[Ask]:
    """A turn waits while its character has a roll to make or to see settled."""
    state = fight.state
    free = [s for s in state.up if not state.is_unsettled(s) and not state.first_request(s)]
    return [_turn_ask(fight, fight.seat(seat)) for seat in free]


def _turn_ask(fight: TactileFight, seat: TactileSeat) -> Ask:
    return Ask(kind=TURN, seat=seat.id, text="your turn", choices=moves(fight, seat), default=_PASS)


def referee_ask(fight: TactileFight, players: list[TactileSeat]) -> Ask:
    state, choices, npcs = fight.state, [], foes.attackers(fight)
    # A standing order stops after a round of passes, or absent players would loop for ever.
    if players:
        order = "" if state.idle else ALL
        choices.append(GiveTurn(seats=[seat.id for seat in players]).offer("Everyone", order=order))
    if npcs:
        order = FOES if state.foes_next and not state.idle else ""
        attack = foes.FoesAttack().offer("Foes attack", order=order)
        choices.insert(0 if state.foes_next else 1, attack)
    for defence, terms in sorted({c.defence: c.terms for c in state.last_calls}.items()):
        label = f"{'Threaten' if defence else 'Ask'} again: {terms.short}"
        choices.append(CallAgain(defence=defence).offer(label))
    taken = {fold(choice.label) for choice in choices} | {ALL}
    seats = players[:MOST_NAME_BUTTONS] + npcs[:MOST_NAME_BUTTONS]
    choices += [
        GiveTurn(seats=[seat.id]).offer(seat.name, order=_BY_HAND)
        for seat in seats
        if fold(seat.name) not in taken
    ]
    return Ask(kind=NEXT, seat=None, text="say who acts", choices=choices, open_ended=True)
