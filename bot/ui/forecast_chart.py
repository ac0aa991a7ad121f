"""A forecast as bars that can be read on a phone, and in words."""

import unicodedata

from bot.services.play.forecast import Forecast, wilson
from bot.text import clip, plain
from bot.ui.charts import (
    ALT_LIMIT,
    BLUE,
    FAINT,
    GRID,
    INK,
    LARGE,
    MARGIN,
    NORMAL,
    ORANGE,
    SMALL,
    WIDTH,
    Picture,
)

MOST_SIDES, MOST_CHARACTERS = 6, 12
_HEADING, _ROW, _BAR = 104, 64, 42
_LEFT, _RIGHT = 370, WIDTH - 180
_PALE = "#f7d9a8"


class _Canvas(Picture):
    y = 0

    def heading(self, title: str, keys: dict[str, str]) -> None:
        self.y += _HEADING
        x, y = float(WIDTH - MARGIN), self.y - 24
        self.write(MARGIN, y, title, LARGE, "ls", INK)
        for word, colour in reversed(keys.items()):
            self.write(x, y, word, SMALL, "rs", FAINT)
            x -= self.length(word, SMALL) + 62
            if colour == INK:
                self.whisker(x + 4, x + 50, y - 12)
            else:
                self.draw.rectangle((x + 28, y - 24, x + 52, y), colour)

    def row(self, name: str, figure: str, *bars: tuple[float, str]) -> None:
        middle = self.y + _ROW // 2
        while self.length(name, NORMAL) > _LEFT - MARGIN - 12:
            # From the middle, so that a copy keeps its number.
            name = f"{name[:-3].removesuffix('..')[:-1]}..{name[-3:]}"
        self.write(MARGIN, middle, name, NORMAL, "lm", INK)
        for share, colour in [(1.0, GRID), *bars]:
            if share:
                box = _LEFT, middle - _BAR // 2, max(_x(share), _LEFT + 3), middle + _BAR // 2
                self.draw.rectangle(box, colour)
        self.write(WIDTH - MARGIN, middle, figure, NORMAL, "rm", INK)
        self.y += _ROW

    def whisker(self, left: float, right: float, y: float) -> None:
        self.draw.line((left, y, right, y), INK, 6)
        for x in (left, right):
            self.draw.line((x, y - 13, x, y + 13), INK, 6)


def _x(share: float) -> float:
    return _LEFT + share * (_RIGHT - _LEFT)


def _spelt(name: str, otherwise: str) -> str:
    """The built-in font has little beyond ASCII."""
    letters = unicodedata.normalize("NFKD", name)
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return bare if bare.isascii() else otherwise


def chart(forecast: Forecast) -> bytes:
    total = forecast.fights
    sides = list(enumerate(forecast.wins.items(), start=1))
    sides = sorted(sorted(sides, key=lambda side: -side[1][1])[:MOST_SIDES])
    fates = forecast.characters[:MOST_CHARACTERS]
    rows = len(sides) + bool(forecast.unfinished) + len(fates)
    canvas = _Canvas(2 * _HEADING + rows * _ROW + 80)
    canvas.heading("Wins", {"95% interval": INK})
    for number, (side, won) in sides:
        canvas.row(_spelt(side, f"Side {number}"), forecast.share(won), (won / total, BLUE))
        low, high = wilson(won, total)
        canvas.whisker(_x(low), _x(high), canvas.y - _ROW // 2)
    if left := forecast.unfinished:
        canvas.row("unfinished", forecast.share(left), (left / total, FAINT))
    canvas.heading("Falls", {"and dies": ORANGE, "and lives": _PALE} if forecast.is_deadly else {})
    for number, fate in enumerate(fates, start=1):
        bars = (fate.falls / total, _PALE), (fate.dies / total, ORANGE)
        canvas.row(_spelt(fate.name, f"Character {number}"), forecast.share(fate.falls), *bars)
    cut = len(sides) < len(forecast.wins) or len(fates) < len(forecast.characters)
    note = forecast.heading() + (". The text lists everyone" if cut else "")
    canvas.write(MARGIN, canvas.y + 50, note, SMALL, "ls", FAINT)
    return canvas.png()


def alt_text(forecast: Forecast) -> str:
    lines = [forecast.heading(), *map(plain, filter(None, forecast.lines()))]
    return clip("Bar chart of " + " ".join(line.rstrip(".") + "." for line in lines), ALT_LIMIT)
