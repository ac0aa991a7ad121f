"""`/map`, its panel, its backgrounds and its place in the tracker."""

import base64
import io
import json

from PIL import Image

from bot.storage import backgrounds
from bot.ui import map_picture
from bot.ui.trackers import Trackers
from tests.kit.setups import done, fight, refused
from tests.services.posts.test_portraits import claiming, flag, saved
from tests.storage.samples import dump


def alt(out):
    (text,) = [text for post in out.messages for text in post.alt_texts]
    return text


def tracker(table):
    (post,) = table.pinned()
    return post


def uploaded(table):
    return [file["id"] for file in tracker(table).message.attachments]


def tint(png):
    """Of the first square, which is empty."""
    red, _, blue = Image.open(io.BytesIO(png)).convert("RGB").getpixel((80, 80))
    return "red" if red > blue + 40 else "blue" if blue > red + 40 else "none"


async def stored(table):
    return (await dump(table.bot.services.database))["backgrounds"]


async def test_each_change_is_the_gms_and_is_undone_alone(table):
    await fight(table)
    await refused(table, "ana: /map show", "no map")
    changes = {
        "set size:12x8": "to L8",
        "block squares:B2-C3, H1": "Blocked: B2-C3, H1.",
        "block squares:C2-C3 remove:true": "Blocked: B2-B3, H1.",
        "place character:Kira at:e5": "Kira on E5",
        "place character:foes at:F7": "Ogre on F7",
        "place character:Bram, Ogre at:J2": "Bram on J2",
        "place character:all at:ends": "Kira on A4",
        "allow character:Kira": "Up: Kira.",
        "set size:12x8 enforce:false": "Up: Kira.",
    }
    seen = []
    for change, words in changes.items():
        await refused(table, f"ana: /map {change}", "Only")
        seen.append(alt(await done(table, f"dm: /map {change}")))
        assert words in seen[-1] and tracker(table).alt_texts == (seen[-1],)
    assert "The GM judges speed and reach" in tracker(table).text
    out = await done(table, "dm: /map clear")
    assert not (out.files or tracker(table).files or "Map" in out.buttons)
    for earlier in reversed(seen):
        await done(table, "dm: /encounter undo")
        assert tracker(table).alt_texts == (earlier,)
    await done(table, "dm: /encounter undo")
    assert not tracker(table).files and "map" not in tracker(table).text


async def test_bad_input_and_autocomplete(table):
    await fight(table)
    await refused(table, "dm: /map place character:Kira at:A1", "no map")
    await refused(table, "dm: /map set size:41x2", "2 to 40")
    await done(table, "dm: /map set size:4x4\ndm: /map block squares:B1")
    for line, words in {
        "place character:Kira at:E1": "off the map",
        "place character:Kira at:B1": "blocked",
        "place character:Kira at:off": "Only a hidden NPC",
        "place character:, at:C1": "no character",
        "block squares:B1": "already",
        "block squares:C1 remove:true": "Nothing there",
        "block squares:A1-D4": "no free square",
        "set size:4x4 remove_image:true": "no background",
    }.items():
        await refused(table, f"dm: /map {line}", words)
    assert await table.complete("dm", "map place", "at", "b") == ["B2", "B3", "B4"]
    assert await table.complete("dm", "map block", "squares", remove=True) == ["all", "B1"]
    assert (await table.complete("dm", "map set", "size"))[0] == "4x4 · as it is"
    assert await table.complete("dm", "map allow", "character", "Kira, f") == [
        "Kira, foes · the side"
    ]


async def test_the_gm_does_it_all_by_tapping(table):
    await fight(table)

    async def tap(*steps):
        lines = [f"dm: {step}" if step.startswith("form") else f"dm: [{step}]" for step in steps]
        return (await table.run(*lines)).last

    await table.run("dm: /menu")
    assert "to H8" in alt(await tap("Map…", "8x8", "Do it"))
    assert "D1-D3" in alt(await tap("Map", "Block squares…", "form Squares:D1-D3"))
    assert "Blocked" not in alt(await tap("Map", "Unblock squares…", "all", "Do it"))
    out = await tap("Map", "Place…", "Kira", "Something else…", "form Square:C3", "Do it")
    assert "Kira on C3" in alt(out)
    assert "ignore distance" in (await tap("Map", "Allow a move…", "party", "Do it")).public
    assert all(each.startswith("Move ") for each in (await table.run("ana: [Map]")).buttons)
    await table.run("dm: /menu")
    assert "puts the map away" in (await tap("Map…", "Put the map away…", "Do it")).public


async def test_a_game_without_maps_offers_none(table):
    await table.run(
        "in den adult",
        "gm: /settings system name:enferia enabled:True",
        "gm: /encounter start system:enferia",
    )
    for line in ("set size:8x8", "show"):
        await refused(table, f"gm: /map {line}", "without a map")
    assert "Map…" not in (await table.run("gm: /menu")).buttons


