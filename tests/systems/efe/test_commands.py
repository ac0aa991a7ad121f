"""The game as it is played on Discord."""

from pathlib import Path

from bot.systems.efe import SYSTEM
from bot.systems.efe.sheet.abilities import MAX_ABILITIES, MAX_TEXT
from tests.kit.tapping import play_by_offers

ROOT = Path(__file__).parents[3]
RATINGS = "power:5 speed:5 health:10 defense:0 will:5 magic:20 level:20"
PARTY = f"""
    gm: /campaign start name:Road system:efe
    ana: /efe create name:Kira {RATINGS}
    bo: /efe create name:Bram {RATINGS}
    gm: /efe create name:Ogre {RATINGS} npc:True
"""
FIGHT = """
    gm: /encounter start
    ana: /encounter join initiative:30
    bo: /encounter join initiative:-5
    gm: /encounter add character:Ogre hidden:{hidden}
    dice 10
    gm: /encounter begin
"""


async def fight(table, *before, hidden=False):
    out = await table.run(PARTY, *before, FIGHT.format(hidden=hidden))
    assert "⛔" not in out.text
    return out


async def sheet_of(table, user):
    return (await table.run(f"{user}: /sheet show")).plain


async def test_the_example(table):
    out = await table.run((ROOT / "examples/efe.play").read_text())
    assert "⛔" not in out.text
    for line in (
        "A Shield of Troll stops 7 damage",
        "Troll is Knocked Down",
        "Troll takes 16 fire damage (8 ×2, Vulnerable). HP 16/32",
        "Bram takes 5 damage. HP 3/8",
        "Troll takes 12 damage. HP 0/32",
    ):
        assert line in out.plain
    assert "Special 1/1" in await sheet_of(table, "ana")
    assert "HP 8/8" in await sheet_of(table, "bo")


async def test_the_demo_is_finished_by_one_person_tapping(table):
    out = await table.run((ROOT / "bot/sandbox/demos/efe.play").read_text())
    assert "⛔" not in out.text and out.offers["ana"][0] == "Fight Troll with Cleave"
    before = len(table.history())
    await play_by_offers(table, out.last)
    posts = [post.text for post in table.history()[before:]]
    assert not [text for text in posts if "`/" in text or "⏳ **Bram" in text]
    assert not [text for text in posts if "⏳ **Troll" in text]


def test_the_manual_and_the_help_name_every_command():
    manual = (ROOT / "docs/efe.md").read_text()
    for command in SYSTEM.commands:
        assert f"/{command.name}" in manual
        assert f"/{command.name}" in SYSTEM.help
    assert len(SYSTEM.help) <= 4000


async def test_a_turn_by_buttons_across_restarts(table):
    await fight(table)
    attacked = await table.run("ana: [Attack Ogre]")
    assert attacked.pings == ["gm"] and attacked.offers == {"gm": ["Respond", "No response"]}
    tie = await table.run("restart", "dice 8 8", "gm: [Respond]")
    assert sorted(tie.pings) == ["ana", "gm"]
    hit = await table.run("gm: [Concede]", "restart", "dice 10 2 3", "ana: [Pay]")
    assert "HP 16/20" in hit.plain and hit.last.pings == ["gm"]
    assert (await table.press("gm", "Respond", on=attacked)).refused
    again = await table.run("dice 10 2 1", "ana: [Continue]")
    assert "HP 14/20" in again.plain
    stepped_in = await table.run("gm: [Attack Kira]", "dice 2 12", "bo: [Step in]")
    assert "Bram wins" in stepped_in.plain and stepped_in.last.pings == ["bo"]


async def test_a_turn_by_commands_and_the_judges_overruling(table):
    await fight(table, "ana: /efe feature name:Bolt theme:magical die:d8 status:Silenced")
    out = await table.run("""
        ana: /efe intend action:Zap using:Bolt
        dice 10 2 4
        gm: /efe respond action:Duck rating:Will
        gm: /efe damage amount:-3 target:Ogre
        gm: /efe status name:Silenced target:Ogre remove:True
        gm: /efe judge modifier:4
        dice 10 2 1
        ana: /efe continue action:Kick rating:Power die:d4
    """)
    for line in ("SP 19/20", "HP 12/20", "HP 15/20", "no longer Silenced", "+ 4 modifier = 6"):
        assert line in out.plain
    assert "HP 15/20" in (await table.run("gm: /encounter undo")).plain


