"""The short ways through a lobby and a panel."""

from simcord import ResponseMessage

from tests.kit.setups import done, refused, select_of


async def test_a_gm_goes_from_one_fight_to_the_next_by_buttons(table):
    await table.run("gm: /setup", "gm: form Name:Saga Game:EFE")
    lobby = await table.run("gm: [Open an encounter]")
    assert "Rules: approvals on · npc_tactic aggressive\n" in lobby.plain
    await refused(table, "ana: [Add NPCs]", "GM")
    await table.press("gm", "Add NPCs", on=lobby)
    await table.run("gm: form Name:Ogre", "gm: [Add to the fight]", "gm: [off]")
    added = await done(table, "gm: [Do it]")
    assert "Ogre (foes)" in added.plain
    ended = await done(table, "gm: /encounter end")
    assert "Lobby" in (await table.press("gm", "Open an encounter", on=ended)).public


async def test_a_list_takes_several_picks_and_keeps_them_on_show(table):
    await table.run(
        "in arena adult",
        "gm: /settings system name:enferia enabled:true",
        "ana: /enferia create name:Mira body:4 adult:true outfit:top",
        "ana: /sheet show",
    )
    panel = await table.run("ana: [Wear…]")
    message = ResponseMessage(table.env, panel.messages[-1].message)
    custom_id = select_of(panel, "Garment")["custom_id"]
    await table.world.member("ana").select(message, ["hat", "boots"], custom_id=custom_id)
    options = select_of(await table.run("wait 1m"), "Garment")["options"]
    assert {each["value"] for each in options if each.get("default")} == {"hat", "boots"}
    worn = (await table.run("ana: [Do it]")).plain
    assert "hat (cost" in worn and "boots (cost" in worn
