"""What each posted button does. Verbs and their arguments must be honoured for ever."""

from collections.abc import Awaitable, Callable
from functools import partial

from bot.engine.fight import Phase
from bot.errors import Refusal
from bot.services import announce, answers, leaving, lobby, ownership, refereeing, roll_log, undo
from bot.services import encounter as fights
from bot.services.call import Call, UseCase
from bot.services.reply import Reply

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
    return await leaving.discard(await fights.of_button(call, int(encounter_id)))


VERBS: dict[str, Press] = {
    announce.ANSWER: answers.press,
    announce.JOIN: _while_live(lobby.join),
    announce.BEGIN: _while_live(lobby.begin),
    announce.RESUME: _while_live(refereeing.resume),
    lobby.DISCARD: _discard,
    undo.AGREE: undo.agree,
    ownership.TAKE: partial(ownership.press, take=True),
    ownership.DECLINE: partial(ownership.press, take=False),
    roll_log.REVEAL: roll_log.reveal,
    roll_log.PEEK: roll_log.peek,
}


async def press(call: Call, verb: str, argument: str) -> Reply:
    if verb not in VERBS:
        raise Refusal("That button comes from a newer Turnkeeper than this one.")
    return await VERBS[verb](call, argument)
