import pytest

from bot.errors import Refusal
from bot.systems.efe import SYSTEM
from bot.systems.efe.moves.by_hand import DealDamage, TakeDamage, TakeStatus
from bot.systems.efe.moves.follow_ups import Continue
from bot.systems.efe.moves.intentions import Intend, read_then
from bot.systems.efe.moves.responses import Respond
from bot.systems.efe.state import Plan
from tests.kit.rules_table import RulesTable
from tests.systems.efe.cast import (
    amounts,
    attack,
    condition,
    duel,
    feature,
    give,
    hp,
    outcome,
    passes,
    record,
    sheet,
    statuses,
    strike,
    totals,
    winners,
)


def test_initiative_is_a_d20_and_the_speed_bonus():
    table = RulesTable(SYSTEM)
    table.join("Kira", sheet(speed=1))
    table.join("Ogre", sheet(speed=11), npc=True)
    table.begin(dice=[10, 9])
    assert table.awaited() == [("Ogre", "turn")]


def test_a_response_is_chosen_before_any_die_and_winning_it_negates_the_action():
    table = duel()
    table.act("Kira", attack())
    assert not totals(table) and table.awaited() == [("Ogre", "attacked")]
    assert table.buttons("Ogre") == ["Respond", "No response"]
    table.press("Ogre", "Respond", dice=[10, 11])
    assert winners(table) == ["Ogre"]
    assert (condition(table, "Ogre").hp, condition(table, "Ogre").skp) == (40, 4)
    assert table.awaited() == [("Ogre", "turn")] and not table.prompts("Kira")


def test_with_no_response_the_actor_rolls_against_the_judge():
    table = duel()
    strike(table, [10, 10, 4])
    assert (
        table.all_facts("roll")[1]["seat"] == "The Judge"
        and totals(table) == [11, 10]
        and hp(table, "Ogre") == 35
    )


def test_unanswered_may_simply_succeed_and_still_be_a_critical():
    table = duel(unanswered="succeeds")
    strike(table, [19, 4])
    assert totals(table) == [20] and outcome(table) == "critical" and hp(table, "Ogre") == 30


def test_responses_are_limited_by_speed_and_come_back_each_round():
    table = duel(ogre=sheet(speed=6), response_cost=2)
    table.act("Kira", attack(then=Plan(action="again")))
    table.press("Ogre", "Respond", dice=[15, 2, 1])
    table.press("Ogre", "Respond", dice=[15, 2, 1])
    assert record(table, "Ogre").responses == 2 and condition(table, "Ogre").skp == 1
    table.set("Ogre", "SkP", 5)
    passes(table, "Ogre")
    table.act("Kira", attack())
    assert "Respond" in table.buttons("Ogre")


@pytest.mark.parametrize(
    ("ogre", "why"), [(sheet(will=0), "SkP 0/0"), (sheet(speed=0), "no Response left")]
)
def test_someone_who_cannot_respond_is_not_asked(ogre, why):
    table = duel(ogre=ogre)
    table.act("Kira", attack(), dice=[10, 5, 3])
    assert why in table.facts("no response")["reason"] and hp(table, "Ogre") == 36


def test_an_ally_may_step_in_but_is_never_awaited():
    table = duel(ally=sheet(defense=20))
    passes(table, "Kira")
    table.act("Ogre", attack(target="Kira"))
    assert table.awaited() == [("Kira", "attacked")] and table.buttons("Bo") == ["Step in"]
    table.act("Bo", Respond(action="Shield her"), dice=[10, 8])
    assert totals(table) == [11, 8 + 4] and outcome(table) == "failure"
    assert [condition(table, name).skp for name in ("Kira", "Bo")] == [5, 4]


def test_an_allys_standing_order_covers_someone_who_cannot_respond():
    table = duel(sheet(will=0), ally=sheet())
    table.order("Bo", "ally attacked", "respond")
    passes(table, "Kira")
    table.act("Ogre", attack(target="Kira"), dice=[3, 9])
    assert winners(table) == ["Bo"]


def test_a_declared_continuation_is_rolled_apart_and_only_after_a_success():
    table = duel(ogre=sheet(will=0))
    table.act("Kira", attack(then=Plan(action="Kick", die=4)), dice=[10, 5, 6, 12, 3, 4])
    assert (
        amounts(table) == [6 + 1, 4 + 1]
        and "d4" in table.all_facts("effect")[1]["working"]
        and hp(table, "Ogre") == 28
    )
    with pytest.raises(Refusal, match="nothing to continue"):
        table.act("Kira", Continue())
    passes(table, "Ogre")
    table.act("Kira", attack(then=Plan(action="Kick")), dice=[2, 15])
    assert table.facts("declared")["act"] == "Intention" and table.awaited() == [("Ogre", "turn")]


