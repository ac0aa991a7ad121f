"""A distribution as a bar chart that can be read on a phone, and in words."""

import io
import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import count

from PIL import Image, ImageDraw, ImageFont

from bot.dice import Distribution
from bot.dice.outcomes import percent
from bot.text import clip, plain

ALT_LIMIT = 1_024
# A phone shows about a third of this width, so no text is smaller than SMALL.
WIDTH, _HEIGHT, MARGIN = 1080, 720, 36
LARGE, NORMAL, SMALL = 52, 38, 32
_TOP, _BASE = 170, 580
_MAX_BARS = 100
_MAX_WHOLE_BARS = 30
"""With more bars than this, tails too thin to see are left out."""
_TAIL = Fraction(1, 2_000)

# The panel is opaque, so the colours hold on any theme. Blue and orange survive colour blindness.
_PANEL, GRID, INK, FAINT = "#1e2029", "#41465a", "#f4f5f8", "#c0c5d4"
BLUE, ORANGE = "#6cb8ff", "#e08a3c"
_font = cache(ImageFont.load_default)


@dataclass(frozen=True)
class _Bars:
    """Each bar covers `width` values from its start, of which every `step`th can be rolled."""

    starts: range
    step: int
    chances: list[float]
    failures: list[float]
    trimmed: bool

    @property
    def width(self) -> int:
        return self.starts.step


