"""What is asked after a fight's end lapses for a character whose stored sheet has moved on."""

from collections.abc import Collection

from bot.engine import Phase, flow
from bot.services.encounter import write_back
from bot.services.encounter.model import Encounter, parse


async def lapse(encounter: Encounter, refused: Collection[int] = ()) -> bool:
    """Whether anything did. `refused` are seats that an answer could not reach."""
    fight, system = encounter.fight, encounter.system
    if fight.phase is not Phase.ENDED or not fight.prompts:
        return False
    reasons, known = await write_back.moved_on(encounter), len(fight.lapsed)

    def is_asked_about(seat_id: int) -> bool:
        trial = fight.model_copy(update={"lapsed": [*fight.lapsed, seat_id]})
        return seat_id in refused or system.left_to_settle(trial) != system.left_to_settle(fight)

    # Games ask about one at a time, so one lapse may uncover the next.
    while seat_id := next(filter(is_asked_about, reasons), None):
        fight.lapsed.append(seat_id)
        line = (
            "➖ {reason}, so nothing more is settled for them here. `/sheet set` changes a sheet."
        )
        encounter.scene.report("lapsed", line, reason=reasons.pop(seat_id))
    if len(fight.lapsed) > known:
        flow.settle(encounter.scene)
    return len(fight.lapsed) > known


async def out_of_reach(encounter: Encounter) -> list[int]:
    """The seats that the step in hand has changed, though their stored sheets have moved on."""
    before = parse(encounter.system, encounter.row.state)
    was = {seat.id: seat.sheet for seat in before.seats_and_leavers()}
    changed = [s.id for s in encounter.fight.seats_and_leavers() if s.sheet != was.get(s.id)]
    return [seat_id for seat_id in await write_back.moved_on(encounter) if seat_id in changed]