def test_an_undeclared_continuation_holds_nobody_up_and_lapses():
    table = duel()
    strike(table, [10, 5, 3])
    assert table.awaited() == [("Ogre", "turn")] and table.buttons("Kira") == ["Continue"]
    passes(table, "Ogre")
    with pytest.raises(Refusal, match="nothing to continue"):
        table.act("Kira", Continue())


def test_a_late_continuation_costs_the_next_character_no_turn():
    table = duel()
    strike(table, [10, 5, 3], die=8, source="fire")
    table.press("Kira", "Continue")
    assert table.awaited() == [("Ogre", "attacked")]
    table.press("Ogre", "No response", dice=[10, 5, 8])
    assert (table.facts("hp")["amount"], table.facts("hp")["source"]) == (
        9,
        "fire",
    ) and table.awaited() == [("Ogre", "turn")]


def test_a_continuation_may_be_declared_while_the_response_is_awaited():
    table = duel()
    table.act("Kira", attack())
    table.act("Kira", Continue(action="Trip", status="Knocked Down"))
    table.press("Ogre", "No response", dice=[10, 5, 3])
    table.press("Ogre", "No response", dice=[10, 5])
    assert statuses(table, "Ogre") == ["Knocked Down"]


def test_an_effect_is_the_die_and_the_bonus_without_momentum_doubled_by_a_critical():
    table = duel(sheet(power=10))
    give(table, "Kira", "Momentum")
    strike(table, [13, 5, 7], die=12)
    assert amounts(table) == [(7 + 2) * 2] and hp(table, "Ogre") == 22


def test_effects_default_as_the_options_say():
    table = duel()
    table.act("Kira", Intend(action="Climb", rating="Speed"), dice=[10, 5])
    assert outcome(table) == "success" and not amounts(table)
    table.act("Ogre", Intend(action="Club", rating="Power", effect="damage"))
    assert table.facts("declared")["die"] == 6
    table.press("Kira", "No response", dice=[10, 5, 6])
    assert amounts(table) == [6 + 1]


def test_a_shield_stops_a_whole_hit_and_refills_each_encounter():
    spent = sheet(defense=5)
    spent.condition.shield = 0
    table = duel(ogre=spent)
    strike(table, [19, 5, 6], status="Frozen")
    assert table.facts("shield")["pool"] == [0, 1]
    assert condition(table, "Ogre").hp == 40 and not statuses(table, "Ogre")


def test_healing_asks_no_response_stops_at_the_maximum_and_raises_the_fallen():
    table = duel(ally=sheet(health=1))
    table.act(None, DealDamage(amount=9, target="Bo"))
    assert table.facts("down")["seat"] == "Bo"
    table.act("Kira", attack(effect="heal", target="Bo"), dice=[10, 5, 6])
    assert hp(table, "Bo") == 2 and table.facts("up")["seat"] == "Bo"
    passes(table, "Ogre")
    assert table.awaited() == [("Bo", "turn")]


def test_the_fallen_take_no_turn_and_no_more_blows():
    table = duel(ally=sheet(health=1))
    table.act(None, DealDamage(amount=2, target="Bo"))
    passes(table, "Kira")
    with pytest.raises(Refusal, match="already down"):
        table.act("Ogre", attack(target="Bo"))
    passes(table, "Ogre")
    assert table.awaited() == [("Kira", "turn")]


def test_a_player_sets_their_own_character_only():
    table = duel()
    table.act("Kira", TakeDamage(amount=4))
    table.act("Kira", TakeDamage(amount=-1, target="Kira"))
    assert hp(table, "Kira") == 37
    for move in (TakeDamage(amount=4, target="Ogre"), TakeStatus(name="Dazed", target="Ogre")):
        with pytest.raises(Refusal, match="Only the Judge"):
            table.act("Kira", move)


def test_a_target_who_leaves_gives_the_intention_back():
    table = duel(feature(sheet(), "Cleave", cost=3, uses=1), ally=sheet())
    table.act("Kira", attack(using="Cleave"))
    table.leave("Ogre")
    assert condition(table, "Kira").skp == 5 and "Use Cleave" in table.buttons("Kira")
    assert "called off" in table.kinds and table.awaited() == [(None, "finish")]


def test_an_actor_who_falls_while_waiting_does_nothing():
    table = duel(ally=sheet())
    table.act("Kira", attack())
    table.act(None, DealDamage(amount=40, target="Kira"))
    assert table.awaited() == [("Ogre", "turn")]


def test_a_target_who_loses_the_means_to_respond_is_no_longer_awaited():
    table = duel()
    table.act("Kira", attack())
    table.set("Ogre", "SkP", 0, dice=[10, 5, 3])
    assert hp(table, "Ogre") == 36


