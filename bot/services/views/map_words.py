"""A map in words: the key to its picture, and its alt text."""

import re
from collections.abc import Callable
from functools import lru_cache

from bot.engine.grid import Square, column_name, name_of
from bot.services.reply import Card, Figure, MapView
from bot.text import bold, clip, escape, listing, size

ALT_LIMIT = 1_024
SIGNS = "●■◆▲▼⬢"
"""The shapes of the sides, by `Figure.style`."""
_BRIEF = 300
_MORE = " The Map button lists it all."


def key_card(view: MapView, *, brief: bool = False, far: dict[int, str] | None = None) -> Card:
    """`far` has the distance from the reader's seat to each of the others."""
    lines = []
    for side, figures in _by_side(view).items():
        entries = [f"{_sign(figures[0])} {escape(side)}"]
        for each in figures:
            mark = "▶ " if each.up else "✖ " if each.fallen else ""
            away = f", {far[each.seat]} away" if far and each.seat in far else ""
            entries.append(f"{mark}`{each.label}` {bold(each.name)} {_where(each)}{away}")
        lines += [" · ".join(entries)] if brief or _is_alone(figures) else entries
    lines += terrain_lines(view, brief=brief)
    return Card(f"Map, {view.width} by {view.height}", lines, _part(view))


def mark_of(figure: Figure) -> str:
    """For a roster, which then serves as the key."""
    return f"{_sign(figure)} `{figure.label}` on {name_of(figure.at)}"


def terrain_lines(view: MapView, *, brief: bool) -> list[str]:
    blocked = _blocked(view)
    if brief and len(blocked) > _BRIEF:
        blocked = blocked[:_BRIEF].rpartition(",")[0] + "…" + _MORE
    lines = [blocked, "" if view.enforced else "The GM judges speed and reach."]
    return [line for line in lines if line]


def alt_text(view: MapView) -> str:
    """Names give way to initials, and then the blocked squares are cut short."""
    blocked = _blocked(view)
    text = f"{_positions(view, lambda each: each.name)} {blocked}".strip()
    if size(text) <= ALT_LIMIT:
        return text
    room = ALT_LIMIT - len(_MORE) - 1
    text = _positions(view, lambda each: each.name)
    if size(text) + min(len(blocked), _BRIEF // 2) >= room:
        text = _positions(view, lambda each: each.label)
    text = f"{text} {blocked}".strip()
    if size(text) > room:
        fitting = text.encode("utf-16-le")[: 2 * room].decode("utf-16-le", "ignore")
        text = re.sub(r"(.*)[,.] .*", r"\1…", fitting)
    return text + _MORE


def _positions(view: MapView, call: Callable[[Figure], str]) -> str:
    sentences = [f"Map from A1, top left, to {name_of((view.width - 1, view.height - 1))}."]
    if up := [call(each) for each in view.figures if each.up]:
        sentences.append(f"Up: {listing(up)}.")
    for side, figures in _by_side(view).items():
        places = ", ".join(f"{call(each)} {_where(each)}" for each in figures)
        sentences.append(f"{places}." if _is_alone(figures) else f"{clip(side, 20)}: {places}.")
    return " ".join(sentences)


def _is_alone(figures: list[Figure]) -> bool:
    """A side of one, which bears its name."""
    return len(figures) == 1 and figures[0].name == figures[0].side


def _where(figure: Figure) -> str:
    fallen = " (fallen)" if figure.fallen else ""
    unseen = " (unseen)" if figure.unseen else ""
    return f"on {name_of(figure.at)}{fallen}{unseen}"


def _sign(figure: Figure) -> str:
    return SIGNS[figure.style % len(SIGNS)]


def _by_side(view: MapView) -> dict[str, list[Figure]]:
    sides: dict[str, list[Figure]] = {}
    for figure in sorted(view.figures, key=lambda each: each.style):
        sides.setdefault(figure.side, []).append(figure)
    return sides


def _part(view: MapView) -> str:
    if view.is_whole:
        return ""
    columns = listing(f"{column_name(run[0])} to {column_name(run[-1])}" for run in view.columns)
    rows = listing(f"{run[0] + 1} to {run[-1] + 1}" for run in view.rows)
    return f"The picture shows columns {columns}, rows {rows}."


def _blocked(view: MapView) -> str:
    return f"Blocked: {', '.join(areas(view.blocked))}." if view.blocked else ""


@lru_cache(maxsize=32)
def areas(squares: tuple[Square, ...]) -> tuple[str, ...]:
    """As rectangles, spelt as `/map block` reads them."""
    left, found = set(squares), []
    for x, y in sorted(squares):
        if (x, y) not in left:
            continue
        right, bottom = x, y
        while (x, bottom + 1) in left:
            bottom += 1
        while all((right + 1, row) in left for row in range(y, bottom + 1)):
            right += 1
        left -= {(i, j) for i in range(x, right + 1) for j in range(y, bottom + 1)}
        found.append("-".join(dict.fromkeys([name_of((x, y)), name_of((right, bottom))])))
    return tuple(found)
