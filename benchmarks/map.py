"""Drawing the largest map. Run with `python -m benchmarks.map [FOLDER]`, which keeps the PNGs."""

import io
import random
import statistics
import sys
import time
from pathlib import Path

from PIL import Image

from bot.services.characters import pictures
from bot.services.reply import Figure, MapView
from bot.services.views.map_words import alt_text
from bot.ui import map_picture

TARGET_MS = 100
COMBATANTS = 40
RUNS = 9


def busy(side, seed):
    """Coloured blotches under fine grain, which is the worst for both eye and encoder."""
    rng = random.Random(seed)
    coarse, fine = (Image.frombytes("RGB", (n, n), rng.randbytes(3 * n * n)) for n in (24, side))
    file = io.BytesIO()
    Image.blend(coarse.resize((side, side)), fine, 0.25).save(file, "JPEG", quality=90)
    return file.getvalue()


def crowd(width, height):
    rng = random.Random(1)
    squares = rng.sample([(x, y) for x in range(width) for y in range(height)], width * height)
    figures = []
    for n, square in enumerate(squares[:COMBATANTS]):
        side = 0 if n < 14 else 1 if n < 34 else n - 32
        label = "KBCDEFHJLMNPRS"[n] if n < 14 else f"G{n - 13}" if n < 34 else f"W{n - 33}"
        at = squares[15] if n == 39 else square
        state = {"up": n in (2, 20), "fallen": n in (5, 25, 39), "portrait_of": n + 1}
        figures.append(Figure(n + 1, f"Combatant {n}", label, f"side {side}", side, at, **state))
    blocked = tuple(squares[COMBATANTS:][: width * height // 10])
    return MapView(1, width, height, (range(width),), (range(height),), blocked, tuple(figures))


def timed(view, background, faces):
    """In processor time, with nothing cached from an earlier drawing."""
    for each in vars(map_picture).values():
        if hasattr(each, "cache_clear"):
            each.cache_clear()
    start = time.process_time()
    png = map_picture.draw(view, background, faces)
    alt_text(view)
    return (time.process_time() - start) * 1e3, png


def main():
    background = pictures.background(busy(2000, 0))
    faces = {n + 1: pictures.shrink(busy(256, n)) for n in range(COMBATANTS)}
    print(f"{COMBATANTS} combatants. Portraits are drawn up to 14 squares across.")
    print(f"{'map':6} {'images':11} {'median ms':>9} {'worst ms':>9} {'KB':>5}")
    cases = {"none": (None, {}), "background": (background, {}), "both": (background, faces)}
    slow = False
    for width, height in ((40, 40), (20, 20), (12, 8)):
        for name, images in cases.items():
            runs = [timed(crowd(width, height), *images) for _ in range(RUNS)]
            times, png, size = [ms for ms, _ in runs], runs[0][1], f"{width}x{height}"
            median = statistics.median(times)
            print(f"{size:6} {name:11} {median:9.1f} {max(times):9.1f} {len(png) >> 10:5}")
            slow |= width == 40 and median >= TARGET_MS
            for folder in sys.argv[1:]:
                Path(folder).mkdir(parents=True, exist_ok=True)
                (Path(folder) / f"map_{size}_{name}.png").write_bytes(png)
    if slow:
        raise SystemExit(f"The largest map takes over {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
