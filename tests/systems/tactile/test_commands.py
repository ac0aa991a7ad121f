"""The game as it is played on Discord."""

from pathlib import Path

import pytest

from tests.kit.tapping import play_by_offers

ROOT = Path(__file__).parents[3]
PARTY = """
    gm: /campaign start name:Road system:tactile
    gm: /campaign option name:mode value:{mode}
    ana: /tactile create name:Kira
    bo: /tactile create name:Brom chits:1
"""


async def party(table, mode="normal"):
    await table.run(PARTY.format(mode=mode))


async def brom_is_dying(table):
    await party(table)
    return await table.run("""
        gm: /campaign deadline hours:24
        gm: /tactile threaten characters:all dice:1 difficulty:hard
        ana: [Spend 1]
        bo: [No defence]
    """)


async def sheet_of(table, user):
    return (await table.run(f"{user}: /sheet show")).plain


async def test_the_example(table):
    out = await table.run((ROOT / "examples/tactile.play").read_text())
    assert "⛔" not in out.text
    assert "Brom gets 1 token: Tokens 4/3" in out.plain
    assert "Kira gives up a chit: Chits 2/3" in out.plain
    assert "Troll loses a chit.\n💀 Troll is dead." in out.plain
    assert "rope, silver coin" in out.last.plain and "Fighting giants" in out.last.plain


async def test_the_demo_is_won_by_one_person_tapping(table):
    out = await table.run((ROOT / "bot/sandbox/demos/tactile.play").read_text())
    assert "⛔" not in out.text
    await table.run("dice 4 1 1", "ana: [Attack Troll]")
    for _ in range(2):
        out = await table.run("dice 1 1", "ana: [Spend 1]", "dice 4 1 1", "ana: [Again]")
    assert "Troll is dead" in out.last.plain and "`/" not in out.text


@pytest.mark.parametrize(("seed", "hidden"), [(None, False), (1, False), (2, True)])
async def test_four_against_six_by_tapping(table, seed, hidden):
    users = ["ana", "bo", "cy", "di"]
    out = await table.run(
        "gm: /campaign start name:Road system:tactile",
        *(f"{user}: /tactile create name:{user.title()} chits:2" for user in users),
        "gm: /tactile create name:Ogre chits:2 hit:3d6 medium threat:2d6 hard npc:True",
        "gm: /tactile create name:Rat chits:1 npc:True",
        "gm: /encounter start",
        *(f"{user}: /encounter join" for user in users),
        f"gm: /encounter add character:Ogre hidden:{hidden}",
        "gm: /encounter add character:Rat count:5",
        "gm: /encounter begin",
    )
    assert await play_by_offers(table, out.last, seed) <= 15


async def test_a_referee_who_stands_in_confirms_a_death(table):
    await brom_is_dying(table)
    out = await table.run("gm: [Accept death]")
    assert "Brom dies" in out.plain and not out.public
    assert "Brom is dead" in (await table.run("gm: [Confirm]")).plain


async def test_an_offer_leaves_the_referee_no_accept_to_mistake_for_approve(table):
    await brom_is_dying(table)
    out = await table.run("ana: [Sacrifice]")
    assert out.offers == {"gm": ["Approve", "Refuse"]} and "Accept death" not in out.buttons


async def test_a_dying_leavers_question_lapses_once_they_sit_elsewhere(table):
    await brom_is_dying(table)
    await table.run("bo: /encounter leave", "gm: /encounter end", "in arena")
    await table.run("cy: /encounter start system:tactile", "bo: /encounter join", "in table")
    assert "Brom has taken another seat" in (await table.run("gm: [Take the chit]")).plain
    assert "Nothing awaits" in (await table.run("gm: /waiting")).plain


async def test_a_dying_leavers_last_chit_reaches_the_sheet(table):
    await brom_is_dying(table)
    out = await table.run("bo: /encounter leave", "gm: /encounter end")
    assert out.last.offers == {"gm": ["Take the chit", "Let them live"]}
    await table.run("restart", "gm: [Take the chit]")
    assert "Chits 0/1" in await sheet_of(table, "bo")


