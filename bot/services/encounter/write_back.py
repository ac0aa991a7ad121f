"""Keeps stored sheets in step with their seats: held while seated, written back on leaving."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.engine import AnySeat, AnySystem, Edit, EditContext, Phase
from bot.engine.changes import TakeBack, digest
from bot.engine.scene import SeatEdit
from bot.engine.sheet import AnySheet
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter.model import Encounter, parse
from bot.services.encounter.versions import as_stored, is_superseded, stored_sheet
from bot.storage import campaigns, characters, encounters, sheet_edits, story
from bot.storage.characters import Character
from bot.storage.encounters import SeatRow
from bot.storage.sheet_edits import SheetEdit
from bot.text import clip, escape, plain

DECLINED = "declined"
"""In place of a fingerprint: the owner refused the write-back, and no undo overrules that."""


def dump_sheet(sheet: AnySheet) -> str:
    """Validated on the way, since assignments are not."""
    return type(sheet).model_validate_json(sheet.model_dump_json()).model_dump_json()


def with_condition(system: AnySystem, character: Character, source: AnySheet) -> AnySheet:
    sheet = stored_sheet(system, character)
    sheet.condition = source.condition.model_copy(deep=True)
    sheet.fit_condition()
    return sheet


async def record_gm_change(call: Call, character: Character, what: str) -> None:
    """Log a change that a campaign's GM made to someone else's sheet."""
    if character.is_shared:
        return
    if call.campaign is not None and call.caller.user_id not in (None, character.owner_id):
        change = campaigns.SheetChange(character.id, call.user_id, call.now, what)
        await campaigns.record_change(call.tx, call.campaign, change)


async def apply_edit(
    call: Call,
    character: Character,
    sheet: AnySheet,
    edit: Edit[Any],
    context: EditContext,
    fight_id: int | None = None,
) -> str:
    """Changes `sheet`, and keeps what `/sheet undo` needs. The caller stores the sheet."""
    before, was = dump_sheet(sheet), digest(sheet)
    what = edit.apply(sheet, context)
    sheet.fit_condition()
    if isinstance(edit, TakeBack):
        last = await sheet_edits.last_of(call.tx, character.id)
        if last is not None and last.id == edit.edit_id and last.passage_id is not None:
            await story.mark_undone(call.tx, last.passage_id)
        await sheet_edits.forget(call.tx, character.id, since=edit.edit_id)
    elif (after := digest(sheet)) != was:
        actor = character.owner_id if context.approved else call.caller.user_id
        await keep_for_undo(call, character, actor, before, after, what, fight_id)
    return what


async def keep_for_undo(
    call: Call,
    character: Character,
    actor: int | None,
    before: str,
    after: str,
    what: str,
    fight_id: int | None = None,
) -> None:
    text = escape(clip(plain(what.partition("\n")[0]), 200))
    made = call.guild_id, character.id, actor, call.now, fight_id, before, after, text
    await sheet_edits.add(call.tx, SheetEdit(*made))


async def store_edits(encounter: Encounter) -> None:
    call = encounter.call
    for made in encounter.scene.edits:
        held = encounter.seats[made.seat].character_id
        if character := await characters.by_id(call.tx, call.guild_id, held):
            await _store_edit(encounter, character, made)


async def _store_edit(encounter: Encounter, character: Character, made: SeatEdit) -> None:
    """A seated character's condition lives in the fight, so only the build is stored."""
    call, system = encounter.call, encounter.system
    sheet = with_condition(system, character, made.before)
    fight_id = encounter.row.id if made.context.fighting else None
    what = await apply_edit(call, character, sheet, made.edit, made.context, fight_id)
    sheet.condition = stored_sheet(system, character).condition
    sheet.fit_condition()
    await characters.save_sheet(call.tx, character, dump_sheet(as_stored(system, character, sheet)))
    if not made.context.approved:
        await record_gm_change(call, character, what)


async def follow(
    encounter: Encounter, departed: Mapping[int, AnySeat], *, keep_outcome: bool
) -> None:
    """Hold or free each character, before the fight's new state replaces the stored one."""
    fight = encounter.fight
    seats = {seat.id: seat for seat in fight.seats if not seat.guest}
    if fight.phase is Phase.ENDED:
        await _settle_after_end(encounter, seats)
    for row in encounter.seats.values():
        held = row.seat_id in seats and fight.phase is not Phase.ENDED
        if row.character_id is None or held == row.live:
            continue
        if held:
            await restore_replaced(encounter, row, seats[row.seat_id])
            row.live = True
            encounter.bind(row)
        else:
            last = seats.get(row.seat_id) or departed.get(row.seat_id)
            await _free(encounter, row, last if keep_outcome else None)


