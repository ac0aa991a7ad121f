"""A fight by buttons alone."""

import pytest

from bot.engine import EditContext, filled
from bot.engine.legal import chance_of, finality_of
from bot.systems.tactile import SYSTEM
from bot.systems.tactile.odds import Odds
from bot.systems.tactile.rolls import Roll
from bot.systems.tactile.sheet import NewCharacter
from tests.systems.tactile.scenes import chits, give_turn, scene, sheet, threaten, wound


def with_rats(table, count):
    for number in range(1, count + 1):
        table.join(f"Rat {number}", sheet(0, 1), npc=True)
    return table


def chance(table, **roll):
    return chance_of(SYSTEM, table.fight, table.fight.find("Kira"), Roll(**roll))


def final(table, name):
    offers = [(prompt, choice) for prompt in table.prompts(name) for choice in prompt.choices]
    return [c.label for prompt, c in offers if finality_of(SYSTEM, table.fight, prompt, c)]


def test_every_foe_has_a_button_that_can_also_be_queued():
    table = with_rats(scene("Kira"), 6)
    give_turn(table, "Kira")
    attacks = [f"Attack Rat {number}: 3d6, 5+" for number in range(1, 7)]
    assert table.buttons("Kira") == [*attacks[:2], "Pass", *attacks[2:]]
    table.queue("Kira", attacks[5], dice=[1, 1, 5])
    assert table.facts("died") == {"seat": "Rat 6"}
    give_turn(table, "Kira")
    assert table.buttons("Kira")[0] == attacks[0]


@pytest.mark.parametrize("hidden", [False, True])
def test_house_terms_go_to_the_referee(hidden):
    table = scene("Kira", ogre=2, approvals=True, hidden=hidden)
    give_turn(table, "Kira")
    table.press("Kira", "Attack Ogre")
    assert table.awaited() == [(None, "approval")]
    table.press(None, "Approve", dice=[4, 4, 5])
    assert chits(table) == [3, 1]


def test_a_hidden_npcs_buttons_and_chances_do_not_follow_its_terms():
    seen = []
    for terms in ("none", "1d6 easy"):
        table = scene("Kira", ogre=2, hidden=True)
        table.set("Ogre", "hit", terms)
        table.set("Ogre", "threat", terms)
        give_turn(table, "Kira", "Ogre")
        seen.append((table.fight.prompts[0].choices, table.legal("Kira"), table.buttons("Ogre")))
        assert chance(table, target=2) == ""
    assert seen[0] == seen[1]


def test_chances_agree_with_the_odds():
    table = scene("Kira", ogre=2)
    give_turn(table, "Kira")
    assert chance(table, target=2) == "70.4% to succeed"  # 1 - (4/6)^3
    assert "70.4%" in table.ask("Kira", Odds(target="Ogre"))
    threaten(table, "Kira", 3, "hard", needed=2)
    assert chance(table, tokens=1) == "55.6% to succeed"  # 1 - (4/6)^2


def test_the_first_button_alternates_the_sides_and_spreads_the_threats():
    table = with_rats(scene("Kira", "Bo", ogre=1), 1)
    table.set("Ogre", "threat", "1d6 easy")
    assert table.buttons(None)[:2] == ["Everyone", "Foes attack"]
    table.press(None, "Everyone")
    table.press("Kira", "Pass")
    table.press("Bo", "Pass")
    assert table.buttons(None)[:2] == ["Foes attack", "Everyone"]
    table.press(None, "Foes attack")
    owed = [(r.seat, r.against, r.terms.short) for r in table.fight.state.requests]
    assert owed == [(2, 3, "1d6, 3+"), (1, 4, "3d6, 5+")]
    table.press("Kira", "Spend 1")
    table.press("Bo", "Spend 1")
    assert table.buttons(None)[0] == "Everyone"


def test_a_crowd_of_foes_stops_at_ten_rolls_owed():
    table = with_rats(scene("Kira"), 12)
    table.press(None, "Foes attack")
    assert len(table.fight.state.requests) == 10
    give_turn(table, "Rat 1")
    assert table.buttons("Rat 1") == ["Pass"]


@pytest.mark.parametrize(("do", "then"), [("all", "turn"), ("foes, all", "threatened")])
def test_the_referees_order_makes_foes_attack_only_if_it_says_so(do, then):
    table = scene("Kira", ogre=3)
    table.order(None, "next", do)
    table.press("Kira", "Attack Ogre")
    assert table.awaited() == [("Kira", then)]


@pytest.mark.parametrize("do", ["all", "foes, all"])
def test_the_referees_order_stops_after_a_round_of_passes(do):
    table = scene("Kira", ogre=3)
    table.order(None, "next", do)
    table.press("Kira", "Pass")
    assert table.awaited() == [(None, "next")]


def test_an_npcs_turn_threatens_one_player_or_all():
    table = scene("Kira", "Bo", ogre=1)
    table.press(None, "Ogre")
    assert table.buttons("Ogre") == ["Threaten everyone", "Threaten Kira", "Pass", "Threaten Bo"]
    one = table.fork()
    one.queue("Ogre", "threaten bo")
    assert one.awaited() == [("Bo", "threatened")]
    table.press("Ogre", "Threaten everyone")
    assert table.awaited() == [("Kira", "threatened"), ("Bo", "threatened")]


def test_a_token_is_recommended_for_a_last_chit_but_no_timer_spends_it():
    table = scene("Kira", "Bo", Kira=1)
    threaten(table, "all", 2)
    assert table.buttons("Kira") == ["Spend 1", "Roll", "No defence", "Spend 2"]
    assert table.buttons("Bo")[0] == table.prompts("Kira")[0].default.label == "Roll"


def test_only_what_kills_ones_own_character_is_final():
    table = scene("Kira", "Bo", "Cy", Kira=1, Bo=1)
    wound(table, "Kira")
    assert [final(table, name) for name in ("Kira", "Bo", "Cy")] == [
        ["Accept death"],
        ["Sacrifice"],
        [],
    ]
    assert table.buttons("Bo") == ["Stand back", "Sacrifice"]
    alone = scene("Kira", Kira=1)
    threaten(alone, "Kira")
    assert final(alone, "Kira") == ["No defence"]


@pytest.mark.parametrize("npc", [False, True])
def test_archetypes_give_players_tokens_and_npcs_terms(npc):
    context = EditContext({}, npc=npc)
    for archetype in SYSTEM.archetypes:
        made = filled(NewCharacter, archetype.values).make(context)
        for edit in archetype.edits:
            edit.apply(made, context)
        made.check_limits(context)
        assert made.tokens == (0 if npc else 6 - made.chits)
        assert bool(made.build.hit) == bool(made.build.threat) == npc
