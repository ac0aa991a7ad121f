"""Numbered rolls, secret rolls, and who may see which."""

import discord
from simcord.enums import ChannelType

CAMPAIGN = """
gm: /campaign start name:Vale system:freeform
gm: /campaign gm user:@ref
gm: /campaign gm user:@gm remove:true
"""
HIDDEN_OGRE = """
gm: /freeform create name:Ogre values:hp=30/30 Power=4321 npc:true
gm: /macro set name:club dice:1d20+8765 as:Ogre
gm: /encounter start system:freeform
gm: /encounter add character:Ogre count:2 hidden:true
"""
ADULT = """
gm: /settings system name:enferia enabled:true
ana: /enferia create name:Vex body:2 magic:1 cunning:1 adult:true
"""


async def test_each_server_numbers_its_own_rolls_across_restarts(table):
    out = await table.run("ana: /roll 1d6", "restart", "bo: /roll 1d6")
    assert "Roll #1" in out.messages[0].text and "Roll #2" in out.last.text
    assert "Roll #1" in (await table.run("server other", "ana: /roll 1d6")).public
    assert "#2" not in (await table.run("ana: /rolls")).text


async def test_a_refused_roll_takes_no_number(table):
    assert "Roll #1" in (await table.run("ana: /roll 1d", "ana: /roll 1d6")).public


async def test_rolls_are_paged_and_filtered(table):
    await table.run(*(f"ana: /roll {100 + n}" for n in range(1, 12)), "in yard", "bo: /roll 777")
    first = (await table.run("gm: /rolls")).private
    assert "777" in first and "103" in first and "102" not in first and "page:2" in first
    second = (await table.run("gm: /rolls page:2")).private
    assert "102" in second and "101" in second and "page:3" not in second
    assert "777" not in (await table.run("gm: /rolls user:@ana")).text
    assert "111" not in (await table.run("gm: /rolls here:true")).text
    assert "105" in (await table.run("gm: /rolls number:5")).text


async def test_old_rolls_are_forgotten_and_their_numbers_never_return(table):
    await table.run("ana: /roll 111", "wait 5d", "ana: /roll 222", "wait 87d")
    text = (await table.run("gm: /rolls")).text
    assert "222" in text and "111" not in text
    assert "no rolls" in (await table.run("wait 5d", "gm: /rolls")).text
    assert "Roll #3" in (await table.run("ana: /roll 1d6")).text


async def test_rolls_in_a_channel_one_cannot_read_are_not_shown(table):
    await table.run("in vault", "ana: /roll 4321", "in vault/plans", "ana: /roll 8765")
    table.deny("bo", view_channel=True)
    out = await table.run("in table", "bo: /rolls", "bo: /rolls number:1", "bo: /rolls number:2")
    assert "4321" not in out.text and "8765" not in out.text
    text = (await table.run("cy: /rolls")).text
    assert "4321" in text and "8765" in text


async def test_rolls_in_a_private_thread_stay_in_it(table):
    await table.run("in table/plot", "ana: /roll 4321")
    thread = table.bot.get_channel(table.channel.id)
    thread._type = discord.ChannelType.private_thread
    table.env.backend.get_channel(thread.id).type = ChannelType.PRIVATE_THREAD
    assert "4321" not in (await table.run("in table", "bo: /rolls")).text
    assert "4321" in (await table.run("ana: /rolls")).text


async def test_a_secret_roll_is_for_its_roller_and_the_gm(table):
    await table.run(CAMPAIGN)
    out = await table.run("dice 4321", "ana: /roll dice:1d9999 lying secret:true")
    assert "in secret" in out.public and "4321" in out.private
    assert "4321" not in out.public and "lying" not in out.public and "9999" not in out.public
    for user in ("bo", "gm"):  # A manager who is not this campaign's GM reads no more than bo.
        seen = await table.run(f"{user}: /rolls", f"{user}: /rolls number:1", f"{user}: [Peek]")
        assert "#1" in seen.text and "4321" not in seen.text
    for line in ("ref: /rolls", "ref: [Peek]", "ana: [Peek]"):
        seen = await table.run(line)
        assert "4321" in seen.private and not seen.public


async def test_revealing_shows_the_same_roll_once(table):
    await table.run(CAMPAIGN, "dice 4321", "ana: /roll dice:1d9999 secret:true", "restart")
    assert (await table.run("bo: [Reveal]")).refused
    assert (await table.run("in yard", "ana: /rolls number:1 reveal:true", "in table")).refused
    assert "4321" in (await table.run("ref: [Reveal]")).public
    assert (await table.run("ana: [Reveal]")).refused
    assert "4321" in (await table.run("bo: /rolls")).text


async def test_a_manager_reveals_only_in_the_open(table):
    await table.run(CAMPAIGN, "dice 4321", "ana: /roll dice:1d9999 secret:true")
    out = await table.run("gm: /rolls number:1 reveal:true")
    assert "steps in" in out.public and "4321" in out.public


