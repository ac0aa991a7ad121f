import pytest

from bot.engine.actions import Finish
from bot.errors import Refusal
from bot.systems.tactile.rolls import Roll
from bot.systems.tactile.sacrifice import Sacrifice
from bot.systems.tactile.sessions import SetChits
from tests.systems.tactile.scenes import (
    REFEREE_NEXT,
    ask,
    chits,
    give_turn,
    scene,
    sheet,
    threaten,
    wound,
)


def dying(*allies, **more):
    table = scene("Kira", *allies, Kira=1, **more)
    wound(table, "Kira")
    return table


def test_with_no_ally_to_give_the_last_chit_is_death():
    table = dying("Bo", Bo=0, ogre=2)
    assert table.facts("died") == {"seat": "Kira"} and chits(table) == [0, 0, 2]
    with pytest.raises(Refusal, match="is dead"):
        give_turn(table, "Kira")


def test_a_lethal_loss_outlasts_timeouts_and_absence():
    table = scene("Kira", "Bo", Kira=1)
    table.away = {1, 2, None}
    threaten(table, "Kira", dice=[1])
    table.time_out()
    assert table.awaited() == [("Bo", "rescue"), ("Kira", "dying")]
    table.press("Bo", "Sacrifice")
    table.time_out()
    assert table.awaited() == [(None, "sacrifice")] and chits(table) == [1, 3]
    table.press(None, "Approve")
    assert chits(table) == [1, 2] and table.awaited() == REFEREE_NEXT


def test_a_timeout_never_rolls_away_a_sleeping_rescuers_last_chit():
    table = scene("Kira", "Bo", Kira=1, Bo=1)
    threaten(table, "all")
    table.time_out(dice=[1])
    table.time_out()
    assert sorted(table.awaited()) == [("Bo", "rescue"), ("Bo", "threatened"), ("Kira", "dying")]
    table.press("Bo", "Stand back")
    table.press("Bo", "Roll", dice=[6])
    assert chits(table) == [0, 1]


def test_a_timeout_never_rolls_for_a_last_chit_that_nobody_could_save():
    table = scene("Kira", Kira=1)
    threaten(table, "Kira")
    table.time_out()
    assert table.awaited() == [("Kira", "threatened")] and chits(table) == [1]


def test_a_sacrifice_may_kill_the_donor():
    table = dying("Bo", "Cy", Bo=1)
    table.press("Bo", "Sacrifice")
    table.press(None, "Approve")
    assert table.facts("died") == {"seat": "Bo"} and chits(table) == [1, 0, 3]


def test_death_comes_when_accepted_or_when_every_ally_has_had_their_say():
    table = dying("Bo")
    table.press("Kira", "Accept")
    assert chits(table) == [0, 3]
    table = dying("Bo", "Cy")
    table.press("Bo", "Sacrifice")
    table.press(None, "Refuse")
    assert table.awaited() == [("Cy", "rescue"), ("Kira", "dying")]
    table.press("Cy", "Stand back")
    assert chits(table) == [0, 3, 3]


def test_a_lesser_loss_holds_nobody_up_and_is_taken_over_once():
    table = scene("Kira", "Bo", "Cy")
    wound(table, "Kira")
    assert table.awaited() == REFEREE_NEXT and table.buttons("Bo") == ["Sacrifice"]
    table.act("Bo", Sacrifice())
    with pytest.raises(Refusal, match="has offered"):
        table.act("Cy", Sacrifice())
    table.press(None, "Approve")
    assert chits(table) == [3, 2, 3]
    with pytest.raises(Refusal, match="no such loss"):
        table.act("Cy", Sacrifice())


def test_an_earlier_loss_can_be_taken_over_while_a_later_one_is_judged():
    table = scene("Kira", "Bo", "Cy")
    wound(table, "Kira")
    table.press("Bo", "Sacrifice")
    wound(table, "Kira")
    table.press(None, "Refuse")
    table.press("Bo", "Sacrifice")
    table.press("Cy", "Sacrifice")
    table.press(None, "Approve")
    table.press(None, "Approve")
    assert chits(table) == [3, 2, 2]


