"""Scenes, the recap, and the story in exports, imports and `/privacy`."""

import json

from sqlalchemy import select

from bot.storage import campaigns, story, tables

START = """
    gm: /campaign start name:Ashes system:freeform
    ana: /freeform create name:Kira values:hp=20/20
    ana: /sheet use character:Kira
"""
FIGHT = """
    gm: /freeform create name:Wolf values:hp=4321/4321 npc:true
    gm: /encounter start
    ana: /encounter join
    gm: /encounter add character:Wolf count:2 hidden:true
    dice 20 2 1
    gm: /encounter begin
"""


async def tell(table, user, text, kind=story.POST, to=None, **more):
    """A passage in the current channel, a minute after whatever came before."""
    await table.run("wait 1m")
    guild, channel, services = table.server.id, table.channel.id, table.bot.services
    now = int(table.now.timestamp())
    readers = None if to is None else [table.user_id(name) for name in to]

    async def work(tx):
        campaign = await campaigns.linked_to(tx, guild, channel)
        where = guild, campaign and campaign.id, channel, now, table.user_id(user)
        fields = {"speaker": user.title() if kind == story.POST else None} | more
        await story.save(tx, story.Passage(*where, kind, text, readers=readers, **fields))

    await services.database.write(guild, work)


async def stored(table):
    return await table.bot.services.database.read(lambda tx: tx.all(select(tables.story)))


async def exported(table, user):
    files = (await table.run(f"{user}: /campaign export")).files
    return files["ashes.json"].decode(), files["ashes-story.html"].decode()


async def test_a_recap_starts_where_the_caller_last_took_part(table):
    assert "no encounter" in (await table.run("ana: /recap")).text
    await table.run(START)
    assert "Only this campaign's GM" in (await table.run("ana: /scene title:Mine")).private
    out = await table.run("gm: /menu", "gm: [New scene…]", "gm: form Title:The *Ford*")
    assert out.public == r"## 🎬 The \*Ford\*"
    await tell(table, "ana", "I wade in.")
    await tell(table, "bo", "*Cold!*\n🎲 20", data={"rolls": ["🎲 1d20 = **3**"]})
    await tell(table, "gm", "A taken-back gift", story.GOODS, undone=True)
    out = await table.run("ana: /encounter recap", "ana: [Recap]")
    assert "**Bo**\n> *Cold!*\n> 🎲 20\n🎲 1d20 = **3**" in out.last.private
    assert not any(word in out.text for word in ("wade", "Ford", "taken-back"))
    assert "wade" in (await table.run("ana: [The story so far]")).private
    assert "Ford" in (await table.run("cy: /menu", "cy: [Recap]")).last.private
    out = await table.run("wait 1m", "ana: /roll 1d6", "ana: /recap")
    assert "Nothing has happened" in out.last.private and "Nothing awaits" in out.last.private

    for letter in "xyz":
        await tell(table, "bo", letter * 4000)
    assert "z" * 4000 in (await table.run("cy: /recap")).private
    assert "x" * 4000 in (await table.run("ana: /recap")).private
    out = await table.run("ana: /roll 1d6", "restart", "ana: [Later]")
    assert "y" * 4000 in out.last.private and out.last.buttons == ["Earlier", "Later"]


async def test_a_fight_is_summed_up_and_folded_without_what_was_undone(table):
    await table.run(START, "gm: /encounter start", "ana: /encounter join", "gm: /encounter end")
    assert "Nothing has happened" in (await table.run("bo: /recap")).text
    await table.run(FIGHT, "wait 1m")
    out = await table.run("ana: /recap")
    assert "A fight: Kira against Wolf ×2.\n⏳ Awaited: Kira." in out.plain
    assert "Waiting for you" in out.text
    out = await table.run("gm: /freeform change target:Kira value:hp amount:-777")
    assert "777" in out.public
    await table.run("gm: /encounter undo")
    await tell(table, "ana", "Back, beasts")
    await table.run("""
        ana: /say text:Back, beasts
        gm: /freeform change target:Wolf value:hp amount:-5000
        gm: /encounter remove character:Wolf
        gm: /encounter set character:Wolf 2 field:hp value:0
        gm: /encounter end
    """)
    out = await table.run("bo: /recap")
    assert "Wolf ×2.\nFell: Wolf ×2.\n🏆 Only one side is left standing: Kira." in out.plain
    data, page = await exported(table, "ana")
    folded = page.partition("<details>")[2].partition("</details>")[0]
    assert "is down" in folded and "beasts" not in folded and "beasts" in page
    body = page.partition("<body>")[2]
    assert "777" not in body and "4321" not in body + data + out.text
    assert "4321" in (await exported(table, "gm"))[1].partition("<body>")[2]


