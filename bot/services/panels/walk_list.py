"""The menu's list of ways to move on a map. It is apart from the moves, which it would bury."""

from functools import partial

from bot.engine import TURN, AnySeat, Move, Param, Phase
from bot.engine.legal import LegalMove
from bot.engine.moving import Goal, movement_left
from bot.engine.placing import token_of
from bot.engine.walking import Walk
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter.model import Encounter
from bot.services.panels.menu_layout import Section, Spot, page_of
from bot.services.panels.move_list import value_of
from bot.services.panels.tools import AS, needed, offering, tool
from bot.services.play import moves, walking
from bot.services.reply import Pick, Reply
from bot.services.views import verbs

_SQUARE, _AFTER = "walk", "walk after"
_SAY = Param("A line of narration, shown and logged")

WALK_TOOLS = {
    _SQUARE: tool(
        "Move to a square",
        "Give its column and row, as in B4",
        walking.move,
        takes_as=True,
        timely=True,
        to=needed("Such as B4", "Square"),
        say=_SAY,
    ),
    _AFTER: tool(
        "Move after acting",
        "Say now where you go once this turn's action is over",
        partial(walking.move, after=True),
        takes_as=True,
        timely=True,
        to=(needed(walking.WHERE, "Where"), offering(walking.suggest, using=(AS,))),
    ),
}


def walk_section(encounter: Encounter, seat: AnySeat, who: str, page: int) -> Section | None:
    fight, system = encounter.fight, encounter.system
    if fight.board is None or fight.phase is not Phase.RUNNING:
        return None
    token, is_up = token_of(seat), fight.prompt_for(seat.id, [TURN])
    stay = system.walk(fight, seat, Goal(square=token.at))
    left, beside_acting = movement_left(encounter.scene, seat), isinstance(stay, Walk)
    if not (is_up or (beside_acting and (left is None or (left and token.turn_over)))):
        return None
    picks = [WALK_TOOLS[_SQUARE].pick(_SQUARE)]
    picks += [WALK_TOOLS[_AFTER].pick(_AFTER)] if is_up and beside_acting and left else []
    walks = _walks(encounter, seat)
    picks += [Pick(move.choice.label, value) for value, move in walks.items()]
    # Each note costs a search, so only the page that is shown has them.
    for pick in page_of(picks, Spot(page=page)):
        if move := walks.get(pick.value):
            walk = system.action(move.choice.action)
            assert isinstance(walk, Move)
            picks[picks.index(pick)] = pick._replace(note=walking.preview(encounter, seat, walk))
    return Section("walk", "Move on the map", who, picks, verbs.WALK)


async def make_walk(call: Call, who: str, value: str) -> Reply:
    encounter_id, seat_id = map(int, who[1:].split("."))
    encounter = await fights.of_button(call, encounter_id)
    seat = encounter.fight.find(seat_id)
    if (move := _walks(encounter, seat).get(value)) is None:
        raise Refusal(f"That move is no longer open. {encounter.fight.waiting_sentence()}")
    walk = encounter.system.action(move.choice.action)
    assert isinstance(walk, Move)
    return await moves.move(encounter, walk, seat.name, None)


def _walks(encounter: Encounter, seat: AnySeat) -> dict[str, LegalMove]:
    """By a value that holds the open turn, so that an old panel cannot spend a later one."""
    fight = encounter.fight
    turn = fight.prompt_for(seat.id, [TURN])
    walks = (LegalMove(choice, turn) for choice in encounter.system.walks(fight, seat))
    return {value_of(encounter, seat, move): move for move in walks} if fight.board else {}