async def test_standing_orders_leave_one_visit_and_no_judge(table):
    await fight(table, "ana: /efe threshold name:Plot Armor")
    out = await table.run("""
        gm: /orders set when:attacked do:No response as:Ogre
        gm: /orders set when:turn do:attack bram with power d4 as:Ogre
        ana: /orders set when:tie do:Pay
        ana: /orders set when:after roll do:Plot Armor, Let it stand
        ana: /orders set when:follow up do:Continue
        bo: /orders set when:attacked do:Respond
        dice 5 6 2 15 1 15 2 1 3 9
        ana: /efe intend action:Slash rating:Power die:d6
    """)
    assert "⛔" not in out.text and out.last.pings == ["bo"]
    assert "HP 16/20" in out.plain and "Bram wins" in out.plain


async def test_a_deadline_takes_no_response(table):
    await fight(table, "gm: /campaign deadline hours:24 then:pass")
    out = await table.run("ana: [Attack Ogre]", "dice 10 2 3", "wait 25h")
    assert "Ogre makes no Response" in out.plain and "HP 16/20" in out.plain


async def test_the_thresholds_buttons(table):
    claims = [f"ana: /efe threshold name:{name}" for name in ("Double", "Resilience", "Gamble")]
    await fight(table, *claims)
    out = await table.run("""
        gm: /efe status name:Frightened target:Kira
        gm: /efe status name:Knocked Down target:Kira
        gm: /encounter status
        dice 3
        ana: [Resilience: Frightened]
        ana: [Double Intention]
        ana: [Stand up]
        dice 3 12
        ana: /efe intend action:Leap rating:Speed
        restart
        dice 2
        ana: [Gamble: the Judge]
    """)
    assert "⛔" not in out.text and "Intention succeeds" in out.last.plain
    assert "no longer Frightened" in out.plain and "no longer Knocked Down" in out.plain


async def test_a_hidden_npcs_numbers_reach_the_judge_alone(table):
    begun = await fight(table, hidden=True)
    out = await table.run("ana: [Attack Ogre]", "dice 15 7 3", "gm: [Respond]")
    assert "HP 16/20" in out.private and "d20 (7)" in out.private
    assert "HP 16" not in out.public and "d20 (7)" not in out.public
    assert "d20 (10)" not in begun.public
    assert "hidden" in (await table.run("ana: /efe odds rating:Power target:Ogre")).private
    assert not (await table.run("gm: /efe status name:Momentum target:Ogre")).public


async def test_odd_or_even_needs_no_sheet(table):
    alone = await table.run("dice 7", "ana: /oddeven call:odd")
    assert "right" in alone.public
    called = await table.run("ana: /oddeven call:even against:@bo, @cy")
    assert sorted(called.pings) == ["bo", "cy"] and called.offers["cy"] == ["Odd", "Even"]
    assert (await table.run("di: [Odd]")).refused
    out = await table.run("bo: [Odd]", "restart", "dice 1 3 2", "cy: /oddeven call:odd")
    assert "The win goes to bo." in out.plain


async def test_in_a_fight_odd_or_even_waits_for_the_judge(table):
    await fight(table)
    asked = await table.run("ana: /oddeven call:odd against:Bram")
    assert asked.pings == ["gm"] and (await table.run("ana: [Approve]")).refused
    out = await table.run("gm: [Approve]", "dice 3 5", "bo: [Even]")
    assert "The win goes to Kira" in out.plain


async def test_challenges_outside_a_fight(table):
    await table.run(PARTY)
    out = await table.run("""
        dice 20 20
        ana: /efe challenge rating:Power target:Bram
        dice 20 3
        bo: [Pay]
    """)
    assert "Kira wins" in out.plain and "Special" not in out.plain
    assert "SkP 4/5" in await sheet_of(table, "bo")
    asked = await table.run("dice 1 9 5 9", "gm: /efe challenge rating:Will target:all judge:2")
    assert not asked.pings and asked.plain.count("The Judge wins") == 2
    assert "Special 1/1" in await sheet_of(table, "ana")
    assert (await table.run("ana: /efe ask rating:Will target:Kira")).refused
    out = await table.run("dice 10 4", "ana: /roll 1d20 vs Magic")
    assert "= 14" in out.plain and "Success" in out.plain


async def test_a_judge_with_no_campaign_waits_for_the_owners_press(table):
    await table.run(f"ana: /efe create name:Kira {RATINGS}")
    asked = await table.run("gm: /efe challenge rating:Will target:Kira")
    assert asked.pings == ["ana"] and asked.offers == {"ana": ["Roll"]}
    out = await table.run("dice 20 9", "ana: /efe challenge rating:Will modifier:2")
    assert "= 23" in out.plain and "Special 1/1" in await sheet_of(table, "ana")


