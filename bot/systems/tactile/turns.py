"""The order of actions, which is the referee's to choose, and the moves of a turn."""

import re
from collections.abc import Iterator

from bot.engine import TURN, Ask, Choice, GiveTurn, Pass, SeatRef, filled
from bot.engine.prompts import NEXT
from bot.engine.system import MAX_BUTTON_TARGETS
from bot.errors import Refusal
from bot.systems.tactile.calls import CallAgain
from bot.systems.tactile.rolls import Roll, terms_to_hit
from bot.systems.tactile.state import TactileFight, TactileSeat
from bot.systems.tactile.terms import TYPED, matched_terms
from bot.text import candidates, fold, one_line

MOST_NAME_BUTTONS = 12
ALL = "all"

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
    choices, last = [], fight.state.last_actions.get(seat.id)
    for foe in fight.seats:
        terms = None if foe.hidden or foe.sheet.dead or foe.side == seat.side else terms_to_hit(foe)
        if terms and not seat.npc and not (last and (last.terms, last.target) == (terms, foe.id)):
            choices.append(Roll(target=foe.id).offer(f"Attack {foe.name}: {terms.short}"))
    choices = [*choices[:MAX_BUTTON_TARGETS], Pass().offer("Pass")]
    if last:
        at = f" at {fight.seat(last.target).name}" if last.target else ""
        again = Roll(**dict(last.terms), target=last.target)
        choices.insert(0, again.offer(f"Again: {last.terms.short}{at}"))
    return choices


def all_rolls(fight: TactileFight, seat: TactileSeat) -> Iterator[Choice]:
    """The roll that is owed, or else the latest again, with any tokens and at any target."""
    owed = fight.state.first_request(seat.id)
    for target in fight.seats:
        if not (owed or target.hidden) and terms_to_hit(target):
            yield Roll(target=target.id).offer(f"Attack {target.name}")
    request = owed or fight.state.last_actions.get(seat.id)
    if request is None:
        return
    terms = {} if owed else dict(request.terms)
    for spent in range(min(seat.sheet.tokens, request.terms.dice) + 1):
        label = f"Roll {request.terms.short}" + (f", spend {spent}" if spent else "")
        yield Roll(**terms, tokens=spent).offer(label)
        for target in fight.seats:
            yield Roll(**terms, tokens=spent, target=target.id).offer(f"{label} at {target.name}")


def read_move(fight: TactileFight, seat: TactileSeat, text: str) -> Roll | Pass:
    if fold(text) == "pass":
        return Pass()
    if fold(text).startswith("again") and (last := fight.state.last_actions.get(seat.id)):
        return RepeatedRoll(**dict(last.terms), target=last.target)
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
    text = f"your turn: `/tactile {'threaten' if seat.npc else 'roll'}`, or pass"
    choices = moves(fight, seat)
    return Ask(kind=TURN, seat=seat.id, text=text, choices=choices, default=choices[-1])


def referee_ask(fight: TactileFight, players: list[TactileSeat]) -> Ask:
    choices = []
    if players:
        # A standing order stops after a round of passes, or absent players would loop for ever.
        order = "" if fight.state.idle else ALL
        choices.append(GiveTurn(seats=[seat.id for seat in players]).offer("Everyone", order=order))
    for defence, terms in sorted({c.defence: c.terms for c in fight.state.last_calls}.items()):
        label = f"{'Threaten' if defence else 'Ask'} again: {terms.short}"
        choices.append(CallAgain(defence=defence).offer(label))
    taken = {fold(choice.label) for choice in choices} | {ALL}
    named = [seat for seat in players[:MOST_NAME_BUTTONS] if fold(seat.name) not in taken]
    choices += [GiveTurn(seats=[seat.id]).offer(seat.name) for seat in named]
    text = "say who acts, or use `/tactile ask`, `threaten` or `draw`"
    return Ask(kind=NEXT, seat=None, text=text, choices=choices, open_ended=True)
