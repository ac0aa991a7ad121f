"""Each row of the permission table, tried from the wrong side."""

from tests.kit.setups import (
    awaited,
    campaign,
    done,
    fight,
    refused,
    sheet,
    status,
    transcript,
)

RUNNING_A_FIGHT = [
    "/encounter skip",
    "/encounter turn character:Bram",
    "/encounter remove character:Kira",
    "/encounter set character:Kira field:hp value:1",
    "/encounter undo",
    "/encounter pause",
    "/encounter resume",
    "/encounter end",
    "/encounter begin",
    "/encounter add character:Bram",
    "/encounter option name:x value:on",
    "/encounter pass as:Kira",
    "/encounter answer choice:Pass as:Kira",
    "/freeform change value:hp amount:-1 as:Ogre",
    "/freeform change value:hp amount:-1 target:Kira",
]
OWNING_KIRA = [
    "/sheet use character:Kira",
    "/sheet rename name:Mine character:Kira",
    "/sheet transfer user:@cy character:Kira",
    "/sheet delete character:Kira",
    "/encounter join as:Kira",
    "/encounter add character:Kira",
    "/encounter leave as:Kira",
    "/orders set when:turn do:pass as:Kira",
    "/orders queue move:pass as:Kira",
    "/orders show as:Kira",
    "/orders clear as:Kira",
]
CHANGING_KIRA = [
    "/sheet set field:ac value:1 character:Kira",
    "/freeform note text:Mine as:Kira",
]
RUNNING_A_CAMPAIGN = [
    "/campaign gm user:@cy",
    "/campaign gm user:@dm remove:true",
    "/campaign deadline hours:1",
    "/campaign option name:x value:on",
    "/campaign link campaign:Saga channel:#yard",
    "/campaign unlink",
    "/campaign end",
]
SETTINGS = [
    "/settings show",
    "/settings system name:freeform enabled:false",
    "/settings gm-role role:Referees",
]


async def all_refused(table, user, *groups):
    for line in (line for group in groups for line in group):
        await refused(table, f"{user}: {line}")


async def test_nobody_else_runs_a_fight_or_touches_a_sheet(table):
    await campaign(table)
    await fight(table)
    before = await transcript(table), await sheet(table, "ana")
    table.grant("rival", manage_channels=True)
    await done(table, "in other\nrival: /campaign start name:Feud system:freeform")
    await all_refused(table, "rival", CHANGING_KIRA, ["/sheet show character:Kira"])
    await table.run("in table")
    for user in ("bo", "rival"):
        await all_refused(table, user, RUNNING_A_FIGHT, OWNING_KIRA, CHANGING_KIRA, ["[Pass]"])
        await all_refused(table, user, RUNNING_A_CAMPAIGN, SETTINGS)
    await all_refused(table, "dm", OWNING_KIRA, SETTINGS)
    await refused(table, "bo: /sheet show character:Ogre")
    await refused(table, "bo: /roll 1d20+ac as:Ogre")
    await refused(table, "in table/aside\nbo: /encounter start", "only a GM")

    await table.run("server abroad")
    await all_refused(table, "gm", RUNNING_A_FIGHT, CHANGING_KIRA, RUNNING_A_CAMPAIGN)
    await all_refused(table, "ana", OWNING_KIRA, ["/sheet show", "/encounter recap"])
    assert "Kira" not in (await table.run("ana: /waiting\nana: /sheet list\nana: /roll 1d6")).text
    assert await table.complete("ana", "sheet show", "character") == []
    await table.run("ana: /away\ngm: /settings system name:freeform enabled:false")

    await table.run("server home")
    assert (await transcript(table), await sheet(table, "ana")) == before
    assert await awaited(table) == ["Kira"]


async def test_whoever_starts_a_fight_runs_it_but_owns_no_sheet(table):
    await fight(table)
    await all_refused(table, "dm", OWNING_KIRA, CHANGING_KIRA)
    await done(table, "dm: /encounter set character:Kira field:ac value:1\ndm: [Pass]")
    await done(table, "dm: /encounter end")
    assert "ac 15" in await sheet(table, "ana")
    await refused(table, "dm: /freeform change value:hp amount:-1 target:Kira")
    await refused(table, "dm: /freeform effect name:Cursed as:Kira")