async def test_one_threat_opens_a_scene_and_the_referee_is_pinged_once(table):
    users = ["ana", "bo", "cy", "di"]
    await table.run(*(f"{user}: /tactile create name:{user.title()}" for user in users))
    threat = await table.run("gm: /tactile threaten characters:all dice:2 difficulty:very hard")
    assert sorted(threat.pings) == users and "30.6%" in threat.public
    await table.run("restart")
    pings = []
    for user in reversed(users):
        pings += (await table.press(user, "Roll", on=threat)).pings
        assert (await table.press(user, "Roll", on=threat)).refused
    assert pings == ["gm"]


async def test_only_the_referee_calls_for_rolls_and_says_who_acts(table):
    await party(table)
    await table.run("gm: /tactile ask characters:all dice:1 difficulty:easy")
    await table.run("ana: [Decline]", "bo: /tactile roll", "gm: [Brom]")
    for line in (
        "roll dice:2 difficulty:easy",
        "threaten characters:Brom dice:1 difficulty:hard",
        "draw character:Kira cards:3",
        "chits characters:Kira amount:9",
        "advance character:Kira note:flying",
        "withdraw characters:all",
        "session",
    ):
        assert (await table.run(f"ana: /tactile {line}")).refused, line
    assert (await table.run("bo: /tactile roll dice:2 difficulty:easy")).pings == ["gm"]


async def test_nobody_dies_while_a_rescuer_sleeps(table):
    out = await brom_is_dying(table)
    assert sorted(out.last.pings) == ["ana", "bo"]
    out = await table.run("wait 4d", "gm: /encounter skip", "restart", "ana: /tactile sacrifice")
    assert "is dead" not in out.text and out.last.pings == ["gm"]
    assert (await table.run("ana: [Approve]")).refused
    await table.run("gm: [Approve]", "gm: /encounter end")
    assert "Chits 2/3" in await sheet_of(table, "ana")
    assert "Chits 1/1" in await sheet_of(table, "bo")


@pytest.mark.parametrize(
    "line",
    [
        "bo: [Accept]",
        "bo: /encounter answer choice:Accept",
        "ana: [Stand back]",
        "gm: /encounter end",
    ],
)
async def test_a_death_reaches_the_sheet(table, line):
    await brom_is_dying(table)
    assert "Brom is dead" in (await table.run(line)).plain
    assert "Chits 0/1" in await sheet_of(table, "bo")


async def test_an_offer_that_outlasts_the_scene_reaches_both_sheets(table):
    await brom_is_dying(table)
    await table.run("ana: [Sacrifice]", "gm: /encounter end", "gm: [Approve]")
    assert "Chits 2/3" in await sheet_of(table, "ana")
    assert "Chits 1/1" in await sheet_of(table, "bo")


async def test_the_referees_tokens_last_across_scenes_until_the_session(table):
    await party(table, "hard")
    ask = "gm: /tactile ask characters:Kira dice:1 difficulty:easy"
    await table.run(ask, "ana: [Spend 1]", "gm: [Let it stand]", "gm: /encounter end", "restart")
    out = await table.run("in table/later", ask, "dice 6", "ana: [Roll]", "gm: [Spoil]")
    assert "Kira fails" in out.last.plain and "Referee's tokens 0" in out.last.plain
    await table.run("bo: /tactile roll dice:1 difficulty:easy tokens:1", "gm: [Let it stand]")
    out = await table.run("gm: /tactile session", ask, "dice 6", "ana: [Roll]")
    assert "Kira succeeds" in out.last.plain
    assert "Tokens 3/3" in await sheet_of(table, "ana")
    assert "Tokens 3/3" in await sheet_of(table, "bo")


async def test_a_narrative_spoil_outside_a_scene_returns_the_token(table):
    await party(table, "narrative")
    await table.run("ana: /tactile roll dice:1 difficulty:hard tokens:1", "restart")
    assert "Tokens 2/3" in await sheet_of(table, "ana")
    await table.run("gm: /encounter answer choice:Spoil")
    assert "Tokens 3/3" in await sheet_of(table, "ana")


