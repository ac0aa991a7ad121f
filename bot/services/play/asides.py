"""Rolls and questions outside a fight. They read the stored sheets and write back at each step."""

from bot.engine import PUBLIC, Action, AnyScene, AnySeat, AnySystem, Phase, Prompt, flow, lifecycle
from bot.engine.changes import digest
from bot.engine.check_dice import names_of
from bot.engine.checks import RollCheck
from bot.engine.sheet import AnySheet
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import beasts, invitations, roster
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.log_entry import read
from bot.services.encounter.model import Encounter
from bot.services.encounter.versions import carried_back
from bot.services.encounter.write_back import (
    dump_sheet,
    keep_for_undo,
    record_gm_change,
    withhold_if_away,
)
from bot.services.reply import channel_link, timestamp
from bot.services.rolls.context import macros_by_holder, merged
from bot.storage import characters, encounters, log, story
from bot.storage.encounters import SeatRow
from bot.text import candidates

MAX_OPEN = 30
DAYS_OPEN = 7


async def open_aside(call: Call, system: AnySystem, nearby: Encounter | None) -> Encounter:
    """It borrows the GM and the options of this channel's encounter, if there is one."""
    nearby = None if nearby and nearby.fight.practice else nearby
    if nearby and nearby.system.name == system.name:
        system = nearby.system  # It may play an earlier version of a rule file.
    options = nearby.fight.options if nearby else call.options(system)
    starter = nearby.row.starter_id if nearby and not nearby.has_no_gm else None
    return await fights.create(call, system, lifecycle.open_aside(system, options), starter)


async def owed(
    call: Call, system: AnySystem, action: Action, name: str | None
) -> tuple[Encounter, Prompt] | None:
    """The caller's prompt in an aside here that this action answers, as its button would."""
    if not action.answers:
        return None
    for row in await encounters.awaiting(call.tx, call.guild_id, call.place.channel_id):
        if row.system != system.name or not row.aside:
            continue
        encounter = await fights.load(call, row)
        seated = [seat.name for seat in encounter.fight.seats]
        if not all(candidates(guest, seated) for guest in action.guests()):
            continue
        own = [seat for seat in encounter.fight.seats if seat.id in encounter.viewer.seats]
        for seat in own if name is None else candidates(name, own, lambda seat: seat.name):
            prompt = encounter.fight.prompt_for(seat.id, action.answers)
            if prompt and all(each.action.kind != RollCheck.kind for each in prompt.choices):
                return encounter, prompt
    return None


async def seat_caller(aside: Encounter, name: str | None, *, sheetless: bool = False) -> AnySeat:
    call, system = aside.call, aside.system
    own = await roster.mine(call, system) if sheetless and name is None else None
    if own is not None and await roster.usual(call, own, npcs=False) is None:
        return invitations.seat_user(aside, call.user_id)
    character = await roster.choose_in_public(call, name, system)
    seat = await invitations.borrow(aside, character, guest=False)
    if not beasts.holds(call, character):
        aside.scene.report("stand-in", "🛡️ The GM acts for {seat}.", seat=seat)
    return seat


def borrow_seat(aside: Encounter, fight: Encounter, npc: AnySeat) -> AnySeat:
    """For an NPC of that fight, whose numbers are in its seat and on no stored sheet."""
    seat = lifecycle.take_seat(aside.scene, npc.name, npc.sheet, npc=True, hidden=npc.hidden)
    seat.stands_for = fight.row.id, npc.id
    aside.bind(SeatRow(seat.id, fight.seats[npc.id].user_id, npc=True))
    return seat


async def _behind(aside: Encounter, seat: AnySeat) -> roster.LiveCharacter | None:
    """Whom the seat borrows, if they are still there."""
    call = aside.call
    if seat.stands_for is None:
        held = await characters.by_id(call.tx, call.guild_id, aside.seats[seat.id].character_id)
        return await roster.live_character(call, held) if held else None
    fight_id, seat_id = seat.stands_for
    row = await encounters.by_id(call.tx, call.guild_id, fight_id)
    fight = await fights.load(call, row) if row and row.live else None
    if fight is None or not fight.fight.has_seat(seat_id):
        return None
    return await roster.in_seat(fight, fight.fight.seat(seat_id))


async def catch_up(aside: Encounter) -> None:
    """Borrowed sheets may have changed since the last step, and so may macros and orders."""
    for seat in aside.borrowed_seats:
        if (who := await _behind(aside, seat)) is None:
            continue
        seat.sheet = who.lent_sheet(aside.system)
        if aside.fight.asked:
            user_id = aside.seats[seat.id].user_id
            macros = merged(await macros_by_holder(aside.call, who, user_id)) if user_id else {}
            aside.scene.names[seat.id] = names_of(who.live_sheet, who.options, macros)
            seat.orders = who.orders


