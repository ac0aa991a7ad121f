"""Whole fights on a simulated Discord, played by their offered buttons alone."""

import random
from pathlib import Path

import pytest

from bot.systems.enneazatton import SYSTEM
from tests.kit.tapping import play_by_offers

DEMO = Path(__file__).parents[3] / "bot/sandbox/demos/enneazatton.play"
HEROES = {"ana": "Kira", "bo": "Brom", "cy": "Tam", "di": "Wren"}


@pytest.mark.parametrize(("seed", "hidden"), [(None, False), (1, False), (2, True)])
async def test_four_against_six(table, seed, hidden):
    lines = ["gm: /encounter start system:enneazatton"]
    for user, name in HEROES.items():
        lines += [
            f"{user}: /ennea create name:{name} strength:5 agility:6 instinct:4",
            f"{user}: /ennea weapon name:Sword damage:4",
            f"{user}: /encounter join",
        ]
    lines += [
        "gm: /ennea create name:Rat hp:4 npc:True",
        "gm: /ennea create name:Chief hp:7 agility:4 npc:True",
        f"gm: /encounter add character:Chief hidden:{hidden}",
        "gm: /encounter add character:Rat count:5",
    ]
    assert "⛔" not in (await table.run("\n".join(lines))).text
    median = await play_by_offers(table, await table.run("gm: /encounter begin"), seed)
    assert median <= 15


@pytest.mark.parametrize("seed", range(2))
async def test_ana_finishes_the_demo_alone_by_its_blue_buttons(table, seed):
    out = await table.run(DEMO.read_text(encoding="utf-8"))
    table.sandbox.dice.force(random.Random(seed).choices(range(1, 7), k=400))
    post, labels = out.last, []
    while "End encounter" not in labels and len(labels) < 14:
        assert list(post.offers) == ["ana"]
        assert "/ennea" not in post.text
        labels.append(post.offers["ana"][0])
        post = (await table.press("ana", labels[-1], on=post)).last
    assert (labels[0], labels[-1]) == ("Keep attacking Ogre", "End encounter")


async def test_four_against_four_after_setup_takes_few_waits_and_none_of_the_gm(table):
    lines = ["gm: /setup", "gm: form Name:Camp Game:enneazatton", "gm: /encounter start"]
    for (user, name), kind in zip(HEROES.items(), SYSTEM.archetypes, strict=False):
        lines += [
            f"{user}: /sheet create name:{name} archetype:{kind.name}",
            f"{user}: /encounter join",
        ]
    lines += [
        "gm: /ennea create name:Orc hp:14 npc:True",
        "gm: /encounter add character:Orc count:4",
    ]
    await table.run("\n".join(lines))
    table.sandbox.dice.force([2, 2, 2, 4, *random.Random(0).choices(range(1, 7), k=2000)])
    post, waits = (await table.run("gm: /encounter begin")).last, 0
    assert len({labels[0] for labels in post.offers.values()}) == 3
    while "End encounter" not in post.offers.get("gm", ()):
        assert "gm" not in post.offers
        waits, asked = waits + 1, post
        for user, labels in asked.offers.items():
            out = await table.press(user, labels[0], on=asked)
            assert out.public and "⛔" not in out.text
            post = out.last
    assert 2 <= waits <= 15
