"""Putting a command together on a panel."""

import json

import pytest
from simcord import ResponseMessage

from bot.services.panels import fields
from bot.storage.drafts import DAYS_KEPT, MOST_KEPT
from bot.systems import efe
from tests.kit.setups import assert_refusal, awaited, done, fight, select_of, status, transcript

CHANGE = ["ana: [More…]", "ana: [Change…]", "ana: [Ogre]", "ana: [hp]", "ana: [Do it]"]


@pytest.fixture(autouse=True)
def typed_amounts(monkeypatch):
    """Whatever amounts the game suggests, these tests need a field that must be typed."""
    listed = fields._listed

    async def unless_amount(call, task, key, values):
        return [] if key == "amount" else await listed(call, task, key, values)

    monkeypatch.setattr(fields, "_listed", unless_amount)


async def ready(table):
    """Kira's panel, one tap from taking 5 hp from the Ogre."""
    await table.run(*CHANGE[:-1], "ana: [Amount]")
    return await table.run("ana: form Amount:-5")


async def pick(table, user, out, placeholder, values):
    actor, message = table.world.member(user), out.messages[-1].message
    custom_id = select_of(out, placeholder)["custom_id"]
    await actor.select(ResponseMessage(table.env, message), values, custom_id=custom_id)


async def test_a_restart_between_any_two_taps_loses_nothing(table):
    await fight(table)
    for line in CHANGE:
        await table.run(line, "restart")
    out = await table.run("ana: form Amount:-5 Narration:Take that")
    assert "hp 25/30" in out.plain and "Take that" in out.public


async def test_a_refusal_loses_no_typed_text(table):
    await fight(table)
    out = (await table.run(*CHANGE, "ana: form Amount:lots Narration:A long speech")).last
    assert_refusal(out, "lots", "A long speech")
    out = await table.run("ana: [Amount]", "ana: form Amount:-5", "ana: [Do it]")
    assert "A long speech" in out.last.public and "hp 25/30" in out.last.plain


async def test_a_double_tap_acts_once(table):
    await fight(table)
    panel = await ready(table)
    assert (await table.press("ana", "Do it", on=panel)).public
    await table.run("ana: /menu", "ana: [Narrate]")
    assert_refusal(await table.press("ana", "Do it", on=panel), "has been used")
    assert "hp 25/30" in await status(table)


async def test_an_old_panel_does_not_spend_a_later_turn(table):
    await fight(table)
    menu, panel = await table.run("ana: /menu"), await ready(table)
    await done(table, "ana: /encounter pass\nbo: [Pass]\ndm: [Pass]")
    assert_refusal(await table.press("ana", "Pass", on=menu), "no longer open")
    assert_refusal(await table.press("ana", "Do it", on=panel), "moved on", "-5")
    assert await awaited(table) == ["Kira"] and "hp 30/30" in await status(table)
    assert "hp 25/30" in (await table.press("ana", "Do it", on=panel)).plain


async def test_others_moves_do_not_hold_a_panel_up(table):
    await fight(table, order="sides")
    panel = await ready(table)
    await done(table, "bo: [Pass]")
    assert "hp 25/30" in (await table.press("ana", "Do it", on=panel)).plain


@pytest.mark.parametrize("tool", ["Undo", "Skip", "End the fight"])
async def test_a_gms_old_panel_asks_again(table, tool):
    await fight(table)
    panel = (await table.run("dm: /menu", f"dm: [{tool}]")).last
    await done(table, "ana: [Pass]")
    assert_refusal(await table.press("dm", "Do it", on=panel), "moved on")
    assert await awaited(table) == ["Bram"]


async def test_a_draft_is_its_owners_alone(table):
    await fight(table)
    panel = await ready(table)
    rows = panel.messages[-1].message.components
    public = (await table.run("bo: /encounter status")).messages[0]
    public.message.components = rows
    for label in ("Do it", "Amount", "Bram"):
        assert_refusal(await table.press("dm", label, on=public), "has been used")
    assert "hp 25/30" in (await table.press("ana", "Do it", on=panel)).plain


@pytest.mark.parametrize("name", ["Bo, the: *Bold*", "a:b:c", "_x_ `y` <@1>"])
async def test_odd_names_are_picked_as_they_are(table, name):
    await fight(table)
    await done(table, f"cy: /freeform create name:{name} values:hp=7/7")
    await done(table, f"cy: /encounter join as:{name} initiative:1")
    await table.run(*CHANGE[:2], f"ana: [{name}]")
    panel = await table.run("ana: [hp]")
    chosen = [o["label"] for o in select_of(panel, "Target")["options"] if o.get("default")]
    assert name in panel.plain and f"Target: {name}" in chosen
    out = await table.run("ana: [Do it]", "ana: form Amount:-5")
    assert "hp 2/7" in out.last.plain and "hp 30/30" in await status(table)


async def test_several_targets(table):
    await fight(table)
    panel = (await table.run(*CHANGE[:2])).last
    await pick(table, "ana", panel, "Target", ["Bram", "Ogre"])
    out = await table.run("ana: [hp]", "ana: [Do it]", "ana: form Amount:-5")
    assert "hp 15/20" in out.last.plain and "hp 25/30" in out.last.plain


async def test_options_are_paged_and_a_choice_outlasts_its_page(table):
    await table.run("""
        ana: /efe create name:Kira
        dm: /efe create name:Ogre npc:true
        dm: /encounter start system:efe
        ana: /encounter join
        dm: /encounter add character:Ogre
        dm: /encounter begin
        dm: /encounter turn Kira
        ana: /menu
    """)
    (intend,) = (command for command in efe.SYSTEM.commands if command.name == "efe intend")
    first = await table.run(f"ana: [{intend.title}…]")
    (turn,) = [label for label in first.buttons if label.startswith("Other options 1/")]
    first = await table.run("ana: [Ogre]")
    pages = [await table.run("ana: [Other options]") for _ in range(int(turn[-1]))]
    assert all("Target: Ogre" in page.plain for page in pages)
    assert pages[0].buttons != first.buttons == pages[-1].buttons


async def test_privacy_exports_and_deletes_what_was_typed(table):
    await fight(table)
    panel = (await table.run(*CHANGE, "ana: form Amount:lots Narration:My secret")).last
    for user, has_it in (("bo", False), ("ana", True)):
        (data,) = (await table.run(f"{user}: /privacy export")).files.values()
        assert ("My secret" in json.dumps(json.loads(data))) is has_it
    asked = await table.run("ana: /privacy delete")
    await table.press("ana", asked.buttons[0], on=asked)
    assert_refusal(await table.press("ana", "Do it", on=panel), "has been used")
    assert "My secret" not in await transcript(table)


async def test_drafts_expire_and_only_the_latest_are_kept(table):
    await fight(table)
    oldest = await ready(table)
    menu = await table.run("ana: /menu")
    for _ in range(MOST_KEPT):
        await table.press("ana", "Narrate", on=menu)
    assert_refusal(await table.press("ana", "Do it", on=oldest), "too old")
    await table.run("ana: /encounter status")
    panel = await ready(table)
    await table.run(f"wait {DAYS_KEPT + 2}d")
    assert_refusal(await table.press("ana", "Do it", on=panel), "too old")
