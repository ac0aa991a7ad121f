"""The order of actions, which is the referee's to choose."""

import re

from bot.engine import TURN, Ask, Choice, GiveTurn, Move, Pass
from bot.errors import Refusal
from bot.systems.tactile import calls
from bot.systems.tactile.rolls import Roll
from bot.systems.tactile.sheet import TactileSheet
from bot.systems.tactile.state import (
    NEXT,
    Character,
    State,
    TactileFight,
    TactileScene,
    distinct,
    require_alive,
    survivors,
)
from bot.systems.tactile.terms import Difficulty, terms_of
from bot.text import fold, listing, one_line

MOST_NAME_BUTTONS = 12
ALL = "all"

_TYPED_ROLL = re.compile(
    r"""(?:roll\s | attack\s(?P<attacked>.+?)(?:\swith)?\s)?
    (?:dice:\s?)? (?P<dice>[0-9]{1,3}) \s?(?:d6|dice|die)?
    \s(?:difficulty:\s?)? (?P<difficulty>easy|medium|hard|very\shard)
    (?:\sneed(?:ed|ing)?:?\s? (?P<needed>[0-9]{1,3}))?
    (?:\s(?:with|spend(?:ing)?|tokens:)\s? (?P<tokens>[0-9]{1,3}) (?:\stokens?)?)?
    (?:\s(?:at\s|on\s|against\s|target:\s?) (?P<target>.+))?""",
    re.IGNORECASE | re.VERBOSE,
)


def give(scene: TactileScene, seats: list[Character]) -> None:
    """The referee's latest word stands: it replaces whoever was to act."""
    state, seats = scene.state, distinct(seats)
    for seat in seats:
        require_alive(seat)
    chosen = [seat.id for seat in seats]
    replaced = [str(scene.fight.seat(seat)) for seat in state.up if seat not in chosen]
    state.up, state.idle = chosen, True
    instead = f", in place of {listing(replaced)}" if replaced else ""
    scene.tell("turn", f"👉 The referee gives the turn to {listing(map(str, seats))}{instead}.")


def moves(fight: TactileFight, seat: Character) -> list[Choice]:
    choices = [Pass().offer("Pass")]
    if again := _again(fight, seat):
        label = f"Again: {calls.short(fight.state.last_actions[seat.id].terms)}"
        choices.insert(0, again.offer(f"{label} at {again.target}" if again.target else label))
    return choices


def _again(fight: TactileFight, seat: Character) -> Roll | None:
    last = fight.state.last_actions.get(seat.id)
    if last is None:
        return None
    target = None if last.target is None else fight.seat(last.target).name
    terms = last.terms
    return Roll(dice=terms.dice, difficulty=terms.difficulty, needed=terms.needed, target=target)


def read_move(fight: TactileFight, seat: Character, text: str) -> Move[TactileSheet, State]:
    if fold(text) == "pass":
        return Pass()
    if fold(text).startswith("again") and (again := _again(fight, seat)):
        return again
    found = _TYPED_ROLL.fullmatch(one_line(text.replace(",", " ")))
    if found is None:
        raise Refusal(
            "Write a move like `roll 3 hard`, `attack Ogre with 3d6 hard`, "
            "`roll 4 medium needing 2 spend 1 at Ogre` or `pass`."
        )
    difficulty = Difficulty(found["difficulty"].casefold())
    terms = terms_of(int(found["dice"]), difficulty, int(found["needed"] or 1))
    terms.require_possible()
    target = found["attacked"] or found["target"]
    return Roll(
        dice=terms.dice,
        difficulty=difficulty,
        needed=terms.needed,
        tokens=int(found["tokens"] or 0),
        target=target and fight.find(target).name,
    )


def asks(fight: TactileFight) -> list[Ask]:
    """A turn waits while its character has a roll to make or to see settled."""
    state = fight.state
    free = [s for s in state.up if not state.is_unsettled(s) and not state.first_request(s)]
    return [_turn_ask(fight, fight.seat(seat)) for seat in free]


def _turn_ask(fight: TactileFight, seat: Character) -> Ask:
    how = "`/tactile threaten`" if seat.npc else "`/tactile roll`"
    return Ask(
        kind=TURN,
        seat=seat.id,
        text=f"your turn: {how}, or pass",
        choices=moves(fight, seat),
        default=Pass().offer("Pass"),
    )


def referee_ask(fight: TactileFight) -> Ask:
    players = survivors(fight)
    choices = calls.again_choices(fight)
    if players:
        # A standing order stops after a round of passes, or absent players would loop for ever.
        order = "" if fight.state.idle else ALL
        everyone = GiveTurn(seats=[seat.id for seat in players])
        choices.insert(0, everyone.offer("Everyone", order=order))
    taken = {fold(choice.label) for choice in choices} | {ALL}
    named = [seat for seat in players[:MOST_NAME_BUTTONS] if fold(seat.name) not in taken]
    choices += [GiveTurn(seats=[seat.id]).offer(seat.name) for seat in named]
    return Ask(
        kind=NEXT,
        seat=None,
        text="say who acts, or use `/tactile ask`, `threaten` or `draw`",
        choices=choices,
        open_ended=True,
    )
