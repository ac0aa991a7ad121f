"""The status, in the order of the timeline. An attack's true landing time is never shown."""

from math import inf

from bot.engine import Standing
from bot.systems.enneazatton import going
from bot.systems.enneazatton.state import EnneaFight, EnneaSeat, SeatState, seat_state
from bot.text import escape, listing


def lineup(fight: EnneaFight) -> list[EnneaSeat]:
    def place(seat: EnneaSeat) -> tuple[bool, float, bool, bool, int]:
        own = seat_state(fight, seat)
        second = inf if seat.sheet.down or _time_is_secret(seat, own) else own.shown
        if own.strike and own.strike.landing:
            second = fight.state.second
        now = seat.id in fight.state.up and second == fight.state.second
        return seat.sheet.down, second, not now, seat.npc, seat.id

    return sorted(fight.seats, key=place)


def standing(fight: EnneaFight, seat: EnneaSeat) -> Standing:
    sheet, own = seat.sheet, seat_state(fight, seat)
    values = [sheet.describe_attribute(attribute) for attribute in sheet.condition.drained]
    if sheet.dying:
        values.append(f"Death dice {sheet.condition.death_dice}")
    if sheet.down:
        rolls = f", rolls at second {own.death_roll}" if own.death_roll and fight.begun else ""
        return Standing(sheet.pools(), values, [sheet.health + rolls])
    notes = [_activity(fight, seat, own)] if fight.begun and own.due is not None else []
    notes += ["has a plan"] if own.plan and fight.begun else []
    notes += [f"dropped {listing(map(escape, own.dropped))}"] if own.dropped else []
    notes += [f"stored {listing(map(escape, own.stored))}"] if own.stored else []
    return Standing(sheet.pools(), values, notes)


def _time_is_secret(seat: EnneaSeat, own: SeatState) -> bool:
    return seat.hidden and own.task is not None and own.task.telling_time


def _activity(fight: EnneaFight, seat: EnneaSeat, own: SeatState) -> str:
    if strike := own.strike:
        target = "nobody" if strike.target is None else escape(fight.seat(strike.target).name)
        when = "now" if strike.landing else f"by second {own.shown}"
        named = [blow.defence.lower() for blow in strike.blows if blow.defence]
        answer = f" (answer: {', '.join(named)})" if named else ""
        return f"attacking {target} {when}{answer}"
    if own.task:
        doing = going.activity(fight, own.task)
        return doing + ("" if _time_is_secret(seat, own) else f" until second {own.shown}")
    return "acts now" if seat.id in fight.state.up else f"acts at second {own.shown}"
