"""Hit, the archetypes, and whole fights by buttons alone."""

from pathlib import Path

import pytest

import bot.sandbox
from bot.errors import Refusal
from bot.systems.freeform import SYSTEM
from tests.kit.rules_table import RulesTable
from tests.kit.tapping import play_by_offers
from tests.systems.freeform.autoplay import sheet

DEMO = Path(bot.sandbox.__file__).parent / "demos" / "freeform.play"


def fight(kira, *foes, hidden=False):
    table = RulesTable(SYSTEM, options={"approvals": True})
    table.join("Kira", sheet(kira), initiative=20)
    for name, values in zip("ABCDEF", foes, strict=False):
        table.join(name, sheet(values), npc=True, hidden=hidden, initiative=1)
    table.begin()
    return table


@pytest.mark.parametrize(("kira", "left"), [("damage=4", 5), ("DMG=20", 0), ("damage=-2", 9)])
def test_a_hit_takes_the_damage_and_ends_the_turn(kira, left):
    table = fight(kira, "HP=9/9", "hp=3")
    table.press("Kira", "Hit A")
    assert table.sheet("A").values()["HP"] == left
    assert table.awaited() == [("A" if left else "B", "turn")]


@pytest.mark.parametrize("kira", ["hp=5/5", "damage=0/6"])
def test_with_no_number_named_damage_there_is_only_pass(kira):
    table = fight(kira, "hp=9/9")
    assert table.buttons("Kira") == ["Pass"] and table.prompts("Kira")[0].text == "your turn"
    with pytest.raises(Refusal, match="number named `damage`"):
        table.queue("Kira", "hit A")


def test_every_standing_opponent_with_hp_can_be_hit_and_pass_stays_in_the_row():
    table = fight("damage=1", "ac=3", "hp=0/4", *["hp=4/4"] * 4)
    assert table.buttons("Kira") == ["Hit C", "Hit D", "Hit E", "Pass", "Hit F"]
    with pytest.raises(Refusal, match="no hp to lose"):
        table.queue("Kira", "hit A")


def test_a_queued_hit_is_played_and_a_hidden_npcs_hp_stays_hidden():
    table = fight("hp=5/5 damage=4", "hp=77/77 damage=2", hidden=True)
    table.queue("A", "Hit Kira")
    table.press("Kira", "Hit A")
    assert table.sheet("Kira").values()["hp"] == 3
    assert "73/77" in table.gm_text and "73" not in table.text


@pytest.mark.parametrize("archetype", SYSTEM.archetypes, ids=lambda each: each.name)
def test_an_archetype_can_fight_by_tapping(archetype):
    values = archetype.values["values"]
    assert sheet(values).values().keys() == {"hp", "ac", "init", "damage"}
    assert fight(values, values).buttons("Kira") == ["Hit A", "Pass"]


async def test_the_demo_is_changed_and_finished_by_one_person_tapping(table):
    await table.run(DEMO.read_text())
    taps = ["More…", "Change…", "hp", "-2", "Goblin 2", "Do it"]
    assert "hp 5/7" in (await table.run(*(f"ana: [{tap}]" for tap in taps))).last.public
    out = await table.run(*["ana: [Hit]"] * 3, "ana: [End encounter]")
    assert "⛔" not in out.text and "has ended" in out.public


@pytest.mark.parametrize(("seed", "hidden"), [(None, False), (1, False), (2, True)])
async def test_four_against_six_by_buttons_alone(table, seed, hidden):
    await table.run(
        "gm: /freeform create name:Rat values:hp=7/7 damage=3 npc:true",
        "gm: /encounter start system:freeform",
        f"gm: /encounter add character:Rat count:6 hidden:{hidden}",
        *(
            f"{user}: /freeform create name:{user.title()} values:hp=20/20 dmg=7\n{user}: [Join]"
            for user in ("ana", "bo", "cy", "di")
        ),
    )
    assert await play_by_offers(table, await table.run("gm: [Begin]"), seed) <= 10
