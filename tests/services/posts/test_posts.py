"""Posts in character: frames, whispers, edits and deletes."""

import pytest

from bot.services.posts import prose
from bot.storage import story

CAMPAIGN = """
gm: /campaign start name:Vale system:freeform
ana: /freeform create name:Kira
bo: /freeform create name:Borin
"""
FIGHT = "gm: /encounter start\nana: /encounter join\ngm: /encounter begin"


async def stored(table, id):
    return await table.bot.services.database.read(lambda tx: story.by_id(tx, table.server.id, id))


async def transcript(table, user="bo"):
    [log] = (await table.run(f"{user}: /encounter log")).files.values()
    return log.decode()


async def test_a_post_is_as_typed_and_its_rolls_outlast_edits_and_its_deletion(table):
    assert (await table.run(CAMPAIGN, FIGHT, "ana: /say")).form == ["Text"]
    typed = '*So.* "Hi" https://example.com/a_b @bo\\n\\n||Trap [[1d6]]||\\n🎲 Roll #9: 20 [[1d20]]'
    out = await table.run("dice 4 11", f"ana: form Text:{typed}")
    message, post = out.messages[-1].message, await stored(table, 1)
    frame = message.embeds[0]
    assert frame["author"]["name"] == post.speaker == "Kira" and not out.pings
    assert frame["description"] == post.text and post.data["character"] == 1
    assert post.text.startswith('*So.* "Hi" https://example.com/a_b <@')
    assert "\n\n||Trap **4**" in post.text
    assert message.content.startswith("🎲 Roll #2: **11**") and "\n" not in message.content
    assert "\n> 🎲 Roll #9" in await transcript(table)

    def shown():
        return next(each for each in table.history() if each.message.id == message.id)

    for line in ("bo: [Edit]", "gm: [Delete]"):
        assert (await table.run("restart", line) if "bo" in line else await table.run(line)).refused
    for dice in ("[[1d20+9]]", "[[1d20]] [[1d6]]", "[[1d6]] [[1d20]] [[1d20]]"):
        out = await table.run("ana: [Edit]", f"ana: form Text:Kept {dice}")
        assert "cannot add" in out.private and f"Kept {dice}" in out.private
    await table.run("ana: [Try again]", "ana: form Text:Second [[1d20]]")
    assert "Second **11**" in shown().text and "Trap" not in shown().text
    log = await transcript(table)
    assert "Second **11**" in log and "Trap" not in log and "Roll #1: ||**4**" in log

    assert "Second" in (await table.run("ana: [Delete]")).private
    for text in (shown().text, await transcript(table), str(await stored(table, 1))):
        assert "Second" not in text and "Roll #1: ||**4**" in text and "Roll #2: **11**" in text
    assert not shown().buttons


async def test_the_longest_post_fits_and_a_refused_one_is_kept_whole(table):
    text = "[[8d6]]" * 10 + "x" * 3930
    out = await table.run("ana: /say as:Nobody", f"ana: form Text:{text}")
    assert "Nobody" in out.private and not out.public
    out = await table.run("ana: [Text]", "ana: form As:", "ana: [Do it]")
    assert out.messages[-1].message.embeds[0]["description"].endswith("x" * 3930)
    assert out.messages[-1].message.content.count("Roll #") == 10
    assert "limit is 4,000" in (await table.run("ana: /say " + "y" * 4001)).private
    out = await table.run("ana: /say ||Secret||")
    assert out.messages[-1].message.content and "Secret" not in out.messages[-1].message.content


async def test_a_whisper_reaches_only_its_hearers_and_the_gms(table):
    await table.run(CAMPAIGN, FIGHT)
    table.grant("eve", manage_guild=True)
    out = await table.run("dice 77", "ana: /say text:Zyx [[1d100[Zyx]]] to:bor, @cy")
    assert set(out.pings) == {"bo", "cy"} and "Zyx" not in out.text
    assert not out.messages[-1].message.interaction_metadata  # It would show the options.
    for user in ("ana", "bo", "cy", "gm"):
        out = await table.run(f"{user}: [Read]")
        assert "Zyx **77**" in out.private and not out.public
    out = await table.run("eve: [Read]", "eve: /encounter recap", "eve: /rolls")
    assert "Zyx" not in out.text + await transcript(table, "eve") and "whispers" in out.text
    assert (await stored(table, 1)).readers == [table.user_id("bo"), table.user_id("cy")]
    await table.run("gm: /freeform create name:Duke npc:True")
    assert (await table.run("ana: /say text:Hm to:Duke")).refused
    assert await table.complete("ana", "say", "to", "Du") == []
    assert (await table.run("ana: /menu", "ana: [Speak]", "ana: form Text:Hm To:gm")).pings == [
        "gm"
    ]


async def test_a_gm_speaks_as_anyone_but_gives_no_npc_away(table):
    await table.run(CAMPAIGN, "gm: /freeform create name:Guardian npc:True")

    async def said(options):
        message = (await table.run(f"gm: /say text:Hm {options}")).messages[-1].message
        return message.embeds[0]["author"]["name"], message.content

    assert await said("") == ("GM", "")
    improvised, prepared = await said("as:Guard"), await said("as:guardian")
    assert (improvised[0], prepared[0]) == ("Guard", "Guardian") and improvised[1] == prepared[1]
    await table.run("in other", "cy: /freeform create name:Far", "in table")
    for name in ("Kira", "Far"):
        assert f"speaks for **{name}**" in (await said(f"as:{name}"))[1]
    await table.run(FIGHT, "gm: /encounter add Guardian")
    assert await said("") == ("GM", "")
    assert (await table.run("bo: /say text:Hm as:Guard")).refused


@pytest.mark.parametrize(
    ("typed", "quoted"),
    [
        ("a\u2028🎲 20\r-# b", "> **K**: a\n> 🎲 20\n> -# b"),
        ("||a\n\nb|| c || d", "> **K**: ||a||\n> ||b|| c \\|\\| d"),
        ("``` <b> <:ok:12> *i*", "> **K**: \\`\\`\\` \\<b> <:ok:12> *i*"),
    ],
)
def test_a_quotation_keeps_typed_text_inside_itself(typed, quoted):
    assert prose.quotation("K", prose.checked(typed)) == quoted
