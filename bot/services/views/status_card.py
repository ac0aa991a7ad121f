"""The status card: every seat's state, as far as the viewer may know it."""

from collections.abc import Sequence

from bot.engine import PUBLIC, Event, Phase, Viewer
from bot.engine.options import in_force, spell
from bot.engine.views import SeatView, view
from bot.services.encounter.model import Encounter
from bot.services.reply import Card
from bot.services.views import distances, map_words, piloting
from bot.services.views.map_view import map_view
from bot.text import bold, escape

MOST_SEATS_WITH_BARS = 10
MOST_SEAT_LINES = 4
_ABOUT_NOBODY = ("paused", "resumed", "play on", "stand-in", "say", "roll", "dice")

_TITLES = {Phase.LOBBY: "Lobby", Phase.ENDED: "Ended"}


def status_card(
    encounter: Encounter, viewer: Viewer = PUBLIC, *, pinned: bool = False
) -> Card | None:
    """With a map it is the key to the picture, and the tracker lists only those who are on it."""
    fight, system = encounter.fight, encounter.system
    if fight.aside:
        return None
    seen = view(system, fight, viewer)
    drawn = map_view(encounter, viewer)
    marks = {each.seat: map_words.mark_of(each) for each in drawn.figures} if drawn else {}
    seats = [seat for seat in seen.seats if seat.id in marks or not (drawn and pinned)]
    lines = [_seat_lines(encounter, seat, marks.get(seat.id)) for seat in seats]
    lines = lines or ["Nobody is seated."]
    if drawn:
        terrain = map_words.terrain_lines(drawn, brief=True)
        lines.append(" ".join([f"🗺️ The map is {drawn.width} by {drawn.height}.", *terrain]))
    if seen.footnotes:
        lines += ["", *seen.footnotes]
    elif fight.phase is Phase.LOBBY and (rules := _rules(encounter)):
        lines.append(f"\nRules: {' · '.join(rules)}")
    footer = [system.title, f"order: {fight.order}" if fight.order else ""]
    footer.append("exhibition: no sheet changes" if fight.exhibition else "")
    title = _TITLES.get(fight.phase, seen.headline)
    title += " · paused" if fight.phase is Phase.PAUSED else ""
    return Card(title, lines, " · ".join(filter(None, footer)))


def _rules(encounter: Encounter) -> list[str]:
    """Those that were changed, or all where joining is agreeing to them."""
    system = encounter.system
    chosen = in_force(system.options, encounter.fight.options)
    shown = (o for o in system.options if system.players_act_alone or chosen[o.name] != o.default)
    return [f"`{option.name}` {spell(chosen[option.name])}" for option in shown]


def turn_summary(encounter: Encounter, events: Sequence[Event]) -> Card | None:
    """The seats that these events touch or that are awaited, a line each. A lobby shows all."""
    fight = encounter.fight
    if fight.aside or fight.phase is Phase.LOBBY:
        return status_card(encounter)
    public = [event for event in events if event.read_by(PUBLIC)]
    touched = {seat for event in public for seats in event.seats.values() for seat in seats}
    # A game that uses `Scene.tell` does not say whom its events touch.
    untold = any(not (e.seats or e.data or e.kind in _ABOUT_NOBODY) for e in public) and not touched
    everyone = untold or any(event.kind in ("ended", "undone") for event in public)
    seen = view(encounter.system, fight, PUBLIC)
    seats = [seat for seat in seen.seats if everyone or seat.awaited or seat.id in touched]
    lines = [line for seat in seats if (line := brief_line(encounter, seat)) != bold(seat.name)]
    if len(lines) > MOST_SEAT_LINES and not everyone:
        lines = [brief_line(encounter, seat) for seat in seats if seat.awaited]
        lines += _side_lines([seat for seat in seats if not seat.awaited])
    return Card(_TITLES.get(fight.phase, seen.headline), lines) if lines else None


def _side_lines(seats: list[SeatView]) -> list[str]:
    """A line for each side, with each seat's first pool. The tracker has the rest."""
    sides: dict[str, list[str]] = {}
    for seat in sorted(seats, key=lambda seat: seat.id):
        if seat.standing.pools or seat.out:
            parts = [_marker(seat) + bold(seat.name), *map(str, seat.standing.pools[:1])]
            sides.setdefault(seat.side, []).append(" ".join(parts))
    return [" · ".join(each) for each in sides.values()]


def brief_line(encounter: Encounter, seat: SeatView) -> str:
    standing = seat.standing
    parts = [*map(str, standing.pools), *standing.values, *standing.notes]
    if encounter.fight.board and encounter.fight.phase is not Phase.ENDED:
        parts.append(distances.whereabouts(encounter, encounter.fight.seat(seat.id)))
    parts += ["away"] if encounter.is_away(seat.id) else []
    parts += piloting.marks(encounter, seat.id)
    return " · ".join(filter(None, [_marker(seat) + bold(seat.name), *parts]))


def _marker(seat: SeatView) -> str:
    return "▶ " if seat.awaited else "✖ " if seat.out else ""


def _seat_lines(encounter: Encounter, seat: SeatView, on_map: str | None) -> str:
    flags = {"hidden": seat.hidden, "invited": seat.guest, "away": encounter.is_away(seat.id)}
    tags = [escape(seat.side)] if seat.side != seat.name else []
    tags += [word for word, applies in flags.items() if applies]
    tags += piloting.marks(encounter, seat.id)
    heading = _marker(seat) + bold(seat.name) + (f" ({', '.join(tags)})" if tags else "")
    heading = " · ".join(filter(None, [heading, on_map, *seat.standing.notes]))
    pools = list(map(str, seat.standing.pools))
    if pools and len(encounter.fight.seats) <= MOST_SEATS_WITH_BARS:
        pools[0] += f" {seat.standing.pools[0].bar()}"  # More would not fit a phone's line.
    details = " · ".join(filter(None, [*pools, *seat.standing.values]))
    return f"{heading}\n{details}" if details else heading
