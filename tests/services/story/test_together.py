"""Posts, portraits, asked rolls, goods, clocks and the bestiary, where they meet."""

import base64
import io
import json
import re

from PIL import Image

from tests.kit.setups import done, refused
from tests.storage.samples import dump, everything_in

# `gm` manages the server, and is no GM of this campaign.
START = """
    dm: /campaign start name:Saga system:freeform
    dm: /campaign gm user:@co
    ana: /freeform create name:Kira values:hp=5/20
    bo: /freeform create name:Bram values:hp=20/20
    dm: /freeform create name:Wolf values:hp=3/9 watch=4 npc:true
    dm: /bestiary add Wolf
"""


async def start(table, script=START):
    table.grant("dm", manage_channels=True)
    assert "⛔" not in (await table.run(script)).text


def picture(table, colour):
    file = io.BytesIO()
    Image.new("RGB", (64, 64), colour).save(file, "PNG")
    return table.attach(f"{colour}.png", file.getvalue())


def colour_of(text):
    image = Image.open(io.BytesIO(base64.b64decode(text)))
    assert image.format == "WEBP"
    pixel = image.convert("RGB").getpixel((0, 0))
    return ("red", "green", "blue")[pixel.index(max(pixel))]


def faces(page):
    return sorted(map(colour_of, re.findall(r"data:image/webp;base64,([^)]+)", page)))


async def exported(table, user):
    files = (await table.run(f"{user}: /campaign export")).files
    return json.loads(files["saga.json"]), files["saga-story.html"].decode()


async def move(table, file, line="gm: /campaign import"):
    path = table.attach("moved.json", json.dumps(file))
    return await table.run("server other", f"{line} file:{path}")


async def test_posts_keep_their_faces_rolls_and_notes_on_the_page_and_in_a_file(table):
    await start(table)
    out = await table.run(f"""
        ana: /sheet portrait file:{picture(table, "red")}
        bo: /sheet portrait file:{picture(table, "green")}
        co: /sheet portrait file:{picture(table, "blue")} character:Wolf
        bo: /rest
        dm: /encounter start
        ana: /encounter join
        dice 17
        ana: /say text:I leap [[1d20]] feet
        dice 13
        ana: /say text:Regretted [[1d20]]
        ana: [Delete]
        dm: /say text:Forward as:Kira
        dice 5
        co: /say text:Grr [[1d20+watch]] as:Wolf to:Bram
    """)
    assert "⛔" not in out.text
    recap = (await table.run("cy: /recap")).plain
    (file, page), (_, players) = await exported(table, "dm"), await exported(table, "cy")
    for text in (recap, re.sub("<.*?>", "", players)):
        assert "I leap 17" in text and "Regretted" not in text and "Roll #2: 13" in text
        assert "This post was deleted" in text and text.count("The GM speaks for Kira") == 1
    assert faces(page) == ["blue", "red"] and faces(players) == ["red"]
    assert colour_of(file["bestiary"][0]["portrait"]) == "blue"

    pack = [file["bestiary"][0] | {"name": f"Wolf {n}"} for n in range(101)]
    assert "over 100 portraits" in (await move(table, file | {"bestiary": pack})).private
    await move(table, file)
    recap = (await table.run("cy: /recap")).plain
    assert "The GM speaks for Kira" in recap and "Roll #2: 13" in recap
    again, page = await exported(table, "gm")
    assert again["story"] == file["story"] and not faces(page)
    assert colour_of(again["bestiary"][0]["portrait"]) == "blue"
    rows = (await dump(table.bot.services.database))["story"]
    keys = {key for row in rows if row["guild_id"] == table.server.id for key in row["data"]}
    assert keys == {"imported", "rolls", "note"}


async def test_the_page_of_a_game_for_adults_shows_no_portrait(table):
    out = await table.run(f"""
        ana: /freeform create name:Kira
        ana: /sheet portrait file:{picture(table, "red")}
        in arena adult
        gm: /settings system name:enferia enabled:true
        gm: /campaign start name:Saga system:enferia
        ana: /say text:Hello as:Kira
    """)
    assert "⛔" not in out.text
    _, page = await exported(table, "gm")
    assert "Hello" in page and not faces(page)


async def test_any_gm_deals_speaks_and_rolls_with_a_bestiary_sheet(table):
    await start(table)
    out = await table.run("""
        co: /award what:fang amount:3 who:Wol
        co: /inventory character:Wolf
        co: /rest who:Wolf
    """)
    assert not out.public and "Wolf: fang ×3" in out.plain and "hp 9/9" in out.plain
    out = await table.run("""
        dm: /give what:fang to:Kira amount:2 from:Wolf
        dice 10
        co: /say text:Grr [[1d20+watch]] as:Wolf
        co: /ask check:1d20 who:Kira, Wolf against:12
        dice 15
        co: [Roll]
        dice 2
        ana: [Roll]
    """)
    assert "⛔" not in out.text
    assert "Grr 14" in out.plain and "Voiced by the GM" in out.public
    assert "1 of 2 made it" in out.plain and "speaks for" not in out.text
    assert "@-" not in out.text and set(out.pings) <= {"ana", "co", "dm"}
    offered = [("inventory", "character"), ("give", "from"), ("say", "as"), ("ask", "who")]
    for user in ("co", "gm", "ana"):
        for command, option in offered:
            names = await table.complete(user, command, option, "Wo")
            assert any("Wolf" in name for name in names) == (user == "co"), (user, command)
    for line in ("inventory character:Wolf", "award what:x amount:1 who:Wolf", "rest who:Wolf"):
        await refused(table, f"gm: /{line}", "no character called")
    await refused(table, "gm: /sheet undo character:Kira", "own GMs")
    file, _ = await exported(table, "co")
    assert file["bestiary"][0]["goods"] == {"fang": 1}


