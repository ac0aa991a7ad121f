LOBBY = """
    gm: /campaign start name:Strahd system:freeform
    gm: /freeform create name:Guide
    ana: /freeform create name:Kira
    ana: /freeform create name:Spare
    bo: /freeform create name:Bran
    cy: /freeform create name:Cass
    di: /freeform create name:Ogre npc:true
    in elsewhere
    ed: /freeform create name:Stranger
    in table
    gm: /encounter start
"""


async def test_it_pings_those_who_are_missing_at_most_once_an_hour(table):
    await table.run(LOBBY, "bo: [Join]", "cy: /away")
    out = await table.run("bo: [Call players]")
    assert out.refused and not out.pings
    out = await table.run("gm: [Call players]")
    assert (out.pings, out.buttons) == (["ana"], ["Join"])
    await table.run("gm: /encounter end", "restart", "gm: /encounter start", "wait 59m")
    out = await table.run("gm: [Call players]")
    assert out.refused and "call again" in out.text
    assert (await table.run("wait 2m", "gm: [Call players]")).pings == ["ana", "bo"]
    await table.run("ana: [Join]", "in table/ambush", "gm: /encounter start", "bo: [Join]")
    assert "Nobody to call" in (await table.run("in table", "gm: [Call players]")).private
    out = await table.run("gm: [Begin]", "wait 2h", "gm: [Call players]")
    assert out.last.refused and "before the encounter begins" in out.last.text


async def test_a_lobby_waits_for_its_gm_and_for_those_who_have_not_joined(table):
    await table.run(LOBBY, "bo: [Join]", "in elsewhere")
    assert "#table has a lobby that you can Join" in (await table.run("ana: /waiting")).plain
    assert "press Begin" in (await table.run("gm: /waiting")).plain
    for user in ("bo", "di", "ed"):
        assert (await table.run(f"{user}: /waiting")).private == "Nothing awaits you."
    assert "Call players" not in (await table.run("ed: /encounter start system:freeform")).buttons
    assert "#elsewhere has a lobby" in (await table.run("ed: /waiting")).private


async def test_a_lobby_behind_the_gate_is_not_shown_outside_it(table):
    await table.run(
        "gm: /settings system name:enferia enabled:true",
        "in arena adult",
        "gm: /campaign start name:Duels system:enferia",
        "ana: /enferia create name:Mira body:4 adult:true",
        "gm: /encounter start",
    )
    assert "#arena" in (await table.run("ana: /waiting")).private
    out = await table.run("in table", "ana: /waiting", "gm: /waiting")
    assert {post.text for post in out.messages} == {"Nothing that can be shown here awaits you."}
