"""Tokens: from the players to the referee and, in narrative mode, back again."""

from bot.engine import Option
from bot.systems.tactile.pieces import draw_tokens
from bot.systems.tactile.state import TactileFight, Throw

NORMAL, HARD, NARRATIVE = "normal", "hard", "narrative"
MODE = Option(
    "mode",
    NORMAL,
    "In `hard` mode the referee keeps spent tokens to spoil dice with; "
    "in `narrative` mode the player whose die is spoiled gets the token.",
    choices=(NORMAL, HARD, NARRATIVE),
)
POOL = "referee tokens"


def mode(fight: TactileFight) -> str:
    return str(fight.options.get(MODE.name, MODE.default))


def referee_spoils(fight: TactileFight) -> bool:
    return mode(fight) != NORMAL


def referee_tokens(fight: TactileFight) -> int:
    return fight.table.get(POOL, 0)


def shown_pool(fight: TactileFight) -> str:
    held = referee_tokens(fight)
    return f"Referee's tokens {held} {draw_tokens(held)}".rstrip()


def pool_facts(fight: TactileFight) -> dict[str, object]:
    return {"referee_tokens": referee_tokens(fight), "referee_pool": shown_pool(fight)}


def price_to_spoil(throw: Throw) -> int:
    """How many hits must become 1s for a success to fail."""
    terms = throw.request.terms
    return terms.hits(throw.faces) - terms.needed + 1


def can_spoil(fight: TactileFight, throw: Throw) -> bool:
    """Never a secret roll, since the question would tell the table that it had succeeded."""
    spoils = referee_spoils(fight) and not fight.secret
    return spoils and 0 < price_to_spoil(throw) <= referee_tokens(fight)