def test_a_side_acts_together_without_waiting_for_each_others_responses():
    table = duel(ally=sheet(), order="sides")
    table.act("Kira", attack())
    table.act("Bo", attack())
    assert table.awaited() == [("Ogre", "attacked")] * 2
    # The one Response goes to Kira's attack, so Bo's is rolled without another question.
    table.choose(table.prompts("Ogre")[0], table.prompts("Ogre")[0].choices[0], [3, 9, 10, 5, 3])
    assert condition(table, "Ogre").hp == 36 and table.awaited() == [("Ogre", "turn")]


def test_standing_orders_and_a_queued_move_play_a_whole_turn():
    table = duel()
    table.order("Kira", "attacked", "respond, no response", keep=4)
    table.order("Ogre", "tie", "concede")
    table.queue("Ogre", "attack kira with magic d8 then attack d4")
    table.press("Kira", "Pass", dice=[15, 5, 8, 9, 10])
    assert "d8 (8) + 1 Magic" in table.facts("effect")["working"] and outcome(table) == "tie"
    assert condition(table, "Kira").skp == 4 and table.awaited() == [("Kira", "turn")]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("attack", {"effect": "damage"}),
        ("Attack og with d10", {"effect": "damage", "target": 2, "die": 10}),
        ("attack with speed", {"effect": "damage", "rating": "Speed"}),
        (
            "attack ogre with fire bolt",
            {"effect": "damage", "target": 2, "using": "Fire Bolt"},
        ),
        ("heal me 1d8", {"effect": "heal", "target": 1, "die": 8}),
        ("use fire on ogre", {"using": "Fire Bolt", "target": 2}),
        ("fire bolt", {"using": "Fire Bolt"}),
        ("d8 hit ogre", {"effect": "damage", "target": 2, "die": 8}),
        ("attack d8 ogre with pow", {"effect": "damage", "target": 2, "die": 8, "rating": "Power"}),
        ("cast fire at self for d4", {"using": "Fire Bolt", "target": 1, "die": 4}),
        ("use lay on hands", {"using": "Lay on Hands"}),
        ("heal all", {"using": "Heal All"}),
        ("attack then heal me", {"effect": "damage", "then": {"effect": "heal", "target": 1}}),
        ("attack then hit hard", {"effect": "damage", "then": {"action": "hit hard"}}),
        ("stand up", {"action": "stand up"}),
        ("attack then a kick d4", {"effect": "damage", "then": {"action": "a kick", "die": 4}}),
    ],
)
def test_typed_moves(text, fields):
    fight = duel(feature(feature(feature(sheet(), "Fire Bolt"), "Lay on Hands"), "Heal All")).fight
    assert SYSTEM.read_move(fight, fight.seats[0], text).stored().data == fields | {"any_foe": True}


def test_pass_is_not_taken_for_the_start_of_an_abilitys_name():
    fight = duel(feature(sheet(), "Passage")).fight
    assert SYSTEM.read_move(fight, fight.seats[0], "Pass").kind == "pass"


def test_a_move_that_cannot_be_read_is_refused_with_examples():
    with pytest.raises(Refusal, match="Try `attack NAME"):
        duel().queue("Ogre", "dance")


def test_only_lasting_statuses_leave_the_encounter():
    table = duel()
    for name in ("Poisoned", "Blinded", "Dazed", "Knocked Down", "Burning"):
        give(table, "Kira", name)
    SYSTEM.release(table.sheet("Kira"))
    assert statuses(table, "Kira") == ["Poisoned"]


def test_a_declared_continuation_may_drop_the_die():
    table = duel(ogre=sheet(will=0))
    table.act("Kira", attack(then=read_then("Step back, no die")), dice=[10, 2, 1, 10, 2])
    assert (
        table.all_facts("declared")[1]["words"] == "Step back" and condition(table, "Ogre").hp == 38
    )


def test_the_tracker_counts_an_open_turn_among_a_statuss_rounds():
    table = duel()
    give(table, "Kira, Ogre", "Frozen", rounds=2)
    notes = [SYSTEM.standing(table.fight, seat).notes for seat in table.fight.seats]
    assert notes == [["Frozen (this turn + 1 round)"], ["Frozen (2 rounds)"]]


@pytest.mark.parametrize(
    ("status", "words", "ends"),
    [
        ("Knocked Down", "I get back up, swearing", True),
        ("Knocked Down", "regain my footing", True),
        ("Knocked Down", "climbs to her feet", True),
        ("Knocked Down", "shout in surprise", False),
        ("Knocked Down", "break free", False),
        ("Ensnared", "Break free of the net", True),
        ("Ensnared", "cut myself loose", True),
    ],
)
def test_recovering_is_understood_in_a_players_own_words(status, words, ends):
    table = duel()
    give(table, "Kira", status, rounds=3)
    table.act("Kira", attack(action=words, die=None), dice=[] if ends else [10, 2])
    assert statuses(table, "Kira") == ([] if ends else [status])
