import json
import sqlite3
from contextlib import closing

from bot.services.games.installing import MAX_GAMES
from bot.systems.rulefile import load
from tests.services.games.lantern import CAST, FIGHT, FIRST, SECOND, THIRD, install


def stored(table, query):
    with closing(sqlite3.connect(table.database)) as database:
        return [row[0] for row in database.execute(query)]


def sheet_of(table, name):
    [text] = stored(table, f"SELECT sheet FROM characters WHERE name = '{name}'")
    return json.loads(text)


async def test_a_manager_installs_by_tapping_and_only_that_server_has_the_game(table):
    assert "Manage Server" in (await install(table, user="ana")).private
    await table.run("gm: /menu", "gm: [Games]", "gm: [Install a game]")
    done = await table.run(f"gm: form Rule:{table.attach('lantern.toml', FIRST)}")
    assert "is installed" in done.public and done.buttons[:2] == ["Make a character", "Practice"]
    await table.run("ana: [Make a character]", "ana: form Name:Kira", "restart")
    assert "Lantern Duel" in (await table.run("ana: /sheet list")).text
    assert await table.complete("ana", "use", "action", "Str")
    assert "Practice at **Lantern Duel**" in (await table.press("bo", "Practice", on=done)).public
    out = await table.run("ana: /game list", "ana: [Lantern Duel]", "ana: [Export]")
    assert out.files == {"lantern.toml": FIRST.encode()}
    elsewhere = await table.run("server other", "gm: /game list", "gm: /help")
    assert "Lantern" not in elsewhere.text
    assert "no game called" in (await table.run("gm: /practice system:lantern")).private


async def test_faults_and_built_in_names_are_refused_with_the_cure(table):
    out = await install(table, FIRST.replace('damage = "might"', 'damage = "mihgt"'))
    assert out.refused and "`actions.strike.damage`" in out.text
    text = (await table.run("gm: /game export name:5e")).files["5e.toml"].decode()
    out = await install(table, text.replace('name = "5e"', 'name = "house"'))
    assert out.refused and "`title` is" in out.text and "of its own" in out.text
    assert stored(table, "SELECT name FROM rule_files") == []


async def test_a_smaller_pool_cuts_no_sheet_unasked(table):
    def version(size, top=""):
        return top + FIRST.replace("hp = 10", f"hp = {{ max = {size}, fills = true }}")

    await install(table, version(8))
    await table.run("ana: /sheet create name:Kira system:lantern values:hp=6")
    for size in (4, 6):
        out = await install(table, version(size))
        assert out.refused and "`hp` would be too small" in out.text and "Kira" in out.text
    assert not (await install(table, version(7))).refused
    assert not (await install(table, version(4, 'dropped = ["hp"]\n'))).refused
    assert sheet_of(table, "Kira")["condition"]["pools"] == {"hp": 4}


async def test_a_new_version_fits_every_sheet_or_changes_nothing(table):
    await install(table)
    await table.run(
        CAST,
        "ana: /sheet action name:Hammer damage:might+1",
        "ana: /sheet set field:conditions value:dazed",
        "bo: /sheet create name:Ghost system:lantern values:might=5",
        "bo: /sheet set field:hp value:4",
        "bo: /sheet delete character:Ghost",
    )
    before = stored(table, "SELECT sheet FROM characters")
    out = await install(table, SECOND.replace('dropped = ["luck"]', ""))
    assert out.refused and "**Kira** and 1 other sheet" in out.text
    assert 'was = "luck"' in out.text and 'dropped = ["luck"]' in out.text
    assert "Wraith" not in out.text and "77" not in out.text
    out = await install(table, SECOND.replace("max = 9", "max = 4"))
    assert "`power` is outside its limits for 1 NPC or deleted sheet" in out.text
    assert stored(table, "SELECT sheet FROM characters") == before

    assert "new version" in (await install(table, SECOND)).public
    kira = sheet_of(table, "Kira")
    assert kira["build"]["values"] == {"power": 3}
    assert kira["build"]["actions"]["Hammer"]["damage"].replace(" ", "") == "power+1"
    assert kira["condition"]["pools"] == {"life": 20, "oil": 3}
    assert [each["name"] for each in kira["condition"]["effects"]] == ["stunned"]
    assert sheet_of(table, "Ghost")["condition"]["pools"]["life"] == 4
    assert "no edit to undo" in (await table.run("ana: /sheet undo")).text
    assert stored(table, "SELECT digest FROM rule_files") == [load(SECOND).digest]


