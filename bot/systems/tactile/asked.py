"""What `/ask` means in Tactile: an action roll."""

import re

from bot.engine import OwnCheck, Wanted, filled
from bot.errors import Refusal
from bot.systems.tactile import calls, outcomes
from bot.systems.tactile.actions import require_player
from bot.systems.tactile.state import Request, TactileFight, TactileScene, TactileSeat
from bot.systems.tactile.terms import Difficulty, GivenTerms, Terms, read_terms
from bot.text import bold

EXAMPLES = tuple(f"{dice}d6 {level}" for dice in (3, 2, 4, 1, 5) for level in Difficulty)
# Loose, so that a mistyped difficulty is refused and not taken for a comment on plain dice.
_MEANT = re.compile(
    r"(dice: ?)?[0-9]+ ?(d6|dice|die)?,? (?!vs|under|x|d[0-9])[a-z]"
    r"|easy|medium|(very )?hard"
)


def own_check(scene: TactileScene, wanted: Wanted) -> OwnCheck | None:
    if not _MEANT.match(wanted.check.lower()):
        return None
    terms = read_terms(wanted.check, "check")
    if wanted.opponent:
        raise Refusal(
            "Nobody opposes an action roll: the difficulty stands for them. "
            "For an attack, use `/tactile ask` with `target`."
        )
    if wanted.number is not None:
        terms = filled(Terms, dict(filled(GivenTerms, dict(terms) | {"needed": wanted.number})))
    terms.require_possible()

    def start(seat: TactileSeat) -> int:
        require_player(seat)
        return calls.owe(scene, seat, Request(terms=terms)).id

    return OwnCheck(bold(str(terms)), start)


def open_rolls(fight: TactileFight) -> list[int]:
    state = fight.state
    return [request.id for request in [*state.requests, *(each.request for each in state.throws)]]


def close_rolls(scene: TactileScene) -> None:
    while scene.state.throws:
        outcomes.conclude(scene, scene.state.throws.pop(0))
    scene.state.requests = []
