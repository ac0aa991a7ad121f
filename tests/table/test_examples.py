"""The example scripts do what their comments say."""

from pathlib import Path

import pytest

from tests.kit.setups import sheet

EXAMPLES = Path(__file__).parents[2] / "examples"


async def play(table, name):
    out = await table.run((EXAMPLES / name).read_text(encoding="utf-8"))
    assert "⛔" not in out.text and "The encounter has ended" in out.public
    return out


async def test_the_freeform_example(table):
    out = await play(table, "freeform.play")
    assert out.pings == ["ana", "bo", "gm", "gm", "ana", "gm"]
    assert "hp 19/24" in out.last.plain and "spells 2/3" in out.last.plain
    assert "hp 18/18" in await sheet(table, "ana") and "/7" not in out.public


async def test_the_campaign_example(table):
    out = await play(table, "campaign.play")
    assert out.pings == ["ana", "bo", "cy", "cy", "gm", "ana", "cy", "gm", "bo", "gm"]
    assert all(f"hp {left}/30" in out.plain for left in (23, 13, 7, 4, 0))
    assert "hp 17/24" in await sheet(table, "bo")


@pytest.mark.parametrize("game", ["enneazatton", "enferia", "efe", "tactile", "freeform"])
async def test_the_example_that_opens_a_games_page_plays_as_printed(table, game):
    page = (EXAMPLES.parent / "docs" / f"{game}.md").read_text(encoding="utf-8")
    out = await table.run(page.split("```")[1].partition("\n")[2])
    assert out.public and "⛔" not in out.text, out
