"""Keeps moves that wait for a later turn aimed at the seats that their authors meant."""

from contextlib import suppress
from typing import Any

from bot.engine.actions import Move
from bot.engine.fight import AnyFight, AnySeat
from bot.engine.prompts import TURN
from bot.engine.system import AnySystem
from bot.errors import Refusal


def ordered_move(system: AnySystem, fight: AnyFight, seat: AnySeat, text: str) -> Move[Any, Any]:
    """One answer of a turn order. Its names are read once a fight, and then stand for seats."""
    if text in seat.pinned_orders:
        stored = system.action(seat.pinned_orders[text])
        assert isinstance(stored, Move)
        return stored
    move = system.read_move(fight, seat, text).pinned(fight)
    if move.names_seats():
        seat.pinned_orders[text] = move.stored()
    return move


def pin_waiting_moves(system: AnySystem, fight: AnyFight, *seats: AnySeat) -> None:
    """Call it before a name changes or goes: orders from a sheet, and old queues, hold names."""
    for seat in seats or fight.seats:
        for text in (text for order in seat.orders if order.when == TURN for text in order.answers):
            with suppress(Refusal):
                ordered_move(system, fight, seat, text)
        if seat.queued is not None:
            with suppress(Refusal):
                move = system.action(seat.queued.action)
                seat.queued.action = move.pinned(fight, exact=True).stored()
