"""An owner takes a character out of a fight: from any channel, and whatever the gate says."""

from dataclasses import replace

from bot.engine import AnySeat, flow, lifecycle, newcomers
from bot.engine.actions import Finish
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.model import Encounter
from bot.services.encounter.roster import ONLY_LENT
from bot.services.encounter.write_back import decline
from bot.services.play import ending
from bot.services.reply import Reply, channel_link, private
from bot.services.views.turn_card import render
from bot.storage import encounters
from bot.text import candidates, find, fold, listing

Seated = tuple[Encounter, AnySeat]


async def leave(call: Call, as_: str | None = None, write_back: bool = True) -> Reply:
    seated = await seats_of_caller(call)
    if (as_ is None or not seated) and (withdrawn := await _withdraw_request(call)):
        return withdrawn
    if not write_back and not any(encounter.is_here for encounter, _ in seated):
        last = await encounters.latest_in(call.tx, call.guild_id, call.place.channel_id)
        if last is not None and (as_ is None or not seated):
            return await ending.discard(await fights.load(call, last, leaving=True))
    encounter, seat = _choose(call, seated, as_)
    if not write_back and seat.id in encounter.viewer.on_loan:
        raise Refusal(ONLY_LENT.format(who=seat))
    if not write_back and encounter.campaign is not None:
        raise Refusal("In a campaign, what happened stays on the sheet. Leave out `write_back`.")
    scene, shown = encounter.scene, call.allows(encounter.row.system)
    unmarked = "" if write_back else ", with the sheet as it was before"
    lifecycle.vacate(scene, seat, f"➖ {seat} leaves{unmarked}.")
    if (encounter.has_no_gm or scene.fight.practice) and all(
        other.npc for other in scene.fight.seats
    ):
        flow.act(scene, Finish(), None)
    step = await commit(encounter, actor=seat, keep_outcome=write_back, posted_by_caller=shown)
    if not write_back:
        await decline(encounter, encounter.seats[seat.id], seat)
    if not shown:
        return private("You have left that encounter.")
    if encounter.is_here:
        return render(step)
    return private(f"{seat} has left the encounter in {channel_link(encounter.row.channel_id)}.")


async def _withdraw_request(call: Call) -> Reply | None:
    """For someone who has asked to join the fight here."""
    row = await fights.live_row(call)
    if row is None:
        return None
    here = await fights.load(call, row, leaving=True)
    for newcomer in here.fight.newcomers:
        if newcomer.seat in here.viewer.seats:
            here.fight.newcomers.remove(newcomer)
            # So that no undo can have them seated after all.
            here.bind(replace(here.seats[newcomer.seat], character_id=None))
            newcomers.report(here.scene, newcomer, "🚪 {name} no longer asks to join.")
            flow.settle(here.scene)
            shown = call.allows(here.row.system)
            step = await commit(here, undoable=False, posted_by_caller=shown)
            return render(step) if shown else private("You no longer ask to join.")
    return None


async def seats_of_caller(call: Call) -> list[Seated]:
    """Every seat of the caller's own characters in this server, gated games included."""
    seated, row = [], await fights.live_row(call)
    if row is not None:
        here = await fights.load(call, row, leaving=True)
        seated = [(here, s) for s in here.fight.seats if s.id in here.viewer.seats and not s.npc]
    for held in await encounters.live_seats_of(call.tx, call.guild_id, call.user_id):
        if row is None or held.encounter_id != row.id:
            encounter = await fights.by_id(call, held.encounter_id, leaving=True)
            seated.append((encounter, encounter.fight.seat(held.seat_id)))
    return seated


def _choose(call: Call, seated: list[Seated], as_: str | None) -> Seated:
    def name(place: Seated) -> str:
        return place[1].name

    if not seated:
        raise Refusal("None of your characters is in an encounter in this server.")
    shown = [place for place in seated if call.allows(place[0].row.system)]
    if as_ is not None:
        exact = [place for place in seated if fold(name(place)) == fold(as_)]
        unique = exact or candidates(as_, seated, name)
        if exact or len(unique) == 1:
            return unique[0]
        return find(as_, shown, "seated character of yours", name)
    nearest = [place for place in seated if place[0].is_here] or seated
    nearest = [each for each in nearest if each[1].id not in each[0].viewer.on_loan] or nearest
    if len(nearest) == 1:
        return nearest[0]
    names = listing([str(place[1]) for place in nearest if place in shown][:10], "or")
    raise Refusal(f"Say which character leaves, with `as`{': ' + names if names else ''}.")
