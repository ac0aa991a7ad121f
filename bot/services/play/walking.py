"""`/move`, and the button that closes in on a target that was out of reach."""

from contextlib import suppress
from typing import Any

from bot.engine import TURN, AnySeat, Move, Phase, Suggestion, authority, grid
from bot.engine.legal import chance_of, why_not
from bot.engine.moving import goals_for, read_goal
from bot.engine.placing import NO_MAP, board_of
from bot.engine.walking import Walk
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter.model import Encounter
from bot.services.play import maps, moves
from bot.services.play.out_of_reach import Offer
from bot.services.reply import Reply
from bot.storage import drafts
from bot.text import fold, plain

WHERE = "A square such as B4, toward someone, or away from them"


async def move(
    call: Call, to: str, after: bool = False, as_: str | None = None, say: str | None = None
) -> Reply:
    encounter, seat = await _mover(call, as_)
    fight, system = encounter.fight, encounter.system
    goal = read_goal(fight, to)
    if fight.phase is Phase.LOBBY:
        if not (goal.square and maps.may_change(encounter)):
            raise Refusal(
                "The encounter has not begun. Until it does, its GM chooses where everyone "
                "stands, with `/map place`."
            )
        return await maps.place(call, seat.name, grid.name_of(goal.square))
    walk = system.walk(fight, seat, goal)
    if after:
        if not isinstance(walk, Walk):
            raise Refusal(f"In {system.title}, moving is an action of its own. Leave out `after`.")
        walk.after = True
    if maps.may_change(encounter) and (refusal := why_not(system, fight, seat, walk)):
        raise Refusal(f"{refusal} As the GM, you can put anyone anywhere with `/map place`.")
    return await moves.move(encounter, walk, seat.name, say)


async def suggest(call: Call, as_: str | None) -> list[Suggestion]:
    """The square that is typed, then the combatants, then the column that is typed."""
    encounter, seat = await _mover(call, as_)
    fight, board, typed = encounter.fight, board_of(encounter.fight), call.caller.typed
    found = [Suggestion(goal.words(fight)) for goal in goals_for(fight, seat)]
    if (square := grid.square_named(typed)) and board.holds(square):
        walk = encounter.system.walk(fight, seat, read_goal(fight, typed))
        found.insert(0, Suggestion(grid.name_of(square), preview(encounter, seat, walk)))
    with suppress(Refusal):
        x, _ = board.require(grid.read_square(fold(typed).rstrip("0123456789") + "1"))
        column = [(x, y) for y in range(board.height) if (x, y) not in board.blocked]
        found += [Suggestion(grid.name_of(each)) for each in column]
    return found


def preview(encounter: Encounter, seat: AnySeat, walk: Move[Any, Any]) -> str:
    """Where it would lead, or why it cannot be made. Plain text."""
    about = encounter.system, encounter.fight, seat, walk
    return chance_of(*about) or plain(str(why_not(*about) or ""))


async def close_in(call: Call, draft_id: str) -> Reply:
    row = await drafts.by_id(call.tx, call.guild_id, call.user_id, int(draft_id))
    if row is None:
        raise Refusal("That button has been used, or is too old.")
    offer = Offer.model_validate_json(row.data)
    encounter = await fights.of_button(call, offer.encounter)
    prompt = next((each for each in encounter.fight.prompts if each.id == offer.prompt), None)
    if prompt is None:
        raise Refusal(f"That button is out of date. {encounter.fight.waiting_sentence()}")
    await drafts.remove(call.tx, row)
    return await moves.answer_prompt(encounter, prompt, offer.choice, offer.say)


async def _mover(call: Call, as_: str | None) -> tuple[Encounter, AnySeat]:
    encounter = await fights.here(call)
    fight, system = encounter.fight, encounter.system
    system.require_map()
    if fight.board is None:
        own = [each.name for each in system.commands if each.name.endswith(" move")]
        raise Refusal(NO_MAP + "".join(f" Without one, use `/{name}`." for name in own))
    viewer = encounter.viewer if as_ is None else encounter.powers
    return encounter, authority.choose_actor(system, fight, viewer, as_, [TURN])
