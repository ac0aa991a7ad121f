"""Whatever is stored keeps to the seat that it meant, when "Rat" goes and "Rat Queen" stays."""

import pytest

from bot.engine import lifecycle
from bot.engine.actions import Action, kinds_under
from bot.engine.prompts import QueuedMove, StoredAction
from bot.errors import Refusal
from bot.systems.efe import SYSTEM
from bot.systems.efe.moves.challenges import Challenge
from bot.systems.efe.moves.follow_ups import Continue
from bot.systems.efe.state import Plan
from tests.kit.rules_table import RulesTable
from tests.systems.efe.cast import attack, condition, give, hp, passes, sheet, strike, totals

WIN = [10, 2, 3]


def rats(kira=None):
    """Ogre is up, then Kira. Of the foes, only Ogre can respond."""
    table = RulesTable(SYSTEM)
    table.join("Ogre", sheet(), npc=True, initiative=40)
    table.join("Kira", kira or sheet(), initiative=30)
    table.join("Rat", sheet(will=0), npc=True, initiative=20)
    table.join("Rat Queen", sheet(will=0), npc=True, initiative=10)
    table.begin()
    return table


def rename(table, old, new):
    with table.step() as scene:
        lifecycle.rename(scene, scene.fight.find(old), new)


def queued(table):
    table.queue("Kira", "attack rat")


def ordered(table):
    table.order("Kira", "turn", "attack rat")


def queued_by_the_release(table):
    data = {"effect": "damage", "target": "Rat", "any_foe": True}
    action = StoredAction(kind="intend", data=data)
    table.fight.find("Kira").queued = QueuedMove(text="attack rat", action=action)


WAITING = pytest.mark.parametrize("leave_move", [queued, ordered, queued_by_the_release])


@WAITING
def test_a_waiting_attack_on_a_removed_seat_is_handed_back(leave_move):
    table = rats()
    leave_move(table)
    table.leave("Rat")
    passes(table, "Ogre")
    assert hp(table, "Rat Queen") == 40 and table.awaited() == [("Kira", "turn")]


@WAITING
def test_a_waiting_attack_follows_a_rename(leave_move):
    table = rats()
    leave_move(table)
    rename(table, "Rat", "Mouse")
    table.press("Ogre", "Pass", dice=WIN)
    assert (hp(table, "Mouse"), hp(table, "Rat Queen")) == (36, 40)


def test_an_order_with_no_name_finds_its_foe_each_turn():
    table = rats()
    table.queue("Kira", "attack")
    with table.step(WIN) as scene:
        lifecycle.vacate(scene, scene.fight.find("Ogre"), "Leaves.")
    assert hp(table, "Rat") == 36


def then_in_a_queued_move(table):
    table.queue("Kira", "attack ogre then attack rat")
    passes(table, "Ogre")


def then_while_the_response_is_awaited(table):
    passes(table, "Ogre")
    table.act("Kira", attack(target="Ogre"))
    table.act("Kira", Continue(target="rat"))


def then_stored_by_the_release(table):
    passes(table, "Ogre")
    table.act("Kira", attack(target="Ogre"))
    table.fight.state.contests[0].then = Plan(target="Rat")


DECLARED = [then_in_a_queued_move, then_while_the_response_is_awaited]


@pytest.mark.parametrize("declare", [*DECLARED, then_stored_by_the_release])
def test_a_declared_continuation_lands_on_its_target_or_nobody(declare):
    table = rats()
    declare(table)
    table.press("Ogre", "No response", dice=WIN * 2)
    assert hp(table, "Rat") == 36
    table = rats()
    declare(table)
    table.leave("Rat")
    table.press("Ogre", "No response", dice=WIN)
    assert hp(table, "Rat Queen") == 40 and table.facts("then")["reason"]


@pytest.mark.parametrize("declare", DECLARED)
def test_a_declared_continuation_follows_a_rename(declare):
    table = rats()
    declare(table)
    rename(table, "Rat", "Mouse")
    table.press("Ogre", "No response", dice=WIN * 2)
    assert (hp(table, "Mouse"), hp(table, "Rat Queen")) == (36, 40)


