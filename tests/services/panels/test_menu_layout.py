"""Nothing that a menu offers is cut off, and the campaign's tools have their own place."""

import pytest

from bot.services.panels import fight_menu, menu, menu_layout
from bot.services.panels.menu_layout import TO_MENU, Section, Spot
from bot.services.reply import Button, Card, Pick, Select
from tests.kit.setups import SHEETS, campaign, fight, rows_of, select_of
from tests.services.panels.test_reach import SYSTEMS, begin, make_sheets, on_menu

PLAYERS_TOOLS = {"speak", "party", "inventory", "give", "clocks"}
GMS_TOOLS = PLAYERS_TOOLS | {"ask", "scene", "award", "bestiary"}


async def within_reach(table, user, out):
    """The values of a menu's picks, through all its pages and folded sections."""
    found, waiting = set(), [out]
    while waiting:
        out = waiting.pop()
        for value, label in on_menu(out).items():
            if value.startswith(TO_MENU) and value not in found:
                found.add(value)
                await table.run(f"{user}: /menu")
                waiting.append(await table.press(user, label, on=out))
            found.add(value)
    return found


@pytest.mark.parametrize("system", SYSTEMS)
async def test_all_that_a_menu_means_to_offer_is_shown(table, system, monkeypatch):
    meant = []

    def spy(note, card, spot, sections, buttons, above=None, below=None):
        selects = [*sections, *filter(None, [above, below])]
        meant[:] = {pick.value for each in selects for pick in each.picks}, buttons
        return menu_layout.lay_out(note, card, spot, sections, buttons, above, below)

    async def check(user, tools, *steps):
        out = (await table.run(f"{user}: /menu", *steps)).last
        values, buttons = meant
        assert {button.label for button in buttons} <= set(out.buttons)
        assert values | tools <= await within_reach(table, user, out)

    for module in (menu, fight_menu):
        monkeypatch.setattr(module, "lay_out", spy)
    await table.run("in arena adult", f"gm: /settings system name:{system.name} enabled:true")
    await campaign(table, system=system.name)
    await make_sheets(table, system)
    await check("ana", PLAYERS_TOOLS)
    await check("dm", GMS_TOOLS)
    await begin(table, system)
    await check("ana", PLAYERS_TOOLS)
    await check("dm", GMS_TOOLS, "dm: [As the GM]")
    await check("dm", GMS_TOOLS, "dm: [As Ogre]")


def test_long_sections_are_paged_and_those_with_no_row_are_folded():
    sections = [
        Section(name, name, name, [Pick(f"{name}{n}", f"{name}{n}") for n in range(60)])
        for name in "abc"
    ]
    buttons, other = [Button("B", "b", str(n)) for n in range(6)], Select("", "", "", [])
    found, waiting = set(), [Spot()]
    while waiting:
        rows = menu_layout.lay_out(
            "", Card("", []), waiting.pop(), sections, buttons, other, other
        ).rows
        assert len(rows) <= 3 and all(len(row.picks) <= 25 for row in rows)
        for value in {pick.value for row in rows for pick in row.picks} - found:
            found.add(value)
            if value.startswith(TO_MENU):
                _, _, page, tag = value.split(":")
                waiting.append(Spot(page=int(page), tag=tag))
    assert {pick.value for section in sections for pick in section.picks} <= found


async def test_a_gm_can_act_as_the_last_of_many_seats(table):
    await table.run(SHEETS, "dm: /encounter start system:freeform")
    await table.run("dm: /encounter add character:Ogre count:30")
    out = (await table.run("dm: /menu", "dm: [Next page…]", "dm: [As Ogre 30]")).last
    assert out.plain.startswith("Ogre 30")


async def test_a_fight_comes_first_and_between_fights_the_campaign_does(table):
    await campaign(table)
    await fight(table)
    first = [row[0] for row in rows_of(await table.run("ana: /menu"))[:3]]
    assert first == ["Make a move now", "Other moves and commands", "Party and story"]
    await table.run("dm: /encounter end")
    assert rows_of(await table.run("ana: /menu"))[0] == ["Party and story"]
    for tool, back in (("Set an order…", "Back"), ("Party…", "Menu"), ("Inventory…", "Menu")):
        out = (await table.run(f"ana: [{tool}]", f"ana: [{back}]")).last
        assert rows_of(out)[0] == ["Party and story"]


async def test_an_open_check_does_not_shut_the_rest_of_the_menu(table):
    await campaign(table)
    await table.run(SHEETS, "dm: /ask check:1d20", "ana: /menu", "ana: [Everything else]")
    out = (await table.run("ana: [Give…]", "ana: [Back]")).last
    assert rows_of(out)[0] == ["Party and story"]


@pytest.mark.parametrize(("system", "rests"), [("tactile", False), ("freeform", True)])
async def test_rest_is_offered_where_the_game_has_it(table, system, rests):
    await campaign(table, system=system)
    options = select_of(await table.run("dm: /menu"), "Party and story")["options"]
    assert ("rest" in [option["value"] for option in options]) is rests