def test_the_next_roll_or_full_healing_closes_a_lesser_loss():
    table = scene("Kira", "Bo")
    wound(table, "Kira")
    ask(table, "Kira")
    assert table.buttons("Bo") == ["Sacrifice"]
    table.press("Kira", "Roll", dice=[6])
    assert table.buttons("Bo") == []
    wound(table, "Kira")
    table.act(None, SetChits(characters="Kira"))
    assert table.buttons("Bo") == []


def test_two_dying_at_once_are_told_apart_and_one_chit_saves_one():
    table = scene("Kira", "Bo", "Cy", Kira=1, Bo=1, Cy=1)
    wound(table, "Kira")
    wound(table, "Bo")
    with pytest.raises(Refusal, match="Name a `target`"):
        table.act("Cy", Sacrifice())
    with pytest.raises(Refusal, match="none to give"):
        table.act("Bo", Sacrifice())
    table.press("Cy", "Sacrifice for Bo")
    table.press("Cy", "Sacrifice for Kira")
    table.press(None, "Approve")
    assert chits(table) == [1, 1, 0]
    assert table.awaited() == [("Kira", "rescue"), ("Bo", "dying")]


def test_further_threats_wait_for_a_life_to_be_settled():
    table = dying("Bo")
    threaten(table, "Kira")
    assert ("Kira", "threatened") not in table.awaited()
    table.press("Bo", "Sacrifice")
    table.press(None, "Approve")
    assert table.awaited() == [("Kira", "threatened")]


def test_healing_makes_a_lethal_loss_an_ordinary_one():
    table = dying("Bo")
    table.set("Kira", "chits", 3)
    assert chits(table) == [2, 3] and table.awaited() == REFEREE_NEXT


def test_rescuers_come_and_go():
    table = dying("Bo")
    table.join("Cy", sheet())
    table.press("Bo", "Sacrifice")
    table.leave("Bo")
    assert table.awaited() == [("Cy", "rescue"), ("Kira", "dying")]
    table.leave("Cy")
    table.time_out()
    ask(table, "Kira")
    assert chits(table) == [1] and table.buttons("Kira") == ["Accept death"]
    table.come_back("Cy")
    table.press("Cy", "Stand back")
    assert chits(table) == [0, 3]


def test_ending_the_scene_is_no_escape():
    table = dying("Bo")
    table.act(None, Finish())
    assert chits(table) == [0, 3]


def test_standing_orders_can_settle_a_rescue():
    table = scene("Kira", "Bo", Kira=1)
    table.order("Bo", "rescue", "sacrifice", keep=2)
    table.order(None, "sacrifice", "approve")
    wound(table, "Kira")
    wound(table, "Kira")
    assert chits(table) == [1, 2] and ("Bo", "rescue") in table.awaited()


@pytest.mark.parametrize(
    ("before", "amount", "after"),
    [(1, "+1", 2), (1, "+9", 3), (2, "−1", 1), (2, "-9", 0), (1, "5", 5), (0, "Full", 3)],
)
def test_the_referee_heals_and_harms(before, amount, after):
    table = scene("Kira", Kira=before)
    table.act(None, SetChits(characters="Kira", amount=amount))
    assert chits(table) == [after] and table.facts("chits")["chits"] == [after, 3]


def test_outside_a_scene_an_attack_gets_its_defence_but_cannot_kill():
    table = scene("Kira", "Bo", aside=True, Bo=2)
    attack = Roll(dice=1, difficulty="easy", target="Bo")
    table.act("Kira", attack, dice=[3])
    table.press("Bo", "No defence")
    assert chits(table) == [3, 1] and table.fight.prompts == []
    with pytest.raises(Refusal, match="Open a scene"):
        table.act("Kira", attack)


def test_a_threat_warns_when_no_ally_could_stand_in():
    table = scene("Kira", Kira=1)
    threaten(table, "Kira")
    assert table.facts("called")["at_risk"] == "Kira"
    assert "It is Kira's last, and no ally is in the scene" in table.text
    table = scene("Kira", "Bo", Kira=1)
    threaten(table, "all")
    assert not table.facts("called")["at_risk"]