async def test_a_session_reaches_characters_in_a_lobby(table):
    await party(table)
    await table.run("""
        ana: /tactile roll dice:1 difficulty:easy tokens:1
        gm: /encounter start
        ana: /encounter join
        gm: /tactile session
    """)
    assert "Tokens 3/3" in await sheet_of(table, "ana")
    assert (await table.run("wait 1h")).messages == []


async def test_a_survivor_outside_the_running_scene_can_advance(table):
    await party(table)
    await table.run("gm: /tactile draw character:Kira cards:1")
    await table.run("gm: /tactile advance character:Brom note:Rowing")
    assert "Rowing" in await sheet_of(table, "bo")


async def test_a_hand_of_cards_waits_across_a_restart(table):
    await party(table)
    hand = await table.run("gm: /tactile draw character:Kira cards:3")
    assert len(hand.offers["ana"]) == 3 and hand.pings == ["ana"]
    await table.run("wait 2d", "restart")
    assert not (await table.press("bo", hand.buttons[0], on=hand)).public
    out = await table.press("ana", hand.buttons[2], on=hand)
    assert f"Kira picks the {hand.buttons[2]}" in out.plain
    assert (await table.press("ana", hand.buttons[0], on=hand)).refused


async def test_standing_orders_play_a_threat_through(table):
    await party(table, "hard")
    out = await table.run("""
        ana: /orders set when:threatened do:spend 1, roll keep:1
        gm: /orders set when:spoil do:spoil
        dice 2
        gm: /tactile threaten characters:Kira dice:2 difficulty:hard
    """)
    assert "Kira loses a chit: Chits 2/3" in out.last.plain and out.last.pings == ["gm"]


async def test_possessions_trades_and_their_autocomplete(table):
    await party(table)
    await table.run("ana: /tactile item name:coin, @everyone's *hat*", "gm: [Approve]")
    assert await table.complete("ana", "tactile item", "name", "co") == ["coin"]
    out = await table.run("""
        gm: /tactile trade character:Kira dice:1 difficulty:easy gain:sword give:coin
        dice 3
        ana: [Roll]
        ana: /tactile item name:@everyone remove:True
    """)
    assert "everyone" not in out.pings and "\\*hat\\*" in out.last.public
    assert await table.complete("ana", "tactile item", "name") == ["sword"]
    offered = await table.complete("gm", "tactile threaten", "characters")
    assert offered[0].startswith("all") and offered[1].startswith("Kira")


async def test_odds_are_private_and_need_no_character(table):
    out = await table.run("gm: /tactile odds dice:3 difficulty:hard needed:2")
    assert "25.9% (7/27)" in out.plain and "55.6% (5/9)" in out.plain and not out.public


async def test_the_fullest_sheet_can_be_shown(table):
    await party(table)
    ten = ", ".join(["p" * 50] * 10)
    await table.run(*[f"gm: /tactile item name:{ten} as:Kira"] * 4)
    await table.run(
        *[f"gm: /tactile advance character:Kira note:{'n' * 99}{n % 10}" for n in range(25)]
    )
    shown = await sheet_of(table, "ana")
    assert "p" * 50 + " ×40" in shown and shown.count("n" * 99) == 25


ATTACK = ("dice 6 1 1", "ana: /tactile roll dice:1 difficulty:easy target:Cy")


async def test_outside_a_scene_only_the_defender_rolls_their_defence(table):
    await party(table)
    await table.run("gm: /campaign deadline hours:24 then:pass", "cy: /tactile create name:Cy")
    await table.run("cy: /orders set when:threatened do:roll")
    out = await table.run(*ATTACK, "wait 3d", "cy: /away")
    assert "⛔" not in out.text and "Cy defends" not in out.plain
    assert "Cy loses a chit: Chits 2/3" in (await table.run("cy: [Roll]")).plain


async def test_a_defence_that_outlives_its_defender_costs_nothing(table):
    await party(table)
    await table.run("cy: /tactile create name:Cy", *ATTACK, "gm: /tactile chits Cy amount:0")
    assert "loses" not in (await table.run("cy: [No defence]")).plain
    assert "Chits 0/3" in await sheet_of(table, "cy")
