"""Skill rolls, and the exact chances that the rules imply."""

from fractions import Fraction
from itertools import product

import pytest

from bot.dice.names import PlainPool
from bot.dice.outcomes import chance_of, every_outcome
from bot.dice.source import ScriptedDice
from bot.errors import Refusal
from bot.systems.enneazatton import SYSTEM, chances
from bot.systems.enneazatton.clash import Defence
from bot.systems.enneazatton.dying import death_roll
from bot.systems.enneazatton.odds import Odds, RollSkill
from bot.systems.enneazatton.rolls import Skill
from bot.systems.enneazatton.skills import GENERAL_SKILLS, TRAINED_SKILLS
from bot.text import plain
from tests.kit.rules_table import RulesTable
from tests.systems.enneazatton.tables import character, duel, stamina


def skill(ratings, points=0):
    return Skill(name="Test", attributes=("Str", "Agi", "Ins"), ratings=ratings, points=points)


def success(ratings, points):
    return chance_of(lambda dice: skill(ratings, points).roll(dice, 2).result.success)


def check(words, faces, sheet=None, **options):
    found = (sheet or character()).check(PlainPool(3, 6), words, options)
    return found, found.roll(ScriptedDice(faces))


@pytest.mark.parametrize(
    ("rating", "untrained", "trained"),
    [(1, 16, 43), (2, 56, 98), (3, 108, 153), (4, 160, 196), (5, 200, 200)],
)
def test_successes_of_216(rating, untrained, trained):
    assert success((rating,) * 3, 0) * 216 == untrained
    assert success((rating,) * 3, 1) * 216 == trained


def test_mixed_attributes():
    assert success((2, 3, 4), 0) == Fraction(1, 2)
    assert success((2, 3, 4), 1) == Fraction(155, 216)


@pytest.mark.parametrize(
    ("how", "rating", "wounds"),
    [(Defence.DODGE, 2, 21959), (Defence.PARRY, 3, 20807), (Defence.BLOCK, 3, 14398)],
)
def test_wounds_through_each_defence(how, rating, wounds):
    attacks = chances.of_attack(skill((3, 3, 3)), 2)
    defences = chances.of_roll(skill((rating,) * 3), 2)
    assert chances.wound(attacks, how, defences) == Fraction(wounds, 46656)


def test_stabilising_from_three_death_dice():
    # Gaussian elimination over pools 1 to 3, whose steps come from the real rule.
    rows = []
    for pool in (1, 2, 3):
        step = every_outcome(lambda dice, pool=pool: death_roll(dice, pool)[1])
        rows.append([(pool == n) - step.get(n, Fraction(0)) for n in (1, 2, 3)] + [step.get(4, 0)])
    for pivot, below in ((0, 1), (0, 2), (1, 2)):
        factor = rows[below][pivot] / rows[pivot][pivot]
        rows[below] = [b - factor * p for b, p in zip(rows[below], rows[pivot], strict=True)]
    assert rows[2][3] / rows[2][2] == Fraction(953, 1336)


@pytest.mark.parametrize(("ratings", "points"), [((2, 3, 4), 2), ((0, 6, 1), 3)])
def test_training_is_spent_as_well_as_any_search_finds(ratings, points):
    for faces in product(range(1, 7), repeat=3):
        if faces.count(1) < 2 and faces.count(6) < 2:
            best = max(
                sum(
                    face - cut == 1 or (face - cut < 6 and face - cut <= rating)
                    for face, cut, rating in zip(faces, cuts, ratings, strict=True)
                )
                for cuts in product(*(range(face) for face in faces))
                if sum(cuts) <= points
            )
            assert skill(ratings, points).roll(ScriptedDice(faces), 2).result.quality == best


def test_there_are_34_skills():
    assert (len(GENERAL_SKILLS), len(TRAINED_SKILLS)) == (4, 30)


def test_each_die_meets_its_own_attribute():
    sheet = character(strength=2, agility=3, instinct=5)
    assert check("Str/Agi/Ins", [2, 3, 5], sheet)[1].total == 3
    assert check("str / agi / ins", [5, 3, 2], sheet)[1].total == 2
    assert check("Agi", [4, 3, 5], sheet)[1].total == 1