async def test_opening_an_encounter_does_not_open_earlier_secrets(table):
    await table.run("dice 4321 8765", "ana: /roll dice:1d9999 secret:true")
    await table.run("bo: /encounter start system:freeform", "ana: /roll dice:1d9999 secret:true")
    text = (await table.run("bo: /rolls")).text
    assert "8765" in text and "4321" not in text
    text = (await table.run("gm: /rolls")).text
    assert "4321" in text and "8765" not in text


async def test_a_secret_roll_does_not_name_an_npc_nobody_has_met(table):
    await table.run("gm: /freeform create name:Lurker values:hp=3/3 npc:true")
    out = await table.run("gm: /roll dice:1d20 secret:true")
    assert "Lurker" not in out.public + (await table.run("bo: /rolls")).text


async def test_a_hidden_npcs_numbers_never_reach_the_table(table):
    await table.run(HIDDEN_OGRE)
    out = await table.run("""
        gm: /roll 1d20+Power
        gm: /roll dice:club as:Ogre 2
        gm: /odds dice:1d20+Power as:Ogre
        gm: /odds dice:club as:Ogre
        gm: /say text:It swings [[1d20+Power]] and [[club]] as:Ogre
        gm: "It swings [[club]]"
        gm: menu Roll inline dice
        gm: /roll dice:1d20+Power secret:true
        gm: /rolls number:1 reveal:true
    """)
    assert "4321" in out.private and "8765" in out.private and "Reveal" not in out.buttons
    assert not any(post.files for post in out.messages if not post.private)
    seen = await table.run("bo: /rolls", "bo: [Peek]", "bo: /encounter recap", "bo: /encounter log")
    offered = await table.complete("bo", "roll", "dice", "1d20+", **{"as": "Ogre"})
    everything = out.public + seen.text + repr(seen.files) + repr(offered)
    assert "It swings" in seen.text and "4321" not in everything and "8765" not in everything


async def test_the_sheet_behind_a_hidden_npc_is_as_hidden_in_other_channels(table):
    await table.run(HIDDEN_OGRE, "gm: /encounter begin", "in yard")
    out = await table.run("gm: /roll 1d20+Power as:Ogre")
    assert "4321" in out.private and not out.public
    assert "Ogre" in (await table.run("gm: /roll 1d20 as:Ogre")).public
    await table.run("in table", "gm: /encounter end")
    assert "4321" in (await table.run("gm: /roll 1d20+Power as:Ogre")).public


async def test_a_gated_characters_rolls_and_macros_stay_behind_the_gate(table):
    await table.run("in arena adult", ADULT, "ana: /macro set name:lunge dice:1d6+4321 as:Vex")
    assert "Vex" in (await table.run("ana: /roll lunge", "ana: /say Ha [[lunge]]")).public
    await table.run("ana: /roll dice:lunge secret:true")
    for place in ("in table", "in arena ordinary"):
        out = await table.run(place, "ana: /rolls", "gm: /rolls number:1", "ana: /macro list")
        more = await table.run("ana: /roll 1d6", "ana: /say Hello", "ana: /roll lunge")
        assert "Vex" not in out.text + more.text and "4321" not in out.text + more.text
        assert await table.complete("ana", "roll", "dice") == []
    assert (await table.run("ana: [Reveal]")).refused


async def test_direct_messages_roll_without_sheets_or_history(table):
    await table.run("ana: /freeform create name:Kira values:ac=3", "in @me")
    out = await table.run("dice 2 5", "ana: /roll 2d6")
    assert "**7**" in out.text and "#" not in out.text and "Kira" not in out.text
    assert "Leave out `as`" in (await table.run("ana: /roll dice:1d6 as:Kira")).text
    assert not (await table.run("ana: /roll dice:1d6 secret:true")).buttons


async def test_only_the_dice_commands_can_be_installed_by_a_user(table):
    tree = table.bot.tree
    described = [command.to_dict(tree) for command in tree.get_commands()]
    anywhere = {c["name"] for c in described if sorted(c["contexts"]) == [0, 1, 2]}
    installable = {c["name"] for c in described if 1 in c["integration_types"]}
    assert anywhere & installable >= {"roll", "odds", "macro"}
    assert not (anywhere | installable) & {"rolls", "say", "sheet", "Roll inline dice"}


async def test_a_games_roll_outside_a_fight_is_recorded(table):
    await table.run("ana: /tactile create name:Kira", "dice 6 6")
    await table.run("ana: /tactile roll dice:2 difficulty:medium")
    text = (await table.run("gm: /rolls")).text
    assert "#1" in text and "Kira" in text and "6" in text


async def test_a_roll_in_a_fight_is_not_shown_as_the_games_working(table):
    out = await table.run("""
        ana: /efe create name:Kira
        gm: /encounter start system:efe
        ana: /encounter join
        dice 1 2 3
        ana: /roll 3d6
    """)
    assert "3d6 (1, 2, 3) = **6**" in out.last.public.splitlines()
