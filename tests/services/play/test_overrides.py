"""What a GM's corrections reach, and what they leave alone."""

import re

from tests.kit.setups import awaited, campaign, done, fight, refused, sheet, status


async def test_a_new_initiative_moves_a_seat_and_costs_nobody_a_turn(table):
    await fight(table)
    await done(table, "dm: /encounter set character:Ogre field:initiative value:30")
    assert re.findall(r"(\w+) \((?:party|foes)", await status(table)) == ["Ogre", "Kira", "Bram"]
    turns = []
    for user in ("ana", "dm", "bo", "dm", "ana"):
        turns += await awaited(table)
        await done(table, f"{user}: /encounter pass")
    assert turns == ["Kira", "Ogre", "Bram", "Ogre", "Kira"]


async def test_a_seat_changes_sides_and_initiative_needs_that_order(table):
    await fight(table, order="sides")
    await refused(table, "dm: /encounter set character:Bram field:initiative value:3", "turn")
    await done(table, "dm: /encounter set character:Bram field:side value:Foes")
    assert "Bram (foes)" in await status(table)


async def test_undo_passes_over_an_owners_change_of_build(table):
    await fight(table)
    await done(
        table, "ana: /encounter pass\nana: /sheet set field:ac value:17\ndm: /encounter undo"
    )
    assert await awaited(table) == ["Kira"]
    assert "ac 17" in await sheet(table, "ana")
    await done(table, "dm: /encounter end")
    assert "ac 17" in await sheet(table, "ana")


async def test_a_fight_that_paused_itself_waits_for_its_gm(table):
    await campaign(table, deadline="hours:24 then:pass")
    await fight(table)
    assert "paused" in (await table.run("wait 5d\ndm: /waiting")).last.plain
    assert "Nothing awaits you" in (await table.run("ana: /waiting")).plain


async def test_a_roll_names_a_prepared_npc_only_when_asked_to(table):
    await table.run("dm: /freeform create name:Lich King values:ac=22 npc:true")
    out = await table.run("dm: /roll 1d20 stealth\ndm: /say hello")
    assert out.public and "Lich" not in out.text
    await refused(table, "dm: /roll 1d20+ac", "Say who")
    assert "Lich King" in (await table.run("dm: /roll 1d20+ac as:Lich")).public
    assert "Lich King" in (await table.run("dm: /sheet use Lich\ndm: /roll 1d20")).last.public


async def test_a_choice_made_here_outlasts_a_new_character(table):
    await table.run("ana: /freeform create name:Kira\nana: /sheet use Kira")
    assert "in use here" in (await table.run("ana: /freeform create name:Vex")).plain
    assert "Kira" in (await table.run("ana: /roll 1d6")).public
    assert "Vex" in (await table.run("in other\nana: /roll 1d6")).public


async def test_a_removed_gms_turn_passes_to_the_others_with_a_ping(table):
    await campaign(table)
    await table.run("dm: /campaign gm user:@cy")
    await fight(table)
    await done(table, "ana: /encounter pass\nbo: /encounter pass")
    assert (await table.run("dm: /campaign gm user:@dm remove:true")).pings == ["cy"]
    await done(table, "cy: [Pass]")


async def test_nobody_is_called_the_gm(table):
    await refused(table, "ana: /freeform create name:the gm", "Choose another")


async def test_the_second_of_two_namesakes_answers_to_her_own_name(table):
    await fight(table)
    await done(table, "cy: /freeform create name:Kira values:hp=8/8\ncy: /encounter join")
    out = await done(table, "cy: /freeform change value:hp amount:-1 as:Kira")
    assert "Kira 2" in out.plain and "hp 7/8" in out.plain
    assert "Kira 2" in (await table.run("cy: /roll 1d20+hp as:Kira")).plain


async def test_a_sheet_on_offer_or_of_a_game_that_is_off_does_not_look_lost(table):
    await table.run("""
        ana: /freeform create name:Kira
        ana: /sheet transfer user:@bo
        dm: /encounter start system:freeform
    """)
    await refused(table, "bo: [Join]", "/sheet accept")
    await refused(table, "ana: [Join]")
    await table.run("gm: /settings system name:freeform enabled:false")
    assert "are kept" in (await table.run("ana: /sheet list")).plain


async def test_a_seated_players_rolls_enter_the_transcript(table):
    await fight(table)
    await table.run("dice 13 17\nana: /roll 1d20+5 vs 15 swing\nana: /roll 1d20+100 secret:true")
    recap = (await table.run("bo: /encounter recap")).plain
    assert "swing" in recap and "rolls in secret" in recap and "117" not in recap
    assert await awaited(table) == ["Kira"]


async def test_undo_does_not_overrule_a_declined_write_back(table):
    await fight(table)
    await done(table, "dm: /encounter set character:Kira field:hp value:0\ndm: /encounter end")
    await table.run("ana: /encounter leave write_back:false")
    await refused(table, "dm: /encounter undo", "kept their old sheet")
    assert "hp 12/12" in await sheet(table, "ana")


async def test_a_manager_who_has_not_stepped_in_sees_no_hidden_number(table):
    await fight(table)
    await table.run("dm: /freeform create name:Lich values:hp=77/77 npc:true")
    await done(table, "dm: /encounter add character:Lich hidden:true")
    out = await table.run("gm: /encounter status\ngm: /encounter recap\ngm: /sheet show Lich")
    assert "Lich" in out.public and "77" not in out.text


async def test_team_mates_are_no_default_target_once_the_foe_is_removed(table):
    await table.run("""
        ana: /ennea create name:Kira
        bo: /ennea create name:Bram
        dm: /ennea create name:Ogre npc:true
        dm: /encounter start system:enneazatton
        ana: [Join]
        bo: [Join]
        dm: /encounter add character:Ogre
        dice 1 1 6
        dm: [Begin]
    """)
    assert "Attack Bram" not in (await table.run("dm: /encounter remove character:Ogre")).buttons
    await refused(table, "ana: /ennea attack", "target")


async def test_the_gm_learns_that_an_absent_player_holds_up_the_table(table):
    await table.run("""
        ana: /ennea create name:Kira hp:3
        bo: /ennea create name:Bram
        dm: /encounter start system:enneazatton
        ana: [Join]
        bo: /encounter join side:foes
        ana: /away until:2w
        dice 6 1
        dm: [Begin]
    """)
    out = await table.run("bo: /ennea attack")
    assert out.pings == ["dm"] and "away" in out.plain
    assert "Kira" in (await table.run("dm: /waiting")).plain


async def test_an_undone_step_is_struck_out_line_by_line(table):
    await fight(table)
    await done(table, "dice 3\nana: /freeform change value:hp amount:-1d6 target:Ogre")
    struck = (await done(table, "dm: /encounter undo")).public.split("\n")[2:5]
    assert all(line.startswith("~~") and line.endswith("~~") for line in struck)
    assert "1d6 (3)" in struck[1] and "hp 27/30" in struck[2]


async def test_a_copy_hidden_in_another_channels_lobby_keeps_its_sheet_secret(table):
    out = await table.run("""
        dm: /freeform create name:Ogre values:hp=30/30 ac=42 npc:true
        dm: /encounter start system:freeform
        dm: /encounter add character:Ogre hidden:true
        in tavern
        dm: /roll 1d1+ac as:Ogre
    """)
    assert "43" in out.last.private and not out.last.public
