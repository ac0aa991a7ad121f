"""Posts stay short when NPCs play themselves, as they do after `/setup`."""

import pytest

from tests.kit.tapping import play_by_offers

PLAYERS = {"ana": "Kira", "bo": "Brom", "cy": "Tam", "di": "Wren"}


async def four_against_six(table, game, prefix):
    await table.run(
        f"gm: /setup\ngm: form Name:Vale Game:{game}",
        *(f"{user}: /{prefix} create name:{name}" for user, name in PLAYERS.items()),
        f"gm: /{prefix} create name:Orc npc:true\ngm: /encounter start",
        *(f"{user}: /encounter join" for user in PLAYERS),
        "gm: /encounter add character:Orc count:6",
    )
    return await table.run("gm: /encounter begin")


@pytest.mark.parametrize(
    ("game", "prefix"), [("enneazatton", "ennea"), ("efe", "efe"), ("tactile", "tactile")]
)
async def test_the_median_post_has_at_most_15_lines(table, game, prefix):
    assert await play_by_offers(table, await four_against_six(table, game, prefix)) <= 15


async def test_a_summary_tells_every_fall_and_a_crowd_takes_a_line_a_side(table):
    await table.run(
        "ana: /freeform create name:Kira values:hp=9/9",
        "dm: /freeform create name:Rat values:hp=3/3 npc:true",
        "dm: /encounter start system:freeform order:initiative",
        "ana: /encounter join initiative:20",
        "dm: /encounter add character:Rat count:9 initiative:1",
        "dm: /encounter begin",
        *(f"dm: /orders set when:turn do:Rat {n} hp -3 as:Rat {n}" for n in range(2, 10)),
        "dm: /orders set when:turn do:pass as:Rat 1",
    )
    lines = (await table.run("ana: [Pass]")).last.plain.split("\n")
    assert sum("is down" in line for line in lines) == 8
    (crowd,) = [line for line in lines if "✖" in line]
    assert crowd.count("hp 0/3") == 8


async def test_a_summary_keeps_the_latest_harm(table):
    await table.run(
        "ana: /freeform create name:Kira values:hp=50/50",
        "dm: /freeform create name:Rat values:hp=3/3 npc:true",
        "dm: /orders set when:turn do:Kira hp -1 as:Rat",
        "dm: /encounter start system:freeform order:initiative",
        "ana: /encounter join initiative:20",
        "dm: /encounter add character:Rat count:12 initiative:1",
        "dm: /encounter begin",
    )
    post = (await table.run("ana: [Pass]")).last.plain
    assert "→ hp 38/50" in post and "→ hp 39/50" in post and "→ hp 45/50" not in post
