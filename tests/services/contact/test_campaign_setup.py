from bot.systems import efe

ENFERIA_ON = "gm: /settings system name:enferia enabled:true"


def games_listed(table, user="gm"):
    game = table.sandbox._forms[user].modal["components"][1]["component"]
    return [option["value"] for option in game["options"]]


async def test_a_name_and_a_game_are_enough(table, monkeypatch):
    monkeypatch.setattr(type(efe.SYSTEM), "recommended_options", {"spell_cost": 2})
    out = await table.run("gm: /menu", "gm: [Set up]", "restart", "gm: form Name:Strahd Game:efe")
    for said in ("Strahd", "EFE", "24 hours", "second miss", "approvals on", "spell_cost 2"):
        assert said in out.last.plain
    out = await table.run("gm: [Open an encounter]")
    assert "EFE" in out.public and "approvals on" in out.plain


async def test_the_form_is_filled_in_to_change_the_campaign(table):
    await table.run(
        "gm: /campaign start name:Strahd system:efe",
        "gm: /campaign deadline hours:1.5 then:pass",
        "gm: /campaign option name:spell_cost value:3",
    )
    out = await table.run("gm: /setup", "gm: form Name:Barovia")
    for said in ("Barovia", "EFE", "1.5 hours", "the default is taken", "spell_cost 3"):
        assert said in out.last.plain
    assert "approvals" not in out.text
    await table.run("gm: /setup", "gm: form Game:freeform Deadline:No Pace:remind")
    shown = (await table.run("gm: /campaign show")).plain
    assert all(said in shown for said in ("Barovia", "Freeform", "no deadline", "approvals on"))
    out = await table.run("in other", "gm: /setup", "gm: form Name:barovia")
    assert "already has a campaign called" in out.last.private


async def test_permission_is_checked_on_opening_and_on_submitting(table):
    out = await table.run("ana: /setup", "ana: /menu", "ana: /help")
    assert not out.form and "Manage Channels" in out.text and "Set up a campaign" not in out.buttons
    table.give_role("ana", "Referees")
    await table.run("gm: /settings gm-role role:Referees", "ana: /setup", "gm: /settings gm-role")
    assert "Manage Channels" in (await table.run("ana: form Name:Mine")).private
    table.grant("bo", manage_channels=True)
    await table.run("gm: /setup", "bo: /campaign start name:First system:efe")
    assert "changed while" in (await table.run("gm: form Name:Second")).private
    table.grant("ana", manage_channels=True)
    assert "Only this campaign's GM" in (await table.run("ana: /setup")).private


async def test_only_open_games_are_listed_or_taken(table):
    await table.run(ENFERIA_ON, "gm: /settings system name:efe enabled:false", "gm: /setup")
    assert games_listed(table) == [
        "enneazatton",
        "tactile",
        "freeform",
        "5e",
        "pbta",
        "fitd",
        "d100",
    ]
    await table.run("in arena adult", "gm: /setup")
    table.world.restrict("arena", False)
    assert "age-restricted" in (await table.run("gm: form Name:Duels Game:enferia")).private
    out = await table.run("in arena adult", "gm: /setup", "gm: form Name:Duels Game:enferia")
    assert "Duels" in out.public and "approvals" not in out.text
    table.world.restrict("arena", False)
    out = await table.run("gm: /setup")
    assert not out.form and "age-restricted" in out.private
