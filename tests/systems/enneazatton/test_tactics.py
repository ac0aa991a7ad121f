"""Enneazatton playing itself: the two tactics, Keep attacking, and simulations."""

from collections import Counter

import pytest

from benchmarks.fights import lobby, team, wins_against_random
from benchmarks.waits import count_waits
from bot.dice.source import SeededDice
from bot.engine import Scene, tactics
from bot.engine.simulation import simulate
from bot.systems.enneazatton import SYSTEM
from bot.systems.enneazatton.attacks import Attack
from bot.systems.enneazatton.steps import Drop
from tests.kit.rules_table import RulesTable
from tests.systems.enneazatton.tables import HIT, MISS, character, duel, idle, swing

TACTICS = ["aggressive", "cautious"]
TWO_BLADES = [("Sword", 3), ("Knife", 2)]


def chosen(table, name, tactic):
    scene = Scene(SYSTEM, table.fight, SeededDice(0))
    action = tactics.choose(scene, table.prompts(name)[0], tactic)
    return getattr(action, "how", action.kind)


def brawl(heroes, foes):
    """Everyone is due in second 1, and the foes do nothing for a long while."""
    table = RulesTable(SYSTEM)
    for name in heroes:
        table.join(name, character(), initiative=1)
    for name, hp in foes.items():
        table.join(name, character(hp=hp), npc=True, initiative=60)
    table.begin()
    return table


@pytest.mark.parametrize(
    ("ogre", "defences", "aggressive", "cautious"),
    [
        # Of the half of all attacks that hit, Parry stops 22% or 11%, and Block 39%.
        ({}, "even", "Take it", "Parry"),
        ({"shield": 2}, "strict", "Take it", "Block"),
        ({"hp": 3}, "strict", "Parry", "Parry"),
        ({"agility": 2}, "even", None, None),
    ],
)
@pytest.mark.parametrize("faces", [HIT, MISS])
def test_a_defence_is_chosen_by_its_chances_and_never_by_the_dice(
    ogre, defences, aggressive, cautious, faces
):
    table = swing(faces, ogre=character(**ogre), hidden=not cautious, defences=defences)
    assert chosen(table, "Ogre", "aggressive") == (aggressive or "Take it")
    assert chosen(table, "Ogre", "cautious") == (cautious or "Take it")


@pytest.mark.parametrize("tactic", TACTICS)
def test_a_hidden_attackers_numbers_change_no_defence(tactic):
    def answer(ogre):
        table = duel(character(hp=5), ogre, starts=(6, 1), hidden=True)
        table.act("Ogre", Attack(), dice=HIT)
        return chosen(table, "Kira", tactic)

    assert answer(character([("Club", 1)], strength=1)) == answer(character([("Club", 9)]))


@pytest.mark.parametrize(("shield", "cautious"), [(0, "attack"), (2, "breathe")])
def test_the_cautious_save_stamina_only_for_a_good_defence(shield, cautious):
    table = duel(character(shield=shield), starts=(2, 1))
    table.act("Ogre", Attack(), dice=HIT)
    assert chosen(table, "Kira", "cautious") == cautious
    assert chosen(table, "Kira", "aggressive") == "attack"


def test_the_unarmed_pick_their_weapon_up_and_are_not_offered_keep_attacking():
    table = duel(character([("Sword", 3)]))
    table.act("Kira", Drop(item="Sword"))
    assert table.buttons("Kira")[0] == "Pick up Sword"
    assert chosen(table, "Kira", "aggressive") == "item"


def test_keep_attacking_goes_on_to_the_next_foe():
    table = brawl(["Kira"], {"Rat": 1, "Bat": 2})
    table.press("Kira", "Keep attacking Rat", dice=HIT)
    assert table.awaited() == [("Rat", "attacked")]
    table.press("Rat", "Take it", dice=HIT)
    assert table.awaited() == [("Bat", "attacked")]


def test_a_newcomer_makes_the_next_target_a_decision():
    table = brawl(["Kira"], {"Rat": 1, "Bat": 2})
    table.press("Kira", "Keep attacking Rat", dice=HIT)
    table.join("Ogre", character(), npc=True, initiative=60)
    table.press("Rat", "Take it")
    assert table.awaited() == [("Kira", "turn")] and "sides have changed" in table.text


def test_being_badly_hurt_asks_once():
    table = duel(ogre=character(hp=50), starts=(1, 6))
    table.press("Kira", "Keep attacking", dice=MISS)
    table.set("Kira", "HP", 5)
    table.press("Ogre", "Take it")
    assert table.awaited() == [("Kira", "turn")] and "badly hurt" in table.text
    table.press("Kira", "Keep attacking")
    table.set("Kira", "HP", 1)
    idle(table, "Ogre", 30)
    table.press("Ogre", "Take it")
    assert table.awaited() == [("Ogre", "attacked")]