async def follow_orders(call: Call) -> None:
    """Lets the caller's new order answer the checks that they are being asked for here."""
    for row in await encounters.awaiting(call.tx, call.guild_id, call.place.channel_id):
        aside = await fights.load(call, row) if row.aside and call.allows(row.system) else None
        if aside is not None and aside.fight.asked and aside.viewer.seats:
            await catch_up(aside)
            for seat_id in aside.viewer.seats:
                await invitations.accept(aside, aside.fight.seat(seat_id))
            flow.reconsider(aside.scene, set(aside.viewer.seats))
            if aside.scene.events:
                await write_back(aside)
                await commit(aside, posted_by_caller=False)


def call_off(scene: AnyScene, why: str) -> None:
    scene.fight.phase, scene.fight.prompts = Phase.ENDED, []
    scene.report("left", "➖ An open roll is called off, because {why}.", why=why)


async def make_room(aside: Encounter) -> None:
    """For a new aside that awaits an answer. The oldest gives way once it has had its time."""
    call = aside.call
    if not aside.fight.prompts:
        return
    opened = await log.asides_opened_by(call.tx, call.guild_id, call.user_id)
    if len(opened) < MAX_OPEN:
        return
    oldest = await fights.by_id(call, opened[0], leaving=True)
    row = oldest.row
    expires = row.started_at + DAYS_OPEN * 86400
    if call.now < expires:
        raise Refusal(
            f"You have {MAX_OPEN} rolls or questions that await an answer, the most allowed. The "
            f"oldest is in {channel_link(row.channel_id)}, and gives way {timestamp(expires)}."
        )
    call_off(oldest.scene, f"nobody answered it in {DAYS_OPEN} days")
    await commit(oldest, posted_by_caller=False)


async def write_back(aside: Encounter, *, kindly: bool = False) -> None:
    """Store what the step did to borrowed sheets. `kindly`, it reaches anyone at this table."""
    call, touched = aside.call, False
    told = "\n".join(read(aside.scene.events, PUBLIC)) if aside.borrowed_seats else ""
    mates = [each.id for each in await roster.brought(call, aside.system)] if kindly else []
    for seat in aside.borrowed_seats:
        if (who := await _behind(aside, seat)) is None:
            continue
        row, character = aside.seats[seat.id], who.character
        lent = who.lent_sheet(who.system)
        sheet = carried_back(seat.sheet, aside.system, lent, who.system)
        if character is None:
            if who.sheet.condition != sheet.condition:
                await _store(aside, who, sheet)
            continue
        await withhold_if_away(aside, character, seat, sheet, who.sheet)
        if sheet.condition in (who.sheet.condition, lent.condition):
            continue
        touched |= not character.npc
        what = " ".join(read(aside.scene.events, PUBLIC)).removeprefix(f"{seat}: ")
        if seat.guest and character.id in mates:
            after = who.sheet.model_copy(update={"condition": sheet.condition})
            before = dump_sheet(who.sheet)
            await keep_for_undo(call, character, character.owner_id, before, digest(after), what)
            await _store(aside, who, sheet)
            continue
        if seat.guest or not beasts.is_held_by(character, row.user_id, aside.campaign):
            raise Refusal(
                f"That would change the sheet of {seat}, which only its owner or their "
                "campaign's GM may do outside an encounter."
            )
        await _store(aside, who, sheet)
        await record_gm_change(call, character, what)
    if touched and call.campaign is not None and not aside.fight.asked and told:
        await story.save(call.tx, call.new_passage(story.CHECK, told, system=aside.system.name))


async def _store(aside: Encounter, who: roster.LiveCharacter, changed: AnySheet) -> None:
    if who.encounter is None or who.seat is None:
        assert who.character is not None
        who.sheet.condition = changed.condition
        await characters.save_sheet(aside.call.tx, who.character, dump_sheet(who.sheet))
        return
    # The GM may still settle what was asked here before the fight began.
    left_over = aside.row.id > 0 and who.encounter.is_here and who.encounter.is_gm
    if who.encounter.fight.begun and not (left_over or aside.fight.asked):
        where = channel_link(who.encounter.row.channel_id)
        raise Refusal(f"{who} is in the encounter in {where}, so that can only happen there.")
    who.seat.sheet.condition = changed.condition
    if aside.fight.asked:
        # A step of its own, or undoing the move before it would take this back unseen.
        line = "-# The roll that the GM asked for has changed {seat}'s sheet."
        who.encounter.scene.report("carried over", line, seat=who.seat)
    flow.settle(who.encounter.scene)
    await commit(who.encounter, posted_by_caller=not aside.fight.asked)
