"""Cover for the absent: what follows a second missed deadline."""

import json

from bot.engine import budget
from tests.kit.setups import awaited, campaign, done, fight, refused, status, transcript
from tests.services.play.test_autopilot import SHEETS, begin, lobby, piloted

DEADLINE = "wait 121m"


async def test_a_silent_player_costs_two_deadlines_however_many_characters_they_have(table):
    await campaign(table, "hours:2 then:autopilot", "enneazatton")
    await lobby(table)
    await table.run(
        """
        ana: /ennea create name:Tam
        ana: /encounter join as:Tam
        dice 1 3 4 2
        dm: /encounter begin
        """
    )
    assert await awaited(table) == ["Kira"]
    assert "Time ran out for Kira" in (await table.run(DEADLINE)).plain
    assert await piloted(table) == []
    out = await table.run(DEADLINE)
    assert "autopilot plays Kira and Tam" in out.plain and "ana" in out.pings
    assert not {"Kira", "Tam"} & set(await awaited(table))

    await table.run("restart\ndm: /say as:Kira text:Onward")
    assert sorted(await piloted(table)) == ["Kira", "Tam"]
    out = await done(table, "ana: /say text:Sorry!")
    assert "cover for Kira and Tam ends" in out.plain and await piloted(table) == []


async def test_a_silent_gm_is_covered_too(table):
    await campaign(table, "hours:2 then:autopilot", "enneazatton")
    await lobby(table, "count:2")
    await table.run("dice 5 6 1 2\ndm: /encounter begin")
    out = await table.run(DEADLINE, DEADLINE)
    assert "autopilot plays Ogre and Ogre 2" in out.plain
    await table.run("dm: /encounter status")
    assert await piloted(table) == []


async def test_a_fight_that_only_autopilot_plays_is_paused(table, monkeypatch):
    monkeypatch.setattr(budget, "MAX_TACTICS", 3)
    await campaign(table, "hours:2 then:autopilot", "enneazatton")
    await lobby(table)
    await table.run("dm: /encounter autopilot tactic:cautious character:all")
    await begin(table)
    out = await table.run(DEADLINE)
    assert "paused" in out.plain and "Resume" in out.buttons
    assert not (await table.run("wait 3d")).messages


async def test_without_attacks_the_seat_counts_as_away(table):
    await campaign(table, "hours:2 then:autopilot")
    await fight(table)
    others = "bo: /encounter pass\ndm: /encounter pass"
    await table.run(DEADLINE, others)
    out = await table.run(DEADLINE)
    assert "defaults play Kira" in out.plain and "ana" in out.pings and "Bench" not in out.buttons
    await table.run(others)
    assert await awaited(table) == ["Bram"]
    await table.run("ana: /menu\nana: [Take back control]", others)
    assert await awaited(table) == ["Kira"]


async def test_acting_resets_the_count_and_being_acted_for_does_not(table):
    await campaign(table, "hours:2")
    await fight(table)
    others = "bo: /encounter pass\ndm: /encounter pass"
    await table.run(DEADLINE, "ana: /encounter pass", others)
    assert "Bench" not in (await table.run(DEADLINE)).buttons
    await table.run("dm: /encounter pass as:Kira", others)
    asked = await table.run(DEADLINE)
    assert {"Lend", "Bench"} <= set(asked.buttons) and "Autopilot" not in asked.buttons
    assert asked.pings.count("dm") == 1
    await table.run("dm: /encounter skip", others)
    assert "Bench" not in (await table.run(DEADLINE)).buttons

    assert (await table.press("bo", "Bench", on=asked)).refused
    assert "ana" in (await table.press("dm", "Bench", on=asked)).pings
    assert "Kira" not in await status(table)
    assert "is back" in (await done(table, "ana: /encounter join")).plain
    assert "out of date" in (await table.press("dm", "Bench", on=asked)).plain


