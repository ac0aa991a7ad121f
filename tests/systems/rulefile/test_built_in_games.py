"""Rules of the built-in games that players expect without being told."""

import pytest

from bot.engine import EditContext, Scene
from bot.errors import Refusal
from bot.systems.rulefile.edits.own_actions import add_action
from bot.systems.rulefile.edits.resting import TakeRest
from bot.systems.rulefile.moves.rolling import Roll
from bot.systems.rulefile.moves.using import Use
from tests.kit.rules_table import RulesTable
from tests.systems.rulefile.autoplay import GAMES, fight, sheet

FIFTH, FITD, D100 = GAMES["5e"], GAMES["fitd"], GAMES["d100"]


def alone(game, values=""):
    table = RulesTable(game, aside=True)
    table.join("Kira", sheet(game, values))
    return table


def test_the_dying_cannot_rest_but_the_stable_can():
    kira = sheet(FIFTH, "hp=0/9")
    with pytest.raises(Refusal, match=r"dying. Heal or stabilise"):
        TakeRest().apply(kira, EditContext({}))
    kira.condition.fate = "stable"
    assert "Spend hit die" in TakeRest(rest="short").apply(kira, EditContext({}))
    assert "HP 9/9" in TakeRest().apply(kira, EditContext({}))


@pytest.mark.parametrize(("game", "action"), [(FITD, "assist"), (GAMES["pbta"], "aid")])
def test_help_for_nobody_is_refused(game, action):
    with pytest.raises(Refusal, match="Name a `target`"):
        alone(game).act("Kira", Use(action=action))


def test_a_kindness_hurts_nobody_else():
    table = alone(FIFTH, "actions=cure_wounds")
    kira = table.fight.find("Kira")
    add_action(kira.sheet, "Gift", {"heal": 2, "then": {"on": "self", "damage": 2}})
    add_action(kira.sheet, "Trick", {"targets": "ally", "then": {"use": "unarmed_strike"}})
    scene = Scene(FIFTH, table.fight, table.dice)
    names = ["cure", "Gift", "Trick", "dodge", "attack", None]
    assert [n for n in names if Use(action=n).is_a_kindness(scene, kira)] == ["cure", "Gift"]


def test_someone_healed_from_nothing_is_prone_until_the_fight_ends():
    table = fight(FIFTH, "slots1=1 actions=cure_wounds", Bram="hp=0/9")
    table.act("Kira", Use(action="cure", target="Bram"), [4])
    assert "back up, but Prone" in table.text and table.sheet("Bram").conditions() == ["prone"]
    FIFTH.release(table.sheet("Bram"))
    assert table.sheet("Bram").conditions() == []


def test_a_recharge_that_fails_says_so():
    ogre = sheet(FIFTH)
    add_action(ogre, "Breath", {"damage": 1, "uses": 1, "recharge": "1d6 >= 5"})
    ogre.condition.used["breath"] = 1
    table = fight(FIFTH, "", ogre)
    table.press("Kira", "Pass", [2])
    assert "1d6 (2) ≥ 5 ❌" in table.text and "does not get Breath back" in table.text


def test_a_foe_who_is_not_on_the_map_yet_comes_last():
    table = RulesTable(FIFTH, order="sides")
    table.join("Kira", sheet(FIFTH, archetype="fighter"))
    table.join("Lurker", sheet(FIFTH), npc=True, hidden=True)
    table.join("Ogre", sheet(FIFTH, "resist=slashing,piercing"), npc=True)
    table.lay_map("26x8", Kira="A1", Ogre="Z1")
    table.begin()
    aimed = [label for label in table.buttons("Kira") if "Ogre" in label or "Lurker" in label]
    assert "Ogre" in aimed[0] and any("Lurker" in label for label in aimed)


@pytest.mark.parametrize(("stress", "full"), [(6, False), (7, True)])
def test_stress_that_fills_says_so(stress, full):
    table = alone(FITD, f"stress={stress}")
    table.act("Kira", Use(action="push"))
    assert ("Stress is full. The GM deals with trauma" in table.text) == full


@pytest.mark.parametrize(("die", "cost"), [(1, "5"), (4, "2"), (6, "no")])
def test_a_resistance_roll_gives_its_cost(die, cost):
    table = alone(FITD, "prowl=1")
    table.act("Kira", Roll(name="prowess"), [die])
    assert f"Resisted for {cost} stress" in table.text


@pytest.mark.parametrize(("dice", "left"), [([50], 49), ([51, 4], 46)])
def test_sanity_loss(dice, left):
    table = alone(D100)
    table.act("Kira", Use(action="sanity loss"), dice)
    assert table.sheet("Kira").live()["sanity"] == left


def test_a_result_is_no_modifier():
    with pytest.raises(Refusal, match=r"every roll shows whether it is .*Hard success"):
        alone(D100).act("Kira", Roll(name="dex", modifier="hard"))


async def test_equal_opposed_results_go_to_the_higher_value(table):
    await table.run(
        "gm: /setup\ngm: form Name:Vale Game:d100",
        "ana: /sheet create name:Kira values:dex=70 str=50",
        "gm: /sheet create name:Ogre values:dex=60 str=50 npc:true",
    )
    for check, dice, mark in [
        ("dex", "65 40", "✅"),
        ("dex", "40 20", "❌"),
        ("str", "30 45", "🟰"),
    ]:
        out = await table.run(f"gm: /ask check:{check} against:Ogre\ndice {dice}\nana: [Roll]")
        assert f"{mark} Kira" in out.last.plain, out