def test_while_someone_is_dying_no_button_gives_a_chit_for_a_lesser_loss():
    table = scene("Kira", "Bo", "Cy", Kira=1)
    wound(table, "Bo")
    wound(table, "Kira")
    assert table.buttons("Cy") == ["Sacrifice", "Stand back"]
    table.press("Bo", "Sacrifice")
    assert table.buttons("Cy") == []
    table.press(None, "Approve")
    assert table.buttons("Cy") == ["Sacrifice"]


def test_sacrifice_buttons_name_a_character_only_when_someone_has_a_choice():
    table = scene("Kira", "Bo")
    wound(table, "Kira")
    wound(table, "Bo")
    assert table.buttons("Kira") == table.buttons("Bo") == ["Sacrifice"]
    table.join("Cy", sheet())
    assert table.buttons("Kira") == ["Sacrifice for Bo"]
    assert table.buttons("Cy") == ["Sacrifice for Kira", "Sacrifice for Bo"]


def test_a_timeout_rolls_a_threat_that_costs_no_chit():
    table = scene("Kira", Kira=1)
    threaten(table, "Kira", cost="her hat")
    table.time_out(dice=[1])
    assert table.facts("cost")["cost"] == "her hat" and chits(table) == [1]


def test_a_standing_order_set_off_by_a_timeout_lets_nobody_die():
    table = scene("Kira", "Bo", Kira=1)
    table.order("Bo", "rescue", "stand back")
    threaten(table, "Kira")
    table.time_out(dice=[1])
    assert "spared" not in table.kinds
    assert chits(table) == [1, 3] and table.awaited() == [("Kira", "dying")]


def test_an_undefendable_threat_behind_a_timeout_waits_for_a_person():
    table = scene("Kira", Kira=2)
    threaten(table, "Kira")
    threaten(table, "Kira", 0)
    table.time_out(dice=[1])
    assert chits(table) == [1] and table.awaited() == [("Kira", "dying")]


def test_a_timeout_sets_off_no_ordered_roll_for_a_last_chit():
    table = scene("Kira", Kira=1)
    table.join("Bo", sheet(), side="rivals")
    table.order("Kira", "threatened", "roll, no defence")
    ask(table, "Bo", target="Kira")
    table.time_out(dice=[6])
    assert table.facts("roll")["seat"] == "Bo" and "spared" not in table.kinds
    assert table.awaited() == [("Kira", "threatened")]


def test_a_timeout_sets_off_no_approval_of_a_donors_death():
    table = scene("Kira", "Bo", Kira=1, Bo=1)
    table.order("Bo", "rescue", "sacrifice")
    table.order(None, "sacrifice", "approve")
    threaten(table, "Kira")
    table.time_out(dice=[1])
    assert "spared" not in table.kinds and table.awaited() == [(None, "sacrifice")]


@pytest.mark.parametrize(("verdict", "left"), [("Approve", [1, 2]), ("Refuse", [0, 3])])
@pytest.mark.parametrize("then", ["stand back", "end"])
def test_an_offer_for_an_earlier_loss_is_judged_before_death(then, verdict, left):
    table = scene("Kira", "Bo", Kira=2)
    wound(table, "Kira")
    table.press("Bo", "Sacrifice")
    wound(table, "Kira")
    if then == "end":
        table.act(None, Finish())
    else:
        table.press("Bo", "Stand back")
    assert table.awaited() == [(None, "sacrifice")] and table.buttons("Kira") == []
    table.press(None, verdict)
    assert chits(table) == left


def test_an_offer_for_a_donor_is_judged_before_they_give_their_last_chit():
    table = scene("Kira", "Bo", "Cy", Kira=1, Bo=2)
    wound(table, "Bo")
    table.press("Cy", "Sacrifice")
    wound(table, "Kira")
    table.press("Bo", "Sacrifice")
    table.press(None, "Approve")
    table.press(None, "Approve")
    assert chits(table) == [1, 1, 2]


def test_an_open_prompt_keeps_the_label_that_it_was_posted_with():
    table = dying("Bo")
    table.prompts("Kira")[0].choices[0].label = "Accept"
    give_turn(table, "Bo")
    assert table.buttons("Kira") == ["Accept"]


def test_taking_more_chits_than_are_held_says_so():
    table = scene("Kira", Kira=2)
    table.act(None, SetChits(characters="Kira", amount="-5"))
    assert table.facts("short")["short"] == 3