async def test_the_gm_lends_a_silent_seat_or_puts_it_on_autopilot(table):
    await campaign(table, "hours:2 then:pass", "enneazatton")
    await lobby(table)
    await table.run("dice 1 6 6\ndm: /encounter begin")
    asked = await table.run(DEADLINE, DEADLINE)
    assert {"Autopilot", "Lend", "Bench"} <= set(asked.buttons) and "dm" in asked.pings
    assert "ana" in (await done(table, "dm: [Autopilot]")).pings
    assert await piloted(table) == ["Kira"]
    await table.press("dm", "Lend", on=asked)
    out = await done(table, "dm: [Brom's player]")
    assert {"ana", "bo"} <= set(out.pings) and await piloted(table) == []
    assert "lent to @bo" in await status(table)
    assert str(table.user_id("bo")) not in await transcript(table)
    await table.run("dm: /encounter end\ndm: /encounter start")
    await refused(table, "bo: /encounter join as:Kira", "Kira")


async def test_the_setting_is_preselected_and_travels_in_a_file(table):
    out = await table.run("gm: /setup\ngm: form Name:Saga")
    assert "second miss" in out.plain
    files = (await table.run("gm: /campaign export")).files
    (data,) = [data for name, data in files.items() if name.endswith(".json")]
    assert json.loads(data)["then"] == "autopilot"
    path = table.attach("saga.json", data)
    out = await table.run(f"server other\ngm: /campaign import file:{path}\ngm: /campaign show")
    assert "second miss" in out.last.plain


async def test_where_players_act_alone_nobody_plays_for_them(table):
    await table.run("in arena adult\ngm: /settings system name:enferia enabled:true")
    await campaign(table, "hours:2 then:autopilot", "enferia")
    await table.run(
        """
        ana: /enferia create name:Mira body:4 adult:true outfit:gloves, boots
        bo: /enferia create name:Sophie magic:4 adult:true outfit:hat, boots
        dm: /encounter start
        ana: /encounter join
        bo: /encounter join
        dice 6 1
        dm: /encounter begin
        """
    )
    await refused(table, "dm: /encounter autopilot tactic:cautious character:Mira", "own player")
    await refused(table, "dm: /sheet set field:tactic value:cautious character:Mira", "own player")
    await refused(table, "ana: /sheet lend user:@bo", "own player")
    out = await table.run(DEADLINE, "bo: /encounter pass", DEADLINE)
    assert "Bench" in out.buttons and not {"Autopilot", "Lend"} & set(out.buttons)
    assert await piloted(table) == []


async def test_a_first_miss_with_no_default_starts_the_clock_again(table, monkeypatch):
    game = type(table.bot.services.systems["enneazatton"])
    asks = game.waiting_on

    def without_defaults(self, fight):
        return [ask.model_copy(update={"default": None}) for ask in asks(self, fight)]

    monkeypatch.setattr(game, "waiting_on", without_defaults)
    await campaign(table, "hours:2 then:autopilot", "enneazatton")
    await lobby(table)
    await table.run("dice 1 2 6\ndm: /encounter begin")
    out = await table.run(DEADLINE)
    assert "gets one more" in out.plain and "dm" not in out.pings
    assert await awaited(table) == ["Kira"]
    assert "autopilot plays Kira" in (await table.run(DEADLINE)).plain
    assert await awaited(table) == ["Brom"]


async def test_cover_leaves_a_death_to_a_person(table):
    await campaign(table, "hours:2 then:autopilot", "enneazatton")
    await lobby(table, "count:3 tactic:aggressive", SHEETS.replace("hp:12", "hp:1"))
    await begin(table)
    out = await table.run("wait 1d")
    assert "autopilot plays" in out.plain and "End encounter" in out.buttons
    assert (await status(table)).count("Death dice 3") == 2, (
        "both are dying, and neither has rolled"
    )


async def test_the_gm_chooses_among_several_silent_seats(table):
    await campaign(table, "hours:2 then:pass")
    await fight(table, "sides")
    await table.run(DEADLINE, "dm: /encounter pass", DEADLINE, "dm: [Bench]\ndm: [Bram]")
    assert "Kira" in await status(table) and "Bram" not in await status(table)
