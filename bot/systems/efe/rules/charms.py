"""Which seat a Charmed or Frightened status means. A sheet can only hold its name."""

from collections.abc import Iterable, Mapping

from bot.systems.efe.sheet.statuses import BY_CHARACTER, Status
from bot.systems.efe.state import EfeFight, EfeSeat
from bot.text import fold


def source_ids(fight: EfeFight, bearer: EfeSeat, statuses: Iterable[Status]) -> list[int]:
    """Once a source has left, its name does not pass to a namesake."""
    absent, found = fight.state.of(bearer).absent_sources, []
    for status in statuses:
        if status.title in absent:
            found.append(absent[status.title])
        elif status.name in BY_CHARACTER:
            found += [seat.id for seat in fight.seats if fold(seat.name) == fold(status.source)]
    return found


def naming(fight: EfeFight, name: str) -> list[tuple[dict[str, int], Status]]:
    """Each status with this name as its source, and its bearer's `absent_sources`."""
    return [
        (fight.state.edit(bearer).absent_sources, status)
        for bearer in fight.seats
        for status in bearer.sheet.condition.statuses
        if status.name in BY_CHARACTER and fold(status.source) == fold(name)
    ]


def rename(fight: EfeFight, names: Mapping[str, str]) -> None:
    # All are found before any is changed, since two seats may have swapped names.
    found = [(entry, new) for old, new in names.items() for entry in naming(fight, old)]
    for (absent, status), new in found:
        if status.title not in absent:
            status.source = new
            absent.pop(status.title, None)


def reunite(fight: EfeFight, seat: EfeSeat, sources: Mapping[int, int]) -> None:
    """For a seat that is back. `sources` are those of its own statuses, by their places."""
    for place, source_id in sources.items():
        title = seat.sheet.condition.statuses[place].title
        fight.state.edit(seat).absent_sources[title] = source_id
    for bearer in fight.seats:
        absent = fight.state.edit(bearer).absent_sources
        for status in bearer.sheet.condition.statuses:
            if fight.has_seat(absent.get(status.title)):
                status.source = fight.seat(absent.pop(status.title)).name
