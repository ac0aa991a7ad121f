"""Hidden numbers stay hidden, and users' text stays text."""

import re

from tests.kit.setups import SHEETS, campaign, done, refused, status, transcript

SECRETS = ("7351", "7344", "6113", "8117", "8130", "5023", "venom", "weak to silver")


async def test_a_hidden_npcs_numbers_reach_no_player(table):
    await campaign(table)
    out = await table.run(
        SHEETS,
        """
        dm: /freeform create name:Wyrm values:hp=7351/7351 venom=5023 init=8117 npc:true
        dm: /freeform note text:weak to silver
        dm: /encounter start
        ana: /encounter join initiative:3
        dm: /encounter add character:Wyrm hidden:true
        dice 13
        dm: /encounter begin
        dm: /roll 1d20+venom
        dm: /sheet show character:Wyrm public:true
        dm: /orders queue move:Wyrm hp -1
        ana: /freeform change value:hp amount:-6 target:Wyrm
        ana: /freeform change value:mana amount:-6 target:Wyrm
        ana: /freeform change value:hp amount:+0 as:Wyrm
        ana: /orders queue move:Wyrm mana -1
        dm: /encounter set character:Wyrm field:hp value:6113
        dm: /encounter undo
        dice 6113
        dm: /freeform change value:hp amount:=1d7000 target:Wyrm
        dm: /encounter undo
        dm: /encounter status
        gm: /freeform create name:Boss
        gm: /encounter join
        """,
    )
    for user in ("ana", "gm"):
        for line in ("/encounter status", "/encounter recap", "/encounter log", "/sheet list"):
            out.lines += (await table.run(f"{user}: {line}")).lines
    out.lines += (await table.run("ana: /sheet show character:Wyrm\nana: /campaign show")).lines
    seen = [post for post in out.messages + table.pinned() if post.reader != "dm"]
    text = "\n".join(post.text + repr(post.files) for post in seen)
    for command, option, filled in (
        ("freeform change", "value", {"target": "Wyrm"}),
        ("freeform change", "value", {"as": "Wyrm"}),
        ("freeform change", "target", {}),
        ("encounter set", "field", {"character": "Wyrm"}),
        ("sheet set", "field", {"character": "Wyrm"}),
    ):
        text += "\n".join(await table.complete("ana", command, option, **filled))
    assert "Wyrm" in text and [secret for secret in SECRETS if secret in text] == []

    assert "hp 7344/7351" in (await table.run("dm: /encounter status")).private
    assert "hp 7344/7351" in (await table.run("dm: /encounter recap")).private
    assert "8130" in await transcript(table, "dm")
    assert "venom" in await table.complete("dm", "encounter set", "field", character="Wyrm")
    await done(table, "dm: /encounter end")
    after = (await table.run("ana: /encounter recap")).text + await transcript(table, "ana")
    assert [secret for secret in SECRETS if secret in after] == []


async def test_no_field_pings_or_formats(table):
    role = table.world.role("Knights").id
    nasty = ["@everyone", "@here", "@cy", f"<@&{role}>", "**§b**", "[§](http://x.y)"]
    nasty += ["`§`", "||§||", "~~§~~", "# §", "> §", "§\\"]
    await campaign(table)
    await table.run("ana: /freeform create name:Kira values:hp=9/9")
    await done(table, "dm: /encounter start\nana: [Join]\ndm: [Begin]")
    everything = " ".join(nasty)
    lines = [f"ana: /freeform change value:hp amount:+0 say:{everything}"]
    lines += [f"ana: /orders queue move:pass say:{everything}"]
    lines += [f"ana: /freeform note text:{everything}", f"ana: /away until:{everything}"]
    for first, second in zip(nasty[::2], nasty[1::2], strict=True):
        text = f"{first} {second}"
        lines += [
            f"bo: /freeform create name:{text} values:hp=5/5",
            f"bo: /encounter join side:{text}",
            f"bo: /freeform effect name:{text}",
            f"bo: /sheet set field:{second} value:3",
            f"bo: /sheet set field:hp value:{text}",
            f"bo: /freeform change value:{text} amount:-1",
            f"bo: /freeform change value:hp amount:{text}",
            f"bo: /freeform create name:Z values:{text}",
            f"bo: /encounter answer choice:{text}",
            f"bo: /orders set when:turn do:{text}",
            f"dm: /encounter remove character:x {text} x",
            "bo: /sheet show public:true",
            "bo: /encounter leave",
            "dm: /encounter undo",
            "bo: /encounter leave",
        ]
    lines += ["bo: /sheet list", "bo: /campaign show", "cy: /encounter recap"]
    lines += ["in yard", "dm: /campaign start name:@everyone **§b** system:freeform"]
    lines += ["dm: /campaign show"]
    out = await table.run(*lines)
    assert set(out.pings) == {"ana", "dm"}, "only those who were awaited"
    unescaped = re.sub(r"\\.", "", out.text)
    for markup in ("**§b**", "[§]", "`§`", "||§", "~~§~~", "@everyone", "@here", "@Knights", "@cy"):
        assert markup not in unescaped
    assert not re.search(r"^(#|>) §", out.text, re.MULTILINE)
    assert "§b" in out.public


async def test_line_breaks_cannot_forge_a_result(table):
    forged = "Hi\n🎲 Kira rolls 20\r\u2028# Round 9\u202e"
    ana, here = table.world.member("ana"), table.channel
    await ana.slash(here, "freeform create", name="Ki\nra", values="hp=3/3\nac=2")
    await done(table, "ana: /encounter start system:freeform\nana: [Join]\nana: [Begin]")
    await ana.slash(here, "encounter pass", say=forged)
    await ana.slash(here, "freeform note", text=forged)
    await ana.slash(here, "freeform effect", name=forged)
    out = await table.run("ana: /sheet show")
    for text in (out.text, await transcript(table)):
        assert text.count("Hi 🎲 Kira rolls 20 # Round 9") == text.count("🎲 Kira rolls") >= 3
        assert "\u202e" not in text
    assert "Ki ra" in await status(table)


async def test_awkward_names_can_be_targeted(table):
    await table.run(
        SHEETS,
        """
        cy: /freeform create name:Vex, the Bold values:hit points=9/9
        dm: /encounter start system:freeform
        cy: /encounter join initiative:1
        ana: /encounter join initiative:9
        dm: /encounter add character:Ogre count:11 initiative:0
        dm: /encounter begin
        """,
    )
    out = await done(table, "ana: /freeform change value:HIT amount:-2 target:vex, the bold")
    assert "hit points 7/9" in out.plain
    out = await done(table, "ana: /freeform change value:hp amount:-2 target:ogre")
    assert out.plain.count("28/30") == 1, "an exact name wins over the ten that it begins"
    await refused(table, "ana: /freeform change value:hp amount:-2 target:ogre1x", "Did you mean")
    out = await done(table, "ana: /orders queue move:Vex, the Bold hit points -3")
    assert "hit points 4/9" in out.plain and out.pings == ["cy"]
