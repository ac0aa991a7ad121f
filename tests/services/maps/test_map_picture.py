"""A map's initials, words and picture."""

import asyncio
import io
import random
from types import SimpleNamespace

import pytest
from PIL import Image, ImageChops

from bot.engine.grid import Board, name_of
from bot.engine.mapping import read_squares
from bot.services.characters import pictures
from bot.services.reply import Figure, MapView
from bot.services.views import map_words
from bot.services.views.map_view import initials
from bot.text import size
from bot.ui import map_picture, maps
from tests.services.posts.test_portraits import BLUE, RED, SECOND_FRAME, flag, saved

KIRA = Figure(1, "Kira", "K", "party", 0, (1, 1))


def view(*figures, side=4, blocked=()):
    return MapView(1, side, side, (range(side),), (range(side),), blocked, figures)


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        ("Kira,Goblin,Goblin 2,Goblin 12", "K G1 G2 G12"),
        ("Kira,Kane,Kim", "Ki Ka Km"),
        ("Goblin,Goblin 2,Ghoul,Ghoul 2", "G1 G2 Gh1 Gh2"),
        ("élan,Кира,鬼,鬼 2,🐉,7", "E 1 2 3 4 5"),
    ],
)
def test_initials_tell_everyone_apart_in_any_script(names, labels):
    seats = [SimpleNamespace(id=n, name=name) for n, name in enumerate(names.split(","))]
    assert list(initials(seats).values()) == labels.split()


def test_blocked_areas_read_back_as_the_same_squares():
    board, rng = Board(width=30, height=9), random.Random(1)
    for count in (1, 30, 200, 270):
        squares = tuple(rng.sample(list(board.squares()), count))
        assert read_squares(board, ", ".join(map_words.areas(squares))) == set(squares)
    assert map_words.areas(squares) == ("A1-AD9",)


@pytest.mark.parametrize("sides", [2, 40])
def test_alt_text_fits_and_the_key_has_it_all(sides):
    names = [f"{'🐉' * 37} {n}" for n in range(40)]
    figures = [
        Figure(n, name, f"G{n}", names[n % sides], n % sides, (n, 39), up=n == 7)
        for n, name in enumerate(names)
    ]
    chequered = tuple((x, y) for x in range(40) for y in range(39) if (x + y) % 2)
    crowd = view(*figures, side=40, blocked=chequered)
    text, key = map_words.alt_text(crowd), "\n".join(map_words.key_card(crowd).lines)
    assert size(text) <= 1024 and "Up: G7." in text and "Blocked: A2, A4" in text
    assert all(f"{each.label} on {name_of(each.at)}" in text for each in figures)
    assert all(name in key for name in names) and key.endswith("AN39.")


def test_every_state_looks_different_in_grey_on_a_phone():
    def seen(shown):
        image = Image.open(io.BytesIO(map_picture.draw(shown, None, {})))
        return image.convert("L").resize((390, 390))

    states = [{}, {"up": True}, {"fallen": True}, {"unseen": True}]
    states += [{"style": style} for style in range(1, 6)]
    views = [view(KIRA._replace(**state), side=12) for state in states]
    views += [view(KIRA._replace(fallen=True), KIRA, side=12), view(side=12, blocked=((1, 1),))]
    images = [seen(each) for each in [*views, view(side=12)]]
    for n, one in enumerate(images):
        for other in images[:n]:
            assert sum(ImageChops.difference(one, other).histogram()[60:]) >= 30


def test_a_background_is_upright_flat_and_small():
    def made(image, format, **options):
        return Image.open(io.BytesIO(pictures.background(saved(image, format, **options))))

    exif = Image.Exif()
    exif[0x0112] = 6  # A quarter turn clockwise.
    turned = made(flag(), "JPEG", exif=exif)
    assert turned.size == (200, 400) and not turned.getexif()
    assert turned.getpixel((99, 350)) == pytest.approx(BLUE, abs=12)
    assert made(flag(), "GIF", **SECOND_FRAME).getpixel((9, 9)) == pytest.approx(RED, abs=12)
    assert made(Image.new("LA", (1, 1)), "PNG").getpixel((0, 0)) == (128, 128, 128)
    noise = Image.frombytes("RGB", (1400, 1400), random.Random(1).randbytes(3 * 1400**2))
    assert len(pictures.background(saved(noise, "JPEG"))) <= 300 * 1024


async def test_a_burst_of_one_users_pictures_does_not_hold_up_anothers():
    picture, order = maps.Picture(view(KIRA), None, {}), []

    async def ask(user):
        assert await picture.draw(user)
        order.append(user)

    await asyncio.gather(*map(ask, [1, 1, 1, 1, 2]))
    assert order == [1, 2, 1, 1, 1]
