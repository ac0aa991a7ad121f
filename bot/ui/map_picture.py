"""A map as a PNG that can be read on a phone, and without colour vision."""

import io
from collections.abc import Mapping
from functools import lru_cache
from itertools import product

from PIL import Image, ImageDraw, ImageFont, ImageOps

from bot.engine.grid import Square, column_name, distance
from bot.services.reply import Figure, MapView

# A phone shows about two fifths of this.
_SPAN, _LARGEST_SQUARE = 920, 120
_LEFT, _TOP, _EDGE, _GAP = 66, 58, 24, 44
_AXIS_TEXT = 30
_LEGIBLE_TOKEN = 44
_MOST_ACROSS_WITH_FACES = 14
_SMOOTH = 3
_DIMMED = [value * 9 // 20 + 20 for value in range(256)] * 3

_PANEL, _FLOOR, _LINE, _LINE_ON_IMAGE = "#14161c", "#2b2f3c", "#565c72", "#9298ab"
_WALL, _HATCH, _FALLEN = "#07080a", "#aab0c0", "#3c404c"
_WHITE, _BLACK, _FAINT, _UP = "#ffffff", "#000000", "#c0c5d4", "#ffe433"
# Fill and ink. Light and dark alternate, so that sides differ in grey too.
_COLOURS = (
    ("#9fd8ff", _BLACK),
    ("#b03400", _WHITE),
    ("#b9f0b0", _BLACK),
    ("#6a35b8", _WHITE),
    ("#ffc9e3", _BLACK),
    ("#00665c", _WHITE),
    ("#f0d9a0", _BLACK),
)
# In the order of `map_words.SIGNS`. Points are blunt, to leave room for the initials.
_SHAPES: tuple[tuple[tuple[float, float], ...], ...] = (
    (),
    ((0.04, 0.04), (0.96, 0.04), (0.96, 0.96), (0.04, 0.96)),
    ((0.5, -0.08), (1.08, 0.5), (0.5, 1.08), (-0.08, 0.5)),
    ((0.5, -0.15), (1.08, 0.95), (-0.08, 0.95)),
    ((-0.08, 0.05), (1.08, 0.05), (0.5, 1.15)),
    ((0.5, 0), (0.95, 0.25), (0.95, 0.75), (0.5, 1), (0.05, 0.75), (0.05, 0.25)),
)
_ROOM = {2: (0.66, 0.55, 0), 3: (0.62, 0.5, 0.19), 4: (0.62, 0.5, -0.19)}
"""In the pointed shapes: the initials' width, height and shift downwards."""
_font = lru_cache(maxsize=64)(ImageFont.load_default)


def has_faces(view: MapView) -> bool:
    """On smaller squares a portrait cannot be made out."""
    return view.across <= _MOST_ACROSS_WITH_FACES


def draw(view: MapView, background: bytes | None, faces: Mapping[int, bytes]) -> bytes:
    canvas = _Canvas(view)
    canvas.floor(background)
    canvas.walls()
    canvas.axes()
    canvas.figures(faces if has_faces(view) else {})
    png = io.BytesIO()
    # With a palette it is a third of the bytes, and of the time.
    canvas.image.quantize(256, Image.Quantize.FASTOCTREE).save(png, "PNG", compress_level=1)
    return png.getvalue()


def _offsets(runs: tuple[range, ...], start: int, side: int) -> dict[int, int]:
    places = [(place, number) for number, run in enumerate(runs) for place in run]
    return {place: start + n * side + gaps * _GAP for n, (place, gaps) in enumerate(places)}


class _Canvas:
    def __init__(self, view: MapView) -> None:
        self.view = view
        self.side = side = min(_LARGEST_SQUARE, _SPAN // view.across)
        self.xs, self.ys = _offsets(view.columns, _LEFT, side), _offsets(view.rows, _TOP, side)
        size = max(self.xs.values()) + side + _EDGE, max(self.ys.values()) + side + _EDGE
        self.image = Image.new("RGB", size, _PANEL)
        self.pen = ImageDraw.Draw(self.image)

    def shows(self, square: Square) -> bool:
        return square[0] in self.xs and square[1] in self.ys

    def stamp(self, mask: Image.Image, x: float, y: float, colour: str) -> None:
        self.image.paste(colour, (round(x - mask.width / 2), round(y - mask.height / 2)), mask)

    def floor(self, background: bytes | None) -> None:
        view, side = self.view, self.side
        photo = Image.open(io.BytesIO(background)) if background else None
        for columns, rows in product(view.columns, view.rows):
            left, top = self.xs[columns.start], self.ys[rows.start]
            wide, tall = len(columns) * side, len(rows) * side
            if photo is None:
                self.pen.rectangle((left, top, left + wide, top + tall), _FLOOR)
            else:
                x0, x1 = (photo.width * n / view.width for n in (columns.start, columns.stop))
                y0, y1 = (photo.height * n / view.height for n in (rows.start, rows.stop))
                part = photo.resize((wide, tall), Image.Resampling.BILINEAR, (x0, y0, x1, y1))
                self.image.paste(part.point(_DIMMED), (left, top))
            colour, width = _LINE if photo is None else _LINE_ON_IMAGE, 2 if side > 30 else 1
            for x in range(left, left + wide + 1, side):
                self.pen.line((x, top, x, top + tall), colour, width)
            for y in range(top, top + tall + 1, side):
                self.pen.line((left, y, left + wide, y), colour, width)

    def walls(self) -> None:
        tile = _wall(self.side)
        for x, y in filter(self.shows, self.view.blocked):
            self.image.paste(tile, (self.xs[x], self.ys[y]))

    def axes(self) -> None:
        """On small squares every other one is named. A cut says how much it leaves out."""
        view, half, width = self.view, self.side / 2, self.image.width
        step = 1 if self.side >= _AXIS_TEXT else 2
        for x in (x for run in view.columns for x in run[::step]):
            name = _fitted(column_name(x), _AXIS_TEXT, step * self.side - 8)
            self.stamp(name, self.xs[x] + half, _EDGE, _WHITE)
        for y in (y for run in view.rows for y in run[::step]):
            self.stamp(_text(str(y + 1), _AXIS_TEXT), _EDGE, self.ys[y] + half, _WHITE)
        if len(view.columns) > 1:
            before, after = view.columns
            words = _text(f"{after.start - before.stop} columns not shown", _AXIS_TEXT)
            upright = words.transpose(Image.Transpose.ROTATE_90)
            self.stamp(upright, self.xs[after.start] - _GAP / 2, self.image.height / 2, _FAINT)
        if len(view.rows) > 1:
            before, after = view.rows
            words = _text(f"{after.start - before.stop} rows not shown", _AXIS_TEXT)
            self.stamp(words, width / 2, self.ys[after.start] - _GAP / 2, _FAINT)

    def figures(self, faces: Mapping[int, bytes]) -> None:
        """One to a square, and a mark in its corner for any other who is there."""
        squares: dict[Square, list[Figure]] = {}
        for figure in sorted(self.view.figures, key=lambda each: (each.fallen, each.unseen)):
            if self.shows(figure.at):
                squares.setdefault(figure.at, []).append(figure)
        tokens = []
        for square, there in squares.items():
            # On small squares, a token grows where it has no neighbour.
            room = min((distance(square, other) for other in squares if other != square), default=2)
            size = max(self.side, min(_LEGIBLE_TOKEN, room * self.side))
            x, y = self.xs[square[0]] + self.side / 2, self.ys[square[1]] + self.side / 2
            tokens.append((there, x, y, size))
        for there, x, y, size in tokens:
            if any(each.up for each in there):
                # Black inside, or in grey a light circle would merge with it into a square.
                for reach, colour in ((size / 2 + 12, _UP), (size / 2 + 2, _BLACK)):
                    self.pen.rectangle((x - reach, y - reach, x + reach, y + reach), colour)
        for (first, *others), x, y, size in tokens:
            self._token(first, x, y, size, faces.get(first.portrait_of or 0))
            if others:
                small = size * 2 // 5
                x, y = x + (size - small) / 2, y - (size - small) / 2
                self.stamp(_shape(1, small, 0), x, y, _BLACK)
                mark = _cross(small) if others[0].fallen else _text("?", small)
                self.stamp(mark, x, y, _WHITE)

    def _token(self, figure: Figure, x: float, y: float, size: int, face: bytes | None) -> None:
        shape, rim = figure.style % len(_SHAPES), max(1, size // 22)
        fill, ink = _COLOURS[figure.style % len(_COLOURS)]
        self.stamp(_shape(shape, size, 0), x, y, _BLACK)
        if figure.fallen or figure.unseen:
            self.stamp(_shape(shape, size, rim), x, y, _FAINT if figure.fallen else fill)
            self.stamp(_shape(shape, size, 2 * rim), x, y, _FALLEN if figure.fallen else _BLACK)
            sign = _cross(size * 3 // 5) if figure.fallen else _text("?", size * 3 // 5)
            self.stamp(sign, x, y - size / 8, _WHITE)
            self._tag(figure.label, x, y, size, _BLACK, _WHITE)
            return
        self.stamp(_shape(shape, size, rim), x, y, _WHITE if ink == _WHITE else fill)
        self.stamp(_shape(shape, size, 2 * rim if size > 30 else rim + 1), x, y, fill)
        if face is None:
            wide, tall, down = _ROOM.get(shape, (0.8, 0.7, 0))
            text = _fitted(figure.label, int(size * tall), int(size * wide))
            self.stamp(text, x, y + size * down, ink)
            return
        mask = _shape(shape, size, 3 * rim)
        portrait = _face(face, mask.width, fill)
        self.image.paste(portrait, (round(x - mask.width / 2), round(y - mask.width / 2)), mask)
        self._tag(figure.label, x, y, size, fill, ink)

    def _tag(self, label: str, x: float, y: float, size: int, fill: str, ink: str) -> None:
        text = _fitted(label, max(size * 2 // 5, 20), size)
        wide, tall = text.width / 2 + 3, text.height / 2 + 2
        y += size / 2 - tall
        self.pen.rectangle((x - wide, y - tall, x + wide, y + tall), fill)
        self.stamp(text, x, y, ink)


@lru_cache(maxsize=1024)
def _text(text: str, size: int) -> Image.Image:
    """A mask. It is stamped twice, since the font has no bold."""
    font, weight = _font(size), max(1, size // 24)
    left, top, right, bottom = map(int, font.getbbox(text))
    mask = Image.new("L", (right - left + weight, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font)
    mask.paste(255, (weight, 0), mask.copy())
    return mask


def _fitted(text: str, size: int, width: int) -> Image.Image:
    """Narrowed rather than made smaller, which keeps it easier to read."""
    mask = _text(text, size)
    return mask.resize((width, mask.height)) if mask.width > width else mask


@lru_cache(maxsize=256)
def _shape(shape: int, size: int, inset: int) -> Image.Image:
    """A mask, with room around it for points that pass the square."""
    whole, inner = (size + size // 3) * _SMOOTH, (size - 2 * inset) * _SMOOTH
    start = (whole - inner) / 2
    mask = Image.new("L", (whole, whole))
    if points := _SHAPES[shape]:
        corners = [(start + x * inner, start + y * inner) for x, y in points]
        ImageDraw.Draw(mask).polygon(corners, 255)
    else:
        ImageDraw.Draw(mask).ellipse((start, start, start + inner, start + inner), 255)
    return mask.reduce(_SMOOTH)


@lru_cache(maxsize=32)
def _cross(size: int) -> Image.Image:
    whole = size * _SMOOTH
    mask, near, far = Image.new("L", (whole, whole)), whole // 5, whole * 4 // 5
    for line in ((near, near, far, far), (near, far, far, near)):
        ImageDraw.Draw(mask).line(line, 255, whole // 6)
    return mask.reduce(_SMOOTH)


@lru_cache(maxsize=32)
def _wall(side: int) -> Image.Image:
    whole = side * _SMOOTH
    tile, stripes = Image.new("RGB", (whole, whole), _WALL), max(2, side // 20)
    for n in range(2 * stripes + 1):
        at = n * whole / stripes
        ImageDraw.Draw(tile).line((at + 9, -9, -9, at + 9), _HATCH, 3 * _SMOOTH)
    return tile.reduce(_SMOOTH)


@lru_cache(maxsize=128)
def _face(webp: bytes, size: int, behind: str) -> Image.Image:
    """For a mask of that size, whose shape fills its middle three quarters."""
    inner = size * 3 // 4
    face = ImageOps.fit(Image.open(io.BytesIO(webp)), (inner, inner), Image.Resampling.BOX)
    whole, start = Image.new("RGB", (size, size), behind), (size - inner) // 2
    whole.paste(face, (start, start), face if face.mode == "RGBA" else None)
    return whole
