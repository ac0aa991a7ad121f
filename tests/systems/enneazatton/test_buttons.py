"""What is recommended, the chances that menus show, and the archetypes."""

import pytest

from bot.engine import EditContext
from bot.engine.legal import chance_of
from bot.systems.enneazatton import SYSTEM
from bot.systems.enneazatton.attacks import Attack
from bot.systems.enneazatton.defences import Defend
from bot.systems.enneazatton.edits import Create
from bot.systems.enneazatton.odds import Odds, RollSkill
from bot.systems.enneazatton.steps import Drop
from tests.systems.enneazatton.tables import HIT, character, duel, hp, stamina, swing

TWO_WEAPONS = [("Axe", 3), ("Knife", 1)]


def chance(table, name, move):
    return chance_of(SYSTEM, table.fight, table.fight.find(name), move)


@pytest.mark.parametrize(
    ("ogre", "setting", "buttons"),
    [
        # In percentage points, Dodge saves 2.9, Parry 5.4 and Block 19.1. See test_rolls.py.
        (character(shield=1), "strict", ["Block", "Parry", "Take it", "Dodge"]),
        (character(hp=3), "strict", ["Parry", "Dodge", "Take it"]),
        (character(training={"Dodge": 2}), "even", ["Dodge", "Parry", "Take it"]),
    ],
)
def test_the_best_defence_comes_first(ogre, setting, buttons):
    assert swing(HIT, ogre=ogre, defences=setting).buttons("Ogre") == buttons


def test_no_stamina_is_recommended_against_a_secondary_that_cannot_hit():
    table = duel(character(TWO_WEAPONS, agility=4), character(shield=1))
    table.act("Kira", Attack(secondary="yes"), dice=[6, 6, 2, 2])
    table.press("Ogre", "Take it")
    assert table.buttons("Ogre")[0] == "Take it"
    assert chance(table, "Ogre", Defend(how="take")) == "0% to be wounded · free"


def test_the_row_has_more_than_attacks_and_every_usual_move_can_be_queued():
    table = duel(character(TWO_WEAPONS, agility=4, willpower=5))
    for number in range(5):
        table.join(f"Rat {number}", character(), npc=True, initiative=30)
    assert table.buttons("Kira")[1:4] == ["Attack Ogre", "Two weapons on Ogre", "Breathe Deep"]
    fight, kira = table.fight, table.fight.find("Kira")
    usual = SYSTEM.moves_against(fight, kira, SYSTEM.opponents(fight, kira))
    assert len(usual) == 6 + 6 + 2
    for choice in usual:
        assert SYSTEM.read_move(fight, kira, choice.label).stored() == choice.action


def test_the_unarmed_are_offered_their_weapon_first():
    table = duel(character([("Axe", 3)], shield=1))
    table.act("Kira", Drop(item="shield"))
    table.act("Kira", Drop(item="Axe"))
    assert table.buttons("Kira")[:2] == ["Pick up Axe", "Pick up shield"]


@pytest.mark.parametrize("ratings", [{"agility": 1}, {"fortitude": 1, "willpower": 1}])
def test_a_hidden_npc_that_cannot_pay_for_its_attack_breathes(ratings):
    table = duel(ogre=character(**ratings), starts=(2, 1), hidden=True)
    table.press("Ogre", "Attack Kira")
    assert table.facts("announced")["doing"] == "breathing deep"


def test_a_hidden_npc_makes_the_best_defence_it_has_but_an_order_keeps_to_its_list():
    table = swing(HIT, hidden=True)
    ordered = table.fork()
    table.press("Ogre", "Block", dice=[2, 2, 2])
    assert (table.facts("defence")["how"], hp(table, "Ogre")) == ("parry", 10)
    ordered.order("Ogre", "attacked", "block, take it")
    assert (stamina(ordered, "Ogre"), hp(ordered, "Ogre")) == (3, 7)


def test_chances():
    """14,398 and 20,807 of 46,656, as in test_rolls.py."""
    ogre = character(shield=1)
    assert chance(duel(ogre=ogre), "Kira", Attack()) == "50% to hit, 30.9% through a Block"
    assert chance(duel(ogre=ogre, hidden=True), "Kira", Attack()) == "50% to hit"
    assert chance(duel(), "Kira", RollSkill(name="Law")) == "50% to succeed"
    assert chance(swing(HIT), "Ogre", Defend(how="parry")) == "44.6% to be wounded · 3 stamina"


def test_a_blow_that_is_known_to_hit_is_certain_to_wound_the_undefended():
    table = swing(HIT, ask_defence="on_hit")
    assert chance(table, "Ogre", Defend(how="take")) == "100% to be wounded · free"
    assert "wounds Ogre:\nUndefended 100%" in table.ask("Ogre", Odds())


def test_neither_chance_nor_order_follows_a_hidden_attacker():
    seen = []
    for ogre in (character([("Club", 1)], strength=1, instinct=1), character([("Club", 30)])):
        table = duel(ogre=ogre, starts=(6, 1), hidden=True)
        table.act("Ogre", Attack(), dice=HIT)
        seen.append((table.buttons("Kira"), chance(table, "Kira", Defend(how="parry"))))
    assert seen == [(["Parry", "Take it", "Dodge"], "")] * 2


@pytest.mark.parametrize("archetype", SYSTEM.archetypes, ids=lambda each: each.name)
def test_an_archetype_has_a_defence_worth_making_in_mid_attack(archetype):
    context = EditContext({})
    sheet = Create(**archetype.values).make(context)
    for edit in archetype.edits:
        edit.apply(sheet, context)
    assert sum(archetype.values.values()) - sheet.build.hp == 30
    table = duel(sheet, starts=(2, 1), **SYSTEM.recommended_options)
    table.act("Ogre", Attack(), dice=HIT)
    table.set("Kira", "stamina", 6)
    table.act("Kira", Attack(), dice=HIT)
    assert table.buttons("Kira")[0] in ("Dodge", "Parry", "Block")