async def test_the_unseen_and_a_hidden_npcs_portrait_are_for_the_gm_alone(table):
    async def picture(user, more=""):
        return (await table.run(f"{user}: /map show {more}")).files["map.png"]

    await fight(table)
    await table.run("dm: /map set size:8x8", "dm: /freeform create name:Lurker npc:true")
    before = await picture("ana")
    await table.run("dm: /encounter add character:Lurker hidden:true initiative:1")
    assert await picture("ana") == before == await picture("dm", "public:true")
    out = await table.run("ana: /map show")
    assert "Lurker" not in out.text + alt(out) + tracker(table).text + tracker(table).alt_texts[0]
    assert "(unseen)" in alt(await table.run("dm: /map show"))
    assert "Lurker on D2" in alt(await done(table, "dm: /map place character:Lurker at:D2"))
    placed, for_gm = await picture("ana"), await picture("dm")
    path = table.attach("face.png", saved(flag(), "PNG"))
    await table.run(f"dm: /sheet portrait file:{path} character:Lurker")
    assert await picture("ana") == placed and await picture("dm") != for_gm
    await done(table, "dm: /map place character:Lurker at:off")
    assert await picture("ana") == before
    await table.run(f"dm: /sheet portrait file:{path} character:Ogre")
    assert await picture("ana") != before


async def test_the_tracker_uploads_only_a_picture_that_differs(table):
    await fight(table)
    await done(table, "dm: /map set size:8x8")
    first = uploaded(table)
    hurt = "ana: /freeform change value:hp amount:-1 target:Ogre"
    await table.run(hurt, "restart", hurt)
    assert "28/30" in tracker(table).text and uploaded(table) == first and len(first) == 1
    await table.run("restart", "ana: [Pass]")
    assert "Up: Bram" in tracker(table).alt_texts[0] and len(uploaded(table)) == 1
    table.deny("bot", attach_files=True)
    out = await done(table, "dm: /map place character:Ogre at:C3")
    assert not out.files and "Attach Files" in out.public and "`O` **Ogre** on C3" in out.public
    assert not uploaded(table) and "`O` on C3" in tracker(table).text
    table.deny("bot")
    await table.run("bo: [Pass]")
    assert uploaded(table)
    await table.run("restart", "dm: /map clear")
    assert not uploaded(table)


async def test_a_large_map_is_cut_down_and_can_be_seen_whole(table):
    await fight(table)
    await done(table, "dm: /map set size:40x40")
    out = await table.run("ana: [Map]")
    assert "columns A to J and AE to AN, rows 15 to 26" in out.private
    assert "The picture shows" not in (await table.run("ana: [Whole map]")).private
    assert out.buttons[-3:] == ["Around Kira", "Around Ogre", "Whole map"]
    assert "columns AC to AN, rows 14 to 25" in (await table.run("ana: [Around Ogre]")).private


async def test_a_step_is_announced_even_if_drawing_fails(table, monkeypatch):
    await fight(table)
    monkeypatch.setattr(map_picture, "draw", lambda *_: 1 / 0)
    with table.expect_errors():
        out = await table.run("dm: /map set size:8x8")
    assert "8 by 8" in out.public and not out.files and "8 by 8" in tracker(table).text


async def test_a_background_survives_undo_and_is_its_uploaders(table, monkeypatch):
    async def shown():
        return tint((await table.run("ana: /map show")).files["map.png"])

    monkeypatch.setattr(backgrounds, "MOST_OF_ENCOUNTER", 2)
    monkeypatch.setattr(backgrounds, "MOST_OF_ENDED", 1)
    await fight(table)
    red = table.attach("red.jpg", saved(flag("CMYK"), "JPEG"))
    blue = table.attach("blue.png", saved(flag().rotate(180), "PNG"))
    bomb = table.attach("bomb.png", claiming(60_000, 60_000))
    await refused(table, f"ana: /map set size:8x8 image:{red}", "Only")
    await refused(table, f"dm: /map set size:8x8 image:{bomb}", "too many pixels")
    await refused(table, "ana: /map show", "no map")
    for path in (blue, red, blue):
        await done(table, f"dm: /map set size:8x8 image:{path}")
    assert await shown() == "blue" and len(await stored(table)) == 2
    await done(table, "dm: /map set size:8x8 remove_image:true")
    assert await shown() == "none"
    await table.run("dm: /encounter undo", "restart", "dm: /encounter undo")
    assert await shown() == "red" == tint(tracker(table).files[0][1])
    await table.run("dm: /encounter undo")
    assert await shown() == "none"
    await table.run("dm: /encounter end", "dm: /encounter start system:freeform")
    await table.run("ana: /encounter join", f"dm: /map set size:8x8 image:{red}")
    (mine,) = (await table.run("dm: /privacy export")).files.values()
    images = [base64.b64decode(each["jpeg"]) for each in json.loads(mine)["map_backgrounds"]]
    assert [Image.open(io.BytesIO(each)).size for each in images] == [(400, 200)] * 2
    await table.run("dm: /privacy delete confirm:true")
    assert not await stored(table) and await shown() == "none"


async def test_changes_made_while_the_tracker_is_drawn_end_in_the_last_picture(table):
    await fight(table)
    table.bot.trackers = Trackers(table.bot, table.bot.services, interval=30)
    await table.run("dm: /map set size:8x8", "dm: /map place character:Kira at:C3")
    await table.run("dm: /map block squares:D1", "wait 2m")
    (text,) = tracker(table).alt_texts
    assert "Kira on C3" in text and "Blocked: D1" in text and len(uploaded(table)) == 1