async def test_a_fight_plays_its_own_version_to_the_end(table):
    await install(table)
    await table.run(CAST, FIGHT, "ana: /use action:strike target:Wraith")
    assert "keep the earlier rules" in (await install(table, SECOND)).public
    await install(table, THIRD)
    await table.run(
        "restart",
        "bo: /sheet create name:Wren system:lantern values:power=5 wit=2",
        "bo: /sheet set field:oil value:1",
        "dm: /use action:strike target:Kira",
        "dm: /encounter undo",
        "dm: /use action:strike target:Kira",
        "bo: /encounter join",
        "bo: /sheet set field:might value:6",
        "bo: /sheet set field:hp value:7",
    )
    assert "6/10" in (await table.run("ana: /sheet show")).plain
    saved = json.loads((await table.run("ana: /sheet export")).files["kira.json"])
    assert saved["condition"]["pools"] == {"vigour": 6, "oil": 3}
    assert "I played 10 fights" in (await table.run("dm: /encounter simulate fights:10")).text
    assert "Kira" in (await table.run("dm: /ask check:flip who:Kira", "ana: [Roll]")).last.public

    await table.run("dm: /encounter end")
    assert sheet_of(table, "Kira")["condition"]["pools"] == {"vigour": 6, "oil": 3}
    wren = sheet_of(table, "Wren")
    assert wren["build"]["values"] == {"power": 6, "wit": 2}
    assert wren["condition"]["pools"] == {"vigour": 7, "oil": 1}
    await install(table, THIRD.replace("oil = 3", "oil = 5"))
    assert "undone" in (await table.run("dm: /encounter undo")).public
    assert sheet_of(table, "Kira")["condition"]["pools"] == {"vigour": 20, "oil": 5}
    assert len(stored(table, "SELECT digest FROM rule_files")) == 2


async def test_removal_waits_for_play_to_stop_and_loses_nothing(table):
    await install(table)
    await table.run(CAST, "gm: /campaign start name:Night system:lantern")
    await table.run(FIGHT.replace("dm: /encounter add character:Wraith", "").replace("dm:", "gm:"))
    assert "`/encounter end`" in (await table.run("gm: /game remove name:lantern")).private
    await table.run("gm: /encounter end")
    assert "**Night**" in (await table.run("gm: /game remove name:lantern")).private
    await table.run("gm: /setup", "gm: form Game:freeform")
    assert "Manage Server" in (await table.run("ana: /game remove name:lantern")).private
    assert "2 sheets" in (await table.run("gm: /game remove name:lantern")).private
    assert (await table.run("gm: [Remove the game]")).files == {"lantern.toml": FIRST.encode()}
    assert "are kept" in (await table.run("ana: /sheet list")).text

    [data] = (await table.run("in @me", "ana: /privacy export")).files.values()
    mine = json.loads(data)
    assert mine["characters"][0]["name"] == mine["encounters"][0]["seats"][0]["name"] == "Kira"
    await table.run("ana: /privacy delete confirm:true", "in table")
    assert stored(table, "SELECT name FROM characters") == ["Wraith"]
    await install(table, SECOND)
    assert sheet_of(table, "Wraith")["build"]["values"] == {"power": 4}


async def test_the_game_travels_with_a_campaign_and_sheets_round_trip(table):
    await install(table)
    await table.run(
        "gm: /campaign start name:Night system:lantern",
        CAST.replace("dm:", "gm:"),
        "gm: /bestiary add character:Wraith",
        "ana: /sheet action name:Hammer damage:might+1",
        "ana: /sheet set field:conditions value:dazed",
    )
    kira = table.attach("kira.json", (await table.run("ana: /sheet export")).files["kira.json"])
    await table.run(f"bo: /sheet import file:{kira} name:Twin")
    assert sheet_of(table, "Twin") == sheet_of(table, "Kira")
    data = (await table.run("gm: /campaign export")).files["night.json"]
    assert json.loads(data)["format"] == 1
    line = f"/campaign import file:{table.attach('night.json', data)}"

    await table.run("server other")
    table.grant("dm", manage_channels=True)
    assert "only a server manager" in (await table.run(f"dm: {line}")).private
    assert "**Lantern Duel** is installed" in (await table.run(f"gm: {line}")).public
    assert (await table.run("gm: /game export name:lantern")).files[
        "lantern.toml"
    ] == FIRST.encode()
    await install(table, SECOND)
    assert "`rules:installed`" in (await table.run("in hall", f"dm: {line} name:Day")).private
    assert "is imported" in (await table.run(f"dm: {line} name:Day rules:installed")).public
    assert "Power" in (await table.run("dm: /sheet show character:Kira")).text


async def test_a_full_server_still_fits_every_menu(table):
    names = ["dice", *(f"game_with_long_name{n}" for n in range(1, MAX_GAMES))]
    titles = {name: f"{name[-1]} long title".ljust(40, "x") for name in names}
    games = [load(f'name = "{n}"\ntitle = "{t}"\npools.hp = 1') for n, t in titles.items()]
    with closing(sqlite3.connect(table.database)) as database, database:
        guild, digests = table.server.id, json.dumps({g.name: g.digest for g in games})
        database.execute("INSERT INTO servers VALUES (?, NULL, '{}', NULL, ?)", [guild, digests])
        rows = [(guild, game.digest, game.name, game.text) for game in games]
        database.executemany("INSERT INTO rule_files VALUES (?, ?, ?, ?, NULL)", rows)
    assert f"at most {MAX_GAMES}" in (await install(table)).private
    await table.run("in arena adult", "gm: /settings system name:enferia enabled:true")
    last = games[-1]
    assert last.title in (await table.run("ana: /practice")).buttons
    assert last.name in (await table.run("gm: /settings show")).text
    assert last.name in (await table.run("ana: /help", f"ana: [{last.title}]")).last.text
    assert "`/roll" in (await table.run("ana: /help topic:dice")).text.replace("</roll", "`/roll")
    out = await table.run("ana: /sheet create", f"ana: form Name:Kira Game:{last.name}")
    assert last.title in out.text
    out = await table.run("gm: /setup", f"gm: form Name:Night Game:{last.name}")
    assert last.title in out.public
