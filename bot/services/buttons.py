"""What each posted button does. Verbs and their arguments must be honoured for ever."""

from collections.abc import Awaitable, Callable
from functools import partial

from bot.engine import Phase
from bot.errors import Refusal
from bot.services.call import Call, UseCase
from bot.services.characters import ownership
from bot.services.encounter import model as fights
from bot.services.play import answers, ending, gm, lobby, undo
from bot.services.reply import Reply
from bot.services.rolls import history as roll_history
from bot.services.views import turn_card

Press = Callable[[Call, str], Awaitable[Reply]]


def _while_live(use_case: UseCase[Reply]) -> Press:
    """Keeps an old encounter's button from acting on the channel's next one."""

    async def press(call: Call, encounter_id: str) -> Reply:
        encounter = await fights.of_button(call, int(encounter_id))
        if encounter.fight.phase is Phase.ENDED:
            raise Refusal("That button belongs to an encounter that has ended.")
        return await use_case(call)

    return press


async def _discard(call: Call, encounter_id: str) -> Reply:
    return await ending.discard(await fights.of_button(call, int(encounter_id)))


VERBS: dict[str, Press] = {
    turn_card.CHOOSE: answers.press,
    "answer": answers.press_by_label,
    turn_card.JOIN: _while_live(lobby.join),
    turn_card.BEGIN: _while_live(lobby.begin),
    turn_card.RESUME: _while_live(gm.resume),
    ending.DISCARD: _discard,
    undo.AGREE: undo.undo,
    ownership.TAKE: partial(ownership.press, take=True),
    ownership.DECLINE: partial(ownership.press, take=False),
    roll_history.REVEAL: roll_history.reveal,
    roll_history.PEEK: roll_history.peek,
}


async def press(call: Call, verb: str, argument: str) -> Reply:
    if verb not in VERBS:
        raise Refusal("That button comes from a newer Turnkeeper than this one.")
    return await VERBS[verb](call, argument)
