"""The status card: every seat's state, as far as the viewer may know it."""

from bot.engine.fight import AnySeat, Phase
from bot.engine.options import in_force, spell
from bot.engine.sheet import Pool
from bot.services.encounter.model import Encounter
from bot.services.reply import Card
from bot.text import escape

MOST_SEATS_WITH_BARS = 10


def status_card(encounter: Encounter, *, reveal: bool = False) -> Card:
    fight, system = encounter.fight, encounter.system
    seats = system.lineup(fight) if fight.begun else fight.seats
    lines = [_seat_lines(encounter, seat, reveal) for seat in seats] or ["Nobody is seated."]
    if fight.begun and (footnotes := system.footnotes(fight)):
        lines += ["", *footnotes]
    elif fight.phase is Phase.LOBBY and system.options:
        options = in_force(system.options, fight.options)
        lines.append("\nRules: " + " · ".join(f"`{k}` {spell(v)}" for k, v in options.items()))
    footer = [system.title, f"order: {fight.order}" if fight.order else ""]
    footer.append("exhibition: no sheet changes" if fight.exhibition else "")
    return Card(_title(encounter), lines, " · ".join(filter(None, footer)))


def pool_line(pools: list[Pool], bars: bool = True) -> str:
    """Only the first pool gets a bar: more would not fit a phone's line."""
    return " · ".join(
        f"{pool} {pool.bar()}" if bars and index == 0 else str(pool)
        for index, pool in enumerate(pools)
    )


def _title(encounter: Encounter) -> str:
    fight = encounter.fight
    if not fight.begun:
        return "Lobby" if fight.phase is Phase.LOBBY else "Ended"
    headline = encounter.system.headline(fight)
    return f"{headline} · paused" if fight.phase is Phase.PAUSED else headline


def _seat_lines(encounter: Encounter, seat: AnySeat, reveal: bool) -> str:
    fight, system = encounter.fight, encounter.system
    standing = system.standing(fight, seat)
    marker = ""
    if any(prompt.seat == seat.id for prompt in fight.awaited()):
        marker = "▶ "
    elif fight.begun and system.is_out(fight, seat):
        marker = "✖ "
    tags = [escape(seat.side)] if seat.side != seat.name else []
    tags += ["hidden"] * seat.hidden + ["invited"] * seat.guest
    tags += ["away"] * encounter.is_away(seat.id)
    heading = f"{marker}{seat}" + (f" ({', '.join(tags)})" if tags else "")
    heading = " · ".join([heading, *standing.notes])
    numbers = []
    if reveal or not seat.hidden:
        bars = len(fight.seats) <= MOST_SEATS_WITH_BARS
        numbers = [pool_line(standing.pools, bars), *standing.values]
    details = " · ".join(filter(None, numbers))
    return f"{heading}\n{details}" if details else heading
