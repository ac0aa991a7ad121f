"""Progress clocks, and who hears of a secret one."""

import json

from tests.kit.setups import campaign, refused
from tests.storage.samples import dump


async def passages(table):
    rows = (await dump(table.bot.services.database))["story"]
    return [(row["readers"], row["undone"]) for row in rows if row["kind"] == "clock"]


async def test_a_clock_fills_stops_at_its_ends_and_is_taken_back(table):
    await campaign(table)
    assert "○○○○ 0/4" in (await table.run("dm: /clock set name:The *Alarm* segments:4")).public
    first = await table.run("dm: /clock tick name:the amount:2")
    assert "The \\*Alarm\\*** ●●○○ 2/4 (+2)." in first.public
    assert "4/4 (+2). It is **full**" in (await table.run("/clock tick the amount:9")).public
    await refused(table, "dm: /clock tick the", "full already")
    assert "changed since" in (await table.press("dm", "Undo tick", on=first)).private
    await refused(table, "ana: [Undo tick]", "Only this campaign's GM")
    assert "●●○○ 2/4" in (await table.run("restart\ndm: /clock undo")).public
    assert "0/4" in (await table.press("dm", "Undo tick", on=first)).public
    assert await passages(table) == [(None, False), (None, True), (None, True)]
    out = await table.run("""
        dm: /clock tick the amount:3
        dm: /clock set name:the *alarm* segments:2
        dm: /clock tick the amount:-5
    """)
    assert "2/2 is resized. It is **full**" in out.public and "○○ 0/2 (-2)" in out.last.public
    assert "○○ 0/2" in (await table.run("ana: /clock list")).text
    assert "for good" in (await table.run("dm: /campaign end")).private
    assert "removed" in (await table.run("dm: /clock remove the")).public
    assert "has ended" in (await table.run("dm: /campaign end")).public


async def test_a_secret_clock_reaches_only_the_gms_until_it_is_revealed(table):
    await campaign(table)
    out = await table.run("""
        dm: /menu
        dm: [Clocks…]
        dm: [Set a clock]
        dm: [6]
        dm: [Yes]
        dm: [Do it]
        dm: form Name:Doom
        dm: [Tick]
        dm: /clock set name:Doom segments:8
        dm: /clock tick Doom
        dm: /clock undo
    """)
    assert not out.public and "●○○○○○○○ 1/8" in out.last.private
    assert {str(readers) for readers, _ in await passages(table)} == {"[]"}
    for user in ("ana", "gm"):  # `gm` manages the server, and does not run this campaign.
        out = await table.run(f"""
            {user}: /clock list
            /clock tick Doo
            /clock set name:Doom segments:8
            /clock reveal Doo
            /clock remove Doo
            /clock undo
            /campaign export
        """)
        assert "Doom" not in out.text + str(out.files) and not out.public
        assert await table.complete(user, "clock tick", "name") == []
    data = (await table.run("dm: /campaign export")).files["saga.json"]
    doom = {"name": "Doom", "segments": 8, "filled": 1, "secret": True}
    assert json.loads(data)["clocks"] == [doom]
    out = await table.run("dm: /clock list\ndm: [Doom]\ndm: [Reveal]")
    assert "1/8 is revealed" in out.public and "Doom" in (await table.run("ana: /clock list")).text
    out = await table.run("server other", f"gm: /campaign import {table.attach('s.json', data)}")
    assert "Doom" not in out.public + (await table.run("ana: /clock list")).text
    assert "🔒 **Doom** ●○○○○○○○ 1/8" in (await table.run("gm: /clock list")).private
