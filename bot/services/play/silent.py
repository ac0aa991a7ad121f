"""The GM's buttons for a player who has missed two deadlines: Autopilot, Lend and Bench."""

from bot.engine import AnySeat, authority, flow, lifecycle
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.log_entry import PILOTING
from bot.services.encounter.model import Encounter
from bot.services.play import lending
from bot.services.reply import MAX_PICKS, Pick, Reply, Select, panel
from bot.services.views import verbs
from bot.services.views.piloting import still_silent
from bot.services.views.turn_card import render


async def cover(call: Call, argument: str) -> Reply:
    encounter, seats = await _read(call, argument)
    if len(seats) > 1:
        return _which(encounter, seats, verbs.COVER, "Who goes on autopilot?")
    scene, seat = encounter.gm_scene(), seats[0]
    encounter.system.require_attacks()
    authority.require_control(encounter.system, seat, encounter.powers)
    if seat.covered:
        raise Refusal(f"{seat} is on autopilot already.")
    seat.covered = True
    scene.away.add(seat.id)
    line = "🤖 By the GM's word, autopilot plays {seat} until their player next acts."
    scene.report(PILOTING, line, seat=seat)
    told = len(scene.events)
    flow.reconsider(scene, {seat.id})
    return render(await commit(encounter, undoable=len(scene.events) > told, ping_seats=[seat.id]))


async def lend(call: Call, argument: str) -> Reply:
    """The pick of a borrower adds a third part: a seat of theirs."""
    encounter_id, seat_ids, *picked = argument.split(":")
    encounter, seats = await _read(call, f"{encounter_id}:{seat_ids}")
    if len(seats) > 1:
        return _which(encounter, seats, verbs.LEND, "Who is lent?")
    seat = seats[0]
    if picked:
        encounter.gm_scene()
        return await lending.lend_to_seat(encounter, seat, encounter.fight.find(int(picked[0])))
    others = lending.borrowers(encounter, seat)[:MAX_PICKS]
    if not others:
        raise Refusal(f"There is no other player in this fight to lend {seat} to.")
    picks = [Pick(f"{other.name}'s player", str(other.id)) for other in others]
    select = Select("Lend to", verbs.LEND, f"{encounter_id}:{seat.id}", picks)
    return panel(f"Who plays {seat} for the rest of this fight?", rows=[select])


async def bench(call: Call, argument: str) -> Reply:
    encounter, seats = await _read(call, argument)
    if len(seats) > 1:
        return _which(encounter, seats, verbs.BENCH, "Who is benched?")
    line = f"➖ The GM benches {seats[0]}. Their player gets the seat back with `/encounter join`."
    lifecycle.vacate(encounter.gm_scene(), seats[0], line)
    return render(await commit(encounter, ping_seats=[seats[0].id]))


async def _read(call: Call, argument: str) -> tuple[Encounter, list[AnySeat]]:
    """`ENCOUNTER:SEAT.SEAT…`."""
    encounter_id, seat_ids = argument.split(":")
    encounter = await fights.of_button(call, int(encounter_id))
    encounter.require_gm()
    encounter.attending = False  # The seat may be the GM's own.
    if seats := still_silent(encounter, [int(each) for each in seat_ids.split(".")]):
        return encounter, seats
    raise Refusal("That button is out of date: the player is back, or that has been settled.")


def _which(encounter: Encounter, seats: list[AnySeat], verb: str, question: str) -> Reply:
    picks = [Pick(seat.name, str(seat.id)) for seat in seats]
    return panel(question, rows=[Select("Choose", verb, str(encounter.row.id), picks)])
