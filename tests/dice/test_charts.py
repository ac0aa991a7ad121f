import io
from itertools import groupby

import pytest
from PIL import Image, ImageColor

from bot.dice import odds
from bot.ui import charts
from bot.ui.charts import alt_text, chart

BLUE, ORANGE = ImageColor.getrgb(charts.BLUE), ImageColor.getrgb(charts.ORANGE)


def drawn(text):
    return Image.open(io.BytesIO(chart(odds(text))))


def test_bars_have_the_heights_and_colours_of_the_odds():
    image = drawn("2d3 vs 5")
    row = [(image.getpixel((x, charts._BASE - 1)), x) for x in range(image.width)]
    bars = [next(run) for colour, run in groupby(row, lambda p: p[0]) if colour in (BLUE, ORANGE)]
    assert [colour for colour, _ in bars] == [ORANGE] * 3 + [BLUE] * 2
    column = range(charts._TOP, image.height - 80)
    heights = [sum(image.getpixel((x, y)) == colour for y in column) for colour, x in bars]
    assert [3 * h / max(heights) for h in heights] == pytest.approx([1, 2, 3, 2, 1], abs=0.03)


@pytest.mark.parametrize(
    "text",
    [
        *("5", "0d6 vs 1", "4dF", "60d100", "1d6!", "-1d20*1d20", "200d20kh1", "1d20 vs 1d20"),
        *("1d2*499999999999", "1d6[火]; 1d4"),
        *("1d10000/10000*1d100", "1d2*400000000000+1d50"),
    ],
)
def test_any_shape_is_drawn_and_described(text):
    image = drawn(text)
    assert (image.format, image.mode) == ("PNG", "RGB")
    assert {BLUE, ORANGE} & {image.getpixel((x, charts._BASE - 1)) for x in range(image.width)}
    words = alt_text(odds(text))
    assert len(words) <= 1_024
    assert "**" not in words


def test_alt_text_gives_the_figures():
    words = alt_text(odds("2d6 vs 8"))
    assert all(figure in words for figure in ("success 41.7%", "Mean 7", "7: 16.7%", "12: 2.8%"))