async def test_secrets_reach_only_their_readers_and_an_import_keeps_them_for_gms(table):
    await table.run(START)
    table.grant("cy", manage_guild=True)
    await tell(table, "ana", "OPEN\n\n*two* <@123>", data={"rolls": ["🎲 **20**"], "character": 1})
    await tell(table, "ana", "WHISPER", to=["bo"])
    await tell(table, "gm", "CLOCK", story.CLOCK, to=[])
    await tell(table, "gm", "GATED", system="enferia")
    await table.run("in notes", "gm: /campaign link")
    for name in ("ana", "bo", "cy"):
        table.deny(name, view_channel=True)
    await tell(table, "gm", "NOTES")
    await table.run("in arena adult", "gm: /campaign link")
    await tell(table, "gm", "ADULT", adult=True)

    def words(text):
        return " ".join(
            w for w in ["OPEN", "WHISPER", "CLOCK", "GATED", "NOTES", "ADULT"] if w in text
        )

    assert words((await table.run("bo: /recap")).text) == "OPEN WHISPER ADULT"
    await table.run("in table")
    assert words((await table.run("bo: /recap")).text) == "OPEN WHISPER"
    assert words((await table.run("cy: /recap")).text) == "OPEN"
    assert [*map(words, await exported(table, "bo"))] == ["OPEN", "OPEN WHISPER"]
    await table.run("in arena adult")
    data, page = await exported(table, "gm")
    assert words(data) == words(page) == "OPEN WHISPER CLOCK NOTES ADULT"

    file = json.loads(data)
    file["story"].append({"kind": "check", "at": 10**12, "text": "🎲 <@55> rolls 20"})
    await table.run("server other", "in table")
    bad = file | {"story": [{"kind": "post", "at": 1, "text": "x" * 4501}]}
    out = await table.run(f"gm: /campaign import file:{table.attach('a.json', json.dumps(bad))}")
    assert "`story[1].text`" in out.private and "4500" in out.private
    await table.run(f"gm: /campaign import file:{table.attach('b.json', json.dumps(file))}")
    out = await table.run("bo: /recap")
    assert words(out.text) == "OPEN" and out.text.count("imported, not verified") == 2
    assert "> *two* @someone\n> 🎲 **20**" in out.text and "> 🎲 @someone rolls 20" in out.text
    assert words((await table.run("gm: /recap")).text) == "OPEN WHISPER CLOCK NOTES"
    rows = [row for row in await stored(table) if row.guild_id == table.server.id]
    assert all(not r.user_id and not r.readers and "character" not in r.data for r in rows)
    assert rows[-1].at <= table.now.timestamp()


async def test_a_user_takes_their_part_of_the_story_with_them(table):
    await table.run(START, "ana: /freeform create name:Zoë")
    ana, bo = table.user_id("ana"), table.user_id("bo")
    await tell(table, "ana", "*Mine*")
    await tell(table, "gm", f"**Kira** (<@{ana}>) gains a rope", story.GOODS)
    about = {"rolls": ["**Zoë** 4"], "to": ["Zoë", "Bram"]}
    await tell(table, "gm", "Psst", to=["ana", "bo"], speaker="Kira", data=about)
    [data] = (await table.run("ana: /privacy export")).files.values()
    data = json.loads(data)
    assert [each["text"] for each in data["story"]] == ["*Mine*"]
    assert len(data["secrets_told_to_you"]) == 1
    await table.run("ana: /privacy delete confirm:true")
    assert [(row.text, row.speaker, row.readers, row.data) for row in await stored(table)] == [
        ("someone (someone) gains a rope", None, None, {}),
        ("Psst", "someone", [bo], {"rolls": ["someone 4"], "to": ["someone", "Bram"]}),
    ]
    await table.run("bo: /privacy delete confirm:true", "in tavern")
    await tell(table, "gm", "Outside any campaign")
    for days, left in ((89, 3), (2, 2)):
        await table.run(f"wait {days}d")
        assert len(await stored(table)) == left
    assert (await stored(table))[1].readers == []