async def _settle_after_end(encounter: Encounter, seats: Mapping[int, AnySeat]) -> None:
    """Write back what the GM has settled about characters who were already freed, leavers too."""
    before, leavers = parse(encounter.system, encounter.row.state), encounter.fight.departures
    seats = {**seats, **{each.seat.id: each.seat for each in leavers if not each.seat.guest}}
    for was in before.seats_and_leavers():
        row, seat = encounter.seats[was.id], seats.get(was.id)
        if seat and row.character_id is not None and not row.live and seat.sheet != was.sheet:
            await _overlook_build_changes(encounter, row, was)
            await _unchanged_character(encounter, row, seat)
            await _free(encounter, row, seat)


async def decline(encounter: Encounter, row: SeatRow, name: object) -> None:
    if row.replaced_sheet is not None:
        await restore_replaced(encounter, row, name)
    row.fingerprint = DECLINED
    await encounters.save_seat(encounter.call.tx, encounter.row, row)


async def _unchanged_character(encounter: Encounter, row: SeatRow, name: object) -> Character:
    found = await _character_or_reason(encounter, row, name)
    if isinstance(found, str):
        raise Refusal(f"{found}, so that cannot be done now.")
    return found


async def moved_on(encounter: Encounter) -> dict[int, str]:
    """By seat of an ended fight, why nothing more can be written to its sheet."""
    reasons, stored = {}, parse(encounter.system, encounter.row.state)
    for seat in stored.seats_and_leavers():
        row = replace(encounter.seats[seat.id])
        if row.character_id is not None and not (seat.guest or seat.id in stored.lapsed):
            await _overlook_build_changes(encounter, row, seat)
            if isinstance(found := await _character_or_reason(encounter, row, seat), str):
                reasons[seat.id] = found
    return reasons


async def _character_or_reason(encounter: Encounter, row: SeatRow, name: object) -> Character | str:
    tx, guild_id = encounter.call.tx, encounter.call.guild_id
    if row.fingerprint == DECLINED:
        return f"The owner of {name} has kept their old sheet"
    character = await characters.by_id(tx, guild_id, row.character_id)
    if character is None or character.fingerprint != row.fingerprint:
        return f"The sheet of {name} has changed since"
    if await encounters.live_seat(tx, guild_id, character.id):
        return f"{name} has taken another seat since"
    return character


async def _overlook_build_changes(encounter: Encounter, row: SeatRow, seat: AnySeat) -> None:
    """What is settled after the end touches only the condition, so only that must be unchanged."""
    call, system = encounter.call, encounter.system
    character = await characters.by_id(call.tx, call.guild_id, row.character_id)
    if character is not None and character.owner_id == row.user_id and row.fingerprint != DECLINED:
        written = with_condition(system, character, seat.sheet)
        system.release(written)
        if written == stored_sheet(system, character):
            row.fingerprint = character.fingerprint


async def restore_replaced(encounter: Encounter, row: SeatRow, name: object) -> None:
    """Put back what a write-back overwrote, if any. Refuses if the sheet has changed since."""
    character, system = await _unchanged_character(encounter, row, name), encounter.system
    if row.replaced_sheet is not None:
        replaced = system.sheet_type.model_validate_json(row.replaced_sheet)
        sheet = as_stored(system, character, with_condition(system, character, replaced))
        await characters.save_sheet(encounter.call.tx, character, dump_sheet(sheet))
        row.replaced_sheet, row.fingerprint = None, character.fingerprint


async def withhold_if_away(
    encounter: Encounter, character: Character, seat: AnySeat, sheet: AnySheet, stored: AnySheet
) -> None:
    """Some things reach a campaign's character only from that campaign."""
    tx, guild_id, trial = encounter.call.tx, character.guild_id, sheet.model_copy(deep=True)
    what, homes = encounter.system.withhold(trial, stored), []
    for campaign in await campaigns.in_server(tx, guild_id) if what else []:
        scope = campaigns.scope_of(campaign, 0)
        if character.id in await characters.present_in(tx, guild_id, scope, character.owner_id):
            homes.append(scope)
    if homes and encounter.scope not in homes:
        sheet.condition = trial.condition
        line = "-# This is outside {seat}'s campaign, so {lost} is not kept."
        encounter.scene.report("withheld", line, seat=seat, lost=what)


async def _free(encounter: Encounter, row: SeatRow, seat: AnySeat | None) -> None:
    call, system = encounter.call, encounter.system
    character = await characters.by_id(call.tx, call.guild_id, row.character_id)
    if character is not None:
        if seat is not None and not encounter.fight.exhibition:
            sheet = with_condition(system, character, seat.sheet)
            system.release(sheet)
            await withhold_if_away(
                encounter, character, seat, sheet, stored_sheet(system, character)
            )
            if (written := dump_sheet(as_stored(system, character, sheet))) != character.sheet:
                replaced = dump_sheet(stored_sheet(system, character))
                row.replaced_sheet = row.replaced_sheet or replaced
                await characters.save_sheet(call.tx, character, written)
        if is_superseded(system):  # Edits made in this seat hold sheets of the earlier rules.
            await sheet_edits.forget(call.tx, character.id)
        row.fingerprint = character.fingerprint
    row.live = False
    encounter.bind(row)
