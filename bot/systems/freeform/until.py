"""Whose turn an effect waits for, and what happens when that turn never comes."""

import re

from bot.engine import Suggestion
from bot.engine.fight import seats_named
from bot.errors import Refusal
from bot.systems.freeform.effect import Effect, Until
from bot.systems.freeform.state import FreeformFight, FreeformScene, FreeformSeat
from bot.text import fold, one_line, quoted

_MINE = {*map(fold, ("", "my", "me", "mine", "my own"))}
_BEARERS = {*map(fold, ("their", "its", "his", "her", "bearer", "target", "their own"))}
_PHRASE = re.compile(
    r"(?:the )?(?:(?P<before>start|end)(?: of)?(?: |$))?(?P<who>.*?)(?:['’]s)?"
    r"(?:(?:^| )next)?(?:(?:^| )turn)?(?: (?P<after>start|end)s?)?",
    re.IGNORECASE,
)


def suggest_until(scene: FreeformScene, actor: FreeformSeat) -> list[Suggestion]:
    others = [f"{seat.name}'s" for seat in scene.fight.seats if seat.id != actor.id]
    return [
        Suggestion(f"{at} of {whose} next turn", "Each target's own" if whose == "their" else "")
        for whose in ("my", "their", *others)
        for at in ("start", "end")
    ]


def read_until(fight: FreeformFight, text: str, actor: FreeformSeat | None) -> Until:
    """`start`, `end`, `Ogre` or `end of Ogre's next turn`. With no name it is the actor's turn."""
    text = one_line(text)
    phrase = _PHRASE.fullmatch(text)
    assert phrase is not None
    at, who = fold(phrase["before"] or phrase["after"] or "start"), phrase["who"]
    if any(fold(seat.name) == fold(text) for seat in fight.seats) and fold(text) != at:
        at, who = "start", text
    until = Until(at="end" if at == "end" else "start")
    if fold(who) in _MINE:
        until.seat = actor.id if actor and not fight.aside else None
    elif fold(who) not in _BEARERS:
        if fight.aside and not (len(fight.seats) == 1 and seats_named(who, fight.seats)):
            raise Refusal("Outside a fight, `until` is `start` or `end`, of the bearer's own turn.")
        if not seats_named(who, fight.seats):
            raise Refusal(
                f"Nobody here is called {quoted(who, 40)}. `until` is `start` or `end`, "
                "and then a name if the turn is not yours, as in `end Ogre`."
            )
        until.seat = None if fight.aside else fight.find(who).id
    return until


def placed(fight: FreeformFight, until: Until, bearer: FreeformSeat) -> Until:
    """For one bearer, with the round in which the turn is due."""
    if fight.aside:
        return Until(at=until.at)
    rounds, seat = fight.state.rounds, fight.find(until.seat or bearer.id).id
    due = rounds.number + (seat in rounds.started + rounds.done)
    return Until(at=until.at, seat=None if seat == bearer.id else seat, round=due)


def overdue(bearer: FreeformSeat, round_over: int) -> list[Effect]:
    """Those whose turn did not come, because its seat had left or was skipped."""
    effects = bearer.sheet.condition.effects
    return [e for e in effects if e.until and e.until.round and e.until.round <= round_over]


def missed(fight: FreeformFight, bearer: FreeformSeat) -> list[Effect]:
    """Those whose moment passed while their bearer was away. One under way is marked as begun."""
    rounds = fight.state.rounds
    over = overdue(bearer, rounds.number - 1)
    for effect in bearer.sheet.condition.effects:
        if (until := effect.until) and until.round == rounds.number:
            seat = until.seat or bearer.id
            until.begun = until.begun or seat in rounds.started
            if seat in rounds.done or (until.begun and until.at == "start"):
                over.append(effect)
    return over