def test_a_hidden_npc_does_not_show_by_stopping_that_it_is_hurt():
    table = duel(starts=(6, 1), hidden=True)
    table.press("Ogre", "Keep attacking", dice=MISS)
    table.set("Ogre", "HP", 2)
    table.press("Kira", "Take it")
    assert table.awaited() == [("Kira", "turn")]


def test_the_button_follows_whom_a_player_attacked_by_hand():
    table = brawl(["Kira"], {"Rat": 9, "Bat": 9})
    table.act("Kira", Attack(target="bat"), dice=MISS)
    table.press("Bat", "Take it")
    assert table.buttons("Kira")[0] == "Keep attacking Bat"


def test_a_long_stretch_ends_with_a_player_and_not_with_the_gm():
    table = duel(character(hp=900), character(hp=900), npc_tactic="aggressive")
    table.press("Kira", "Keep attacking")
    assert table.awaited() == [("Kira", "turn")] and "long stretch" in table.text


@pytest.mark.parametrize(("fallen", "awaited"), [("Rat", "Kira"), ("Brom", None)])
def test_with_nobody_there_only_a_players_death_dice_wait_for_the_gm(fallen, awaited):
    table = RulesTable(SYSTEM, options={"npc_tactic": "aggressive"})
    for name, start in (("Kira", 1), ("Brom", 60), ("Rat", 60), ("Bat", 60)):
        table.join(name, character(), npc=name.endswith("at"), initiative=start)
    table.begin()
    table.set(fallen, "HP", 0)
    for _ in range(10):
        table.time_out()
    assert [name for name, _ in table.awaited()] == [awaited]
    assert ("death dice" in table.kinds) == (fallen == "Rat")


@pytest.mark.parametrize("archetypes", [False, True])
def test_four_against_four_takes_few_waits_and_none_of_the_gm(archetypes):
    counts = count_waits(team(SYSTEM, archetypes=archetypes), range(6))
    assert all(waits <= 15 and on_gm == 0 for waits, on_gm in counts)


@pytest.mark.parametrize("tactic", TACTICS)
def test_a_mirror_match_is_even_and_random_play_loses(tactic):
    state = lobby(SYSTEM, team(SYSTEM, 1), party=tactic, foes=tactic).model_dump_json()
    wins = Counter(result.winner for result in simulate(SYSTEM, state, range(100)))
    assert 35 <= wins["party"] <= 65 and wins["party"] + wins["foes"] == 100
    assert wins_against_random(SYSTEM, team(SYSTEM, 1), tactic, range(10)) >= 7


@pytest.mark.parametrize(
    ("party", "foes", "options"),
    [
        ("off", "aggressive", {}),
        ("cautious", "cautious", {"ask_defence": "on_hit"}),
        ("off", "off", {"defences": "strict"}),
    ],
)
def test_bare_prompts_change_no_result(monkeypatch, party, foes, options):
    fight = lobby(SYSTEM, team(SYSTEM), party=party, foes=foes, options=options)
    fight.seats[-1].hidden = True
    quick = simulate(SYSTEM, fight.model_dump_json(), range(4))
    monkeypatch.setattr(type(SYSTEM), "bare_prompts", lambda self, fight: ())
    assert simulate(SYSTEM, fight.model_dump_json(), range(4)) == quick


@pytest.mark.parametrize("secondary", [False, True])
@pytest.mark.parametrize("ogre_starts", [2, 6], ids=["pending", "landing"])
def test_a_simulation_does_not_know_the_dice_of_an_attack(secondary, ogre_starts):
    def results(faces):
        table = duel(character(TWO_BLADES, agility=4), starts=(1, ogre_starts))
        table.act("Kira", Attack(secondary=str(secondary)), dice=faces + [2] * secondary)
        return simulate(SYSTEM, table.fight.model_dump_json(), range(8))

    assert results([1, 2, 1]) == results([6, 6, 6])


def test_an_attack_that_may_come_early_comes_early_in_one_reroll_of_six():
    table, early = duel(starts=(1, 2)), 0
    table.act("Kira", Attack(), dice=[3, 1, 3])
    for seed in range(300):
        scene = Scene(SYSTEM, table.fight, SeededDice(seed))
        SYSTEM.reroll_secrets(scene)
        early += scene.state.fighters[1].due == 3
    assert 30 <= early <= 70
