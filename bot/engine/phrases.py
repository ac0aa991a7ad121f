"""Moves typed as words: a verb, its subject, then clauses in any order.

In `attack Ogre with Axe off hand`, the clauses are those that the move's parameters declare.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bot.engine.actions import Move
from bot.engine.fight import AnyFight, AnySeat
from bot.engine.params import Param, SeatParam, parameters
from bot.switches import SWITCH
from bot.text import candidates, find_value, whole_number

_CLAUSE_START = r"(?:^|\s+|(?=[^\w\s]))"
_MOST = 999_999


@dataclass(frozen=True)
class Phrase:
    verbs: str
    """A pattern, as in `attack|hit`. Empty for a move with no verb."""
    move: type[Move[Any, Any]]
    subject: str = ""
    """The parameter that takes the words between the verb and the clauses."""
    fixed: Mapping[str, Any] = field(default_factory=dict)


def read_phrase(
    fight: AnyFight, seat: AnySeat | None, phrases: Iterable[Phrase], text: str
) -> Move[Any, Any] | None:
    """The first phrase that fits. A slip within it is refused now, while its author is here."""
    for phrase in phrases:
        verb = re.match(rf"(?:{phrase.verbs})(?:\s+|$)" if phrase.verbs else "", text, re.I)
        if verb is None:
            continue
        params = parameters(phrase.move)
        rest, clauses = _split_clauses(fight, params, phrase.subject, text[verb.end() :])
        typed = {phrase.subject: rest, **clauses} if rest else clauses
        needed = {name for name, param in params.items() if param.required}
        if typed.keys() <= params.keys() and needed <= typed.keys() | phrase.fixed.keys():
            values = {name: _value(fight, seat, name, params[name], typed[name]) for name in typed}
            return phrase.move.model_validate({**phrase.fixed, **values})
    return None


def _split_clauses(
    fight: AnyFight, params: Mapping[str, Param], subject: str, text: str
) -> tuple[str, dict[str, str | None]]:
    """Takes clauses off the end. None stands for one that captured nothing."""
    clauses: dict[str, str | None] = {}
    # A character's name may itself hold words such as `with`.
    names = [seat.name for seat in fight.seats if isinstance(params.get(subject), SeatParam)]
    while text and not candidates(text, names):
        found = {
            name: match
            for name, param in params.items()
            if param.words
            if (match := re.search(rf"{_CLAUSE_START}(?:{param.words})$", text, re.I))
        }
        if not found:
            break
        last = max(found, key=lambda name: found[name].start())
        clauses.setdefault(last, next(filter(None, found[last].groups()), None))
        text = text[: found[last].start()]
    return text, clauses


def _value(
    fight: AnyFight, seat: AnySeat | None, name: str, param: Param, text: str | None
) -> object:
    label = param.label or f"`{name}`"
    if text is None:
        return param.means
    if param.read is not None:
        return param.read(fight, seat, text)
    if isinstance(param, SeatParam):
        return fight.find(text).id
    if param.choices or param.type is bool:
        return find_value(text, param.choices or SWITCH, f"value of {label}")
    return whole_number(text, label, *param.range or (-_MOST, _MOST)) if param.type is int else text