async def test_a_campaigns_gm_changes_only_the_sheets_brought_to_it(table):
    await campaign(table)
    await done(
        table,
        """
        ana: /freeform create name:Kira values:hp=12/12
        in tavern
        bo: /freeform create name:Bram values:hp=12/12
        cy: /freeform create name:Cass values:hp=12/12
        """,
    )
    await refused(table, "dm: /sheet set field:hp value:1 character:Kira")
    await done(table, "in table/camp\nbo: /sheet use character:Bram")
    for name in ("Kira", "Bram"):
        out = await done(table, f"dm: /sheet set field:hp value:3 character:{name}")
        assert f"The GM changes {name}" in out.plain
    await refused(table, "dm: /sheet set field:hp value:3 character:Cass")
    await done(table, "dm: /freeform change value:hp amount:+2 target:Kira")
    await refused(table, "dm: /freeform change value:hp amount:-2 target:Cass")
    shown = (await done(table, "zed: /campaign show")).plain
    assert "hp 3/12" in shown and "hp 5/12" in shown and "Cass" not in shown

    await done(table, "ana: /sheet transfer user:@cy\ncy: [Accept]")
    await refused(table, "dm: /sheet set field:hp value:1 character:Kira")
    await done(table, "dm: /campaign end")
    await refused(table, "dm: /sheet set field:hp value:1 character:Bram")


async def test_who_starts_and_links_campaigns(table):
    start = "dm: /campaign start name:Saga system:freeform"
    await refused(table, start, "Manage Channels")
    table.give_role("dm", "Referees")
    await refused(table, start)
    await table.run("gm: /settings gm-role role:Referees")
    assert "@Referees" in (await table.run("gm: /settings show")).private
    await done(table, start)
    await refused(table, start, "already belongs")

    await table.run("in vault")
    await refused(table, "dm: /campaign start name:SAGA system:freeform", "already has")
    table.deny("dm", send_messages=False)
    await refused(table, "in table\ndm: /campaign link channel:#vault", "post in")
    await done(table, "dm: /campaign link channel:#yard\nin hall\ndm: /campaign link")
    await refused(table, "dm: /campaign link channel:#yard", "already belongs")
    await done(table, "dm: /campaign unlink")
    await refused(table, "dm: /campaign show", "no campaign")
    await done(table, "in yard/well\ndm: /encounter start")
    await refused(table, "dm: /campaign end", "#yard/well")

    await refused(table, "dm: /campaign gm user:@dm remove:true", "needs a GM")
    await refused(table, "dm: /campaign gm user:@bo remove:true", "not a GM")
    await done(table, "dm: /campaign gm user:@bo")
    await refused(table, "bo: /campaign link channel:#hall", "Manage Channels")
    assert "manager" not in (await done(table, "dm: /campaign gm user:@dm remove:true")).text
    await refused(table, "dm: /encounter end", "@bo")
    await done(table, "bo: /encounter end")

    await table.run("gm: /settings gm-role\nin hall")
    await refused(table, "dm: /campaign start name:Sequel system:freeform")


async def test_a_manager_stands_in_for_a_vanished_gm_and_is_announced(table):
    await campaign(table)
    await fight(table)
    for line in (
        "/encounter skip",
        "/encounter pass as:Bram",
        "[Pass]",
        "/encounter undo",
        "/encounter pause",
        "/encounter resume",
        "/encounter set character:Ogre field:hp value:9",
        "/freeform change value:hp amount:-1 target:Kira",
        "/sheet set field:ac value:12 character:Kira",
        "/campaign deadline hours:48",
        "/campaign gm user:@gm",
    ):
        assert "server manager" in (await done(table, f"gm: {line}")).public, line
    await all_refused(table, "gm", OWNING_KIRA)

    await done(table, "gm: /campaign gm user:@cy\ngm: /campaign gm user:@dm remove:true")
    await done(table, "gm: /campaign gm user:@gm remove:true")
    await refused(table, "dm: [Pass]")
    out = await done(table, "cy: [Pass]\nana: [Pass]\nbo: [Pass]")
    assert out.pings == ["cy"], "the NPCs pass to the new GM"


async def test_a_game_that_is_switched_off_traps_nobody(table):
    await fight(table)
    await table.run("gm: /settings system name:free enabled:false")
    assert "freeform: off" in (await table.run("gm: /settings show")).plain
    for line in ("ana: [Pass]", "zed: /freeform create name:Zed"):
        await refused(table, line, "/settings system")
    assert not any("freeform" in s for s in await table.complete("dm", "encounter start", "system"))
    await table.run("bo: /encounter leave\ngm: /settings system name:freeform enabled:true")
    out = await done(table, "ana: [Pass]")
    assert out.pings == ["dm"] and "Bram" in out.text and "Bram" not in await status(table)
