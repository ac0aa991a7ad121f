"""`/odds` on its way through Discord. The arithmetic is tested with the dice."""

import pytest

from tests.kit.setups import make_slow


async def test_odds_use_the_sheet_and_come_with_a_described_chart(table):
    await table.run("ana: /freeform create name:Kira values:Power=3")
    out = await table.run("ana: /odds 1d20+Power vs 12")
    assert "60%" in out.public and "Kira" in out.public  # 9 to 20 on the die.
    assert out.files["odds.png"].startswith(b"\x89PNG")
    [attachment] = next(post for post in out.messages if post.files).message.attachments
    assert "60%" in attachment["description"]


async def test_bad_odds_are_refused_in_private(table):
    assert (await table.run("ana: /odds 1d6/(1d2-1)")).refused


@pytest.mark.parametrize("place", ["in table", "in @me"])
async def test_a_slow_chart_arrives_where_the_bot_cannot_post(table, monkeypatch, place):
    make_slow(monkeypatch)
    await table.run(place)
    table.env.inject_error("POST", "/channels/*/messages", status=403, code=50001, times=None)
    out = await table.run("ana: /odds 3d6")
    assert "10.5" in out.text and "odds.png" in out.files
