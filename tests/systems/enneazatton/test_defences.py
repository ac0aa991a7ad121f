"""How often each defence works under `strict` and `even`, over all 46,656 pairs of rolls."""

from fractions import Fraction
from itertools import product

import pytest

from bot.dice.outcomes import percent
from bot.systems.enneazatton import chances, odds
from bot.systems.enneazatton.clash import Defence
from bot.systems.enneazatton.defences import defence_skill
from tests.systems.enneazatton.tables import HIT, character, duel, hp, quality, swing

ROLLS = list(product(range(1, 7), repeat=3))


def count(how, even, points):
    """The hits stopped, and the wounds, between characters with every attribute at 3."""
    ratings = (3, 3, 3) if how != "Dodge" else (3, 2, 3) if even else (2, 2, 2)
    attacks = [(faces, quality(faces, (3, 3, 3), 0)) for faces in ROLLS]
    defences = [(faces, quality(faces, ratings, points)) for faces in ROLLS]
    stopped = wounds = 0
    for (attack, theirs), (defence, ours) in product(attacks, defences):
        if theirs < 2:
            wounds += defence == (6, 6, 6) != attack
            continue
        wins_tie = how == "Block" or (even and sum(defence) < sum(attack))
        wins = ours > theirs or (ours == theirs and wins_tie)
        stops = defence == (1, 1, 1) or (wins and attack != (1, 1, 1))
        stopped, wounds = stopped + stops, wounds + (not stops)
    return stopped, wounds


@pytest.mark.parametrize(
    ("setting", "how", "points", "stopped"),
    [
        ("strict", "Dodge", 0, 1476),
        ("strict", "Dodge", 2, 3204),
        ("strict", "Parry", 0, 2628),
        ("strict", "Block", 0, 9037),
        ("even", "Dodge", 0, 4680),
        ("even", "Dodge", 2, 6581),
        ("even", "Parry", 0, 5143),
        ("even", "Block", 0, 9037),
    ],
)
def test_hits_stopped(setting, how, points, stopped):
    counted, wounds = count(how, setting == "even", points)
    table = duel(ogre=character(shield=1, training={"Dodge": points}), defences=setting)
    ogre = table.fight.find("Ogre")
    attacks = chances.of_attack(table.sheet("Kira").skill("Weapons"), 2)
    answers = chances.of_roll(defence_skill(table.fight, ogre, Defence(how), None), 2)
    chance = Fraction(wounds, 46656)
    assert chances.wound(attacks, Defence(how), answers, setting == "even") == chance
    assert f"Through a {how} {percent(chance)}" in table.ask("Kira", odds.Odds())
    assert counted == stopped


@pytest.mark.parametrize(
    ("setting", "how", "faces", "left"),
    [
        ("strict", "Parry", [2, 2, 4], 7),
        ("even", "Parry", [2, 2, 4], 10),
        ("even", "Parry", [3, 2, 4], 7),
        ("strict", "Dodge", [3, 2, 3], 7),
        ("even", "Dodge", [3, 2, 3], 10),
        ("even", "Dodge", [3, 3, 3], 7),
    ],
)
def test_against_an_attack_of_quality_2_and_total_9(setting, how, faces, left):
    table = swing(HIT, defences=setting)
    table.press("Ogre", how, dice=faces)
    assert hp(table, "Ogre") == left
