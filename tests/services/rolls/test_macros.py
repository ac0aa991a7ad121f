from bot.services.rolls import macros

KIRA = "ana: /freeform create name:Kira values:hp=12/12 Power=3"


async def test_a_macro_reads_the_sheet_when_it_is_rolled(table):
    await table.run(
        KIRA, "ana: /macro set name:sword dice:1d20+Power", "ana: /sheet set field:Power value:5"
    )
    assert "**17**" in (await table.run("dice 10", "ana: /roll Sword+2")).public


async def test_the_characters_macro_wins_then_ones_own_then_the_campaigns(table):
    await table.run(f"""
        gm: /campaign start name:Vale system:freeform
        gm: /macro set name:hit dice:300 scope:campaign
        {KIRA}
        ana: /macro set name:Hit dice:200
        ana: /macro set name:hit dice:100 scope:character
    """)
    for total in (100, 200):
        assert f"**{total}**" in (await table.run("ana: /roll hit")).public
        await table.run("ana: /macro remove hit")
    assert "**300**" in (await table.run("ana: /roll hit")).public
    assert (await table.run("in yard", "ana: /roll hit")).refused


async def test_only_a_gm_changes_the_campaigns_macros(table):
    await table.run("gm: /campaign start name:Vale system:freeform")
    await table.run("gm: /macro set name:luck dice:7 scope:campaign")
    out = await table.run(
        "ana: /macro set name:luck dice:9 scope:campaign", "ana: /macro remove luck"
    )
    assert out.refused and out.text.count("Only this campaign's GM") == 2
    assert "**7**" in (await table.run("ana: /roll luck")).public


async def test_ones_own_macros_go_everywhere_and_to_nobody_else(table):
    await table.run("ana: /macro set name:luck dice:4321")
    assert "4321" not in (await table.run("bo: /roll luck", "bo: /macro list")).text
    assert await table.complete("bo", "roll", "dice") == []
    for place in ("server other", "in @me"):
        assert "**4321**" in (await table.run(place, "ana: /roll luck")).text


async def test_a_cycle_is_refused_and_the_old_macro_stays(table):
    await table.run("ana: /macro set name:one dice:5", "ana: /macro set name:two dice:one+1")
    assert "⛔" in (await table.run("ana: /macro set name:one dice:two+1")).text
    assert "**6**" in (await table.run("ana: /roll two")).public


async def test_a_cycle_across_holders_is_refused_when_rolled(table):
    await table.run("gm: /campaign start name:Vale system:freeform")
    await table.run("ana: /macro set name:one dice:1+two")
    await table.run("gm: /macro set name:two dice:1+one scope:campaign")
    assert (await table.run("ana: /roll one")).refused


async def test_saving_again_replaces_and_says_what_it_was(table):
    await table.run("ana: /macro set name:Épée dice:1d4")
    assert "It was 1d4" in (await table.run("ana: /macro set name:epee dice:1d8")).text
    assert "1d4" not in (await table.run("ana: /macro list")).text


async def test_lists_are_limited_and_paged(table, monkeypatch):
    monkeypatch.setattr(macros, "MAX_MACROS", 3)
    monkeypatch.setattr(macros, "PAGE", 2)
    out = await table.run(
        *(f"ana: /macro set name:{n} dice:1" for n in ("cut", "axe", "bow", "net"))
    )
    assert "full, at 3" in out.last.text
    assert "⛔" not in (await table.run("ana: /macro set name:axe dice:2")).text
    first, second = (await table.run("ana: /macro list", "ana: /macro list page:2")).messages
    assert "axe" in first.text and "bow" in first.text and "cut" not in first.text
    assert "cut" in second.text and "Page 2 of 2" in second.text


async def test_autocomplete_finishes_the_last_term_and_keeps_what_was_typed(table):
    await table.run(KIRA, "ana: /macro set name:punch dice:1d4")
    assert await table.complete("ana", "roll", "dice", "p") == ["punch · 1d4"]
    assert await table.complete("ana", "roll", "dice", "1d20") == []
    offered = await table.complete("ana", "roll", "dice", "1d20+p")
    assert offered == ["1d20+p", "1d20+Power · 3", "1d20+punch · 1d4"]
