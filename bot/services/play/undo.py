"""Undo appends a step that restores an earlier state. What was undone stays in the log."""

from bot.engine import PUBLIC, AnyFight, Phase, lifecycle
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter import trades
from bot.services.encounter.commit import commit
from bot.services.encounter.log_entry import PILOTING, SILENT, Entry, read
from bot.services.encounter.model import Encounter
from bot.services.play import ending
from bot.services.reply import Button, Reply
from bot.services.views.turn_card import render
from bot.storage import characters, log
from bot.storage.log import LogRow
from bot.text import clip, escape, listing, plain

AGREE = "agree"
SUMMARY_LINES = 8


async def undo(call: Call, agreed: str | None = None) -> Reply:
    """`agreed` is the argument of an Agree button, which names the step that it was asked for."""
    try:
        encounter = await fights.latest(call)
    except Refusal as refusal:
        raise Refusal(f"{refusal}\n`/sheet undo` takes back an edit of a sheet.") from None
    by_vote = encounter.has_no_gm and (encounter.is_player or not encounter.powers.gm)
    scene = encounter.scene if by_vote else encounter.gm_scene()
    found = await log.last_undoable(call.tx, encounter.row)
    if agreed is not None and (found is None or agreed != _argument(encounter, found[0])):
        raise Refusal(f"That request is out of date. {encounter.fight.waiting_sentence()}")
    if found is None:
        raise Refusal("There is nothing to undo.")
    step, snapshot = found
    earlier = fights.parse(encounter.system, snapshot)
    if (table := Entry.of(step).changed_table) is None:
        earlier.table = encounter.fight.table
    elif table != encounter.fight.table:
        raise Refusal("What the table keeps between fights has changed elsewhere since that step.")
    await _check_returning(encounter, earlier)
    if by_vote and (asking := await _vote(encounter, step)):
        return asking
    if earlier.phase is not Phase.ENDED:
        await ending.end_practice(encounter)
    await trades.undo_listed(encounter, earlier)
    lifecycle.restore(scene, earlier)
    by = "By agreement" if by_vote else "By the GM"
    scene.report("undone", "↩️ {by}, undone:\n{step}", by=by, step=_summary(step))
    if any(event.kind == "requested" for event in Entry.of(step).events):
        was = {seat.id: seat.build_edits for seat in earlier.seats}
        if rebuilt := [seat for seat in scene.fight.seats if seat.build_edits != was[seat.id]]:
            line = "-# No undo takes back a change to the build of {seats}. `/encounter set` can."
            scene.report("unchanged", line, seats=rebuilt)
    await log.mark_undone(call.tx, encounter.row, step.version)
    return render(await commit(encounter, undoable=False, keep_outcome=False))


def _argument(encounter: Encounter, step: LogRow) -> str:
    return f"{encounter.row.id}:{step.version}"


def _summary(step: LogRow) -> str:
    kept = ("stand-in", "say", PILOTING, SILENT)
    events = [event for event in Entry.of(step).events if event.kind not in kept]
    lines = [line for text in read(events, PUBLIC) for line in text.split("\n") if line.strip()]
    lines = [line for line in lines if not line.startswith("-# ")] or ["a hidden step"]
    shown = [f"~~{escape(clip(plain(line), 200))}~~" for line in lines[:SUMMARY_LINES]]
    if len(lines) > SUMMARY_LINES:
        shown.append("-# …and what followed. `/encounter log` has it all.")
    return "\n".join(shown)


async def _check_returning(encounter: Encounter, earlier: AnyFight) -> None:
    """Undo must not seat anyone where seating is the owner's alone, nor one who was erased."""
    call, fight = encounter.call, encounter.fight
    for seat in [] if fight.practice else earlier.seats:
        row = encounter.seats[seat.id]
        if seat.npc or (fight.has_seat(seat.id) and fight.phase is not Phase.ENDED):
            continue
        if await characters.by_id(call.tx, call.guild_id, row.character_id) is None:
            raise Refusal(f"The sheet of {seat} has been deleted, so that cannot be undone.")
        alone = encounter.system.players_act_alone and not fight.has_seat(seat.id)
        if alone and row.user_id != call.user_id:
            raise Refusal(f"{seat} is out of the fight, and only their player can bring them back.")


async def _vote(encounter: Encounter, step: LogRow) -> Reply | None:
    """None once everyone agrees."""
    fight = encounter.fight
    players = [seat for seat in fight.seats if not seat.npc]
    own = [seat for seat in players if seat.id in encounter.viewer.seats]
    if not own:
        raise Refusal("This fight has no GM: only those in it can undo, and all must agree.")
    missing = [seat for seat in players if seat not in own and seat.id not in fight.undo_votes]
    if not missing:
        return None
    names = listing(map(str, missing))
    if own[0].id in fight.undo_votes:
        raise Refusal(f"You have agreed already. The undo waits for {names}.")
    first = not fight.undo_votes
    fight.undo_votes += [seat.id for seat in own]
    encounter.scene.report(
        "undo vote",
        "↩️ {seat} asks to undo:\n{step}\n"
        "It needs {missing} to agree, here or with `/encounter undo`. Playing on declines.",
        seat=own[0],
        step=_summary(step),
        missing=missing,
    )
    pinged = [seat.id for seat in missing if first]
    reply = render(await commit(encounter, undoable=False, ping_seats=pinged))
    reply.buttons.insert(0, Button("Agree to undo", AGREE, _argument(encounter, step)))
    return reply
