"""The refusal of a typed move that is out of reach, with a button that closes in and makes it."""

from typing import Any

from bot.engine import TURN, AnySeat, Choice, Move, Versioned
from bot.engine.closing import closing_in
from bot.engine.legal import why_not
from bot.engine.moving import OutOfReach
from bot.services.encounter.model import Encounter
from bot.services.reply import Button, Reply
from bot.services.views import verbs
from bot.storage import drafts

_LABEL = "Close in"


class Offer(Versioned):
    """Stored as a draft, since a move does not fit in a button's id."""

    encounter: int
    prompt: int
    choice: Choice
    say: str | None = None


async def refuse(
    encounter: Encounter, seat: AnySeat, move: Move[Any, Any], say: str | None
) -> Reply | None:
    """None unless distance alone stands in its way."""
    call, fight, system = encounter.call, encounter.fight, encounter.system
    prompt = fight.prompt_for(seat.id, [TURN])
    if prompt is None or not isinstance(refusal := why_not(system, fight, seat, move), OutOfReach):
        return None
    if (closer := closing_in(encounter.scene, seat, move, persists=True)) is move:
        return None
    offer = Offer(
        encounter=encounter.row.id, prompt=prompt.id, choice=closer.offer(_LABEL), say=say
    )
    data = offer.model_dump_json()
    row = drafts.DraftRow(call.guild_id, call.user_id, call.now, system.name, data)
    await drafts.save(call.tx, row)
    button = Button(_LABEL, verbs.CLOSE_IN, str(row.id), primary=True)
    return Reply(f"⛔ {refusal}", private=True, buttons=[button])
