"""The party, its rest and its goods, as users meet them."""

import json

CAMP = """
    gm: /setup
    gm: form Name:Road Game:freeform
    ana: /freeform create name:Kira values:hp=3/10
    bo: /freeform create name:Bram values:hp=5/8 secret=7
"""


async def says(table, *lines):
    return (await table.run(*lines)).last.plain


async def test_goods_change_hands_and_come_back(table):
    await table.run(CAMP, "gm: /freeform create name:Lich npc:true values:hp=9/9")
    assert (await table.run("ana: /award what:gold amount:5")).refused
    award = await table.run("gm: /award what:gold amount:30")
    assert "each of Kira and Bram" in award.plain and not award.refused
    assert "only 30 gold: 1 short" in await says(table, "ana: /give what:GOLD to:Bram amount:31")
    await table.run("ana: /give what:Gold to:stash amount:10")
    assert "takes gold ×4 from the stash" in await says(table, "bo: /give what:go to:Bram amount:4")
    assert "Only whoever" in (await table.press("ana", "Undo", on=award)).private
    assert "Kira has only 20 gold: 10 short" in (await table.press("gm", "Undo", on=award)).plain
    assert "party's" in await says(table, "cy: /give what:gold to:Kira from:stash")
    await table.run("ana: /give what:gold to:nobody amount:2", "ana: /sheet set field:hp value:4")
    assert "hp 3/10 → hp 4/10" in await says(table, "restart", "ana: /sheet undo")
    assert "parts with gold ×2" in await says(table, "ana: /sheet undo")
    assert "Kira has only 20 gold: 1 short" in await says(table, "gm: /award what:gold amount:-21")
    shown = await says(table, "gm: /inventory")
    assert "Kira: gold ×20\nBram: gold ×34\nThe stash: gold ×6" in shown

    assert (await table.run("gm: /award what:phylactery amount:1 who:Lich")).refused
    assert await table.complete("ana", "give", "what") == ["gold · 20 held"]
    assert not await table.complete("ana", "award", "what")
    assert "Lich" not in str(await table.complete("ana", "give", "to"))
    assert "no character" in await says(table, "ana: /inventory character:Lich")

    assert "secret 7" in await says(table, "ana: /party", "ana: [Bram]")
    party = await table.run("ana: /party")
    assert "hp 5/8" in party.plain and "Stash: gold ×6" in party.plain
    await table.run("gm: /party", "gm: [Make sheets private]")
    assert "is private" in (await table.press("ana", "Bram", on=party)).private
    assert "is private" in await says(table, "ana: /inventory character:Bram")

    tapped = "ana: /menu", "ana: [Give]", "ana: [gold]", "ana: [Bram]", "ana: [Do it]"
    assert "Kira gives gold to Bram" in await says(table, *tapped)
    gift = await table.run("ana: /give what:gold to:Bram")
    await table.run("ana: /sheet transfer user:cy", "cy: [Accept]")
    assert "changed hands" in (await table.press("ana", "Undo", on=gift)).private
    await table.run("cy: /sheet delete character:Kira", "cy: /sheet restore")
    assert "gold ×18" in await says(table, "cy: /sheet show")


async def test_files_carry_goods_and_replacing_copies_none(table):
    await table.run(CAMP, "gm: /award what:gold amount:7 who:Kira, stash")
    [data] = (await table.run("ana: /sheet export")).files.values()
    path = table.attach("kira.json", data)
    await table.run("ana: /give what:gold to:Bram amount:5")
    out = await says(table, f"ana: /sheet import file:{path} replace:true")
    assert "gold ×2" in out and "not the file's" in out
    await table.run("ana: /sheet rename name:Kay", "ana: /sheet restore")
    assert "Kira: nothing" in await says(table, "ana: /inventory character:Kira")
    assert '"gold": 2' in (await table.run("ana: /privacy export")).files.popitem()[1].decode()
    campaign = table.attach(
        "road.json", (await table.run("gm: /campaign export")).files["road.json"]
    )
    await table.run("server other", f"gm: /campaign import file:{campaign}")
    assert "Everyone can read" in (shown := await says(table, "gm: /party")) and "gold ×7" in shown
    assert "gold ×5" in await says(table, "gm: /inventory character:Bram")
    assert "gold ×7" in await says(table, f"ana: /sheet import file:{path}")
    bad = table.attach("bad.json", json.dumps(json.loads(data) | {"goods": {"gold": -1}}))
    assert "goods.gold" in await says(table, f"bo: /sheet import file:{bad}")
    old = {"system": "tactile", "name": "Wren", "condition": {"possessions": ["coin", "Coin"]}}
    await table.run(f"bo: /sheet import file:{table.attach('old.json', json.dumps(old))}")
    [data] = (await table.run("bo: /sheet export")).files.values()
    assert "coin ×2" in await says(table, f"cy: /sheet import file:{table.attach('w.json', data)}")