def _bars(distribution: Distribution) -> _Bars:
    weights = distribution.weights
    whole = low, high = min(weights), max(weights)
    step = math.gcd(*(total - low for total in weights)) or 1
    first, last = distribution.central(_TAIL)
    if (high - low) // step >= _MAX_WHOLE_BARS and last - first < 0.9 * (high - low):
        low, high = first, last
    width = step * _round_up(((high - low) // step + 1) / _MAX_BARS)
    starts = range(low, high + 1, width)
    every: Counter[int] = Counter()
    failed: Counter[int] = Counter()
    for total, weight in weights.items():
        if low <= total <= high:
            every[(total - low) // width] += weight
            if distribution.successes is not None:
                failed[(total - low) // width] += weight - distribution.successes.get(total, 0)
    chances, failures = (
        [tally[bar] / distribution.ways for bar in range(len(starts))] for tally in (every, failed)
    )
    return _Bars(starts, step, chances, failures, trimmed=(low, high) != whole)


def _round_up(least: float) -> int:
    """To 1, 2, 5, 10, 20 and so on."""
    power = 1
    while 5 * power < least:
        power *= 10
    return next(lead * power for lead in (1, 2, 5) if lead * power >= least)


class Picture:
    def __init__(self, height: int) -> None:
        self.image = Image.new("RGB", (WIDTH, height), _PANEL)
        self.draw = ImageDraw.Draw(self.image)

    def write(self, x: float, y: float, text: str, size: int, anchor: str, colour: str) -> None:
        self.draw.text((x, y), text, colour, _font(size), anchor)

    def length(self, text: str, size: int) -> float:
        return self.draw.textlength(text, _font(size))

    def png(self) -> bytes:
        png = io.BytesIO()
        self.image.save(png, "PNG")
        return png.getvalue()


class _Canvas(Picture):
    def __init__(self, bars: _Bars) -> None:
        super().__init__(_HEIGHT)
        self.bars = bars
        self.peak = max(bars.chances)
        # With few bars, each is labelled with its chance, so no scale is needed.
        self.labelled = len(bars.starts) <= 13
        self.left = MARGIN if self.labelled else MARGIN + 90
        self.slot = min((WIDTH - MARGIN - self.left) / len(bars.starts), 240)
        self.left += round((WIDTH - MARGIN - self.left - self.slot * len(bars.starts)) / 2)

    def y(self, chance: float) -> int:
        return round(_BASE - chance / self.peak * (_BASE - _TOP))

    def heading(self, distribution: Distribution) -> None:
        mean = f"Mean {distribution.mean_text()}"
        if distribution.chance is None:
            self.write(MARGIN, 82, mean, LARGE, "ls", INK)
            return
        self.write(MARGIN, 82, f"Success {distribution.chance_text()}", LARGE, "ls", BLUE)
        self.write(WIDTH - MARGIN, 82, mean, NORMAL, "rs", INK)

    def scale(self) -> None:
        hundredths = _round_up(self.peak * 10_000 / 5)
        for line in count(0, hundredths):
            if line > self.peak * 10_000 + 1e-6:
                break
            y = self.y(line / 10_000)
            self.draw.line((self.left, y, WIDTH - MARGIN, y), GRID, 2)
            self.write(self.left - 12, y, f"{line / 100:g}%", NORMAL - 2, "rm", FAINT)

    def columns(self) -> None:
        gap = round(self.slot * 0.08) if self.slot > 16 else 0  # Finer gaps shimmer when scaled.
        for bar, chance in enumerate(self.bars.chances):
            if not chance:
                continue
            left = round(self.left + bar * self.slot) + gap
            right = round(self.left + (bar + 1) * self.slot) - gap - 1
            top = min(self.y(chance), _BASE - 3)
            self.draw.rectangle((left, top, right, _BASE), BLUE)
            if failure := self.bars.failures[bar]:
                split = round(_BASE - (_BASE - top) * failure / chance)
                self.draw.rectangle((left, split, right, _BASE), ORANGE)
            if self.labelled:
                size = NORMAL if self.slot > 125 else SMALL
                self.write((left + right) / 2, top - 12, self._label(chance), size, "ms", INK)

    def _label(self, chance: float) -> str:
        if self.slot > 105:
            return percent(chance)
        return "<1%" if chance < 0.01 else f"{min(round(chance * 100), 99)}%"

    def totals(self) -> None:
        bars = self.bars
        low, high = bars.starts[0], bars.starts[-1] + bars.width - bars.step
        widest = max(self.length(str(total), NORMAL) for total in (low, high))
        every = bars.width * _round_up((widest + 14) / self.slot)
        if every > bars.width:
            every = bars.width * _round_up((widest + 30) / self.slot)
        # Round numbers, where they can be rolled.
        first = low + -low % every if low % bars.step == 0 else low
        for total in range(first, high + 1, every):
            x = self.left + (total - low + bars.step / 2) / bars.width * self.slot
            self.draw.line((x, _BASE + 2, x, _BASE + 12), FAINT, 3)
            half = self.length(str(total), NORMAL) / 2
            if half <= x <= WIDTH - half:
                self.write(x, _BASE + 52, str(total), NORMAL, "ms", INK)

    def footer(self, distribution: Distribution) -> None:
        x: float = MARGIN
        y = _HEIGHT - 28
        if distribution.chance is not None:
            for word, colour in (("fails", ORANGE), ("succeeds", BLUE)):
                self.draw.rectangle((x, y - 24, x + 24, y), colour)
                self.write(x + 34, y, word, SMALL, "ls", FAINT)
                x += self.length(word, SMALL) + 62
        note = ", ".join(_notes(distribution, self.bars))
        while self.length(note, SMALL) > WIDTH - MARGIN - x:
            note = note.rpartition(", ")[0]
        self.write(WIDTH - MARGIN, y, note, SMALL, "rs", FAINT)


def _notes(distribution: Distribution, bars: _Bars) -> list[str]:
    notes = {
        "first roll only": distribution.others,
        f"each bar spans {bars.width:,}": bars.width > bars.step,
        "rare extremes not drawn": bars.trimmed,
    }
    return [note for note, applies in notes.items() if applies]


def chart(distribution: Distribution) -> bytes:
    """A PNG. It holds figures alone: the built-in font could not spell every user's words."""
    canvas = _Canvas(_bars(distribution))
    canvas.heading(distribution)
    if not canvas.labelled:
        canvas.scale()
    canvas.columns()
    canvas.totals()
    canvas.footer(distribution)
    return canvas.png()


def alt_text(distribution: Distribution) -> str:
    """The summary in plain sentences, then every bar if they all fit."""
    lines = plain(distribution.summary()).replace(" · ", ", ").splitlines()
    text = "Bar chart. " + " ".join(line.rstrip(".") + "." for line in lines)
    if len(distribution.weights) <= _MAX_BARS:
        each = (f"{total}: {percent(chance)}" for total, chance in distribution.outcomes.items())
        full = f"{text} Chance of each total: {', '.join(each)}."
        if len(full) <= ALT_LIMIT:
            return full
    return clip(text, ALT_LIMIT)
