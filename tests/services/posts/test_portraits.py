"""Portraits, from pictures as phones and editors save them."""

import base64
import io
import json
import random
import struct
import zlib

import pytest
from PIL import Image

from bot.errors import Refusal
from bot.services.characters import pictures

RED, BLUE = (200, 30, 30), (30, 30, 200)


def saved(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def flag(mode="RGB"):
    """Red on the left and blue on the right."""
    image = Image.new("RGB", (400, 200), RED)
    image.paste(BLUE, (200, 0, 400, 200))
    return image.convert(mode, dither=Image.Dither.NONE, palette=Image.Palette.ADAPTIVE)


def shrunk(data):
    return Image.open(io.BytesIO(pictures.shrink(data)))


def claiming(width, height):
    png = saved(flag(), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


SECOND_FRAME = {"save_all": True, "append_images": [Image.new("RGB", (400, 200))]}


@pytest.mark.parametrize(
    "data",
    [
        saved(flag(), "JPEG", progressive=True),
        saved(flag(), "JPEG") + b"\0\0\0\x18ftypmp42 a motion photo's video",
        saved(flag(), "JPEG", exif=b"Exif\0\0broken", icc_profile=b"broken"),
        saved(flag("CMYK"), "JPEG"),
        saved(flag("P"), "PNG", transparency=200),
        *(saved(flag(), format, **SECOND_FRAME) for format in ("MPO", "GIF", "WEBP", "PNG")),
    ],
    ids=range(9),
)
def test_every_form_keeps_its_colours_and_first_frame(data):
    image = shrunk(data).convert("RGB")
    assert image.size == (256, 128)
    assert image.getpixel((20, 60)) == pytest.approx(RED, abs=12)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_picture_is_turned_upright_and_loses_its_metadata(format):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Maker"  # A quarter turn clockwise.
    data = pictures.shrink(saved(flag(), format, exif=exif))
    image = Image.open(io.BytesIO(data))
    assert image.size == (128, 256) and image.getpixel((60, 20)) == pytest.approx(RED, abs=12)
    assert b"Maker" not in data and not image.getexif()


def test_deep_greys_transparency_and_noise():
    grey = shrunk(saved(Image.new("I;16", (8, 8), 0x8000), "PNG"))
    assert grey.getpixel((4, 4)) == pytest.approx((128, 128, 128), abs=3)
    assert shrunk(saved(Image.new("LA", (8, 8)), "PNG")).getpixel((4, 4))[3] == 0
    noise = Image.frombytes("RGBA", (256, 256), random.Random(1).randbytes(4 << 16))
    assert len(pictures.shrink(saved(noise, "PNG"))) <= 12 * 1024


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a picture"),
        (saved(flag(), "BMP"), "not a picture"),
        (b"\0\0\0\x18ftypheic" + bytes(40), "HEIC"),
        (saved(flag(), "JPEG")[:900], "damaged"),
        (claiming(5000, 5000), "too many pixels"),
        (claiming(60_000, 60_000), "too many pixels"),
        (bytes(11 << 20), "over 10 MB"),
    ],
    ids=range(7),
)
def test_a_bad_picture_is_refused_by_its_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        pictures.shrink(data)


async def test_a_portrait_is_shown_exported_imported_and_removed(table):
    path = table.attach("photo.png", saved(flag(), "JPEG"))
    await table.run("gm: /campaign start name:C system:freeform", "ana: /freeform create name:Kira")
    assert (await table.run(f"bo: /sheet portrait file:{path} character:Kira")).refused
    image = (await table.run(f"ana: /sheet portrait file:{path}")).files["portrait.webp"]
    for line in ("ana: /sheet show", "ana: /say Hi"):
        out = await table.run(line)
        assert out.files == {"portrait.webp": image}
        assert "portrait.webp" in out.messages[-1].message.embeds[0]["thumbnail"]["url"]
    await table.run("ana: [Edit]", "ana: form Text:Ho")
    assert [name for name, _ in table.history()[-1].files] == ["portrait.webp"]
    await table.run("ana: [Delete]")
    assert not any(post.files for post in table.history() if not post.private)
    [mine] = (await table.run("ana: /privacy export")).files.values()
    assert base64.b64decode(json.loads(mine)["portraits"][0]["webp"]) == image

    file = table.attach("c.json", (await table.run("gm: /campaign export")).files["c.json"])
    await table.run("server other", f"gm: /campaign import file:{file}", "ana: /sheet accept")
    assert "portrait.webp" in (await table.run("ana: /say Hi")).files
    await table.run("ana: /sheet portrait remove:True")
    assert not (await table.run("ana: /say Hi")).files

    sheet = {"system": "freeform", "name": "Bad", "portrait": base64.b64encode(b"no").decode()}
    out = await table.run(f"bo: /sheet import file:{table.attach('s.json', json.dumps(sheet))}")
    assert out.refused and "`portrait`: That file is not a picture" in out.private


async def test_a_game_for_adults_takes_no_portrait_and_no_gms_words(table):
    path = table.attach("photo.png", saved(flag(), "PNG"))
    await table.run(
        "in den adult",
        "gm: /settings system name:enferia enabled:True",
        "gm: /campaign start name:C system:enferia",
        "ana: /sheet create name:Vex system:enferia adult:True",
    )
    assert "no portraits" in (await table.run(f"ana: /sheet portrait file:{path}")).private
    assert "Only their own player" in (await table.run("gm: /say text:Hm as:Vex")).private
    [data] = (await table.run("ana: /sheet export")).files.values()
    sheet = json.loads(data) | {"portrait": base64.b64encode(path.read_bytes()).decode()}
    file = table.attach("s.json", json.dumps(sheet))
    assert "no portraits" in (await table.run(f"bo: /sheet import file:{file} adult:True")).private
