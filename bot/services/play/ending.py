"""Ending an encounter, and letting owners decline what it wrote to their sheets."""

from bot.engine import FINISH, AnyScene, Phase, flow
from bot.engine.actions import Finish
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter import write_back
from bot.services.encounter.commit import Step, commit
from bot.services.encounter.model import Encounter
from bot.services.reply import Button, Reply, private
from bot.services.views.turn_card import render
from bot.storage import encounters, log

DISCARD = "discard"


async def end(call: Call) -> Reply:
    encounter = await fights.here(call, leaving=True)
    if not call.allows(encounter.row.system):
        # A fight that the gate has shut must not hold its channel and characters for ever.
        encounter.hosting_scene().events.clear()
        await close(encounter)
        return Reply("🏁 The encounter has ended.")
    flow.act(ending_scene(encounter), Finish(), None)
    return render_with_discard(await commit(encounter, action=Finish()))


async def close(encounter: Encounter) -> None:
    """End it with nothing posted, as when its channel is gone."""
    scene, tx, row = encounter.scene, encounter.call.tx, encounter.row
    scene.timed_out = True
    if row.live:
        flow.act(scene, Finish(), None)
    scene.fight.phase, scene.fight.prompts = Phase.ENDED, []
    await commit(encounter, undoable=False, posted_by_caller=False)
    versions = [unposted.version for unposted in await log.unposted(tx, row)]
    await log.schedule_post(tx, row.guild_id, row.id, versions, None)


async def end_practice(successor: Encounter) -> None:
    """A practice fight gives its channel up to an encounter that opens, or opens again."""
    call = successor.call
    row = await encounters.live_in(call.tx, call.guild_id, call.place.channel_id)
    if row is not None and row.practice and row.id != successor.row.id:
        await close(await fights.load(call, row, leaving=True))
        successor.scene.report("gave way", "-# The practice fight here has ended, to make room.")


def ending_scene(encounter: Encounter) -> AnyScene:
    """With no GM, anyone in a decided fight may end it, and its starter one that has not begun."""
    fight = encounter.fight
    over = fight.prompt_for(None, [FINISH]) is not None
    if encounter.has_no_gm and encounter.is_player and over:
        return encounter.scene
    if encounter.has_no_gm and fight.begun and not over and not encounter.powers.gm:
        raise Refusal("This fight has no GM and is not decided. You can always `/encounter leave`.")
    return encounter.hosting_scene()


def render_with_discard(step: Step) -> Reply:
    """Without a campaign the GM is just whoever started it, so owners may decline the outcome."""
    reply, encounter = render(step), step.encounter
    ended = any(event.kind == "ended" for event in step.entry.events)
    written = any(seat.replaced_sheet for seat in encounter.seats.values())
    if ended and written and encounter.campaign is None:
        reply.text += "\n-# Sheets now carry the outcome. An owner can decline it below."
        reply.buttons.append(Button("Keep my old sheet", DISCARD, str(encounter.row.id)))
    return reply


async def discard(encounter: Encounter) -> Reply:
    """Decline a write-back after the fact, since a GM can end a fight or remove a seat unasked."""
    if encounter.campaign is not None:
        raise Refusal("In a campaign, what happened stays on the sheet.")
    viewer = encounter.viewer
    rows = [encounter.seats[seat_id] for seat_id in viewer.seats - viewer.on_loan]
    written = [row for row in rows if row.replaced_sheet is not None]
    if not written:
        raise Refusal("That encounter has written nothing to a sheet of yours.")
    for row in sorted(written, key=lambda row: -row.seat_id):
        await write_back.decline(encounter, row, "your character")
    return private("Your sheet is back as it was before that encounter.")
