"""The order of actions, which is the referee's to choose, and the moves of a turn."""

import re
from collections.abc import Iterator

from bot.engine import TURN, Ask, Choice, GiveTurn, Pass, SeatRef, filled
from bot.engine.prompts import NEXT
from bot.errors import Refusal
from bot.systems.tactile.calls import CallAgain
from bot.systems.tactile.rolls import Roll
from bot.systems.tactile.state import TactileFight, TactileSeat
from bot.systems.tactile.terms import Terms
from bot.text import fold, one_line

MOST_NAME_BUTTONS = 12
ALL = "all"

# The engine's clauses go in any order, but here place decides: `with 3` is dice before the
# difficulty, and tokens after it.
_TYPED_ROLL = re.compile(
    r"""(?:roll\s | attack\s(?P<attacked>.+?)(?:\swith)?\s)?
    (?:dice:\s?)? (?P<dice>[0-9]{1,3}) \s?(?:d6|dice|die)?
    \s(?:difficulty:\s?)? (?P<difficulty>easy|medium|hard|very\shard)
    (?:\sneed(?:ed|ing)?:?\s? (?P<needed>[0-9]{1,3}))?
    (?:\s(?:with|spend(?:ing)?|tokens:)\s? (?P<tokens>[0-9]{1,3}) (?:\stokens?)?)?
    (?:\s(?:at\s|on\s|against\s|target:\s?) (?P<target>.+))?""",
    re.IGNORECASE | re.VERBOSE,
)


class RepeatedRoll(Roll):
    """A seat's latest action roll, made anew. It is stored as a plain roll."""

    def targets(self) -> set[SeatRef]:
        """The word `again` names nobody, so a turn order reads it afresh on every turn."""
        return set()


def moves(fight: TactileFight, seat: TactileSeat) -> list[Choice]:
    choices = [Pass().offer("Pass")]
    if last := fight.state.last_actions.get(seat.id):
        at = f" at {fight.seat(last.target).name}" if last.target else ""
        again = Roll(**dict(last.terms), target=last.target)
        choices.insert(0, again.offer(f"Again: {last.terms.short}{at}"))
    return choices


def all_rolls(fight: TactileFight, seat: TactileSeat) -> Iterator[Choice]:
    """The roll that is owed, or else the latest again, with any tokens and at any target."""
    owed = fight.state.first_request(seat.id)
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
    found = _TYPED_ROLL.fullmatch(one_line(text.replace(",", " ")))
    if found is None:
        raise Refusal(
            "Write a move like `roll 3 hard`, `attack Ogre with 3d6 hard`, "
            "`roll 4 medium needing 2 spend 1 at Ogre` or `pass`."
        )
    typed = found.groupdict() | {"target": found["attacked"] or found["target"]}
    terms = filled(Terms, typed | {"difficulty": found["difficulty"].casefold()})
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