async def test_rest_goes_by_each_game_and_names_who_is_left_out(table):
    await table.run(
        "in arena adult",
        "gm: /settings system name:enferia enabled:true",
        CAMP,
        """
        cy: /ennea create name:Edda
        cy: /sheet set field:HP value:1
        di: /enferia create name:Vex adult:true body:4 outfit:robe
        di: /sheet set field:Energy value:1
        ed: /tactile create name:Wren
        flo: /efe create name:Finn
        flo: /sheet set field:HP value:1
        gm: /encounter start
        bo: /encounter join
        gm: /encounter begin
        """,
    )
    assert "Only their player or the GM" in await says(table, "bo: /rest who:Kira")
    assert "`length`" in (await table.run("gm: /rest length:soon")).private
    rest = await table.run("gm: /rest length:3 days")
    for said in (
        "Kira: rested. hp 10/10",
        "Edda: 3 days of rest",
        "Finn: rested",
        "Bram cannot rest. Nobody rests in a fight",
        "Vex cannot rest. In this game only their own player",
        "Wren cannot rest. In Tactile",
    ):
        assert said in rest.plain
    assert "Vex: rested" in await says(table, "di: /rest")
    await table.run("ana: /sheet change field:hp amount:-1")
    assert "has changed since" in (await table.press("gm", "Undo", on=rest)).private
    await table.run("ana: /sheet undo", "ana: /sheet undo")
    undone = (await table.press("gm", "Undo", on=rest)).plain
    assert "Edda" in undone and "Kira" not in undone
    shown = await says(table, "gm: /party")
    assert "hp 3/10" in shown and shown.count("HP 1/") == 2 and "in a fight" in shown
    assert "already" in (await table.press("gm", "Undo", on=rest)).private
    await table.run("in plain", "gm: /campaign link")
    assert "Vex" not in await says(table, "gm: /party")


async def test_tactile_trades_the_same_goods_and_undo_conserves_them(table):
    await table.run("""
        gm: /campaign start name:Road system:tactile
        ana: /sheet create name:Kira archetype:Daredevil
        bo: /tactile create name:Bram
        gm: /award what:coin amount:50 who:Kira
        gm: /encounter start exhibition:true
        ana: /encounter join
        gm: /encounter begin
        ana: /tactile item name:sling remove:true
        gm: /encounter end
        gm: /encounter start
        ana: /encounter join
        gm: /encounter begin
        gm: /tactile trade character:Kira dice:1 difficulty:easy gain:sword give:coin, coin
        dice 6
        ana: [Roll]
    """)
    assert "Kira: sling, coin ×48, sword" in await says(table, "ana: /inventory")
    await table.run("ana: /give what:sword to:Bram", "ana: /give what:coin to:stash amount:8")
    assert "Kira has no sword" in await says(table, "gm: /encounter undo")
    await table.run("bo: /give what:sword to:Kira", "gm: /encounter undo")
    assert "Kira: sling, coin ×42\n" in await says(table, "ana: /inventory")
    await table.run("ana: /give what:coin to:Bram amount:41")
    assert "No deal" in await says(table, "dice 6", "ana: [Roll]")
    await table.run("gm: /encounter end", "bo: /tactile item name:coin remove:true")
    shown = await says(table, "gm: /inventory")
    assert "Kira: sling, coin\nBram: coin ×40\nThe stash: coin ×8" in shown


async def test_no_copy_or_declined_write_back_touches_goods(table):
    await table.run("""
        ana: /sheet create name:Kira system:tactile archetype:Bruiser
        bo: /tactile create name:Bram
        ana: /encounter start system:tactile
        ana: /encounter join
        ana: /encounter add character:Kira
        ana: /encounter begin
        ana: /tactile item name:shield remove:true as:Kira 2
        ana: /give what:maul to:Bram
        ana: /encounter leave write_back:false
        ana: /encounter join
    """)
    assert "no possession" in await says(table, "ana: /tactile item name:maul remove:true as:Kira")
    assert (await says(table, "ana: /encounter end", "ana: /inventory")).endswith("Kira: shield")
    assert (await says(table, "bo: /inventory")).endswith("Bram: maul")


async def test_too_many_to_rest_at_once_are_refused(table):
    await table.run(
        "gm: /campaign start name:Host system:freeform",
        *(f"ana: /freeform create name:Hob {n} values:hp=1/5" for n in range(21)),
    )
    assert "At most 20" in (await table.run("gm: /rest")).private
    assert "hp 5/5" in (await table.run("gm: /rest who:Hob 20")).plain