async def test_a_roll_that_the_judge_makes_for_a_player_earns_the_point(table):
    await table.run(PARTY, f"gm: /efe create name:Own {RATINGS}")
    own = await table.run("dice 20 3", "gm: /efe challenge rating:Will as:Own")
    assert "Critical" in own.plain and "Special" not in own.plain
    await table.run("dice 20 3", "gm: /efe challenge rating:Will as:Kira")
    assert "Special 1/1" in await sheet_of(table, "ana")
    await table.run("gm: /sheet delete character:Own", "gm: /oddeven call:odd against:Bram")
    await table.run("dice 3 20", "bo: [Odd]")
    assert "Special 1/1" in await sheet_of(table, "bo")


async def test_an_npc_sheet_has_nothing_left_to_choose(table):
    await table.run(PARTY)
    assert "Still to choose" in await sheet_of(table, "ana")
    assert "Still to choose" not in (await table.run("gm: /sheet show character:Ogre")).plain


async def test_a_spell_and_an_effect_die_by_buttons(table):
    await fight(table, "ana: /efe threshold name:Gamble")
    out = await table.run("ana: [Spell on Ogre]", "dice 10 2 1", "gm: [No response]")
    assert "SP 19/20" in out.plain and "HP 15/20" in out.plain and out.last.pings == ["gm"]
    out = await table.run("restart", "dice 6", "ana: [Gamble]")
    assert "HP 10/20" in out.plain and "SkP 4/5" in out.plain and not out.pings


async def test_the_judge_asks_for_rolls_in_a_fight(table):
    await fight(table)
    out = await table.run("dice 9 9 3 9", "gm: /efe challenge rating:Will target:all tie:none")
    assert "Kira wins" in out.plain and "The Judge wins" in out.plain and not out.pings
    out = await table.run("gm: /efe ask rating:Odd or Even target:Bram", "dice 1", "bo: [Odd]")
    assert "Bram gains a Special Point" in out.plain


async def test_status_and_damage_outside_a_fight(table):
    await table.run(PARTY, "gm: /efe status name:Vulnerable source:fire target:Kira")
    assert "HP 14/20" in (await table.run("ana: /efe damage amount:3 source:fire")).plain
    assert (await table.run("bo: /efe damage amount:3 target:Kira")).refused
    assert "HP 20/20" in (await table.run("ana: /efe rest")).plain


async def test_a_custom_threshold_approved_in_a_fight_outlasts_it_with_a_level_gained(table):
    await fight(table)
    proposed = await table.run("ana: /efe threshold name:Oath text:Never falter. momentum:1")
    assert proposed.pings == ["gm"]
    await table.run("restart", "gm: [Approve]", "ana: /efe levelup will:3", "gm: /encounter end")
    shown = await sheet_of(table, "ana")
    assert "Never falter" in shown and "Level 21" in shown and "SkP 5/8" in shown
    await table.run("ana: /efe threshold name:oath remove:True")
    assert "Oath" not in await sheet_of(table, "ana")


async def test_autocomplete(table):
    await fight(
        table,
        "ana: /efe feature name:Ward trigger:response",
        "ana: /efe gear name:Cloak kind:Passive",
        "ana: /efe threshold name:Poise",
    )

    async def names(command, option, typed=""):
        found = await table.complete("ana", f"efe {command}", option, typed)
        return [name.split(" · ")[0] for name in found]

    assert await names("use", "name") == ["Ward", "Poise"]
    assert await names("respond", "using") == ["Ward", "Poise"]
    assert await names("intend", "using") == []
    assert await names("intend", "status", "fr") == ["Frozen", "Frightened"]
    assert await names("gear", "name") == ["Cloak"]
    assert len(await names("threshold", "name")) == 13


async def test_the_fullest_sheet_fits_and_players_words_stay_words(table):
    await table.run("gm: /efe create name:Boss npc:True")
    words = "@everyone " + "*" * (MAX_TEXT - 10)
    for command in ("feature", "special", "gear", "threshold"):
        for number in range(MAX_ABILITIES):
            name = f"{command} {number}".ljust(40, "_")
            out = await table.run(f"gm: /efe {command} name:{name} text:{words} as:Boss")
            assert "⛔" not in out.text and not out.pings
    shown = await table.run("gm: /sheet show character:Boss")
    assert "feature 0" in shown.plain and not shown.pings


async def test_a_sheet_travels_by_file_and_is_held_to_its_budget(table):
    await table.run(
        PARTY,
        "ana: /efe special name:Titan rating:Power bonus:3",
        "ana: /efe threshold name:Even-Breathing",
        "ana: /efe status name:Resistant fire",
    )
    ((name, data),) = (await table.run("ana: /sheet export")).files.items()
    await table.run(f"cy: /sheet import file:{table.attach(name, data)}")
    assert await sheet_of(table, "cy") == await sheet_of(table, "ana")
    cheat = table.attach("cheat.json", data.replace(b'"power": 5', b'"power": 50'))
    assert "56 Rating points" in (await table.run(f"di: /sheet import file:{cheat}")).private