def test_an_attack_button_means_its_seat():
    table = rats()
    passes(table, "Ogre")
    (prompt,) = table.prompts("Kira")
    (button,) = [choice for choice in prompt.choices if choice.label == "Attack Rat"]
    table.leave("Rat")
    with pytest.raises(Refusal, match="has left"):
        table.choose(prompt, button)


@pytest.mark.parametrize("whose", ["Rat", 3])
def test_a_gamble_button_holds_an_id_and_an_old_one_with_a_name_still_plays(whose):
    table = rats(sheet("Gamble"))
    table.act("Kira", Challenge(rating="Power", target="Rat"), dice=[5, 15])
    (prompt,) = table.prompts("Kira")
    (button,) = [choice for choice in prompt.choices if choice.label == "Gamble: Rat's die"]
    assert button.action.data["whose"] == 3
    button.action.data["whose"] = whose
    table.choose(prompt, button, dice=[2])
    assert table.facts("roll")["seat"] == "Rat" and totals(table) == [2 + 1]


def charmed_by_rat():
    table = rats()
    give(table, "Kira", "Charmed", source="Rat")
    give(table, "Kira", "Frightened", source="Rat")
    passes(table, "Ogre", "Kira")
    return table


def sources(table):
    return [status.source for status in condition(table, "Kira").statuses]


def kira_may_respond_to(table, name):
    table.act(name, attack(target="Kira", die=None))
    return "Respond" in table.buttons("Kira")


def test_a_rename_does_not_free_the_charmed_even_after_an_undo():
    table = charmed_by_rat()
    earlier = table.fight
    rename(table, "Rat", "Mouse")
    assert sources(table) == ["Mouse", "Mouse"]
    with table.step() as scene:
        lifecycle.restore(scene, earlier)
    assert sources(table) == ["Mouse", "Mouse"] and not kira_may_respond_to(table, "Mouse")


def test_a_charm_does_not_pass_to_one_who_takes_the_charmers_name():
    table = charmed_by_rat()
    table.leave("Rat")
    rename(table, "Rat Queen", "Rat")
    assert kira_may_respond_to(table, "Rat")
    rename(table, "Rat", "Queen")
    assert sources(table) == ["Rat", "Rat"]


def test_a_namesake_can_charm_anew():
    table = charmed_by_rat()
    table.leave("Rat")
    rename(table, "Rat Queen", "Rat")
    give(table, "Kira", "Charmed", source="Rat")
    assert not kira_may_respond_to(table, "Rat")


def test_a_charm_declared_before_a_rename_takes_the_new_name():
    table = rats()
    table.act("Ogre", attack(target="Kira", die=None, status="Charmed"))
    rename(table, "Ogre", "Troll")
    table.press("Kira", "No response", dice=[10, 2])
    assert sources(table) == ["Troll"]


def test_a_charmer_who_leaves_and_returns_is_still_the_charmer():
    table = rats()
    passes(table, "Ogre")
    strike(table, [10, 2], die=None, status="Charmed")
    table.leave("Kira")
    passes(table, "Rat")
    table.come_back("Kira", now_called="Kyra")
    passes(table, "Rat Queen", "Ogre")
    table.act("Kyra", attack(target="Ogre"), dice=WIN)
    assert "Charmed" in table.facts("no response")["reason"]


def test_every_released_action_kind_is_read_back_by_one_class():
    released = (
        "ask for calls,ask for roll,bend,bend effect,challenge,concede,continue,deal damage,"
        "double intention,give status,intend,judge calls,let it stand,no response,odd or even,pay,"
        "propose,ready conviction,resilience,respond,roll,set terms,surge,take damage,take status,"
        "use,verdict"
    )
    kinds = [action.kind for action in kinds_under(Action) if ".systems.efe." in action.__module__]
    assert set(released.split(",")) <= set(kinds)
    assert len(set(kinds)) == len(kinds)
