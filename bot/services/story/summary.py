"""A fight in a few lines, from what the whole table was told. It gives names and no numbers."""

from collections import Counter
from collections.abc import Iterable

from bot.engine import PUBLIC, Event, Phase
from bot.services.encounter.log_entry import Entry
from bot.services.encounter.model import Encounter
from bot.storage import log, story
from bot.storage.story import Passage
from bot.text import bold, listing, plain

MOST_NAMES = 8
MOST_SIDES = 4
_DEATHS = ("dead", "died")
_KINDS = ("joined", "left", "begun", "decided", "down", "defeated", "dying", "stable", *_DEATHS)


async def sum_up(encounter: Encounter) -> Passage | None:
    """As a passage, which is not stored. None for a lobby that was closed before it began."""
    row, fight = encounter.row, encounter.fight
    steps = await log.telling_of(encounter.call.tx, row, _KINDS)
    events = [e for step in steps for e in Entry.of(step).events if e.read_by(PUBLIC)]
    # An erasure may have taken the step in which it began.
    if fight.phase is Phase.ENDED and not fight.most_sides and not _any(events, "begun"):
        return None
    cast = _cast(encounter, events)
    sides: dict[str, list[str]] = {}
    for name, side in cast.values():
        sides.setdefault(side, []).append(name)
    teams = [_names(names) for names in sides.values()]
    if len(teams) > MOST_SIDES:
        teams = [_names(name for name, _ in cast.values())]
    title = "A fight is gathering" if fight.phase is Phase.LOBBY else "A fight"
    lines = [f"⚔️ {title}: {' against '.join(teams)}." if teams else f"⚔️ {title}."]
    decision = next((e for e in reversed(events) if e.kind == "decided" and fight.decided), None)
    fallen = _fallen(encounter, events, decision)
    for label, dead in (("Fell", False), ("Died", True)):
        if names := [cast[id][0] for id in fallen if id in cast and fallen[id] == dead]:
            lines.append(f"{label}: {_names(names)}.")
    lines += [decision.text] if decision else []
    lines += _state(encounter, decided=decision is not None)
    where = row.guild_id, None, row.channel_id
    text = "\n".join(lines)
    return Passage(*where, row.started_at, None, story.FIGHT, text, system=row.system, id=row.id)


def _any(events: list[Event], kind: str) -> bool:
    return any(event.kind == kind for event in events)


def _cast(encounter: Encounter, events: list[Event]) -> dict[int, tuple[str, str]]:
    """Each seat's name and side. Only the events remember those who were taken out."""
    cast, begun = {}, False
    for event in events:
        begun |= event.kind == "begun"
        names = event.data.get("names")
        for id in event.seats.get("seat", []):
            if event.kind == "joined" and isinstance(names, list) and "side" in event.data:
                cast[id] = str(names[-1]), plain(str(event.data["side"]))
            elif event.kind == "left" and not begun:
                cast.pop(id, None)
    return cast | {seat.id: (seat.name, seat.side) for seat in encounter.fight.seats}


def _fallen(encounter: Encounter, events: list[Event], decision: Event | None) -> dict[int, bool]:
    """Whether each seat that fell also died."""
    fallen: dict[int, bool] = {}
    for event in events:
        # Where `dying` gives no `health`, it is a danger that may still be averted.
        fell = event.kind in ("down", "defeated", *_DEATHS) or "health" in event.data
        if fell and event.data.get("down", True):
            for seats in event.seats.values():
                fallen |= dict.fromkeys(seats, event.kind in _DEATHS)
    # A GM can put someone out by setting a value, which reports no fall.
    fight, standing = encounter.fight, decision.seats.get("standing") if decision else None
    winners = {seat.side for seat in fight.seats if seat.id in (standing or [])}
    for seat in fight.seats:
        lost = winners and seat.side not in winners
        if lost or (fight.begun and encounter.system.is_beaten(fight, seat)):
            fallen.setdefault(seat.id, False)
    return fallen


def _state(encounter: Encounter, decided: bool) -> list[str]:
    fight = encounter.fight
    if fight.phase is Phase.ENDED:
        return [] if decided else ["It ended with no winner."]
    if fight.phase is Phase.PAUSED:
        return ["⏸️ It is paused."]
    awaited = list(dict.fromkeys(map(fight.addressee, fight.awaited())))
    return [f"⏳ Awaited: {_few(awaited)}."] if awaited else []


def _names(names: Iterable[str]) -> str:
    """`Wolf` and `Wolf 2` are `Wolf ×2`."""
    names = list(names)
    stems = [name.rpartition(" ")[0] if name.split()[-1].isdigit() else name for name in names]
    counts = Counter(s if s in names else name for s, name in zip(stems, names, strict=True))
    return _few([bold(name) + (f" ×{n}" if n > 1 else "") for name, n in counts.items()])


def _few(names: list[str]) -> str:
    if len(names) > MOST_NAMES:
        names = [*names[: MOST_NAMES - 1], f"{len(names) - MOST_NAMES + 1} others"]
    return listing(names)
