"""Fits a menu into one message. What has no room is a pick away, and never cut off."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.services.reply import (
    MAX_PICKS,
    MAX_ROWS,
    ROW_WIDTH,
    Button,
    Card,
    Pick,
    Reply,
    Select,
    panel,
)
from bot.services.views import verbs

TO_MENU = ">"
"""Begins the value of a pick that shows another part of the menu. The rest is a `Spot`."""


@dataclass(frozen=True)
class Spot:
    """The part of a menu that is shown."""

    encounter: str = ""
    seat: str = ""
    page: int = 0
    tag: str = "0"
    """A section's name shows that section alone."""

    def __str__(self) -> str:
        return f"{self.encounter}:{self.seat}:{self.page}:{self.tag}"


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    who: str
    """For whom its tasks open: see `composer.open_task`. No two with one verb share it."""
    picks: list[Pick]
    verb: str = verbs.OPEN

    def select(self, spot: Spot) -> Select:
        return Select(self.title, self.verb, self.who, page_of(self.picks, spot))

    def link(self, spot: Spot) -> Pick:
        holds = ", ".join(pick.label.rstrip("…") for pick in self.picks)
        return Pick(f"{self.title}…", f"{TO_MENU}{replace(spot, page=0, tag=self.name)}", holds)


def page_of(picks: list[Pick], spot: Spot) -> list[Pick]:
    if len(picks) <= MAX_PICKS:
        return picks
    size = MAX_PICKS - 1
    pages = -(-len(picks) // size)
    page = spot.page % pages
    following = f"{TO_MENU}{replace(spot, page=page + 1)}"
    turn = Pick("Next page…", following, f"This is page {page + 1} of {pages}")
    return [*picks[page * size :][:size], turn]


def lay_out(
    note: str,
    card: Card,
    spot: Spot,
    sections: Sequence[Section],
    buttons: list[Button],
    above: Select | None = None,
    below: Select | None = None,
) -> Reply:
    """While rows are short, the last section becomes a line of the first."""
    shown = [section for section in sections if section.picks]
    for section in shown:
        if section.name == spot.tag:
            back = Button("Back", verbs.MENU, str(replace(spot, page=0, tag="0")))
            return panel(note, card, [section.select(spot)], [back])
    room = MAX_ROWS - bool(above) - bool(below) + -len(buttons) // ROW_WIDTH
    if links := [section.link(spot) for section in shown[max(room, 1) :]]:
        shown = [replace(shown[0], picks=[*shown[0].picks, *links]), *shown[1:room]]
    rows = [above, *(section.select(spot) for section in shown), below]
    return panel(note, card, [row for row in rows if row], buttons)