def test_natural_and_adjusted_faces_are_shown_and_only_natural_ones_are_flagged():
    sheet = character(agility=1, training={"Stealth": 2})
    text = plain(check("Stealth", [2, 6, 4], sheet)[1].text)
    assert "2→1 vs Agi 1 ✓ · 6 vs Dex 3 ✗ · 4→3 vs Dex 3 ✓" in text
    assert "Setback: Dex" in text
    assert "Benefit" not in text


def test_doubles_overrule_training_and_dice_needed():
    trained = character(training={"Stealth": 15})
    assert not check("Stealth", [6, 6, 1], trained, dice_needed=1)[1].success
    assert check("Stealth", [1, 6, 1], dice_needed=3)[1].success
    assert check("Stealth", [5, 5, 2], dice_needed=1)[1].success
    assert not check("Stealth", [2, 5, 2], dice_needed=3)[1].success
    assert "triple 1" in check("Stealth", [1, 1, 1])[1].text


@pytest.mark.parametrize(
    ("words", "title", "comment"),
    [
        ("brute force the door", "Brute Force", "the door"),
        ("Ettiquette", "Etiquette", ""),
        ("ins for a hunch", "Instinct", "for a hunch"),
        ("insight", "Insight", ""),
        ("stea-1 quietly", "Stealth", "quietly"),
        ("agil", "Agility", ""),
    ],
)
def test_the_words_after_vs(words, title, comment):
    found, _ = check(words, [2, 2, 2])
    assert (found.title, found.comment) == (title, comment)


def test_a_modifier_shifts_the_attributes():
    assert check("Agi - 1", [3, 3, 2])[1].total == 1


@pytest.mark.parametrize(
    ("pool", "words"),
    [(PlainPool(3, 6, 1), "Agi"), (PlainPool(3, 6), "Stelth"), (PlainPool(3, 6), "Agi+1d4")],
)
def test_unclear_checks_are_refused(pool, words):
    with pytest.raises(Refusal):
        character().check(pool, words, {})


def test_a_number_after_vs_is_left_to_the_dice():
    assert character().check(PlainPool(3, 6), "12", {}) is None


def test_a_skill_is_rolled_outside_a_fight_for_free_and_off_turn_for_3_stamina():
    aside = RulesTable(SYSTEM, aside=True)
    aside.join("Kira", character())
    aside.act("Kira", RollSkill(name="climb", modifier=1), dice=[4, 4, 5])
    roll = aside.facts("skill")
    assert (roll["success"], roll["quality"], roll["faces"]) == (True, 2, [4, 4, 5])
    table = duel()
    prompts = table.fight.prompts
    table.act("Ogre", RollSkill(name="Social"), dice=[4, 4, 5])
    assert (table.fight.prompts, stamina(table, "Ogre")) == (prompts, 0)
    with pytest.raises(Refusal, match="costs 3 stamina"):
        table.act("Ogre", RollSkill(name="Social"), by_gm=True)


def test_a_roll_that_the_gm_makes_for_a_player_is_free():
    table = duel(character(agility=1))
    table.act("Kira", RollSkill(name="Law"), dice=[2, 2, 2], by_gm=True)
    assert (table.facts("skill")["success"], stamina(table, "Kira")) == (True, 1)


@pytest.mark.parametrize("left", [0, -6])
def test_the_fallen_do_not_roll(left):
    table = duel()
    table.set("Kira", "hp", left)
    with pytest.raises(Refusal, match="fallen do not roll"):
        table.act("Kira", RollSkill(name="Law"), by_gm=True)


def test_odds():
    table = duel(ogre=character(shield=2))
    assert table.ask("Kira", Odds()).splitlines()[1:] == [
        "Undefended 50%",
        "Through a Dodge 47.1%",
        "Through a Parry 44.6%",
        "Through a Block 30.9%",
    ]
    assert "74.1%" in table.ask("Kira", Odds(skill="Stealth", modifier=1))
