"""What Discord's clients do to labels, mentions and uploads."""

import pytest

from tests.kit.setups import awaited, campaign, done, fight, make_slow, refused, status
from tests.storage.samples import everything_in


async def test_a_label_stands_for_its_value(table):
    await fight(table)
    assert await table.complete("dm", "encounter skip", "character", "K") == ["Kira · party"]
    await done(table, "restart\ndm: /encounter skip character:Kira · party")
    await done(table, "dm: /encounter turn character:Kira · party, Ogre · foes")
    assert await awaited(table) == ["Kira", "Ogre"]
    await done(
        table, "ana: /freeform change target:Ogre · foes value:hp amount:-4 as:Kira · seated here"
    )
    assert "hp 26/30" in await status(table)
    await refused(table, "dm: /encounter remove character:Ogre · nonsense", "Ogre · nonsense")

    await table.run("cy: /macro set name:axe dice:1d12+3")
    assert "**10**" in (await done(table, "dice 7\ncy: /roll axe · 1d12+3")).text


async def test_a_dot_that_belongs_to_a_name_or_to_free_text_stays(table):
    await fight(table)
    await table.run("dm: /freeform create name:Ogre · foes values:hp=3/3 npc:true")
    (label,) = await table.complete("dm", "encounter add", "character", "Ogre · f")
    await done(table, f"dm: /encounter add character:{label} side:foes · north")
    assert "foes · north" in await status(table)
    await done(table, "dm: /encounter remove character:Ogre · foes")
    left = await status(table)
    assert "hp 30/30" in left and "hp 3/3" not in left
    assert "Kira · party" in (await done(table, "ana: /encounter pass say:Kira · party")).text


async def test_a_mention_that_pings_nobody_comes_with_a_name_that_is_not_stored(table):
    table.env.backend.users[table.user_id("ana")].global_name = "*Annika*"
    await campaign(table)
    assert "@bo (bo) is now" in (await done(table, "dm: /campaign gm user:@bo")).text
    await table.run("ana: /freeform create name:Kira\nana: /roll 1d6")
    for before in ("", "restart"):
        for command in ("/campaign show", "/sheet list", "/rolls"):
            assert r"@ana (\*Annika\*)" in (await table.run(before, f"dm: {command}")).text
    await refused(table, "cy: /campaign end", "ask @dm (dm) or @bo (bo)")
    assert "Annika" not in await everything_in(table.bot.services.database)

    table.env.inject_error("GET", "/users/*", status=404, code=10013, times=None)
    assert "@ana as" in (await table.run("restart\ndm: /rolls")).text


def requests_since(table, count):
    return [(each.method, each.path.split("/")[-1]) for each in table.env.http_requests[count:]]


@pytest.mark.parametrize(
    ("command", "private"),
    [("/sheet export", True), ("/privacy export", True), ("/odds 1d6", False)],
)
async def test_a_file_is_uploaded_after_the_acknowledgement(table, command, private):
    await table.run("ana: /freeform create name:Kira")
    since = len(table.env.http_requests)
    (post,) = (await table.run(f"ana: {command}")).messages
    assert post.private == private and post.files[0][1]
    assert table.env.http_requests[since].json["type"] == 5
    assert requests_since(table, since) == [("POST", "callback"), ("PATCH", "@original")]


async def test_a_defer_is_resolved_by_an_edit_that_no_later_message_overwrites(table, monkeypatch):
    make_slow(monkeypatch)
    since = len(table.env.http_requests)
    out = await table.run("dice 17\nana: /roll 1d20 secret:true")
    assert requests_since(table, since).count(("PATCH", "@original")) == 1
    assert "Done." in out.private and "**17**" in out.private and "**17**" not in out.public
