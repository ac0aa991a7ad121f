"""Keeps stored sheets in step with their seats: held while seated, written back on leaving."""

from collections.abc import Mapping
from typing import Any

from bot.engine.fight import AnyFight, AnySeat, Phase
from bot.engine.sheet import Sheet
from bot.engine.system import AnySystem
from bot.errors import Refusal
from bot.services.encounter.model import Encounter
from bot.storage import characters, encounters
from bot.storage.characters import Character
from bot.storage.encounters import SeatRow

AnySheet = Sheet[Any, Any]

DECLINED = "declined"
"""In place of a fingerprint: the owner refused the write-back, and no undo overrules that."""


def stored_sheet(system: AnySystem, character: Character) -> AnySheet:
    sheet: AnySheet = system.sheet_type.model_validate_json(character.sheet)
    return sheet


def dump_sheet(sheet: AnySheet) -> str:
    """Validated on the way, since assignments are not."""
    return type(sheet).model_validate_json(sheet.model_dump_json()).model_dump_json()


def with_condition(system: AnySystem, character: Character, source: AnySheet) -> AnySheet:
    sheet = stored_sheet(system, character)
    sheet.condition = source.condition.model_copy(deep=True)
    sheet.fit_condition()
    return sheet


async def follow(
    encounter: Encounter, before: AnyFight, departed: Mapping[int, AnySeat], *, write_back: bool
) -> None:
    """Hold or free each character, after the fight has gone from `before` to its new state."""
    after = encounter.fight
    for row in encounter.seats.values():
        if row.character_id is not None and not after.aside:
            seat = after.seat(row.seat_id) if after.has_seat(row.seat_id) else None
            was = before.seat(row.seat_id) if before.has_seat(row.seat_id) else None
            held = seat is not None and not seat.guest and after.phase is not Phase.ENDED
            if seat and held and not row.live:
                await _hold(encounter, row, seat)
            elif row.live and not held:
                last = seat or departed.get(row.seat_id)
                await _free(encounter, row, last if write_back else None)
            elif seat and was and not held and not seat.guest and seat.sheet != was.sheet:
                await _overlook_build_changes(encounter, row, was)
                await unchanged_character(encounter, row, seat)
                await _free(encounter, row, seat)
    for seat_id in sorted(encounter.unsaved_seats):
        await encounters.save_seat(encounter.call.tx, encounter.row, encounter.seats[seat_id])
    encounter.unsaved_seats.clear()


async def unchanged_character(encounter: Encounter, row: SeatRow, name: object) -> Character:
    tx, guild_id = encounter.call.tx, encounter.call.guild_id
    if row.fingerprint == DECLINED:
        raise Refusal(f"The owner of {name} has kept their old sheet, so that cannot be done now.")
    character = await characters.by_id(tx, guild_id, row.character_id)
    if character is None or character.fingerprint != row.fingerprint:
        raise Refusal(f"The sheet of {name} has changed since, so that cannot be done now.")
    if await encounters.live_seat(tx, guild_id, character.id):
        raise Refusal(f"{name} has taken another seat since, so that cannot be done now.")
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


async def _hold(encounter: Encounter, row: SeatRow, seat: AnySeat) -> None:
    character = await unchanged_character(encounter, row, seat)
    if row.replaced_sheet is not None:
        await restore_replaced(encounter, row, character)
    row.live = True
    encounter.bind(row)


async def restore_replaced(encounter: Encounter, row: SeatRow, character: Character) -> None:
    assert row.replaced_sheet is not None
    system = encounter.system
    sheet = with_condition(
        system, character, system.sheet_type.model_validate_json(row.replaced_sheet)
    )
    await characters.save_sheet(encounter.call.tx, character, dump_sheet(sheet))
    row.replaced_sheet, row.fingerprint = None, character.fingerprint


async def _free(encounter: Encounter, row: SeatRow, seat: AnySeat | None) -> None:
    call, system = encounter.call, encounter.system
    character = await characters.by_id(call.tx, call.guild_id, row.character_id)
    if character is not None:
        if seat is not None and not encounter.fight.exhibition:
            sheet = with_condition(system, character, seat.sheet)
            system.release(sheet)
            if (written := dump_sheet(sheet)) != character.sheet:
                row.replaced_sheet = row.replaced_sheet or character.sheet
                await characters.save_sheet(call.tx, character, written)
        row.fingerprint = character.fingerprint
    row.live = False
    encounter.bind(row)