async def test_a_tactile_beast_keeps_its_possessions_once(table):
    await start(
        table,
        """
        dm: /campaign start name:Saga system:tactile
        dm: /campaign gm user:@co
        dm: /tactile create name:Troll npc:true
        dm: /tactile item name:club as:Troll
        dm: /bestiary add Troll
        co: /tactile item name:sack as:Troll
        co: /award what:club amount:1 who:Troll
        """,
    )
    file, _ = await exported(table, "co")
    assert file["bestiary"][0]["goods"] == {"club": 2, "sack": 1}
    await move(table, file)
    assert "club ×2, sack" in (await table.run("gm: /sheet show character:Troll")).plain
    assert (await exported(table, "gm"))[0]["bestiary"] == file["bestiary"]


async def test_erasure_blanks_a_character_in_what_others_did(table):
    await start(table)
    await table.run("""
        dm: /award what:gold amount:5
        bo: /give what:gold to:Kira
        dm: /rest
        dm: /say text:Onward as:Kira
        dm: /say text:Psst to:Kira, Bram
        dm: /ask check:1d20 against:10
        ana: [Roll]
        bo: [Roll]
        dm: /ask check:1d20 against:10 secret:true
        bo: [Roll]
        ana: [Roll]
    """)
    before = (await dump(table.bot.services.database))["story"]
    assert {row["kind"] for row in before if "Kira" in row["text"]} == {"goods", "rest", "check"}
    await table.run("ana: /privacy delete confirm:true")
    left = await everything_in(table.bot.services.database)
    assert "Kira" not in left and str(table.user_id("ana")) not in left
    assert len((await dump(table.bot.services.database))["story"]) == len(before)
    assert "Bram gives gold to someone" in (await table.run("cy: /recap")).plain


async def test_ending_asks_first_unless_there_are_only_posts_and_rolls(table):
    begin = "gm: /campaign start name:Saga system:freeform"
    post = await table.run(begin, "ana: /say text:Farewell")
    out = await done(table, "gm: /campaign end")
    assert "has ended" in out.public and "recap" in out.public
    assert "Farewell" in (await table.press("ana", "Delete", on=post)).private
    assert "recap" not in (await table.run(begin, "gm: /campaign end")).last.public
    for line in ("scene title:One", "say text:Psst to:@ana", "award what:x amount:1 who:stash"):
        out = await table.run(begin, f"gm: /{line}", "gm: /campaign end")
        assert "for good" in out.last.private and not out.last.public
        assert "has ended" in (await table.run("gm: [End it and delete them]")).public
    assert len((await dump(table.bot.services.database))["story"]) == 1


WHISPER, CLOCK, CHECK = {"Poison", "70707"}, {"Doomsday"}, {"80808", "9191"}
SECRETS = WHISPER | CLOCK | CHECK
PLACES = [("clock tick", "name"), ("clock remove", "name"), ("ask", "check"), ("ask", "against")]
PLACES += [("say", "as"), ("say", "to"), ("give", "what")]


async def learnt_by(table, user):
    """The secrets in all that the user can ask for."""
    lines = ["recap", "encounter recap", "encounter log", "campaign export", "privacy export"]
    lines += ["rolls", "clock list", "waiting"]
    out = await table.run(*(f"{user}: /{line}" for line in lines))
    if "The story so far" in out.buttons:
        out.lines += (await table.press(user, "The story so far", on=out)).lines
    assert {"saga.json", "saga-story.html", "turnkeeper-data.json"} <= out.files.keys()
    seen = [out.text, *out.buttons, *(data.decode() for data in out.files.values())]
    for command, option in PLACES:
        seen += await table.complete(user, command, option)
    text = "\n".join(seen)
    assert "Aloud" in text
    return {word for word in SECRETS if re.search(rf"\b{word}\b", text)}


async def test_secrets_reach_nobody_else(table):
    await start(table)
    out = await table.run("""
        cy: /freeform create name:Cass
        dm: /encounter start
        ana: [Join]
        cy: [Join]
        cy: /say text:Aloud
        dm: /clock set name:Doomsday segments:4 secret:true
        dm: /clock tick name:Doomsday
        ana: /say text:Poison [[1d1+70706]] to:Bram
        dm: /ask check:1d1+40403*2+1 who:Cass against:9191 secret:true
        cy: [Roll]
        restart
    """)
    assert "⛔" not in out.text and not any(word in out.public for word in SECRETS)
    known = {"co": SECRETS, "bo": WHISPER, "cy": set(), "gm": set()}
    assert {user: await learnt_by(table, user) for user in known} == known

    await table.run("dm: /encounter end")
    file, _ = await exported(table, "dm")
    await table.run("server other")
    table.grant("dm", manage_channels=True)
    out = await move(table, file, "dm: /campaign import")
    assert "is imported" in out.public and not any(word in out.public for word in SECRETS)
    known = {"dm": SECRETS, "cy": set(), "gm": set()}
    assert {user: await learnt_by(table, user) for user in known} == known
